/* From a file's triangles to closed shells that face outwards. */
#ifndef SW_IMPORT_SHAPE_MEND_H
#define SW_IMPORT_SHAPE_MEND_H

#include "content/notes.h"
#include "content/shape/mesh.h"

/* Mends a welded mesh's winding, caps holes and drops sheets. Warnings call the mesh `name`. The
 * shells may still overlap. */
sw_status sw_mesh_mend(sw_mesh *mesh, const char *name, sw_notes *notes, sw_error *error);

#endif
