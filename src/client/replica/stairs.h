/* Drawing people smoothly up and down steps. */
#ifndef SW_CLIENT_REPLICA_STAIRS_H
#define SW_CLIENT_REPLICA_STAIRS_H

#include <seaway/replica.h>

#include "kernel/vec.h"

/* Where a person belongs at one time. */
typedef struct sw_stair_sample {
    bool steady;          /* it walks or climbs, and neither leaps nor falls */
    sw_body_id deck;      /* or 0 */
    sw_v3 foot, velocity; /* in the frame of that */
    double height, rise;  /* the y of each in the world */
} sw_stair_sample;

/* Starts zeroed. */
typedef struct sw_stairs {
    double offset, rate;    /* metres by which it is drawn higher than it is, and per second */
    sw_stair_sample before; /* at the last frame's time, by all that is known now */
} sw_stairs;

/* Each frame, before time moves on and after. */
void sw_stairs_begin(sw_replica *replica);
void sw_stairs_end(sw_replica *replica, double last_lead);

#endif
