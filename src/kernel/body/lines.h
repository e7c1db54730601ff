/* A hull's lines: what its shape, upright and at a few drafts, says about moving along its length.
 * They are worked out when a model loads. docs/physics.md gives the sources. */
#ifndef SW_KERNEL_BODY_LINES_H
#define SW_KERNEL_BODY_LINES_H

#include "kernel/body/facets.h"

#define SW_LINES_DRAFTS 4 /* light, as designed, deep, and right under */
#define SW_LINES_SPEEDS 16
#define SW_LINES_STRIPS SW_LANES

/* The Froude numbers at which wave making is worked out. */
extern const float sw_lines_froude[SW_LINES_SPEEDS];

/* Places are from the centre of mass. Drags are areas, by which to multiply the dynamic pressure,
 * and added masses are volumes. Where there are two, they are for going ahead and astern. */
typedef struct sw_waterline {
    float share; /* of the hull's volume that is under */
    float length;
    float form_factor;
    float blunt_drag[2]; /* from the flow that separates at the leading end */
    float base_drag[2];  /* and at the trailing end */
    float base_head[2];  /* the moment of that area about the surface */
    float tail[2];       /* the place of the trailing end */
    float tail_mass[2];  /* sideways, for each metre of length there */
    float body_mass[2];  /* the same for the flow that the bilges shed, amidships */
    float side_mass[2];  /* of the whole hull sideways, beyond that lengthwise */
    /* Up and down, for each metre of length, at even steps from the stern to the bow. */
    float heave_masses[SW_LINES_STRIPS];
    float middle, height; /* of the centre of buoyancy */
    float wave_drag[SW_LINES_SPEEDS];
} sw_waterline;

typedef struct sw_lines {
    sw_v3 ahead, up; /* in the principal frame */
    double offset;   /* of the centre plane, to starboard */
    double slender;  /* from 0 for a hull as wide as it is long, to 1 */
    double flatness; /* from 0 for one too narrow to plane, to 1 */
    double beam;
    double roll_waves; /* the waves that rolling makes, as a share of those at heave's frequency */
    double roll_frequency, bilge_radius;
    double keel, draft; /* the height of its lowest point, and the depth of that */
    double wake;        /* the share of its speed that the water behind it has */
    double squat;       /* the area on which twice the dynamic pressure pulls it down */
    double hump_trim;   /* the moment of the volume that lifts its bow past hull speed */
    sw_waterline drafts[SW_LINES_DRAFTS];
} sw_lines;

/* The designed waterline's breadth abreast of a point, as a share of `beam`. */
double sw_lines_breadth_share(const sw_lines *lines, sw_v3 point);

/* Sets `model->floats->lines`, unless the hull has no length to speak of. */
sw_status sw_lines_create(const sw_model *model, const sw_facet_mesh *mesh, double gravity,
                          sw_error *error);

#endif
