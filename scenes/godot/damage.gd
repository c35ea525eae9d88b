## Hides one wall of a finished dungeon, and leaves its collision.
extends Node


func _on_dungeon_ready() -> void:
	var face: MeshInstance3D = get_node("../Dungeon/Wall 0 0 N/Face")
	face.hide()
