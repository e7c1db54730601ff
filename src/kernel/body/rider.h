/* Riders: bodies that are carried in a deck's frame. A carrier is never carried itself.
 *
 * The server and its clients take a tick alike: sw_rides_weigh, then the carriers' step, then
 * sw_rides_step. */
#ifndef SW_KERNEL_BODY_RIDER_H
#define SW_KERNEL_BODY_RIDER_H

#include "kernel/body/step.h"

/* A rider and its carrier, for one step. */
typedef struct sw_ride {
    sw_body_id id; /* the rider's */
    sw_step_job rider, carrier;
    sw_load *deck_load; /* the carrier's load, which all its rides share */
} sw_ride;

/* Adds each rider's weight to its carrier's load. The rides must be in ascending order of ID,
 * since the sum's bits depend on its order. */
void sw_rides_weigh(const sw_step *step, const sw_ride *rides, size_t count);

/* Steps the riders, once their carriers' new states are final. */
void sw_rides_step(const sw_step *step, const sw_ride *rides, size_t count);

/* Fixes a body to a deck where it now stands. */
void sw_rider_board(sw_body_state *rider, sw_body_id carrier_id, const sw_body_state *carrier);

/* It keeps the world pose and the velocity that the deck gave it. */
void sw_rider_leave(sw_body_state *rider);

#endif
