/* Lays a frame's patches and dry spaces out in one table of texels, which the shaders read.
 *
 *   4 for a patch       x, z, the side of a cell, its coarser edges
 *                       its tile's x, z and spacing, and how far the water has risen since
 *                       the slots of two pictures; the first of its dry spaces, and their count
 *                       for floodwater, which has no tile: its level and depth, and 1
 *   4 for a dry space   the rows of a matrix into the cube from -1 to 1; the first of its offsets
 *   1 for an offset     the least and the greatest z
 *
 * x and z are measured from the frame's origin. */
#ifndef SW_GODOT_DRAW_LAYOUT_H
#define SW_GODOT_DRAW_LAYOUT_H

#include "draw/interiors.h"
#include "draw/quadtree.h"

#define SW_LAYOUT_WIDTH 256  /* texels; shaders/patch.gdshaderinc repeats it */
#define SW_GROUND UINT32_MAX /* in place of a water */

typedef struct sw_texel {
    float part[4];
} sw_texel;

/* The patches of one water, or of the ground, which are drawn together. */
typedef struct sw_batch {
    sw_water_id water;
    uint32_t first; /* texel */
    uint32_t count; /* patches */
} sw_batch;

/* Starts zeroed. */
typedef struct sw_layout {
    SW_LIST_OF(sw_texel) texels;
    SW_LIST_OF(sw_batch) batches;
    SW_LIST_OF(struct sw_laid_patch) pending;
} sw_layout;

typedef struct sw_layout_input {
    const sw_water *water;
    sw_time time;
    sw_v3 origin;
    double swell;
    float clear_depth; /* ground that lies wholly deeper is left out; negative for no ground */
    bool with_water;
    const sw_patches *patches;
    const sw_tiles *tiles;
    sw_interiors *interiors;
} sw_layout_input;

void sw_layout_free(sw_layout *layout);

/* The texels come to a power of two of whole rows. False if memory ran out. */
bool sw_layout_build(sw_layout *layout, const sw_layout_input *input);

#endif
