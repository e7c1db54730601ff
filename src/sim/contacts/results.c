/* What the solver found, into the tables of bodies and joints. */
#include <string.h>

#include "sim/contacts/graph.h"

static void keep_still(const sw_step_job *job)
{
    const uint8_t mode = job->to->mode;
    *job->to = *job->from;
    job->to->mode = mode;
    memset(job->to->velocity, 0, sizeof job->to->velocity);
    memset(job->to->spin, 0, sizeof job->to->spin);
}

/* A body that nothing pushed is left with the kernel's result, bit for bit. */
static void move_bodies(void *user, size_t first, size_t end)
{
    sw_contacts *contacts = user;
    for (size_t i = first; i < end; i++) {
        sw_contact_body *body = &contacts->bodies.at[i];
        const uint32_t slot = SW_SLOT_OF(body->id);
        const sw_step_job job = sw_bodies_job(contacts->sim.bodies, slot);
        if (!body->dynamic || sw_step_is_lost(job.report)) {
            continue;
        }
        if (!body->awake) {
            keep_still(&job);
        } else {
            sw_count_rest(contacts, body);
            if (!sw_contact_body_was_moved(body)) {
                continue;
            }
            sw_step_replace_motion(&job, body->end, body->end_velocity);
        }
        contacts->sim.bodies->slots[slot].touching = body->pushed || !body->awake;
        sw_bodies_disturb(contacts->sim.bodies, slot);
    }
}

static void set_length(sw_contacts *contacts, sw_joint_state *joint, double length)
{
    if (joint->length != (float)length) {
        joint->length = (float)length;
        contacts->sim.joints->changed_tick = contacts->step.tick + 1;
    }
}

/* Nothing pulls on an idle joint, but its winch still runs. */
static void leave_idle(sw_contacts *contacts, sw_joint_state *joint)
{
    const double most = joint->winch_speed / contacts->tick_rate;
    set_length(contacts, joint,
               joint->length + sw_clamp((double)joint->winch_length - joint->length, -most, most));
    joint->force = 0.0F;
    memset(joint->loads, 0, sizeof joint->loads);
}

static void break_joint(sw_contacts *contacts, sw_joint_state *joint, const sw_graph_joint *from)
{
    sw_event event = {.kind = SW_EVENT_JOINT_BROKEN, .body = joint->bodies[0], .joint = joint->id};
    sw_v3_store(sw_joint_end(contacts->sim.bodies, joint, 0).origin, event.position);
    sw_events_add(contacts->sim.events, event);
    sw_joints_remove(contacts->sim.joints, contacts->sim.bodies, joint);
    for (int side = 0; side < 2 && from->bodies[side] != SW_NONE; side++) {
        contacts->bodies.at[from->bodies[side]].rest = 0;
    }
}

static bool is_finite(const sw_solver_joint *joint)
{
    double sum = joint->length + joint->greatest_force;
    for (int i = 0; i < SW_JOINT_LOADS; i++) {
        sum += joint->loads[i];
    }
    return isfinite(sum);
}

/* A joint that crosses islands was solved twice unless they merged, and carries the greater force.
 */
static void take_joint(sw_contacts *contacts, sw_joint_state *joint, const sw_graph_joint *copies)
{
    const sw_contact_body *bodies = contacts->bodies.at;
    const sw_solver_joint *solved = &copies[0].solved;
    const sw_solver_joint *other = &copies[copies->ghosts[1]].solved;
    if (!bodies[copies->bodies[!bodies[copies->bodies[0]].dynamic]].awake) {
        return;
    }
    if (!is_finite(solved) || !is_finite(other)) {
        leave_idle(contacts, joint);
        return;
    }
    set_length(contacts, joint, solved->length);
    joint->force = (float)sw_max(solved->greatest_force, other->greatest_force);
    memcpy(joint->loads, solved->loads, sizeof joint->loads);
    if (solved->broken || other->broken) {
        break_joint(contacts, joint, copies);
    }
}

void sw_graph_apply(sw_contacts *contacts)
{
    sw_workers_run_chunks(contacts->sim.workers, contacts->bodies.count, move_bodies, contacts);
    size_t next = 0;
    for (uint32_t i = 0; i < contacts->sim.joints->count; i++) {
        const size_t first = next;
        while (next < contacts->joints.count && contacts->joints.at[next].index == i) {
            next++;
        }
        if (next > first) {
            take_joint(contacts, &contacts->sim.joints->at[i], &contacts->joints.at[first]);
        } else {
            leave_idle(contacts, &contacts->sim.joints->at[i]);
        }
    }
}
