/* Cutting a hull into the facets that the step sums over. */
#ifndef SW_KERNEL_BODY_FACETS_H
#define SW_KERNEL_BODY_FACETS_H

#include "kernel/body/floats.h"
#include "kernel/vec.h"

typedef struct sw_facet_mesh {
    sw_v3 vertices[SW_MAX_FACET_CORNERS];
    uint16_t triangles[SW_MAX_FACETS][3];
    uint32_t vertex_count, triangle_count;
} sw_facet_mesh;

/* Halves the longest edge until none is longer than `longest`, or there are `most` triangles. */
void sw_facet_mesh_refine(sw_facet_mesh *mesh, double longest, uint32_t most);

/* Moves the vertices onto the sphere about `centre` at which the mesh holds `volume`. */
void sw_facet_mesh_round(sw_facet_mesh *mesh, sw_v3 centre, double volume);

/* Orders the triangles so that those of a block tend to be dry together, or wet together, which the
 * step then skips or need not clip. */
sw_status sw_facet_mesh_group(sw_facet_mesh *mesh, sw_quat to_model, sw_error *error);

/* Sets the facets, vertices, area and silhouettes of `floats`, whose box is known. */
sw_status sw_facets_create(sw_floats *floats, const sw_facet_mesh *mesh, sw_error *error);

#endif
