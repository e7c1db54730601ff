/* Integrals over a closed mesh, whole or below a plane. */
#ifndef SW_CONTENT_SHAPE_MEASURE_H
#define SW_CONTENT_SHAPE_MEASURE_H

#include "content/shape/mesh.h"

typedef struct sw_solid {
    double volume; /* negative for a mesh that is inside out */
    double area;
    sw_v3 centroid;
    double inertia[6]; /* as in sw_geometry */
} sw_solid;

/* The points p with normal . p = offset. Below it is where that product is less. */
typedef struct sw_plane {
    sw_v3 normal;
    double offset;
} sw_plane;

/* The part of a solid below a plane. */
typedef struct sw_immersion {
    double volume;
    sw_v3 moment; /* the volume times its centroid */
    double waterplane_area;
} sw_immersion;

static inline double sw_plane_height(sw_plane plane, sw_v3 point)
{
    return sw_v3_dot(plane.normal, point) - plane.offset;
}

sw_solid sw_mesh_solid(const sw_mesh *mesh);

/* Whether a closed mesh is a sheet or a line, with no inside to speak of. */
bool sw_mesh_is_flat(const sw_mesh *mesh);

/* `plane` has a unit normal. */
sw_immersion sw_mesh_immerse(const sw_mesh *mesh, sw_plane plane);

/* The least and greatest of direction . vertex. */
void sw_mesh_span(const sw_mesh *mesh, sw_v3 direction, double span[2]);

/* The plane with that unit normal which has `volume` of the mesh below it. */
sw_plane sw_mesh_waterplane(const sw_mesh *mesh, sw_v3 up, double volume);

/* Whether the upright line through a point meets a triangle: 1 if that faces up, -1 if down, else
 * 0. A line through an edge meets just one of its two triangles. `height` is above the point. */
int sw_triangle_over(const sw_v3 corners[3], sw_v3 point, double *height);

/* How many times the surface wraps a point: 0 outside, 1 inside, 2 in an overlap. */
int sw_mesh_winding(const sw_mesh *mesh, sw_v3 point);

/* The part of a convex polygon below a plane. `out` has room for one more corner than `count`. */
size_t sw_polygon_clip(const sw_v3 *corners, size_t count, sw_plane plane, sw_v3 *out);

#endif
