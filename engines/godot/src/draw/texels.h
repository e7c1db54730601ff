/* Turns a sampled tile into the pictures that the shaders read. */
#ifndef SW_GODOT_DRAW_TEXELS_H
#define SW_GODOT_DRAW_TEXELS_H

#include "kernel/visual/tile.h"

#define SW_TILE_TEXELS (SW_MESH_SIDE * SW_MESH_SIDE)

/* Rows advance along z. */
typedef struct sw_picture {
    float texels[SW_TILE_TEXELS][4];
} sw_picture;

/* Where and when a tile was sampled. */
typedef struct sw_tile_place {
    const sw_water *water;
    sw_time time;
    double corner[2];
    double spacing;
} sw_tile_place;

typedef struct sw_tile_pictures {
    sw_picture ground; /* height, slope along x and z, the depth of the water over it */
    sw_picture shapes[SW_MESH_LAYERS]; /* level above the layer's base, depth, the waves' share */
    sw_picture looks[SW_MESH_LAYERS];  /* cover, flow along x and z, churn */
} sw_tile_pictures;

/* Fills the ground's, and those of each layer that the tile has. */
void sw_tile_paint(const sw_mesh_tile *tile, const sw_tile_place *place,
                   sw_tile_pictures *pictures);

#endif
