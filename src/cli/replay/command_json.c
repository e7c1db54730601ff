#include "cli/replay/replay.h"
#include "content/world.h"
#include "kernel/labels.h"
#include "kernel/text.h"

/* A recording is outside input: any number can stand in an enum, and any bytes in a name. */
static json_t *label(const char *const *labels, size_t value)
{
    return json_string(sw_label(labels, value));
}

/* The ID of a define's item, which leaves out a model's triangles. */
static json_t *of_content(const sw_command *define)
{
    sw_bundle bundle;
    return sw_bundle_read(define->as.content.bytes, define->as.content.size, &bundle, NULL) == SW_OK
               ? cli_json_hash(sw_item_id(bundle.item, bundle.item_size))
               : json_null();
}

static json_t *text(const char *name)
{
    return sw_name_check(name, NULL) == SW_OK ? json_string(name) : json_null();
}

static json_t *of_spawn(const sw_spawn *spawn)
{
    return json_pack(
        "{so so so so so so so so so so so so}", "model", text(spawn->model), "name",
        text(spawn->name), "water", text(spawn->water), "region", text(spawn->region), "cohesion",
        text(spawn->cohesion), "position", cli_json_doubles(spawn->position, 3), "rotation",
        cli_json_floats(spawn->rotation, 4), "velocity", cli_json_floats(spawn->velocity, 3),
        "spin", cli_json_floats(spawn->spin, 3), "gravity_scale",
        cli_json_number(spawn->gravity_scale), "motion", label(sw_motion_labels, spawn->motion),
        "controls", cli_json_controls(&spawn->controls));
}

static json_t *of_push(const sw_push *push)
{
    return json_pack("{so so so*}", "linear", cli_json_floats(push->linear, 3), "angular",
                     cli_json_floats(push->angular, 3), "at",
                     push->at_point ? cli_json_doubles(push->at, 3) : NULL);
}

static json_t *of_place(const sw_place *place)
{
    return json_pack(
        "{so* so* so* so* sb}", "position",
        place->set & SW_PLACE_POSITION ? cli_json_doubles(place->position, 3) : NULL, "rotation",
        place->set & SW_PLACE_ROTATION ? cli_json_floats(place->rotation, 4) : NULL, "velocity",
        place->set & SW_PLACE_VELOCITY ? cli_json_floats(place->velocity, 3) : NULL, "spin",
        place->set & SW_PLACE_SPIN ? cli_json_floats(place->spin, 3) : NULL, "teleport",
        place->teleport);
}

static json_t *of_joint(const sw_joint_def *joint)
{
    const bool limited = joint->limits[0] != 0.0f || joint->limits[1] != 0.0f;
    return json_pack(
        "{so s[oo] so so so so so so so s{so so}}", "kind", label(sw_joint_labels, joint->kind),
        "between", cli_json_id(joint->bodies[0]), cli_json_id(joint->bodies[1]),
        joint->local & SW_JOINT_LOCAL_AT ? "local_at" : "at", cli_json_doubles(joint->at, 3),
        joint->local & SW_JOINT_LOCAL_TO ? "local_to" : "to", cli_json_doubles(joint->to, 3),
        joint->local & SW_JOINT_LOCAL_AXIS ? "local_axis" : "axis", cli_json_floats(joint->axis, 3),
        "length", cli_json_number(joint->length), "breaking_force",
        cli_json_number(joint->breaking_force), "stiffness", cli_json_number(joint->stiffness),
        "limits", limited ? cli_json_floats(joint->limits, 2) : json_null(), "motor", "speed",
        cli_json_number(joint->motor_speed), "torque", cli_json_number(joint->motor_torque));
}

static json_t *of_winch(const sw_winch *winch)
{
    return json_pack("{so so so so}", "joint", cli_json_id(winch->joint), "length",
                     cli_json_number(winch->length), "speed", cli_json_number(winch->speed),
                     "force", cli_json_number(winch->force));
}

static json_t *of_motor(const sw_motor *motor)
{
    return json_pack("{so so so}", "joint", cli_json_id(motor->joint), "speed",
                     cli_json_number(motor->speed), "torque", cli_json_number(motor->torque));
}

static json_t *change_fields(const sw_change *change)
{
    switch (change->kind) {
    case SW_CHANGE_WEATHER:
        return json_pack("{so}", "sea", text(change->sea));
    case SW_CHANGE_WIND:
        return json_pack("{so so}", "speed", cli_json_number(change->speed), "direction",
                         cli_json_number(change->direction));
    case SW_CHANGE_TIDE:
        return json_pack("{so so so}", "amplitude", cli_json_number(change->amplitude), "period",
                         cli_json_number(change->period), "phase", cli_json_number(change->phase));
    case SW_CHANGE_LEVEL:
        return json_pack("{so}", "level", cli_json_number(change->level));
    case SW_CHANGE_STORM:
        return json_pack("{so so so so so}", "at", cli_json_doubles(change->at, 2), "velocity",
                         cli_json_doubles(change->velocity, 2), "radius",
                         cli_json_number(change->radius), "gain", cli_json_number(change->gain),
                         "duration", cli_json_number(change->duration));
    default:
        return json_object();
    }
}

static json_t *of_change(const sw_change *change)
{
    json_t *object = json_pack("{so sI so so}", "kind", label(sw_change_labels, change->kind),
                               "tick", (json_int_t)change->tick, "over",
                               cli_json_number(change->over), "water", text(change->water));
    json_object_update_new(object, change_fields(change));
    return object;
}

static json_t *of_hole(const sw_hole_def *hole)
{
    return json_pack("{so so so so}", hole->local ? "local_at" : "at",
                     cli_json_doubles(hole->at, 3), "area", cli_json_number(hole->area), "interior",
                     text(hole->interior), "to", text(hole->to));
}

static json_t *of_patch(const sw_hole_patch *patch)
{
    return json_pack("{so so}", patch->local ? "local_at" : "at", cli_json_doubles(patch->at, 3),
                     "radius", cli_json_number(patch->radius));
}

static json_t *of_channels(const sw_channel_values *channels)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < channels->count; i++) {
        const int32_t value = channels->values[i];
        json_array_append_new(list, value == SW_CHANNEL_KEEP ? json_null() : json_integer(value));
    }
    return list;
}

static json_t *of_payload(const sw_command *command)
{
    switch (command->kind) {
    case SW_COMMAND_SPAWN:
        return json_pack("{so}", "spawn", of_spawn(&command->as.spawn));
    case SW_COMMAND_FORCE:
    case SW_COMMAND_IMPULSE:
        return json_pack("{so}", "push", of_push(&command->as.push));
    case SW_COMMAND_PLACE:
        return json_pack("{so}", "place", of_place(&command->as.place));
    case SW_COMMAND_MOTION:
        return json_pack("{so}", "motion", label(sw_motion_labels, command->as.motion));
    case SW_COMMAND_GRAVITY_SCALE:
    case SW_COMMAND_MASS:
        return json_pack("{so}", "value", cli_json_number(command->as.value));
    case SW_COMMAND_CONTROLS:
        return json_pack("{so}", "controls", cli_json_controls(&command->as.controls));
    case SW_COMMAND_MODEL:
    case SW_COMMAND_BIND_WATER:
    case SW_COMMAND_PIN:
    case SW_COMMAND_COHESION:
        return json_pack("{so}", "name", text(command->as.name));
    case SW_COMMAND_BOARD:
        return json_pack("{so}", "carrier", cli_json_id(command->as.carrier));
    case SW_COMMAND_JOIN:
        return json_pack("{so}", "joint", of_joint(&command->as.joint));
    case SW_COMMAND_UNJOIN:
        return json_pack("{so}", "joint_id", cli_json_id(command->as.joint_id));
    case SW_COMMAND_WINCH:
        return json_pack("{so}", "winch", of_winch(&command->as.winch));
    case SW_COMMAND_MOTOR:
        return json_pack("{so}", "motor", of_motor(&command->as.motor));
    case SW_COMMAND_HOLE:
        return json_pack("{so}", "hole", of_hole(&command->as.hole));
    case SW_COMMAND_PATCH:
        return json_pack("{so}", "patch", of_patch(&command->as.patch));
    case SW_COMMAND_CHANNELS:
        return json_pack("{so}", "channels", of_channels(&command->as.channels));
    case SW_COMMAND_DEFINE:
        return json_pack("{so}", "content", of_content(command));
    case SW_COMMAND_CHANGE_WATER:
        return json_pack("{so}", "change", of_change(&command->as.change));
    default:
        return json_object();
    }
}

json_t *cli_json_command(const sw_command *command)
{
    json_t *object = json_pack(
        "{sI sI so so}", "tick", (json_int_t)command->tick, "source", (json_int_t)command->source,
        "kind", label(sw_command_labels, command->kind), "body", cli_json_id(command->body));
    json_object_update_new(object, of_payload(command));
    return object;
}
