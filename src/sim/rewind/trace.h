/* Rays and points against one model, in the model's frame. */
#ifndef SW_SIM_REWIND_TRACE_H
#define SW_SIM_REWIND_TRACE_H

#include "kernel/body/model.h"
#include "kernel/vec.h"

typedef struct sw_ray {
    sw_v3 origin;
    sw_v3 direction; /* of unit length */
} sw_ray;

typedef struct sw_crossing {
    double distance; /* infinite for none */
    sw_v3 normal;    /* out of the solid */
} sw_crossing;

/* Where the ray first crosses the model's surface: inwards, or outwards if it starts inside. */
sw_crossing sw_trace_model(const sw_model *model, sw_ray ray);

bool sw_model_holds(const sw_model *model, sw_v3 point);

/* How far the ray runs within the dry interior that it starts in; negative if it starts in none. */
double sw_trace_interior(const sw_model *model, sw_ray ray);

#endif
