/* Events and joints. */
#include "client/replica/replica.h"
#include "kernel/array.h"
#include "kernel/bounds.h"

enum { MAX_COMING_EVENTS = 16384 };

/* Around the start and the end of a run, the server and the client's own steps both tell of it. */
static bool already_told(const sw_replica *replica, const sw_event *event)
{
    sw_known_body *body = event->kind <= SW_EVENT_WAKE ? sw_body_known(replica, event->body) : NULL;
    if (!body) {
        return false;
    }
    if (event->tick <= body->event_ticks[event->kind]) {
        return true;
    }
    body->event_ticks[event->kind] = event->tick;
    return false;
}

void sw_take_event(sw_replica *replica, const sw_event *event)
{
    if (event->kind > SW_EVENT_CANNOT_FLOAT || already_told(replica, event)) {
        return;
    }
    const size_t count = replica->coming_count + 1;
    if (count > MAX_COMING_EVENTS ||
        !SW_RESERVE(replica->coming, replica->coming_capacity, count) ||
        !SW_RESERVE(replica->events, replica->event_capacity, count)) {
        replica->totals.events_dropped++;
        return;
    }
    replica->coming[replica->coming_count++] = *event;
}

void sw_release_events(sw_replica *replica)
{
    size_t kept = 0;
    replica->event_count = 0;
    for (size_t i = 0; i < replica->coming_count; i++) {
        const sw_event event = replica->coming[i];
        if ((double)event.tick <= replica->render) {
            replica->events[replica->event_count++] = event;
        } else {
            replica->coming[kept++] = event;
        }
    }
    replica->coming_count = kept;
}

const sw_event *sw_replica_events(const sw_replica *replica, size_t *count)
{
    *count = replica->event_count;
    return replica->events;
}

/* The index of the first joint whose ID is not below `id`. */
static size_t joint_place(const sw_replica *replica, sw_joint_id id)
{
    size_t low = 0;
    for (size_t high = replica->joint_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (replica->joints[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void sw_take_joint(sw_replica *replica, const sw_joint_record *joint)
{
    const size_t at = joint_place(replica, joint->id);
    const size_t after = replica->joint_count - at;
    const bool known = after > 0 && replica->joints[at].id == joint->id;
    if (joint->gone && known) {
        memmove(&replica->joints[at], &replica->joints[at + 1], (after - 1) * sizeof *joint);
        replica->joint_count--;
    } else if (!joint->gone && !known && replica->joint_count < 2 * SW_MAX_JOINTS) {
        if (!SW_RESERVE(replica->joints, replica->joint_capacity, replica->joint_count + 1)) {
            replica->session.starved = true;
            return;
        }
        memmove(&replica->joints[at + 1], &replica->joints[at], after * sizeof *joint);
        replica->joints[at] = *joint;
        replica->joint_count++;
    }
}

static bool draw_joint(const sw_replica *replica, const sw_joint_record *joint, sw_drawn_joint *out)
{
    *out = (sw_drawn_joint){.id = joint->id, .kind = joint->kind, .length = joint->length};
    for (int end = 0; end < 2; end++) {
        sw_v3 point = sw_v3_load(joint->anchors[end]);
        if (joint->bodies[end] != 0) {
            const sw_known_body *body = sw_body_known(replica, joint->bodies[end]);
            if (!body || !sw_body_is_drawn(replica, body)) {
                return false;
            }
            const sw_pose pose = sw_drawn_pose(replica, body);
            point = sw_v3_add(pose.position, sw_quat_rotate(pose.rotation, point));
        }
        out->bodies[end] = joint->bodies[end];
        sw_v3_store(point, out->ends[end]);
    }
    return true;
}

bool sw_replica_next_joint(const sw_replica *replica, size_t *cursor, sw_drawn_joint *joint)
{
    while (*cursor < replica->joint_count) {
        if (draw_joint(replica, &replica->joints[(*cursor)++], joint)) {
            return true;
        }
    }
    return false;
}
