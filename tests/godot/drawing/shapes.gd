extends SceneTree
## Prints what each body's default mesh holds once the trough's triangles have come, how many pieces
## of rope are drawn, and what the editor would say of the materials in $SHADERS.


func _initialize() -> void:
	var client := SeawayClient.new()
	var ropes := SeawayRopes.new()
	client.server = OS.get_environment("SERVER")
	client.failed.connect(func(_status: String, _message: String) -> void: quit(1))
	for node: Node in [client, ropes, Camera3D.new()]:
		root.add_child(node)
	await client.joined
	await process_frame
	var trough: MeshInstance3D = client.find_body("trough").scene
	var triangles := int(OS.get_environment("TRIANGLES"))
	var deadline := client.render_tick + 3600.0
	while trough.mesh.get_faces().size() != 3 * triangles and client.render_tick < deadline:
		await process_frame
	await process_frame
	var facts := {rope_pieces = ropes.multimesh.visible_instance_count, warnings = warnings()}
	for body: SeawayBody in client.get_bodies():
		facts[body.body_name] = measure((body.scene as MeshInstance3D).mesh)
	print(JSON.stringify(facts))
	quit()


## The volume is positive if the faces are wound clockwise, and their normals point outwards.
static func measure(mesh: Mesh) -> Dictionary:
	var arrays := mesh.surface_get_arrays(0)
	var corners: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	var volume := 0.0
	for i in range(0, corners.size(), 3):
		var outward := (corners[i + 2] - corners[i]).cross(corners[i + 1] - corners[i])
		volume += corners[i].dot(outward) / 6.0
		volume -= 1.0e3 * float(outward.dot(normals[i]) < -1.0e-6)
	var box := mesh.get_aabb()
	return {volume = volume, size = [box.size.x, box.size.y, box.size.z], top = box.end.y}


static func warnings() -> Array:
	var counts := []
	for code: String in JSON.parse_string(OS.get_environment("SHADERS")):
		var sea := SeawaySea.new()
		sea.water_material = ShaderMaterial.new()
		sea.water_material.shader = Shader.new()
		sea.water_material.shader.code = code
		counts.append(sea._get_configuration_warnings().size())
		sea.free()
	return counts
