// The default look of water, under the scene's own lights, sky and fog.
shader_type spatial;
render_mode cull_disabled, depth_draw_always;

#include "water.gdshaderinc"

/** Takes the place of the water's own colour, by its alpha. */
uniform vec4 color : source_color = vec4(0.05, 0.25, 0.3, 0.0);
/** Multiplies how far one sees into the water. */
uniform float clarity : hint_range(0.01, 1.5) = 1.0;
/** Multiplies the foam. */
uniform float foam : hint_range(0.0, 1.0) = 1.0;
/** How strongly the water mirrors what is on the screen, and not only the sky. */
uniform float mirror : hint_range(0.0, 1.0) = 0.8;

uniform sampler2D uBehind : hint_screen_texture, filter_linear, repeat_disable;
uniform highp sampler2D uBehindDepth : hint_depth_texture, filter_nearest, repeat_disable;

// From the eye along its axis, to whatever was drawn before the water.
float rangeBehind(vec2 pixel, mat4 unproject, bool opengl) {
	float depth = textureLod(uBehindDepth, pixel, 0.0).r;
	vec4 at = unproject * vec4(2.0 * pixel - 1.0, opengl ? 2.0 * depth - 1.0 : depth, 1.0);
	return -at.z / at.w;
}

// Whatever on the screen a reflected ray runs into; its alpha is 0 if there is nothing.
vec4 mirrored(vec3 from, vec3 ray, mat4 project, mat4 unproject, bool opengl) {
	float reach = 0.25 - 0.01 * from.z;
	for (int i = 0; i < 14; i++) {
		vec3 at = from + ray * reach;
		vec4 clip = project * vec4(at, 1.0);
		vec2 pixel = 0.5 * clip.xy / clip.w + 0.5;
		float inside = min(min(pixel.x, 1.0 - pixel.x), min(pixel.y, 1.0 - pixel.y));
		if (inside < 0.0 || at.z > 0.0 || -at.z > 0.5 * uFar) {
			break;
		}
		float past = -at.z - rangeBehind(pixel, unproject, opengl);
		if (past > 0.0 && past < 0.8 * reach + 0.5) {
			return vec4(toLinear(textureLod(uBehind, pixel, 0.0).rgb, opengl), smoothstep(0.0, 0.04, inside));
		}
		reach *= 1.7;
	}
	return vec4(0.0);
}

void fragment() {
	float footprint = max(length(dFdx(vRest)), length(dFdy(vRest)));
	float blur = smoothstep(0.1, 12.0, footprint);
	float range = -VERTEX.z;
	float steepness = abs(normalize(uEye - vPosition).y);

	// The depth buffer tells nothing far off, nor on the outline of something nearer.
	float thickness = rangeBehind(SCREEN_UV, INV_PROJECTION_MATRIX, OUTPUT_IS_SRGB) - range;
	float unknown = max(smoothstep(200.0, 400.0, range), step(thickness, -0.4 - 0.01 * range));
	thickness = mix(max(thickness, 0.0), max(vShape.x, 0.0) / (0.25 + 0.75 * steepness), unknown);
	WaterLook water = waterLook(waterTexel(), footprint, thickness * (0.15 + steepness));
	float white = foam * water.foam * (1.0 - vFloodwater);

	vec2 bent = SCREEN_UV + water.slope * min(thickness, 1.5) * 0.5 / max(range, 2.0);
	float bentThickness = rangeBehind(bent, INV_PROJECTION_MATRIX, OUTPUT_IS_SRGB) - range;
	bool bends = bentThickness > 0.0;
	thickness = bends ? mix(bentThickness, thickness, unknown) : thickness;
	vec3 behind = toLinear(textureLod(uBehind, bends ? bent : SCREEN_UV, 0.0).rgb, OUTPUT_IS_SRGB);

	mat3 toView = mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX);
	vec3 up = normalize(toView[1]);
	// The finest wavelets break the sun's image into sparks.
	vec2 tilt = noiseAt(vRest + 0.25 * uSeconds, 4.0).rg + noiseAt(vRest - 0.125 * uSeconds, 2.0).rg - 1.0;
	tilt *= 0.03 + 0.09 * smoothstep(0.0, 1.0, uWaveBound * vShape.y);
	vec3 normal = normalize(toView * (mix(water.normal, water.foamNormal, white) + vec3(tilt.x, 0.0, tilt.y)));
	vec3 tint = mix(1.7 * water.tint, toLinear(color.rgb, OUTPUT_IS_SRGB), color.a);
	float facing = dot(normal, VIEW);
	if (FRONT_FACING) {
		// No slope may face away, or mirror the water itself.
		normal = normalize(normal + VIEW * max(0.04 + 0.16 * blur - facing, 0.0));
		vec3 ray = reflect(-VIEW, normal);
		ray = normalize(ray + up * (max(-2.0 * dot(ray, up), 0.0) + 0.02 + 0.12 * blur));
		normal = normalize(ray + VIEW);

		// It thins to nothing on a beach, and has a clear edge on a hull.
		float wet = smoothstep(0.0, 0.1, max(thickness, vShape.x - 0.3));
		float fresnel = 0.02 + 0.6 * pow(1.0 - clamp(dot(normal, VIEW), 0.0, 1.0), 5.0);
		vec3 kept = exp(-ABSORPTION * (thickness + 0.5 * wet) / clarity);
		white *= wet;
		ALBEDO = fromLinear(mix(tint * (1.0 - kept), vec3(0.8), white), OUTPUT_IS_SRGB);
		EMISSION = fromLinear(behind * kept * (1.0 - wet * fresnel) * (1.0 - white), OUTPUT_IS_SRGB);
		ROUGHNESS = mix(mix(0.08, 0.16, sqrt(blur)), 0.8, white);
		SPECULAR = (0.27 + 0.08 * sqrt(blur)) * wet;
		vec4 image = mirror > 0.0
				? mirrored(VERTEX, ray, PROJECTION_MATRIX, INV_PROJECTION_MATRIX, OUTPUT_IS_SRGB) : vec4(0.0);
		RADIANCE = vec4(image.rgb, mirror * image.a);
		NORMAL = normal;
	} else {
		// From below, the sky shows only within 49 degrees of the normal.
		float window = smoothstep(0.55, 0.75, abs(facing)) * (1.0 - white);
		ALBEDO = fromLinear(mix(2.0 * tint, vec3(0.4), white) * (1.0 - window), OUTPUT_IS_SRGB);
		EMISSION = fromLinear(behind * mix(0.15 * abs(facing), 0.9, window), OUTPUT_IS_SRGB);
		ROUGHNESS = 1.0;
		SPECULAR = 0.0;
		RADIANCE = vec4(0.0);
		NORMAL = normal;
	}
	if (!isWater()) {
		discard;
	}
}
