#include "replay/file/track.h"

#include "kernel/bounds.h"

/* The filter's beta and gamma. 1.5 and 1 would fit the last three samples exactly; these amplify
 * the samples' rounding less, which makes both the file and the error smaller. */
#define RATE_GAIN 1.125F
#define ACCELERATION_GAIN 0.625F

/* Wraps, so that no file can overflow it. */
static int32_t add(int32_t value, int64_t change)
{
    return (int32_t)((uint32_t)value + (uint32_t)change);
}

float sw_track_advance(sw_track_curve *curve, uint64_t tick, uint32_t period)
{
    const float age = sw_track_age(curve, tick, period);
    for (int i = 0; i < SW_TRACK_LANES; i++) {
        const int32_t travel = (int32_t)sw_track_round(sw_track_travel(curve, i, age));
        curve->value[i] = add(curve->value[i], travel);
        curve->rate[i] = sw_track_round(curve->rate[i] + age * curve->acceleration[i]);
    }
    curve->tick = tick;
    return age;
}

int sw_track_implied_lane(const sw_track_curve *curve)
{
    int largest = SW_TRACK_ROTATION;
    for (int i = largest + 1; i < SW_TRACK_CHANNELS; i++) {
        largest = fabs((double)curve->value[i]) > fabs((double)curve->value[largest]) ? i : largest;
    }
    return largest;
}

void sw_track_apply_sample(sw_track_curve *curve, float age, const int32_t steps[SW_TRACK_SAMPLED])
{
    const int implied = sw_track_implied_lane(curve);
    float change[SW_TRACK_LANES] = {0};
    double rest = (double)curve->scale * curve->scale;
    for (int i = 0; i < SW_TRACK_SAMPLED; i++) {
        const int lane = i + (i >= implied);
        change[lane] = (float)(steps[i] * SW_TRACK_VALUE_STEP);
        const double value = curve->value[lane] + (double)change[lane];
        rest -= i >= SW_TRACK_ROTATION ? value * value : 0.0;
    }
    const double before = curve->value[implied];
    change[implied] = sw_track_round((float)(copysign(sqrt(sw_max(rest, 0.0)), before) - before));

    const float to_rate = RATE_GAIN / age, to_acceleration = ACCELERATION_GAIN / (age * age);
    for (int i = 0; i < SW_TRACK_LANES; i++) {
        curve->value[i] = add(curve->value[i], (int32_t)change[i]);
        curve->rate[i] = sw_track_round(curve->rate[i] + to_rate * change[i]);
        curve->acceleration[i] =
            sw_track_round(curve->acceleration[i] + to_acceleration * change[i]);
    }
}

void sw_track_apply_key(sw_track_curve *curve, float age, const sw_track_key *key)
{
    curve->resting = key->kind == SW_TRACK_REST;
    for (int i = 0; i < SW_TRACK_CHANNELS; i++) {
        const float change = (float)key->rate[i] * SW_TRACK_RATE_STEP;
        curve->value[i] = add(curve->value[i], (int64_t)key->value[i] * SW_TRACK_VALUE_STEP);
        curve->rate[i] = curve->resting ? 0.0F : sw_track_round(curve->rate[i] + change);
        if (curve->resting) {
            curve->acceleration[i] = 0.0F;
        } else if (key->kind == SW_TRACK_SWERVE && age > 0.0F) {
            curve->acceleration[i] = sw_track_round(curve->acceleration[i] + change / age);
        }
    }
}

static sw_v3 within(sw_v3 v, double limit)
{
    return sw_v3_min(sw_v3_max(v, (sw_v3){-limit, -limit, -limit}), (sw_v3){limit, limit, limit});
}

void sw_track_evaluate(const sw_track_curve *curve, uint64_t tick, uint32_t tick_rate, sw_v3 centre,
                       sw_body_state *state)
{
    const uint32_t period = sw_track_period(tick_rate);
    const float age = sw_track_age(curve, tick, period);
    double at[SW_TRACK_CHANNELS], rate[SW_TRACK_CHANNELS];
    for (int i = 0; i < SW_TRACK_CHANNELS; i++) {
        at[i] = curve->value[i] + (double)sw_track_travel(curve, i, age);
        rate[i] = (double)(curve->rate[i] + age * curve->acceleration[i]) * tick_rate / period;
    }
    sw_quat q = {at[3], at[4], at[5], at[6]};
    q.w = sw_quat_dot(q, q) < 1.0 ? 1.0 : q.w;
    const sw_quat turn =
        sw_quat_mul((sw_quat){rate[3], rate[4], rate[5], rate[6]}, sw_quat_inverse(q));
    const sw_v3 spin = sw_v3_scale((sw_v3){turn.x, turn.y, turn.z}, 2.0 / sw_quat_dot(q, q));
    q = sw_quat_unit(q);

    const double metres = 1.0 / SW_TRACK_UNITS_PER_METRE;
    const sw_v3 velocity =
        sw_v3_along(sw_v3_cross(spin, sw_quat_rotate(q, centre)), sw_v3_load(rate), metres);
    sw_v3_store(within(sw_v3_scale(sw_v3_load(at), metres), SW_MAX_DISTANCE), state->position);
    sw_quat_storef(q, state->rotation);
    sw_v3_storef(within(velocity, SW_MAX_SPEED), state->velocity);
    sw_v3_storef(within(spin, SW_MAX_SPIN), state->spin);
}
