/* Joining triangles that touch but share no vertices. */
#ifndef SW_IMPORT_SHAPE_WELD_H
#define SW_IMPORT_SHAPE_WELD_H

#include "content/shape/mesh.h"

/* Merges equal vertices. Then, only where the surface is still open, merges near ones and splits
 * edges at the vertices that lie on them. `as_drawn`, if not NULL, gets a copy from before any gap
 * over 2 cm is closed. */
void sw_mesh_weld(sw_mesh *mesh, sw_mesh *as_drawn);

#endif
