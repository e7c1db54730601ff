/* From input actions to the controls of a boat or a person. */
#include <string.h>

#include "kernel/geometry/frame.h"
#include "nodes/steering.h"

#define DEGREES (180.0 / M_PI)
#define FACING_SPEED 720.0 /* degrees a second, with which a person turns to where it goes */

typedef struct frame {
    sw_steering_node *node;
    sw_body_node *body;
    const sw_traits *traits;
    double seconds;
    gd_value input, map;
    sw_error *error;
} frame;

/* Godot would log an action that it lacks in every frame. */
static gd_value poll(const frame *now, const char *question, gd_value action)
{
    return gd_to_bool(action) && gd_to_bool(gd_call(now->map, "has_action", action))
               ? gd_call(now->input, question, action)
               : GD_NULL;
}

static double strength(const frame *now, gd_value negative, gd_value positive)
{
    return gd_to_float(poll(now, "get_action_strength", positive)) -
           gd_to_float(poll(now, "get_action_strength", negative));
}

static sw_status set(const frame *now, sw_control control, double number)
{
    return sw_body_node_set_control(now->body, control, number, now->error);
}

static sw_status drive(const frame *now, sw_control control, gd_value negative, gd_value positive)
{
    sw_steering_node *node = now->node;
    const sw_channel_def *channel = sw_control_channel(now->traits, control);
    const double push = strength(now, negative, positive);
    double *setting = &node->settings[control];
    if (channel && channel->kind == SW_CHANNEL_BUTTON) {
        /* It may have been released since, within this frame. */
        if (gd_to_bool(poll(now, "is_action_just_pressed", positive))) {
            SW_TRY(set(now, control, 0));
            SW_TRY(set(now, control, 1));
        }
        return set(now, control, gd_to_bool(poll(now, "is_action_pressed", positive)));
    }
    if (channel && channel->kind == SW_CHANNEL_ANGLE) {
        *setting = remainder(*setting + push * gd_to_float(node->turn_speed) * now->seconds, 360.0);
    } else if (node->is_lever[control]) {
        *setting += push * now->seconds / fmax(gd_to_float(node->lever_time), 1e-3);
        *setting = sw_clamp(*setting, control == SW_AXIS_SHEET ? 0.0 : -1.0, 1.0);
    } else {
        *setting = push;
    }
    return set(now, control, *setting);
}

/* A control that `bindings` names, or that has no action, is left to that or to scripts. */
static sw_status drive_usual(const frame *now, sw_control control, gd_value negative,
                             gd_value positive)
{
    return !now->node->bound[control].bound && (gd_to_bool(negative) || gd_to_bool(positive))
               ? drive(now, control, negative, positive)
               : SW_OK;
}

static sw_status drive_boat(const frame *now)
{
    const sw_steering_node *node = now->node;
    SW_TRY(drive_usual(now, SW_AXIS_THROTTLE, node->back_action, node->forward_action));
    SW_TRY(drive_usual(now, SW_AXIS_RUDDER, node->left_action, node->right_action));
    return drive_usual(now, SW_AXIS_SHEET, node->sheet_in_action, node->sheet_out_action);
}

/* Of a direction over the ground, in degrees about +y from +x. */
static double bearing(double x, double z)
{
    return DEGREES * atan2(-z, x);
}

static double heading(const sw_drawn_body *drawn)
{
    const float *q = drawn->rotation;
    return bearing(1 - 2 * (q[1] * q[1] + q[2] * q[2]), 2 * (q[0] * q[2] - q[3] * q[1]));
}

/* A person who stands is left to turn with its deck. */
static sw_status face(const frame *now, double camera, double wish, bool moving)
{
    sw_steering_node *node = now->node;
    const sw_control control = now->traits->swimmer->facing;
    const sw_facing facing = (sw_facing)gd_to_int(node->facing);
    const bool was_turning = node->turning;
    node->turning = control != SW_NO_CONTROL && !node->bound[control].bound &&
                    (facing == SW_FACING_CAMERA || (facing == SW_FACING_MOVEMENT && moving));
    if (!node->turning) {
        return SW_OK;
    }
    const double from = was_turning ? node->settings[control] : heading(&now->body->drawn);
    const double most = FACING_SPEED * now->seconds;
    node->settings[control] = facing == SW_FACING_CAMERA
                                  ? camera
                                  : from + sw_clamp(remainder(wish - from, 360.0), -most, most);
    return set(now, control, node->settings[control]);
}

static sw_status walk(const frame *now, double wish, double pace)
{
    const sw_steering_node *node = now->node;
    sw_drawn_body carrier; /* a rider moves in its carrier's axes */
    if (sw_replica_body(sw_client_replica(now->body->owner->client),
                        now->body->drawn.body.state.carrier, &carrier)) {
        wish -= heading(&carrier);
    }
    if (node->bound[SW_AXIS_MOVE_X].bound || node->bound[SW_AXIS_MOVE_Z].bound ||
        !(gd_to_bool(node->forward_action) || gd_to_bool(node->back_action) ||
          gd_to_bool(node->left_action) || gd_to_bool(node->right_action))) {
        return SW_OK;
    }
    SW_TRY(set(now, SW_AXIS_MOVE_X, pace * cos(wish / DEGREES)));
    return set(now, SW_AXIS_MOVE_Z, -pace * sin(wish / DEGREES));
}

static sw_status drive_person(const frame *now)
{
    const sw_steering_node *node = now->node;
    const sw_swimmer *person = now->traits->swimmer;
    /* The camera's right stays level where its forward, looking down, does not. */
    float view[4][3] = {{1}};
    sw_camera_transform(gd_self(node), view);
    const double camera = bearing(view[0][0], view[2][0]) + 90.0;
    const double ahead = strength(now, node->back_action, node->forward_action);
    const double right = strength(now, node->left_action, node->right_action);
    const double wish = camera + bearing(ahead, right), pace = fmin(hypot(ahead, right), 1.0);
    SW_TRY(walk(now, wish, pace));
    SW_TRY(face(now, camera, wish, pace > 0.0));
    SW_TRY(drive_usual(now, SW_AXIS_MOVE_Y, node->down_action, node->up_action));
    if (person->jump != SW_AXIS_MOVE_Y && person->jump != SW_NO_CONTROL) {
        SW_TRY(drive_usual(now, person->jump, GD_NULL, node->up_action));
    }
    return person->run == SW_NO_CONTROL ? SW_OK
                                        : drive_usual(now, person->run, GD_NULL, node->run_action);
}

bool sw_binding_read(gd_value stated, sw_binding *binding)
{
    const gd_type type = gd_type_of(stated);
    const bool pair = (type == GD_TYPE(ARRAY) || type == GD_TYPE(PACKED_STRING_ARRAY)) &&
                      gd_to_int(gd_call(stated, "size")) == 2;
    const gd_value negative = pair ? gd_get(stated, gd_int(0)) : gd_text("");
    const gd_value positive = pair ? gd_get(stated, gd_int(1)) : stated;
    *binding = (sw_binding){.bound = gd_is_text(negative) && gd_is_text(positive)};
    if (binding->bound) {
        binding->negative = gd_convert(GD_TYPE(STRING_NAME), negative);
        binding->positive = gd_convert(GD_TYPE(STRING_NAME), positive);
    }
    return binding->bound;
}

void sw_actions_forget(sw_steering_node *node)
{
    SW_EACH (sw_binding, binding, node->bound, SW_NO_CONTROL) {
        binding->bound = false;
        gd_keep(&binding->negative, GD_NULL);
        gd_keep(&binding->positive, GD_NULL);
    }
    memset(node->is_lever, 0, sizeof node->is_lever);
    node->model = 0;
    node->turning = false;
}

/* One node may steer a boat and then a person, so a name is a mistake only if no model has it. */
static bool find_control(const sw_body_node *body, const char *name, sw_control *control)
{
    sw_error error;
    if (sw_control_find(sw_body_node_model(body), name, control, &error) == SW_OK) {
        return true;
    }
    const sw_world *world = sw_client_node_world(body->owner);
    for (size_t i = 0; i < sw_world_item_count(world); i++) {
        const sw_item *item = sw_world_item(world, i);
        if (item->kind == SW_ITEM_MODEL && sw_engine_find_channel(item->value, name, NULL) >= 0) {
            return false;
        }
    }
    gd_warning("SeawaySteering: %s", error.message);
    return false;
}

/* Levers and angles start from where they stand. */
static void bind(sw_steering_node *node, const sw_body_node *body, const sw_model *model)
{
    sw_actions_forget(node);
    node->model = model->id;
    sw_control control;
    sw_binding binding;
    for (gd_walk keys = {.over = node->bindings}; gd_next(&keys);) {
        if (sw_binding_read(gd_get(node->bindings, keys.item), &binding) &&
            find_control(body, GD_TEXT(keys.item), &control)) {
            node->bound[control].bound = true;
            gd_keep(&node->bound[control].negative, binding.negative);
            gd_keep(&node->bound[control].positive, binding.positive);
        }
    }
    for (gd_walk names = {.over = node->levers}; gd_next(&names);) {
        if (find_control(body, GD_TEXT(names.item), &control)) {
            node->is_lever[control] = true;
        }
    }
    for (control = 0; control < SW_AXIS_COUNT + model->def->traits.channel_count; control++) {
        node->settings[control] = sw_body_node_control(body, control);
    }
}

sw_status sw_actions_apply(sw_steering_node *node, sw_body_node *body, double seconds,
                           sw_error *error)
{
    const sw_model *model = sw_body_node_model(body);
    /* A script may edit the dictionary in place. */
    const int64_t hash = gd_to_int(gd_call(node->bindings, "hash"));
    if (node->model != model->id || node->bindings_hash != hash) {
        node->bindings_hash = hash;
        bind(node, body, model);
    }
    const frame now = {
        node, body, &model->def->traits, seconds, gd_singleton("Input"), gd_singleton("InputMap"),
        error};
    SW_TRY(now.traits->swimmer ? drive_person(&now) : drive_boat(&now));
    for (sw_control control = 0; control < SW_NO_CONTROL; control++) {
        const sw_binding *binding = &node->bound[control];
        if (binding->bound) {
            SW_TRY(drive(&now, control, binding->negative, binding->positive));
        }
    }
    return SW_OK;
}
