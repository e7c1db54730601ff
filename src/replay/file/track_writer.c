#include "replay/file/track_writer.h"

#include <stdlib.h>
#include <xxhash.h>

#include "kernel/error.h"
#include "kernel/geometry/trace.h"
#include "net/snapshot/bits.h"
#include "replay/file/track_entries.h"

/* How far the curve may put a body's origin, or turn its furthest point, from the truth: metres. */
#define TOLERANCE 0.008F
#define LEAST_REACH 0.5F    /* metres: a smaller body's rotation is kept as well as this one's */
#define HARDEST_SWERVE 30.0 /* m/s2: more is an impact */
#define STILL 1.0e-3F       /* m/s, of its furthest point */

enum { SETTINGS_PERIODS = 5 }; /* between looks at what changes with no command, such as gear */

/* The tick being written. */
typedef struct pass {
    sw_track_writer *track;
    const sw_track_frame *frame;
    sw_writer *out;
    uint32_t period;
    bool afresh;
} pass;

static void put_bits(sw_track_bits *bits, uint64_t value, unsigned count)
{
    SW_ASSERT(count <= 32 && value >> count == 0);
    bits->pending |= value << bits->pending_count;
    bits->pending_count += count;
    if (bits->pending_count >= 32) {
        sw_write_uint(&bits->bytes, bits->pending, 4);
        bits->pending >>= 32;
        bits->pending_count -= 32;
    }
}

/* As sw_put_code, whose writer holds only a datagram. */
static void put_code(sw_track_bits *bits, uint64_t value, unsigned order)
{
    const uint64_t shifted = value + (UINT64_C(1) << order);
    const unsigned zeroes = sw_bit_length(shifted >> (order + 1)), length = zeroes + order;
    put_bits(bits, UINT64_C(1) << zeroes, zeroes + 1);
    put_bits(bits, sw_low_bits(shifted, length), length);
}

static void put_signed(sw_track_bits *bits, int32_t value, unsigned order)
{
    put_code(bits, sw_fold_sign(value), order);
}

static void finish_bits(sw_track_bits *bits)
{
    if (bits->pending_count > 0) {
        sw_write_uint(&bits->bytes, bits->pending, (bits->pending_count + 7) / 8);
    }
    bits->pending = bits->pending_count = 0;
}

static void move_bits(sw_track_bits *bits, sw_writer *out)
{
    finish_bits(bits);
    if (bits->bytes.size > 0) {
        sw_write_bytes(out, bits->bytes.bytes, bits->bytes.size);
    }
    out->failed |= bits->bytes.failed;
    bits->bytes.size = 0;
    bits->bytes.failed = false;
}

/* A unit of the quaternion then moves the body's furthest point as far as a unit of position. */
static uint32_t scale_for(const sw_model *model)
{
    const double reach = sw_max(sw_model_reach(model), LEAST_REACH);
    return (uint32_t)sw_min(2.0 * SW_TRACK_UNITS_PER_METRE * reach, SW_TRACK_MAX_SCALE);
}

/* Units a period, of each channel. */
static void measure_rates(const pass *now, uint32_t slot, double rates[SW_TRACK_CHANNELS])
{
    const sw_body_state *state = &now->frame->table.states[slot];
    const sw_written_body *body = &now->track->bodies.at[slot];
    const double seconds = (double)now->period / now->frame->tick_rate;
    const sw_quat q = sw_quat_loadf(state->rotation);
    const sw_v3 spin = sw_v3_loadf(state->spin);
    const sw_v3 lever = sw_quat_rotate(q, sw_v3_load(body->model->center_of_mass));
    const sw_v3 velocity = sw_v3_sub(sw_v3_loadf(state->velocity), sw_v3_cross(spin, lever));
    sw_v3_store(sw_v3_scale(velocity, seconds * SW_TRACK_UNITS_PER_METRE), rates);
    const sw_v3 half = sw_v3_scale(spin, 0.5 * seconds * body->curve.scale);
    const sw_quat turn = sw_quat_mul((sw_quat){half.x, half.y, half.z, 0.0}, q);
    memcpy(rates + SW_TRACK_ROTATION, &turn, sizeof turn);
}

static bool is_still(const sw_body_state *state, const sw_track_curve *curve)
{
    const float most_spin = STILL * 2.0F * SW_TRACK_UNITS_PER_METRE / (float)curve->scale;
    return sw_v3_within(sw_v3_loadf(state->velocity), STILL) &&
           sw_v3_within(sw_v3_loadf(state->spin), most_spin);
}

static sw_track_key_kind choose_rates(const pass *now, uint32_t slot, float age, int32_t *steps)
{
    const sw_track_curve *curve = &now->track->bodies.at[slot].curve;
    if (is_still(&now->frame->table.states[slot], curve)) {
        return SW_TRACK_REST;
    }
    double rates[SW_TRACK_CHANNELS], largest = 0.0;
    measure_rates(now, slot, rates);
    for (int i = 0; i < SW_TRACK_CHANNELS; i++) {
        const double change = rates[i] - curve->rate[i];
        steps[i] = (int32_t)sw_track_round((float)(change / SW_TRACK_RATE_STEP));
        largest = sw_max(largest, fabs(change));
    }
    const double seconds = (double)now->period / now->frame->tick_rate;
    return largest < HARDEST_SWERVE * SW_TRACK_UNITS_PER_METRE * seconds * seconds * age
               ? SW_TRACK_SWERVE
               : SW_TRACK_IMPACT;
}

static void write_key(const pass *now, uint32_t slot)
{
    sw_track_writer *track = now->track;
    sw_track_curve *curve = &track->bodies.at[slot].curve;
    const float age = sw_track_advance(curve, now->frame->tick, now->period);
    double units[SW_TRACK_LANES];
    sw_track_measure(&now->frame->table.states[slot], curve->scale, units);
    sw_track_key key = {0};
    key.kind = choose_rates(now, slot, age, key.rate);
    put_code(&track->keys, slot - track->after_key + 1, SW_TRACK_GAP_ORDER);
    put_bits(&track->keys, key.kind, 2);
    for (int i = 0; i < SW_TRACK_CHANNELS; i++) {
        key.value[i] = (int32_t)lrint((units[i] - curve->value[i]) / SW_TRACK_VALUE_STEP);
        put_signed(&track->keys, key.value[i], SW_TRACK_KEY_ORDER);
        if (key.kind != SW_TRACK_REST) {
            put_signed(&track->keys, key.rate[i], SW_TRACK_KEY_ORDER);
        }
    }
    track->after_key = slot + 1;
    sw_track_apply_key(curve, age, &key);
}

static void write_sample(const pass *now, uint32_t slot)
{
    sw_track_curve *curve = &now->track->bodies.at[slot].curve;
    const float age = sw_track_advance(curve, now->frame->tick, now->period);
    const int implied = sw_track_implied_lane(curve);
    double units[SW_TRACK_LANES];
    sw_track_measure(&now->frame->table.states[slot], curve->scale, units);
    int32_t steps[SW_TRACK_SAMPLED];
    for (int i = 0; i < SW_TRACK_SAMPLED; i++) {
        const int lane = i + (i >= implied);
        const float miss = (float)(units[lane] - curve->value[lane]);
        steps[i] = (int32_t)sw_track_round(miss * (1.0F / SW_TRACK_VALUE_STEP));
        const unsigned zeroes = (unsigned)sw_fold_sign(steps[i]);
        put_bits(&now->track->samples, UINT64_C(1) << zeroes, zeroes + 1);
    }
    sw_track_apply_sample(curve, age, steps);
}

/* The square of the curve's worse miss, of position and of rotation, in units. */
static float squared_miss(const sw_track_curve *curve, const sw_body_state *state, float age)
{
    float miss[SW_TRACK_LANES];
    for (int i = 0; i < SW_TRACK_LANES; i++) {
        miss[i] = sw_track_travel(curve, i, age);
    }
    float moved = 0.0F, turned = 0.0F;
    for (int i = 0; i < 3; i++) {
        const float error =
            (float)(state->position[i] * SW_TRACK_UNITS_PER_METRE - curve->value[i]) - miss[i];
        moved += error * error;
    }
    for (int i = 0; i < 4; i++) {
        const int lane = SW_TRACK_ROTATION + i;
        const float error =
            state->rotation[i] * (float)curve->scale - (float)curve->value[lane] - miss[lane];
        turned += error * error;
    }
    return moved > turned ? moved : turned;
}

static void follow_pose(const pass *now, uint32_t slot, bool its_turn)
{
    const sw_track_curve *curve = &now->track->bodies.at[slot].curve;
    const sw_body_state *state = &now->frame->table.states[slot];
    const uint64_t tick = now->frame->tick;
    const float miss = squared_miss(curve, state, sw_track_age(curve, tick, now->period));
    const float tolerance = TOLERANCE * SW_TRACK_UNITS_PER_METRE;
    if (its_turn && sw_track_is_due(curve, tick, now->period)) {
        const float most = (SW_TRACK_MAX_SAMPLE - 1) * SW_TRACK_VALUE_STEP;
        (miss > most * most || is_still(state, curve) ? write_key : write_sample)(now, slot);
    } else if (miss > tolerance * tolerance ||
               (its_turn && curve->resting && miss > SW_TRACK_VALUE_STEP * SW_TRACK_VALUE_STEP)) {
        write_key(now, slot);
    }
}

/* Unless `always`, only if they have changed, and then as an entry of their own. */
static void write_settings(const pass *now, uint32_t slot, bool always)
{
    sw_written_body *body = &now->track->bodies.at[slot];
    const sw_body_state *state = &now->frame->table.states[slot];
    uint8_t packed[SW_BODY_MAX_BYTES];
    const size_t size =
        sw_track_pack_settings(state, now->frame->table.slots[slot].extension, packed);
    const uint64_t hash = XXH3_64bits(packed, size);
    body->stirred = false;
    body->motion = state->motion;
    if (!always && hash == body->settings_hash) {
        return;
    }
    if (!always) {
        sw_write_uint(now->out, SW_TRACK_SETTINGS, 1);
        sw_write_varint(now->out, slot);
    }
    body->settings_hash = hash;
    sw_write_varint(now->out, size);
    sw_write_bytes(now->out, packed, size);
}

static void write_placed(const pass *now, uint32_t slot)
{
    const sw_slot *given = &now->frame->table.slots[slot];
    sw_written_body *body = &now->track->bodies.at[slot];
    *body = (sw_written_body){.curve = {.tick = now->frame->tick, .scale = scale_for(given->model)},
                              .id = given->id,
                              .model = given->model};
    sw_write_uint(now->out, SW_TRACK_PLACED, 1);
    sw_write_varint(now->out, given->id);
    sw_write_name(now->out, given->name);
    sw_write_varint(now->out, body->curve.scale);
    write_settings(now, slot, true);
    write_key(now, slot);
}

static void follow_slot(const pass *now, uint32_t slot, bool its_turn, bool settings_turn)
{
    const sw_track_frame *frame = now->frame;
    const sw_slot *given = &frame->table.slots[slot];
    sw_written_body *body = &now->track->bodies.at[slot];
    if (given->id == 0) {
        if (body->id != 0 || now->afresh) {
            sw_write_uint(now->out, SW_TRACK_REMOVED, 1);
            sw_write_varint(now->out, slot);
            body->id = 0;
        }
        return;
    }
    if (given->id != body->id || given->model != body->model ||
        given->teleported_tick == frame->tick || now->afresh) {
        write_placed(now, slot);
        return;
    }
    const bool disturbed = given->disturbed_tick == frame->tick;
    body->stirred |= disturbed;
    if ((disturbed && frame->table.states[slot].motion != body->motion) ||
        (settings_turn && (body->stirred || given->extension))) {
        write_settings(now, slot, false);
    }
    follow_pose(now, slot, its_turn);
}

static void follow_slots(const pass *now)
{
    const uint32_t settings_period = SETTINGS_PERIODS * now->period;
    uint32_t turn = sw_track_first_turn(now->frame->tick, now->period);
    uint32_t settings_turn = sw_track_first_turn(now->frame->tick, settings_period);
    for (uint32_t slot = 0; slot < now->frame->table.slot_count; slot++) {
        follow_slot(now, slot, slot == turn, slot == settings_turn);
        turn += slot == turn ? now->period : 0;
        settings_turn += slot == settings_turn ? settings_period : 0;
    }
}

void sw_track_write_tick(sw_track_writer *track, const sw_track_frame *frame, sw_writer *out)
{
    const pass now = {track, frame, out, sw_track_period(frame->tick_rate),
                      .afresh = !track->started || frame->tick != track->tick + 1};
    const size_t start = out->size;
    track->started = false;
    if (!SW_LIST_RESIZE(track->bodies, frame->table.slot_count)) {
        out->failed = true;
        return;
    }
    track->after_key = 0;
    follow_slots(&now);
    SW_EACH (const sw_event, event, frame->events, frame->event_count) {
        sw_write_uint(out, SW_TRACK_EVENT, 1);
        sw_track_write_event(out, event);
        if (SW_SLOT_OF(event->body) < track->bodies.count) {
            track->bodies.at[SW_SLOT_OF(event->body)].stirred = true;
        }
    }
    finish_bits(&track->samples);
    if (out->size > start || track->after_key > 0 || track->samples.bytes.size > 0) {
        sw_write_uint(out, SW_TRACK_END, 1);
        put_code(&track->keys, 0, SW_TRACK_GAP_ORDER);
        move_bits(&track->keys, out);
    }
    move_bits(&track->samples, out);
    track->started = !out->failed;
    track->tick = frame->tick;
}

/* Its values are given as differences from the saved pose. */
static void write_curve(sw_track_bits *bits, const sw_track_curve *curve, uint64_t tick,
                        const sw_body_state *saved)
{
    double units[SW_TRACK_LANES];
    sw_track_measure(saved, curve->scale, units);
    put_bits(bits, curve->resting, 1);
    if (!curve->resting) {
        put_code(bits, tick - curve->tick, SW_TRACK_KEY_ORDER);
    }
    for (int i = 0; i < SW_TRACK_CHANNELS; i++) {
        const uint32_t difference = (uint32_t)curve->value[i] - (uint32_t)(int32_t)units[i];
        put_signed(bits, (int32_t)difference, SW_TRACK_CURVE_ORDER);
        if (!curve->resting) {
            put_signed(bits, (int32_t)curve->rate[i], SW_TRACK_CURVE_ORDER);
            put_signed(bits, (int32_t)curve->acceleration[i], SW_TRACK_CURVE_ORDER);
        }
    }
}

void sw_track_write_checkpoint(sw_track_writer *track, const sw_track_frame *frame, sw_writer *out)
{
    if (!track->started || track->tick != frame->tick) {
        const size_t start = out->size;
        track->started = false;
        sw_track_write_tick(track, frame, out); /* only to make the curves */
        out->size = start;
    }
    if (out->failed) {
        return;
    }
    sw_write_uint(out, SW_TRACK_VERSION, 1);
    sw_write_uint(out, track->flags, 1);
    uint32_t scale = 0;
    for (uint32_t slot = 0; slot < frame->table.slot_count; slot++) {
        sw_written_body *body = &track->bodies.at[slot];
        SW_ASSERT(body->id == frame->table.slots[slot].id);
        if (body->id == 0) {
            continue;
        }
        put_signed(&track->keys, (int32_t)body->curve.scale - (int32_t)scale, 0);
        scale = body->curve.scale;
        write_curve(&track->keys, &body->curve, frame->tick, &frame->table.states[slot]);
        if (body->stirred || frame->table.slots[slot].extension) {
            body->settings_hash = 0; /* a reader takes the saved ones, which may be newer */
        }
    }
    move_bits(&track->keys, out);
}

sw_status sw_track_writer_adopt(sw_track_writer *track, const sw_track_curve *curves, size_t count,
                                const sw_track_frame *frame, sw_error *error)
{
    if (!SW_LIST_RESIZE(track->bodies, frame->table.slot_count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < frame->table.slot_count; slot++) {
        const sw_slot *given = &frame->table.slots[slot];
        const sw_track_curve curve = slot < count ? curves[slot] : (sw_track_curve){0};
        if ((given->id != 0) != (curve.scale != 0)) {
            return sw_fail(error, SW_MALFORMED, "its track does not fit its bodies");
        }
        track->bodies.at[slot] =
            (sw_written_body){.curve = curve, .id = given->id, .model = given->model};
    }
    track->started = true;
    track->tick = frame->tick;
    return SW_OK;
}

void sw_track_writer_free(sw_track_writer *track)
{
    free(track->bodies.at);
    free(track->keys.bytes.bytes);
    free(track->samples.bytes.bytes);
}
