/* The ways by which water can enter or leave a body's interiors in one step. */
#ifndef SW_KERNEL_BODY_FLOOD_OPENINGS_H
#define SW_KERNEL_BODY_FLOOD_OPENINGS_H

#include "kernel/body/flood/flow.h"
#include "kernel/body/step.h"

#define SW_GUNWALE_SAMPLES 4 /* along each side of an open interior */
#define SW_MAX_OPENINGS                                                                            \
    (SW_MAX_HOLES + SW_MAX_INTERIORS * (4 * SW_GUNWALE_SAMPLES + SW_MAX_PUMPS + 1))

/* Where an opening is, and the water outside it. */
typedef struct sw_inlet {
    float at[3];       /* in the model's frame */
    float velocity[3]; /* in world axes */
    float density;
} sw_inlet;

/* Parallel arrays. Heights are along the world's y, from the model's origin. */
typedef struct sw_openings {
    size_t count;
    sw_opening ways[SW_MAX_OPENINGS];
    sw_inlet inlets[SW_MAX_OPENINGS];
} sw_openings;

/* Lists the job's holes, gunwales and running pumps, with the water outside each. */
void sw_openings_find(const sw_step *step, const sw_step_job *job,
                      const sw_compartment *compartments, sw_openings *openings);

#endif
