#include "sim/wind_wake.h"

/* A body wakes at this share of the push that would slide or tip it on level ground, since it may
 * well be on a slope. */
#define WAKING_SHARE 0.25
#define ROLLING_HOLD 0.04 /* the push that starts a round body rolling, over its weight */

static bool may_roll(const sw_model *model, const sw_body_state *state)
{
    const sw_geometry *geometry = &model->def->geometry;
    if (geometry->collider_count != 1) {
        return false;
    }
    const sw_collider *shape = geometry->colliders;
    const sw_quat rotation =
        sw_quat_mul(sw_quat_loadf(state->rotation), sw_quat_loadf(shape->rotation));
    const bool lies = fabs(sw_quat_rotate(rotation, (sw_v3){0, 1, 0}).y) < 0.5;
    return shape->kind == SW_COLLIDER_SPHERE ||
           (lies && (shape->kind == SW_COLLIDER_CAPSULE || shape->kind == SW_COLLIDER_CYLINDER));
}

/* The level push that a body is sure to stand, as a share of its weight. */
static double sure_hold(const sw_model *model, const sw_body_state *state)
{
    const sw_v3 size = sw_model_size(model);
    const sw_v3 up = sw_body_up(state);
    const double height = fabs(up.x) * size.x + fabs(up.y) * size.y + fabs(up.z) * size.z;
    const double tipping = sw_min(sw_min(size.x, size.y), size.z) / (height + 1e-9);
    return WAKING_SHARE *
           sw_min(model->def->traits.friction, may_roll(model, state) ? ROLLING_HOLD : tipping);
}

static bool wind_has_changed(const sw_step *step)
{
    float now[3], before[3];
    sw_water_wind(step->water, (sw_time){step->tick, 0}, now);
    sw_water_wind(step->water, (sw_time){step->tick - (step->tick > 0), 0}, before);
    return now[0] != before[0] || now[2] != before[2];
}

/* A body that came to rest in a wind stays at rest for as long as that wind holds. */
void sw_wake_in_wind(const sw_step *step, sw_bodies *bodies)
{
    if (!wind_has_changed(step)) {
        return;
    }
    for (size_t i = 0; i < bodies->uncarried.count; i++) {
        const uint32_t slot = bodies->uncarried.at[i].index;
        const sw_body_state *state = &bodies->states[slot];
        const sw_v3 velocity = sw_v3_loadf(state->velocity);
        if (state->motion != SW_MOTION_DYNAMIC || sw_v3_dot(velocity, velocity) > 0.0) {
            continue;
        }
        const sw_v3 push = sw_v3_loadf(bodies->next[slot].velocity);
        const double hold = sure_hold(bodies->slots[slot].model, state) * push.y;
        if (push.x * push.x + push.z * push.z > hold * hold) {
            sw_bodies_disturb(bodies, slot);
        }
    }
}
