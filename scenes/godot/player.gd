## Walks with the arrow keys.
extends CharacterBody3D

const SPEED: float = 4.0
const TURN: float = 2.0
const GRAVITY: float = 9.8

var _is_released: bool = false


func _physics_process(delta: float) -> void:
	var keys: Vector2 = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	# There is no floor until the dungeon is built.
	_is_released = _is_released or keys != Vector2.ZERO
	if _is_released:
		rotate_y(-keys.x * TURN * delta)
		velocity = basis.z * keys.y * SPEED + Vector3.UP * (velocity.y - GRAVITY * delta)
		move_and_slide()
