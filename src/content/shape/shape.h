/* One shape of a model, read and placed in the model's frame. */
#ifndef SW_CONTENT_SHAPE_SHAPE_H
#define SW_CONTENT_SHAPE_SHAPE_H

#include "content/shape/shells.h"
#include "content/shape/source.h"

typedef struct sw_shape {
    const sw_shape_source *source;
    bool is_primitive;
    sw_collider collider; /* of a primitive */
    sw_shells shells;
} sw_shape;

/* Fills a zeroed shape, whose shells the caller frees even on failure. */
sw_status sw_shape_build(const sw_shape_source *source, sw_notes *notes, sw_shape *shape,
                         sw_error *error);

#endif
