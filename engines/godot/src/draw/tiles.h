/* The tiles of ground and still water that have been sampled. Their pictures lie in the numbered
 * slots of one texture array. */
#ifndef SW_GODOT_DRAW_TILES_H
#define SW_GODOT_DRAW_TILES_H

#include "draw/texels.h"
#include "kernel/list.h"

#define SW_SMALLEST_TILE 64.0 /* metres */

/* `x` and `z`, of its least corner, are multiples of `size`. */
typedef struct sw_square {
    double x, z, size;
} sw_square;

typedef struct sw_tile_layer {
    sw_water_id water;
    float base; /* the water's level when it was sampled */
    uint32_t shape, look;
} sw_tile_layer;

typedef struct sw_kept_tile {
    sw_square square;
    double sampled;   /* seconds on the water's clock; -infinity once the world has changed */
    uint64_t wanted;  /* the last frame that drew with it */
    float low, high;  /* of its ground and still water */
    float shallowest; /* the least depth of water over its ground */
    uint32_t ground;  /* SW_NONE without terrain */
    uint32_t layer_count;
    sw_tile_layer layers[SW_MESH_LAYERS];
} sw_kept_tile;

typedef struct sw_painted {
    uint32_t slot;
    const sw_picture *picture;
} sw_painted;

/* Starts zeroed. */
typedef struct sw_tiles {
    SW_LIST_OF(sw_kept_tile) kept; /* in order of size, x and z */
    SW_LIST_OF(uint32_t) free_slots;
    uint32_t slot_count;
    uint64_t frame;
    sw_painted painted[1 + 2 * SW_MESH_LAYERS]; /* by the last sampling */
    uint32_t painted_count;
    struct sw_tile_scratch *scratch;
} sw_tiles;

void sw_tiles_free(sw_tiles *tiles);

/* The square of that size around a point. */
sw_square sw_square_around(double x, double z, double size);

/* The tile of just that square, or NULL. It lasts until the next sampling. */
sw_kept_tile *sw_tiles_find(const sw_tiles *tiles, sw_square square);

/* The finest tile that holds all of a square, or NULL. */
sw_kept_tile *sw_tiles_best(const sw_tiles *tiles, sw_square square);

/* Adds or refreshes a tile, in place of one that has long been unwanted if there are many. False if
 * memory ran out. */
bool sw_tiles_sample(sw_tiles *tiles, const sw_water *water, sw_time time, double seconds,
                     sw_square square);

#endif
