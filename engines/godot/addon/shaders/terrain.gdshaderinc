// The shape of the terrain. A material includes this, and writes its own fragment().

#include "patch.gdshaderinc"

group_uniforms SetBySeaway;
uniform float uSeaLevel;
group_uniforms;

#include "shared/ground_look.gdshaderinc"

// Height, slope along x and z, and the depth of the still water over it.
vec4 groundTexel() {
	return readTile(vTile, vSlots.x, vPosition.xz);
}

void vertex() {
	int record = uFirstPatch + 4 * INSTANCE_ID;
	vec3 tile = layoutTexel(record + 1).xyz;
	vec4 slots = layoutTexel(record + 2);
	vec2 xz = patchVertex(layoutTexel(record), VERTEX.xz);
	vec4 ground = readTile(tile, slots.x, xz);
	vec3 position = vec3(xz.x, ground.x, xz.y);

	vPosition = position;
	vTile = tile;
	vSlots = slots;
	VERTEX = withinRange(position);
	NORMAL = normalize(vec3(-ground.y, 1.0, -ground.z));
	UV = xz + uNoiseShift;
}
