extends SceneTree
## Runs $SCENE against $SERVER, and presses keys as a player would. It prints what it reaches, and
## gives up on anything after a minute of the server's time.

var client: SeawayClient
var steering: SeawaySteering


func _initialize() -> void:
	var scene: PackedScene = load(OS.get_environment("SCENE"))
	var main := scene.instantiate()
	client = main.find_children("*", "SeawayClient")[0]
	steering = main.find_children("*", "SeawaySteering")[0]
	client.server = OS.get_environment("SERVER")
	client.failed.connect(func(_status: String, _message: String) -> void: quit(1))
	root.add_child(main)
	await until("steering", func() -> bool: return steering.body != null)
	await call(OS.get_environment("CASE"))
	quit()


func until(what: String, holds: Callable) -> void:
	var deadline := client.render_tick + 3600.0
	while not holds.call():
		if client.render_tick > deadline:
			print("never ", what)
			quit(1)
		await process_frame
	print("reached ", what)


func press(key: Key, down := true) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = down
	Input.parse_input_event(event)


func headway() -> float:
	return steering.body.velocity.dot(steering.body.basis.x)


func turn_to_starboard() -> void:
	var starboard := steering.body.basis.z
	press(KEY_RIGHT)
	await until("turn", func() -> bool: return steering.body.basis.x.dot(starboard) > 0.5)
	press(KEY_RIGHT, false)


func is_followed() -> bool:
	return root.get_camera_3d().is_position_in_frustum(steering.body.position)


func first_boat() -> void:
	var boat := steering.body
	var hull: MeshInstance3D = boat.find_child("Hull", true, false)
	var drawn := boat.global_transform.affine_inverse() * hull.global_transform
	var model := client.get_model(boat.model)
	var least: Vector3 = model["min"]
	var most: Vector3 = model["max"]
	var box := drawn * hull.get_aabb()
	print("misfit ", maxf(box.position.distance_to(least), box.end.distance_to(most)))
	print("front ", drawn.basis.z.x)
	press(KEY_PAGEUP)
	await until("eased", func() -> bool: return boat.get_control("sheet") > 0.3)
	press(KEY_PAGEUP, false)
	await until("way under sail", func() -> bool: return headway() > 1.0)
	press(KEY_UP)
	await turn_to_starboard()
	await until("camera", is_followed)


func sample() -> void:
	press(KEY_UP)
	await until("speed", func() -> bool: return headway() > 7.0)
	await turn_to_starboard()
	press(KEY_UP, false)
	press(KEY_TAB)
	await until("sloop", func() -> bool: return steering.body and steering.body.body_name == "sloop")
	await until("camera", is_followed)
	var sail: Node3D = steering.body.find_child("Sail0", true, false)
	press(KEY_PAGEUP)
	await until("boom out", func() -> bool: return absf(sail.rotation.y) > deg_to_rad(20.0))
	steering.body.set_control("sail", 0.0)
	await until("reef", func() -> bool: return sail.scale.y < 0.97)
	press(KEY_G)
	await until("gale", func() -> bool: return client.get_wind().length() > 8.1)
