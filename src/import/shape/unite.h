/* The union of solids. */
#ifndef SW_IMPORT_SHAPE_UNITE_H
#define SW_IMPORT_SHAPE_UNITE_H

#include "content/shape/mesh.h"

/* The time is quadratic, so larger meshes are reduced to this first. */
#define SW_MAX_UNITED_TRIANGLES 3072

/* Replaces closed shells, which may cross themselves and each other, by the closed surface that
 * water can reach. A sealed cavity counts as solid. Fails with SW_LIMIT on a dense tangle. */
sw_status sw_mesh_unite(sw_mesh *mesh, sw_error *error);

#endif
