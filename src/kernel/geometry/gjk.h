/* The distance from a convex shape to one triangle. */
#ifndef SW_KERNEL_GEOMETRY_GJK_H
#define SW_KERNEL_GEOMETRY_GJK_H

#include "kernel/geometry/support.h"

/* Finds the unit axis from the triangle to the shape shrunk by its inset, and the triangle's
 * nearest point. False if they overlap. */
bool sw_gjk_triangle(sw_placed placed, const sw_v3 *corners, sw_v3 *axis, sw_v3 *nearest);

#endif
