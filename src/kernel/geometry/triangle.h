/* What the mesh and terrain queries share: one triangle at a time. */
#ifndef SW_KERNEL_GEOMETRY_TRIANGLE_H
#define SW_KERNEL_GEOMETRY_TRIANGLE_H

#include "kernel/geometry/surface.h"

typedef struct sw_triangle {
    sw_v3 corners[3];
    sw_v3 wings[3]; /* the far corner of the neighbour across the edge that each corner starts */
    bool has_wing[3];
    bool one_sided; /* solid behind; its corners go anticlockwise as seen from the front */
} sw_triangle;

/* Finds the box around the shape. */
void sw_triangles_begin(sw_surface_query *query);

/* Whether a box is near enough to the shape's to matter. */
static inline bool sw_triangles_wanted(const sw_surface_query *query, sw_v3 min, sw_v3 max)
{
    const double look = sw_max(query->clearance, query->reach);
    return min.x <= query->max.x + look && max.x >= query->min.x - look &&
           min.y <= query->max.y + look && max.y >= query->min.y - look &&
           min.z <= query->max.z + look && max.z >= query->min.z - look;
}

void sw_triangles_add(sw_surface_query *query, const sw_triangle *triangle);

/* Adds the contacts with edges and corners that those with faces do not already prevent. */
void sw_triangles_end(sw_surface_query *query);

/* gjk.c: finds the unit axis from the triangle to the shape shrunk by its inset, and the triangle's
 * nearest point. False if they overlap. */
bool sw_gjk_triangle(sw_placed placed, const sw_v3 *corners, sw_v3 *axis, sw_v3 *nearest);

/* The same for a polyhedron or cylinder that is shrunk by more than it can sink unseen. */
bool sw_gjk_sunk_triangle(sw_placed placed, const sw_v3 *corners, sw_v3 *axis, sw_v3 *nearest);

#endif
