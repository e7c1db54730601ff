/* A person in the water: an upright capsule that wades or swims. */
#ifndef SW_KERNEL_BODY_SWIMMER_H
#define SW_KERNEL_BODY_SWIMMER_H

#include "kernel/body/step.h"
#include "kernel/vec.h"

typedef struct sw_swimmer_water {
    double depth;     /* of the feet */
    double bed_depth; /* from the surface to the bed */
    sw_v3 flow;
    double lift; /* the acceleration that buoyancy gives when fully under */
    float drag;  /* the column's, over this step */
} sw_swimmer_water;

typedef struct sw_stroke {
    sw_mode mode;
    /* The share of the capsule that is under; past 0 and 1, it goes on in capsule heights. */
    float immersion;
    float impulse[3]; /* per kilogram, in world axes */
} sw_stroke;

sw_stroke sw_swimmer_stroke(const sw_step *step, const sw_model *model, const sw_body_state *state,
                            const sw_swimmer_water *water);

/* Whether water that deep will do to start swimming in, or to go on. */
bool sw_swimmer_has_depth(const sw_model *model, bool swimming, double depth);

/* What the three move axes ask for, no longer than 1. */
sw_v3 sw_controls_wish(const sw_controls *controls);

/* Keeps only the heading of its rotation, and the turning of its spin. */
void sw_swimmer_stand(sw_body_state *state);

#endif
