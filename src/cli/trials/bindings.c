#include "cli/trials/bindings.h"

#include "kernel/vec.h"

/* The cosine within which a direction counts as lying along an axis of the model: 45 degrees. */
#define ALIGNED 0.7071

/* `sense` is positive if a positive angle of the part turns the bow to starboard. */
static void bind_steering(cli_bindings *bindings, const sw_traits *traits, sw_control control,
                          double steer, double sense)
{
    const bool is_angle = sw_control_is_angle(traits, control);
    const double angle = is_angle ? CLI_USUAL_RUDDER_ANGLE : steer;
    if (sw_control_channel(traits, control) && angle * sense != 0.0) {
        bindings->gains[CLI_RUDDER][control] =
            (float)copysign(is_angle ? angle : 1.0, angle * sense);
    }
    if (bindings->gains[CLI_RUDDER][control] != 0.0F) {
        bindings->rudder_angle = sw_max(bindings->rudder_angle, fabs(angle));
    }
}

static double aft_of_centre(const sw_model *model, const float at[3])
{
    return model->center_of_mass[0] - at[0];
}

static void bind_propeller(cli_bindings *bindings, const sw_model *model, const sw_propeller *part)
{
    const sw_traits *traits = &model->def->traits;
    const bool drives = sw_v3_unit(sw_v3_loadf(part->direction)).x > ALIGNED;
    if (drives && sw_control_channel(traits, part->control)) {
        bindings->gains[CLI_THROTTLE][part->control] = 1.0F;
    }
    bind_steering(bindings, traits, part->steer_control, part->steer,
                  drives ? aft_of_centre(model, part->at) : 0.0);
}

static void bind_foil(cli_bindings *bindings, const sw_model *model, const sw_foil *part)
{
    const double upright = sw_v3_unit(sw_v3_loadf(part->hinge)).y;
    bind_steering(bindings, &model->def->traits, part->control, part->steer,
                  fabs(upright) > ALIGNED ? upright * aft_of_centre(model, part->at) : 0.0);
}

cli_bindings cli_bindings_of(const sw_model *model)
{
    const sw_traits *traits = &model->def->traits;
    cli_bindings bindings = {.gains = {[CLI_THROTTLE][SW_AXIS_THROTTLE] = 1.0F,
                                       [CLI_RUDDER][SW_AXIS_RUDDER] = 1.0F,
                                       [CLI_SHEET][SW_AXIS_SHEET] = 1.0F}};
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        bind_propeller(&bindings, model, &traits->propellers[i]);
    }
    for (uint32_t i = 0; i < traits->foil_count; i++) {
        bind_foil(&bindings, model, &traits->foils[i]);
    }
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        const sw_sail *sail = &traits->sails[i];
        if (sw_control_channel(traits, sail->control)) {
            bindings.gains[CLI_SHEET][sail->control] = 1.0F;
        }
        if (sail->hoist) {
            bindings.gains[CLI_HOIST][sail->hoist->control] = 1.0F;
        }
    }
    if (bindings.rudder_angle == 0.0) {
        bindings.rudder_angle = CLI_USUAL_RUDDER_ANGLE;
    }
    return bindings;
}

void cli_bindings_set(const cli_bindings *bindings, const sw_traits *traits, cli_role role,
                      double value, sw_controls *controls, sw_gear *gear)
{
    for (sw_control control = 0; control < SW_AXIS_COUNT + traits->channel_count; control++) {
        const double gain = bindings->gains[role][control];
        if (gain == 0.0) {
            continue;
        }
        const sw_channel_def *channel = sw_control_channel(traits, control);
        int32_t bits = gain * value > 0.0; /* all that a button can do */
        if (!channel) {
            controls->axes[control] = (int8_t)lround(gain * value * SW_AXIS_FULL);
            continue;
        }
        if (channel->kind != SW_CHANNEL_BUTTON) {
            sw_channel_from_number(channel->kind, gain * value, &bits, NULL);
        }
        gear->channels[control - SW_AXIS_COUNT] = (uint16_t)bits;
    }
}
