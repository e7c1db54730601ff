/* The surfaces around an upright capsule, and how it lies against each. All is in the world. */
#ifndef SW_KERNEL_PERSON_SURFACES_H
#define SW_KERNEL_PERSON_SURFACES_H

#include "kernel/body/model.h"
#include "kernel/water/terrain.h"

#define SW_MAX_SURFACES 256
#define SW_GROUND_OWNER (-1)

/* A triangle, or with a radius all that lies within it of the first two corners' segment. */
typedef struct sw_surface {
    sw_v3 corners[3];
    sw_v3 normal;
    double radius;
    double allowed; /* metres by which the capsule may overlap it */
    int owner;
    bool slippery; /* nobody stands on it */
} sw_surface;

/* All that lies within `radius` of the segment from `foot` up by `length`. */
typedef struct sw_upright {
    sw_v3 foot;
    double radius, length;
} sw_upright;

typedef struct sw_surfaces {
    sw_upright capsule;
    sw_v3 min, max; /* the box within which they are wanted */
    double widest;  /* gap that is kept; it shrinks if there are too many */
    /* The way out of a solid that the capsule's axis is in, whose surfaces are left out. */
    sw_v3 exit;
    double buried; /* metres along that; 0 if it is in none */
    uint32_t count;
    sw_surface at[SW_MAX_SURFACES];
} sw_surfaces;

/* gather.c. The first starts an empty set, for what is within those margins of the capsule. */
void sw_surfaces_begin(sw_surfaces *set, sw_upright capsule, double beside, double below,
                       double above);
void sw_surfaces_add(sw_surfaces *set, const sw_surface *surface);
void sw_surfaces_add_model(sw_surfaces *set, const sw_model *model, const sw_transform *transform,
                           int owner);

/* `terrain` may be NULL, and `bed` -infinity. */
void sw_surfaces_add_ground(sw_surfaces *set, const sw_terrain *terrain, double bed);

typedef struct sw_gap {
    double gap;   /* negative for an overlap */
    sw_v3 normal; /* towards the capsule */
    sw_v3 point;  /* on the surface */
} sw_gap;

/* surfaces.c. False if the gap is not less than `within`. */
bool sw_surface_gap(const sw_surface *surface, sw_upright capsule, double within, sw_gap *found);

typedef struct sw_rest {
    double y; /* of the foot */
    sw_v3 normal, point;
    bool on_face;
} sw_rest;

/* Where the capsule comes to rest on a surface if it is lowered from far above. False if it misses,
 * or its foot would be below `lowest`. */
bool sw_surface_rest(const sw_surface *surface, sw_upright capsule, double lowest, sw_rest *found);

#endif
