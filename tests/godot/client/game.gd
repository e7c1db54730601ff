extends "case.gd"


func water() -> void:
	var client: SeawayClient = await join()
	var points := PackedVector3Array([Vector3(3, 9, 20), Vector3(-400.5, -9, 77)])
	var columns: Array[Vector2] = [Vector2(3, 20), Vector2(-400.5, 77)]
	var tick: float = client.render_tick
	var now: Array = [client.get_height(points[0]), client.get_height(points[1])]
	var asked: SeawayRequest = await done(client.query("heights", {items = columns, tick = tick}))
	same(asked.answers, now)
	same(Array(client.get_heights(points, tick, "ocean")), now)
	expect(now[0] != now[1] and client.get_height(points[0], tick + 30) != now[0])
	same(client.get_heights(PackedVector3Array()).size(), 0)

	asked = await done(client.query("points", {items = points, tick = tick}))
	same(asked.answers[1], client.sample_point(points[1], tick))
	same([asked.answers[0].wet, asked.answers[1].wet], [false, true])
	var surface: Dictionary = client.sample_surface(points[1], tick)
	same([surface.height, client.get_water_name(surface.water)], [now[1], "ocean"])
	var carried: Vector3 = client.displace(points[0])
	expect(absf(client.get_height(carried) - carried.y) < 0.002)
	expect(client.get_wave_bound(points[0]) > absf(carried.y))
	same(client.get_ground(points[0]), -INF)
	await done(client.command("change_water", {kind = "wind", speed = 5, direction = 90, over = 0}))
	await until(func() -> bool: return client.get_wind().distance_to(Vector3(0, 0, 5)) < 0.001)

	expect(is_nan(client.get_height(points[0], -1, "osean")))
	expect(is_nan(client.get_height(points[0], NAN)) and is_nan(client.get_height(Vector3.INF)))


func shoot_at_the_bow(client: SeawayClient, boat: SeawayBody) -> Array[SeawayRequest]:
	var from: Vector3 = boat.to_global(Vector3(2.8, 5, 0.5))
	var to: Vector3 = boat.to_global(Vector3(2.8, -5, 0.5))
	same(client.sweep(from, to).body, boat.id)
	same(client.sweep(from, to, 0, boat.id).kind, "water")
	var aimed: Dictionary = client.aim(from, to)
	var requests: Array[SeawayRequest] = [
		client.shoot(from, to),
		client.shoot(from, to, 0.1),
		client.query("rays", {items = [aimed.from, aimed.to], tick = aimed.tick, details = true}),
		client.query("rays", {items = [from, to], tick = "seen"}),
	]
	for request: SeawayRequest in requests:
		request.finished.connect(func(_request: SeawayRequest) -> void: pass)
	await until(func() -> bool: return requests.all(func(r: SeawayRequest) -> bool: return r.done))
	return requests


func shots() -> void:
	var client: SeawayClient = await join()
	var sea: Dictionary = client.sweep(Vector3(30, 9, 30), Vector3(30, -9, 30))
	same(sea.kind, "water")
	expect(absf(sea.position.y - client.get_height(sea.position)) < 0.002)
	client.sweep(Vector3.INF, Vector3.ZERO)

	# Under way, a steered boat is drawn ahead of where the server has it at that time.
	var boat: SeawayBody = client.find_body("boat")
	boat.set_control("throttle", 1)
	await until(func() -> bool: return boat.velocity.length() > 2.5)
	var requests: Array[SeawayRequest] = await shoot_at_the_bow(client, boat)
	# On a busy machine a frame can outlast what a shot may claim.
	while requests.any(func(r: SeawayRequest) -> bool: return r.status == "out_of_window"):
		requests = await shoot_at_the_bow(client, boat)
	for request: SeawayRequest in requests.slice(0, 3):
		var hit: Dictionary = request.answers[0]
		expect(Vector3(2.8, 0.6, 0.5).distance_to(hit.local_point) < 0.02, hit)
	same(requests[3].answers[0].kind, "water")


func values_events_and_messages() -> void:
	var client: SeawayClient = await join({player = 7})
	var boat: SeawayBody = client.find_body("boat")
	same([boat.values, boat.get_value("health"), boat.get_value("crew", 3)], [{"health": 100.0}, 100.0, 3])
	var changes: Array[Array] = record(client.value_changed)
	client.command("set_value", {body = boat, name = "health", value = 60})
	same(await boat.value_changed, ["health", 60.0])
	client.command("set_value", {name = "motto", value = "Skål ⚓"})
	client.command("set_value", {body = boat, name = "health"})
	await until(func() -> bool: return changes.size() == 3)
	expect(["world", 0, "motto", "Skål ⚓"] in changes and ["body", boat.id, "health", null] in changes)
	same([client.values, client.get_value("none"), boat.values], [{"motto": "Skål ⚓"}, null, {}])

	var messages: Array[Array] = record(client.message_received)
	var bytes := PackedByteArray([0, 255, 7])
	expect((await done(client.send_message("chat", "Skål"))).tick > 0)
	await done(client.send_message("bytes", bytes))
	await until(func() -> bool: return messages.size() == 2)
	same(messages, [["chat", "Skål", "Skål".to_utf8_buffer()], ["bytes", "", bytes]])
	await done(client.send_message_to(7, "whisper"))
	await until(func() -> bool: return messages.size() == 3)
	await done(client.send_message("ping", null, true))
	await until(func() -> bool: return client.get_player_value(7, "said") == "ping")
	same(client.get_players(), {7: {"said": "ping"}})

	var quay: SeawayBody = client.find_body("quay")
	var knocks: Array[Array] = record(quay.event_occurred)
	var events: Array[Array] = record(client.event_occurred)
	var dropped: SeawayBody = await spawn(client, "crate", "dropped", Vector3(10, 4, -100))
	var is_knock := func(heard: Array) -> bool:
		return heard[0].kind == "contact" and dropped.id in [heard[0].body, heard[0].other]
	await until(func() -> bool: return knocks.any(is_knock))
	var knock: Dictionary = events.filter(is_knock)[0][0]
	expect(absf(knock.position.y - 2) < 0.05 and absf(knock.normal.y) > 0.99 and knock.impulse > 500, knock)


func refuses(request: SeawayRequest, words: String) -> void:
	await request.finished
	expect(not request.ok and words in request.error, request.error)


func mistakes() -> void:
	var client: SeawayClient = await join()
	var endless: Array = []
	endless.append(endless)
	await refuses(client.command("spwan", {}), 'did you mean "spawn"')
	await refuses(client.command("spawn", {}), 'needs a value for "model"')
	await refuses(client.command("spawn", {modle = "crate"}), "the keys are model, name")
	await refuses(client.command("spawn", {model = 3}), "model: needs a name")
	await refuses(client.command("spawn", {model = "crate", at = [1, 2]}), "at: needs 3 numbers")
	await refuses(client.command("spawn", {model = "crate", motion = "statik"}), '"static"')
	await refuses(client.command("remove", {}), 'needs a value for "body"')
	await refuses(client.command("remove", {body = -1}), "body: ")
	await refuses(client.query("rays", {items = [Vector3.UP]}), "needs 6 numbers for each")
	await refuses(client.query("heights", {items = endless}), "items: needs numbers")
	await refuses(client.query("status", {tick = "soon"}), "tick: needs a time")
	await refuses(client.send_message("chat", {}), "needs a String or a PackedByteArray")
	await refuses(client.send_message("chat", "x".repeat(20000)), "16")
	endless.clear()

	# The server's refusal is logged only if nothing waits for it.
	await refuses(client.command("spawn", {model = "crat"}), 'did you mean "crate"')
	client.command("spawn", {model = "kraken"})
	same((await client.refused)[0], "not_found")


func ask_everything(client: SeawayClient, untyped: Variant) -> void:
	var boat: SeawayBody = client.find_body("boat")
	boat.steer({throttle = 1, turret = 30})
	var answers: Array = [
		client.get_bodies(), untyped.get_bodies(), client.get_model("boat"), boat.get_detail(),
		boat.values, boat.get_value("none", "text"), untyped.get_value("none", "text"),
		client.get_heights([Vector3.ZERO], -1.0, "ocean"), client.sweep(Vector3.UP, Vector3.DOWN),
		client.error, untyped.server, client.send_message("ping", "text", true),
	]
	SeawaySteering.new().free()
	expect(answers.size() > 0)


func nothing_leaks() -> void:
	var client: SeawayClient = await join()
	var growth: Array[int] = []
	for each: int in 5:
		var before: int = OS.get_static_memory_usage()
		for i: int in 4:
			ask_everything(client, client)
			await done(client.query("poses", {items = client.get_bodies()}))
		await frames(2)
		growth.append(OS.get_static_memory_usage() - before)
	expect(growth.min() <= 0, growth)
