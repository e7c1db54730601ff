// A patch of the grid that covers the world, and the tile of samples that it reads. SeawaySea sets
// every uniform whose name starts with "u" or "sw_".

const float PATCH_CELLS = 32.0;
const float TILE_APRON = 4.0;
const float TILE_SIDE = 73.0;
const int LAYOUT_WIDTH = 256;

group_uniforms SetBySeaway;
uniform highp sampler2D uLayout : filter_nearest, repeat_disable;
uniform highp sampler2DArray uTiles : filter_nearest, repeat_disable;
uniform sampler2D uNoise : filter_linear_mipmap_anisotropic, repeat_enable;
uniform int uFirstPatch;
uniform vec3 uEye;
uniform float uFar; // the camera's, or 0 if it has no perspective
uniform vec2 uNoiseShift; // the origin, less whole repeats of the noise
uniform float uSeconds; // on the server's clock, less whole multiples of 1,024
uniform float uGloom; // 0 is fair weather, 1 a storm
group_uniforms;

// y is the world's. x and z are measured from a multiple of 512 m near the camera.
varying vec3 vPosition;
varying flat vec3 vTile; // x and z of its corner, and the spacing of its samples
varying flat vec4 vSlots;

#include "shared/noise_look.gdshaderinc"

vec4 layoutTexel(int index) {
	return texelFetch(uLayout, ivec2(index % LAYOUT_WIDTH, index / LAYOUT_WIDTH), 0);
}

// Filtered by hand, because not every GPU filters 32-bit floats.
vec4 readTile(vec3 tile, float slot, vec2 xz) {
	vec2 at = clamp((xz - tile.xy) / tile.z + TILE_APRON, 0.0, TILE_SIDE - 1.001);
	ivec3 i = ivec3(ivec2(at), int(slot));
	vec2 f = fract(at);
	return mix(
			mix(texelFetch(uTiles, i, 0), texelFetch(uTiles, i + ivec3(1, 0, 0), 0), f.x),
			mix(texelFetch(uTiles, i + ivec3(0, 1, 0), 0), texelFetch(uTiles, i + ivec3(1, 1, 0), 0), f.x),
			f.y);
}

// On an edge that meets a larger patch, odd vertices fold onto even ones, so no crack opens.
vec2 patchVertex(vec4 place, vec2 cell) {
	vec4 coarser = mod(floor(place.w / vec4(1.0, 2.0, 4.0, 8.0)), 2.0);
	vec4 onEdge = coarser * step(abs(cell.xxyy - vec4(0.0, PATCH_CELLS, 0.0, PATCH_CELLS)), vec4(0.5));
	vec2 folded = vec2(max(onEdge.z, onEdge.w), max(onEdge.x, onEdge.y)) * mod(cell, 2.0);
	return place.xy + (cell - folded) * place.z;
}

// Draws what the camera's far plane would cut off nearer, along the same line of sight.
vec3 withinRange(vec3 position) {
	float range = distance(position, uEye);
	float from = 0.9 * uFar;
	if (uFar == 0.0 || range <= from) {
		return position;
	}
	return uEye + (position - uEye) * (from / range) * (1.1 - 0.1 * from / range);
}

// The Compatibility renderer takes and gives colours in sRGB: pass OUTPUT_IS_SRGB.
vec3 fromLinear(vec3 color, bool srgb) {
	return srgb ? mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color)) : color;
}

vec3 toLinear(vec3 color, bool srgb) {
	return srgb ? mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color)) : color;
}
