/* The track: the motion and events of a recording, kept so that no simulation is needed to show
 * them. docs/recording-format.md specifies it.
 *
 * Writer and reader keep the same parabola for each body: dead reckoning, with an alpha-beta-gamma
 * filter. Ten times a second a *sample* corrects it, and a *key* can at any tick where it would
 * miss. So a tick needs nothing that comes after it. The arithmetic here is part of the format, and
 * track_samples.c repeats it for eight curves at once. */
#ifndef SW_REPLAY_FILE_TRACK_H
#define SW_REPLAY_FILE_TRACK_H

#include <seaway/body.h>

#include "kernel/bytes.h"
#include "kernel/four_lanes.h"
#include "kernel/vec.h"

enum {
    SW_TRACK_VERSION = 1,
    SW_TRACK_GROUP = 16, /* slots */
    SW_TRACK_UNITS_PER_METRE = 2048,
    SW_TRACK_VALUE_STEP = 6,      /* units, of a correction to a value */
    SW_TRACK_RATE_STEP = 2,       /* units a period, of a key's correction to a rate */
    SW_TRACK_MAX_SCALE = 1 << 20, /* units in a quaternion's 1 */
    SW_TRACK_MAX_RATE = 1 << 20,  /* and acceleration, after a key */
    SW_TRACK_MAX_SAMPLE = 15      /* steps */
};

/* A pose is seven channels in eight lanes: a position, a lane that stays 0, and a quaternion. Each
 * half is one of the processor's vectors. */
enum { SW_TRACK_POSITION = 0, SW_TRACK_ROTATION = 4 };

static inline int sw_track_next_lane(int lane)
{
    return lane == 2 ? SW_TRACK_ROTATION : lane + 1;
}

/* The filter's beta and gamma. 1.5 and 1 would fit the last three samples exactly; these amplify
 * the samples' rounding less, which makes both the file and the error smaller. */
#define SW_TRACK_RATE_GAIN 1.125F
#define SW_TRACK_ACCELERATION_GAIN 0.625F

/* The orders of the exponential Golomb codes. */
enum { SW_TRACK_GAP_ORDER = 4, SW_TRACK_KEY_ORDER = 2, SW_TRACK_CURVE_ORDER = 4 };

/* Flags of a checkpoint's track. */
enum { SW_TRACK_EVENTS_RECONSTRUCTED = 1 };

typedef enum sw_track_entry_kind {
    SW_TRACK_END,
    SW_TRACK_PLACED, /* spawned, teleported, or given another model */
    SW_TRACK_REMOVED,
    SW_TRACK_SETTINGS, /* all of its state but the pose and velocities */
    SW_TRACK_EVENT
} sw_track_entry_kind;

typedef enum sw_track_key_kind {
    SW_TRACK_SWERVE, /* the change of rate is taken to go on */
    SW_TRACK_IMPACT, /* it is not */
    SW_TRACK_GLIDE,  /* as a swerve, of a body that does not turn */
    SW_TRACK_REST    /* it stops, and has no samples until the next key */
} sw_track_key_kind;

/* All are whole numbers, and time is in periods between samples. */
typedef struct sw_track_curve {
    int32_t value[SW_LANES];
    float rate[SW_LANES], acceleration[SW_LANES];
    uint64_t tick;  /* at which those hold */
    uint32_t scale; /* units in a quaternion's 1 */
    bool resting;
    bool turning; /* otherwise its samples are of the position alone */
} sw_track_curve;

typedef struct sw_track_key {
    sw_track_key_kind kind;
    int32_t value[SW_LANES], rate[SW_LANES]; /* corrections, in steps */
} sw_track_key;

/* How many lanes of a key have a change of rate. The others come to a stop. */
static inline int sw_track_moving_lanes(sw_track_key_kind kind)
{
    return kind == SW_TRACK_REST ? 0 : kind == SW_TRACK_GLIDE ? SW_TRACK_ROTATION : SW_LANES;
}

/* Ticks between a body's samples. */
static inline uint32_t sw_track_period(uint32_t tick_rate)
{
    return (tick_rate + 5) / 10;
}

/* Groups of slots take turns: this is the first slot of the first group whose turn a tick is, and
 * every `period`th group follows. */
static inline uint32_t sw_track_first_turn(uint64_t tick, uint32_t period)
{
    return (uint32_t)(tick % period) * SW_TRACK_GROUP;
}

static inline bool sw_track_moves(const sw_track_curve *curve, int lane)
{
    return lane < SW_TRACK_ROTATION ? !curve->resting : curve->turning;
}

/* Whether a body is sampled at its turn. */
static inline bool sw_track_is_due(const sw_track_curve *curve, uint64_t tick, uint32_t period)
{
    return !curve->resting && 2 * (tick - curve->tick) >= period;
}

static inline float sw_track_age(const sw_track_curve *curve, uint64_t tick, uint32_t period)
{
    return (float)(int64_t)(tick - curve->tick) / (float)period;
}

/* A pose in units. */
static inline void sw_track_measure(const sw_body_state *state, uint32_t scale,
                                    double units[SW_LANES])
{
    for (int i = 0; i < 3; i++) {
        units[i] = state->position[i] * SW_TRACK_UNITS_PER_METRE;
    }
    for (int i = 0; i < 4; i++) {
        units[SW_TRACK_ROTATION + i] = (double)state->rotation[i] * scale;
    }
    units[3] = 0.0;
}

SW_INLINE sw_u4 sw_track_values(const sw_track_curve *curve, int half)
{
    return sw_u4_load(curve->value + half);
}

SW_INLINE void sw_track_store_rounded(sw_f4 v, float *to)
{
    const sw_f4 rounded = sw_f4_of(sw_f4_whole(v));
    memcpy(to, &rounded, sizeof rounded);
}

/* Values wrap, so that no file can overflow them. */
SW_INLINE void sw_track_add_to_values(sw_track_curve *curve, int half, sw_u4 change)
{
    const sw_u4 sum = sw_track_values(curve, half) + change;
    memcpy(curve->value + half, &sum, sizeof sum);
}

/* How far one half has moved after `age` periods. */
SW_INLINE sw_f4 sw_track_travel(const sw_track_curve *curve, int half, float age)
{
    return age *
           (sw_f4_load(curve->rate + half) + 0.5F * age * sw_f4_load(curve->acceleration + half));
}

SW_INLINE void sw_track_advance_half(sw_track_curve *curve, int half, float age)
{
    sw_track_add_to_values(curve, half, sw_f4_whole(sw_track_travel(curve, half, age)));
    sw_track_store_rounded(sw_f4_load(curve->rate + half) +
                               age * sw_f4_load(curve->acceleration + half),
                           curve->rate + half);
}

/* Moves the curve's origin on to `tick`, as a sample or a key first does. Returns the age. */
SW_INLINE float sw_track_advance(sw_track_curve *curve, uint64_t tick, uint32_t period)
{
    const float age = sw_track_age(curve, tick, period);
    sw_track_advance_half(curve, SW_TRACK_POSITION, age);
    sw_track_advance_half(curve, SW_TRACK_ROTATION, age);
    curve->tick = tick;
    return age;
}

/* A mask of the quaternion's largest channel, which a sample leaves out, as the others give it. */
SW_INLINE sw_i4 sw_track_implied(const sw_track_curve *curve)
{
    /* The lane's number in the low bits breaks ties. */
    const sw_i4 size =
        ((sw_i4)sw_f4_of(sw_track_values(curve, SW_TRACK_ROTATION)) & (INT32_MAX - 3)) |
        (sw_i4){0, 1, 2, 3};
    return (size > __builtin_shufflevector(size, size, 1, 2, 3, 0)) &
           (size > __builtin_shufflevector(size, size, 2, 3, 0, 1)) &
           (size > __builtin_shufflevector(size, size, 3, 0, 1, 2));
}

SW_INLINE void sw_track_correct(sw_track_curve *curve, int half, float age, sw_u4 change)
{
    const float per_age = 1.0F / age;
    const sw_f4 by = sw_f4_of(change);
    float *rate = curve->rate + half, *acceleration = curve->acceleration + half;
    sw_track_add_to_values(curve, half, change);
    sw_track_store_rounded(sw_f4_load(rate) + SW_TRACK_RATE_GAIN * per_age * by, rate);
    sw_track_store_rounded(sw_f4_load(acceleration) +
                               SW_TRACK_ACCELERATION_GAIN * per_age * per_age * by,
                           acceleration);
}

/* These two correct a curve that has just been advanced by `age`. */
SW_INLINE void sw_track_sample_position(sw_track_curve *curve, float age, sw_u4 steps)
{
    sw_track_correct(curve, SW_TRACK_POSITION, age, steps * SW_TRACK_VALUE_STEP);
}

SW_INLINE void sw_track_sample_rotation(sw_track_curve *curve, float age, sw_i4 implied,
                                        sw_u4 steps)
{
    const sw_u4 before = sw_track_values(curve, SW_TRACK_ROTATION),
                change = steps * SW_TRACK_VALUE_STEP;
    const sw_f4 others = sw_f4_of((before + change) & ~(sw_u4)implied);
    const float rest = (float)curve->scale * (float)curve->scale - sw_f4_sum(others * others);
    const sw_u4 size = sw_f4_whole((sw_f4){0} + sqrtf(rest > 0.0F ? rest : 0.0F));
    const sw_u4 sign = (sw_u4)((sw_i4)before >> 31), found = (size ^ sign) - sign;
    sw_track_correct(curve, SW_TRACK_ROTATION, age,
                     (change & ~(sw_u4)implied) | ((found - before) & (sw_u4)implied));
}

/* The same for a key. */
void sw_track_apply_key(sw_track_curve *curve, float age, const sw_track_key *key);

/* Sets the pose and velocities. `centre` is the centre of mass, in the body's frame. */
void sw_track_evaluate(const sw_track_curve *curve, uint64_t tick, uint32_t tick_rate, sw_v3 centre,
                       sw_body_state *state);

#endif
