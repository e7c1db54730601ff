/* Mesh simplification: fewer triangles for the same solid. */
#ifndef SW_IMPORT_SHAPE_REDUCE_H
#define SW_IMPORT_SHAPE_REDUCE_H

#include "content/shape/mesh.h"

/* Removes every vertex that the shape does not need, then the least missed, until at most `limit`
 * triangles are left. The mesh stays closed and keeps its volume. Sets `lossy` if the shape
 * changed, and otherwise leaves it. */
sw_status sw_mesh_reduce(sw_mesh *mesh, uint32_t limit, bool *lossy, sw_error *error);

/* Scales a simplified mesh about its centroid until it holds `volume` again, or fails with
 * SW_LIMIT if too much of it is gone. */
sw_status sw_mesh_restore_volume(sw_mesh *mesh, double volume, sw_error *error);

#endif
