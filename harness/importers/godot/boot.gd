## The main loop that snag gives the engine. A project may make any warning an error, so this script
## gives none, and turns them off before the others are compiled.
extends SceneTree

var _play: Object


func _init() -> void:
	Engine.print_error_messages = true
	ProjectSettings.set_setting("debug/gdscript/warnings/enable", false)
	ProjectSettings.settings_changed.emit()
	var script: GDScript = load(OS.get_cmdline_user_args()[0])
	_play = script.new()
	_play.call(&"begin", self)
