extends "case.gd"

var client: SeawayClient
var steering := SeawaySteering.new()


func steer(body_name: String, properties: Dictionary = {}) -> SeawayBody:
	client = await join(properties)
	steering.body_name = body_name
	root.add_child(steering)
	return await steering.body_changed if body_name else null


## Waits until the server has this, in its own account of the body.
func server_has(body: SeawayBody, holds: Callable) -> void:
	for i: int in 2000:
		if holds.call((await done(client.query("body", {body = body}))).answers[0]):
			return
	expect(false, "the server never had it")


func hold(action: String, holds: Callable) -> void:
	Input.action_press(action)
	await until(holds)
	Input.action_release(action)
	await frames(2)


func a_boat() -> void:
	var boat: SeawayBody = await steer("boat")
	Input.action_press("ui_up")
	await until(func() -> bool: return boat.velocity.dot(boat.basis.x) > 1.5)
	expect(boat.steered)
	Input.action_press("ui_right", 0.5)
	await server_has(boat, func(state: Dictionary) -> bool:
		return state.controls.throttle == 1 and absf(state.controls.rudder - 0.5) < 0.01)
	await until(func() -> bool: return boat.basis.x.z > 0.2)

	await hold("ui_page_up", func() -> bool: return boat.get_control("sheet") > 0.1)
	boat.set_control("aux_1", -1)
	await server_has(boat, func(state: Dictionary) -> bool:
		return state.controls.aux_1 == -1 and state.controls.sheet > 0.1)

	paused = true
	await server_has(boat, func(state: Dictionary) -> bool: return state.controls.throttle == 0)
	paused = false
	await server_has(boat, func(state: Dictionary) -> bool: return state.controls.throttle == 1)
	steering.free()
	await server_has(boat, func(state: Dictionary) -> bool: return state.controls.throttle == 0)

	boat.steer({throttle = -9, rudder = true})
	boat.steer({throttle = -9, turret = 450})
	await server_has(boat, func(state: Dictionary) -> bool:
		return state.controls.throttle == -1 and state.controls.rudder == 0)
	same(boat.get_control("turret"), 90.0)
	boat.steer({throtle = 1, fier = 1, rudder = "hard", sheet = NAN})


func channels() -> void:
	for action: String in ["shoot", "left", "right", "haul"]:
		InputMap.add_action(action)
	steering.bindings = {fire = "shoot", turret = ["right", "left"], look = "left", wench = "haul"}
	steering.levers = ["winch"]
	steering.run_action = "sprint"
	var boat: SeawayBody = await steer("boat")
	var watcher: SeawayClient = await join()
	var watched: SeawayBody = watcher.find_body("boat")

	for tap: int in 3:
		Input.action_press("shoot")
		Input.action_release("shoot")
		await frames(3)
	await until(func() -> bool: return watched.get_detail().channels.fire == 6)
	await hold("shoot", func() -> bool: return watched.get_control("fire") == 1)
	await until(func() -> bool: return watched.get_detail().channels.fire == 8)

	await hold("right", func() -> bool: return boat.get_control("turret") < -20)
	steering.bindings.erase("wench")
	steering.bindings.winch = "haul"
	await hold("haul", func() -> bool: return boat.get_control("winch") > 0.2)
	await until(func() -> bool:
		return watched.get_control("winch") > 0.2 and watched.get_control("turret") < -20)


func a_person() -> void:
	var camera := Camera3D.new()
	root.add_child(camera)
	camera.look_at_from_position(Vector3(10, 12, -100), Vector3(0, 3, -100))
	InputMap.add_action("run")
	steering.run_action = "run"
	var ann: SeawayBody = await steer("ann")
	var walks := func(velocity: Vector3) -> bool:
		return ann.velocity.distance_to(velocity) < 0.05 and ann.basis.x.dot(velocity.normalized()) > 0.99
	await hold("ui_up", walks.bind(Vector3(-1.5, 0, 0)))
	Input.action_press("run")
	await hold("ui_right", walks.bind(Vector3(0, 0, -5)))
	await until(func() -> bool: return ann.velocity.length() < 0.05)

	steering.facing = SeawaySteering.FACING_CAMERA
	await until(func() -> bool: return ann.basis.x.x < -0.99)
	same(ann.get_detail().footing, "ground")
	Input.action_press("ui_accept")
	Input.action_release("ui_accept")
	await until(func() -> bool: return ann.get_detail().channels.jump == 2)


func what_is_granted() -> void:
	await steer("", {role = SeawayClient.ROLE_PLAYER})
	await frames(3)
	same(steering.body, null)
	var crate: SeawayBody = client.find_body("crate")
	crate.set_control("throttle", 1)
	for again: int in 2:  # but it is logged only once
		same((await client.refused)[0], "forbidden")
	crate.release()

	client.send_message("board", "boat")
	var boat: SeawayBody = await steering.body_changed
	same([boat.body_name, client.get_steerable()], ["boat", [boat]])
	await hold("ui_up", func() -> bool: return boat.velocity.length() > 1)

	steering.body_name = "boot"
	await frames(3)
	steering.enabled = false

	# One that is part of a model's scene waits for its own body.
	var admin: SeawayClient = await join({artwork_folder = ""})
	await spawn(admin, "mine", "mine", Vector3(0, 0, 20))
	await until(func() -> bool: return client.find_body("mine") != null)
	var own: SeawaySteering = client.find_body("mine").get_node("Steering")
	await frames(3)
	same(own.body, null)
	admin.grant(client.player_id, client.find_body("mine").id)
	same(await own.body_changed, client.find_body("mine"))
	admin.grant(client.player_id, client.find_body("mine").id, false)
	same(await own.body_changed, null)
