/* Constraints that contradict each other, as where a winch hauls bodies into a wedge, have no
 * solution, and the solver's may then hold far more energy than anything gave it. The island
 * takes such a substep as one lump instead, which keeps its momentum and suits every constraint
 * between its bodies. */
#include "kernel/bounds.h"
#include "kernel/island/run.h"

#define SUSPICIOUS_BLOW 30.0 /* m/s, below which the energy is not worked out */
#define MARGIN 4.0           /* by which the bound on the energy must be passed */

/* Contacts that oppose each other can build up impulses without end, whose rounding alone then
 * moves their bodies. No true impulse is this many times the most momentum that they can have. */
#define ABSURD_IMPULSE 20.0

static bool has_absurd_impulse(const sw_workspace *work)
{
    double greatest = 0.0, mass = 0.0;
    SW_LIST_EACH (const sw_solver_contact, contact, work->contacts) {
        greatest = sw_max(greatest, contact->impulse);
    }
    const double needed = greatest / (ABSURD_IMPULSE * SW_MAX_SPEED);
    for (size_t i = 1; i < work->bodies.count && mass < needed; i++) {
        const sw_inertia *inertia = work->bodies.at[i].inertia;
        mass += inertia ? sw_greatest_mass(inertia) : 0.0;
    }
    return mass < needed;
}

static bool has_hard_blow(const sw_island_run *run)
{
    const sw_workspace *work = run->work;
    for (uint32_t i = 1; i <= run->island->count[SW_BODIES]; i++) {
        const sw_stepped_body *stepped = &work->stepped.at[i];
        const sw_twist blow = sw_twist_along(work->bodies.at[i].velocity, stepped->expected, -1.0);
        const sw_v3 swing = sw_v3_scale(blow.angular, stepped->radius);
        if (sw_v3_dot(blow.linear, blow.linear) + sw_v3_dot(swing, swing) >
            SUSPICIOUS_BLOW * SUSPICIOUS_BLOW) {
            return true;
        }
    }
    return false;
}

/* The greatest speed at which a winch, a motor or a body from outside drives any point. A
 * ghost's present speed would not do, since it may be running away too. */
static double driving_speed(const sw_island_run *run)
{
    const sw_workspace *work = run->work;
    double most = 0.0;
    for (size_t i = 1 + run->island->count[SW_BODIES]; i < work->bodies.count; i++) {
        most = sw_max(most, work->stepped.at[i].driving_speed);
    }
    SW_LIST_EACH (const sw_solver_joint, joint, work->joints) {
        most =
            sw_max(most, joint->winch_speed + fabsf(joint->motor_speed) * sw_run_lever(run, joint));
    }
    return most;
}

/* Twice its energy. A stated inertia that no mass within its radius could have counts as less,
 * as it does in the bound. */
static double energy_of(const sw_solver_body *body, double radius)
{
    const sw_inertia *inertia = body->inertia;
    const sw_quat axes = sw_quat_mul(body->frame.rotation, sw_quat_loadf(inertia->axes));
    double spin[3], square = sw_v3_dot(body->velocity.linear, body->velocity.linear);
    sw_v3_store(sw_quat_unrotate(axes, body->velocity.angular), spin);
    for (int k = 0; k < 3; k++) {
        square += spin[k] * spin[k] * sw_min(inertia->moments[k], radius * radius);
    }
    return inertia->mass * square;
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
    const bool absurd = has_absurd_impulse(run->work);
    if (!absurd && !has_hard_blow(run)) {
        return;
    }
    sw_workspace *work = run->work;
    const uint32_t count = run->island->count[SW_BODIES];
    double mass = 0.0, energy = 0.0;
    sw_v3 momentum = {0};
    for (uint32_t i = 1; i <= count; i++) {
        const sw_solver_body *body = &work->bodies.at[i];
        mass += body->inertia->mass;
        energy += energy_of(body, sw_run_body(run, i - 1)->model->radius);
        momentum = sw_v3_along(momentum, work->stepped.at[i].expected.linear, body->inertia->mass);
    }
    if (!absurd && energy <= MARGIN * energy_bound(run)) {
        return;
    }
    for (uint32_t i = 1; i <= count; i++) {
        sw_solver_body *body = &work->bodies.at[i];
        body->velocity = body->motion = (sw_twist){.linear = sw_v3_scale(momentum, 1.0 / mass)};
        body->pushed = true;
    }
    for (size_t i = 1 + count; i < work->bodies.count; i++) {
        work->bodies.at[i].velocity = work->bodies.at[i].motion = work->stepped.at[i].expected;
    }
    forget_forces(work);
}
