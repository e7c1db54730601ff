/* The bodies that one page is shown: those nearest its camera's target. Each frame looks through
 * only so many slots, so in a large world the choice is renewed over several frames. */
#ifndef SW_INSPECTOR_NEAREST_H
#define SW_INSPECTOR_NEAREST_H

#include "sim/sight.h"

#define SW_NEAREST_BODIES 2048
#define SW_NEAREST_SCAN 4096 /* slots for each frame */

typedef struct sw_nearest_entry {
    float distance; /* squared, in m^2 */
    uint32_t slot;
} sw_nearest_entry;

/* Starts zeroed. */
typedef struct sw_nearest {
    sw_nearest_entry shown[SW_NEAREST_BODIES]; /* nearest first */
    uint32_t shown_count;
    uint32_t chosen_from; /* how many bodies were in sight */

    /* The scan under way: a heap of the nearest so far, with the farthest of them on top. */
    sw_nearest_entry found[SW_NEAREST_BODIES];
    uint32_t found_count, offered_count;
    uint32_t next_slot;
} sw_nearest;

/* The body that held a slot at the present tick or one within the rewind window, if it is in sight.
 */
bool sw_inspector_body_at(const sw_sim *sim, const sw_sight *sight, const sw_body_table *table,
                          uint64_t tick, uint32_t slot, sw_past_body *body);

/* Carries the scan on, and renews `shown` if that finishes it. */
void sw_nearest_scan(sw_nearest *nearest, const sw_sim *sim, const sw_sight *sight, uint64_t tick,
                     const double target[2]);

#endif
