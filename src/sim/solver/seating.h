/* Where in Bullet each solid goes.
 *
 * Solids that meetings and links connect form a group. Bullet is single precision, so wherever a
 * group is in the world, it is moved to a berth of its own near the origin of one lane. A group
 * keeps its lane and berth while it can, and so its solids keep their contact points. */
#ifndef SW_SIM_SOLVER_SEATING_H
#define SW_SIM_SOLVER_SEATING_H

#include "sim/solver/lane.h"

typedef struct sw_seat_group {
    sw_v3 min, max;
    uint32_t size, movers;          /* its solids, and the dynamic ones among them */
    uint32_t votes[SW_LANE_COUNT];  /* how many of its solids each lane had */
    uint32_t berths[SW_LANE_COUNT]; /* and where the first of those was */
    uint32_t lane, berth;
    sw_v3 offset;
} sw_seat_group;

typedef SW_LIST_OF(sw_seat) sw_seats;

/* Starts zeroed. */
typedef struct sw_seating {
    sw_seats seats; /* by solid */
    sw_seats last_seats;
    sw_keymap last_indices; /* of the last tick's seats, by key */
    SW_LIST_OF(uint32_t) parents;
    SW_LIST_OF(sw_seat_group) groups; /* by root solid */
    sw_keymap taken_berths;
} sw_seating;

/* Fills in the seats, and gives each lane its work. False if memory ran out. */
bool sw_seating_arrange(sw_seating *seating, sw_problem *problem, double step,
                        sw_lane lanes[SW_LANE_COUNT]);

void sw_seating_forget(sw_seating *seating);
void sw_seating_free(sw_seating *seating);

#endif
