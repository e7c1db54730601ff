/* Bodies that are carried in a deck's frame. A carrier is never carried itself. */
#ifndef SW_SIM_RIDERS_H
#define SW_SIM_RIDERS_H

#include "sim/state.h"

/* Whether the rider may stand on that carrier. */
sw_status sw_riders_check(const sw_sim *sim, uint32_t rider, sw_body_id carrier, sw_error *error);

/* Fixes a body to a deck where it now stands, leaving any other. */
sw_status sw_riders_board(sw_sim *sim, uint32_t rider, sw_body_id carrier, sw_error *error);

/* Does nothing to a body that is not carried. */
void sw_riders_leave(sw_sim *sim, uint32_t rider);

/* Lets go of every rider of a carrier. */
void sw_riders_release(sw_sim *sim, uint32_t carrier);

/* Before the carriers' step: adds each rider's weight to its carrier's load. */
void sw_riders_weigh(sw_sim *sim);

/* After it: steps the riders, and marks a carrier and all its riders disturbed if one is. */
void sw_riders_carry(sw_sim *sim);

#endif
