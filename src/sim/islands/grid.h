/* Cubes of any size, filed by x and z in a hashed grid with a level for each size. */
#ifndef SW_SIM_ISLANDS_GRID_H
#define SW_SIM_ISLANDS_GRID_H

#include "sim/support/list.h"

#define SW_GRID_LEVELS 12

typedef struct sw_cube {
    float center[3];
    float half; /* 0 while it is not filed */
} sw_cube;

typedef struct sw_grid_link {
    uint32_t next, previous;
    uint64_t cell;
} sw_grid_link;

/* Starts zeroed. */
typedef struct sw_grid {
    SW_LIST_OF(sw_cube) cubes; /* by index */
    SW_LIST_OF(sw_grid_link) links;
    SW_LIST_OF(uint32_t) buckets;
    uint32_t population[SW_GRID_LEVELS];
    float widest[SW_GRID_LEVELS]; /* no cube of the level has a greater half */
    SW_LIST_OF(uint32_t) found;
} sw_grid;

/* Makes room for the indices below `count`. False if memory ran out. */
bool sw_grid_extend(sw_grid *grid, size_t count);

/* Moves a cube, or with a `half` of 0 takes it out. */
void sw_grid_file(sw_grid *grid, uint32_t index, sw_cube cube);

/* Fills `found` with the other cubes that overlap a filed one. */
void sw_grid_search(sw_grid *grid, uint32_t index);

void sw_grid_free(sw_grid *grid);

#endif
