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
}

void sw_take_joint(sw_replica *replica, uint64_t tick, const sw_joint_record *record)
{
    const size_t at = record->id > 0 ? SW_LIST_COUNT_UP_TO(replica->joints, record->id - 1) : 0;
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

static bool draw_joint(const sw_replica *replica, const sw_known_joint *known, sw_drawn_joint *out)
{
    const sw_joint_record *joint = &known->record;
    *out = (sw_drawn_joint){
        .id = joint->id, .kind = joint->kind, .length = drawn_length(replica, known)};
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
