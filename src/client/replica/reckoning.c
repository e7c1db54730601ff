/* Bodies that the kernel carries on from a keyframe. Unlike a run this is only a guess, and changes
 * nothing but the pose and velocities. The server takes the same steps, and says when they stray.
 */
#include "client/replica/replica.h"
#include "net/snapshot/keyframe.h"

static sw_step_job job_for(const sw_known_body *body, const sw_body_state *from, sw_mover *mover)
{
    return (sw_step_job){.model = body->model,
                         .from = from,
                         .to = &mover->to,
                         .report = &mover->report,
                         .extension = sw_body_extension(body)};
}

static bool may_step(const sw_known_body *body, const sw_body_state *state)
{
    return body->model && state->carrier == 0;
}

static bool is_behind(const sw_known_body *body, uint64_t target)
{
    return body->tick < body->reckoned_until && body->tick < target && may_step(body, &body->state);
}

/* Steps the bodies that are furthest behind. False if none is. */
static bool step_earliest(sw_replica *replica, uint64_t target)
{
    uint64_t tick = SW_NEVER;
    size_t count = 0;
    SW_LIST_EACH (const sw_known_body, body, replica->bodies) {
        if (is_behind(body, target) && body->tick <= tick) {
            count = body->tick < tick ? 0 : count;
            tick = body->tick;
            replica->movers.at[count].id = body->id;
            replica->jobs.at[count] = job_for(body, &body->state, &replica->movers.at[count]);
            count++;
        }
    }
    if (count == 0) {
        return false;
    }
    const sw_step step = sw_replica_step(replica, tick);
    sw_step_bodies(&step, replica->jobs.at, count);
    SW_EACH (const sw_mover, mover, replica->movers.at, count) {
        sw_known_body *body = sw_body_known(replica, mover->id);
        if (sw_step_is_lost(&mover->report)) {
            body->reckoned_until = 0;
            continue;
        }
        sw_copy_motion(&body->state, &mover->to);
        body->flotation = mover->report.flotation;
        body->stepped = true;
        sw_path_add(&body->path, ++body->tick, &body->state, false, replica->render);
    }
    return true;
}

void sw_reckon_to_render_time(sw_replica *replica)
{
    if (!replica->session.compact) {
        return;
    }
    if (!SW_LIST_RESERVE(replica->movers, replica->bodies.count) ||
        !SW_LIST_RESERVE(replica->jobs, replica->bodies.count)) {
        replica->session.out_of_memory = true;
        return;
    }
    while (step_earliest(replica, (uint64_t)ceil(replica->render))) {
    }
}

bool sw_reckon_guess(const sw_replica *replica, const sw_known_body *body,
                     const sw_baseline *baseline, uint64_t tick, sw_guess *guess)
{
    const double seconds = (double)(tick - baseline->tick) / replica->tick_rate;
    if (!may_step(body, &body->state) || seconds > SW_MAX_KEYFRAME_SECONDS ||
        tick > sw_water_settled_tick(sw_world_water(replica->world)) + 1) {
        return false;
    }
    sw_body_state state = body->state;
    sw_keyframe_unpack(&baseline->pose, &state);
    sw_mover mover;
    const sw_step_job job = job_for(body, &state, &mover);
    for (uint64_t from = baseline->tick; from < tick; from++) {
        const sw_step step = sw_replica_step(replica, from);
        sw_step_bodies(&step, &job, 1);
        if (sw_step_is_lost(&mover.report)) {
            return false;
        }
        sw_copy_motion(&state, &mover.to);
    }
    *guess = (sw_guess){sw_keyframe_pack(&state, body->model->radius), seconds};
    return true;
}
