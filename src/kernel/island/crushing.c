/* A kinematic body pushes hard enough to stop or carry its whole island, and no harder. So what it
 * squeezes against a wall stays out of the wall, and it is the kinematic body that goes through.
 * A joint to it pulls no harder either, and opens. */
#include "kernel/island/run.h"

#define HARDEST_PUSH 200.0 /* m/s^2 */

double sw_greatest_mass(const sw_inertia *inertia)
{
    double least = inertia->inverse_root[0][0];
    for (int k = 1; k < 3; k++) {
        least = sw_min(least, inertia->inverse_root[k][k]);
    }
    return 1.0 / (least * least);
}

void sw_run_sum_momentum(const sw_island_run *run)
{
    sw_workspace *work = run->work;
    work->mass = work->momentum = 0.0;
    for (uint32_t i = 0; i < run->island->count[SW_BODIES]; i++) {
        const sw_contact_body *body = sw_run_body(run, i);
        const double mass = sw_greatest_mass(&body->inertia);
        work->mass += mass;
        work->momentum += mass * sw_twist_top_speed(sw_twist_along(body->velocity, body->load, 1.0),
                                                    body->model->radius);
    }
}

static double most_between(const sw_workspace *work, const uint32_t bodies[2], double duration)
{
    const uint32_t index = bodies[work->bodies.at[bodies[0]].inertia != NULL];
    const sw_solver_body *pusher = &work->bodies.at[index];
    const double speed = pusher->inertia
                             ? 0.0
                             : sw_twist_top_speed(pusher->velocity, work->stepped.at[index].radius);
    return speed > 0.0 ? 2.0 * work->momentum + work->mass * (2.0 * speed + HARDEST_PUSH * duration)
                       : INFINITY;
}

double sw_run_most_impulse(const sw_island_run *run, const sw_contact_pair *pair, double duration)
{
    return most_between(run->work, pair->solver_bodies, duration);
}

void sw_run_limit_joints(const sw_island_run *run, double duration)
{
    const sw_workspace *work = run->work;
    SW_LIST_EACH (sw_solver_joint, joint, work->joints) {
        joint->most_impulse = most_between(work, joint->bodies, duration);
        joint->lever = sw_run_lever(run, joint);
    }
}

void sw_run_note_crushing(const sw_island_run *run)
{
    const sw_solver_contact *contact = run->work->contacts.at;
    for (uint32_t i = 0; i < run->island->count[SW_PAIRS]; i++) {
        sw_contact_pair *pair = sw_run_pair(run, i);
        for (uint32_t k = 0; k < pair->record.patch_count; k++, contact++) {
            pair->crushed |= contact->impulse >= contact->most_impulse;
        }
    }
}
