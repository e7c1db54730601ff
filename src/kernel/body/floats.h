/* What a model floats by, laid out for the step: in the principal frame, about the centre of mass.
 */
#ifndef SW_KERNEL_BODY_FLOATS_H
#define SW_KERNEL_BODY_FLOATS_H

#include "kernel/body/model.h"
#include "kernel/body/panels.h"
#include "kernel/bounds.h"
#include "kernel/simd.h"

#define SW_MAX_FACETS 768 /* a hull's triangles, once the long ones are split */
#define SW_MAX_FACET_CORNERS (3 * SW_MAX_HULL_TRIANGLES + SW_MAX_FACETS)
#define SW_MAX_GRID_NODES 64

/* How the water's forces are found. */
typedef enum sw_float_method {
    SW_METHOD_NONE,
    SW_METHOD_PLANE,      /* facets under one fitted plane */
    SW_METHOD_GRID,       /* facets under a grid of samples */
    SW_METHOD_BALLS,      /* spheres under one fitted plane */
    SW_METHOD_WIDE_BALLS, /* spheres with a sample each */
    SW_METHOD_COLUMN
} sw_float_method;

/* Eight triangles. A point's lever is its position crossed with the normal: the torque of a unit
 * push there, and the speed along the normal that a unit spin gives it. */
typedef struct sw_facets {
    float corners[3][3][SW_LANES];
    float centre[3][SW_LANES];
    float normal[3][SW_LANES];
    float area[SW_LANES];
    float entrained[SW_LANES];           /* thickness of the water that moves with it */
    float lever[3][SW_LANES];            /* of the centre */
    float corner_levers[2][3][SW_LANES]; /* of the first two corners, less the centre's */
    float lever_spread[6][SW_LANES];     /* covariance over the triangle: xx, yx, yy, zx, zy, zz */
    uint16_t vertices[3][SW_LANES];
} sw_facets;

typedef struct sw_facet_vertices {
    float at[3][SW_LANES];
} sw_facet_vertices;

typedef struct sw_ball {
    float at[3];
    float radius;
    float coefficient;
    float entrained;
    float unused[2]; /* to fill a vector */
} sw_ball;

/* The numbers that every step reads, in a whole number of vectors. */
typedef struct sw_float_constants {
    float axes[4];
    float center_of_mass[3]; /* in the model's frame */
    float radius;
    float moments[3];
    float precession[3]; /* the coefficients of Euler's equations */
    float damping, drag;
    float volume;
    float girth;     /* the arm at which skin friction slows a spin */
    float footprint; /* mean height of the surface over it, per unit of curvature */
    float shortest;  /* the shortest wave that its sampling can follow */
    float column_bottom, column_height;
    float column_drag; /* e^(drag dt) - 1 */
    float reach;       /* how far under the bed a point that it samples at may lie */
    float mass, water_density;
    float stride; /* the travel within which the water's forces on it can change wholly */
    float unused[5];
} sw_float_constants;

typedef struct sw_floats {
    sw_float_constants constants;
    sw_float_method method;
    bool has_parts;
    float clearance; /* around the centre of mass, of all that the water acts on */

    sw_panels panels;

    sw_ball *balls;
    uint32_t ball_count;

    sw_facets *facets;
    uint32_t facet_blocks;
    sw_facet_vertices *vertices;
    uint32_t vertex_blocks;
    struct sw_lines *lines; /* or NULL */
    float area;
    float centroid[3];
    float silhouettes[3];             /* areas, seen along each axis */
    float box_centre[3], box_half[3]; /* around the hull */
    int axes_by_length[3];            /* longest first */
    float chord_error; /* how far a facet's plane lies above the surface, per unit of curvature */
    uint32_t cells[2]; /* of the grid: along the hull, and across */
} sw_floats;

/* Fills in `model->floats`, which sw_floats_destroy frees even after a failure. */
sw_status sw_floats_create(sw_model *model, const sw_settings *settings, sw_error *error);
void sw_floats_destroy(sw_floats *floats);

#endif
