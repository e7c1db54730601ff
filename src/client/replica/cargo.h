/* What lies on a predicted body's deck. It is taken to stay where it lies, so that it adds its
 * weight and its inertia to the body's, at a cost that does not grow with its number. */
#ifndef SW_CLIENT_REPLICA_CARGO_H
#define SW_CLIENT_REPLICA_CARGO_H

#include "kernel/body/step.h"

/* Starts zeroed. All is in the principal frame of the body that bears it. */
typedef struct sw_cargo {
    double mass, weight; /* kg, and kg times gravity scales */
    sw_v3 mass_moment, weight_moment;
    double inertia[3][3];
} sw_cargo;

/* `place` is that of the piece's model, in the frame of the `deck` model. */
void sw_cargo_add(sw_cargo *cargo, const sw_model *deck, const sw_model *model,
                  const sw_body_state *state, sw_frame place);

/* Before the step: adds to the load what the cargo weighs, and what it takes to swing it round. */
void sw_cargo_weigh(const sw_cargo *cargo, const sw_step *step, const sw_step_job *job,
                    sw_load *load);

/* After it: adds the cargo to the step's inertia, and slows the step's change of motion to match.
 */
void sw_cargo_carry(const sw_cargo *cargo, const sw_step *step, const sw_step_job *job,
                    sw_inertia *inertia);

#endif
