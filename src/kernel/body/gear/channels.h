/* Setting a body's channels, and reading them as the controls of its parts. */
#ifndef SW_KERNEL_BODY_GEAR_CHANNELS_H
#define SW_KERNEL_BODY_GEAR_CHANNELS_H

#include <seaway/command.h>

#include "kernel/body/gear/state.h"
#include "kernel/body/traits.h"

/* New values for some channels, as they are held. Those that are not given are zero. */
typedef struct sw_channel_change {
    uint64_t given; /* bit i: channel i */
    uint16_t values[SW_MAX_CHANNELS];
} sw_channel_change;

/* Checks a command's values against a model's channels. */
sw_status sw_channel_change_from(const sw_traits *traits, const sw_channel_values *values,
                                 sw_channel_change *change, sw_error *error);

/* The command's values that make this change. */
sw_channel_values sw_channel_change_values(const sw_channel_change *change);

/* Passes over a channel that the model lacks, and a count that is behind its button's. So a change
 * may be applied again, after later ones, without pressing anything. */
void sw_channels_apply(sw_gear *gear, const sw_traits *traits, const sw_channel_change *change);

/* Whether a button's count `a` is later than `b`. They wrap. */
static inline bool sw_count_is_after(uint16_t a, uint16_t b)
{
    return (uint16_t)(a - b - 1) < 0x7FFF;
}

/* A button's count after so many presses, the last of which is held if it is `down`. */
uint16_t sw_count_after_presses(uint16_t count, uint32_t presses, bool down);

/* Whether a propeller, a foil, a sail or a pump follows the channel of that index. */
bool sw_channel_drives_gear(const sw_traits *traits, uint32_t index);

/* The index of the channel of that name, or -1. */
int32_t sw_channel_find(const sw_traits *traits, const char *name);

/* A channel's 16 bits, as sw_channel has them. */
int32_t sw_channel_value(sw_channel_kind kind, uint16_t bits);

/* Between values and what files and tools state: an axis from -1 to 1, an angle in degrees, and a
 * button's count, of which only 0 and 1 may be stated. */
sw_status sw_channel_from_number(sw_channel_kind kind, double number, int32_t *value,
                                 sw_error *error);
double sw_channel_number(sw_channel_kind kind, int32_t value);

/* The channel that a control names, or NULL for an axis of sw_controls. */
static inline const sw_channel_def *sw_control_channel(const sw_traits *traits, sw_control control)
{
    return control >= SW_AXIS_COUNT ? &traits->channels[control - SW_AXIS_COUNT] : NULL;
}

static inline bool sw_control_is_angle(const sw_traits *traits, sw_control control)
{
    const sw_channel_def *channel = sw_control_channel(traits, control);
    return channel && channel->kind == SW_CHANNEL_ANGLE;
}

/* All that a part can be bound to. */
typedef struct sw_inputs {
    const sw_traits *traits;
    const sw_controls *controls;
    const sw_gear *gear; /* NULL puts the channels at their starts, and gear at its controls */
} sw_inputs;

/* An axis from -1 to 1, a button as 1 while it is down, or an angle in degrees. */
double sw_control_setting(const sw_inputs *inputs, sw_control control);

/* The bits that a new body's channel has. */
uint16_t sw_channel_start(const sw_channel_def *channel);

#endif
