/* SeawaySteering, and what its files share. */
#ifndef SW_GODOT_NODES_STEERING_H
#define SW_GODOT_NODES_STEERING_H

#include "nodes/body.h"

typedef enum sw_facing { SW_FACING_MOVEMENT, SW_FACING_CAMERA, SW_FACING_FREE } sw_facing;

/* An entry of `bindings`, for the model that is steered. */
typedef struct sw_binding {
    bool bound;
    gd_value negative, positive; /* actions */
} sw_binding;

typedef struct sw_steering_node {
    gd_instance instance;
    gd_value client, body_name, enabled, forward_action, back_action, left_action, right_action,
        sheet_in_action, sheet_out_action, up_action, down_action, run_action, facing, bindings,
        levers, lever_time, turn_speed;

    gd_value body; /* the SeawayBody that it steers, or null */
    bool told;     /* of a fault, which is then not logged in every frame */
    bool checked;  /* its configuration warnings have been logged */

    /* What these were made for. */
    sw_content_id model;
    int64_t bindings_hash;
    /* By sw_control. */
    sw_binding bound[SW_NO_CONTROL];
    bool is_lever[SW_NO_CONTROL];
    double settings[SW_NO_CONTROL]; /* of levers and angles */
    bool turning;                   /* a person's `facing` was set in the last frame */
} sw_steering_node;

/* Sets a body's controls from the actions, `seconds` after the last time. */
sw_status sw_actions_apply(sw_steering_node *node, sw_body_node *body, double seconds,
                           sw_error *error);

/* Lets go of the actions in `bound`. */
void sw_actions_forget(sw_steering_node *node);

/* Reads an entry of `bindings`. False if it is neither an action nor a pair of them. */
bool sw_binding_read(gd_value stated, sw_binding *binding);

#endif
