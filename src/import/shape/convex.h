/* Convex hulls. */
#ifndef SW_IMPORT_SHAPE_CONVEX_H
#define SW_IMPORT_SHAPE_CONVEX_H

#include "content/shape/mesh.h"

/* Fills an empty mesh with the hull of the vertices of `points`, or leaves it empty if they are
 * flat. The farthest points come first, until there are `max_vertices` or the rest are within
 * `slack` of the hull, as a share of the extent along each axis. */
sw_status sw_convex_hull(const sw_mesh *points, uint32_t max_vertices, double slack, sw_mesh *hull,
                         sw_error *error);

#endif
