/* Rays, points and shapes against a whole scene: the water, the terrain and bodies in any poses.
 * The server gives it bodies from its pose history; a client can give it those that it draws. */
#ifndef SW_KERNEL_GEOMETRY_SCENE_QUERY_H
#define SW_KERNEL_GEOMETRY_SCENE_QUERY_H

#include <seaway/water.h>

#include "kernel/body/extension.h"
#include "kernel/bounds.h"
#include "kernel/geometry/trace.h"
#include "kernel/water/terrain.h"

typedef struct sw_posed_body {
    sw_body_id id;
    const sw_model *model;
    sw_frame frame;                /* of its model, in the world */
    const sw_extension *extension; /* for its floodwater; or NULL */
} sw_posed_body;

/* Gives the next body that the first `length` metres of the ray may come within `radius` of, or
 * false after the last. Their order changes no answer. `cursor` starts at 0. sw_trace_ray_nears and
 * sw_model_reach tell which bodies it may skip. */
typedef bool sw_next_body_near(const void *user, sw_trace_ray ray, double length, double radius,
                               size_t *cursor, sw_posed_body *body);

typedef struct sw_query_scene {
    const sw_water *water;
    const sw_terrain *terrain; /* or NULL */
    sw_time time;
    sw_next_body_near *next_body;
    const void *user;
} sw_query_scene;

/* As sw_sim_raycast and sw_sim_test_point, for points that are finite and in the world. */
sw_hit sw_scene_raycast(const sw_query_scene *scene, sw_v3 from, sw_v3 to, sw_body_id ignore);
sw_hit sw_scene_test_point(const sw_query_scene *scene, sw_v3 point, sw_body_id ignore);

/* The first of water and terrain. The water's surface does not pass through a dry interior. */
sw_hit sw_scene_cast_at_water(const sw_query_scene *scene, sw_v3 from, sw_v3 to);

/* Whether a hit on a body comes before the best so far, whose body may be 0. The later slot wins a
 * tie. */
static inline bool sw_scene_is_sooner(double distance, sw_body_id body, double best_distance,
                                      sw_body_id best)
{
    return distance < best_distance ||
           (distance == best_distance && SW_SLOT_OF(body) >= SW_SLOT_OF(best));
}

/* scene_sweep.c: as sw_sim_sweep, with a radius above 0. */
sw_hit sw_scene_sweep(const sw_query_scene *scene, sw_v3 from, sw_v3 to, double radius,
                      sw_body_id ignore);

/* Whether a body comes within `radius` of a box. If so, `hit` is as for sw_sim_overlap. */
bool sw_scene_overlap(const sw_posed_body *body, sw_frame frame, sw_v3 half, double radius,
                      sw_hit *hit);

#endif
