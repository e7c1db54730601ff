/* Convex hulls. */
#ifndef SW_IMPORT_SHAPE_CONVEX_H
#define SW_IMPORT_SHAPE_CONVEX_H

#include "content/shape/mesh.h"

/* The hull of the vertices of `points`, which is empty if they are flat. The farthest points come
 * first, until there are `max_vertices` or the rest are within `slack` of the hull, as a share of
 * the extent along each axis. */
sw_mesh sw_convex_hull(const sw_mesh *points, uint32_t max_vertices, double slack);

#endif
