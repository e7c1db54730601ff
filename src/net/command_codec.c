#include "net/command_codec.h"

#include "kernel/error.h"
#include "net/message.h"

_Static_assert((int)SW_COMMAND_CHANNELS == (int)sw_pb_Command_Kind_CHANNELS &&
                   (int)SW_CHANGE_REMOVE == (int)sw_pb_Change_Kind_REMOVE &&
                   (int)SW_JOINT_ROPE == (int)sw_pb_JointKind_ROPE &&
                   (int)SW_MOTION_DISABLED == (int)sw_pb_Motion_DISABLED,
               "the schema's enumerations are those of command.h");

static void cross_spawn(sw_crossing *crossing, sw_spawn *spawn, sw_pb_Spawn *message)
{
    SW_CROSS_TEXT(crossing, spawn->model, message->model);
    SW_CROSS_TEXT(crossing, spawn->name, message->name);
    SW_CROSS_TEXT(crossing, spawn->water, message->water);
    SW_CROSS_TEXT(crossing, spawn->region, message->region);
    SW_CROSS_TEXT(crossing, spawn->cohesion, message->cohesion);
    SW_CROSS_VECTOR(crossing, spawn->position, message, position);
    SW_CROSS_WHOLE(crossing, spawn->rotation, message, rotation);
    SW_CROSS_VECTOR(crossing, spawn->velocity, message, velocity);
    SW_CROSS_VECTOR(crossing, spawn->spin, message, spin);
    SW_CROSS_OPTIONAL(crossing, spawn->gravity_scale, message, gravity_scale);
    SW_CROSS(crossing, spawn->motion, message->motion);
    sw_cross_controls(crossing, &spawn->controls, message->controls, &message->controls_count);
}

static void cross_push(sw_crossing *crossing, sw_push *push, sw_pb_Push *message)
{
    SW_CROSS_VECTOR(crossing, push->linear, message, linear);
    SW_CROSS_VECTOR(crossing, push->angular, message, angular);
    push->at_point |= message->at_count > 0;
    if (push->at_point) {
        SW_CROSS_WHOLE(crossing, push->at, message, at);
    }
}

static void cross_place(sw_crossing *crossing, sw_place *place, sw_pb_Place *message)
{
    place->set |= message->position_count > 0 ? SW_PLACE_POSITION : 0;
    if (place->set & SW_PLACE_POSITION) {
        SW_CROSS_WHOLE(crossing, place->position, message, position);
    }
    place->set |= message->rotation_count > 0 ? SW_PLACE_ROTATION : 0;
    if (place->set & SW_PLACE_ROTATION) {
        SW_CROSS_WHOLE(crossing, place->rotation, message, rotation);
    }
    place->set |= message->velocity_count > 0 ? SW_PLACE_VELOCITY : 0;
    if (place->set & SW_PLACE_VELOCITY) {
        SW_CROSS_WHOLE(crossing, place->velocity, message, velocity);
    }
    place->set |= message->spin_count > 0 ? SW_PLACE_SPIN : 0;
    if (place->set & SW_PLACE_SPIN) {
        SW_CROSS_WHOLE(crossing, place->spin, message, spin);
    }
    SW_CROSS(crossing, place->teleport, message->teleport);
}

static void cross_anchors(sw_crossing *crossing, sw_joint_def *joint, sw_pb_JointDef *message)
{
    joint->local |= message->local_at_count > 0 ? SW_JOINT_LOCAL_AT : 0;
    if (joint->local & SW_JOINT_LOCAL_AT) {
        SW_CROSS_WHOLE(crossing, joint->at, message, local_at);
    } else {
        SW_CROSS_VECTOR(crossing, joint->at, message, at);
    }
    joint->local |= message->local_to_count > 0 ? SW_JOINT_LOCAL_TO : 0;
    if (joint->local & SW_JOINT_LOCAL_TO) {
        SW_CROSS_WHOLE(crossing, joint->to, message, local_to);
    } else {
        SW_CROSS_VECTOR(crossing, joint->to, message, to);
    }
    joint->local |= message->local_axis_count > 0 ? SW_JOINT_LOCAL_AXIS : 0;
    if (joint->local & SW_JOINT_LOCAL_AXIS) {
        SW_CROSS_WHOLE(crossing, joint->axis, message, local_axis);
    } else {
        SW_CROSS_WHOLE(crossing, joint->axis, message, axis);
    }
}

static void cross_joint(sw_crossing *crossing, sw_joint_def *joint, sw_pb_JointDef *message)
{
    SW_CROSS(crossing, joint->kind, message->kind);
    SW_CROSS(crossing, joint->bodies[0], message->first);
    SW_CROSS(crossing, joint->bodies[1], message->second);
    cross_anchors(crossing, joint, message);
    SW_CROSS(crossing, joint->length, message->length);
    SW_CROSS(crossing, joint->breaking_force, message->breaking_force);
    SW_CROSS(crossing, joint->stiffness, message->stiffness);
    SW_CROSS_VECTOR(crossing, joint->limits, message, limits);
    SW_CROSS(crossing, joint->motor_speed, message->motor_speed);
    SW_CROSS(crossing, joint->motor_torque, message->motor_torque);
}

static void cross_hole(sw_crossing *crossing, sw_hole_def *hole, sw_pb_HoleDef *message)
{
    SW_CROSS_VECTOR(crossing, hole->at, message, at);
    SW_CROSS(crossing, hole->local, message->local);
    SW_CROSS(crossing, hole->area, message->area);
    SW_CROSS_TEXT(crossing, hole->interior, message->interior);
    SW_CROSS_TEXT(crossing, hole->to, message->to);
}

static void cross_patch(sw_crossing *crossing, sw_hole_patch *patch, sw_pb_Patch *message)
{
    SW_CROSS_VECTOR(crossing, patch->at, message, at);
    SW_CROSS(crossing, patch->local, message->local);
    SW_CROSS_OPTIONAL(crossing, patch->radius, message, radius);
}

static void cross_change(sw_crossing *crossing, sw_change *change, sw_pb_Change *message)
{
    SW_CROSS(crossing, change->kind, message->kind);
    SW_CROSS(crossing, change->tick, message->tick);
    SW_CROSS_OPTIONAL(crossing, change->over, message, over);
    SW_CROSS_TEXT(crossing, change->water, message->water);
    SW_CROSS_TEXT(crossing, change->sea, message->sea);
    SW_CROSS(crossing, change->speed, message->speed);
    SW_CROSS(crossing, change->direction, message->direction);
    SW_CROSS(crossing, change->amplitude, message->amplitude);
    SW_CROSS_OPTIONAL(crossing, change->period, message, period);
    SW_CROSS(crossing, change->phase, message->phase);
    SW_CROSS(crossing, change->level, message->level);
    SW_CROSS_VECTOR(crossing, change->at, message, at);
    SW_CROSS_VECTOR(crossing, change->velocity, message, velocity);
    SW_CROSS(crossing, change->radius, message->radius);
    SW_CROSS_OPTIONAL(crossing, change->gain, message, gain);
    SW_CROSS_OPTIONAL(crossing, change->duration, message, duration);
}

/* All but the content of SW_COMMAND_DEFINE. False if the kind is unknown. */
static bool cross_command(sw_crossing *crossing, sw_command *command, sw_pb_Command *message)
{
    SW_CROSS(crossing, command->kind, message->kind);
    SW_CROSS(crossing, command->tick, message->tick);
    SW_CROSS(crossing, command->source, message->source);
    SW_CROSS(crossing, command->body, message->body);
    switch (command->kind) {
    case SW_COMMAND_REMOVE:
    case SW_COMMAND_DEFINE:
        return true;
    case SW_COMMAND_SPAWN:
        message->has_spawn = true;
        cross_spawn(crossing, &command->as.spawn, &message->spawn);
        return true;
    case SW_COMMAND_FORCE:
    case SW_COMMAND_IMPULSE:
        message->has_push = true;
        cross_push(crossing, &command->as.push, &message->push);
        return true;
    case SW_COMMAND_PLACE:
        message->has_place = true;
        cross_place(crossing, &command->as.place, &message->place);
        return true;
    case SW_COMMAND_MOTION:
        SW_CROSS(crossing, command->as.motion, message->motion);
        return true;
    case SW_COMMAND_GRAVITY_SCALE:
    case SW_COMMAND_MASS:
        SW_CROSS_OPTIONAL(crossing, command->as.value, message, value);
        return true;
    case SW_COMMAND_CONTROLS:
        sw_cross_controls(crossing, &command->as.controls, message->controls,
                          &message->controls_count);
        return true;
    case SW_COMMAND_MODEL:
    case SW_COMMAND_BIND_WATER:
    case SW_COMMAND_PIN:
    case SW_COMMAND_COHESION:
        SW_CROSS_TEXT(crossing, command->as.name, message->name);
        return true;
    case SW_COMMAND_BOARD:
        SW_CROSS(crossing, command->as.carrier, message->other);
        return true;
    case SW_COMMAND_UNJOIN:
        SW_CROSS(crossing, command->as.joint_id, message->other);
        return true;
    case SW_COMMAND_JOIN:
        message->has_joint = true;
        cross_joint(crossing, &command->as.joint, &message->joint);
        return true;
    case SW_COMMAND_WINCH:
        message->has_winch = true;
        SW_CROSS(crossing, command->as.winch.joint, message->other);
        SW_CROSS(crossing, command->as.winch.length, message->winch.length);
        SW_CROSS(crossing, command->as.winch.speed, message->winch.speed);
        SW_CROSS(crossing, command->as.winch.force, message->winch.force);
        return true;
    case SW_COMMAND_MOTOR:
        message->has_motor = true;
        SW_CROSS(crossing, command->as.motor.joint, message->other);
        SW_CROSS(crossing, command->as.motor.speed, message->motor.speed);
        SW_CROSS(crossing, command->as.motor.torque, message->motor.torque);
        return true;
    case SW_COMMAND_HOLE:
        message->has_hole = true;
        cross_hole(crossing, &command->as.hole, &message->hole);
        return true;
    case SW_COMMAND_PATCH:
        message->has_patch = true;
        cross_patch(crossing, &command->as.patch, &message->patch);
        return true;
    case SW_COMMAND_CHANNELS:
        SW_CROSS(crossing, command->as.channels.count, message->channels_count);
        for (uint32_t i = 0; i < command->as.channels.count; i++) {
            SW_CROSS(crossing, command->as.channels.values[i], message->channels[i]);
        }
        return true;
    case SW_COMMAND_CHANGE_WATER:
        message->has_change = true;
        cross_change(crossing, &command->as.change, &message->change);
        return true;
    }
    return false;
}

static sw_status fail_kind(const sw_command *command, sw_error *error)
{
    return sw_fail(error, SW_INVALID, "%d is not a kind of command", (int)command->kind);
}

sw_status sw_command_encode(const sw_command *command, sw_writer *writer, sw_error *error)
{
    if (command->kind == SW_COMMAND_PLACE && command->as.place.set >= 2 * SW_PLACE_SPIN) {
        return sw_fail(error, SW_INVALID, "set: %#x has bits that mean nothing",
                       command->as.place.set);
    }
    if (command->kind == SW_COMMAND_JOIN && command->as.joint.local >= 2 * SW_JOINT_LOCAL_AXIS) {
        return sw_fail(error, SW_INVALID, "local: %#x has bits that mean nothing",
                       command->as.joint.local);
    }
    if (command->kind == SW_COMMAND_CHANNELS && command->as.channels.count > SW_MAX_CHANNELS) {
        return sw_fail(error, SW_LIMIT, "channels: a body has at most %d", SW_MAX_CHANNELS);
    }
    sw_crossing crossing = {.encoding = true};
    sw_command copy = *command;
    sw_pb_Command message = sw_pb_Command_init_zero;
    if (!cross_command(&crossing, &copy, &message)) {
        return fail_kind(command, error);
    }
    sw_span content = {0};
    if (command->kind == SW_COMMAND_DEFINE) {
        content = (sw_span){command->as.content.bytes, command->as.content.size};
        message.content = sw_span_encoder(&content);
    }
    return sw_message_encode(writer, sw_pb_Command_fields, &message, error);
}

sw_status sw_command_decode(const uint8_t *bytes, size_t size, sw_command *command, sw_error *error)
{
    const sw_span encoded = {bytes, size};
    sw_pb_Command message = sw_pb_Command_init_zero;
    SW_TRY(sw_message_decode(encoded, sw_pb_Command_fields, &message, error));
    sw_command_init(command, sizeof *command, (sw_command_kind)message.kind);
    sw_crossing crossing = {.encoding = false};
    if (!cross_command(&crossing, command, &message)) {
        return fail_kind(command, error);
    }
    if (command->kind == SW_COMMAND_DEFINE) {
        const sw_span content = sw_message_field(encoded, sw_pb_Command_content_tag);
        command->as.content.bytes = content.bytes;
        command->as.content.size = content.size;
    }
    return sw_crossing_check(&crossing, error);
}
