extends Node3D
## Steer the demo's boats and walk its island. Start the server with: seawayd server/demo.yaml
## For one elsewhere, run this with: -- --server=HOST:PORT

const BODIES: Array[String] = ["launch", "sloop", "stroller"]
const KEYS := "Arrows steer. Page Up and Down work the sheet. Tab changes body. G brings a gale."
const KNOTS := 3600.0 / 1852.0

var _gale := false

@onready var _client: SeawayClient = $SeawayClient
@onready var _steering: SeawaySteering = $SeawaySteering
@onready var _status: Label = $Status


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--server="):
			_client.server = argument.get_slice("=", 1)


func _process(_delta: float) -> void:
	var body := _steering.body
	if _client.state == SeawayClient.STATE_CLOSED:
		var world := ProjectSettings.globalize_path("res://addons/seaway/sample/server/demo.yaml")
		_status.text = "%s\nRun: seawayd %s\nThen press Enter." % [_client.error, world]
	elif _client.state != SeawayClient.STATE_JOINED:
		_status.text = "Joining %s..." % _client.server
	elif body:
		_status.text = "%s: %.1f kn\n%s" % [body.body_name, body.velocity.length() * KNOTS, KEYS]
	else:
		_status.text = "The server has no body named %s." % _steering.body_name


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key or not key.pressed or key.echo:
		return
	if key.keycode == KEY_TAB:
		_steering.body_name = BODIES[(BODIES.find(_steering.body_name) + 1) % BODIES.size()]
	elif key.keycode == KEY_G:
		_gale = not _gale
		var sea := "storm" if _gale else "swell"
		var speed := 19 if _gale else 8
		_client.command("change_water", {kind = "weather", water = "ocean", sea = sea})
		_client.command("change_water", {kind = "wind", speed = speed, direction = 180})
	elif key.keycode == KEY_ENTER and _client.state == SeawayClient.STATE_CLOSED:
		_client.join()
