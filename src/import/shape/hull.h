/* From the shapes that displace water to a model's hull. */
#ifndef SW_IMPORT_SHAPE_HULL_H
#define SW_IMPORT_SHAPE_HULL_H

#include "import/shape/shape.h"
#include "kernel/bounds.h"

typedef struct sw_shape_set {
    const sw_shape *items[SW_MAX_COLLIDERS];
    uint32_t count;
} sw_shape_set;

/* Sets the geometry's volume, centroid and inertia to those of the shapes' union, and where it
 * `displaces`, the hull too. */
sw_status sw_hull_build(sw_shape_set shapes, bool displaces, sw_arena *arena, sw_notes *notes,
                        sw_geometry *geometry, sw_error *error);

#endif
