/* Constraints that contradict each other, as where a winch hauls bodies into a wedge, have no
 * solution, and the solver's may then hold far more energy than anything gave it. The island
 * takes such a substep as one lump instead, which keeps its momentum and suits every constraint
 * between its bodies. */
#include "kernel/island/run.h"

#define SUSPICIOUS_BLOW 30.0 /* m/s, below which the energy is not worked out */
#define MARGIN 4.0           /* by which the bound on the energy must be passed */

static bool has_hard_blow(const sw_island_run *run)
{
    const sw_workspace *work = run->work;
    for (uint32_t i = 1; i <= run->island->count[SW_BODIES]; i++) {
        const sw_v3 blow =
            sw_v3_sub(work->bodies.at[i].velocity.linear, work->stepped.at[i].expected.linear);
        if (sw_v3_dot(blow, blow) > SUSPICIOUS_BLOW * SUSPICIOUS_BLOW) {
            return true;
        }
    }
    return false;
}

/* The greatest speed at which a winch, a motor or a body from outside drives any point. */
static double driving_speed(const sw_island_run *run)
{
    const sw_workspace *work = run->work;
    double most = 0.0;
    for (size_t i = 1 + run->island->count[SW_BODIES]; i < work->bodies.count; i++) {
        most = sw_max(most,
                      sw_twist_top_speed(work->stepped.at[i].expected, work->stepped.at[i].radius));
    }
    SW_LIST_EACH (const sw_solver_joint, joint, work->joints) {
        most =
            sw_max(most, joint->winch_speed + fabsf(joint->motor_speed) * sw_run_lever(run, joint));
    }
    return most;
}

/* Twice the energy that the island began its tick with, or that can have been put into it. */
static double energy_bound(const sw_island_run *run)
{
    const double driven = driving_speed(run);
    double sum = 0.0;
    for (uint32_t i = 0; i < run->island->count[SW_BODIES]; i++) {
        const sw_contact_body *body = sw_run_body(run, i);
        const double speed = driven + sw_twist_top_speed(body->velocity, body->model->radius) +
                             sw_twist_top_speed(body->load, body->model->radius);
        sum += sw_greatest_mass(&body->inertia) * speed * speed;
    }
    SW_LIST_EACH (const sw_solver_joint, joint, run->work->joints) {
        sum += 2.0 * sw_solver_stored_energy(&run->work->solver, joint);
    }
    return sum;
}

static void forget_forces(sw_workspace *work)
{
    SW_LIST_EACH (sw_solver_contact, contact, work->contacts) {
        memset(contact->patch.forces, 0, sizeof contact->patch.forces);
        memset(contact->patch.friction, 0, sizeof contact->patch.friction);
        contact->patch.torque = contact->impulse = 0.0F;
    }
    SW_LIST_EACH (sw_solver_joint, joint, work->joints) {
        memset(joint->loads, 0, sizeof joint->loads);
    }
}

void sw_run_stop_runaway(const sw_island_run *run)
{
    if (!has_hard_blow(run)) {
        return;
    }
    sw_workspace *work = run->work;
    const uint32_t count = run->island->count[SW_BODIES];
    double mass = 0.0, energy = 0.0;
    sw_v3 momentum = {0};
    for (uint32_t i = 1; i <= count; i++) {
        const sw_solver_body *body = &work->bodies.at[i];
        mass += body->inertia->mass;
        energy += body->inertia->mass * sw_v3_dot(body->velocity.linear, body->velocity.linear);
        momentum = sw_v3_along(momentum, work->stepped.at[i].expected.linear, body->inertia->mass);
    }
    if (energy <= MARGIN * energy_bound(run)) {
        return;
    }
    for (uint32_t i = 1; i <= count; i++) {
        sw_solver_body *body = &work->bodies.at[i];
        body->velocity = body->motion = (sw_twist){.linear = sw_v3_scale(momentum, 1.0 / mass)};
        body->pushed = true;
    }
    forget_forces(work);
}
