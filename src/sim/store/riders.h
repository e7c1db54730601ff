/* Who rides on whom. The kernel steps them: see kernel/body/rider.h. */
#ifndef SW_SIM_STORE_RIDERS_H
#define SW_SIM_STORE_RIDERS_H

#include "kernel/body/rider.h"
#include "sim/store/bodies.h"

/* The rides of the step in progress. Starts zeroed; free `at` when done. */
typedef SW_LIST_OF(sw_ride) sw_riders;

/* Whether the rider may stand on that carrier. */
sw_status sw_riders_check(const sw_bodies *bodies, uint32_t rider, sw_body_id carrier,
                          sw_error *error);

/* Fixes a body to a deck where it now stands, leaving any other. */
sw_status sw_riders_board(sw_bodies *bodies, uint32_t rider, sw_body_id carrier, sw_error *error);

/* Does nothing to a body that is not carried. */
void sw_riders_leave(sw_bodies *bodies, uint32_t rider);

/* Lets go of every rider of a carrier. */
void sw_riders_release(sw_bodies *bodies, uint32_t carrier);

/* Before the carriers' step: lists the rides, and loads each deck. False if memory ran out. */
bool sw_riders_weigh(sw_riders *riders, const sw_step *step, sw_bodies *bodies);

/* After it: steps the riders. If a carrier or one of its riders is disturbed, then all are. */
void sw_riders_carry(const sw_riders *riders, const sw_step *step, sw_bodies *bodies);

#endif
