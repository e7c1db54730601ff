#include "sim/rewind/history.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/geometry/trace.h"

static void free_name(sw_pose_span *span)
{
    if (span->owns_name) {
        free(span->name);
    }
    span->name = NULL;
}

bool sw_history_start(sw_history *history, const sw_settings *settings, uint64_t tick)
{
    history->window = (uint32_t)ceil(settings->rewind * settings->tick_rate) + 1;
    history->first_tick = tick;
    return sw_past_frames_start(&history->frames, history->window, settings->tick_rate);
}

void sw_history_free(sw_history *history)
{
    sw_past_frames_free(&history->frames);
    sw_past_balls_free(&history->balls);
    SW_LIST_EACH (sw_pose_span, span, history->current) {
        free_name(span);
    }
    SW_LIST_EACH (sw_pose_span, span, history->ended) {
        free_name(span);
    }
    free(history->current.at);
    free(history->ended.at);
}

uint64_t sw_history_oldest(const sw_history *history)
{
    const uint64_t now = history->frames.tick;
    return now - history->first_tick < history->window ? history->first_tick
                                                       : now - history->window + 1;
}

static void forget_old_spans(sw_history *history, uint64_t oldest)
{
    while (history->ended.forgotten < history->ended.count &&
           history->ended.at[history->ended.forgotten].end_tick <= oldest) {
        free_name(&history->ended.at[history->ended.forgotten++]);
    }
    SW_LOG_TIDY(history->ended);
}

static bool renew_span(sw_history *history, const sw_bodies *bodies, uint32_t slot, uint64_t tick)
{
    const sw_slot *body = &bodies->slots[slot];
    sw_pose_span *span = &history->current.at[slot];
    const bool disabled = body->id != 0 && bodies->states[slot].motion == SW_MOTION_DISABLED;
    if (span->id == body->id && span->model == body->model && span->disabled == disabled &&
        body->teleported_tick != tick) {
        return true;
    }
    const bool same = span->id == body->id;
    const bool named = !same && body->id != 0 && body->name[0] != '\0';
    char *name = named ? strdup(body->name) : NULL;
    if ((named && !name) || !SW_LIST_ROOM(history->ended, 1)) {
        free(name);
        return false;
    }
    uint64_t previous = span->previous;
    if (span->id != 0) {
        span->end_tick = tick;
        span->owns_name = !same;
        history->ended.at[history->ended.count++] = *span;
        previous = history->ended.dropped + history->ended.count;
    }
    *span = (sw_pose_span){.id = body->id,
                           .model = body->model,
                           .name = same ? span->name : name,
                           .first_tick = tick,
                           .end_tick = UINT64_MAX,
                           .previous = previous,
                           .reach = body->model ? sw_model_reach(body->model) : 0.0f,
                           .disabled = disabled,
                           .owns_name = true};
    history->strays[slot / SW_PAST_GROUP] |= UINT64_C(1) << slot % SW_PAST_GROUP;
    return true;
}

bool sw_history_open(sw_history *history, const sw_bodies *bodies, uint64_t tick)
{
    SW_ASSERT(history->started ? tick - history->frames.tick <= 1 : tick == history->first_tick);
    if (!sw_past_frames_open(&history->frames, bodies, tick) ||
        !sw_past_balls_open(&history->balls, bodies, sw_history_oldest(history)) ||
        !SW_LIST_RESIZE(history->current, bodies->slot_count)) {
        return false;
    }
    forget_old_spans(history, sw_history_oldest(history));
    for (uint32_t slot = 0; bodies->spans_stale && slot < bodies->slot_count; slot++) {
        if (!renew_span(history, bodies, slot, tick)) {
            return false;
        }
    }
    return true;
}

void sw_history_keep(sw_history *history, const sw_bodies *bodies, size_t first, size_t end)
{
    SW_ASSERT(first % SW_PAST_GROUP == 0 &&
              (end % SW_PAST_GROUP == 0 || end == bodies->slot_count));
    for (size_t slot = first; slot < end; slot += SW_PAST_GROUP) {
        const uint32_t group = (uint32_t)(slot / SW_PAST_GROUP);
        uint64_t *strays = &history->strays[group];
        sw_past_frames_keep(&history->frames, bodies, group, *strays);
        *strays |=
            sw_past_balls_check(&history->balls, &history->frames, group, bodies->taken[group]);
    }
}

/* Within a span it counts from the tick before, since the times between the two belong to that. */
static sw_past_ball new_ball(const sw_history *history, uint32_t slot)
{
    const sw_pose_span *span = &history->current.at[slot];
    const uint64_t now = history->frames.tick;
    if (span->id == 0 || span->disabled) {
        return (sw_past_ball){.slot = slot, .first_tick = now};
    }
    const uint64_t first = now - (span->first_tick < now);
    sw_past_pose poses[2];
    sw_past_frames_poses(&history->frames, slot, first, now, false, poses);
    return sw_past_ball_around(slot, first, sw_v3_load(poses[0].position),
                               sw_v3_load(poses[1].position), span->reach);
}

bool sw_history_close(sw_history *history)
{
    for (uint32_t first = 0; first < history->current.count; first += SW_PAST_GROUP) {
        for (uint64_t *left = &history->strays[first / SW_PAST_GROUP]; *left != 0;
             *left &= *left - 1) {
            const sw_past_ball ball = new_ball(history, first + (uint32_t)__builtin_ctzll(*left));
            if (!history->started) {
                sw_past_balls_set(&history->balls, ball);
            } else if (!sw_past_balls_replace(&history->balls, ball)) {
                return false;
            }
        }
    }
    history->started = true;
    return true;
}

const sw_pose_span *sw_instant_span(const sw_instant *instant, uint32_t slot)
{
    const sw_history *history = instant->history;
    if (slot >= history->current.count) {
        return NULL;
    }
    const sw_pose_span *span = &history->current.at[slot];
    while (span->id == 0 || span->first_tick > instant->tick) {
        if (span->previous <= history->ended.dropped) {
            return NULL;
        }
        SW_ASSERT(span->previous - history->ended.dropped <= history->ended.count);
        span = &history->ended.at[span->previous - history->ended.dropped - 1];
    }
    return instant->tick < span->end_tick ? span : NULL;
}

/* The tick towards which an instant blends, which may be its own. */
static uint64_t next_tick(const sw_instant *instant, const sw_pose_span *span)
{
    const uint64_t next = instant->tick + 1;
    return instant->share > 0.0 && next < span->end_tick && next <= instant->history->frames.tick
               ? next
               : instant->tick;
}

static sw_v3 find_poses(const sw_instant *instant, const sw_pose_span *span, bool turned,
                        sw_past_pose poses[2])
{
    sw_past_frames_poses(&instant->history->frames, SW_SLOT_OF(span->id), instant->tick,
                         next_tick(instant, span), turned, poses);
    return sw_v3_lerp(sw_v3_load(poses[0].position), sw_v3_load(poses[1].position), instant->share);
}

sw_v3 sw_instant_position(const sw_instant *instant, const sw_pose_span *span)
{
    sw_past_pose poses[2];
    return find_poses(instant, span, false, poses);
}

static sw_quat rotation_of(const sw_past_pose *pose)
{
    return (sw_quat){pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]};
}

sw_frame sw_instant_frame(const sw_instant *instant, const sw_pose_span *span)
{
    sw_past_pose poses[2];
    const sw_v3 origin = find_poses(instant, span, true, poses);
    return (sw_frame){
        origin, sw_quat_blend(rotation_of(&poses[0]), rotation_of(&poses[1]), instant->share)};
}

sw_body_pose sw_instant_describe(const sw_instant *instant, const sw_pose_span *span)
{
    sw_body_pose pose = {.id = span->id, .disabled = span->disabled};
    if (span->name) {
        memcpy(pose.name, span->name, strnlen(span->name, SW_NAME_SIZE - 1));
    }
    memcpy(pose.model, span->model->def->name, SW_NAME_SIZE);
    const sw_frame frame = sw_instant_frame(instant, span);
    sw_v3_store(frame.origin, pose.position);
    sw_quat_storef(frame.rotation, pose.rotation);

    const sw_past_frames *frames = &instant->history->frames;
    const uint32_t slot = SW_SLOT_OF(span->id);
    sw_past_frames_motion(frames, slot, instant->tick, pose.velocity, pose.spin);
    if (next_tick(instant, span) != instant->tick) {
        float velocity[3], spin[3];
        sw_past_frames_motion(frames, slot, instant->tick + 1, velocity, spin);
        sw_v3_storef(sw_v3_lerp(sw_v3_loadf(pose.velocity), sw_v3_loadf(velocity), instant->share),
                     pose.velocity);
        sw_v3_storef(sw_v3_lerp(sw_v3_loadf(pose.spin), sw_v3_loadf(spin), instant->share),
                     pose.spin);
    }
    return pose;
}
