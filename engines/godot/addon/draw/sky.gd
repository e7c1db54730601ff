@tool
class_name SeawaySky
extends Node3D
## A sky, a sun and haze that follow the server's weather, and murk under water.
##
## It stands for a [WorldEnvironment] and a [DirectionalLight3D]. Leave it out to use your own.

const SHADER := preload("../shaders/sky.gdshader")
## The light of fair weather and of a storm, in linear colours.
const SUNLIGHT: Array[Vector3] = [Vector3(2.5, 2.15, 1.7), Vector3(0.7, 0.7, 0.66)]
const SKYLIGHT: Array[Vector3] = [Vector3(0.42, 0.54, 0.76), Vector3(0.52, 0.57, 0.63)]
const ZENITH: Array[Vector3] = [Vector3(0.06, 0.24, 0.72), Vector3(0.09, 0.115, 0.15)]
const HORIZON: Array[Vector3] = [Vector3(0.66, 0.9, 1.25), Vector3(0.42, 0.5, 0.57)]
const MURK := Vector3(0.01, 0.13, 0.17)
const EXPOSURE := 0.7
const UNDERWATER_VISIBILITY := 12.0
## The sky's reflections are filtered again whenever it changes, so it changes in steps.
const GLOOM_STEP := 1.0 / 128.0

## Whose weather it follows. If empty: the scene's first.
@export var sea: SeawaySea
## Towards the sun.
@export var sun_direction := Vector3(0.45, 0.55, 0.7)
## From 0 for fair to 1 for a storm. Below 0, it follows [method SeawaySea.get_gloom].
@export_range(-1.0, 1.0) var gloom := -1.0
## The distances at which haze leaves 37% of what is behind it, in fair weather and in a storm.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var visibility := Vector2(5200, 1300)

## Change what the weather does not, such as glow or shadows, on these two.
var environment := Environment.new()
var sun := DirectionalLight3D.new()

var _material := ShaderMaterial.new()
var _shown := []


func _init() -> void:
	_material.shader = SHADER
	environment.sky = Sky.new()
	environment.sky.sky_material = _material
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_128
	environment.background_mode = Environment.BG_SKY
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.fog_enabled = true
	var world := WorldEnvironment.new()
	world.environment = environment
	add_child(world, false, INTERNAL_MODE_FRONT)
	sun.shadow_enabled = true
	sun.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	sun.directional_shadow_split_1 = 0.3
	add_child(sun, false, INTERNAL_MODE_FRONT)


func _notification(what: int) -> void:
	# Deferred, so that the sea has told of this frame's camera.
	if what == NOTIFICATION_ENTER_TREE:
		_listen.call_deferred()
	elif what == NOTIFICATION_EXIT_TREE and RenderingServer.frame_pre_draw.is_connected(_draw):
		RenderingServer.frame_pre_draw.disconnect(_draw)


func _listen() -> void:
	if is_inside_tree() and not RenderingServer.frame_pre_draw.is_connected(_draw):
		RenderingServer.frame_pre_draw.connect(_draw)


static func _color_of(linear: Vector3) -> Color:
	return Color(linear.x, linear.y, linear.z).linear_to_srgb()


func _draw() -> void:
	var source := sea
	if not is_instance_valid(source):
		source = get_tree().get_first_node_in_group(SeawaySea.GROUP)
	var weather := gloom if gloom >= 0.0 or not source else source.get_gloom()
	weather = snappedf(clampf(weather, 0.0, 1.0), GLOOM_STEP)
	var submerged := source != null and source.is_camera_submerged()
	var wanted := [weather, submerged, sun_direction, visibility, sun.shadow_enabled]
	if wanted != _shown:
		_shown = wanted
		_light(weather)
		_haze(weather, submerged)


func _light(weather: float) -> void:
	var to_sun := sun_direction.normalized() if sun_direction else Vector3.UP
	var sunlight := SUNLIGHT[0].lerp(SUNLIGHT[1], weather)
	sun.global_basis = Basis.looking_at(-to_sun, Vector3.UP if absf(to_sun.y) < 0.99 else Vector3.BACK)
	sun.force_update_transform()
	sun.light_color = _color_of(sunlight / sunlight.x)
	# Compatibility adds a light that casts shadows after the change to sRGB, which brightens it.
	var srgb := RenderingServer.get_rendering_device() == null
	var dimmed := lerpf(0.22, 0.1, weather) if srgb and sun.shadow_enabled else 1.0
	sun.light_energy = EXPOSURE * sunlight.x * dimmed
	sun.light_specular = 0.25 * (1.0 - weather) / dimmed
	environment.ambient_light_color = _color_of(EXPOSURE * SKYLIGHT[0].lerp(SKYLIGHT[1], weather))
	_material.set_shader_parameter(&"uNoise", SeawaySea.get_noise())
	_material.set_shader_parameter(&"uGloom", weather)
	_material.set_shader_parameter(&"uSun", to_sun)
	_material.set_shader_parameter(&"uSunlight", sunlight)
	_material.set_shader_parameter(&"uZenith", ZENITH[0].lerp(ZENITH[1], weather))
	_material.set_shader_parameter(&"uHorizon", HORIZON[0].lerp(HORIZON[1], weather))
	_material.set_shader_parameter(&"uExposure", EXPOSURE)
	_material.set_shader_parameter(&"uSrgb", srgb)


func _haze(weather: float, submerged: bool) -> void:
	var horizon := HORIZON[0].lerp(HORIZON[1], weather)
	var reach := maxf(lerpf(visibility.x, visibility.y, weather), 1.0)
	environment.fog_light_color = _color_of(EXPOSURE * horizon * (MURK if submerged else Vector3.ONE))
	environment.fog_density = 1.0 / (UNDERWATER_VISIBILITY if submerged else reach)
	environment.fog_sky_affect = 1.0 if submerged else 0.0
