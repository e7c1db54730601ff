/* The scenes of models that the game does not draw itself. */
#ifndef SW_GODOT_DRAW_SHAPES_H
#define SW_GODOT_DRAW_SHAPES_H

#include <seaway/client.h>

#include "binding/value.h"
#include "kernel/body/model.h"

/* Starts zeroed. */
typedef struct sw_shapes {
    SW_LIST_OF(struct sw_model_shapes) models;
    gd_value material;
} sw_shapes;

/* A Mesh, or for a model with sails a PackedScene, which all its bodies share. Null if memory ran
 * out. */
gd_value sw_shapes_of(sw_shapes *shapes, const sw_model *model);

/* Each frame: asks the server for the triangles of those models, and puts in any that have come. */
void sw_shapes_update(sw_shapes *shapes, sw_client *client);

void sw_shapes_clear(sw_shapes *shapes);

#endif
