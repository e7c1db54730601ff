/* From the shapes that a world file states to a model's geometry. */
#ifndef SW_IMPORT_SHAPE_COMPILE_H
#define SW_IMPORT_SHAPE_COMPILE_H

#include "content/notes.h"
#include "content/shape/stored.h"
#include "content/triangles.h"

/* A model's `shapes` and `hull` keys. */
typedef struct sw_geometry_source {
    struct sw_shape_source *shapes;
    uint32_t shape_count;
    struct sw_shape_source *hull;
} sw_geometry_source;

extern const sw_schema sw_geometry_source_schema; /* sw_geometry_source */

/* Reads the meshes that `source` names. `triangles` is left empty unless one of them collides. An
 * error about one key starts with it, as in "shapes[1]: ...". */
sw_status sw_geometry_compile(const sw_geometry_source *source, sw_arena *arena, sw_notes *notes,
                              sw_geometry *geometry, sw_triangles *triangles, sw_error *error);

#endif
