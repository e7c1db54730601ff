/* Giving a hull whose sides are alike the same facets on both. A facet's forces act at one point
 * each, so otherwise the way that its faces happen to be cut into triangles would steer it. */
#ifndef SW_KERNEL_BODY_FACET_HALVES_H
#define SW_KERNEL_BODY_FACET_HALVES_H

#include "kernel/body/facets.h"

typedef struct sw_centre_plane {
    sw_v3 normal;
    double offset;
    double tolerance; /* within which a point lies on it */
} sw_centre_plane;

/* Leaves one side, of at most half of SW_MAX_FACETS triangles, if the other is its mirror image. */
sw_status sw_facet_mesh_halve(sw_facet_mesh *mesh, sw_v3 across, sw_centre_plane *plane,
                              bool *halved, sw_error *error);

/* Adds the other side again. */
void sw_facet_mesh_mirror(sw_facet_mesh *mesh, const sw_centre_plane *plane);

#endif
