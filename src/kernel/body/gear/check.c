/* The rules for a model's channels, its engines and hoists, and what its parts are bound to. */
#include "kernel/body/gear/gear.h"

#include <string.h>

#include "kernel/body/gear/channels.h"
#include "kernel/body/gear/engine.h"
#include "kernel/error.h"
#include "kernel/labels.h"

/* Puts "list[index]." before a message that starts with a key, and "list[index]: " before any
 * other. */
static sw_status in_item(sw_status status, const char *list, uint32_t index, sw_error *error)
{
    if (status == SW_OK || !error) {
        return status;
    }
    const sw_error inner = *error;
    const bool keyed = inner.message[strcspn(inner.message, ": ")] == ':';
    return sw_fail(error, status, "%s[%u]%s%s", list, index, keyed ? "." : ": ", inner.message);
}

static sw_status check_channel(const sw_traits *traits, uint32_t index, sw_error *error)
{
    const sw_channel_def *channel = &traits->channels[index];
    const int32_t first = sw_channel_find(traits, channel->name);
    if (first != (int32_t)index) {
        return sw_fail(error, SW_INVALID, "name: channels[%d] is also \"%s\"", first,
                       channel->name);
    }
    for (int axis = 0; axis < SW_AXIS_COUNT; axis++) {
        if (strcmp(channel->name, sw_axis_labels[axis]) == 0) {
            return sw_fail(error, SW_INVALID,
                           "name: \"%s\" is an axis that every body has; choose another name",
                           channel->name);
        }
    }
    if (strpbrk(channel->name, ",=")) {
        return sw_fail(error, SW_INVALID, "name: it may not have a comma or an equals sign");
    }
    int32_t value;
    return sw_locate(sw_channel_from_number(channel->kind, channel->start, &value, error), error,
                     "start");
}

static sw_status check_exists(const sw_traits *traits, const char *key, sw_control control,
                              sw_error *error)
{
    return control < SW_AXIS_COUNT + traits->channel_count
               ? SW_OK
               : sw_fail(error, SW_INVALID, "%s: the model has no such channel", key);
}

/* For a control that says how much, and not which way. */
static sw_status check_amount(const sw_traits *traits, const char *key, sw_control control,
                              sw_error *error)
{
    SW_TRY(check_exists(traits, key, control, error));
    if (sw_control_is_angle(traits, control)) {
        return sw_fail(error, SW_INVALID, "%s: \"%s\" is an angle; this needs an axis or a button",
                       key, sw_control_channel(traits, control)->name);
    }
    return SW_OK;
}

static sw_status check_steering(const sw_traits *traits, const char *key, sw_control control,
                                float steer, float time, sw_error *error)
{
    SW_TRY(check_exists(traits, key, control, error));
    if (sw_control_is_angle(traits, control) && steer != 0.0F) {
        return sw_fail(error, SW_INVALID,
                       "steer: the angle \"%s\" turns the part by itself; leave this out",
                       sw_control_channel(traits, control)->name);
    }
    if (!sw_control_is_angle(traits, control) && steer == 0.0F && time > 0.0F) {
        return sw_fail(error, SW_INVALID,
                       "steer_time: the part does not turn; give it a \"steer\", or an angle as "
                       "its \"%s\"",
                       key);
    }
    return SW_OK;
}

static sw_status check_engine(const sw_propeller *propeller, sw_error *error)
{
    if (!isnan(propeller->thrust)) {
        return sw_fail(error, SW_INVALID, "power: give a thrust or a power, not both");
    }
    if (!isnan(propeller->top_speed)) {
        return sw_fail(error, SW_INVALID,
                       "top_speed: it goes with \"thrust\"; an engine's power sets its own speed");
    }
    const double least = sw_engine_radius(propeller->power, SW_MAX_DISC_LOADING);
    if (propeller->radius < least) {
        return sw_fail(error, SW_INVALID,
                       "radius: no propeller of %g m can take %g W; the least is %.3g m, and "
                       "%.3g m is usual",
                       propeller->radius, propeller->power, least,
                       sw_engine_radius(propeller->power, SW_USUAL_DISC_LOADING));
    }
    return SW_OK;
}

static sw_status check_propeller(const sw_traits *traits, const sw_propeller *propeller,
                                 sw_error *error)
{
    if (!isnan(propeller->power)) {
        SW_TRY(check_engine(propeller, error));
    } else if (isnan(propeller->thrust)) {
        return sw_fail(error, SW_INVALID, "needs a value for \"thrust\" or \"power\"");
    }
    SW_TRY(check_amount(traits, "control", propeller->control, error));
    return check_steering(traits, "steer_control", propeller->steer_control, propeller->steer,
                          propeller->steer_time, error);
}

static sw_status check_sail(const sw_traits *traits, const sw_sail *sail, sw_error *error)
{
    SW_TRY(check_amount(traits, "control", sail->control, error));
    if (!sail->hoist) {
        return SW_OK;
    }
    if (sail->hoist->foot > sail->at[1]) {
        return sw_fail(error, SW_INVALID,
                       "hoist.foot: it is above the centre of effort, which is at y = %g",
                       sail->at[1]);
    }
    return check_amount(traits, "hoist.control", sail->hoist->control, error);
}

static sw_status check_pumps(const sw_traits *traits, const sw_interior *box, sw_error *error)
{
    for (uint32_t i = 0; i < box->pump_count; i++) {
        SW_TRY(in_item(check_amount(traits, "control", box->pumps[i].control, error), "pumps", i,
                       error));
    }
    return box->ballast ? check_amount(traits, "ballast.control", box->ballast->control, error)
                        : SW_OK;
}

static sw_status check_person(const sw_traits *traits, const sw_swimmer *person, sw_error *error)
{
    SW_TRY(check_amount(traits, "swimmer.run", person->run, error));
    SW_TRY(check_exists(traits, "swimmer.jump", person->jump, error));
    const sw_channel_def *jump = sw_control_channel(traits, person->jump);
    if (jump && jump->kind != SW_CHANNEL_BUTTON) {
        return sw_fail(error, SW_INVALID, "swimmer.jump: give \"%s\" the kind \"button\"",
                       jump->name);
    }
    if (person->facing == SW_NO_CONTROL) {
        return SW_OK;
    }
    SW_TRY(check_exists(traits, "swimmer.facing", person->facing, error));
    return sw_control_is_angle(traits, person->facing)
               ? SW_OK
               : sw_fail(error, SW_INVALID, "swimmer.facing: name a channel of the kind \"angle\"");
}

sw_status sw_gear_check(const sw_traits *traits, sw_error *error)
{
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        SW_TRY(in_item(check_channel(traits, i, error), "channels", i, error));
    }
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        SW_TRY(in_item(check_propeller(traits, &traits->propellers[i], error), "propellers", i,
                       error));
    }
    for (uint32_t i = 0; i < traits->foil_count; i++) {
        const sw_foil *foil = &traits->foils[i];
        SW_TRY(in_item(
            check_steering(traits, "control", foil->control, foil->steer, foil->steer_time, error),
            "foils", i, error));
    }
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        SW_TRY(in_item(check_sail(traits, &traits->sails[i], error), "sails", i, error));
    }
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        SW_TRY(in_item(check_pumps(traits, &traits->interiors[i], error), "interiors", i, error));
    }
    return traits->swimmer ? check_person(traits, traits->swimmer, error) : SW_OK;
}
