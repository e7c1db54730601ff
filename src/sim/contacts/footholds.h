/* Where a shape meets the terrain.
 *
 * Bullet's height field takes each triangle alone, and for rigid bodies its C API cannot mend the
 * normals at their shared edges: a boat on a smooth beach caught on them and wedged fast. So the
 * points of contact are found here, on the very surface that queries see, and Bullet is given a
 * piece of ground under each. */
#ifndef SW_SIM_CONTACTS_FOOTHOLDS_H
#define SW_SIM_CONTACTS_FOOTHOLDS_H

#include "kernel/water/terrain.h"
#include "sim/pose.h"

#define SW_MAX_FOOTHOLDS 48

typedef struct sw_foothold {
    sw_v3 point;      /* on the ground */
    sw_v3 normal;     /* out of it */
    double gap;       /* along the normal; negative where the shape has sunk in */
    uint64_t feature; /* names the parts that meet, from tick to tick */
} sw_foothold;

typedef struct sw_footholds {
    sw_foothold at[SW_MAX_FOOTHOLDS];
    uint32_t count;
} sw_footholds;

/* Finds the places where a collider of a body at `frame` is within `reach` of the ground, or the
 * deepest of them. */
void sw_find_footholds(const sw_terrain *terrain, const sw_collider *collider, sw_frame frame,
                       double reach, sw_footholds *found);

#endif
