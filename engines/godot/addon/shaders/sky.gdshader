// SeawaySky sets the uniforms. Its colours are linear.
shader_type sky;

uniform sampler2D uNoise : filter_linear_mipmap, repeat_enable;
uniform float uGloom;
uniform vec3 uSun;
uniform vec3 uSunlight;
uniform vec3 uZenith;
uniform vec3 uHorizon;
uniform float uExposure;
uniform bool uSrgb;

// Clouds that moved would have the sky's reflections filtered again in each frame.
const float uSeconds = 0.0;

#include "shared/sky_look.gdshaderinc"

void sky() {
	vec3 color = cloudySky(EYEDIR, AT_CUBEMAP_PASS ? 2.0 : 0.0);
	if (AT_CUBEMAP_PASS) {
		color *= mix(0.3, 1.0, smoothstep(-0.3, -0.05, EYEDIR.y));
	} else {
		color += 6.0 * uSunlight * smoothstep(0.9996, 0.9999, dot(EYEDIR, uSun)) * (1.0 - uGloom);
	}
	color *= uExposure;
	COLOR = uSrgb ? 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055 : color;
}
