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
#include "sim/support/keymap.h"

/* The pairs that one body has with others of its size or larger. */
#define SW_MAX_PAIRS_PER_BODY 48

/* What a body is to the broad phase. An empty slot or a disabled body is nothing. */
enum {
    SW_SWEEP_PRESENT = 1,
    SW_SWEEP_MOVES = 2,
    SW_SWEEP_DYNAMIC = 4,
    SW_SWEEP_SOLID = 8,
    SW_SWEEP_SENSOR = 16,
    SW_SWEEP_INTERIOR = 32
};

/* A sphere about the centre of mass that holds the body throughout the step. */
typedef struct sw_sweep {
    sw_v3 center;
    float radius;
    uint32_t box;   /* its index in `boxes`, or SW_NONE */
    uint32_t pairs; /* that it is the smaller body of, before any are cut */
    uint8_t role;
} sw_sweep;

typedef struct sw_pair {
    uint32_t a, b;
} sw_pair;

typedef struct sw_broad_phase {
    const sw_terrain *terrain;
    const sw_water *water;
    bool has_beds;
    float lookahead;             /* seconds */
    SW_LIST_OF(sw_sweep) sweeps; /* by slot */
    SW_LIST_OF(uint8_t) marks;   /* by slot: what needs doing */
    SW_LIST_OF(uint32_t) moved;  /* the slots to file again */
    sw_cube_grid grid;
    SW_LIST_OF(sw_box) boxes;           /* of the bodies whose spheres overlap */
    SW_LIST_OF(struct sw_crowd) crowds; /* of the bodies that have too many pairs */
    sw_keymap crowd_indices;            /* by slot */
    float extra_range;                  /* within which bodies are neighbours too */

    /* What sw_broad_phase_find_neighbours found. Only the last is in a repeatable order. */
    SW_LIST_OF(sw_pair) neighbours; /* whose cubes overlap, and which can push each other */
    SW_LIST_OF(sw_pair) special; /* likewise, where one moves and one has a sensor or an interior */
    bool has_sensors;
    SW_LIST_OF(uint32_t) grounded; /* dynamic bodies that may touch the ground */

    /* The keys are the first slot over the second, which is also the index. */
    sw_sorter pairs;
    sw_sorter found; /* by sw_broad_phase_search, in order of slot */
} sw_broad_phase;

static inline sw_pair sw_broad_phase_pair(const sw_broad_phase *broad, size_t index)
{
    return (sw_pair){(uint32_t)(broad->pairs.at[index].key >> 32), broad->pairs.at[index].index};
}

/* Whether both are solid and one is dynamic. */
static inline bool sw_broad_phase_can_push(const sw_broad_phase *broad, sw_pair pair)
{
    const uint8_t a = broad->sweeps.at[pair.a].role, b = broad->sweeps.at[pair.b].role;
    return (a & b & SW_SWEEP_SOLID) && ((a | b) & SW_SWEEP_DYNAMIC);
}

/* broad_phase.c. Those that change anything give false if memory ran out. */

/* Readies a step. */
bool sw_broad_phase_open(sw_sim *sim);

/* For each body that the kernel has moved. Different bodies may be measured at once. */
void sw_broad_phase_measure(sw_sim *sim, uint32_t slot);

bool sw_broad_phase_find_neighbours(sw_sim *sim);

/* Whether a body may touch the terrain or a bed, if it goes so much further than expected. */
bool sw_broad_phase_is_near_ground(const sw_sim *sim, uint32_t slot, double extra);

/* Finds the bodies whose spheres come within `range` of a body's. One that has too many pairs finds
 * none. */
bool sw_broad_phase_search(sw_sim *sim, uint32_t slot, double range);

void sw_broad_phase_free(sw_broad_phase *broad);

/* pairing.c */

/* Finds the neighbours that may collide, in order of slot. */
bool sw_broad_phase_find_pairs(sw_sim *sim);

/* Each allows for the bodies going `extra` metres further than expected, between them. */
bool sw_broad_phase_may_meet(const sw_sim *sim, uint32_t one, uint32_t other, double extra);
bool sw_broad_phase_may_sense(const sw_sim *sim, uint32_t sensor, uint32_t visitor, double extra);

#endif
