extends SceneTree
## Takes the pictures that $SHOTS lists as JSON, and saves each in $FOLDER with what it is of.
## Nothing else is drawn, since software rendering is slow.

const WATER := preload("flat_water.gdshader")
const TERRAIN := preload("flat_terrain.gdshader")

var client := SeawayClient.new()
var sea := SeawaySea.new()
var sky := SeawaySky.new()
var camera := Camera3D.new()


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	client.server = OS.get_environment("SERVER")
	client.timeout = 60
	client.failed.connect(func(_status: String, _message: String) -> void: quit(1))
	client.scenes = {skiff = hull(0.8), hulk = hull(8.0), punt = null, swamped_punt = null}
	for node: Node in [client, sea, camera]:
		root.add_child(node)
	for shot: Dictionary in JSON.parse_string(OS.get_environment("SHOTS")):
		await take(shot)
	sky.free()
	quit()


static func hull(height: float) -> Mesh:
	var paint := StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.albedo_color = Color.MAGENTA
	paint.disable_fog = true
	var box := BoxMesh.new()
	box.size = Vector3(3, height, 2)
	box.material = paint
	return box


static func flat(shader: Shader, color := Color.BLACK) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	material.set_shader_parameter("color", color)
	return material


static func vector(numbers: Variant) -> Vector3:
	var parts: PackedFloat32Array = numbers
	return Vector3(parts[0], parts[1], parts[2])


## In the server's world.
func numbers_of(pose: Transform3D) -> Array:
	var at := pose.origin
	var axes := [pose.basis.x, pose.basis.y, pose.basis.z]
	var numbers := axes.map(func(axis: Vector3) -> Array: return [axis.x, axis.y, axis.z])
	return numbers + [[at.x + client.origin.x, at.y, at.z + client.origin.z]]


func dress(in_flat_colors: bool) -> void:
	sea.water_material = flat(WATER, Color.BLUE) if in_flat_colors else null
	sea.terrain_material = flat(TERRAIN) if in_flat_colors else null
	sea.water_materials = {}
	if in_flat_colors:
		sea.water_materials = {tarn = flat(WATER, Color.CYAN), creek = flat(WATER, Color.RED)}
	if in_flat_colors and sky.is_inside_tree():
		root.remove_child(sky)
	elif not in_flat_colors and not sky.is_inside_tree():
		root.add_child(sky)


## False until the shot's body is there, and has been steered for a while if it is to be.
func aim(shot: Dictionary) -> bool:
	var body := client.find_body(str(shot.get("body", "")))
	var frame := Transform3D(Basis.IDENTITY, vector(shot.get("near", [0, 0, 0])) - client.origin)
	if body:
		frame = Transform3D(Basis(Vector3.UP, body.rotation.y), body.position)
		frame.origin.y = client.get_height(frame * vector(shot.to))
	camera.look_at_from_position(frame * vector(shot.at), frame * vector(shot.to))
	camera.force_update_transform()
	if body and shot.has("throttle"):
		body.steer({throttle = shot.throttle})
		return body.steered
	return body != null or not shot.has("body")


func take(shot: Dictionary) -> void:
	dress(shot.has("flat"))
	client.origin = vector(shot.get("origin", [0, 0, 0]))
	camera.fov = shot.get("fov", 60.0)
	var ready_at := INF
	while client.render_tick < ready_at:
		await process_frame
		if client.state != SeawayClient.STATE_JOINED or not aim(shot):
			ready_at = INF
			continue
		RenderingServer.frame_pre_draw.emit()
		if sea.is_loading():
			ready_at = INF
		elif ready_at == INF:
			ready_at = maxf(client.render_tick + shot.get("wait", 0.0), shot.get("tick", 0.0))
	RenderingServer.force_draw(false)
	var path := OS.get_environment("FOLDER").path_join(str(shot.name))
	root.get_texture().get_image().save_png(path + ".png")
	var bodies := {}
	for body: SeawayBody in client.get_bodies():
		bodies[body.body_name] = numbers_of(body.global_transform)
	var facts := {
		tick = client.render_tick,
		fov = camera.fov,
		camera = numbers_of(camera.global_transform),
		bodies = bodies,
		submerged = sea.is_camera_submerged(),
	}
	FileAccess.open(path + ".json", FileAccess.WRITE).store_string(
		JSON.stringify(facts, "", false, true)
	)
