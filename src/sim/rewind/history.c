#include "sim/rewind/history.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/geometry/trace.h"

/* Sixteen bits a component turn a body by under 0.0001 rad, and keep a pose to 32 bytes. */
#define ROTATION_SCALE 32000.0f

bool sw_history_start(sw_history *history, const sw_settings *settings, uint64_t tick)
{
    const uint32_t count = (uint32_t)ceil(settings->rewind * settings->tick_rate) + 1;
    history->frames = calloc(count, sizeof *history->frames);
    history->frame_count = history->frames ? count : 0;
    history->first_tick = tick;
    return history->frames != NULL;
}

void sw_history_free(sw_history *history)
{
    for (uint32_t i = 0; i < history->frame_count; i++) {
        free(history->frames[i]);
    }
    free(history->frames);
    free(history->current.at);
    free(history->ended.at);
}

uint64_t sw_history_oldest(const sw_history *history, uint64_t now)
{
    return now - history->first_tick < history->frame_count ? history->first_tick
                                                            : now - history->frame_count + 1;
}

/* Plain realloc, because zeroing the spare room of every frame would make it all resident. */
static bool widen_frames(sw_history *history, size_t capacity)
{
    for (uint32_t i = 0; i < history->frame_count; i++) {
        sw_past_pose *frame = realloc(history->frames[i], capacity * sizeof *frame);
        if (!frame) {
            return false;
        }
        history->frames[i] = frame;
    }
    history->capacity = capacity;
    return true;
}

static void forget_old_spans(sw_history *history, uint64_t oldest)
{
    while (history->forgotten < history->ended.count &&
           history->ended.at[history->forgotten].last_tick < oldest) {
        history->forgotten++;
    }
    if (history->forgotten > history->ended.count / 2) {
        history->ended.count -= history->forgotten;
        memmove(history->ended.at, history->ended.at + history->forgotten,
                history->ended.count * sizeof(sw_pose_span));
        history->dropped += history->forgotten;
        history->forgotten = 0;
    }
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
    span->last_tick = tick - 1;
    if (span->id != 0 && !SW_LIST_PUSH(history->ended, *span)) {
        return false;
    }
    const uint64_t previous =
        span->id != 0 ? history->dropped + history->ended.count : span->previous;
    *span =
        (sw_pose_span){body->id,   body->model, tick,
                       UINT64_MAX, previous,    body->model ? sw_model_reach(body->model) : 0.0f,
                       disabled};
    return true;
}

bool sw_history_open(sw_history *history, const sw_bodies *bodies, uint64_t tick)
{
    if ((bodies->capacity > history->capacity && !widen_frames(history, bodies->capacity)) ||
        !SW_LIST_RESIZE(history->current, bodies->slot_count)) {
        return false;
    }
    forget_old_spans(history, sw_history_oldest(history, tick));
    for (uint32_t slot = 0; bodies->spans_stale && slot < bodies->slot_count; slot++) {
        if (!renew_span(history, bodies, slot, tick)) {
            return false;
        }
    }
    return true;
}

void sw_history_keep(sw_history *history, const sw_bodies *bodies, uint64_t tick, size_t first,
                     size_t end)
{
    SW_ASSERT(first <= end && end <= history->capacity && tick >= history->first_tick);
    sw_past_pose *frame = history->frames[tick % history->frame_count];
    for (size_t slot = first; slot < end; slot++) {
        if (bodies->slots[slot].id == 0) {
            continue;
        }
        const sw_body_state *state = &bodies->states[slot];
        memcpy(frame[slot].position, state->position, sizeof state->position);
        for (int i = 0; i < 4; i++) {
            frame[slot].rotation[i] = (int16_t)(state->rotation[i] * ROTATION_SCALE);
        }
    }
}

sw_instant sw_history_instant(const sw_history *history, uint64_t now, sw_time time)
{
    const uint64_t next = time.tick + (time.fraction != 0 && time.tick < now);
    return (sw_instant){history,
                        time.tick,
                        time.fraction / 65536.0,
                        {history->frames[time.tick % history->frame_count],
                         history->frames[next % history->frame_count]}};
}

const sw_pose_span *sw_instant_span(const sw_instant *instant, uint32_t slot)
{
    const sw_history *history = instant->history;
    if (slot >= history->current.count) {
        return NULL;
    }
    const sw_pose_span *span = &history->current.at[slot];
    while (span->id == 0 || span->first_tick > instant->tick) {
        if (span->previous <= history->dropped) {
            return NULL;
        }
        SW_ASSERT(span->previous - history->dropped <= history->ended.count);
        span = &history->ended.at[span->previous - history->dropped - 1];
    }
    return instant->tick <= span->last_tick ? span : NULL;
}

static sw_quat rotation_of(const sw_past_pose *pose)
{
    return (sw_quat){pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]};
}

sw_quat sw_instant_rotation(const sw_instant *instant, const sw_pose_span *span)
{
    return sw_quat_blend(rotation_of(sw_instant_pose(instant, span, false)),
                         rotation_of(sw_instant_pose(instant, span, true)), instant->share);
}
