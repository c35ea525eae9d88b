## Digs a dungeon of square cells by a random walk, and builds it a few cells in each frame.
extends Node3D

signal snag_ready

const CELL: float = 4.0
const WAYS: Array[Vector2i] = [Vector2i(0, -1), Vector2i(-1, 0), Vector2i(0, 1), Vector2i(1, 0)]
const CELL_SCENE: PackedScene = preload("cell.tscn")
const WALL_SCENE: PackedScene = preload("wall.tscn")

@export var snag_seed: int = 1
@export var cell_count: int = 12


func _ready() -> void:
	var cells: Array[Vector2i] = _dig()
	for cell: Vector2i in cells:
		await get_tree().create_timer(0.05).timeout
		_place(CELL_SCENE, "Cell %d %d" % [cell.x, cell.y], cell, 0)
		for side: int in WAYS.size():
			if cell + WAYS[side] not in cells:
				_place(WALL_SCENE, "Wall %d %d %s" % [cell.x, cell.y, "NWSE"[side]], cell, side)
	snag_ready.emit()


## The first cell is the northernmost, so it always has a north wall.
func _dig() -> Array[Vector2i]:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = snag_seed
	var here: Vector2i = Vector2i.ZERO
	var cells: Array[Vector2i] = [here]
	while cells.size() < cell_count:
		here += WAYS[random.randi_range(0, 3)]
		here.y = maxi(here.y, 0)
		if here not in cells:
			cells.append(here)
	return cells


func _place(scene: PackedScene, title: String, cell: Vector2i, quarter_turns: int) -> void:
	var piece: Node3D = scene.instantiate()
	piece.name = title
	piece.position = Vector3(cell.x, 0, cell.y) * CELL
	piece.rotation.y = quarter_turns * PI / 2
	add_child(piece)
