shader_type spatial;
render_mode unshaded, fog_disabled;

#include "res://addons/seaway/shaders/terrain.gdshaderinc"

void fragment() {
	ALBEDO = vec3(0.0, 1.0, 0.0);
}
