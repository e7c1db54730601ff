/* A model's shape: its measures, and rays and points against it, in the model's frame. */
#ifndef SW_SIM_TRACE_H
#define SW_SIM_TRACE_H

#include "kernel/body/model.h"
#include "kernel/vec.h"

typedef struct sw_trace_ray {
    sw_v3 origin;
    sw_v3 direction; /* of unit length */
} sw_trace_ray;

typedef struct sw_trace_hit {
    double distance; /* infinite for none */
    sw_v3 normal;    /* out of the solid, or from an open surface towards the ray */
} sw_trace_hit;

/* Where the ray first crosses the model's surface: inwards, or outwards if it starts inside. */
sw_trace_hit sw_trace_model(const sw_model *model, sw_trace_ray ray);

/* Where the ray's whole line enters one collider, which may be behind its origin. */
sw_trace_hit sw_trace_collider(const sw_collider *collider, sw_trace_ray ray);

/* The box around a collider, in the collider's own frame. */
void sw_collider_extent(const sw_collider *collider, sw_v3 *min, sw_v3 *max);

bool sw_model_holds(const sw_model *model, sw_v3 point);

/* How far the ray runs within the dry interior that it starts in; negative if it starts in none. */
double sw_trace_interior(const sw_model *model, sw_trace_ray ray);

#endif
