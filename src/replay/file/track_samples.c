/* Holds curves to their bodies, eight at a time: samples those whose turn it is, and marks for a
 * key any that a sample cannot mend.
 *
 * A reader does the same to one curve at a time, by track.h, and the two must get the same bits. */
#include "kernel/columns.h"
#include "kernel/prefetch.h"
#include "replay/file/track_pass.h"

/* How far the curve may put a body's origin, or turn its furthest point, from the truth: metres. */
#define TOLERANCE 0.008F
/* Steps, taken off a miss before it is rounded: small ones take fewer bits. */
#define DEAD_ZONE 0.125F
/* A body is watched after a sample that misses, or travels, by more than these metres. */
#define WATCHED_MISS 0.0075F
#define WATCHED_TRAVEL 0.3F

#define UNITS(metres) ((metres)*SW_TRACK_UNITS_PER_METRE)

enum { CHANNELS = 7 };

SW_INLINE int lane_of(int channel)
{
    return channel + (channel > 2);
}

/* Each array has a vector for each of a curve's lanes. */
typedef struct batch {
    void *curves[SW_LANES];
    const void *states[SW_LANES];
    sw_f8 value[SW_LANES]; /* whole numbers, as bits */
    sw_f8 rate[SW_LANES], acceleration[SW_LANES];
    sw_f8 travel[SW_LANES]; /* since the curve's origin */
    sw_f8 miss[SW_LANES];   /* the true pose less that origin */
    sw_i8 ticks;            /* since then */
    sw_f8 age, scale;
    sw_i8 resting, turning;
} batch;

_Static_assert(offsetof(sw_track_curve, scale) == offsetof(sw_track_curve, tick) + 8 &&
                   offsetof(sw_track_curve, resting) == offsetof(sw_track_curve, tick) + 12 &&
                   offsetof(sw_track_curve, turning) == offsetof(sw_track_curve, tick) + 13,
               "these are loaded as four words");

SW_INLINE void load_lanes(const batch *all, size_t offset, sw_f8 to[SW_LANES])
{
    const void *const *curves = (const void *const *)all->curves;
    sw_columns_load(curves, offset, to);
    sw_columns_load(curves, offset + SW_TRACK_ROTATION * sizeof(float), to + SW_TRACK_ROTATION);
}

SW_INLINE void store_lanes(const batch *all, size_t offset, const sw_f8 from[SW_LANES])
{
    sw_columns_store(from, all->curves, offset);
    sw_columns_store(from + SW_TRACK_ROTATION, all->curves,
                     offset + SW_TRACK_ROTATION * sizeof(float));
}

SW_INLINE void measure(const sw_track_pass *now, batch *all)
{
    sw_f8 words[4], rotation[4];
    sw_columns_load((const void *const *)all->curves, offsetof(sw_track_curve, tick), words);
    /* Only a curve at rest is ever old enough to wrap, and its age has no effect. */
    all->ticks = (sw_i8)((uint32_t)now->frame->tick - (sw_u8)words[0]);
    all->age = sw_f8_of((sw_u8)all->ticks) / (float)now->period;
    all->scale = sw_f8_of((sw_u8)words[2]);
    all->resting = ((sw_i8)words[3] & 0xFF) > 0;
    all->turning = ((sw_i8)words[3] & 0xFF00) > 0;
    load_lanes(all, offsetof(sw_track_curve, rate), all->rate);
    load_lanes(all, offsetof(sw_track_curve, acceleration), all->acceleration);
    SW_UNROLLED
    for (int channel = 0; channel < CHANNELS; channel++) {
        const int i = lane_of(channel);
        all->travel[i] = all->age * (all->rate[i] + 0.5F * all->age * all->acceleration[i]);
    }

    load_lanes(all, offsetof(sw_track_curve, value), all->value);
    sw_d4 position[3][2];
    sw_columns_load_point(all->states, offsetof(sw_body_state, position), position);
    sw_columns_load(all->states, offsetof(sw_body_state, rotation), rotation);
    SW_UNROLLED
    for (int channel = 0; channel < CHANNELS; channel++) {
        const int i = lane_of(channel);
        const sw_u8 value = (sw_u8)all->value[i];
        all->miss[i] = i >= SW_TRACK_ROTATION
                           ? rotation[i % 4] * all->scale - sw_f8_of(value)
                           : sw_f8_of_doubles(UNITS(position[i][0]) - sw_d4_of_whole(value, 0),
                                              UNITS(position[i][1]) - sw_d4_of_whole(value, 1));
    }
}

SW_INLINE sw_f8 turn_squared(const sw_f8 pose[SW_LANES])
{
    const sw_f8 *q = pose + SW_TRACK_ROTATION;
    return (q[0] * q[0] + q[2] * q[2]) + (q[1] * q[1] + q[3] * q[3]);
}

/* The square of how far it moves the origin, or turns the furthest point. */
SW_INLINE sw_f8 size_squared(const sw_f8 pose[SW_LANES])
{
    return sw_f8_max(pose[0] * pose[0] + pose[2] * pose[2] + pose[1] * pose[1], turn_squared(pose));
}

SW_INLINE sw_i8 exceeds(sw_f8 squared, float units)
{
    return squared > units * units;
}

/* That of the curve as it stands. */
SW_INLINE sw_f8 miss_squared(const batch *all)
{
    sw_f8 miss[SW_LANES];
    SW_UNROLLED
    for (int channel = 0; channel < CHANNELS; channel++) {
        const int i = lane_of(channel);
        miss[i] = all->miss[i] - all->travel[i];
    }
    return size_squared(miss);
}

SW_INLINE sw_f8 sum_of_sizes(const batch *all, size_t offset)
{
    sw_f8 v[4];
    sw_columns_load(all->states, offset, v);
    return sw_f8_abs(v[0]) + sw_f8_abs(v[1]) + sw_f8_abs(v[2]);
}

SW_INLINE sw_f8 rounded(sw_f8 v)
{
    return sw_f8_of(sw_f8_whole(v));
}

/* The curves as a sample leaves them, and its steps. */
typedef struct sample {
    sw_u8 value[SW_LANES], steps[SW_LANES];
    sw_f8 rate[SW_LANES], acceleration[SW_LANES], miss[SW_LANES];
    sw_i8 written[SW_LANES]; /* the channels that have steps */
} sample;

/* As sw_track_advance. */
SW_INLINE void advance(const batch *all, sample *to)
{
    SW_UNROLLED
    for (int channel = 0; channel < CHANNELS; channel++) {
        const int i = lane_of(channel);
        const sw_u8 travel = sw_f8_whole(all->travel[i]);
        to->value[i] = (sw_u8)all->value[i] + travel;
        to->rate[i] = rounded(all->rate[i] + all->age * all->acceleration[i]);
        to->miss[i] = all->miss[i] - sw_f8_of(travel);
    }
}

/* Leaves out the channel that sw_track_implied does, and all four of a body that does not turn. */
SW_INLINE void choose_steps(const batch *all, sample *to)
{
    sw_f8 size[4];
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        size[i] =
            (sw_f8)(((sw_i8)sw_f8_of(to->value[SW_TRACK_ROTATION + i]) & (INT32_MAX - 3)) | i);
    }
    sw_i8 largest = (sw_i8)size[0];
    SW_UNROLLED
    for (int i = 1; i < 4; i++) {
        largest = (sw_i8)sw_f8_select((sw_i8)size[i] > largest, size[i], (sw_f8)largest);
    }
    SW_UNROLLED
    for (int channel = 0; channel < CHANNELS; channel++) {
        const int i = lane_of(channel);
        to->written[i] =
            i < SW_TRACK_ROTATION ? ~(sw_i8){0} : all->turning & (largest > (sw_i8)size[i % 4]);
        const sw_f8 bias =
            (sw_f8)(((sw_i8)to->miss[i] & INT32_MIN) | (sw_i8)sw_f8_splat(DEAD_ZONE));
        to->steps[i] =
            sw_f8_whole(to->miss[i] * (1.0F / SW_TRACK_VALUE_STEP) - bias) & (sw_u8)to->written[i];
    }
}

/* As sw_track_sample_position and sw_track_sample_rotation. */
SW_INLINE void correct(const batch *all, sample *to)
{
    sw_f8 others[SW_LANES];
    SW_UNROLLED
    for (int i = SW_TRACK_ROTATION; i < SW_LANES; i++) {
        others[i] =
            sw_f8_of((to->value[i] + to->steps[i] * SW_TRACK_VALUE_STEP) & (sw_u8)to->written[i]);
    }
    const sw_f8 rest = all->scale * all->scale - turn_squared(others);
    const sw_u8 size = sw_f8_whole(sw_f8_sqrt(sw_f8_max(rest, sw_f8_splat(0.0F))));
    const sw_f8 per_age = 1.0F / all->age;
    SW_UNROLLED
    for (int channel = 0; channel < CHANNELS; channel++) {
        const int i = lane_of(channel);
        sw_u8 change = to->steps[i] * SW_TRACK_VALUE_STEP;
        if (i >= SW_TRACK_ROTATION) {
            const sw_u8 sign = (sw_u8)((sw_i8)to->value[i] >> 31), found = (size ^ sign) - sign;
            change |= (found - to->value[i]) & (sw_u8)(all->turning & ~to->written[i]);
        }
        const sw_f8 by = sw_f8_of(change);
        to->value[i] += change;
        to->rate[i] = rounded(to->rate[i] + SW_TRACK_RATE_GAIN * per_age * by);
        to->acceleration[i] =
            rounded(all->acceleration[i] + SW_TRACK_ACCELERATION_GAIN * per_age * per_age * by);
    }
}

SW_INLINE void keep(batch *all, const sample *made, sw_i8 sampled)
{
    SW_UNROLLED
    for (int channel = 0; channel < CHANNELS; channel++) {
        const int i = lane_of(channel);
        all->value[i] = sw_f8_select(sampled, (sw_f8)made->value[i], all->value[i]);
        all->rate[i] = sw_f8_select(sampled, made->rate[i], all->rate[i]);
        all->acceleration[i] = sw_f8_select(sampled, made->acceleration[i], all->acceleration[i]);
    }
    store_lanes(all, offsetof(sw_track_curve, value), all->value);
    store_lanes(all, offsetof(sw_track_curve, rate), all->rate);
    store_lanes(all, offsetof(sw_track_curve, acceleration), all->acceleration);
}

/* A step is as many 0 bits as its zigzag code, and a 1. */
SW_INLINE void put_steps(sw_track_bits *to, const sample *made, uint32_t sampled)
{
    sw_u8 lengths[SW_LANES], total = {0}, codes = {0};
    SW_UNROLLED
    for (int channel = 0; channel < CHANNELS; channel++) {
        const int i = lane_of(channel);
        const sw_u8 steps = made->steps[i];
        lengths[i] = (steps << 1 ^ (sw_u8)((sw_i8)steps >> 31)) - (sw_u8)made->written[i];
        total += lengths[i];
        /* The 1 of a channel that is left out falls on that of the one before. */
        codes |= ((sw_u8){0} + 1) << ((total - 1) & 31);
    }
    sw_track_bits bits = *to; /* so that it stays in registers */
    for (; sampled != 0; sampled &= sampled - 1) {
        const int lane = __builtin_ctz(sampled);
        if (total[lane] <= 32) {
            sw_track_put_bits(&bits, codes[lane], total[lane]);
            continue;
        }
        for (int channel = 0; channel < CHANNELS; channel++) {
            const int i = lane_of(channel);
            sw_track_put_bits(&bits, UINT64_C(1) << lengths[i][lane] >> 1, lengths[i][lane]);
        }
    }
    *to = bits;
}

/* Gives the lanes that need a key. */
SW_INLINE uint32_t take_turn(const sw_track_pass *now, batch *all, uint8_t watched[SW_LANES])
{
    const sw_i8 present = all->scale > 0.0F;
    const sw_i8 due = present & ~all->resting & (all->ticks > (int32_t)(now->period - 1) / 2);
    const sw_i8 unturning =
        sum_of_sizes(all, offsetof(sw_body_state, spin)) * all->scale < UNITS(2 * SW_TRACK_STILL);
    const sw_i8 still =
        unturning & (sum_of_sizes(all, offsetof(sw_body_state, velocity)) < SW_TRACK_STILL);
    sample made;
    advance(all, &made);
    const sw_f8 miss = size_squared(made.miss);
    const sw_i8 unfit = exceeds(miss, (SW_TRACK_MAX_SAMPLE - 1) * SW_TRACK_VALUE_STEP) | still |
                        (all->turning & unturning & (all->age < 1.0F)) |
                        (~all->turning & exceeds(turn_squared(made.miss), 2 * SW_TRACK_VALUE_STEP));
    const sw_i8 strayed =
        exceeds(miss, UNITS(TOLERANCE)) | (all->resting & exceeds(miss, 2 * SW_TRACK_VALUE_STEP));
    const uint32_t sampled = sw_i8_bits(due & ~unfit);
    uint32_t doubtful = sw_i8_bits(all->resting & ~still);
    if (sampled != 0 && sw_track_make_room(&now->track->samples, SW_LANES)) {
        choose_steps(all, &made);
        correct(all, &made);
        keep(all, &made, due & ~unfit);
        put_steps(&now->track->samples, &made, sampled);
        doubtful |= sw_i8_bits(exceeds(miss, UNITS(WATCHED_MISS)) |
                               exceeds(size_squared(made.rate), UNITS(WATCHED_TRAVEL))) &
                    sampled;
    }
    const uint64_t tick = now->frame->tick;
    SW_UNROLLED
    for (int lane = 0; lane < SW_LANES; lane++) {
        sw_track_curve *curve = all->curves[lane];
        curve->tick = sampled >> lane & 1 ? tick : curve->tick;
    }
    const uint32_t resting = sw_i8_bits(all->resting);
    for (int lane = 0; (doubtful | sw_load_uint(watched, SW_LANES)) != 0 && lane < SW_LANES;
         lane++) {
        const int left =
            resting >> lane & 1 ? 0 : watched[lane] - (int)(sampled >> lane & (watched[lane] > 0));
        watched[lane] = (uint8_t)(doubtful >> lane & 1 ? SW_TRACK_WATCHED_SAMPLES : left);
    }
    return sw_i8_bits((due & unfit) | (present & ~due & strayed));
}

SW_INLINE void want_keys(const sw_track_pass *now, uint32_t first, uint32_t lanes)
{
    now->keyed[first % SW_TRACK_STRETCH / 64] |= (uint64_t)lanes << first % 64;
}

void SW_SIMD(sw_track_take_turns)(const sw_track_pass *now, uint32_t group)
{
    const sw_body_table *table = &now->frame->table;
    const size_t ahead = (size_t)now->period * SW_TRACK_GROUP;
    for (uint32_t first = group; first < group + SW_TRACK_GROUP && first < table->slot_count;
         first += SW_LANES) {
        sw_track_curve *curves = now->track->curves.at + first;
        const sw_body_state *states = table->states + first;
        sw_prefetch(curves, ahead * sizeof *curves, SW_LANES * sizeof *curves);
        sw_body_state last[SW_LANES];
        if (table->slot_count - first < SW_LANES) {
            memset(last, 0, sizeof last);
            states = memcpy(last, states, (table->slot_count - first) * sizeof *states);
        }
        batch all;
        SW_UNROLLED
        for (int lane = 0; lane < SW_LANES; lane++) {
            all.curves[lane] = &curves[lane];
            all.states[lane] = &states[lane];
        }
        measure(now, &all);
        sw_prefetch(states, ahead * sizeof *states, SW_LANES / 2 * sizeof *states);
        want_keys(now, first, take_turn(now, &all, now->track->watched.at + first));
        sw_prefetch(states, (ahead + SW_LANES / 2) * sizeof *states, SW_LANES / 2 * sizeof *states);
    }
}

void SW_SIMD(sw_track_watch)(const sw_track_pass *now, uint32_t *slots, size_t count)
{
    sw_track_curve *curves = now->track->curves.at;
    const sw_body_state *states = now->frame->table.states;
    for (size_t i = 0; count > 0 && i < SW_TRACK_SPARE_SLOTS; i++) {
        slots[count + i] = slots[count - 1];
    }
    for (size_t first = 0; first < count; first += SW_LANES) {
        batch all;
        SW_UNROLLED
        for (size_t lane = 0; lane < SW_LANES; lane++) {
            const uint32_t later = slots[first + lane + SW_LANES];
            all.curves[lane] = &curves[slots[first + lane]];
            all.states[lane] = &states[slots[first + lane]];
            sw_prefetch(&curves[later], 0, 2 * SW_CACHE_LINE);
            sw_prefetch(states[later].rotation, 0, 1);
        }
        measure(now, &all);
        const sw_i8 strayed = (all.scale > 0.0F) & exceeds(miss_squared(&all), UNITS(TOLERANCE));
        for (uint32_t left = sw_i8_bits(strayed); left != 0; left &= left - 1) {
            sw_track_want_key(now, slots[first + (size_t)__builtin_ctz(left)]);
        }
    }
}
