@tool
class_name SeawaySea
extends Node3D
## Draws a server's waters and terrain, out to the horizon.
##
## The waves are moved by the server's own shader, at the time for which bodies are drawn, so hulls
## sit in the water that is seen. Its own transform has no effect, and it draws nothing in the editor.

const Batch := preload("batch.gd")
const TileArray := preload("tile_array.gd")
const WATER_SHADER := preload("../shaders/water.gdshader")
const TERRAIN_SHADER := preload("../shaders/terrain.gdshader")
const GROUP := &"seaway_seas"
const LAYOUT_WIDTH := 256
const FOAM_SIDE := 512
## The share of a frame that sampling new ground may take, and its bounds in microseconds.
const BUSY_SHARE := 0.25
const BUSY_LEAST := 2000
const BUSY_MOST := 250000

static var _noise: ImageTexture

## Whose world is drawn. If empty: the nearest client above this node, or else the tree's first.
@export var client: SeawayClient
## The sea is finest near this camera. If empty: the viewport's.
@export var camera: Camera3D
## Higher gives more triangles. At 3 they are 25 cm across within 24 m of the camera.
@export_range(1.5, 8.0, 0.1) var detail := 3.0
## Leaves out what the camera cannot see. Turn it off for mirrors and reflection probes.
@export var cull_to_view := true
## For a split screen, give each camera its own sea on a layer that only it sees.
@export_flags_3d_render var layers := 1

@export_group("Water")
@export var draw_water := true
## If empty: the add-on's. Its shader must include [code]shaders/water.gdshaderinc[/code].
@export var water_material: ShaderMaterial:
	set(material):
		water_material = material
		update_configuration_warnings()
## A [ShaderMaterial] for any water, by its name, in place of [member water_material].
@export var water_materials := {}:
	set(materials):
		water_materials = materials
		update_configuration_warnings()

@export_group("Terrain")
@export var draw_terrain := true
## If empty: the add-on's. Its shader must include [code]shaders/terrain.gdshaderinc[/code].
@export var terrain_material: ShaderMaterial:
	set(material):
		terrain_material = material
		update_configuration_warnings()

var _survey := SeawaySurvey.new()
var _frame := {}
var _batches := {}
var _tiles := TileArray.new()
var _layout := ImageTexture.new()
var _foam := ImageTexture.new()
var _default_water := _material_of(WATER_SHADER)
var _default_terrain := _material_of(TERRAIN_SHADER)
var _drawn_usec := 0


## The repeating texture from which wavelets, foam and clouds are made.
static func get_noise() -> Texture2D:
	if not _noise:
		var image := Image.create_from_data(
			256, 256, false, Image.FORMAT_RGBA8, SeawaySurvey.new().paint_noise()
		)
		image.generate_mipmaps()
		_noise = ImageTexture.create_from_image(image)
	return _noise


## Whether ground or water in sight is missing, or coarser than it will be.
func is_loading() -> bool:
	return _frame.get("loading", true)


## How stormy it is, from 0 to 1. It rises from a wind of 11 m/s to one of 18, or from waves that
## are bounded by 4.5 m to 8.5.
func get_gloom() -> float:
	var wind: Vector3 = _frame.get("wind", Vector3.ZERO)
	var bound: float = _frame.get("wave_bound", 0.0)
	return clampf(maxf((wind.length() - 11.0) / 7.0, (bound - 4.5) / 4.0), 0.0, 1.0)


## Whether the camera was under water when the sea was last drawn.
func is_camera_submerged() -> bool:
	return _frame.get("submerged", false)


## Leaves foam for 6 s, as splashes and wakes do by themselves. It is whitest from 5 m/s.
func add_foam(at: Vector3, radius: float, speed := 5.0) -> void:
	var source := _find_client()
	if source:
		_survey.add_foam(at + source.origin, radius, speed)


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		add_to_group(GROUP)
		if not Engine.is_editor_hint():
			# By then every script has moved its camera.
			RenderingServer.frame_pre_draw.connect(_draw)
	elif what == NOTIFICATION_EXIT_TREE and not Engine.is_editor_hint():
		RenderingServer.frame_pre_draw.disconnect(_draw)
		_batches.clear()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	for material: Variant in water_materials.values() + [water_material]:
		if material != null and not _reads(material, "sw_words"):
			warnings.append("A water's material must be a shader that includes water.gdshaderinc.")
	if terrain_material and not _reads(terrain_material, "uSeaLevel"):
		warnings.append("The terrain's shader must include terrain.gdshaderinc.")
	return warnings


static func _reads(material: Variant, uniform: String) -> bool:
	if material is not ShaderMaterial:
		return false
	var shaded: ShaderMaterial = material
	return (
		shaded.shader
		and shaded.shader.get_shader_uniform_list().any(
			func(each: Dictionary) -> bool: return each.name == uniform
		)
	)


static func _material_of(shader: Shader) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	return material


static func _upload(texture: ImageTexture, image: Image) -> void:
	if Vector2i(texture.get_size()) == image.get_size():
		texture.update(image)
	else:
		texture.set_image(image)


func _find_client() -> SeawayClient:
	return client if is_instance_valid(client) else _survey.find_client(self)


func _draw() -> void:
	var source := _find_client()
	var eye := camera if is_instance_valid(camera) else get_viewport().get_camera_3d()
	var seen := eye and is_visible_in_tree() and eye.is_inside_tree()
	var at := eye.get_camera_transform().origin if seen else Vector3.ZERO
	var sides: Array = eye.get_frustum().slice(2) if seen and cull_to_view else []
	_frame = {}
	if seen and source and _survey.look(source, at, sides, detail):
		_sample(source)
		_frame = _survey.lay_out(source, draw_water, draw_terrain)
	if _frame.is_empty():
		_batches.clear()
		return
	var origin: Vector3 = _frame.origin
	_show(Transform3D(Basis.IDENTITY, origin), _shared_uniforms(at - origin, eye))
	_drawn_usec = Time.get_ticks_usec()


## Samples as many tiles as there is time for. A place with nothing to show waits for no frame.
func _sample(source: SeawayClient) -> void:
	var started := Time.get_ticks_usec()
	var until := started + clampi(int(BUSY_SHARE * (started - _drawn_usec)), BUSY_LEAST, BUSY_MOST)
	var pictures := _survey.sample(source, false)
	while not pictures.is_empty():
		_tiles.store(pictures)
		pictures = _survey.sample(source, Time.get_ticks_usec() > until)


func _shared_uniforms(at: Vector3, eye: Camera3D) -> Dictionary:
	var texels: PackedByteArray = _frame.texels
	var rows := int(texels.size() / (16.0 * LAYOUT_WIDTH))
	_upload(_layout, Image.create_from_data(LAYOUT_WIDTH, rows, false, Image.FORMAT_RGBAF, texels))
	var foam: PackedByteArray = _frame.foam
	if not foam.is_empty():
		_upload(_foam, Image.create_from_data(FOAM_SIDE, FOAM_SIDE, false, Image.FORMAT_R8, foam))
	var wind: Vector3 = _frame.wind
	return {
		&"uLayout": _layout,
		&"uTiles": _tiles.get_texture(),
		&"uNoise": get_noise(),
		&"uEye": at,
		&"uFar": 0.0 if eye.projection == Camera3D.PROJECTION_ORTHOGONAL else eye.far,
		&"uNoiseShift": _frame.noise_shift,
		&"uSeconds": _frame.seconds,
		&"uGloom": get_gloom(),
		&"uFoam": null if foam.is_empty() else _foam,
		&"uFoamArea": _frame.foam_area,
		&"uFloor": _frame.floor,
		&"uCoarsest": _frame.coarsest,
		&"uWind": Vector2(wind.x, wind.z),
		&"uSeaLevel": _frame.sea_level,
	}


func _show(place: Transform3D, uniforms: Dictionary) -> void:
	var shown := {}
	for part: Dictionary in _frame.batches:
		var is_ground: bool = not part.has("words")
		var batch: Batch = _batches.get(part.water)
		if not batch:
			batch = Batch.new(get_world_3d().scenario, is_ground)
		shown[part.water] = batch
		uniforms[&"uFirstPatch"] = part.first
		uniforms[&"sw_words"] = part.get("words")
		uniforms[&"uWaveBound"] = part.get("wave_bound")
		batch.set_material(_terrain_look() if is_ground else _water_look(part.name), uniforms)
		var count: int = part.count
		batch.show(count, place, layers)
	_batches = shown


func _terrain_look() -> ShaderMaterial:
	return terrain_material if terrain_material else _default_terrain


func _water_look(water: Variant) -> ShaderMaterial:
	var own: Variant = water_materials.get(water)
	if own is ShaderMaterial:
		return own
	return water_material if water_material else _default_water
