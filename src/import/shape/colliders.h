/* From a model's shapes to its colliders. */
#ifndef SW_IMPORT_SHAPE_COLLIDERS_H
#define SW_IMPORT_SHAPE_COLLIDERS_H

#include "import/shape/shape.h"

/* A primitive is its own collider. Meshes share what room is left as convex pieces. Bit i of
 * `replaced` is set if collider i comes from a shape that collides as drawn. */
sw_status sw_colliders_build(sw_shape *shapes, uint32_t count, sw_arena *arena, sw_notes *notes,
                             sw_geometry *geometry, uint32_t *replaced, sw_error *error);

#endif
