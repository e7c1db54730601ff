extends "case.gd"


func joins_and_leaves() -> void:
	var client: SeawayClient = start({server = "not yet known"})
	var states: Array[Array] = record(client.state_changed)
	var worlds: Array[Array] = record(client.world_changed)
	var vanished: Array[Array] = record(client.body_vanished)
	client.server = " %s\n" % OS.get_environment("SERVER")
	client.player = 7
	same(client.get_bodies().size(), 0)
	expect(is_nan(client.get_height(Vector3.ZERO)))
	same(client.sweep(Vector3.UP, Vector3.DOWN).kind, "nothing")
	var early: SeawayRequest = client.send_message("early")

	await client.joined
	same(client.get_bodies().size(), 5)
	same(states.back(), [SeawayClient.STATE_JOINED])
	same([client.player_id, client.granted_role, client.tick_rate], [7, 2, 60])
	same([client.status, client.error, client.loaded, worlds.size()], ["ok", "", 1.0, 1])
	expect(client.render_tick < client.server_tick)
	expect(client.get_statistics().bytes_received > 0)
	await until(func() -> bool: return early.done)
	expect(early.ok, early.error)

	paused = true
	var then: float = client.render_tick
	await until(func() -> bool: return client.render_tick > then + 5)
	paused = false

	var boat: SeawayBody = client.find_body("boat")
	var unanswered: SeawayRequest = client.query("status")
	root.remove_child(client)
	same([client.state, client.get_bodies().size(), vanished.size()], [3, 0, 5])
	same([unanswered.done, unanswered.status], [true, "shutdown"])
	same([boat.in_view, boat.client, boat.body_name, boat.get_detail()], [false, null, "boat", {}])
	boat.steer({throttle = 1})
	await frames(2)
	same(client.get_child_count(), 0)

	client.auto_join = false
	root.add_child(client)
	await frames(2)
	same(client.state, SeawayClient.STATE_CLOSED)
	client.join()
	await client.joined
	same(client.get_bodies().size(), 5)


func fails(properties: Dictionary, status: String, words: String) -> SeawayClient:
	var client: SeawayClient = start(properties)
	var failures: Array[Array] = record(client.failed)
	await client.failed
	await frames(3)
	same(failures, [[status, client.error]])
	same([client.state, client.status], [SeawayClient.STATE_CLOSED, status])
	expect(words in client.error, client.error)
	return client


func wrong_addresses() -> void:
	var silent := PacketPeerUDP.new()
	silent.bind(0, "127.0.0.1")
	var address: String = "127.0.0.1:%d" % silent.get_local_port()
	await fails({server = "127.0.0.1:70000"}, "invalid", "port")
	await fails({server = "ws://127.0.0.1:7448/connect"}, "invalid", "HOST:PORT")
	await fails({server = ""}, "invalid", "HOST:PORT")
	await fails({timeout = -1}, "invalid", "timeout is -1, and must be from 2")
	var client: SeawayClient = await fails(
		{server = address, timeout = 2}, "unreachable", "no answer from " + address
	)
	var request: SeawayRequest = await client.send_message("hello").finished
	same(request.status, "unreachable")
	client.timeout = 60
	client.server = OS.get_environment("SERVER")
	await client.joined


func wrong_tokens() -> void:
	await fails({}, "token_required", "token")
	await fails({token = "hello"}, "invalid", "token")
	var client: SeawayClient = await fails(
		{token = OS.get_environment("FORGED")}, "token_forged", "key"
	)
	client.token = OS.get_environment("TOKEN") + "\n"
	await client.joined
	same([client.player_id, client.granted_role, client.error], [42, 1, ""])
	var request: SeawayRequest = await client.command("spawn", {model = "crate"}).finished
	same(request.status, "forbidden")


func keeps_its_token_across_scenes() -> void:
	var properties: Dictionary = {token = OS.get_environment("TOKEN")}
	var client: SeawayClient = await join(properties)
	var player: int = client.player_id
	var intruder: SeawayClient = await fails(properties, "token_reused", "another client")

	root.remove_child(client)
	root.add_child(client)
	await joined(client)
	client.leave()
	client.join()
	await joined(client)

	client.free()
	intruder.free()
	client = await join(properties)
	same(client.player_id, player)
	var request: SeawayRequest = await client.send_message("hello").finished
	expect(request.ok, request.error)
	await fails(properties, "token_reused", "another client")


func outlasts_a_slow_first_frame() -> void:
	var client: SeawayClient = start({timeout = 2})
	await frames(2)
	OS.delay_msec(2500)
	await frames(2)
	print("STALLED")
	await joined(client)


func joins_again() -> void:
	var client: SeawayClient = await join()
	var boat: SeawayBody = client.find_body("boat")
	var crate: SeawayBody = client.find_body("crate")
	var gone: Array[Array] = record(crate.vanished)
	boat.set_control("throttle", 1)
	print("STOP")
	same((await client.connection_lost)[0], "shutdown")
	same([client.state, client.get_bodies().size()], [SeawayClient.STATE_CONNECTING, 5])
	expect(is_finite(client.get_height(Vector3.ZERO)))
	boat.set_control("rudder", 1)
	print("START")
	await client.joined
	same(client.find_body("boat"), boat)
	same([gone.size(), client.find_body("crate"), client.get_bodies().size()], [1, null, 5])
	same(client.find_body("box").name, &"box")
	await until(func() -> bool: return boat.velocity.length() > 1 and boat.spin.y < -0.05)


func takes_anything_in_a_handler() -> void:
	var client: SeawayClient = start()
	client.body_appeared.connect(func(_body: SeawayBody) -> void: client.leave(), CONNECT_ONE_SHOT)
	await until(func() -> bool: return client.state == SeawayClient.STATE_CLOSED)
	client.join()
	await joined(client)

	await spawn(client, "mine", "frees_the_crate", Vector3(20, 0, 20))
	await frames(3)
	same([client.find_body("crate"), client.get_bodies().size()], [null, 5])

	client.command("spawn", {model = "mine", name = "leaves", at = Vector3(30, 0, 30)})
	await until(func() -> bool: return client.state == SeawayClient.STATE_CLOSED)
	same(client.get_bodies().size(), 0)

	client = await join({artwork_folder = ""})
	var stray: SeawayBody = client.find_body("boat")
	stray.reparent(root)
	stray.steer({throttle = 1})
	await process_frame
	client.free()
	same([stray.in_view, stray.values, stray.get_control("rudder")], [false, {}, 0.0])
