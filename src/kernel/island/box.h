/* The oriented box around a body, and how far the body may move before the step after next. */
#ifndef SW_KERNEL_ISLAND_BOX_H
#define SW_KERNEL_ISLAND_BOX_H

#include <seaway/water.h>

#include "kernel/body/model.h"
#include "kernel/water/terrain.h"

/* Bodies are paired within this many metres, or within two ticks' travel. */
#define SW_CONTACT_MARGIN 0.04
#define SW_LOOKAHEAD_TICKS 2.0

typedef struct sw_box {
    sw_v3 center;
    sw_v3 axes[3];
    double half[3];
    sw_v3 travel; /* of its centre of mass, over the lookahead */
    double swing; /* the most that turning moves any point of it, likewise */
} sw_box;

/* For a body that the kernel has moved from `state` to `next`. */
sw_box sw_box_of(const sw_model *model, const sw_body_state *state, const sw_body_state *next,
                 double tick_rate);

/* False only if the boxes stay apart. */
bool sw_boxes_may_meet(const sw_box *a, const sw_box *b);

/* How far the second box now lies beyond the first one's faces; negative if they overlap. */
double sw_boxes_gap(const sw_box *a, const sw_box *b);

static inline bool sw_layers_meet(const sw_model *one, const sw_model *other)
{
    const sw_traits *a = &one->def->traits, *b = &other->def->traits;
    return (a->mask & b->layers) && (b->mask & a->layers);
}

/* What a body may run aground on. */
typedef struct sw_ground {
    const sw_terrain *terrain; /* or NULL */
    const sw_water *water;
    bool has_beds;
} sw_ground;

/* Each is false only if there is no ground within the sphere. The second leaves out what lies over
 * `extra` below the box that the sphere is around. */
bool sw_sphere_is_near_ground(const sw_ground *ground, sw_v3 at, double radius);
bool sw_box_is_near_ground(const sw_ground *ground, const sw_box *box, sw_v3 at, double radius,
                           double extra);

#endif
