/* Spanning rings of vertices with triangles: a file's polygons, and a mesh's holes. */
#ifndef SW_IMPORT_SHAPE_FILL_H
#define SW_IMPORT_SHAPE_FILL_H

#include "content/shape/mesh.h"

/* Adds the count - 2 triangles of least area, which for a flat ring, convex or not, are its
 * inside. Overwrites `ring`. */
void sw_mesh_fill_ring(sw_mesh *mesh, uint32_t *ring, size_t count);

/* Calls `fill` with each loop of unbalanced edges, for it to close with sw_mesh_fill_ring. */
typedef void sw_hole_filler(sw_mesh *mesh, uint32_t *ring, size_t count, void *user);
sw_status sw_mesh_each_hole(sw_mesh *mesh, sw_hole_filler *fill, void *user, sw_error *error);

/* Closes the mesh by filling them all. */
sw_status sw_mesh_fill_holes(sw_mesh *mesh, sw_error *error);

#endif
