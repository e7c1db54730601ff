/* Floodwater's part of the step: it flows, and it weighs on the body that holds it. */
#ifndef SW_KERNEL_BODY_FLOOD_STEP_H
#define SW_KERNEL_BODY_FLOOD_STEP_H

#include "kernel/body/step.h"

/* What the water adds to the step's equation (system.h): in the principal frame, about the body's
 * own centre of mass. */
typedef struct sw_flood_load {
    double inertia[SW_FREEDOMS][SW_FREEDOMS];
    double impulse[SW_FREEDOMS];
} sw_flood_load;

/* For a job that has an extension. Writes the flood of `next_extension`, unless that is NULL.
 * Returns whether there is water to act on the body; `load` is set only then. */
bool sw_flood_step(const sw_step *step, const sw_step_job *job, sw_flood_load *load);

/* Floodwater is as dense as its body takes the water outside to be. */
static inline double sw_flood_density(const sw_flood *flood, const sw_model *model)
{
    return model->water_density > 0.0 ? model->water_density : flood->density;
}

#endif
