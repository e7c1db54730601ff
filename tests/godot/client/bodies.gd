extends "case.gd"


func are_placed() -> void:
	var client: SeawayClient = await join()
	var beacon: SeawayBody = client.find_body("beacon")
	var turn := Basis(Quaternion(0.1, 0.7, 0.1, 0.7))
	expect(beacon.global_transform.is_equal_approx(Transform3D(turn, Vector3(10, 5, 60))))
	same([beacon.name, beacon.model, beacon.get_parent()], [&"beacon", "crate", client])
	same([client.get_body(beacon.id), client.get_body(1 << 40)], [beacon, null])

	# The server says where the crate was at the time that is drawn.
	var crate: SeawayBody = client.find_body("crate")
	await until(func() -> bool: return crate.exact)
	var drawn: Vector3 = crate.position
	var asked: SeawayRequest = await done(client.query("poses", {items = [crate], tick = client.render_tick}))
	expect(drawn.distance_to(asked.answers[0].position) < 0.005, [drawn, asked.answers])
	await until(func() -> bool: return crate.position.distance_to(drawn) > 0.05)
	expect(crate.predicted and crate.submerged > 0.1 and crate.submerged < 0.9)
	same(crate.get_detail().motion, "dynamic")

	var jumps: Array[Array] = record(crate.teleported)
	await done(client.command("place", {body = crate, position = Vector3(0, 0, 80), teleport = true}))
	await until(func() -> bool: return crate.position.z > 70)
	same(jumps.size(), 1)

	await done(client.command("join", {kind = "rope", between = [crate, beacon], length = 50,
		at = Vector3(0, 0, 80), to = beacon.position}))
	await until(func() -> bool: return client.get_joints().size() == 1)
	expect(beacon.position.distance_to(client.get_joints()[0].ends[1]) < 0.01, client.get_joints())

	var boat: Dictionary = client.get_model("boat")
	same([boat.mass, boat.max, boat.propellers[0].at], [3000.0, Vector3(3, 0.6, 1.2), Vector3(-3, -0.5, 0)])
	same([client.get_model("sailor").swimmer.facing, client.get_model("none")], ["look", {}])

	var id: int = crate.id
	client.command("remove", {body = id})
	same((await client.body_vanished).id, id)
	await frames(2)
	expect(not is_instance_valid(crate) and client.get_body(id) == null)


func follow_the_camera() -> void:
	var camera := Camera3D.new()
	root.add_child(camera)
	camera.position = Vector3(0, 5, 70)
	var client: SeawayClient = await join({radius = 45})
	await until(func() -> bool: return client.find_body("beacon") and not client.find_body("boat"))
	camera.position.z = -100
	await until(func() -> bool: return client.find_body("ann") and not client.find_body("beacon"))
	client.look_from(Vector3.ZERO)
	await until(func() -> bool: return client.find_body("boat") and not client.find_body("ann"))


func get_their_scenes() -> void:
	var listed: PackedScene = load("res://secret.tscn")
	var box := BoxMesh.new()
	var client: SeawayClient = await join(
		{scenes = {boat = listed, crate = box, quay = null}, artwork_folder = "res://"}
	)
	same(client.find_body("boat").scene.name, &"Secret")
	same((client.find_body("crate").scene as MeshInstance3D).mesh, box)
	same(client.find_body("quay").get_child_count(), 0)

	var buoy: SeawayBody = await spawn(client, "buoy", "buoy", Vector3(20, 0, 0))
	same([buoy.artwork, buoy.scene.name, buoy.scene.get_parent()], ["art/buoy", &"Buoy", buoy])
	var mine: SeawayBody = await spawn(client, "mine", "mine", Vector3(30, 0, 0))
	var seen: Array = mine.get("seen_when_ready")
	same([mine.scene, seen[0], seen[1]], [mine, mine.id, "mine"])
	expect(Vector3(30, 0, 0).distance_to(seen[2]) < 2, seen)

	# Another model keeps the node and its other children, unless a scene is the node.
	var flag := Node3D.new()
	buoy.add_child(flag)
	client.command("model", {body = buoy, name = "crate"})
	await buoy.model_changed
	await frames(2)
	same([buoy.model, buoy.get_children()], ["crate", [flag, buoy.scene]])
	client.command("model", {body = mine, name = "buoy"})
	var after: SeawayBody = await client.body_appeared
	same([mine.in_view, after.id, after.name], [false, mine.id, &"mine"])

	client.scenes = {"art/buoy": box}
	await frames(2)
	expect(after.scene is MeshInstance3D)


func get_no_other_files() -> void:
	var client: SeawayClient = await join({scenes = {crate = Curve.new()}})
	for body_name: String in ["first", "second"]:
		await spawn(client, "ghost", body_name, Vector3(20, 0, 5 * body_name.length()))
	client.leave()
	client = await join({artwork_folder = "res://art", scenes = {ghost = null}})
	var intruder: SeawayBody = await spawn(client, "intruder", "intruder", Vector3(40, 0, 0))
	same(intruder.find_child("Secret", true, false), null)
	same((await spawn(client, "mine", "mine", Vector3(30, 0, 0))).scene.name, &"mine")


func are_overlooked_by_a_camera_with_none_to_follow() -> void:
	var client: SeawayClient = await join()
	var unplaced := SeawayCamera.new()
	var placed := SeawayCamera.new()
	placed.position = Vector3(1, 2, 3)
	root.add_child(unplaced)
	root.add_child(placed)
	await frames(2)
	expect(unplaced.position.y > client.get_height(unplaced.position) + 5)
	expect(unplaced.is_position_in_frustum(Vector3.ZERO))
	same(placed.position, Vector3(1, 2, 3))


## Out there a float holds no less than 6 cm.
func keep_their_precision_far_out() -> void:
	var far := Vector3(900_000, 0, -800_000)
	var client: SeawayClient = await join({origin = far})
	var witness: SeawayClient = await join({look_from_camera = false})
	client.look_from(Vector3.ZERO)
	var events: Array[Array] = record(client.event_occurred)
	var at := Vector3(3.001, 4, -7.003)
	await done(client.command("spawn", {model = "crate", name = "post", at = at, motion = "static"}))
	var boat: SeawayBody = await spawn(client, "boat", "far", Vector3(20, 2, 0))
	var post: SeawayBody = client.find_body("post")
	expect(post.position.distance_to(at) < 1e-5, post.position)
	expect(post.get_detail().state.position.distance_to(at) < 1e-5)
	var pose: SeawayRequest = await done(witness.query("poses", {items = [post.id]}))
	expect(pose.answers[0].position.distance_to(far + at) < 0.1, pose.answers)

	var tick: float = client.render_tick
	var height: float = client.get_height(Vector3(64, 0, 32), tick)
	same(height, witness.get_height(far + Vector3(64, 0, 32), tick))
	same(client.get_heights([Vector3(64, 0, 32)], tick)[0], height)
	same(client.sample_point(Vector3(64, -3, 32), tick).height, height)
	same((await done(client.query("heights", {items = [64, 32], tick = tick}))).answers, [height])
	expect(client.displace(at).distance_to(at) < 6)
	var top: Vector3 = at + Vector3(0, 0.5, 0)
	var ray: Array[Vector3] = [top + Vector3.UP, at]
	expect(client.sweep(ray[0], ray[1]).position.distance_to(top) < 1e-4)
	expect(client.aim(ray[0], ray[1]).to.distance_to(at) < 1e-4)
	var hit: Dictionary = (await done(client.query("rays", {items = ray, details = true}))).answers[0]
	expect(hit.position.distance_to(top) < 1e-4 and hit.local_point.length() < 0.501, hit)
	same((await done(client.query("overlaps", {at = at, radius = 1}))).answers[0].body, post.id)

	var rope := {kind = "rope", between = [post, boat], at = top, local_to = Vector3.ZERO, length = 40}
	await done(client.command("join", rope))
	await until(func() -> bool: return client.get_joints().size() == 1)
	var ends: Array = client.get_joints()[0].ends
	expect(ends[0].distance_to(top) < 0.01 and ends[1].distance_to(boat.position) < 0.01, ends)
	await spawn(client, "crate", "dropped", at + Vector3(0, 2, 0))
	var touches := func(heard: Array) -> bool: return heard[0].kind == "contact"
	await until(func() -> bool: return events.any(touches))
	var contact: Dictionary = events.filter(touches)[0][0]
	expect(contact.position.distance_to(top) < 1 and contact.local_points[0].length() < 1, contact)
	var punt: int = (await done(client.command("spawn", {model = "punt", at = Vector3(0, 9, 50), motion = "static"}))).id
	await done(client.command("hole", {body = punt, at = Vector3(1, 8, 50), area = 0.1}))
	await done(client.command("patch", {body = punt, local_at = Vector3(1, -1, 0), radius = 0.1}))

	# A body that lies still moves too, and at once.
	var moves: Array[Array] = record(client.origin_moved)
	client.origin += Vector3(5000, 9, 0)
	same([client.origin, moves], [far + Vector3(5000, 0, 0), [[Vector3(-5000, 0, 0)]]])
	expect(post.position.distance_to(at - Vector3(5000, 0, 0)) < 0.001, post.position)
	client.origin = Vector3.INF
	client.floating_origin = true
	boat.set_control("throttle", 0)
	await until(func() -> bool: return moves.size() == 2)
	await frames(5)
	same([client.origin, moves.size()], [Vector3(900_096, 0, -799_744), 2])
	expect(post.position.distance_to(at + far - client.origin) < 0.1, post.position)
