/* Who may touch whom during a step.
 *
 * Each body is filed under a roomy cube around it, and the pairs of cubes that overlap are kept
 * from tick to tick, so there is work only for bodies that have left their cubes. The cubes have a
 * history, but they only narrow the search: the pairs found depend on the present state alone. */
#ifndef SW_SIM_ISLANDS_BROAD_PHASE_H
#define SW_SIM_ISLANDS_BROAD_PHASE_H

#include <seaway/sim.h>

#include "kernel/vec.h"
#include "kernel/water/terrain.h"
#include "sim/islands/box.h"
#include "sim/islands/cubes.h"
#include "sim/support/sorter.h"

typedef enum sw_sweep_role { SW_SWEEP_NONE, SW_SWEEP_OBSTACLE, SW_SWEEP_DYNAMIC } sw_sweep_role;

/* A sphere about the centre of mass that holds the body throughout the step. */
typedef struct sw_sweep {
    sw_v3 center;
    float radius;
    uint32_t box; /* its index in `boxes`, or SW_NONE */
    uint8_t role; /* sw_sweep_role */
} sw_sweep;

typedef struct sw_pair {
    uint32_t a, b;
} sw_pair;

typedef struct sw_broad_phase {
    const sw_terrain *terrain;
    float lookahead;             /* seconds */
    SW_LIST_OF(sw_sweep) sweeps; /* by slot */
    SW_LIST_OF(uint8_t) marks;   /* by slot: what needs doing */
    SW_LIST_OF(uint32_t) moved;  /* the slots to file again */
    sw_cube_grid grid;
    SW_LIST_OF(sw_pair) neighbours; /* whose cubes overlap */
    SW_LIST_OF(sw_box) boxes;       /* of the bodies whose spheres overlap */
    float extra_range;              /* within which bodies are neighbours too */

    /* What sw_broad_phase_find_pairs found, each in order of slot. */
    sw_sorter pairs; /* the keys are the first slot over the second, which is also the index */
    SW_LIST_OF(uint32_t) grounded; /* dynamic bodies that may touch the terrain */
} sw_broad_phase;

static inline sw_pair sw_broad_phase_pair(const sw_broad_phase *broad, size_t index)
{
    return (sw_pair){(uint32_t)(broad->pairs.at[index].key >> 32), broad->pairs.at[index].index};
}

/* Readies a step. This and sw_broad_phase_find_pairs give false if memory ran out. */
bool sw_broad_phase_open(sw_sim *sim);

/* For each body that the kernel has moved. Different bodies may be measured at once. */
void sw_broad_phase_measure(sw_sim *sim, uint32_t slot);

bool sw_broad_phase_find_pairs(sw_sim *sim);

void sw_broad_phase_free(sw_broad_phase *broad);

#endif
