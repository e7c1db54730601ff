/* Stepping the bodies whose exact state this client holds. */
#include "client/replica/replica.h"

/* After a stall, one update catches up by at most this much, so that no frame takes long. */
#define CATCH_UP_SECONDS 1.0

/* A body that is further behind is cheaper to ask for again. */
#define MAX_BEHIND_SECONDS 30.0

/* A step from tick t reads the water at t, so it is final if t is settled. */
static uint64_t settled_tick(const sw_replica *replica)
{
    return sw_water_settled_tick(sw_world_water(replica->world));
}

static void roll_back(sw_replica *replica, sw_known_body *body)
{
    sw_correction_begin(replica, body);
    body->state = body->final_state;
    if (body->extensions) {
        body->extensions->now = body->extensions->final;
    }
    body->tick = body->final_tick;
    body->stepped = false;
    body->provisional = false;
    sw_path_add(&body->path, body->tick, &body->state, false, replica->render);
}

/* Content comes over the reliable channel, and so may come after the snapshots that need it. */
void sw_predict_follow_world(sw_replica *replica)
{
    const size_t item_count = sw_world_item_count(replica->world);
    if (item_count == replica->session.item_count) {
        return;
    }
    replica->session.item_count = item_count;
    sw_steering_invalidate(replica, NULL);
    SW_LIST_EACH (sw_known_body, body, replica->bodies) {
        if (!body->model) {
            sw_body_find_model(replica, body, body->state.model);
        }
        if (body->provisional) {
            roll_back(replica, body);
        }
    }
}

static void give_up(sw_replica *replica, sw_known_body *body, uint64_t tick)
{
    sw_body_set_running(replica, body, false);
    sw_report_mismatch(replica, SW_SLOT_OF(body->id), tick);
}

static void check(sw_replica *replica, sw_known_body *body)
{
    body->checking = false;
    if (body->provisional) {
        return;
    }
    replica->totals.checks++;
    const uint16_t checksum = sw_state_checksum(&body->state, sw_body_extension(body));
    if (((checksum ^ body->checksum) & (replica->session.compact ? 0xFF : 0xFFFF)) != 0) {
        replica->totals.mismatches++;
        give_up(replica, body, body->tick);
    }
}

static void make_events(sw_replica *replica, const sw_step *step, sw_mover *mover)
{
    const sw_step_job job = {
        .model = mover->model, .from = mover->from, .to = &mover->to, .report = &mover->report};
    for (sw_event_kind kind = SW_EVENT_ENTER; kind <= SW_EVENT_WAKE; kind++) {
        if (mover->report.events >> kind & 1) {
            const sw_event event = sw_step_event(step, &job, mover->id, kind);
            sw_take_event(replica, &event);
        }
    }
}

static void finish_step(sw_replica *replica, const sw_step *step, bool settled, sw_mover *mover)
{
    sw_known_body *body = sw_body_known(replica, mover->id);
    /* The server's word on either is on its way. */
    if (mover->stranded || sw_step_is_lost(&mover->report)) {
        sw_body_set_running(replica, body, false);
        return;
    }
    if (mover->report.events != 0) {
        make_events(replica, step, mover);
    }
    if (!settled && !body->provisional) {
        body->provisional = true;
        body->final_state = body->state;
        body->final_tick = body->tick;
        if (body->extensions) {
            body->extensions->final = body->extensions->now;
        }
    }
    body->state = mover->to;
    if (body->extensions) {
        body->extensions->now = body->extensions->next;
    }
    body->flotation = mover->report.flotation;
    body->stepped = true;
    body->tick++;
    sw_path_add(&body->path, body->tick, &body->state, false, replica->render);
    if (body->checking && body->check_tick == body->tick) {
        check(replica, body);
    }
}

/* Steps the runs that stand at `tick`, and returns how many. */
static size_t step_from(sw_replica *replica, uint64_t tick)
{
    size_t count = 0;
    SW_LIST_EACH (const sw_known_body, body, replica->bodies) {
        if (body->running && body->tick == tick && body->model) {
            replica->movers.at[count++] =
                (sw_mover){.id = body->id,
                           .model = body->model,
                           .from = &body->state,
                           .extension = sw_body_extension(body),
                           .next_extension = body->extensions ? &body->extensions->next : NULL};
        }
    }
    const sw_step step = sw_replica_step(replica, tick);
    const bool settled = tick <= settled_tick(replica);
    sw_step_movers(&step, replica->movers.at, replica->jobs.at, replica->rides.at, count, NULL);
    for (size_t i = 0; i < count; i++) {
        finish_step(replica, &step, settled, &replica->movers.at[i]);
    }
    return count;
}

/* The earliest tick at which a run stands, after looking each one over. */
static uint64_t review_runs(sw_replica *replica)
{
    const uint64_t settled = settled_tick(replica);
    uint64_t earliest = SW_NEVER;
    SW_LIST_EACH (sw_known_body, body, replica->bodies) {
        if (!body->running || !body->model) {
            continue;
        }
        body->provisional = body->provisional && body->tick - 1 > settled;
        if (replica->render - (double)body->tick > MAX_BEHIND_SECONDS * replica->tick_rate) {
            give_up(replica, body, replica->session.newest_tick);
        } else if (body->tick < earliest) {
            earliest = body->tick;
        }
    }
    return earliest;
}

void sw_predict_to_render_time(sw_replica *replica)
{
    sw_reckon_to_render_time(replica);
    const size_t running = replica->session.running_count;
    if (running == 0) {
        return;
    }
    if (!SW_LIST_RESIZE(replica->movers, running) || !SW_LIST_RESIZE(replica->jobs, running) ||
        !SW_LIST_RESIZE(replica->rides, running)) {
        replica->session.out_of_memory = true;
        return;
    }
    const uint64_t target = (uint64_t)ceil(replica->render);
    double allowance = replica->hold_tick == SW_NEVER
                           ? CATCH_UP_SECONDS * replica->tick_rate * (double)running
                           : INFINITY;
    for (uint64_t tick = review_runs(replica); tick < target && allowance > 0.0; tick++) {
        allowance -= (double)step_from(replica, tick);
    }
}
