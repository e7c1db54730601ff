/* The joints in view. */
#include "client/replica/replica.h"
#include "kernel/bounds.h"
#include "kernel/sort.h"

/* A length that has changed moves evenly from what was drawn to what the snapshot said. */
static float drawn_length(const sw_replica *replica, const sw_known_joint *joint)
{
    if (replica->render >= joint->length_tick) {
        return joint->record.length;
    }
    const double share =
        (replica->render - joint->earlier_tick) / (joint->length_tick - joint->earlier_tick);
    return (float)(joint->earlier_length + share * (joint->record.length - joint->earlier_length));
}

/* An anchor on the world jumps when its body is drawn to. */
static const double *drawn_anchor(const sw_replica *replica, const sw_known_joint *joint, int end)
{
    return end == 1 && replica->render < joint->anchor_tick ? joint->earlier_anchor
                                                            : joint->record.anchors[end];
}

static void update_joint(const sw_replica *replica, sw_known_joint *joint, uint64_t tick,
                         const sw_joint_record *record)
{
    if (record->length != joint->record.length) {
        joint->earlier_length = drawn_length(replica, joint);
        joint->earlier_tick = replica->render;
        joint->length_tick = (double)tick;
    }
    if (memcmp(record->anchors[1], joint->record.anchors[1], sizeof record->anchors[1]) != 0) {
        memmove(joint->earlier_anchor, drawn_anchor(replica, joint, 1),
                sizeof joint->earlier_anchor);
        joint->anchor_tick = (double)tick;
    }
    joint->record = *record;
    joint->inherited = false;
}

void sw_take_joint(sw_replica *replica, uint64_t tick, const sw_joint_record *record)
{
    const size_t at = record->id > 0 ? SW_LIST_COUNT_UP_TO(replica->joints, record->id - 1) : 0;
    const sw_joint_record *named =
        at < replica->joints.count && record->gone ? &replica->joints.at[at].record : record;
    for (int end = 0; end < 2; end++) {
        const sw_known_body *body = sw_body_known(replica, named->bodies[end]);
        if (body) {
            sw_steering_invalidate(replica, body);
        }
    }
    const size_t after = replica->joints.count - at;
    const bool known = after > 0 && replica->joints.at[at].record.id == record->id;
    if (known && record->gone) {
        memmove(&replica->joints.at[at], &replica->joints.at[at + 1],
                (after - 1) * sizeof *replica->joints.at);
        replica->joints.count--;
    } else if (known) {
        update_joint(replica, &replica->joints.at[at], tick, record);
    } else if (!record->gone && replica->joints.count < 2 * SW_MAX_JOINTS) {
        if (!SW_LIST_ROOM(replica->joints, 1)) {
            replica->session.out_of_memory = true;
            return;
        }
        memmove(&replica->joints.at[at + 1], &replica->joints.at[at],
                after * sizeof *replica->joints.at);
        replica->joints.at[at] = (sw_known_joint){.record = *record};
        replica->joints.count++;
    }
}

static void load_rotation(const float given[4], float rotation[4])
{
    const sw_quat q = sw_quat_loadf(given);
    sw_quat_storef(sw_quat_dot(q, q) > 0.5 ? sw_quat_unit(q) : (sw_quat){.w = 1.0}, rotation);
}

sw_joint_state sw_joint_at(const sw_replica *replica, const sw_known_joint *joint, uint64_t tick)
{
    const sw_joint_record *record = &joint->record;
    const sw_joint_gear *gear = &record->gear;
    sw_joint_state state = {.id = record->id,
                            .kind = record->kind,
                            .bodies = {record->bodies[0], record->bodies[1]},
                            .breaking_force = gear->breaking_force,
                            .stiffness = gear->stiffness,
                            .limits = {gear->limits[0], gear->limits[1]},
                            .motor_speed = gear->motor_speed,
                            .motor_torque = gear->motor_torque,
                            .winch_length = gear->winch_length,
                            .winch_speed = gear->winch_speed,
                            .winch_force = gear->winch_force};
    memcpy(state.points, record->anchors, sizeof state.points);
    load_rotation(gear->rotations[0], state.rotations[0]);
    load_rotation(gear->rotations[1], state.rotations[1]);
    /* An older server does not say how a hinge or a weld is turned, so only their points hold. */
    if (record->kind != SW_JOINT_ROPE && !record->geared) {
        state.kind = SW_JOINT_BALL;
    }
    /* A record can be newer than the state of a body that runs. */
    const double early = sw_max(joint->length_tick - (double)tick, 0.0) / replica->tick_rate;
    const double wound =
        gear->winch_length == record->length
            ? 0.0
            : copysign(gear->winch_speed * early, gear->winch_length - record->length);
    state.length = (float)sw_max(record->length - wound, 1.0 / SW_STEPS_PER_METRE);
    return state;
}

static bool draw_joint(const sw_replica *replica, const sw_known_joint *known, sw_drawn_joint *out)
{
    const sw_joint_record *joint = &known->record;
    const sw_predicted_joint *predicted =
        joint->gear.winch_speed > 0.0F ? sw_joint_predicted(replica, joint->id) : NULL;
    *out = (sw_drawn_joint){.id = joint->id,
                            .kind = joint->kind,
                            .length =
                                predicted ? predicted->state.length : drawn_length(replica, known)};
    for (int end = 0; end < 2; end++) {
        sw_v3 point = sw_v3_load(drawn_anchor(replica, known, end));
        if (joint->bodies[end] != 0) {
            const sw_known_body *body = sw_body_known(replica, joint->bodies[end]);
            if (!body || !sw_body_is_drawn(replica, body)) {
                return false;
            }
            point = sw_frame_to_world(sw_drawn_pose(replica, body), point);
        }
        out->bodies[end] = joint->bodies[end];
        sw_v3_store(point, out->ends[end]);
    }
    return true;
}

bool sw_replica_next_joint(const sw_replica *replica, size_t *cursor, sw_drawn_joint *joint)
{
    while (*cursor < replica->joints.count) {
        if (draw_joint(replica, &replica->joints.at[(*cursor)++], joint)) {
            return true;
        }
    }
    return false;
}
