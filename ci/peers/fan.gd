# Casts the fan in the file that $FAN names with Godot 4's physics, and prints how long that took.
extends SceneTree


func read_points(file: FileAccess) -> PackedVector3Array:
	var points: PackedVector3Array = []
	for _i: int in range(file.get_32()):
		points.append(Vector3(file.get_float(), file.get_float(), file.get_float()))
	return points


func _init() -> void:
	var file: FileAccess = FileAccess.open(OS.get_environment("FAN"), FileAccess.READ)
	if file == null:
		quit(2)
		return
	var faces: RID = PhysicsServer3D.concave_polygon_shape_create()
	PhysicsServer3D.shape_set_data(faces, {"faces": read_points(file), "backface_collision": false})
	var space: RID = PhysicsServer3D.space_create()
	PhysicsServer3D.space_set_active(space, true)
	var body: RID = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, faces)
	PhysicsServer3D.body_set_space(body, space)
	await physics_frame
	await physics_frame
	var state: PhysicsDirectSpaceState3D = PhysicsServer3D.space_get_direct_state(space)
	var eyes: PackedVector3Array = read_points(file)
	var directions: PackedVector3Array = read_points(file)

	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.new()
	var escaped: int = 0
	var began: int = Time.get_ticks_usec()
	for eye: Vector3 in eyes:
		query.from = eye
		for direction: Vector3 in directions:
			query.to = eye + direction * 200.0
			if state.intersect_ray(query).is_empty():
				escaped += 1
	var seconds: float = (Time.get_ticks_usec() - began) / 1e6
	# The level is sealed, so many misses would mean that the faces were never there.
	if escaped * 100 < eyes.size() * directions.size():
		print("seconds ", seconds)
	quit()
