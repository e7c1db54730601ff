/* One shape of a model, read and placed in the model's frame. */
#ifndef SW_CONTENT_SHAPE_SHAPE_H
#define SW_CONTENT_SHAPE_SHAPE_H

#include "content/shape/mesh.h"
#include "content/shape/source.h"

typedef struct sw_shape {
    const sw_shape_source *source;
    bool is_primitive;
    sw_collider collider; /* of a primitive */
    sw_mesh original;     /* closed shells, in full detail */
    sw_mesh shells;       /* the same, with few enough triangles to work on */
    sw_mesh solid;        /* their union */
    bool reduced;         /* `shells` differs in shape from `original` */
} sw_shape;

/* Fills a zeroed shape, which the caller frees even on failure. */
sw_status sw_shape_build(const sw_shape_source *source, sw_notes *notes, sw_shape *shape,
                         sw_error *error);
void sw_shape_free(sw_shape *shape);

#endif
