#include "client/replica/held_channels.h"

#include <string.h>

/* So that a count is never so far ahead that it looks behind. */
#define MAX_PRESSES 1000

static bool is_held(const sw_channel_values *wanted, uint32_t index)
{
    return index < wanted->count && wanted->values[index] != SW_CHANNEL_KEEP;
}

static bool is_down(const sw_channel_values *wanted, uint32_t index)
{
    return is_held(wanted, index) && wanted->values[index] != 0;
}

void sw_held_channels_note_time(sw_held_channels *held, const sw_traits *traits,
                                const sw_channel_values *values, sw_time now)
{
    bool pressed = false, changes = false, presses = false;
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        if (traits->channels[i].kind == SW_CHANNEL_BUTTON) {
            pressed |= held->presses[i] > 0;
            changes |= is_down(values, i) != is_down(&held->wanted, i);
            presses |= is_down(values, i) && !is_down(&held->wanted, i);
        }
    }
    if (held->seen.tick == 0 ? changes : presses && !pressed) {
        held->seen = now;
    }
}

void sw_held_channels_set(sw_held_channels *held, const int32_t *values, uint32_t count)
{
    sw_channel_values wanted = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        wanted.values[i] = values[i];
        if (is_down(&wanted, i) && !is_down(&held->wanted, i) && held->presses[i] < MAX_PRESSES) {
            held->presses[i]++;
        }
    }
    held->wanted = wanted;
}

void sw_held_channels_release(sw_held_channels *held, const sw_traits *traits)
{
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        if (traits->channels[i].kind == SW_CHANNEL_BUTTON && is_down(&held->wanted, i)) {
            held->wanted.values[i] = 0;
        }
    }
}

void sw_held_channels_restart(sw_held_channels *held)
{
    held->stamped = (sw_channel_change){0};
    held->traits = NULL;
}

static uint16_t next_count(const sw_held_channels *held, const sw_traits *traits, uint32_t index,
                           uint16_t shown)
{
    const bool ahead = held->traits == traits && held->stamped.given >> index & 1 &&
                       sw_count_is_after(held->stamped.values[index], shown);
    return sw_count_after_presses(ahead ? held->stamped.values[index] : shown, held->presses[index],
                                  is_down(&held->wanted, index));
}

sw_channel_change sw_held_channels_next(const sw_held_channels *held, const sw_traits *traits,
                                        const sw_gear *gear)
{
    sw_channel_change change = {0};
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        const sw_channel_kind kind = traits->channels[i].kind;
        const int32_t value = held->wanted.values[i];
        if (!is_held(&held->wanted, i) && (kind != SW_CHANNEL_BUTTON || held->presses[i] == 0)) {
            continue;
        }
        change.given |= 1ULL << i;
        if (kind == SW_CHANNEL_BUTTON) {
            change.values[i] = next_count(held, traits, i, gear->channels[i]);
        } else if (kind == SW_CHANNEL_AXIS) {
            change.values[i] =
                (uint16_t)(int32_t)sw_clamp(value, -SW_CHANNEL_FULL, SW_CHANNEL_FULL);
        } else {
            change.values[i] = (uint16_t)value;
        }
    }
    return change;
}

void sw_held_channels_stamp(sw_held_channels *held, const sw_traits *traits,
                            const sw_channel_change *change)
{
    held->stamped = *change;
    held->traits = traits;
    held->seen = (sw_time){0};
    memset(held->presses, 0, sizeof held->presses);
}
