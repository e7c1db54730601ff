/* The terrain in tiles, so that the solver holds only the ground that bodies are near. */
#ifndef SW_SIM_CONTACTS_TILES_H
#define SW_SIM_CONTACTS_TILES_H

#include <seaway/world.h>

#include "sim/solver/solver.h"

typedef struct sw_tile_walk {
    const sw_world *world;
    double bottom, top;
    int32_t columns[2], rows[2]; /* the first and last grid points under the box */
    sw_tile next;
} sw_tile_walk;

/* Starts a walk over the tiles whose ground passes through a box. The world must have terrain. */
sw_tile_walk sw_tiles_under(const sw_world *world, sw_v3 min, sw_v3 max);
bool sw_next_tile(sw_tile_walk *walk, sw_tile *tile);

/* All of a tile's solid but its key. */
sw_solid sw_tile_solid(const sw_terrain *terrain, sw_tile tile);

#endif
