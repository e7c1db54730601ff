/* Giving a simulation parcels, between its steps. One of an earlier tick is first brought up to the
 * present, so the command that is recorded needs no past. */
#ifndef SW_SIM_SHARE_INTAKE_H
#define SW_SIM_SHARE_INTAKE_H

#include "kernel/event_list.h"
#include "sim/share/parcel.h"

/* Starts zeroed. */
typedef struct sw_intake {
    sw_parcel_maker maker;
    sw_writer parcel, local;
    uint64_t bodies; /* that handovers have brought, in all */
    uint64_t late;   /* handovers that had to be stepped */
    /* The events of the late handovers that were taken at this tick, for the ticks in which the
     * simulation had no mirror of their bodies. */
    sw_event_list unseen;
    uint64_t unseen_tick;
} sw_intake;

void sw_intake_free(sw_intake *intake);

/* Each takes untrusted bytes of a tick that is not after the simulation's. SW_NOT_FOUND is for
 * content that the world does not have yet. */

/* A late island is simulated, among the obstacles that are here. So is one that is given away. */
sw_status sw_intake_handover(sw_intake *intake, sw_sim *sim, sw_reader parcel, sw_error *error);

/* Late bodies take free steps, or coast if they touch. What is already so is left out. */
sw_status sw_intake_mirrors(sw_intake *intake, sw_sim *sim, sw_reader parcel, sw_error *error);

/* Removes the mirrors that have not been confirmed for so many ticks, if their holders have a bit
 * in `territories`. */
sw_status sw_intake_expire(sw_intake *intake, sw_sim *sim, uint64_t territories, uint32_t ticks,
                           sw_error *error);

#endif
