/* Keys: the corrections that put a curve right at once, wherever samples would miss. */
#include "kernel/body/model.h"
#include "replay/file/track_pass.h"

#define HARDEST_SWERVE 30.0 /* m/s2: more is an impact */

/* Units a period, of each channel. */
static void measure_rates(const sw_track_pass *now, uint32_t slot, double rates[SW_LANES])
{
    const sw_body_state *state = &now->frame->table.states[slot];
    const sw_written_body *body = &now->track->bodies.at[slot];
    const double seconds = (double)now->period / now->frame->tick_rate;
    const sw_quat q = sw_quat_loadf(state->rotation);
    const sw_v3 spin = sw_v3_loadf(state->spin);
    const sw_v3 lever = sw_quat_rotate(q, sw_v3_load(body->model->center_of_mass));
    const sw_v3 velocity = sw_v3_sub(sw_v3_loadf(state->velocity), sw_v3_cross(spin, lever));
    sw_v3_store(sw_v3_scale(velocity, seconds * SW_TRACK_UNITS_PER_METRE), rates);
    const sw_v3 half = sw_v3_scale(spin, 0.5 * seconds * now->track->curves.at[slot].scale);
    const sw_quat turn = sw_quat_mul((sw_quat){half.x, half.y, half.z, 0.0}, q);
    memcpy(rates + SW_TRACK_ROTATION, &turn, sizeof turn);
}

static bool is_unturning(const sw_body_state *state, const sw_track_curve *curve)
{
    const float spin = fabsf(state->spin[0]) + fabsf(state->spin[1]) + fabsf(state->spin[2]);
    return spin * (float)curve->scale < SW_TRACK_STILL * 2.0F * SW_TRACK_UNITS_PER_METRE;
}

static bool is_still(const sw_body_state *state, const sw_track_curve *curve)
{
    const float *v = state->velocity;
    return fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2]) < SW_TRACK_STILL && is_unturning(state, curve);
}

static sw_track_key_kind choose_rates(const sw_track_pass *now, uint32_t slot, float age,
                                      int32_t *steps)
{
    const sw_track_curve *curve = &now->track->curves.at[slot];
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

void sw_track_write_key(const sw_track_pass *now, uint32_t slot)
{
    sw_track_writer *track = now->track;
    sw_track_curve *curve = &track->curves.at[slot];
    if (!sw_track_make_room(&track->keys, 1)) {
        return;
    }
    const float age = sw_track_advance(curve, now->frame->tick, now->period);
    double units[SW_LANES];
    sw_track_measure(&now->frame->table.states[slot], curve->scale, units);
    sw_track_key key = {0};
    key.kind = choose_rates(now, slot, age, key.rate);
    sw_track_put_code(&track->keys, slot - track->after_key + 1, SW_TRACK_GAP_ORDER);
    sw_track_put_bits(&track->keys, key.kind, 2);
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        key.value[i] = (int32_t)lrint((units[i] - curve->value[i]) / SW_TRACK_VALUE_STEP);
        sw_track_put_signed(&track->keys, key.value[i], SW_TRACK_KEY_ORDER);
        if (i < sw_track_moving_lanes(key.kind)) {
            sw_track_put_signed(&track->keys, key.rate[i], SW_TRACK_KEY_ORDER);
        }
    }
    track->after_key = slot + 1;
    track->watched.at[slot] = SW_TRACK_WATCHED_SAMPLES;
    sw_track_apply_key(curve, age, &key);
}
