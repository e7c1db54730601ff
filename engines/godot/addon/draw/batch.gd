extends RefCounted
## The patches of one water, or of the ground, as one draw call.

const CELLS := 32
const EVERYWHERE := AABB(Vector3.ONE * -1.0e5, Vector3.ONE * 2.0e5)

static var _grid: ArrayMesh

var _instance := RenderingServer.instance_create()
var _patches := MultiMesh.new()
## A copy of the game's material, since each water has its own waves.
var _material := ShaderMaterial.new()
var _own_uniforms: Array[StringName] = []
var _set_uniforms: Array[StringName] = []


func _init(scenario: RID, casts_shadows: bool) -> void:
	if not _grid:
		_grid = _make_grid()
	_patches.transform_format = MultiMesh.TRANSFORM_3D
	_patches.mesh = _grid
	RenderingServer.instance_set_base(_instance, _patches.get_rid())
	RenderingServer.instance_set_scenario(_instance, scenario)
	RenderingServer.instance_set_custom_aabb(_instance, EVERYWHERE)
	RenderingServer.instance_geometry_set_material_override(_instance, _material.get_rid())
	RenderingServer.instance_geometry_set_flag(
		_instance, RenderingServer.INSTANCE_FLAG_USE_BAKED_LIGHT, false
	)
	if not casts_shadows:
		RenderingServer.instance_geometry_set_cast_shadows_setting(
			_instance, RenderingServer.SHADOW_CASTING_SETTING_OFF
		)
	# Godot 4.4 alone would move it smoothly to each new origin.
	if RenderingServer.has_method(&"instance_set_interpolated"):
		RenderingServer.call(&"instance_set_interpolated", _instance, false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_instance)


## Follows [param look] as the game changes it, but for the uniforms that are given.
func set_material(look: ShaderMaterial, uniforms: Dictionary) -> void:
	if _material.shader != look.shader:
		_material.shader = look.shader
		_own_uniforms.clear()
		_set_uniforms.clear()
		for uniform: Dictionary in look.shader.get_shader_uniform_list() if look.shader else []:
			var key: StringName = uniform.name
			(_set_uniforms if uniforms.has(key) else _own_uniforms).append(key)
	# Water hides what is under it, so it comes before all else that is transparent.
	if _material.render_priority != look.render_priority - 1:
		_material.render_priority = maxi(look.render_priority - 1, Material.RENDER_PRIORITY_MIN)
	for key in _own_uniforms:
		_change(key, look.get_shader_parameter(key))
	for key in _set_uniforms:
		_change(key, uniforms[key])


func show(count: int, place: Transform3D, layers: int) -> void:
	if count > _patches.instance_count:
		_patches.visible_instance_count = -1
		_patches.instance_count = nearest_po2(count)
		# The shader places each patch by its number.
		for i in _patches.instance_count:
			_patches.set_instance_transform(i, Transform3D.IDENTITY)
	_patches.visible_instance_count = count
	RenderingServer.instance_set_transform(_instance, place)
	RenderingServer.instance_set_layer_mask(_instance, layers)


## Setting a texture, even to itself, has Forward+ bind all the material's again.
func _change(key: StringName, value: Variant) -> void:
	if not is_same(value, _material.get_shader_parameter(key)):
		_material.set_shader_parameter(key, value)


## Each cell is split as the server splits the terrain's.
static func _make_grid() -> ArrayMesh:
	var vertices := PackedVector3Array()
	var indices := PackedInt32Array()
	for row in CELLS + 1:
		for column in CELLS + 1:
			var i := vertices.size()
			vertices.append(Vector3(column, 0, row))
			if row < CELLS and column < CELLS:
				indices.append_array([i, i + 1, i + CELLS + 1, i + 1, i + CELLS + 2, i + CELLS + 1])
	var normals := vertices.duplicate()
	normals.fill(Vector3.UP)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_INDEX] = indices
	var grid := ArrayMesh.new()
	grid.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return grid
