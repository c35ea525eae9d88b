## Runs snag on the open scene, and shows a chosen finding in the viewport.
## `snag init --addon` writes this folder, and replaces any changes.
@tool
extends EditorPlugin

const SnagPanel: GDScript = preload("panel.gd")
const PROGRAM_SETTING: String = "snag/program"
const NEWEST_FORMAT: int = 1

var _panel: SnagPanel
var _process_id: int = -1
var _scene_path: String
var _shown: Dictionary = {}


func _enter_tree() -> void:
	var settings: EditorSettings = EditorInterface.get_editor_settings()
	if not settings.has_setting(PROGRAM_SETTING):
		settings.set_setting(PROGRAM_SETTING, "snag")
	settings.set_initial_value(PROGRAM_SETTING, "snag", false)
	_panel = SnagPanel.new()
	_panel.check_pressed.connect(check)
	_panel.finding_chosen.connect(show_finding)
	add_control_to_bottom_panel(_panel, "Snag")
	set_force_draw_over_forwarding_enabled()


func _exit_tree() -> void:
	if _process_id >= 0:
		OS.kill(_process_id)
	remove_control_from_bottom_panel(_panel)
	_panel.free()


## Saves the open scenes, as Play does, and starts snag. If it is running, stops it.
func check() -> void:
	if _process_id >= 0:
		OS.kill(_process_id)
		_process_id = -1
		_panel.show_status("Stopped.")
		return
	var scene: Node = EditorInterface.get_edited_scene_root()
	if scene == null or scene.scene_file_path.is_empty():
		_panel.show_status("Open a scene, and save it.")
		return
	EditorInterface.save_all_scenes()
	_scene_path = scene.scene_file_path
	_shown = {}
	DirAccess.remove_absolute(_results_file())
	# An engine that was started through a loader gives that as its path.
	var engine: String = OS.get_executable_path()
	if OS.get_environment("GODOT").is_empty() and not engine.get_file().begins_with("ld-"):
		OS.set_environment("GODOT", engine)
	var file: String = ProjectSettings.globalize_path(_scene_path)
	var out: String = _results_file().get_base_dir()
	_process_id = OS.create_process(_program(), ["check", file, "--no-pictures", "--out", out])
	_panel.show_running(_scene_path.get_file())
	if _process_id < 0:
		_show_results()


## Selects the finding's node, and looks at its place.
func show_finding(finding: Dictionary) -> void:
	EditorInterface.open_scene_from_path(_scene_path)
	EditorInterface.set_main_screen_editor("3D")
	var source: Dictionary = finding["source"]
	var node: Node = _nearest_node(str(source.get("node", "")))
	if node == null:
		return
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	_shown = finding
	var place: Vector3 = _point(finding["position"])
	var eye: Vector3 = _point(finding["eye"]) if "eye" in finding else place + Vector3(2, 2, 2)
	var way: Vector3 = eye.direction_to(place)
	if not way.is_zero_approx():
		var camera: Camera3D = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
		camera.look_at_from_position(eye, place, Vector3.UP if absf(way.y) < 0.99 else Vector3.BACK)
	update_overlays()


func _process(_delta: float) -> void:
	if _process_id >= 0 and not OS.is_process_running(_process_id):
		_process_id = -1
		_show_results()
	if not _shown.is_empty():
		update_overlays()


func _forward_3d_force_draw_over_viewport(overlay: Control) -> void:
	var scene: Node = EditorInterface.get_edited_scene_root()
	if _shown.is_empty() or scene == null or scene.scene_file_path != _scene_path:
		return
	var viewport: SubViewport = EditorInterface.get_editor_viewport_3d(0)
	var camera: Camera3D = viewport.get_camera_3d()
	var place: Vector3 = _point(_shown["position"])
	if overlay.get_parent().is_ancestor_of(viewport) and not camera.is_position_behind(place):
		var scale: float = EditorInterface.get_editor_scale()
		var centre: Vector2 = camera.unproject_position(place)
		overlay.draw_arc(centre, 28 * scale, 0, TAU, 48, Color.BLACK, 7 * scale, true)
		overlay.draw_arc(centre, 28 * scale, 0, TAU, 48, Color.ORANGE_RED, 3 * scale, true)


func _show_results() -> void:
	if not FileAccess.file_exists(_results_file()):
		var advice: String = "'%s' gave no results. Is it installed? Editor Settings has its path, as %s."
		_panel.show_status(advice % [_program(), PROGRAM_SETTING])
		return
	var results: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(_results_file()))
	if results["format"] > NEWEST_FORMAT:
		_panel.show_status("This add-on is older than snag. Run 'snag init --addon'.")
		return
	var scene: Dictionary = results["scenes"][0]
	_panel.show_scene(scene)


## What a script made, or an instance holds, is stood for by the nearest node that can be edited.
func _nearest_node(path: String) -> Node:
	var scene: Node = EditorInterface.get_edited_scene_root()
	var node: Node = scene
	for step: String in path.split("/", false).slice(1):
		var child: Node = node.get_node_or_null(step) if node != null else null
		if child == null or child.owner == null:
			break
		if child.owner != scene and not scene.is_editable_instance(child.owner):
			break
		node = child
	return node


func _program() -> String:
	return EditorInterface.get_editor_settings().get_setting(PROGRAM_SETTING)


func _results_file() -> String:
	var folder: String = EditorInterface.get_editor_paths().get_project_settings_dir()
	return ProjectSettings.globalize_path(folder.path_join("snag/results.json"))


func _point(numbers: Variant) -> Vector3:
	var axes: PackedFloat64Array = numbers
	return Vector3(axes[0], axes[1], axes[2])
