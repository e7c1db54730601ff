// A game's own material, as docs/godot-drawing.md describes one.
shader_type spatial;
render_mode unshaded, fog_disabled;

#include "res://addons/seaway/shaders/water.gdshaderinc"

uniform vec3 color : source_color;
// Names that the includes also have a use for.
uniform vec4 depth;
uniform vec4 speed;
uniform vec4 slope;
uniform vec4 inside;

void fragment() {
	if (!isWater()) {
		discard;
	}
	ALBEDO = color;
}
