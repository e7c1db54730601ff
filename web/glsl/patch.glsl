// A patch of the quadtree, and the tile that it reads. Programs define PATCH_CELLS, TILE_APRON and
// TILE_SIDE.
uniform vec3 uPatch; // x and z of its corner, and the side of a cell
uniform vec4 uCoarser;
uniform vec3 uTile; // x and z of its corner, and the spacing of its samples

vec2 tileTexel(vec2 xz)
{
    return clamp((xz - uTile.xy) / uTile.z + TILE_APRON, 0.0, TILE_SIDE - 1.001);
}

// By hand, because not every GPU filters 32-bit floats.
vec4 readTile(sampler2D tile, vec2 xz)
{
    vec2 at = tileTexel(xz);
    ivec2 i = ivec2(at);
    vec2 f = fract(at);
    return mix(mix(texelFetch(tile, i, 0), texelFetch(tile, i + ivec2(1, 0), 0), f.x),
               mix(texelFetch(tile, i + ivec2(0, 1), 0), texelFetch(tile, i + 1, 0), f.x), f.y);
}

#ifdef VERTEX
layout(location = 0) in vec2 aCell;

// On an edge that meets a larger patch, odd vertices fold onto even ones, so no crack opens.
vec2 patchVertex()
{
    vec4 onEdge = uCoarser * vec4(equal(aCell.xxyy, vec4(0.0, PATCH_CELLS, 0.0, PATCH_CELLS)));
    vec2 folded = vec2(max(onEdge.z, onEdge.w), max(onEdge.x, onEdge.y)) * mod(aCell, 2.0);
    return uPatch.xy + (aCell - folded) * uPatch.z;
}
#endif
