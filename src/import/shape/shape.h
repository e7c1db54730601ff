/* One shape of a model, read and placed in the model's frame. */
#ifndef SW_IMPORT_SHAPE_SHAPE_H
#define SW_IMPORT_SHAPE_SHAPE_H

#include "import/shape/shells.h"
#include "import/shape/source.h"

typedef struct sw_shape {
    const sw_shape_source *source;
    bool is_primitive;
    sw_collider collider; /* of a primitive */
    sw_shells shells;
    sw_extent extent; /* of a file's vertices or of points, before `rotation` and `at` */

    bool collides_as_drawn;
    sw_mesh drawn;   /* then: the file's triangles, welded and placed */
    bool is_surface; /* it has only those, and its `collider` is the box around them */
} sw_shape;

/* The first step, which is quick: reads a zeroed shape's file or points into `shells.original`.
 * The caller frees the shape, even on failure. */
sw_status sw_shape_read(const sw_shape_source *source, sw_shape *shape, sw_error *error);

sw_status sw_shape_build(sw_shape *shape, sw_notes *notes, sw_error *error);

/* Gives up making a solid of a shape that collides as drawn, and warns of the `cause`. */
sw_status sw_shape_make_surface(sw_shape *shape, const char *cause, sw_notes *notes,
                                sw_error *error);

void sw_shape_free(sw_shape *shape);

#endif
