/* Continuous collision detection: following a pair along its motion, one safe time after another.
 */
#ifndef SW_KERNEL_GEOMETRY_SWEEP_H
#define SW_KERNEL_GEOMETRY_SWEEP_H

#include "kernel/geometry/narrow_phase.h"

/* The time at which the pair first meets, if going on would sink it by more than `tolerance` times
 * the allowed overlap; otherwise the motion's duration. It is always above 0. */
double sw_time_of_impact(const sw_shape_pair *pair, const sw_pair_motion *motion,
                         const sw_piece_hint *hints, uint32_t hint_count, double tolerance);

/* Whether the shapes overlap at any time during the motion. If so, `found` is of the first. */
bool sw_sweep_overlaps(const sw_shape_pair *pair, const sw_pair_motion *motion, sw_proximity *found,
                       sw_pair_motion *then);

#endif
