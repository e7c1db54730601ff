/* Who may touch whom during a step.
 *
 * Each body is filed under a cube with room to spare (a fat AABB), and the pairs of cubes that
 * overlap are kept from tick to tick, so there is work only for bodies that have left their cubes.
 * The cubes have a history, but they only narrow the search: the pairs found depend on the present
 * state alone. */
#ifndef SW_SIM_ISLANDS_BROAD_PHASE_H
#define SW_SIM_ISLANDS_BROAD_PHASE_H

#include "content/world.h"
#include "kernel/island/box.h"
#include "kernel/keymap.h"
#include "kernel/vec.h"
#include "kernel/water/terrain.h"
#include "sim/islands/cubes.h"
#include "sim/store/bodies.h"

/* The pairs that one body has with others of its size or larger. */
#define SW_MAX_PAIRS_PER_BODY 48

/* What a body is to the broad phase. An empty slot or a disabled body is nothing. */
enum {
    SW_PROXY_PRESENT = 1,
    SW_PROXY_MOVES = 2,
    SW_PROXY_DYNAMIC = 4,
    SW_PROXY_SOLID = 8,
    SW_PROXY_SENSOR = 16,
    SW_PROXY_INTERIOR = 32
};

/* A body's stand-in: a sphere about its centre of mass that holds it throughout the step. */
typedef struct sw_proxy {
    sw_v3 center;
    float radius;
    uint32_t box;   /* its index in `boxes`, or SW_NONE */
    uint32_t pairs; /* that it is the smaller body of, before any are cut */
    uint8_t role;
} sw_proxy;

typedef struct sw_pair {
    uint32_t a, b;
} sw_pair;

typedef struct sw_broad_phase {
    const sw_bodies *bodies;
    const sw_settings *settings;
    const sw_terrain *terrain;
    const sw_water *water;
    bool has_beds;
    double tick_rate;
    float lookahead;              /* seconds */
    SW_LIST_OF(sw_proxy) proxies; /* by slot */
    SW_LIST_OF(uint8_t) flags;    /* by slot: REINSERT and the like */
    SW_LIST_OF(uint32_t) moved;   /* the slots to file again */
    sw_cube_grid grid;
    SW_LIST_OF(sw_box) boxes;           /* of the bodies whose spheres overlap */
    SW_LIST_OF(struct sw_crowd) crowds; /* of the bodies that have too many pairs */
    sw_keymap crowd_indices;            /* by slot */
    float extra_range;                  /* within which bodies are neighbours too */

    /* What sw_broad_phase_find_neighbours found. Only the last is in a repeatable order. */
    SW_LIST_OF(sw_pair) neighbours; /* whose cubes overlap, and which can push each other */
    SW_LIST_OF(sw_pair)
    triggers; /* likewise, where one moves and one has a sensor or an interior */
    bool has_sensors;
    SW_LIST_OF(uint32_t) grounded; /* dynamic bodies that may touch the ground */

    /* The keys are the first slot over the second, which is also the index. */
    sw_sorter pairs;
    sw_sorter found;    /* by sw_broad_phase_search, in order of slot */
    uint64_t pairs_cut; /* past SW_MAX_PAIRS_PER_BODY, in all */
} sw_broad_phase;

static inline sw_box sw_broad_phase_box(const sw_broad_phase *broad, uint32_t slot)
{
    const sw_bodies *bodies = broad->bodies;
    return sw_box_of(bodies->slots[slot].model, &bodies->states[slot], &bodies->next[slot],
                     broad->tick_rate);
}

static inline sw_pair sw_broad_phase_pair(const sw_broad_phase *broad, size_t index)
{
    return (sw_pair){(uint32_t)(broad->pairs.at[index].key >> 32), broad->pairs.at[index].index};
}

/* Whether both are solid and one is dynamic. */
static inline bool sw_broad_phase_can_push(const sw_broad_phase *broad, sw_pair pair)
{
    const uint8_t a = broad->proxies.at[pair.a].role, b = broad->proxies.at[pair.b].role;
    return (a & b & SW_PROXY_SOLID) && ((a | b) & SW_PROXY_DYNAMIC);
}

/* broad_phase.c. Those that change anything give false if memory ran out. */

/* Readies a step, and measures the riders. */
bool sw_broad_phase_open(sw_broad_phase *broad, const sw_world *world, sw_bodies *bodies);

/* For each body that the kernel has moved. Different bodies may be measured at once. */
void sw_broad_phase_measure(sw_broad_phase *broad, uint32_t slot);

bool sw_broad_phase_find_neighbours(sw_broad_phase *broad);

/* Whether a body may touch the terrain or a bed, if it goes so much further than expected. */
bool sw_broad_phase_is_near_ground(const sw_broad_phase *broad, uint32_t slot, double extra);

/* Finds the bodies whose spheres come within `range` of a body's. One that has too many pairs finds
 * none. */
bool sw_broad_phase_search(sw_broad_phase *broad, uint32_t slot, double range);

void sw_broad_phase_free(sw_broad_phase *broad);

/* pairing.c */

/* Finds the neighbours that may collide, in order of slot. */
bool sw_broad_phase_find_pairs(sw_broad_phase *broad);

/* Each allows for the bodies going `extra` metres further than expected, between them. */
bool sw_broad_phase_may_meet(const sw_broad_phase *broad, uint32_t one, uint32_t other,
                             double extra);
bool sw_broad_phase_may_sense(const sw_broad_phase *broad, uint32_t sensor, uint32_t visitor,
                              double extra);

#endif
