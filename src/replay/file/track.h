/* The track: the motion and events of a recording, kept so that no simulation is needed to show
 * them. docs/recording-format.md specifies it.
 *
 * Writer and reader keep the same parabola for each body: dead reckoning, with an alpha-beta-gamma
 * filter. Ten times a second a *sample* corrects it, and a *key* does at any tick where it would
 * miss. So a tick needs nothing that comes after it. The arithmetic here is part of the format. */
#ifndef SW_REPLAY_FILE_TRACK_H
#define SW_REPLAY_FILE_TRACK_H

#include <seaway/body.h>

#include "kernel/bytes.h"
#include "kernel/vec.h"

enum {
    SW_TRACK_VERSION = 1,
    SW_TRACK_UNITS_PER_METRE = 2048,
    SW_TRACK_VALUE_STEP = 4,      /* units, of a correction to a value */
    SW_TRACK_RATE_STEP = 2,       /* units a period, of a key's correction to a rate */
    SW_TRACK_MAX_SCALE = 1 << 20, /* units in a quaternion's 1 */
    SW_TRACK_MAX_SAMPLE = 15      /* steps */
};

/* A pose is seven channels: a position, and from SW_TRACK_ROTATION a quaternion. The eighth lane
 * stays 0, and fills the vector. */
enum { SW_TRACK_ROTATION = 3, SW_TRACK_CHANNELS = 7, SW_TRACK_LANES = 8, SW_TRACK_SAMPLED = 6 };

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
    SW_TRACK_REST    /* it stops, and has no samples until the next key */
} sw_track_key_kind;

/* All are whole numbers, and time is in periods between samples. */
typedef struct sw_track_curve {
    int32_t value[SW_TRACK_LANES];
    float rate[SW_TRACK_LANES], acceleration[SW_TRACK_LANES];
    uint64_t tick;  /* at which those hold */
    uint32_t scale; /* units in a quaternion's 1 */
    bool resting;
} sw_track_curve;

typedef struct sw_track_key {
    sw_track_key_kind kind;
    int32_t value[SW_TRACK_CHANNELS], rate[SW_TRACK_CHANNELS]; /* corrections, in steps */
} sw_track_key;

/* Ticks between a body's samples. */
static inline uint32_t sw_track_period(uint32_t tick_rate)
{
    return (tick_rate + 5) / 10;
}

/* Slots take turns: this is the first whose turn a tick is, and every `period`th follows. */
static inline uint32_t sw_track_first_turn(uint64_t tick, uint32_t period)
{
    return (uint32_t)(tick % period);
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

/* How far a channel has moved after `age` periods. */
static inline float sw_track_travel(const sw_track_curve *curve, int lane, float age)
{
    return age * (curve->rate[lane] + 0.5F * age * curve->acceleration[lane]);
}

/* The nearest whole number, within 2^22 either way. */
static inline float sw_track_round(float x)
{
    x = x < 0x1p22F ? x : 0x1p22F;
    x = x > -0x1p22F ? x : -0x1p22F;
    return (x + 0x1.8p23F) - 0x1.8p23F;
}

/* A pose in units. */
static inline void sw_track_measure(const sw_body_state *state, uint32_t scale,
                                    double units[SW_TRACK_LANES])
{
    for (int i = 0; i < 3; i++) {
        units[i] = state->position[i] * SW_TRACK_UNITS_PER_METRE;
    }
    for (int i = 0; i < 4; i++) {
        units[SW_TRACK_ROTATION + i] = (double)state->rotation[i] * scale;
    }
    units[SW_TRACK_CHANNELS] = 0.0;
}

/* Moves the curve's origin on to `tick`, as a sample or a key first does. Returns the age. */
float sw_track_advance(sw_track_curve *curve, uint64_t tick, uint32_t period);

/* The quaternion's largest channel. A sample leaves it out, as the others give it. */
int sw_track_implied_lane(const sw_track_curve *curve);

/* These correct a curve that has just been advanced by `age`. */
void sw_track_apply_sample(sw_track_curve *curve, float age, const int32_t steps[SW_TRACK_SAMPLED]);
void sw_track_apply_key(sw_track_curve *curve, float age, const sw_track_key *key);

/* Sets the pose and velocities. `centre` is the centre of mass, in the body's frame. */
void sw_track_evaluate(const sw_track_curve *curve, uint64_t tick, uint32_t tick_rate, sw_v3 centre,
                       sw_body_state *state);

#endif
