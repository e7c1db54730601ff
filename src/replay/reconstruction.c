#include "replay/reconstruction.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "sim/posing.h"

void sw_reconstruction_reset(sw_reconstruction *job)
{
    sw_sim_destroy(job->sim);
    free(job->bends.at);
    *job = (sw_reconstruction){.recording = job->recording, .def = job->def};
}

static sw_bend bend_between(const sw_body_state *simulated, const sw_body_state *saved)
{
    return (sw_bend){
        .position = sw_v3_sub(sw_v3_load(saved->position), sw_v3_load(simulated->position)),
        .velocity = sw_v3_sub(sw_v3_loadf(saved->velocity), sw_v3_loadf(simulated->velocity)),
        .spin = sw_v3_sub(sw_v3_loadf(saved->spin), sw_v3_loadf(simulated->spin)),
        .rotation = sw_quat_mul(sw_quat_loadf(saved->rotation),
                                sw_quat_inverse(sw_quat_loadf(simulated->rotation)))};
}

static sw_status measure_bends(sw_reconstruction *job, sw_body_table simulated, sw_body_table saved,
                               sw_error *error)
{
    if (!SW_LIST_RESIZE(job->bends, saved.slot_count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < saved.slot_count; slot++) {
        sw_bend *bend = &job->bends.at[slot];
        const sw_body_id id = saved.slots[slot].id;
        if (id != 0 && slot < simulated.slot_count && simulated.slots[slot].id == id) {
            *bend = bend_between(&simulated.states[slot], &saved.states[slot]);
            bend->first_tick = simulated.slots[slot].teleported_tick;
        } else {
            bend->first_tick = job->last_tick;
        }
        bend->id = id;
    }
    return SW_OK;
}

/* The first pass, from the saved state that the cursor is at to the next, if it can be reached. */
static sw_status find_bends(sw_reconstruction *job, sw_cursor *cursor, sw_sim *sim, sw_error *error)
{
    const sw_cursor_entry *entry = &cursor->entry;
    while (sw_cursor_at_state(cursor) && entry->tick == sw_sim_tick(sim)) {
        SW_TRY(sw_cursor_next(cursor, error));
    }
    while (entry->kind == SW_CHUNK_TICKS && entry->tick == sw_sim_tick(sim) + 1) {
        SW_TRY(sw_sim_repeat_tick(cursor, sim, error));
        SW_TRY(sw_cursor_next(cursor, error));
    }
    if (!sw_cursor_at_state(cursor) || entry->tick != sw_sim_tick(sim)) {
        return SW_OK;
    }
    job->last_tick = entry->tick;
    sw_stored_tick stored;
    sw_status status = sw_cursor_decode(cursor, &stored, error);
    if (status == SW_OK) {
        status =
            measure_bends(job, sw_sim_table(sim), sw_bodies_table(&stored.state.bodies), error);
    }
    sw_stored_tick_free(&stored);
    return status;
}

static sw_status start(sw_reconstruction *job, sw_cursor *cursor, uint64_t tick, bool bent,
                       sw_error *error)
{
    const sw_checkpoint *checkpoint;
    SW_TRY(sw_recording_checkpoint_for(job->recording, tick, 0, &checkpoint, error));
    SW_TRY(sw_cursor_seek(cursor, checkpoint, error));
    while (!sw_cursor_at_state(cursor) || cursor->entry.tick != tick) {
        if (cursor->entry.kind == SW_CHUNK_END) {
            return sw_cursor_locate(cursor, sw_fail(error, SW_MALFORMED, "it is out of order"),
                                    error);
        }
        SW_TRY(sw_cursor_next(cursor, error));
    }
    SW_TRY(sw_sim_restore_at(cursor, &job->def, &job->sim, error));
    if (!bent) {
        return SW_OK;
    }
    sw_sim *first_pass;
    SW_TRY(sw_sim_restore_at(cursor, &job->def, &first_pass, error));
    const sw_status status = find_bends(job, cursor, first_pass, error);
    sw_sim_destroy(first_pass);
    return status;
}

static void apply_bend(const sw_bend *bend, double share, sw_body_state *state)
{
    sw_body_state bent = *state;
    const sw_quat turn = sw_quat_blend((sw_quat){.w = 1.0}, bend->rotation, share);
    sw_v3_store(sw_v3_along(sw_v3_load(state->position), bend->position, share), bent.position);
    sw_quat_storef(sw_quat_unit(sw_quat_mul(turn, sw_quat_loadf(state->rotation))), bent.rotation);
    sw_v3_storef(sw_v3_along(sw_v3_loadf(state->velocity), bend->velocity, share), bent.velocity);
    sw_v3_storef(sw_v3_along(sw_v3_loadf(state->spin), bend->spin, share), bent.spin);
    if (sw_v3_within(sw_v3_load(bent.position), SW_MAX_DISTANCE) &&
        sw_v3_within(sw_v3_loadf(bent.velocity), SW_MAX_SPEED) &&
        sw_v3_within(sw_v3_loadf(bent.spin), SW_MAX_SPIN)) {
        *state = bent;
    }
}

/* A body that this simulation has lost, but that the later state has, stays where it was. */
static sw_status pose_slot(const sw_reconstruction *job, uint32_t slot, sw_sim *shown,
                           sw_error *error)
{
    const uint64_t tick = sw_sim_tick(job->sim);
    const sw_body_table table = sw_sim_table(job->sim), before = sw_sim_table(shown);
    const sw_bend *bend = slot < job->bends.count ? &job->bends.at[slot] : NULL;
    const sw_slot *simulated = &table.slots[slot];
    if (simulated->id == 0) {
        if (slot < before.slot_count && !(bend && bend->id == before.slots[slot].id)) {
            sw_sim_pose_removal(shown, slot);
        }
        return SW_OK;
    }
    sw_body body = sw_body_table_describe(&table, slot);
    if (bend && bend->id == body.id && tick > bend->first_tick && tick <= job->last_tick) {
        const double done = (double)(tick - bend->first_tick);
        apply_bend(bend, sw_ease(done / (double)(job->last_tick - bend->first_tick)), &body.state);
    }
    return sw_sim_pose_body(shown, &body, simulated->extension, simulated->teleported_tick == tick,
                            error);
}

/* An event goes along with its body. */
static void pose_event(const sw_reconstruction *job, sw_event event, sw_sim *shown)
{
    sw_body simulated, bent;
    if (sw_sim_body(job->sim, event.body, &simulated, NULL) == SW_OK &&
        sw_sim_body(shown, event.body, &bent, NULL) == SW_OK) {
        const sw_v3 shift =
            sw_v3_sub(sw_v3_load(bent.state.position), sw_v3_load(simulated.state.position));
        sw_v3_store(sw_v3_add(sw_v3_load(event.position), shift), event.position);
    }
    sw_sim_pose_event(shown, &event);
}

sw_status sw_reconstruction_pose(sw_reconstruction *job, const sw_cursor *cursor, sw_sim *shown,
                                 sw_error *error)
{
    if (!job->sim) {
        /* Full detail replaces the poses, and leaves the simulation only names and events. */
        const bool bent = cursor->entry.record.detail.size == 0;
        sw_cursor ahead;
        sw_cursor_init(&ahead, job->recording);
        const sw_status status = start(job, &ahead, sw_sim_tick(shown), bent, error);
        sw_cursor_free(&ahead);
        SW_TRY(status);
    }
    SW_TRY(sw_sim_repeat_tick(cursor, job->sim, error));
    for (uint32_t slot = 0; slot < sw_sim_table(job->sim).slot_count; slot++) {
        SW_TRY(sw_cursor_locate(cursor, pose_slot(job, slot, shown, error), error));
    }
    size_t count;
    const sw_event *events = sw_sim_events(job->sim, &count);
    SW_EACH (const sw_event, event, events, count) {
        pose_event(job, *event, shown);
    }
    return SW_OK;
}
