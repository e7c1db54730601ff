/* A lane: one Bullet connection, the pool of bodies in it, and its share of a tick's problem.
 *
 * A proxy is a Bullet body. It stands for one solid for as long as that stays in the lane, and is
 * then parked until another of its shape needs it, because removing a body leaks. */
#ifndef SW_SIM_SOLVER_LANE_H
#define SW_SIM_SOLVER_LANE_H

#include "sim/solver/bullet.h"
#include "sim/support/keymap.h"

/* Results depend on which lane solves what, so their number does not follow the threads. */
#define SW_LANE_COUNT 4

/* Where one solid is in Bullet during a tick. */
typedef struct sw_seat {
    uint64_t key;
    uint32_t lane;  /* SW_NONE if it is in no meeting or link */
    uint32_t proxy; /* SW_NONE until it has one */
    uint32_t berth;
    sw_v3 offset; /* from the world's coordinates to Bullet's */
    bool fresh;   /* its proxy stood for something else in the last step */
    bool linked;
    sw_bullet_motion solved;
} sw_seat;

/* The proxies of one shape and kind. */
typedef struct sw_pool {
    uint64_t key;
    int shape;
    bool movable;
    float thickness; /* half that of its thinnest part */
    uint32_t parked; /* the first of a list */
    uint32_t size;
    int32_t spare; /* parked proxies less those that this tick still needs */
} sw_pool;

typedef struct sw_proxy {
    uint32_t pool;
    uint32_t solid; /* SW_NONE unless it stands for one in this tick */
    uint32_t next_parked;
    bool parked;
    bool untied; /* it lost a tie in this tick */
    sw_v3 position;
} sw_proxy;

/* A link as Bullet has it: one to three point joints. */
typedef struct sw_tie {
    uint64_t key;
    int proxies[2];
    int pivots[3];
    int pivot_count;
    bool kept;
} sw_tie;

typedef struct sw_lane {
    sw_bullet bullet;
    bool remembers;               /* otherwise Bullet is reset before its next use */
    SW_LIST_OF(sw_proxy) proxies; /* by Bullet's ID */
    SW_LIST_OF(sw_pool) pools;
    SW_LIST_OF(sw_tie) ties;
    sw_keymap pool_indices, tie_indices;
    SW_LIST_OF(double) positions; /* scratch */

    /* This tick's work, as indices into the problem. */
    sw_problem *problem;
    sw_seat *seats;
    SW_LIST_OF(uint32_t) solids;
    SW_LIST_OF(uint32_t) meetings;
    SW_LIST_OF(uint32_t) links;
    uint32_t largest_group; /* in dynamic solids */
} sw_lane;

/* Of a solid that has its proxy. */
static inline double sw_lane_thickness(const sw_lane *lane, uint32_t solid)
{
    return lane->pools.at[lane->proxies.at[lane->seats[solid].proxy].pool].thickness;
}

/* lane.c */
void sw_lane_solve(sw_lane *lane, double step);
void sw_lane_visit_touches(sw_lane *lane, sw_touch_visitor *visit, void *user);
void sw_lane_free(sw_lane *lane);

/* proxies.c: gives each solid a proxy, and parks the rest. False if memory ran out. */
bool sw_lane_seat_solids(sw_lane *lane);

/* Puts a solid's proxy where the solid lies, `lead` ahead, with its inertia and velocities. */
void sw_lane_place(sw_lane *lane, uint32_t solid, sw_v3 lead);

/* ties.c: brings Bullet's joints into line with the links. False if memory ran out. */
bool sw_lane_tie_links(sw_lane *lane);

/* sweep.c: once all are placed, halts those that would pass through something within the step. */
void sw_lane_halt_fast_solids(sw_lane *lane);

#endif
