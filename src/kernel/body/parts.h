/* Propellers, foils and sails. */
#ifndef SW_KERNEL_BODY_PARTS_H
#define SW_KERNEL_BODY_PARTS_H

#include "kernel/body/step.h"

#define SW_MAX_PART_FORCES (3 * SW_MAX_PARTS)

/* One part's force over a step, in the principal frame. */
typedef struct sw_part_force {
    sw_force_kind kind;
    float direction[3];
    float lever[3]; /* its point, crossed with its direction */
    float impulse;  /* newton seconds */
    float inertia;  /* how much less that is for each m/s that its point gains along it */
} sw_part_force;

/* Returns how many it wrote. Unless `near_water`, every part is taken to be dry. */
size_t sw_parts_act(const sw_step *step, const sw_step_job *job, bool near_water,
                    sw_part_force forces[SW_MAX_PART_FORCES]);

#endif
