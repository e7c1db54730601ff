#include "replay/file/track_writer.h"

#include <stdlib.h>
#include <xxhash.h>

#include "kernel/error.h"
#include "kernel/geometry/trace.h"
#include "kernel/prefetch.h"
#include "kernel/tables/events.h"
#include "net/snapshot/bits.h"
#include "replay/file/track_entries.h"

/* How far the curve may put a body's origin, or turn its furthest point, from the truth: metres. */
#define TOLERANCE 0.008F
/* Steps, taken off a miss before it is rounded: small ones take fewer bits. */
#define DEAD_ZONE 0.125F
#define LEAST_REACH 0.5F    /* metres: a smaller body's rotation is kept as well as this one's */
#define HARDEST_SWERVE 30.0 /* m/s2: more is an impact */
#define STILL 1.0e-3F       /* m/s, of its furthest point */

/* A body is checked at every tick, for this many samples, after a command, a touch, an event or a
 * key, and after a sample that misses or travels by more than these metres. */
enum { WATCHED_SAMPLES = 2 };
#define WATCHED_MISS 0.0075F
#define WATCHED_TRAVEL 0.3F

enum { SETTINGS_PERIODS = 5 }; /* between looks at what changes with no command, such as gear */
enum { MOST_BYTES_FOR_A_BODY = 256, PREFETCHED_VISITS = 16 };

/* The tick being written. */
typedef struct pass {
    sw_track_writer *track;
    const sw_track_frame *frame;
    sw_writer *out;
    uint32_t period;
    bool afresh;
} pass;

/* Before each body's codes, which then need no checks. */
SW_INLINE bool make_room(sw_track_bits *bits)
{
    bits->failed |= !SW_LIST_RESERVE(bits->bytes, bits->at / 8 + MOST_BYTES_FOR_A_BODY);
    return !bits->failed;
}

SW_INLINE void put_bits(sw_track_bits *bits, uint64_t value, unsigned count)
{
    SW_ASSERT(count <= SW_MAX_FIELD_BITS && bits->at / 8 + 8 <= bits->bytes.capacity);
    const size_t at = bits->at;
    const uint64_t word = bits->last | value << at % 8;
    sw_store_uint(bits->bytes.at + at / 8, word, sizeof word);
    bits->last = word >> (at % 8 + count) / 8 * 8;
    bits->at = at + count;
}

/* As sw_put_code, whose writer holds only a datagram. */
SW_INLINE void put_code(sw_track_bits *bits, uint64_t value, unsigned order)
{
    const uint64_t shifted = value + (UINT64_C(1) << order);
    const unsigned zeroes = sw_bit_length(shifted >> (order + 1)), length = zeroes + order;
    if (zeroes + 1 + length <= SW_MAX_FIELD_BITS) {
        put_bits(bits, (sw_low_bits(shifted, length) << 1 | 1) << zeroes, zeroes + 1 + length);
    } else {
        put_bits(bits, UINT64_C(1) << zeroes, zeroes + 1);
        put_bits(bits, sw_low_bits(shifted, length), length);
    }
}

SW_INLINE void put_signed(sw_track_bits *bits, int32_t value, unsigned order)
{
    put_code(bits, (uint32_t)value << 1 ^ (uint32_t)(value >> 31), order);
}

static void move_bits(sw_track_bits *bits, sw_writer *out)
{
    if (bits->at > 0) {
        sw_write_bytes(out, bits->bytes.at, (bits->at + 7) / 8);
    }
    out->failed |= bits->failed;
    *bits = (sw_track_bits){.bytes = bits->bytes};
}

/* A unit of the quaternion then moves the body's furthest point as far as a unit of position. */
static uint32_t scale_for(const sw_model *model)
{
    const double reach = sw_max(sw_model_reach(model), LEAST_REACH);
    return (uint32_t)sw_min(2.0 * SW_TRACK_UNITS_PER_METRE * reach, SW_TRACK_MAX_SCALE);
}

/* Units a period, of each channel. */
static void measure_rates(const pass *now, uint32_t slot, double rates[SW_LANES])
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

SW_INLINE bool is_unturning(const sw_body_state *state, const sw_track_curve *curve)
{
    const float spin = fabsf(state->spin[0]) + fabsf(state->spin[1]) + fabsf(state->spin[2]);
    return spin * (float)curve->scale < STILL * 2.0F * SW_TRACK_UNITS_PER_METRE;
}

SW_INLINE bool is_still(const sw_body_state *state, const sw_track_curve *curve)
{
    const float *v = state->velocity;
    return fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2]) < STILL && is_unturning(state, curve);
}

static sw_track_key_kind choose_rates(const pass *now, uint32_t slot, float age, int32_t *steps)
{
    const sw_track_curve *curve = &now->track->bodies.at[slot].curve;
    const sw_body_state *state = &now->frame->table.states[slot];
    if (is_still(state, curve)) {
        return SW_TRACK_REST;
    }
    double rates[SW_LANES], largest = 0.0;
    measure_rates(now, slot, rates);
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        const double change = rates[i] - curve->rate[i];
        steps[i] = (int32_t)lrint(change / SW_TRACK_RATE_STEP);
        largest = sw_max(largest, fabs(curve->acceleration[i] * age + change));
    }
    const double seconds = (double)now->period / now->frame->tick_rate;
    if (curve->resting) {
        return SW_TRACK_IMPACT; /* others use its age, which a checkpoint does not keep */
    }
    if (age > 0.0F &&
        largest > HARDEST_SWERVE * SW_TRACK_UNITS_PER_METRE * seconds * seconds * age) {
        return SW_TRACK_IMPACT;
    }
    return is_unturning(state, curve) ? SW_TRACK_GLIDE : SW_TRACK_SWERVE;
}

/* For a curve that has just been advanced by `age`. */
static void write_key(const pass *now, uint32_t slot, float age)
{
    sw_track_writer *track = now->track;
    sw_track_curve *curve = &track->bodies.at[slot].curve;
    if (!make_room(&track->keys)) {
        return;
    }
    double units[SW_LANES];
    sw_track_measure(&now->frame->table.states[slot], curve->scale, units);
    sw_track_key key = {0};
    key.kind = choose_rates(now, slot, age, key.rate);
    put_code(&track->keys, slot - track->after_key + 1, SW_TRACK_GAP_ORDER);
    put_bits(&track->keys, key.kind, 2);
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        key.value[i] = (int32_t)lrint((units[i] - curve->value[i]) / SW_TRACK_VALUE_STEP);
        put_signed(&track->keys, key.value[i], SW_TRACK_KEY_ORDER);
        if (i < sw_track_moving_lanes(key.kind)) {
            put_signed(&track->keys, key.rate[i], SW_TRACK_KEY_ORDER);
        }
    }
    track->after_key = slot + 1;
    track->watched.at[slot] = WATCHED_SAMPLES;
    sw_track_apply_key(curve, age, &key);
}

/* A true pose less a curve's, in units. */
typedef struct pose_miss {
    sw_f4 moved, turned;
} pose_miss;

SW_INLINE pose_miss miss_of_origin(const sw_track_curve *curve, const sw_body_state *state)
{
    const double *at = state->position, metre = SW_TRACK_UNITS_PER_METRE;
    const int32_t *value = curve->value;
    return (pose_miss){{(float)(at[0] * metre - value[0]), (float)(at[1] * metre - value[1]),
                        (float)(at[2] * metre - value[2]), 0.0F},
                       sw_f4_load(state->rotation) * (float)curve->scale -
                           sw_f4_of(sw_track_values(curve, SW_TRACK_ROTATION))};
}

SW_INLINE bool exceeds(sw_f4 miss, float units)
{
    return sw_f4_sum(miss * miss) > units * units;
}

/* Whether it moves the origin, or turns the furthest point, by more than that. */
SW_INLINE bool either_exceeds(pose_miss miss, float units)
{
    return sw_max(sw_f4_sum(miss.moved * miss.moved), sw_f4_sum(miss.turned * miss.turned)) >
           units * units;
}

/* Writes the lanes but those of the mask, and gives their steps. */
SW_INLINE sw_u4 put_steps(sw_track_bits *bits, sw_f4 miss, sw_i4 absent)
{
    const sw_f4 bias = (sw_f4)(((sw_i4)miss & INT32_MIN) | (sw_i4)((sw_f4){0} + DEAD_ZONE));
    const sw_u4 steps = sw_f4_whole(miss * (1.0F / SW_TRACK_VALUE_STEP) - bias) & ~(sw_u4)absent;
    const sw_u4 present = (sw_u4)absent + 1;
    const sw_u4 length = (steps << 1 ^ (sw_u4)((sw_i4)steps >> 31)) + present;
    const unsigned a = length[0], b = a + length[1], c = b + length[2], d = c + length[3];
    if (d <= SW_MAX_FIELD_BITS) {
        /* Each code ends in a 1, and an absent lane's falls on the one before, or off the end. */
        const uint64_t one = 1;
        put_bits(bits, (one << a | one << b | one << c | one << d) >> 1, d);
        return steps;
    }
    for (int i = 0; i < 4; i++) {
        put_bits(bits, UINT64_C(1) << length[i] >> 1, length[i]);
    }
    return steps;
}

SW_INLINE bool needs_key(const sw_track_curve *curve, const sw_body_state *state, pose_miss miss,
                         float age)
{
    if (either_exceeds(miss, (SW_TRACK_MAX_SAMPLE - 1) * SW_TRACK_VALUE_STEP) ||
        is_still(state, curve)) {
        return true;
    }
    return curve->turning ? age < 1.0F && is_unturning(state, curve)
                          : exceeds(miss.turned, 2 * SW_TRACK_VALUE_STEP);
}

static void write_sample(const pass *now, uint32_t slot)
{
    sw_track_writer *track = now->track;
    sw_track_curve *curve = &track->bodies.at[slot].curve;
    const sw_body_state *state = &now->frame->table.states[slot];
    const float age = sw_track_advance(curve, now->frame->tick, now->period);
    const pose_miss miss = miss_of_origin(curve, state);
    if (needs_key(curve, state, miss, age)) {
        write_key(now, slot, age);
        return;
    }
    if (!make_room(&track->samples)) {
        return;
    }
    sw_track_sample_position(curve, age,
                             put_steps(&track->samples, miss.moved, (sw_i4){0, 0, 0, -1}));
    if (curve->turning) {
        const sw_i4 implied = sw_track_implied(curve);
        sw_track_sample_rotation(curve, age, implied,
                                 put_steps(&track->samples, miss.turned, implied));
    }
    uint8_t *watched = &track->watched.at[slot];
    const pose_miss rates = {sw_f4_load(curve->rate), sw_f4_load(curve->rate + SW_TRACK_ROTATION)};
    const bool doubtful = either_exceeds(miss, WATCHED_MISS * SW_TRACK_UNITS_PER_METRE) ||
                          either_exceeds(rates, WATCHED_TRAVEL * SW_TRACK_UNITS_PER_METRE);
    *watched = (uint8_t)(doubtful ? WATCHED_SAMPLES : *watched - (*watched > 0));
}

static void follow_pose(const pass *now, uint32_t slot, bool its_turn)
{
    sw_track_curve *curve = &now->track->bodies.at[slot].curve;
    const uint64_t tick = now->frame->tick;
    if (its_turn && sw_track_is_due(curve, tick, now->period)) {
        write_sample(now, slot);
        return;
    }
    const float age = sw_track_age(curve, tick, now->period);
    pose_miss miss = miss_of_origin(curve, &now->frame->table.states[slot]);
    miss.moved -= sw_track_travel(curve, SW_TRACK_POSITION, age);
    miss.turned -= sw_track_travel(curve, SW_TRACK_ROTATION, age);
    if (either_exceeds(miss, its_turn && curve->resting ? 2 * SW_TRACK_VALUE_STEP
                                                        : TOLERANCE * SW_TRACK_UNITS_PER_METRE)) {
        write_key(now, slot, sw_track_advance(curve, tick, now->period));
    } else if (its_turn && curve->resting) {
        uint8_t *watched = &now->track->watched.at[slot];
        *watched = is_still(&now->frame->table.states[slot], curve) ? 0 : WATCHED_SAMPLES;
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
    const uint32_t hash = (uint32_t)XXH3_64bits(packed, size);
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
    write_key(now, slot, 0.0F);
}

/* For a slot whose body has come, gone, or been commanded or touched. False if that is all. */
static bool follow_change(const pass *now, uint32_t slot)
{
    const sw_track_frame *frame = now->frame;
    const sw_slot *given = &frame->table.slots[slot];
    sw_written_body *body = &now->track->bodies.at[slot];
    if (given->id == 0) {
        if (body->id != 0 || now->afresh) {
            sw_write_uint(now->out, SW_TRACK_REMOVED, 1);
            sw_write_varint(now->out, slot);
            *body = (sw_written_body){0};
            now->track->watched.at[slot] = 0;
        }
        return false;
    }
    if (given->id != body->id || given->model != now->track->bodies.at[slot].model ||
        given->teleported_tick == frame->tick || now->afresh) {
        write_placed(now, slot);
        return false;
    }
    if (frame->table.states[slot].motion != body->motion) {
        write_settings(now, slot, false);
    }
    body->stirred = true;
    now->track->watched.at[slot] = WATCHED_SAMPLES;
    return true;
}

/* A free body's path is smooth until an event, so most are passed over between their turns. Each
 * that is not gets a visit: its slot, and these flags. */
enum { MARKED = 1U << SW_SLOT_BITS, ITS_TURN = MARKED << 1, SETTINGS_TURN = MARKED << 2 };

/* A bit for each of a group's bytes that is `value`. Multiplying gathers the bytes' top bits. */
SW_INLINE uint32_t bytes_equal_to(const uint8_t *group, uint8_t value)
{
    const uint64_t ones = 0x0101010101010101, low = 0x7F * ones;
    uint32_t found = 0;
    for (unsigned at = 0; at < SW_TRACK_GROUP; at += 8) {
        const uint64_t word = sw_load_uint(group + at, 8) ^ value * ones;
        const uint64_t zero = ~(((word & low) + low) | word | low);
        found |= (uint32_t)((zero >> 7) * 0x0102040810204080 >> 56) << at;
    }
    return found;
}

static size_t list_visits(const pass *now, uint32_t *visits)
{
    const sw_body_table table = now->frame->table;
    const uint32_t span = now->period * SW_TRACK_GROUP;
    uint32_t turn = sw_track_first_turn(now->frame->tick, now->period);
    uint32_t settings_turn = sw_track_first_turn(now->frame->tick, SETTINGS_PERIODS * now->period);
    size_t count = 0;
    for (uint32_t first = 0; first < table.slot_count; first += SW_TRACK_GROUP) {
        const uint32_t turns =
            (first == turn ? ITS_TURN : 0U) | (first == settings_turn ? SETTINGS_TURN : 0U);
        turn += first == turn ? span : 0;
        settings_turn += first == settings_turn ? SETTINGS_PERIODS * span : 0;
        const uint32_t left = table.slot_count - first;
        const uint32_t all = (1U << (left < SW_TRACK_GROUP ? left : SW_TRACK_GROUP)) - 1;
        const uint32_t marked =
            now->afresh || !table.change_marks || left < SW_TRACK_GROUP
                ? all
                : bytes_equal_to(table.change_marks + first, (uint8_t)now->frame->tick);
        uint32_t wanted = turns != 0 ? all : marked;
        if (wanted != all) {
            wanted |= all & ~bytes_equal_to(now->track->watched.at + first, 0);
        }
        for (; wanted != 0; wanted &= wanted - 1) {
            const uint32_t place = (uint32_t)__builtin_ctz(wanted);
            visits[count++] = (first + place) | turns | (marked >> place & 1) * MARKED;
        }
    }
    return count;
}

static bool has_changed(const pass *now, uint32_t slot)
{
    const sw_slot *given = &now->frame->table.slots[slot];
    return now->afresh || given->id != now->track->bodies.at[slot].id ||
           given->disturbed_tick == now->frame->tick;
}

static void follow_slots(const pass *now)
{
    sw_track_writer *track = now->track;
    const sw_body_table table = now->frame->table;
    const uint32_t *visits = track->visits.at;
    const size_t count = list_visits(now, track->visits.at);
    for (size_t i = 0; i < count; i++) {
        const uint32_t visit = visits[i], slot = SW_SLOT_OF(visit);
        const uint32_t later =
            SW_SLOT_OF(visits[i + PREFETCHED_VISITS < count ? i + PREFETCHED_VISITS : i]);
        sw_prefetch(&track->bodies.at[later], 0, 3 * SW_CACHE_LINE);
        sw_prefetch(table.states[later].position, 0, 2 * SW_CACHE_LINE);
        if (visit & MARKED && has_changed(now, slot) ? !follow_change(now, slot)
                                                     : track->bodies.at[slot].id == 0) {
            continue;
        }
        if (visit & SETTINGS_TURN &&
            (track->bodies.at[slot].stirred || table.slots[slot].extension)) {
            write_settings(now, slot, false);
        }
        follow_pose(now, slot, visit & ITS_TURN);
    }
}

static void write_events(const pass *now)
{
    sw_track_writer *track = now->track;
    SW_EACH (const sw_event, event, now->frame->events, now->frame->event_count) {
        if (sw_event_is_for_game(event->kind)) {
            continue; /* the commands tell of inputs */
        }
        sw_write_uint(now->out, SW_TRACK_EVENT, 1);
        sw_track_write_event(now->out, event);
        const uint32_t slot = SW_SLOT_OF(event->body);
        if (event->kind != SW_EVENT_WAKE && slot < track->bodies.count) {
            track->bodies.at[slot].stirred = true;
            track->watched.at[slot] = WATCHED_SAMPLES;
        }
    }
}

void sw_track_write_tick(sw_track_writer *track, const sw_track_frame *frame, sw_writer *out)
{
    const pass now = {track, frame, out, sw_track_period(frame->tick_rate),
                      .afresh = !track->started || frame->tick != track->tick + 1};
    const size_t start = out->size;
    track->started = false;
    if (!SW_LIST_RESIZE(track->bodies, frame->table.slot_count) ||
        !SW_LIST_RESIZE(track->watched, frame->table.slot_count) ||
        !SW_LIST_RESERVE(track->visits, frame->table.slot_count)) {
        out->failed = true;
        return;
    }
    track->after_key = 0;
    write_events(&now);
    follow_slots(&now);
    if ((out->size > start || track->keys.at > 0 || track->samples.at > 0) &&
        make_room(&track->keys)) {
        sw_write_uint(out, SW_TRACK_END, 1);
        put_code(&track->keys, 0, SW_TRACK_GAP_ORDER);
    }
    move_bits(&track->keys, out);
    move_bits(&track->samples, out);
    track->started = !out->failed;
    track->tick = frame->tick;
}

/* Its values are given as differences from the saved pose. */
SW_INLINE void write_curve(sw_track_bits *bits, const sw_track_curve *curve, uint64_t tick,
                           const sw_body_state *saved)
{
    double units[SW_LANES];
    sw_track_measure(saved, curve->scale, units);
    put_bits(bits, curve->resting, 1);
    if (!curve->resting) {
        put_bits(bits, curve->turning, 1);
        put_code(bits, tick - curve->tick, SW_TRACK_KEY_ORDER);
    }
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        const uint32_t difference = (uint32_t)curve->value[i] - (uint32_t)(int32_t)units[i];
        put_signed(bits, (int32_t)difference, SW_TRACK_CURVE_ORDER);
        if (sw_track_moves(curve, i)) {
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
        if (body->id == 0 || !make_room(&track->keys)) {
            continue;
        }
        const sw_track_curve *curve = &track->bodies.at[slot].curve;
        sw_track_bits bits = track->keys; /* so that it stays in registers */
        put_signed(&bits, (int32_t)curve->scale - (int32_t)scale, 0);
        write_curve(&bits, curve, frame->tick, &frame->table.states[slot]);
        track->keys = bits;
        scale = curve->scale;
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
    free(track->watched.at);
    free(track->visits.at);
    free(track->keys.bytes.at);
    free(track->samples.bytes.at);
}
