#include "sim/contacts/contacts.h"

#include <stdlib.h>

#include "kernel/body/state.h"
#include "kernel/error.h"
#include "sim/contacts/ropes.h"
#include "sim/contacts/strain.h"

/* The solver forgets at every multiple of this many seconds of ticks, whether or not anything is
 * recording. Those are the ticks from which a saved state gives every later hash. */
#define FORGET_SECONDS 10

#define MAX_JOINT_FORCE 1.0e16 /* above any breaking force, and far from overflow */

struct sw_contacts {
    sw_solver *solver;
    sw_gathering gathering;
    sw_strain strain;
    SW_LIST_OF(sw_contact) touches;
    bool touches_fetched;
};

sw_contacts *sw_contacts_create(const sw_world *world)
{
    sw_contacts *contacts = calloc(1, sizeof *contacts);
    if (!contacts) {
        return NULL;
    }
    contacts->solver = sw_solver_create(sw_world_tick_rate(world));
    if (!contacts->solver) {
        free(contacts);
        return NULL;
    }
    return contacts;
}

void sw_contacts_destroy(sw_contacts *contacts)
{
    if (!contacts) {
        return;
    }
    sw_solver_destroy(contacts->solver);
    sw_gathering_free(&contacts->gathering);
    sw_strain_free(&contacts->strain);
    free(contacts->touches.at);
    free(contacts);
}

static void take_push(sw_sim *sim, const sw_step *step, uint32_t slot, const sw_solver_solid *solid)
{
    const sw_step_job job = sw_bodies_job(&sim->bodies, slot);
    sw_step_with_velocities(step, &job, solid->body.velocity, solid->body.spin);
    if (sw_v3_dot(solid->shift, solid->shift) > 0.0) {
        sw_v3_store(sw_v3_add(sw_v3_load(job.to->position), solid->shift), job.to->position);
        if (sw_state_check(job.to, NULL) != SW_OK) {
            job.report->events |= 1U << SW_EVENT_LOST;
        }
    }
    sim->bodies.slots[slot].touching = true;
    sw_sim_disturb(sim, slot);
}

/* A body that nothing pushed is left with the kernel's result, bit for bit. */
static void take_pushes(void *user, size_t first, size_t end)
{
    sw_sim *sim = user;
    const sw_gathering *gathering = &sim->contacts->gathering;
    const sw_step step = sw_sim_next_step(sim);
    for (size_t i = first; i < end; i++) {
        const sw_source source = gathering->sources.at[i];
        if (gathering->problem.solids.at[i].pushed && !source.ghost) {
            take_push(sim, &step, SW_SLOT_OF(source.id), &gathering->problem.solids.at[i]);
        }
    }
}

/* A joint that crosses islands is solved twice, and carries the greater of the two. */
static void note_impulse(sw_sim *sim, uint32_t joint, double impulse)
{
    float *force = &sim->joints.at[joint].force;
    *force = (float)sw_min(sw_max(impulse * sim->settings->tick_rate, *force), MAX_JOINT_FORCE);
}

static bool measure_joints(sw_sim *sim)
{
    sw_contacts *contacts = sim->contacts;
    const sw_gathering *gathering = &contacts->gathering;
    const sw_problem *problem = &gathering->problem;
    if (problem->links.count > 0 && !sw_strain_solve(&contacts->strain, problem)) {
        return false;
    }
    for (size_t i = 0; i < sim->joints.count; i++) {
        sim->joints.at[i].force = 0.0f;
    }
    for (size_t i = 0; i < problem->links.count; i++) {
        note_impulse(sim, gathering->link_joints.at[i],
                     sw_strain_impulse(&contacts->strain, &problem->links.at[i]));
    }
    for (size_t i = 0; i < gathering->ropes.count; i++) {
        note_impulse(sim, gathering->ropes.at[i].joint, gathering->ropes.at[i].impulse);
    }
    return true;
}

static void break_joints(sw_sim *sim)
{
    for (size_t i = 0; i < sim->joints.count; i++) {
        sw_kept_joint *joint = &sim->joints.at[i];
        if (joint->breaking_force > 0.0f && joint->force > joint->breaking_force) {
            sw_event event = {
                .kind = SW_EVENT_JOINT_BROKEN, .body = joint->bodies[0], .joint = joint->id};
            sw_v3_store(sw_joint_end(&sim->bodies, joint, 0).origin, event.position);
            sw_sim_report(sim, event);
            sw_joints_remove(&sim->joints, &sim->bodies, joint, sim->tick + 1);
        }
    }
}

sw_status sw_contacts_solve(sw_sim *sim, sw_error *error)
{
    sw_contacts *contacts = sim->contacts;
    sw_problem *problem = &contacts->gathering.problem;
    const uint64_t rate = sim->settings->tick_rate;
    contacts->touches_fetched = false;
    if (!sw_gather(&contacts->gathering, sim)) {
        return sw_fail_memory(error);
    }
    sw_ropes_pull(&contacts->gathering, 1.0 / (double)rate);
    SW_TRY(sw_solver_solve(contacts->solver, problem, sim->workers, error));
    sw_workers_run_chunks(sim->workers, problem->solids.count, take_pushes, sim);
    if (!measure_joints(sim)) {
        return sw_fail_memory(error);
    }
    break_joints(sim);
    if ((sim->tick + 1) % (FORGET_SECONDS * rate) == 0) {
        sw_solver_forget(contacts->solver);
    }
    sim->stats.bodies_in_solver = contacts->gathering.body_count;
    return SW_OK;
}

static void keep_touch(void *user, const sw_touch *touch)
{
    sw_contacts *contacts = user;
    const sw_source *sources = contacts->gathering.sources.at;
    const bool swap = sources[touch->solids[0]].id == 0;
    sw_contact contact = {
        .bodies = {sources[touch->solids[swap]].id, sources[touch->solids[!swap]].id},
        .force = (float)touch->force};
    sw_v3_store(touch->position, contact.position);
    sw_v3_storef(sw_v3_scale(touch->normal, swap ? -1.0 : 1.0), contact.normal);
    contacts->touches_fetched &= SW_LIST_PUSH(contacts->touches, contact);
}

const sw_contact *sw_sim_contacts(const sw_sim *sim, size_t *count)
{
    sw_contacts *contacts = sim->contacts;
    if (!contacts->touches_fetched) {
        contacts->touches.count = 0;
        contacts->touches_fetched = true;
        sw_solver_visit_touches(contacts->solver, keep_touch, contacts);
    }
    *count = contacts->touches.count;
    return contacts->touches.at;
}

bool sw_sim_can_save(const sw_sim *sim)
{
    return !sw_solver_remembers(sim->contacts->solver);
}

const char *sw_sim_solver_build(void)
{
    return sw_solver_build();
}
