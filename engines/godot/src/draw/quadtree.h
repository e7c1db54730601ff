/* Covers what a camera sees with square patches of one grid, smaller near the camera. */
#ifndef SW_GODOT_DRAW_QUADTREE_H
#define SW_GODOT_DRAW_QUADTREE_H

#include "draw/tiles.h"
#include "kernel/vec.h"

#define SW_PATCH_CELLS 32
#define SW_VIEW_PLANES 4

typedef struct sw_viewpoint {
    sw_v3 eye;                     /* in the world */
    sw_v3 outward[SW_VIEW_PLANES]; /* normals of the sides of the view; zero to see all around */
    double beyond[SW_VIEW_PLANES]; /* how far each side lies from the eye */
    double detail;                 /* a patch stays whole from this many of its halves away */
    double altitude;               /* of the eye, above the ground or still water under it */
    double swell;                  /* how far waves and tides may move a surface from its tile's */
    double heights[2]; /* the least and the greatest y that the ground or a water may have */
} sw_viewpoint;

typedef struct sw_patch {
    sw_square square;
    double distance;
    uint32_t coarser; /* bits for the edges, -x, +x, -z and +z, that meet a larger patch */
    bool in_sight;    /* or else it is only near enough for its ground to cast a shadow */
} sw_patch;

typedef SW_LIST_OF(sw_patch) sw_patches;

/* The side of the largest patches, of which there are three each way. */
double sw_quadtree_root(const sw_viewpoint *view);

/* Replaces `patches`, nearest first. False if memory ran out. */
bool sw_quadtree_choose(const sw_viewpoint *view, const sw_tiles *tiles, sw_patches *patches);

/* The tile that has a sample for each vertex of a patch, or is the finest that there is. */
static inline sw_square sw_patch_tile(sw_square patch)
{
    const double size = patch.size * SW_MESH_CELLS / SW_PATCH_CELLS;
    return sw_square_around(patch.x, patch.z, sw_max(size, SW_SMALLEST_TILE));
}

#endif
