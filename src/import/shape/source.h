/* One shape as a world file states it. */
#ifndef SW_IMPORT_SHAPE_SOURCE_H
#define SW_IMPORT_SHAPE_SOURCE_H

#include "import/mesh/mesh_file.h"
#include "import/shape/compile.h"

/* In the order of the keys that state them. */
typedef enum sw_shape_kind {
    SW_SHAPE_BOX,
    SW_SHAPE_SPHERE,
    SW_SHAPE_CAPSULE,
    SW_SHAPE_CYLINDER,
    SW_SHAPE_CONVEX,
    SW_SHAPE_MESH,
    SW_SHAPE_CONVEX_AROUND,
    SW_SHAPE_BOX_AROUND,
    SW_SHAPE_KIND_COUNT
} sw_shape_kind;

typedef enum sw_up_axis {
    SW_UP_Y,
    SW_UP_Z,
    SW_UP_X,
    SW_UP_MINUS_Y,
    SW_UP_MINUS_Z,
    SW_UP_MINUS_X
} sw_up_axis;

typedef struct sw_round_source {
    float radius, height;
} sw_round_source;

typedef struct sw_shape_source {
    sw_shape_kind kind;
    float box[3];
    float sphere;
    sw_round_source *capsule, *cylinder;
    double (*points)[3];
    uint32_t point_count;
    const char *mesh, *convex_around, *box_around;
    sw_mesh_options file;
    sw_up_axis up;
    double scale[3];
    float at[3];
    float rotation[4];
    bool sensor;
    bool buoyant;
} sw_shape_source;

/* The file that a shape names, or NULL. */
const char *sw_shape_path(const sw_shape_source *shape);

#endif
