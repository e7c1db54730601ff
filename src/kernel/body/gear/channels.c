#include "kernel/body/gear/channels.h"

#include <string.h>

#include "kernel/error.h"
#include "kernel/list.h"

sw_status sw_channel_change_from(const sw_traits *traits, const sw_channel_values *values,
                                 sw_channel_change *change, sw_error *error)
{
    if (values->count > traits->channel_count) {
        return sw_fail(error, SW_INVALID, "channels: %u were given, and the body's model has %u",
                       values->count, traits->channel_count);
    }
    *change = (sw_channel_change){0};
    for (uint32_t i = 0; i < values->count; i++) {
        const int32_t value = values->values[i];
        if (value == SW_CHANNEL_KEEP) {
            continue;
        }
        if (traits->channels[i].kind == SW_CHANNEL_AXIS &&
            (value < -SW_CHANNEL_FULL || value > SW_CHANNEL_FULL)) {
            return sw_fail(error, SW_INVALID, "channels: \"%s\" is %d; an axis runs from -%d to %d",
                           traits->channels[i].name, value, SW_CHANNEL_FULL, SW_CHANNEL_FULL);
        }
        change->given |= 1ULL << i;
        change->values[i] = (uint16_t)value;
    }
    return SW_OK;
}

sw_channel_values sw_channel_change_values(const sw_channel_change *change)
{
    sw_channel_values values = {0};
    for (; change->given >> values.count != 0; values.count++) {
        values.values[values.count] = change->given >> values.count & 1
                                          ? (int16_t)change->values[values.count]
                                          : SW_CHANNEL_KEEP;
    }
    return values;
}

void sw_channels_apply(sw_gear *gear, const sw_traits *traits, const sw_channel_change *change)
{
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        const bool counts = traits->channels[i].kind == SW_CHANNEL_BUTTON;
        if (change->given >> i & 1 &&
            (!counts || sw_count_is_after(change->values[i], gear->channels[i]))) {
            gear->channels[i] = change->values[i];
        }
    }
}

uint16_t sw_count_after_presses(uint16_t count, uint32_t presses, bool down)
{
    if (presses == 0 && down) {
        return count;
    }
    const uint32_t released = count + (count & 1U);
    return (uint16_t)(released + 2 * presses - down);
}

bool sw_channel_drives_gear(const sw_traits *traits, uint32_t index)
{
    const sw_control control = SW_AXIS_COUNT + index;
    bool drives = false;
    SW_EACH (const sw_propeller, each, traits->propellers, traits->propeller_count) {
        drives |= each->control == control || each->steer_control == control;
    }
    SW_EACH (const sw_foil, each, traits->foils, traits->foil_count) {
        drives |= each->control == control;
    }
    SW_EACH (const sw_sail, each, traits->sails, traits->sail_count) {
        drives |= each->control == control || (each->hoist && each->hoist->control == control);
    }
    SW_EACH (const sw_interior, each, traits->interiors, traits->interior_count) {
        drives |= each->ballast && each->ballast->control == control;
        SW_EACH (const sw_pump, pump, each->pumps, each->pump_count) {
            drives |= pump->control == control;
        }
    }
    return drives;
}

int32_t sw_channel_find(const sw_traits *traits, const char *name)
{
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        if (strcmp(traits->channels[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

int32_t sw_channel_value(sw_channel_kind kind, uint16_t bits)
{
    return kind == SW_CHANNEL_BUTTON ? bits : (int16_t)bits;
}

static int32_t nearest(double number)
{
    return (int32_t)copysign(floor(fabs(number) + 0.5), number);
}

sw_status sw_channel_from_number(sw_channel_kind kind, double number, int32_t *value,
                                 sw_error *error)
{
    if (kind == SW_CHANNEL_AXIS && fabs(number) <= 1.0) {
        *value = nearest(number * SW_CHANNEL_FULL);
    } else if (kind == SW_CHANNEL_ANGLE && fabs(number) <= 360.0) {
        *value = sw_channel_value(kind, (uint16_t)nearest(number / 360.0 * SW_CHANNEL_TURN));
    } else if (kind == SW_CHANNEL_BUTTON && (number == 0.0 || number == 1.0)) {
        *value = (int32_t)number;
    } else {
        return sw_fail(error, SW_INVALID, "%g is out of range: %s", number,
                       kind == SW_CHANNEL_AXIS    ? "an axis runs from -1 to 1"
                       : kind == SW_CHANNEL_ANGLE ? "an angle runs from -360 to 360 degrees"
                                                  : "a button is 0 for up, or 1 for down");
    }
    return SW_OK;
}

double sw_channel_number(sw_channel_kind kind, int32_t value)
{
    if (kind == SW_CHANNEL_AXIS) {
        return sw_max((double)value / SW_CHANNEL_FULL, -1.0);
    }
    return kind == SW_CHANNEL_ANGLE ? value * 360.0 / SW_CHANNEL_TURN : value;
}

uint16_t sw_channel_start(const sw_channel_def *channel)
{
    int32_t value = 0;
    sw_channel_from_number(channel->kind, channel->start, &value, NULL);
    return (uint16_t)value;
}

double sw_control_setting(const sw_inputs *inputs, sw_control control)
{
    const sw_channel_def *channel = sw_control_channel(inputs->traits, control);
    if (!channel) {
        return sw_max((double)inputs->controls->axes[control] / SW_AXIS_FULL, -1.0);
    }
    const uint16_t bits =
        inputs->gear ? inputs->gear->channels[control - SW_AXIS_COUNT] : sw_channel_start(channel);
    return channel->kind == SW_CHANNEL_BUTTON
               ? bits & 1
               : sw_channel_number(channel->kind, sw_channel_value(channel->kind, bits));
}
