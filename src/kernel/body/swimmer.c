#include "kernel/body/swimmer.h"

#include "kernel/body/floats.h"

/* A swimmer puts up with water this much shallower or faster than it would start in. */
#define PERSISTENCE 1.1

sw_v3 sw_controls_wish(const sw_controls *controls)
{
    const int8_t *axes = controls->axes;
    const sw_v3 wish = {axes[SW_AXIS_MOVE_X], axes[SW_AXIS_MOVE_Y], axes[SW_AXIS_MOVE_Z]};
    return sw_v3_limited(sw_v3_scale(wish, 1.0 / SW_AXIS_FULL), 1.0);
}

/* The volume of a cap, over that of a slice of its sphere's cylinder one metre thick. */
static double cap_length(double radius, double depth)
{
    return depth * depth * (radius - depth / 3.0) / (radius * radius);
}

static double capsule_immersion(const sw_model *model, double depth)
{
    const double height = model->floats->constants.column_height;
    if (depth <= 0.0 || depth >= height) {
        return depth / height;
    }
    const double radius = sw_clamp(0.5 * (model->max[0] - model->min[0]), 1e-6, 0.5 * height);
    const double whole = height - 2.0 / 3.0 * radius;
    if (depth < radius) {
        return cap_length(radius, depth) / whole;
    }
    if (depth > height - radius) {
        return 1.0 - cap_length(radius, height - depth) / whole;
    }
    return (depth - radius / 3.0) / whole;
}

bool sw_swimmer_has_depth(const sw_model *model, bool swimming, double depth)
{
    const sw_swimmer *swimmer = model->def->traits.swimmer;
    const double min_depth = isnan(swimmer->min_depth)
                                 ? swimmer->start * model->floats->constants.column_height
                                 : swimmer->min_depth;
    return depth * (swimming ? PERSISTENCE : 1.0) >= min_depth;
}

static sw_mode choose_mode(const sw_model *model, bool swimming, double immersion,
                           const sw_swimmer_water *water)
{
    const sw_swimmer *swimmer = model->def->traits.swimmer;
    const double slack = swimming ? PERSISTENCE : 1.0;
    const double flow = sqrt(water->flow.x * water->flow.x + water->flow.z * water->flow.z);
    if (immersion >= (swimming ? swimmer->stop : swimmer->start) &&
        sw_swimmer_has_depth(model, swimming, water->bed_depth) &&
        flow <= swimmer->max_flow * slack) {
        return SW_MODE_SWIMMING;
    }
    return immersion > 0.0 ? SW_MODE_WADING : SW_MODE_LAND;
}

/* A stroke overcomes drag up to the swimmer's speed, and buoyancy while it steers up or down, so
 * that `speed` and `acceleration` are what it gets. Otherwise it floats up, or if it is too heavy
 * for that, keeps from sinking for as long as it swims. */
static sw_v3 stroke_impulse(const sw_step *step, const sw_model *model, const sw_body_state *state,
                            const sw_swimmer_water *water, double share)
{
    const sw_swimmer *swimmer = model->def->traits.swimmer;
    const double dt = 1.0 / step->settings->tick_rate;
    const sw_v3 wish = sw_controls_wish(&state->controls);
    const double rising = share * water->lift - step->settings->gravity * state->gravity_scale;
    const bool holds_depth =
        wish.y != 0.0 || (share >= 1.0 && rising <= 0.0 && sw_v3_dot(wish, wish) > 0.0);
    sw_v3 target = sw_v3_scale(wish, swimmer->speed);
    sw_v3 motion = sw_v3_sub(sw_v3_loadf(state->velocity), water->flow);
    if (target.y > 0.0) {
        /* Nobody swims up out of the water. */
        target.y *= sw_clamp((share - swimmer->start) / sw_max(1.0 - swimmer->start, 0.05), 0, 1);
    }
    if (!holds_depth) {
        motion.y = 0.0;
    }
    const sw_v3 change = sw_v3_limited(sw_v3_sub(target, motion), swimmer->acceleration * dt);
    const sw_v3 swum = sw_v3_limited(sw_v3_add(motion, change), swimmer->speed);
    sw_v3 impulse = sw_v3_along(change, swum, share * water->drag);
    if (holds_depth) {
        impulse.y -= rising * dt;
    }
    return impulse;
}

sw_stroke sw_swimmer_stroke(const sw_step *step, const sw_model *model, const sw_body_state *state,
                            const sw_swimmer_water *water)
{
    const double immersion = capsule_immersion(model, water->depth);
    sw_stroke stroke = {
        .mode = choose_mode(model, state->mode == SW_MODE_SWIMMING, immersion, water),
        .immersion = (float)immersion,
    };
    if (stroke.mode == SW_MODE_SWIMMING) {
        sw_v3_storef(stroke_impulse(step, model, state, water, sw_min(immersion, 1.0)),
                     stroke.impulse);
    }
    return stroke;
}

void sw_swimmer_stand(sw_body_state *state)
{
    state->spin[0] = state->spin[2] = 0.0F;
    if (state->rotation[0] != 0.0F || state->rotation[2] != 0.0F) {
        const sw_quat heading = {0.0, state->rotation[1], 0.0, state->rotation[3]};
        const bool upside_down = sw_quat_dot(heading, heading) < 1e-12;
        sw_quat_storef(upside_down ? (sw_quat){0, 0, 0, 1} : sw_quat_unit(heading),
                       state->rotation);
    }
}
