/* Cubes of any size, filed by x and z in a hashed grid with a level for each size. */
#ifndef SW_SIM_ISLANDS_CUBES_H
#define SW_SIM_ISLANDS_CUBES_H

#include "kernel/list.h"

#define SW_CUBE_LEVELS 12

typedef struct sw_cube {
    float center[3];
    float half; /* 0 while it is not filed */
} sw_cube;

typedef struct sw_cube_node {
    uint32_t next, previous;
    uint64_t cell;
} sw_cube_node;

/* Starts zeroed. */
typedef struct sw_cube_grid {
    SW_LIST_OF(sw_cube) cubes; /* by index */
    SW_LIST_OF(sw_cube_node) nodes;
    SW_LIST_OF(uint32_t) buckets;
    uint32_t population[SW_CUBE_LEVELS];
    float widest[SW_CUBE_LEVELS]; /* no cube of the level has a greater half */
    SW_LIST_OF(uint32_t) found;
} sw_cube_grid;

/* Makes room for the indices below `count`. False if memory ran out. */
bool sw_cube_grid_extend(sw_cube_grid *grid, size_t count);

/* Moves a cube, or with a `half` of 0 takes it out. */
void sw_cube_grid_insert(sw_cube_grid *grid, uint32_t index, sw_cube cube);

/* Fills `found` with the filed cubes that overlap this one. */
void sw_cube_grid_search(sw_cube_grid *grid, const sw_cube *cube);

void sw_cube_grid_free(sw_cube_grid *grid);

#endif
