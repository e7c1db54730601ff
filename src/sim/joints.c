#include "sim/joints.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

#include "kernel/bounds.h"
#include "kernel/error.h"

/* Single precision resolves a lever this long to about a millimetre. */
#define MAX_LEVER 1.0e4
#define MAX_ROPE 1.0e5
#define MAX_BREAKING_FORCE 1.0e15

enum { MAX_RECORD_BYTES = 160 };

static sw_frame frame_of_side(const sw_bodies *bodies, sw_body_id id)
{
    return id != 0 ? sw_frame_of(&bodies->states[SW_SLOT_OF(id)])
                   : (sw_frame){.rotation = {0.0, 0.0, 0.0, 1.0}};
}

static bool within(sw_v3 v, double limit)
{
    return fabs(v.x) <= limit && fabs(v.y) <= limit && fabs(v.z) <= limit;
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

sw_status sw_joint_from_def(const sw_bodies *bodies, const sw_joint_def *def, sw_kept_joint *joint,
                            sw_error *error)
{
    SW_TRY(check_bodies(bodies, def->bodies, error));
    const bool rope = def->kind == SW_JOINT_ROPE;
    const sw_v3 ends[2] = {sw_v3_load(def->at), sw_v3_load(rope ? def->to : def->at)};
    if (!within(ends[0], SW_MAX_DISTANCE) || !within(ends[1], SW_MAX_DISTANCE)) {
        return sw_fail(error, SW_INVALID, "a joint's points must be finite and within 1,000 km");
    }
    const sw_v3 axis = def->kind == SW_JOINT_HINGE ? sw_v3_loadf(def->axis) : (sw_v3){1, 0, 0};
    if (!isfinite(sw_v3_length(axis)) || sw_v3_length(axis) == 0.0) {
        return sw_fail(error, SW_INVALID, "a hinge's axis must be finite and not zero");
    }
    *joint = (sw_kept_joint){.kind = def->kind, .breaking_force = def->breaking_force};
    for (int side = 0; side < 2; side++) {
        const sw_frame body = frame_of_side(bodies, def->bodies[side]);
        joint->bodies[side] = def->bodies[side];
        sw_v3_store(sw_frame_to_local(body, ends[side]), joint->points[side]);
        sw_quat_storef(sw_quat_mul(sw_quat_inverse(body.rotation), turn_x_to(sw_v3_unit(axis))),
                       joint->rotations[side]);
    }
    if (rope) {
        joint->length = def->length != 0.0f ? def->length : (float)sw_v3_distance(ends[0], ends[1]);
    }
    return SW_OK;
}

static sw_status check_record(const sw_bodies *bodies, const sw_kept_joint *joint, sw_error *error)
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
        if (!within(sw_v3_load(joint->points[side]),
                    joint->bodies[side] != 0 ? MAX_LEVER : SW_MAX_DISTANCE)) {
            return sw_fail(error, SW_LIMIT,
                           "a joint must be fixed within 10 km of its body; its points are in the "
                           "world's frame, not the body's");
        }
    }
    if (joint->kind == SW_JOINT_ROPE && !(joint->length > 0.0f && joint->length <= MAX_ROPE)) {
        return sw_fail(error, SW_INVALID, "a rope's length must be above 0 and at most 100 km");
    }
    if (!(joint->breaking_force >= 0.0f && joint->breaking_force <= MAX_BREAKING_FORCE)) {
        return sw_fail(error, SW_INVALID, "a breaking force must be from 0 (never) to %g N",
                       MAX_BREAKING_FORCE);
    }
    return SW_OK;
}

static uint64_t digest_of(const sw_kept_joint *joint)
{
    uint8_t bytes[MAX_RECORD_BYTES];
    sw_writer writer = {.bytes = bytes, .capacity = sizeof bytes}; /* never has to grow */
    sw_joint_write(joint, &writer);
    return XXH3_64bits(bytes, writer.size);
}

static void count_on_bodies(sw_bodies *bodies, const sw_kept_joint *joint, int change,
                            uint64_t tick)
{
    for (int side = 0; side < 2 && joint->bodies[side] != 0; side++) {
        const uint32_t slot = SW_SLOT_OF(joint->bodies[side]);
        bodies->ledgers[slot].joint_count += (uint32_t)change;
        bodies->slots[slot].disturbed_tick = tick;
    }
}

sw_status sw_joints_add(sw_joints *joints, sw_bodies *bodies, const sw_kept_joint *joint,
                        uint64_t tick, sw_error *error)
{
    SW_TRY(check_record(bodies, joint, error));
    if (joint->id <= joints->last_id || joint->id > SW_MAX_ID) {
        return sw_fail(error, SW_INVALID, "joint IDs must rise, and stay below 2^53");
    }
    if (joints->count - joints->removed_count >= SW_MAX_JOINTS) {
        return sw_fail(error, SW_LIMIT, "a world holds at most %d joints", SW_MAX_JOINTS);
    }
    if (!SW_LIST_PUSH(*joints, *joint)) {
        return sw_fail_memory(error);
    }
    joints->at[joints->count - 1].digest = digest_of(joint);
    joints->last_id = joint->id;
    joints->changed_tick = tick;
    count_on_bodies(bodies, joint, 1, tick);
    return SW_OK;
}

static int compare_id(const void *key, const void *item)
{
    const sw_joint_id id = *(const sw_joint_id *)key;
    const sw_kept_joint *joint = item;
    return (id > joint->id) - (id < joint->id);
}

sw_kept_joint *sw_joints_find(const sw_joints *joints, sw_joint_id id)
{
    sw_kept_joint *joint = joints->count > 0
                               ? bsearch(&id, joints->at, joints->count, sizeof *joint, compare_id)
                               : NULL;
    return joint && !joint->removed ? joint : NULL;
}

void sw_joints_remove(sw_joints *joints, sw_bodies *bodies, sw_kept_joint *joint, uint64_t tick)
{
    joint->removed = true;
    joints->removed_count++;
    joints->changed_tick = tick;
    count_on_bodies(bodies, joint, -1, tick);
}

void sw_joints_remove_from(sw_joints *joints, sw_bodies *bodies, uint32_t slot, uint64_t tick)
{
    const sw_body_id id = bodies->slots[slot].id;
    for (size_t i = 0; i < joints->count && bodies->ledgers[slot].joint_count > 0; i++) {
        sw_kept_joint *joint = &joints->at[i];
        if (!joint->removed && (joint->bodies[0] == id || joint->bodies[1] == id)) {
            sw_joints_remove(joints, bodies, joint, tick);
        }
    }
}

void sw_joints_sweep(sw_joints *joints)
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

sw_frame sw_joint_end(const sw_bodies *bodies, const sw_kept_joint *joint, int side)
{
    const sw_frame body = frame_of_side(bodies, joint->bodies[side]);
    return (sw_frame){sw_frame_to_world(body, sw_v3_load(joint->points[side])),
                      sw_quat_mul(body.rotation, sw_quat_loadf(joint->rotations[side]))};
}

void sw_joint_write(const sw_kept_joint *joint, sw_writer *writer)
{
    sw_write_varint(writer, joint->id);
    sw_write_uint(writer, joint->kind, 1);
    for (int side = 0; side < 2; side++) {
        sw_write_varint(writer, joint->bodies[side]);
        sw_write_f64s(writer, joint->points[side], 3);
        sw_write_f32s(writer, joint->rotations[side], 4);
    }
    sw_write_f32s(writer, &joint->length, 1);
    sw_write_f32s(writer, &joint->breaking_force, 1);
}

void sw_joint_read(sw_reader *reader, sw_kept_joint *joint)
{
    *joint = (sw_kept_joint){.id = sw_read_varint(reader)};
    joint->kind = (sw_joint_kind)sw_read_uint(reader, 1);
    for (int side = 0; side < 2; side++) {
        joint->bodies[side] = sw_read_varint(reader);
        sw_read_f64s(reader, joint->points[side], 3);
        sw_read_f32s(reader, joint->rotations[side], 4);
    }
    sw_read_f32s(reader, &joint->length, 1);
    sw_read_f32s(reader, &joint->breaking_force, 1);
}
