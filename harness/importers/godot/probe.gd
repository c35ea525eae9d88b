## For agreement_test.cpp: what the engine's own physics finds in a scene. It shares nothing with
## census.gd. What is drawn is measured by making bodies of it, in a space of its own.
extends "play.gd"

## The test writes these in.
var rays: PackedVector3Array = []
var left_out: Array = []
var player: String = ""

var _space: RID = PhysicsServer3D.space_create()
var _shapes: Dictionary = {}
var _mask: int = 1
var _drawn_triangles: int = 0


func describe() -> Dictionary:
	PhysicsServer3D.space_set_active(_space, true)
	var body: CollisionObject3D = tree.root.get_node_or_null("." + player) as CollisionObject3D
	if body != null:
		_mask = body.collision_mask
	var excluded: Array[RID] = []
	var space: PhysicsDirectSpaceState3D = tree.root.world_3d.direct_space_state
	for child: Node in tree.root.get_children():
		_visit(child, false, excluded)
	await tree.physics_frame
	await tree.physics_frame
	var answer: Dictionary = _count_shapes(space, excluded)
	answer["drawn_triangles"] = _drawn_triangles
	answer["collision"] = _cast(space, _mask, excluded)
	answer["drawn"] = _cast(PhysicsServer3D.space_get_direct_state(_space), 1, [])
	return answer


func _visit(node: Node, is_left_out: bool, excluded: Array[RID]) -> void:
	is_left_out = is_left_out or str(node.get_path()).trim_prefix("/root") in left_out
	if is_left_out and node is CollisionObject3D:
		excluded.append((node as CollisionObject3D).get_rid())
	if not is_left_out and node is Node3D and _is_shown(node as Node3D):
		_draw(node as Node3D)
	for child: Node in node.get_children(true):
		_visit(child, is_left_out, excluded)


func _is_shown(node: Node3D) -> bool:
	if node is GeometryInstance3D:
		var geometry: GeometryInstance3D = node
		if geometry.visibility_range_begin > 0 or geometry.cast_shadow == 3:
			return false
		var above: Node3D = node.get_parent_node_3d()
		while above != null:
			if above is Camera3D:
				return false
			above = above.get_parent_node_3d()
	return node.is_visible_in_tree() and node.get_world_3d() == tree.root.world_3d


func _draw(node: Node3D) -> void:
	var at: Transform3D = node.global_transform
	if node is MeshInstance3D:
		_add((node as MeshInstance3D).mesh, at)
	elif node is MultiMeshInstance3D:
		var copies: MultiMesh = (node as MultiMeshInstance3D).multimesh
		var buffer: PackedFloat32Array = copies.buffer
		for index: int in copies.instance_count:
			var own: Transform3D = copies.get_instance_transform(index)
			if DisplayServer.get_name() == "headless":
				@warning_ignore("integer_division")
				var first: int = index * buffer.size() / copies.instance_count
				for n: int in 9:
					@warning_ignore("integer_division")
					own.basis[n % 3][n / 3] = buffer[first + n + n / 3]
				own.origin = Vector3(buffer[first + 3], buffer[first + 7], buffer[first + 11])
			_add(copies.mesh, at * own)
	elif node is GridMap or node is CSGShape3D:
		var pairs: Array = node.call(&"get_meshes")
		for index: int in range(0, pairs.size(), 2):
			var own: Transform3D = pairs[index]
			var mesh: Mesh = pairs[index + 1]
			_add(mesh, at * own)
	elif node is Sprite3D:
		_add_faces(at * (node as Sprite3D).generate_triangle_mesh().get_faces())


func _add(mesh: Mesh, at: Transform3D) -> void:
	if mesh != null:
		_add_faces(at * mesh.get_faces())


func _add_faces(faces: PackedVector3Array) -> void:
	@warning_ignore("integer_division")
	_drawn_triangles += faces.size() / 3
	if faces.is_empty():
		return
	var shape: ConcavePolygonShape3D = ConcavePolygonShape3D.new()
	shape.backface_collision = true
	shape.set_faces(faces)
	_shapes[shape] = true
	var body: RID = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape.get_rid())
	PhysicsServer3D.body_set_space(body, _space)


## Those that a ball round the whole world meets, and the triangles of those that are meshes.
func _count_shapes(space: PhysicsDirectSpaceState3D, excluded: Array[RID]) -> Dictionary:
	var world: SphereShape3D = SphereShape3D.new()
	world.radius = 2000
	var query: PhysicsShapeQueryParameters3D = PhysicsShapeQueryParameters3D.new()
	query.shape = world
	query.collision_mask = _mask
	var done: Array[RID] = excluded.duplicate()
	var shapes: int = 0
	var triangles: int = 0
	# Godot's own physics misses some flat shapes in such a query, so the tree is asked as well.
	var in_the_tree: Array[Node] = tree.root.find_children("*", "PhysicsBody3D", true, false)
	while true:
		query.exclude = done
		var hits: Array[Dictionary] = space.intersect_shape(query, 1)
		while hits.is_empty() and not in_the_tree.is_empty():
			var next: PhysicsBody3D = in_the_tree.pop_back()
			if next.collision_layer & _mask != 0 and next.get_rid() not in done:
				hits.append({"rid": next.get_rid(), "collider": next})
		if hits.is_empty():
			break
		var body: RID = hits[0]["rid"]
		done.append(body)
		var holder: CollisionObject3D = hits[0]["collider"] as CollisionObject3D
		for index: int in PhysicsServer3D.body_get_shape_count(body):
			if holder != null and holder.is_shape_owner_disabled(holder.shape_find_owner(index)):
				continue
			var shape: RID = PhysicsServer3D.body_get_shape(body, index)
			shapes += 1
			if PhysicsServer3D.shape_get_type(shape) == PhysicsServer3D.SHAPE_CONCAVE_POLYGON:
				var faces: PackedVector3Array = PhysicsServer3D.shape_get_data(shape)["faces"]
				@warning_ignore("integer_division")
				triangles += faces.size() / 3
	return {"shapes": shapes, "mesh_triangles": triangles}


## How far each ray goes, or -1.
func _cast(space: PhysicsDirectSpaceState3D, layers: int, excluded: Array[RID]) -> Array:
	var lengths: Array = []
	for index: int in range(0, rays.size(), 2):
		var hit: Dictionary = space.intersect_ray(
			PhysicsRayQueryParameters3D.create(rays[index], rays[index + 1], layers, excluded)
		)
		var place: Vector3 = hit.get("position", Vector3.ZERO)
		lengths.append(-1.0 if hit.is_empty() else rays[index].distance_to(place))
	return lengths
