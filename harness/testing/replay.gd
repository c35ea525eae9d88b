## Plays routes with the character of Godot's own template, and times its navigation bake. It is given
## only triangles and points.
extends "play.gd"

const SPEED: float = 5.0
const JUMP_SPEED: float = 4.5
const GRAVITY: float = 9.8
const HEIGHT: float = 1.8
const RADIUS: float = 0.3
const STEP: float = 0.4
const TICKS_A_SECOND: int = 60

## The caller writes these in. The file holds the corners of triangles, as floats.
var triangles_file: String = ""
var routes: Array[PackedVector3Array] = []
var wander_seconds: int = 0
var bakes: bool = false

var _body: CharacterBody3D = CharacterBody3D.new()


func describe() -> Dictionary:
	var numbers: PackedFloat32Array = FileAccess.get_file_as_bytes(triangles_file).to_float32_array()
	var corners: PackedVector3Array = []
	for i: int in range(0, numbers.size(), 3):
		corners.append(Vector3(numbers[i], numbers[i + 1], numbers[i + 2]))
	if bakes:
		return {"bake_ms": _bake(corners)}
	_build_world(corners)
	Engine.time_scale = 1
	await tree.physics_frame
	await tree.physics_frame
	var plays: Array = []
	for route: PackedVector3Array in routes:
		var end: Vector3 = _follow(route)
		plays.append({"end": end, "wandered": _wander(route[-1])})
	return {"plays": plays}


## At its default voxels, which are 2.5 times as wide as snag's.
func _bake(corners: PackedVector3Array) -> float:
	var source: NavigationMeshSourceGeometryData3D = NavigationMeshSourceGeometryData3D.new()
	source.add_faces(corners, Transform3D())
	var least: float = INF
	for attempt: int in 3:
		var began: int = Time.get_ticks_usec()
		NavigationServer3D.bake_from_source_geometry_data(NavigationMesh.new(), source)
		least = minf(least, (Time.get_ticks_usec() - began) / 1000.0)
	return least


func _build_world(corners: PackedVector3Array) -> void:
	var faces: ConcavePolygonShape3D = ConcavePolygonShape3D.new()
	faces.set_faces(corners)
	faces.backface_collision = true
	_add(StaticBody3D.new(), faces, 0)
	var capsule: CapsuleShape3D = CapsuleShape3D.new()
	capsule.radius = RADIUS
	capsule.height = HEIGHT
	_add(_body, capsule, HEIGHT / 2)


func _add(body: PhysicsBody3D, shape: Shape3D, height: float) -> void:
	var holder: CollisionShape3D = CollisionShape3D.new()
	holder.shape = shape
	holder.position.y = height
	body.add_child(holder)
	tree.root.add_child(body)


func _put(place: Vector3) -> void:
	_body.position = place + Vector3.UP * 0.15
	_body.velocity = Vector3.ZERO
	for tick: int in 15:
		_tick(Vector3.ZERO, false)


## The template's own step, with `way` for the keys.
func _tick(way: Vector3, jumps: bool) -> void:
	var velocity: Vector3 = _body.velocity
	if not _body.is_on_floor():
		velocity.y -= GRAVITY / TICKS_A_SECOND
	elif jumps:
		velocity.y = JUMP_SPEED
	var across: Vector3 = Vector3(way.x, 0, way.z).limit_length(1) * SPEED
	_body.velocity = Vector3(across.x, velocity.y, across.z)
	_body.move_and_slide()


func _is_on_the_ground(point: Vector3) -> bool:
	for aside: Vector3 in [Vector3.ZERO, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		var over: Vector3 = point + aside * 0.1
		var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
			over + Vector3.UP * STEP, over + Vector3.DOWN * 0.12, 1, [_body.get_rid()]
		)
		if not tree.root.world_3d.direct_space_state.intersect_ray(ray).is_empty():
			return true
	return false


## Makes for each point on the ground in turn. It jumps where the route rises into the air, and at a
## step, as the template cannot walk up one.
func _follow(route: PackedVector3Array) -> Vector3:
	_put(route[0])
	var last: Vector3 = route[0]
	var leaps: bool = false
	for i: int in range(1, route.size()):
		var point: Vector3 = route[i]
		if i + 1 < route.size() and not _is_on_the_ground(point):
			leaps = leaps or point.y > last.y + 0.05
			continue
		if not _make_for(point, leaps):
			break
		last = point
		leaps = false
	return _body.position


func _make_for(point: Vector3, leaps: bool) -> bool:
	var patience: int = int(TICKS_A_SECOND * (4 + _body.position.distance_to(point) / 2))
	var is_held_up: bool = false
	for tick: int in patience:
		var off: Vector3 = point - _body.position
		var across: float = Vector2(off.x, off.z).length()
		var has_fallen_past: bool = off.y > 0 and _body.velocity.y < -JUMP_SPEED
		if across < 0.1 and (has_fallen_past or (_body.is_on_floor() and absf(off.y) < STEP)):
			return true
		# A round foot must be clear of an edge before it drops.
		var way: Vector3 = off * TICKS_A_SECOND / SPEED
		if across < 0.1 and _body.is_on_floor():
			way = _body.get_floor_normal().slide(Vector3.UP).normalized()
		var before: Vector3 = _body.position
		_tick(way, (leaps and tick == 0) or is_held_up)
		is_held_up = across > 0.1 and before.distance_to(_body.position) < 0.2 * SPEED / TICKS_A_SECOND
	return false


## Each place on the ground that a player who runs and jumps at random gets to.
func _wander(from: Vector3) -> Array:
	var places: Array = []
	_put(from)
	for turn: int in 2 * wander_seconds:
		var way: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, randf() * TAU)
		for tick: int in TICKS_A_SECOND >> 1:
			if _body.is_on_floor():
				places.append(_body.position)
			_tick(way, randf() < 0.1)
	return places
