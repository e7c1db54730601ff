#include "sim/store/joints.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/dmath.h"
#include "kernel/tables/schema.h"

static float radians(double degrees)
{
    return (float)(degrees / 180.0 * SW_PI) + 0.0f; /* never -0 */
}

static sw_frame frame_of_side(const sw_bodies *bodies, sw_body_id id)
{
    return id != 0 ? sw_frame_of(&bodies->states[SW_SLOT_OF(id)])
                   : (sw_frame){.rotation = {0.0, 0.0, 0.0, 1.0}};
}

static sw_status check_bodies(const sw_bodies *bodies, const sw_body_id ids[2], sw_error *error)
{
    for (int side = 0; side < (ids[1] != 0 ? 2 : 1); side++) {
        uint32_t slot;
        SW_TRY(sw_bodies_need(bodies, ids[side], &slot, error));
        if (bodies->states[slot].carrier != 0) {
            return sw_fail(error, SW_INVALID, "body %" PRIu64 " is carried, so it cannot be joined",
                           ids[side]);
        }
    }
    if (ids[0] == ids[1]) {
        return sw_fail(error, SW_INVALID, "a body cannot be joined to itself");
    }
    return SW_OK;
}

/* The shortest rotation that takes +x to a unit vector. */
static sw_quat turn_x_to(sw_v3 axis)
{
    if (axis.x < -0.999999) {
        return (sw_quat){0.0, 1.0, 0.0, 0.0};
    }
    return sw_quat_unit((sw_quat){0.0, -axis.z, axis.y, 1.0 + axis.x});
}

/* Fills in the anchors, and gives the distance between them. A point that was stated in a body's
 * frame keeps its bits. */
static double fix_anchors(const sw_frame frames[2], const sw_joint_def *def, sw_joint_state *joint)
{
    const bool local[2] = {def->local & SW_JOINT_LOCAL_AT, def->local & SW_JOINT_LOCAL_TO};
    const bool own_end = def->kind == SW_JOINT_ROPE || local[1];
    sw_v3 ends[2];
    for (int side = 0; side < 2; side++) {
        const sw_v3 stated = side == 0 ? sw_v3_load(def->at)
                             : own_end ? sw_v3_load(def->to)
                                       : ends[0];
        ends[side] = local[side] ? sw_frame_to_world(frames[side], stated) : stated;
        sw_v3_store(local[side] ? stated : sw_frame_to_local(frames[side], stated),
                    joint->points[side]);
    }
    return sw_v3_distance(ends[0], ends[1]);
}

static sw_status fix_axis(const sw_frame frames[2], const sw_joint_def *def, sw_joint_state *joint,
                          sw_error *error)
{
    sw_v3 axis = {1.0, 0.0, 0.0};
    if (def->kind == SW_JOINT_HINGE) {
        axis = sw_v3_loadf(def->axis);
        axis = def->local & SW_JOINT_LOCAL_AXIS ? sw_quat_rotate(frames[0].rotation, axis) : axis;
    }
    if (!isfinite(sw_v3_length(axis)) || sw_v3_length(axis) == 0.0) {
        return sw_fail(error, SW_INVALID, "a hinge's axis must be finite and not zero");
    }
    for (int side = 0; side < 2; side++) {
        sw_quat_storef(
            sw_quat_mul(sw_quat_inverse(frames[side].rotation), turn_x_to(sw_v3_unit(axis))),
            joint->rotations[side]);
    }
    return SW_OK;
}

sw_status sw_joint_from_def(const sw_bodies *bodies, const sw_joint_def *def, sw_joint_state *joint,
                            sw_error *error)
{
    SW_TRY(check_bodies(bodies, def->bodies, error));
    *joint = (sw_joint_state){.kind = def->kind,
                              .bodies = {def->bodies[0], def->bodies[1]},
                              .breaking_force = def->breaking_force,
                              .stiffness = def->stiffness,
                              .limits = {radians(def->limits[0]), radians(def->limits[1])},
                              .motor_speed = radians(def->motor_speed),
                              .motor_torque = def->motor_torque};
    const sw_frame frames[2] = {frame_of_side(bodies, def->bodies[0]),
                                frame_of_side(bodies, def->bodies[1])};
    const double distance = fix_anchors(frames, def, joint);
    if (def->kind == SW_JOINT_ROPE) {
        joint->length = def->length != 0.0f ? def->length : (float)distance;
    }
    return fix_axis(frames, def, joint, error);
}

/* A saved joint has not passed the tables of commands, and its angles are in radians. */
static const sw_field number_fields[] = {
    {SW_MEMBER(sw_joint_state, length, F32), .max = SW_MAX_ROPE},
    {SW_MEMBER(sw_joint_state, breaking_force, F32), .max = SW_MAX_JOINT_LOAD},
    {SW_MEMBER(sw_joint_state, stiffness, F32), .min = SW_MIN_STIFFNESS, .max = SW_MAX_JOINT_LOAD},
    {SW_MEMBER(sw_joint_state, limits, F32), SW_WITHIN(SW_PI)},
    {SW_MEMBER(sw_joint_state, motor_speed, F32), SW_WITHIN(SW_MAX_MOTOR_SPEED / 180.0 * SW_PI)},
    {SW_MEMBER(sw_joint_state, motor_torque, F32), .max = SW_MAX_JOINT_LOAD},
    {SW_MEMBER(sw_joint_state, winch_length, F32), .max = SW_MAX_ROPE},
    {SW_MEMBER(sw_joint_state, winch_speed, F32), .max = SW_MAX_SPEED},
    {SW_MEMBER(sw_joint_state, winch_force, F32), .max = SW_MAX_JOINT_LOAD},
    {SW_MEMBER(sw_joint_state, force, F32), .max = FLT_MAX},
    {SW_MEMBER(sw_joint_state, loads, F32), SW_WITHIN(FLT_MAX)},
};

static sw_status check_numbers(const sw_joint_state *joint, sw_error *error)
{
    SW_TRY(sw_schema_check(&(sw_schema){SW_SCHEMA(sw_joint_state, number_fields)}, joint, error));
    const bool limited = joint->limits[0] != 0.0f || joint->limits[1] != 0.0f;
    const float winch = joint->winch_length + joint->winch_speed + joint->winch_force;
    if (joint->kind != SW_JOINT_ROPE && joint->length + joint->stiffness + winch > 0.0f) {
        return sw_fail(error, SW_INVALID, "only a rope has a stiffness or a winch");
    }
    if (joint->kind != SW_JOINT_HINGE &&
        (limited || joint->motor_speed != 0.0f || joint->motor_torque != 0.0f)) {
        return sw_fail(error, SW_INVALID, "only a hinge has limits or a motor");
    }
    if (joint->kind == SW_JOINT_ROPE &&
        (joint->length == 0.0f || (joint->winch_speed > 0.0f && joint->winch_length == 0.0f))) {
        return sw_fail(error, SW_INVALID, "a rope's length must be above 0");
    }
    return limited && joint->limits[0] >= joint->limits[1]
               ? sw_fail(error, SW_INVALID, "limits: give two angles, the lower first")
               : SW_OK;
}

static sw_status check_record(const sw_bodies *bodies, const sw_joint_state *joint, sw_error *error)
{
    if ((unsigned)joint->kind > SW_JOINT_ROPE) {
        return sw_fail(error, SW_INVALID, "%u is not a kind of joint", (unsigned)joint->kind);
    }
    SW_TRY(check_bodies(bodies, joint->bodies, error));
    for (int side = 0; side < 2; side++) {
        const sw_quat rotation = sw_quat_loadf(joint->rotations[side]);
        if (!(fabs(sw_quat_dot(rotation, rotation) - 1.0) < 0.01)) {
            return sw_fail(error, SW_INVALID, "a joint's rotation is not of unit length");
        }
        if (!sw_v3_within(sw_v3_load(joint->points[side]),
                          joint->bodies[side] != 0 ? SW_MAX_LEVER : SW_MAX_DISTANCE)) {
            return sw_fail(error, SW_LIMIT,
                           "a joint must be fixed within 10 km of its body; its points are in the "
                           "world's frame unless they are stated as local");
        }
    }
    return check_numbers(joint, error);
}

sw_status sw_joint_set_winch(sw_joint_state *joint, const sw_winch *winch, sw_error *error)
{
    const bool running = winch->speed != 0.0f;
    sw_joint_state wound = *joint;
    wound.winch_length = running ? winch->length : 0.0f;
    wound.winch_speed = running ? winch->speed : 0.0f;
    wound.winch_force = running ? winch->force : 0.0f;
    SW_TRY(check_numbers(&wound, error));
    *joint = wound;
    return SW_OK;
}

sw_status sw_joint_set_motor(sw_joint_state *joint, const sw_motor *motor, sw_error *error)
{
    sw_joint_state driven = *joint;
    driven.motor_speed = radians(motor->speed);
    driven.motor_torque = motor->torque;
    SW_TRY(check_numbers(&driven, error));
    *joint = driven;
    return SW_OK;
}

void sw_joints_move_anchor(sw_joints *joints, sw_joint_state *joint, sw_frame anchor, uint64_t tick)
{
    sw_v3_store(anchor.origin, joint->points[1]);
    sw_quat_storef(sw_quat_unit(anchor.rotation), joint->rotations[1]);
    sw_joint_rehash(joint);
    joints->changed_tick = tick;
}

/* `change` is 1 for a joint that was made and -1 for one that was removed. */
static void note_change(sw_joints *joints, sw_bodies *bodies, const sw_joint_state *joint,
                        int change)
{
    joints->changed_tick = bodies->next_tick;
    for (int side = 0; side < 2 && joint->bodies[side] != 0; side++) {
        const uint32_t slot = SW_SLOT_OF(joint->bodies[side]);
        SW_ASSERT(bodies->slots[slot].id == joint->bodies[side]);
        bodies->meta[slot].joint_count += (uint32_t)change;
        sw_bodies_disturb(bodies, slot);
    }
}

/* Whether two differ only in what a step changes. */
static bool are_alike(const sw_joint_state *a, const sw_joint_state *b)
{
    return a->digest == b->digest &&
           memcmp(&a->length, &b->length,
                  offsetof(sw_joint_state, force) - offsetof(sw_joint_state, length)) == 0;
}

static void replace(sw_joints *joints, sw_bodies *bodies, sw_joint_state *old,
                    sw_joint_state *joint)
{
    if (!old->removed && are_alike(old, joint)) {
        joint->crosses_islands = old->crosses_islands;
        *old = *joint;
        return;
    }
    if (!old->removed) {
        sw_joints_remove(joints, bodies, old);
    }
    joints->removed_count--;
    *old = *joint;
    note_change(joints, bodies, joint, 1);
}

sw_status sw_joints_put(sw_joints *joints, sw_bodies *bodies, const sw_joint_state *joint,
                        sw_error *error)
{
    SW_TRY(check_record(bodies, joint, error));
    if (joint->id == 0 || joint->id > SW_MAX_ID) {
        return sw_fail(error, SW_INVALID, "a joint's ID runs from 1 to below 2^53");
    }
    sw_joint_state hashed = *joint;
    sw_joint_rehash(&hashed);
    const size_t place = SW_LIST_COUNT_UP_TO(*joints, joint->id);
    if (place > 0 && joints->at[place - 1].id == joint->id) {
        replace(joints, bodies, &joints->at[place - 1], &hashed);
        return SW_OK;
    }
    if (joints->count - joints->removed_count >= SW_MAX_JOINTS) {
        return sw_fail(error, SW_LIMIT, "a world holds at most %d joints", SW_MAX_JOINTS);
    }
    if (!SW_LIST_ROOM(*joints, 1)) {
        return sw_fail_memory(error);
    }
    memmove(&joints->at[place + 1], &joints->at[place], (joints->count++ - place) * sizeof hashed);
    joints->at[place] = hashed;
    note_change(joints, bodies, joint, 1);
    return SW_OK;
}

sw_status sw_joints_add(sw_joints *joints, sw_bodies *bodies, const sw_joint_state *joint,
                        sw_error *error)
{
    if (joint->id <= joints->last_id) {
        return sw_fail(error, SW_INVALID, "joint IDs must rise");
    }
    SW_TRY(sw_joints_put(joints, bodies, joint, error));
    joints->last_id = joint->id;
    return SW_OK;
}

sw_joint_state *sw_joints_find(const sw_joints *joints, sw_joint_id id)
{
    sw_joint_state *joint =
        joints->count > 0 ? bsearch(&id, joints->at, joints->count, sizeof *joint, sw_compare_keys)
                          : NULL;
    return joint && !joint->removed ? joint : NULL;
}

void sw_joints_remove(sw_joints *joints, sw_bodies *bodies, sw_joint_state *joint)
{
    SW_ASSERT(!joint->removed);
    joint->removed = true;
    joints->removed_count++;
    note_change(joints, bodies, joint, -1);
}

void sw_joints_remove_from(sw_joints *joints, sw_bodies *bodies, uint32_t slot)
{
    const sw_body_id id = bodies->slots[slot].id;
    for (size_t i = 0; i < joints->count && bodies->meta[slot].joint_count > 0; i++) {
        sw_joint_state *joint = &joints->at[i];
        if (!joint->removed && (joint->bodies[0] == id || joint->bodies[1] == id)) {
            sw_joints_remove(joints, bodies, joint);
        }
    }
}

void sw_joints_compact(sw_joints *joints)
{
    if (joints->removed_count == 0) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < joints->count; i++) {
        if (!joints->at[i].removed) {
            joints->at[kept++] = joints->at[i];
        }
    }
    joints->count = kept;
    joints->removed_count = 0;
}

sw_frame sw_joint_end(const sw_bodies *bodies, const sw_joint_state *joint, int side)
{
    const sw_frame body = frame_of_side(bodies, joint->bodies[side]);
    return (sw_frame){sw_frame_to_world(body, sw_v3_load(joint->points[side])),
                      sw_quat_mul(body.rotation, sw_quat_loadf(joint->rotations[side]))};
}

double sw_hinge_angle(sw_quat first, sw_quat second)
{
    const sw_quat turn = sw_quat_mul(sw_quat_inverse(second), first);
    return 2.0 * SW_TAU * sw_atan2_turns(turn.w < 0.0 ? -turn.x : turn.x, fabs(turn.w));
}

sw_joint sw_joint_describe(const sw_bodies *bodies, const sw_joint_state *joint)
{
    sw_joint described = {.id = joint->id,
                          .bodies = {joint->bodies[0], joint->bodies[1]},
                          .kind = joint->kind,
                          .length = joint->length,
                          .force = joint->force,
                          .crosses_islands = joint->crosses_islands};
    const sw_frame ends[2] = {sw_joint_end(bodies, joint, 0), sw_joint_end(bodies, joint, 1)};
    sw_v3_store(ends[0].origin, described.ends[0]);
    sw_v3_store(ends[1].origin, described.ends[1]);
    if (joint->kind == SW_JOINT_HINGE) {
        described.angle =
            (float)(sw_hinge_angle(ends[0].rotation, ends[1].rotation) * 180.0 / SW_PI);
    }
    return described;
}
