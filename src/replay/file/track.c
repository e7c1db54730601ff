#include "replay/file/track.h"

#include "kernel/bounds.h"

static float limited(float rate)
{
    return (float)rint(sw_clamp(rate, -SW_TRACK_MAX_RATE, SW_TRACK_MAX_RATE));
}

void sw_track_apply_key(sw_track_curve *curve, float age, const sw_track_key *key)
{
    const int moving = sw_track_moving_lanes(key->kind);
    curve->resting = moving == 0;
    curve->turning = moving == SW_LANES;
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        curve->value[i] =
            (int32_t)((uint32_t)curve->value[i] + (uint32_t)key->value[i] * SW_TRACK_VALUE_STEP);
        if (i < moving) {
            const float change = (float)key->rate[i] * SW_TRACK_RATE_STEP;
            const bool goes_on = key->kind != SW_TRACK_IMPACT && age > 0.0F;
            curve->rate[i] = limited(curve->rate[i] + change);
            curve->acceleration[i] =
                limited(curve->acceleration[i] + (goes_on ? change / age : 0.0F));
        } else {
            curve->rate[i] = curve->acceleration[i] = 0.0F;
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
    double at[SW_LANES], rate[SW_LANES];
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        at[i] = curve->value[i] + (double)sw_track_travel(curve, i & SW_TRACK_ROTATION, age)[i % 4];
        rate[i] = (double)(curve->rate[i] + age * curve->acceleration[i]) * tick_rate / period;
    }
    sw_quat q = {at[4], at[5], at[6], at[7]};
    q.w = sw_quat_dot(q, q) < 1.0 ? 1.0 : q.w;
    const sw_quat turn =
        sw_quat_mul((sw_quat){rate[4], rate[5], rate[6], rate[7]}, sw_quat_inverse(q));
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
