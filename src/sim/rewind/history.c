#include "sim/rewind/history.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/geometry/trace.h"

/* Sixteen bits a component turn a body by under 0.0001 rad, and keep a pose to 32 bytes. */
#define ROTATION_SCALE 32000.0f

#define MANTISSA_BITS 19
#define MANTISSA_MASK ((UINT64_C(1) << MANTISSA_BITS) - 1)
#define LEAST_EXPONENT 64U /* of a float, as stored; seven bits count on from it */

/* The power of two that scales a vector with this exponent to fill its mantissas. */
static float scale_for(uint32_t exponent)
{
    const uint32_t bits = (127U + 126U + MANTISSA_BITS - 1 - exponent) << 23;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

/* Keeps each component to within 2^-17 of the greatest. */
static uint64_t pack_vector(const float vector[3])
{
    uint32_t bits[3], most = LEAST_EXPONENT << 23;
    memcpy(bits, vector, sizeof bits);
    for (int i = 0; i < 3; i++) {
        most = (bits[i] & INT32_MAX) > most ? bits[i] & INT32_MAX : most;
    }
    const float scale = scale_for(most >> 23);
    uint64_t packed = (most >> 23) - LEAST_EXPONENT;
    for (int i = 0; i < 3; i++) {
        packed = packed << MANTISSA_BITS | ((uint64_t)(int32_t)(vector[i] * scale) & MANTISSA_MASK);
    }
    return packed;
}

static sw_v3 unpack_vector(uint64_t packed)
{
    const double scale = scale_for((uint32_t)(packed >> 3 * MANTISSA_BITS) + LEAST_EXPONENT);
    const int64_t sign = INT64_C(1) << (MANTISSA_BITS - 1);
    double vector[3];
    for (int i = 2; i >= 0; i--, packed >>= MANTISSA_BITS) {
        vector[i] = (double)(((int64_t)(packed & MANTISSA_MASK) ^ sign) - sign) / scale;
    }
    return sw_v3_load(vector);
}

static void free_name(sw_pose_span *span)
{
    if (span->owns_name) {
        free(span->name);
    }
    span->name = NULL;
}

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
        free(history->frames[i].poses);
        free(history->frames[i].motions);
    }
    SW_LIST_EACH (sw_pose_span, span, history->current) {
        free_name(span);
    }
    SW_LIST_EACH (sw_pose_span, span, history->ended) {
        free_name(span);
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
        sw_past_frame *frame = &history->frames[i];
        sw_past_pose *poses = realloc(frame->poses, capacity * sizeof *poses);
        frame->poses = poses ? poses : frame->poses;
        sw_past_motion *motions = realloc(frame->motions, capacity * sizeof *motions);
        frame->motions = motions ? motions : frame->motions;
        if (!poses || !motions) {
            return false;
        }
    }
    history->capacity = capacity;
    return true;
}

static void forget_old_spans(sw_history *history, uint64_t oldest)
{
    while (history->forgotten < history->ended.count &&
           history->ended.at[history->forgotten].last_tick < oldest) {
        free_name(&history->ended.at[history->forgotten++]);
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
    const bool same = span->id == body->id;
    const bool named = !same && body->id != 0 && body->name[0] != '\0';
    char *name = named ? strdup(body->name) : NULL;
    if ((named && !name) || !SW_LIST_ROOM(history->ended, 1)) {
        free(name);
        return false;
    }
    uint64_t previous = span->previous;
    if (span->id != 0) {
        span->last_tick = tick - 1;
        span->owns_name = !same;
        history->ended.at[history->ended.count++] = *span;
        previous = history->dropped + history->ended.count;
    }
    *span = (sw_pose_span){.id = body->id,
                           .model = body->model,
                           .name = same ? span->name : name,
                           .first_tick = tick,
                           .last_tick = UINT64_MAX,
                           .previous = previous,
                           .reach = body->model ? sw_model_reach(body->model) : 0.0f,
                           .disabled = disabled,
                           .owns_name = true};
    return true;
}

bool sw_history_open(sw_history *history, const sw_bodies *bodies, uint64_t tick)
{
    if ((bodies->capacity > history->capacity && !widen_frames(history, bodies->capacity)) ||
        !SW_LIST_RESIZE(history->current, bodies->slot_count)) {
        return false;
    }
    history->rewrites += tick == history->last_tick;
    history->last_tick = tick;
    history->frames[tick % history->frame_count].renewed = bodies->spans_stale;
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
    sw_past_pose *frame = history->frames[tick % history->frame_count].poses;
    sw_past_motion *motions = history->frames[tick % history->frame_count].motions;
    for (size_t slot = first; slot < end; slot++) {
        if (bodies->slots[slot].id == 0) {
            continue;
        }
        const sw_body_state *state = &bodies->states[slot];
        memcpy(frame[slot].position, state->position, sizeof state->position);
        for (int i = 0; i < 4; i++) {
            frame[slot].rotation[i] = (int16_t)(state->rotation[i] * ROTATION_SCALE);
        }
        motions[slot] = (sw_past_motion){pack_vector(state->velocity), pack_vector(state->spin)};
    }
}

sw_instant sw_history_instant(const sw_history *history, uint64_t now, sw_time time)
{
    const uint64_t next = time.tick + (time.fraction != 0 && time.tick < now);
    return (sw_instant){history,
                        time.tick,
                        time.fraction / 65536.0,
                        {history->frames[time.tick % history->frame_count].poses,
                         history->frames[next % history->frame_count].poses}};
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

sw_body_pose sw_instant_describe(const sw_instant *instant, const sw_pose_span *span)
{
    const sw_history *history = instant->history;
    const uint64_t next = instant->tick + (instant->share > 0.0 && instant->tick < span->last_tick);
    const uint32_t slot = SW_SLOT_OF(span->id);
    const sw_past_motion from = history->frames[instant->tick % history->frame_count].motions[slot];
    const sw_past_motion to = history->frames[next % history->frame_count].motions[slot];
    sw_body_pose pose = {.id = span->id, .disabled = span->disabled};
    if (span->name) {
        memcpy(pose.name, span->name, strnlen(span->name, SW_NAME_SIZE - 1));
    }
    memcpy(pose.model, span->model->def->name, SW_NAME_SIZE);
    sw_v3_store(sw_instant_position(instant, span), pose.position);
    sw_quat_storef(sw_instant_rotation(instant, span), pose.rotation);
    sw_v3_storef(
        sw_v3_lerp(unpack_vector(from.velocity), unpack_vector(to.velocity), instant->share),
        pose.velocity);
    sw_v3_storef(sw_v3_lerp(unpack_vector(from.spin), unpack_vector(to.spin), instant->share),
                 pose.spin);
    return pose;
}
