## Writes down the nodes of a running scene as plain values. What they mean is for snag to say.
extends RefCounted

const SnagAssets: GDScript = preload("assets.gd")

var _assets: SnagAssets = SnagAssets.new()
var _nodes: Array = []
var _numbers: Dictionary = {}
var _worlds: Dictionary = {}


func take(root: Window) -> Dictionary:
	for child: Node in root.get_children():
		_add(child, -1)
	for node: Node in _numbers:
		if node is AnimationPlayer:
			_add_travel(node as AnimationPlayer)
	var taken: Dictionary = {"nodes": _nodes}
	taken.merge(_assets.lists())
	return taken


func _add(node: Node, parent: int) -> void:
	if node.is_queued_for_deletion():
		return
	var entry: Dictionary = {"name": str(node.name), "class": node.get_class(), "parent": parent}
	var number: int = _nodes.size()
	_numbers[node] = number
	_nodes.append(entry)
	if node.owner in _numbers:
		entry["owner"] = _numbers[node.owner]
	if not node.scene_file_path.is_empty():
		entry["scene"] = node.scene_file_path
	if node.get_script() != null:
		entry["scripted"] = true
	var groups: Array[StringName] = node.get_groups()
	if not groups.is_empty():
		entry["groups"] = groups
	var extras: Variant = node.get_meta(&"extras", {})
	for key: String in ["snag_role", "snag_kind", "snag_target"]:
		if node.has_meta(key):
			entry[key] = str(node.get_meta(key))
		elif extras is Dictionary and key in extras:
			entry[key] = str(extras[key])
	if node is Node3D:
		_add_spatial(node as Node3D, entry)
	for child: Node in node.get_children(true):
		_add(child, number)


func _add_spatial(node: Node3D, entry: Dictionary) -> void:
	entry["at"] = node.global_transform
	if not node.is_visible_in_tree():
		entry["hidden"] = true
	var world: World3D = node.get_world_3d()
	if world not in _worlds:
		_worlds[world] = _worlds.size()
	entry["world"] = _worlds[world]
	if node is GeometryInstance3D:
		_add_geometry(node as GeometryInstance3D, entry)
	elif node is CollisionObject3D:
		_add_body(node as CollisionObject3D, entry)
	elif node is GridMap:
		_add_grid(node as GridMap, entry)
	elif node is Light3D:
		var light: Light3D = node
		entry["light"] = light.light_color.srgb_to_linear() * light.light_energy
		entry["shadows"] = light.shadow_enabled
	elif node is Camera3D:
		var camera: Camera3D = node
		entry["camera"] = {
			"fov": camera.fov,
			"size": camera.size,
			"orthogonal": camera.projection == Camera3D.PROJECTION_ORTHOGONAL,
			"keeps_width": camera.keep_aspect == Camera3D.KEEP_WIDTH,
		}
	elif node is Decal or node is FogVolume:
		entry["untaken"] = "it has no triangles"
	elif ClassDB.has_method(&"class_get_api_type"):
		const CORE: int = 0
		if ClassDB.call(&"class_get_api_type", node.get_class()) != CORE:
			entry["untaken"] = "an extension draws it"


func _add_geometry(node: GeometryInstance3D, entry: Dictionary) -> void:
	if node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY:
		entry["hidden"] = true
	if node.layers == 0 or node.transparency >= 1:
		entry["hidden"] = true
	if node.visibility_range_begin > 0:
		entry["distant"] = true
	if node.material_overlay != null:
		entry["overlaid"] = true
	if _rides_a_camera(node):
		entry["untaken"] = "a camera carries it"
	elif node is MeshInstance3D:
		var instance: MeshInstance3D = node
		entry.merge(_assets.drawing(instance.mesh, node))
		if instance.skin != null:
			entry["skinned"] = true
	elif node is MultiMeshInstance3D:
		_add_copies(node as MultiMeshInstance3D, entry)
	elif node is CSGShape3D:
		_add_solid(node as CSGShape3D, entry)
	elif node is Label3D:
		entry.merge(_assets.lettering(node as Label3D))
	elif node is Sprite3D:
		entry.merge(_assets.sprite(node as Sprite3D))
	else:
		entry["untaken"] = "it has no lasting triangles"


## As a weapon does, or a quad that filters the whole screen.
func _rides_a_camera(node: Node3D) -> bool:
	var parent: Node3D = node.get_parent_node_3d()
	return parent != null and (parent is Camera3D or _rides_a_camera(parent))


func _add_copies(node: MultiMeshInstance3D, entry: Dictionary) -> void:
	var copies: MultiMesh = node.multimesh
	if copies == null or copies.instance_count == 0 or copies.visible_instance_count == 0:
		return
	if copies.transform_format != MultiMesh.TRANSFORM_3D:
		entry["untaken"] = "its transforms are 2D"
		return
	entry.merge(_assets.drawing(copies.mesh, node))
	entry["copies"] = {
		"buffer": copies.buffer,
		"stride": 12 + (4 if copies.use_colors else 0) + (4 if copies.use_custom_data else 0),
		"count": (
			copies.instance_count
			if copies.visible_instance_count < 0
			else copies.visible_instance_count
		),
	}


func _add_solid(node: CSGShape3D, entry: Dictionary) -> void:
	var built: Array = node.get_meshes()
	if not node.is_root_shape() or built.is_empty():
		return
	var mesh: Mesh = built[1]
	entry.merge(_assets.drawing(mesh, node))
	if node.use_collision:
		entry["layer"] = node.collision_layer
		entry["collides_as_drawn"] = true


func _add_body(node: CollisionObject3D, entry: Dictionary) -> void:
	var shapes: Array = []
	for holder: int in node.get_shape_owners():
		var from: Node = node.shape_owner_get_owner(holder) as Node
		for index: int in node.shape_owner_get_shape_count(holder):
			var shape: Dictionary = {
				"shape": _assets.shape(node.shape_owner_get_shape(holder, index)),
				"at": node.shape_owner_get_transform(holder),
				"node": str(from.name) if from != null and from.get_parent() == node else "",
				"disabled": node.is_shape_owner_disabled(holder),
			}
			shapes.append(shape)
	entry["shapes"] = shapes
	if node is Area3D:
		entry["area"] = true
		return
	var is_in_the_world: bool = PhysicsServer3D.body_get_space(node.get_rid()).is_valid()
	entry["layer"] = node.collision_layer if is_in_the_world else 0
	entry["mask"] = node.collision_mask
	if node is CharacterBody3D:
		entry["body"] = "character"
		entry["slope"] = (node as CharacterBody3D).floor_max_angle
	elif node is AnimatableBody3D:
		entry["body"] = "steered"
	else:
		entry["body"] = "fixed" if node is StaticBody3D else "loose"


func _add_grid(node: GridMap, entry: Dictionary) -> void:
	var library: MeshLibrary = node.mesh_library
	if library == null:
		return
	var items: Array = []
	var known: PackedInt32Array = library.get_item_list()
	for id: int in known:
		var cells: Array[Vector3i] = node.get_used_cells_by_item(id)
		if cells.is_empty():
			continue
		cells.sort()
		var places: Array = []
		for cell: Vector3i in cells:
			var turn: Basis = node.get_cell_item_basis(cell).scaled(Vector3.ONE * node.cell_scale)
			places.append([cell, Transform3D(turn, node.map_to_local(cell))])
		var shapes: Array = []
		var pairs: Array = library.get_item_shapes(id)
		for index: int in range(0, pairs.size(), 2):
			var shape: Shape3D = pairs[index]
			if shape != null:
				shapes.append({"shape": _assets.shape(shape), "at": pairs[index + 1]})
		var item: Dictionary = {
			"name": library.get_item_name(id),
			"at": library.get_item_mesh_transform(id),
			"shapes": shapes,
			"cells": places,
		}
		item.merge(_assets.drawing(library.get_item_mesh(id), null))
		items.append(item)
	entry["items"] = items
	entry["layer"] = node.collision_layer


## Where each key of its animations puts a node, from where that is now.
func _add_travel(player: AnimationPlayer) -> void:
	var root: Node = player.get_node_or_null(player.root_node)
	if root == null:
		return
	for title: String in player.get_animation_list():
		var animation: Animation = player.get_animation(title)
		for track: int in animation.get_track_count():
			var path: NodePath = animation.track_get_path(track)
			var node: Node3D = root.get_node_or_null(str(path.get_concatenated_names())) as Node3D
			if node not in _numbers or node is Skeleton3D:
				continue
			var turn: Basis = node.global_basis * node.basis.inverse()
			for key: int in animation.track_get_key_count(track):
				var offset: Vector3 = _keyed_position(node, animation, track, key) - node.position
				if offset.is_zero_approx():
					continue
				var entry: Dictionary = _nodes[_numbers[node]]
				var travel: Array = entry.get("travel", [Vector3.ZERO])
				travel.append(turn * offset)
				entry["travel"] = travel


func _keyed_position(node: Node3D, animation: Animation, track: int, key: int) -> Vector3:
	var value: Variant = animation.track_get_key_value(track, key)
	var property: String = animation.track_get_path(track).get_concatenated_subnames()
	var place: Vector3 = node.position
	if animation.track_get_type(track) == Animation.TYPE_POSITION_3D or property == "position":
		place = value
	elif property == "transform":
		var transform: Transform3D = value
		place = transform.origin
	elif property.begins_with("position:"):
		place["xyz".find(property.right(1))] = value[0] if value is Array else value
	return place
