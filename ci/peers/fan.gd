# Casts the fan in the file that $FAN names with Godot 3's physics, and prints how long that took.
extends SceneTree


func read_points(file: File) -> PoolVector3Array:
	var points := PoolVector3Array()
	for _i in range(file.get_32()):
		points.append(Vector3(file.get_float(), file.get_float(), file.get_float()))
	return points


func _init() -> void:
	var file := File.new()
	if file.open(OS.get_environment("FAN"), File.READ) != OK:
		quit(2)
		return
	var faces := PhysicsServer.shape_create(PhysicsServer.SHAPE_CONCAVE_POLYGON)
	PhysicsServer.shape_set_data(faces, read_points(file))
	var space := PhysicsServer.space_create()
	var body := PhysicsServer.body_create(PhysicsServer.BODY_MODE_STATIC)
	PhysicsServer.body_add_shape(body, faces)
	PhysicsServer.body_set_space(body, space)
	var state := PhysicsServer.space_get_direct_state(space)
	var eyes := read_points(file)
	var directions := read_points(file)

	var escaped := 0
	var began := OS.get_ticks_usec()
	for eye in eyes:
		for direction in directions:
			if state.intersect_ray(eye, eye + direction * 200.0).empty():
				escaped += 1
	var seconds := (OS.get_ticks_usec() - began) / 1e6
	# The level is sealed, so many misses would mean that the faces were never there.
	if escaped * 100 < eyes.size() * directions.size():
		print("seconds ", seconds)
	quit()
