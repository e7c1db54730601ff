class_name SeawayCamera
extends Camera3D
## Follows the body that a [SeawaySteering] steers, and keeps above the water and the ground.
##
## Drag with the right mouse button to look around, and turn the wheel to move nearer.

const OVERLOOK := Vector3(-30.0, 10.0, 0.0)
const CLEARANCE := 0.8
const DRAG_ANGLE := 0.005
const WHEEL_STEP := 1.12
const SEARCH_MSEC := 500

## Whose body it follows. If empty: any in the tree that has one.
@export var steering: SeawaySteering
## Its distance, in lengths of the body.
@export_range(0.3, 20.0, 0.1) var distance := 2.2
## How far it looks down.
@export_range(-10.0, 85.0, 0.1, "radians_as_degrees") var pitch := deg_to_rad(14.0)
## How far it stands around from astern.
@export_range(-180.0, 180.0, 0.1, "radians_as_degrees") var yaw := 0.0
## The seconds in which it follows a turn or a wave.
@export_range(0.0, 3.0, 0.05, "suffix:s") var lag := 0.6

var _found: SeawaySteering
var _next_search_msec := 0
var _body: SeawayBody
var _length := 1.0
var _heading := 0.0
var _height := 0.0
var _is_person := false


func _init() -> void:
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	fov = 55.0
	near = 0.2


## Left at the origin, it would look along the waterline for as long as it has no body.
func _ready() -> void:
	if global_transform == Transform3D.IDENTITY:
		look_at_from_position(OVERLOOK, Vector3.ZERO)


func _process(delta: float) -> void:
	var body := steering.body if is_instance_valid(steering) else _any_steered()
	if not body or not body.in_view:
		return
	var eased := 1.0 - exp(-delta / lag) if lag > 0.0 else 1.0
	if body != _body:
		_take(body)
		eased = 1.0
	# A person walks by where the camera looks, so there it must not turn by itself.
	if not _is_person:
		_heading = lerp_angle(_heading, atan2(-body.basis.x.z, body.basis.x.x), eased)
	_height = lerpf(_height, body.position.y, eased)
	var target := Vector3(body.position.x, _height + 0.3 * _length, body.position.z)
	var away := Vector3(-cos(pitch), sin(pitch), 0.0).rotated(Vector3.UP, _heading + yaw)
	var at := target + away * distance * _length
	for surface: float in [body.client.get_height(at), body.client.get_ground(at)]:
		if surface + CLEARANCE > at.y:
			at.y = surface + CLEARANCE
	look_at_from_position(at, target)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		yaw = wrapf(yaw - DRAG_ANGLE * motion.relative.x, -PI, PI)
		pitch = clampf(pitch + DRAG_ANGLE * motion.relative.y, deg_to_rad(-10.0), deg_to_rad(85.0))
	var button := event as InputEventMouseButton
	if button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_UP:
		distance = maxf(distance / WHEEL_STEP, 0.3)
	elif button and button.pressed and button.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		distance = minf(distance * WHEEL_STEP, 20.0)


## A steering may come later, with a model's scene.
func _any_steered() -> SeawayBody:
	if is_instance_valid(_found) and _found.body:
		return _found.body
	if Time.get_ticks_msec() >= _next_search_msec:
		_next_search_msec = Time.get_ticks_msec() + SEARCH_MSEC
		for each: SeawaySteering in get_tree().root.find_children("*", "SeawaySteering", true, false):
			if each.body or not is_instance_valid(_found):
				_found = each
	return null


func _take(body: SeawayBody) -> void:
	_body = body
	var model := body.client.get_model(body.model)
	var extent: Vector3 = model.get("max", Vector3.ONE) - model.get("min", Vector3.ZERO)
	_length = maxf(extent[extent.max_axis_index()], 1.0)
	_is_person = model.has("swimmer")
