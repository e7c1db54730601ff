/* Rays and points against one model, in the model's frame. Distances are in metres. */
#ifndef SW_KERNEL_GEOMETRY_TRACE_H
#define SW_KERNEL_GEOMETRY_TRACE_H

#include "kernel/body/model.h"
#include "kernel/geometry/frame.h"

typedef struct sw_trace_ray {
    sw_v3 origin;
    sw_v3 direction; /* of unit length */
} sw_trace_ray;

typedef struct sw_trace_hit {
    double distance; /* infinite for none */
    sw_v3 normal;    /* out of the solid, or from an open surface towards the ray */
} sw_trace_hit;

static inline sw_trace_ray sw_trace_ray_to_local(sw_frame frame, sw_trace_ray ray)
{
    return (sw_trace_ray){sw_frame_to_local(frame, ray.origin),
                          sw_quat_unrotate(frame.rotation, ray.direction)};
}

/* Whether the first `length` metres of a ray come within `radius` of a point. */
static inline bool sw_trace_ray_nears(sw_trace_ray ray, double length, sw_v3 point, double radius)
{
    const sw_v3 from = sw_v3_sub(ray.origin, point);
    const double along = sw_clamp(-sw_v3_dot(from, ray.direction), 0.0, length);
    const sw_v3 nearest = sw_v3_along(from, ray.direction, along);
    return sw_v3_dot(nearest, nearest) <= radius * radius;
}

/* The radius of a sphere about the model's origin that holds its shapes and interiors. */
float sw_model_reach(const sw_model *model);

/* For a model without triangles. Primitives are traced exactly. Convex pieces only approximate a
 * mesh, so its hull is used, as is the hull of a model that has no solid shape. */
bool sw_model_is_traced_as_hull(const sw_model *model);

/* The nearest of a hull's triangles, from either side. Its normal is of any length. */
sw_trace_hit sw_trace_hull(const sw_trimesh *hull, sw_trace_ray ray);

/* Where the ray first crosses the model's surface: inwards, or outwards if it starts inside. */
sw_trace_hit sw_trace_model(const sw_model *model, sw_trace_ray ray);

/* Whether the point is in solid material. */
bool sw_model_holds(const sw_model *model, sw_v3 point);

/* How far the ray runs within the dry interior that it starts in; negative if it starts in none. */
double sw_trace_interior(const sw_model *model, sw_trace_ray ray);

#endif
