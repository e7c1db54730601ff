/* Shots at the world as a replica draws it. Both calls fail with SW_NOT_READY while nothing is
 * drawn yet. A `segment` is from, then to; with a `radius` of 0 it is a ray. */
#ifndef SEAWAY_AIM_H
#define SEAWAY_AIM_H

#include <seaway/replica.h>
#include <seaway/water.h>

/* As sw_sim_sweep, against the drawn bodies, the water and the terrain: for a crosshair or a spark.
 */
SW_API sw_status sw_replica_sweep(sw_replica *replica, const double segment[6], float radius,
                                  sw_body_id ignore, sw_hit *hit, sw_error *error);

/* Rewrites a shot's segment, and the body that it leaves out, so that a rewind query at the render
 * time meets what sw_replica_sweep does, at the same point of it. They change where a body is drawn
 * away from its pose at that time, as one with SW_DRAWN_AHEAD is. */
SW_API sw_status sw_replica_aim(sw_replica *replica, double segment[6], float radius,
                                sw_body_id *ignore, sw_error *error);

#endif
