/* Runs of small hulls of one model that have no lines, such as crates, with a body in each lane.
 * Each gets the bits that it would get alone. */
#ifndef SW_KERNEL_BODY_HULL_RUN_H
#define SW_KERNEL_BODY_HULL_RUN_H

#include "kernel/body/floats.h"

/* As in sw_group. */
typedef struct sw_hull_step {
    const float *gains;
    float dt, gravity, thinnest_layer, last_step;
} sw_hull_step;

enum { SW_HULL_POSE_NUMBERS = 24, SW_HULL_TOTALS = 29 };

/* One group's lanes of a run. */
typedef struct sw_hull_lanes {
    _Alignas(32) float pose[SW_HULL_POSE_NUMBERS][SW_LANES];
    float totals[SW_HULL_TOTALS][SW_LANES]; /* its system, volume and area */
} sw_hull_lanes;

/* Sets the totals of one or, if SW_RUN_LANES has room, two groups. */
void SW_SIMD(sw_hull_run)(const sw_hull_step *step, const sw_floats *floats, sw_hull_lanes *lanes,
                          size_t count);

#endif
