/* Carrying a body on by its velocities alone, where its forces are not known. */
#ifndef SW_KERNEL_BODY_COAST_H
#define SW_KERNEL_BODY_COAST_H

#include "kernel/body/model.h"
#include "kernel/vec.h"

/* Heave and roll soon reverse, and drift lasts. */
#define SW_MAX_DRIFT_SECONDS 1.0
#define SW_MAX_SWING_SECONDS 0.3

/* Moves a body on at its velocities for a while, after which it waits. */
void sw_coast(sw_body_state *state, const sw_model *model, double seconds);

/* The same about a point in its frame: across the water for one time, and up and round for another.
 */
void sw_coast_about(sw_body_state *state, sw_v3 centre, double drifted, double swung);

#endif
