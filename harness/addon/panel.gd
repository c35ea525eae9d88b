## The Snag panel: a button, a line of status and the list of findings.
@tool
extends VBoxContainer

signal check_pressed
signal finding_chosen(finding: Dictionary)

var _button: Button = Button.new()
var _status: Label = Label.new()
var _list: Tree = Tree.new()


func _init() -> void:
	name = "Snag"
	var unit: float = EditorInterface.get_editor_scale()
	custom_minimum_size.y = 170 * unit
	var bar: HBoxContainer = HBoxContainer.new()
	bar.add_child(_button)
	bar.add_child(_status)
	add_child(bar)
	add_child(_list)
	_button.pressed.connect(check_pressed.emit)
	_status.size_flags_horizontal = SIZE_EXPAND_FILL
	_status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_list.size_flags_vertical = SIZE_EXPAND_FILL
	_list.columns = 3
	_list.hide_root = true
	_list.select_mode = Tree.SELECT_ROW
	_list.allow_reselect = true
	for column: int in [0, 2]:
		_list.set_column_expand(column, false)
		_list.set_column_custom_minimum_width(column, roundi(150 * unit))
	_list.set_column_clip_content(1, true)
	_list.item_selected.connect(_choose)
	show_status("Checking a scene runs its scripts, as Play does.")


func show_status(text: String) -> void:
	_button.text = "Check Scene"
	_status.text = text


func show_running(file: String) -> void:
	_list.clear()
	show_status("Checking %s..." % file)
	_button.text = "Stop"


## `scene` is one of those in results.json.
func show_scene(scene: Dictionary) -> void:
	_list.clear()
	_list.create_item()
	var counts: Dictionary = {"error": 0, "warning": 0, "accepted": 0}
	for severity: String in ["error", "warning"]:
		for check: Dictionary in scene["checks"]:
			for finding: Dictionary in check["findings"]:
				if finding["severity"] != severity:
					continue
				counts[severity if finding["state"] == "new" else "accepted"] += 1
				if finding["state"] == "new":
					_add_finding(str(check["id"]), finding)
	var census: Dictionary = scene.get("census", {})
	for warning: String in census.get("warnings", []):
		_add_row("NodeInfo", ["reading", warning, ""])
	var tally: String = "Errors: {error}. Warnings: {warning}. Known or waived: {accepted}."
	show_status(str(scene["reason"]) if "reason" in scene else tally.format(counts))


func _add_finding(check: String, finding: Dictionary) -> void:
	var source: Dictionary = finding["source"]
	var place: String = str(source["file"]).get_file()
	if "line" in source:
		place += ":%d" % source["line"]
	var icon: String = "StatusError" if finding["severity"] == "error" else "StatusWarning"
	var row: TreeItem = _add_row(icon, [check, str(finding["message"]), place])
	row.set_tooltip_text(2, str(source.get("node", "")))
	row.set_metadata(0, finding)


func _add_row(icon: String, cells: Array[String]) -> TreeItem:
	var row: TreeItem = _list.create_item()
	row.set_icon(0, EditorInterface.get_editor_theme().get_icon(icon, &"EditorIcons"))
	for column: int in cells.size():
		row.set_text(column, cells[column])
	row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
	return row


func _choose() -> void:
	var finding: Variant = _list.get_selected().get_metadata(0)
	if finding is Dictionary:
		finding_chosen.emit(finding)
