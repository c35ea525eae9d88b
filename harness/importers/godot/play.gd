## Plays a scene until it is built, and writes down what is there. It does so once for each line of
## standard input, which holds a seed or a dash. engine.cpp is the other side.
extends RefCounted

## A class of the project's would hide a type of the same name here, hence the prefix.
const SnagCensus: GDScript = preload("census.gd")
const SnagLoads: GDScript = preload("loads.gd")

## Scripts run, but the clock all but stands. At zero, those that divide by a frame's length fail.
const STILL: float = 1e-9
## CSG and a GridMap are built a frame after they change, and their collision a frame after that.
const QUIET_FRAMES: int = 3
const MOST_FRAMES: int = 600

var tree: SceneTree
var _folder: String
var _scene_path: String
var _ready_signal: String
var _seed_property: String
var _loads: SnagLoads = SnagLoads.new()
var _unready: Dictionary = {}
var _moving: Array[Node] = []
var _frames_since_change: int = 0
var _heard: bool = false
var _seeded: bool = false


func begin(main_loop: SceneTree) -> void:
	tree = main_loop
	var words: PackedStringArray = OS.get_cmdline_user_args()
	_folder = words[0].get_base_dir()
	_scene_path = words[1]
	_ready_signal = words[2]
	_seed_property = words[3]
	if not OS.get_user_data_dir().begins_with(_folder):
		_say("refused this Godot cannot be given a private user://")
		OS.kill(OS.get_process_id())
	seed(0)
	Engine.time_scale = STILL
	ResourceLoader.add_resource_format_loader(_loads, true)
	tree.node_added.connect(_meet)
	tree.physics_frame.connect(_hold_still)
	_serve.call_deferred()


## What is written down of a scene that is built.
func describe() -> Dictionary:
	var census: SnagCensus = SnagCensus.new()
	return census.take(tree.root)


func _serve() -> void:
	await tree.process_frame
	var packed: PackedScene = load(_scene_path) as PackedScene
	if packed == null or not packed.can_instantiate():
		_say("refused Godot cannot load it")
		return
	var autoloads: Array[Node] = tree.root.get_children()
	var is_first: bool = true
	while true:
		var line: String = OS.read_string_from_stdin().strip_edges()
		if line.is_empty():
			break
		for node: Node in tree.root.get_children():
			if node not in autoloads:
				node.free()
		tree.paused = false
		var settled: bool = await _build(packed, line)
		var answer: Dictionary = await _answer()
		if is_first:
			_loads.note_scripts("res://")
		is_first = false
		answer.merge(
			{"loaded": _loads.paths(), "settled": settled, "heard": _heard, "seeded": _seeded}
		)
		var file: FileAccess = FileAccess.open(_folder.path_join("scene.bin"), FileAccess.WRITE)
		file.store_buffer(var_to_bytes(answer))
		file.close()
		_say("taken")
	tree.quit()


## A script that extends this one may take frames over its description.
func _answer() -> Dictionary:
	return await call(&"describe")


## False if nodes were still being added after MOST_FRAMES.
func _build(packed: PackedScene, line: String) -> bool:
	seed(line.to_int())
	if line.is_valid_int():
		Engine.set_meta(&"snag_seed", line.to_int())
	Engine.time_scale = STILL
	var scene: Node = packed.instantiate()
	if line.is_valid_int():
		_hand_seed(tree.root, line.to_int())
		_hand_seed(scene, line.to_int())
	# As on Play, a script may ask for the current scene as soon as it is in the tree.
	scene.tree_entered.connect(tree.set_current_scene.bind(scene), CONNECT_ONE_SHOT)
	tree.root.add_child(scene)
	var frames: int = 0
	var awaited: Node = null
	while frames < MOST_FRAMES:
		_hold_still()
		var unready: Node = _first_unready()
		if unready == null and _frames_since_change >= QUIET_FRAMES:
			return true
		if unready == null:
			frames += 1
			_frames_since_change += 1
		else:
			if unready != awaited:
				_say("waiting %s" % unready.get_path())
			awaited = unready
			_frames_since_change = 0
			OS.delay_usec(200)  # It may be a thread that is at work.
		Engine.time_scale = STILL if unready == null else 1.0
		await tree.process_frame
	return false


func _hand_seed(node: Node, value: int) -> void:
	if _seed_property in node:
		var is_text: bool = node.get(_seed_property) is String
		node.set(_seed_property, type_convert(value, TYPE_STRING if is_text else TYPE_INT))
		_seeded = true
	for child: Node in node.get_children():
		_hand_seed(child, value)


func _meet(node: Node) -> void:
	if node is Node3D:
		_frames_since_change = 0
	if node is RigidBody3D or node is CharacterBody3D or node is AnimatableBody3D:
		_moving.append(node)
	elif node is AnimationPlayer:
		_moving.append(node)
	if not node.has_signal(_ready_signal) or node.is_node_ready():
		return
	_heard = true
	var id: int = node.get_instance_id()
	_unready[id] = true
	var strike: Callable = func() -> void: _unready.erase(id)
	for known: Dictionary in node.get_signal_list():
		var arguments: Array = known["args"]
		if known["name"] == _ready_signal and not arguments.is_empty():
			strike = strike.unbind(arguments.size())
			break
	node.connect(_ready_signal, strike)


func _first_unready() -> Node:
	for id: int in _unready.keys():
		var node: Node = instance_from_id(id) as Node
		if node != null and node.is_inside_tree():
			return node
		_unready.erase(id)
	return null


## Bodies stay where they were put. So does what loops for ever, as no generator can wait for that.
func _hold_still() -> void:
	var remaining: Array[Node] = []
	for held: Variant in _moving:
		if not is_instance_valid(held):
			continue
		var node: Node = held
		remaining.append(node)
		if node is AnimationPlayer:
			var player: AnimationPlayer = node
			var playing: StringName = player.current_animation
			if player.has_animation(playing) and player.get_animation(playing).loop_mode != 0:
				player.speed_scale = 0
		elif node.get_instance_id() not in _unready:
			node.set_process(false)
			node.set_physics_process(false)
			if node is RigidBody3D:
				(node as RigidBody3D).freeze = true
	_moving = remaining
	for tween: Tween in tree.get_processed_tweens():
		if tween.is_valid() and tween.get_loops_left() < 0:
			tween.pause()


func _say(words: String) -> void:
	printerr("\nsnag-engine: ", words)
