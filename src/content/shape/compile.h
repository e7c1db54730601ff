/* From the shapes that a world file states to a model's geometry. */
#ifndef SW_CONTENT_SHAPE_COMPILE_H
#define SW_CONTENT_SHAPE_COMPILE_H

#include "content/notes.h"
#include "content/schema.h"
#include "content/triangles.h"
#include "kernel/body/geometry.h"

/* A model's `shapes` and `hull` keys. */
typedef struct sw_geometry_source {
    struct sw_shape_source *shapes;
    uint32_t shape_count;
    struct sw_shape_source *hull;
} sw_geometry_source;

extern const sw_schema sw_geometry_source_schema; /* sw_geometry_source */
extern const sw_schema sw_geometry_schema;        /* sw_geometry, as stored */

/* Reads the meshes that `source` names. `triangles` is left empty unless one of them collides. An
 * error about one key starts with it, as in "shapes[1]: ...". */
sw_status sw_geometry_compile(const sw_geometry_source *source, sw_arena *arena, sw_notes *notes,
                              sw_geometry *geometry, sw_triangles *triangles, sw_error *error);

/* For decoded geometry, which is not trusted: what its table's ranges cannot say. */
sw_status sw_geometry_check(const sw_geometry *geometry, sw_error *error);

#endif
