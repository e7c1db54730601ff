// The shape of every water. A material includes this, and writes a fragment() that starts with:
//
//     if (!isWater()) { discard; }

#include "patch.gdshaderinc"

const int STATIONS = 24;
const int WATERLINES = 12;

group_uniforms SetBySeaway;
#include "shared/seaway.gdshaderinc"
uniform sampler2D uFoam : hint_default_black, filter_linear, repeat_disable;
uniform vec3 uFoamArea; // x and z of its middle, and how far it reaches
uniform float uFloor; // the height from which the distances of patches are measured
uniform float uCoarsest; // the spacing of vertices, for each metre from the eye
uniform float uWaveBound;
uniform vec2 uWind;
group_uniforms;

varying vec2 vRest; // where this water would be without waves
varying vec4 vShape; // depth, the waves' share, and the still surface's slope along x and z
varying flat float vFloodwater; // 1 inside a hull

#include "shared/water_look.gdshaderinc"

// Whether a point is in the part of an interior's box that is inside its hull.
bool isInside(int space, vec3 position) {
	vec4 point = vec4(position, 1.0);
	vec3 at = vec3(dot(layoutTexel(space), point), dot(layoutTexel(space + 1), point),
			dot(layoutTexel(space + 2), point));
	if (max(max(abs(at.x), abs(at.y)), abs(at.z)) > 0.9999) {
		return false;
	}
	vec2 cell = (0.5 * at.xy + 0.5) * vec2(float(STATIONS - 1), float(WATERLINES - 1));
	int first = int(layoutTexel(space + 3).x) + int(cell.y) * STATIONS + int(cell.x);
	vec2 f = fract(cell);
	vec2 sides = mix(mix(layoutTexel(first).xy, layoutTexel(first + 1).xy, f.x),
			mix(layoutTexel(first + STATIONS).xy, layoutTexel(first + STATIONS + 1).xy, f.x), f.y);
	return at.z > sides.x && at.z < sides.y;
}

// How much of this place the water covers, its flow along x and z, and how a fall churns it.
vec4 waterTexel() {
	return vFloodwater > 0.5 ? vec4(1.0, 0.0, 0.0, 0.0) : readTile(vTile, vSlots.y, vPosition.xz);
}

// False past the water's edge, and inside a hull.
bool isWater() {
	bool inside = false;
	for (int i = 0; i < int(vSlots.w); i++) {
		inside = inside || isInside(int(vSlots.z) + 4 * i, vPosition);
	}
	return inside == (vFloodwater > 0.5) && waterTexel().x >= 0.5;
}

void vertex() {
	int record = uFirstPatch + 4 * INSTANCE_ID;
	vec4 tile = layoutTexel(record + 1);
	vec4 slots = layoutTexel(record + 2);
	vec4 flood = layoutTexel(record + 3);
	vec2 rest = patchVertex(layoutTexel(record), VERTEX.xz);
	SwWaves waves = sw_waves(rest, uCoarsest * distance(vec3(rest.x, uFloor, rest.y), uEye));

	vec3 shape = vec3(flood.xy, 0.0); // level above the uniforms' own, depth, the waves' share
	vec2 slope = vec2(0.0);
	if (flood.z == 0.0) {
		shape = readTile(tile.xyz, slots.x, waves.column).xyz + vec3(0.0, tile.w, 0.0);
		vec2 across = vec2(tile.z, 0.0);
		slope = 0.5 / tile.z * vec2(
				readTile(tile.xyz, slots.x, rest + across).x - readTile(tile.xyz, slots.x, rest - across).x,
				readTile(tile.xyz, slots.x, rest + across.yx).x - readTile(tile.xyz, slots.x, rest - across.yx).x);
	}
	SwSurface surface = sw_surface(waves, shape.y, vec2(0.0));
	vec3 position = surface.position + vec3(0.0, shape.x + (shape.z - 1.0) * surface.displacement.y, 0.0);
	vec2 tilt = shape.z * surface.normal.xz / surface.normal.y - slope;

	vPosition = position;
	vRest = rest;
	vShape = vec4(shape.yz, slope);
	vTile = tile.xyz;
	vSlots = slots;
	vFloodwater = flood.z;
	VERTEX = withinRange(position);
	NORMAL = normalize(vec3(tilt.x, 1.0, tilt.y));
	UV = rest + uNoiseShift;
}
