/* SeawayBody, and how a client keeps one for each body in view. */
#ifndef SW_GODOT_NODES_BODY_H
#define SW_GODOT_NODES_BODY_H

#include "nodes/client.h"

typedef struct sw_body_node {
    gd_instance instance;
    sw_client_node *owner; /* NULL unless it stands for a body in view */
    sw_drawn_body drawn;   /* as it was last placed, without its pointers */
    gd_value body_name, model, artwork;

    gd_value resource; /* the PackedScene or Mesh that it is drawn by, or null */
    gd_value scene;    /* the node that was made of that, or null */

    bool held; /* this client steers it, with these: */
    sw_controls controls;
    int32_t channels[SW_MAX_CHANNELS];
} sw_body_node;

/* NULL unless it is in view. */
static inline const sw_model *sw_body_node_model(const sw_body_node *body)
{
    return body->owner
               ? sw_world_model(sw_client_world(body->owner->client), body->drawn.body.state.model)
               : NULL;
}

/* bodies.c */
void sw_bodies_update(sw_client_node *node);
void sw_bodies_clear(sw_client_node *node);
/* For when the origin has moved. */
void sw_bodies_place_again(const sw_client_node *node);
/* NULL if it is not in view, or a script has freed its node. */
sw_body_node *sw_bodies_find(const sw_client_node *node, sw_body_id id);
sw_body_node *sw_bodies_named(const sw_client_node *node, gd_value name);
gd_value sw_bodies_list(const sw_client_node *node);
/* For a node that is being freed. */
void sw_bodies_detach(sw_body_node *body);

/* scenes.c: the PackedScene or Mesh for a model, or null if the game wants none. */
gd_value sw_scenes_choose(sw_client_node *node, const sw_model *model);
/* A new node of one, or null. */
gd_value sw_scenes_instantiate(gd_value resource);
void sw_scenes_forget(sw_client_node *node);
void sw_scenes_warn(const sw_client_node *node, gd_value warnings);

/* controls.c: an axis, or a channel of the model. */
sw_status sw_control_find(const sw_model *model, const char *name, sw_control *control,
                          sw_error *error);
/* Each of these takes a body in view. The first takes hold of it, if need be. */
sw_status sw_body_node_set_control(sw_body_node *body, sw_control control, double number,
                                   sw_error *error);
double sw_body_node_control(const sw_body_node *body, sw_control control);
void sw_body_node_release(sw_body_node *body);
/* For when its model has changed, and with it the channels' numbers. */
void sw_body_node_forget_channels(sw_body_node *body);

extern const gd_method sw_control_methods[];

#endif
