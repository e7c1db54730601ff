/* A square of the world as a mesh needs it: the ground, and a layer for each water over it. The
 * waves are left to the shader. web/sea/texels.js repeats the sizes. */
#ifndef SW_KERNEL_VISUAL_TILE_H
#define SW_KERNEL_VISUAL_TILE_H

#include <seaway/water.h>

#define SW_MESH_CELLS 64
#define SW_MESH_APRON 4 /* samples beyond each edge */
#define SW_MESH_SIDE (SW_MESH_CELLS + 1 + 2 * SW_MESH_APRON)
#define SW_MESH_LAYERS 6 /* the last takes all further waters, as water 0, which has no waves */

enum {
    SW_MESH_LEVEL, /* NaN where the layer has no water */
    SW_MESH_DEPTH,
    SW_MESH_WAVE_SHARE, /* below 1 where it blends into another water */
    SW_MESH_FLOW_X,
    SW_MESH_FLOW_Z,
    SW_MESH_FIELDS
};

typedef struct sw_mesh_tile_layer {
    sw_water_id water;
    float base; /* the shader's level for that water, at the time of sampling */
    float samples[SW_MESH_SIDE * SW_MESH_SIDE][SW_MESH_FIELDS];
} sw_mesh_tile_layer;

/* Rows advance along z. */
typedef struct sw_mesh_tile {
    float ground[SW_MESH_SIDE * SW_MESH_SIDE];
    sw_mesh_tile_layer layers[SW_MESH_LAYERS];
    size_t layer_count;
} sw_mesh_tile;

void sw_mesh_tile_sample(const sw_water *water, sw_time time, const double corner[2], double size,
                         sw_mesh_tile *tile);

#endif
