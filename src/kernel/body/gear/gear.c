#include "kernel/body/gear/gear.h"

#include <string.h>

/* The kinds of gear that take time to follow their controls. */
enum { SPOOLS = 1, HOISTS = 2, SWINGS = 4 };

static int lagging_gear(const sw_traits *traits)
{
    int kinds = 0;
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        kinds |= traits->propellers[i].spool > 0.0F ? SPOOLS : 0;
        kinds |= traits->propellers[i].steer_time > 0.0F ? SWINGS : 0;
    }
    for (uint32_t i = 0; i < traits->foil_count; i++) {
        kinds |= traits->foils[i].steer_time > 0.0F ? SWINGS : 0;
    }
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        kinds |= traits->sails[i].hoist ? HOISTS : 0;
    }
    return kinds;
}

bool sw_traits_have_gear(const sw_traits *traits)
{
    return traits->channel_count > 0 || lagging_gear(traits) != 0;
}

static int32_t position_of(double setting)
{
    return (int32_t)(setting * SW_GEAR_FULL);
}

static double wanted_sail(const sw_inputs *inputs, const sw_hoist *hoist)
{
    return sw_max(sw_control_setting(inputs, hoist->control), 0.0);
}

/* `share` is how far it may go, where 1 is from nothing to full. */
static int32_t follow(int32_t position, double setting, double share)
{
    const double reach = ceil(share * SW_GEAR_FULL);
    return (int32_t)sw_clamp(position_of(setting), position - reach, position + reach);
}

/* What turns a propeller or a foil. */
typedef struct steering {
    sw_control control;
    bool all_round; /* its control is an angle */
    double full;    /* degrees at SW_GEAR_FULL */
    double time;    /* seconds from 0 to there */
} steering;

static steering steering_of(const sw_traits *traits, sw_control control, float steer, float time)
{
    const bool all_round = sw_control_is_angle(traits, control);
    return (steering){control, all_round, all_round ? 180.0 : steer, time};
}

static steering propeller_steering(const sw_traits *traits, uint32_t index)
{
    const sw_propeller *part = &traits->propellers[index];
    return steering_of(traits, part->steer_control, part->steer, part->steer_time);
}

static steering foil_steering(const sw_traits *traits, uint32_t index)
{
    const sw_foil *part = &traits->foils[index];
    return steering_of(traits, part->control, part->steer, part->steer_time);
}

/* Into the turn that starts at -SW_GEAR_FULL, from within a turn of it. */
static int32_t wrapped(int64_t position)
{
    const int64_t half = SW_GEAR_FULL;
    return (int32_t)((position + 3 * half) % (2 * half) - half);
}

static int32_t swing(const sw_inputs *inputs, steering part, int32_t position, double seconds)
{
    if (part.time == 0.0) {
        return 0;
    }
    const double setting = sw_control_setting(inputs, part.control);
    if (!part.all_round) {
        return follow(position, setting, seconds / part.time);
    }
    const int32_t short_way = wrapped((int64_t)position_of(setting / part.full) - position);
    return wrapped((int64_t)position +
                   follow(0, (double)short_way / SW_GEAR_FULL, seconds / part.time));
}

/* `position` is NULL for a body with no gear state. */
static double angle_of(const sw_inputs *inputs, steering part, const int32_t *position)
{
    if (part.time > 0.0 && position) {
        return part.full * *position / SW_GEAR_FULL;
    }
    const double setting = sw_control_setting(inputs, part.control);
    return part.all_round ? setting : part.full * setting;
}

/* As near to that angle as the part can go. */
static int32_t position_at(steering part, double degrees)
{
    return part.time > 0.0 ? position_of(sw_clamp(degrees / part.full, -1.0, 1.0)) : 0;
}

sw_gear sw_gear_step(const sw_inputs *inputs, double seconds)
{
    const sw_traits *traits = inputs->traits;
    sw_gear next = *inputs->gear;
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        const sw_propeller *propeller = &traits->propellers[i];
        if (propeller->spool > 0.0F) {
            next.engines[i] =
                follow(next.engines[i], sw_control_setting(inputs, propeller->control),
                       seconds / propeller->spool);
        }
        next.propeller_angles[i] =
            swing(inputs, propeller_steering(traits, i), next.propeller_angles[i], seconds);
    }
    for (uint32_t i = 0; i < traits->foil_count; i++) {
        next.foil_angles[i] = swing(inputs, foil_steering(traits, i), next.foil_angles[i], seconds);
    }
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        const sw_hoist *hoist = traits->sails[i].hoist;
        if (hoist) {
            next.sails[i] =
                follow(next.sails[i], wanted_sail(inputs, hoist), seconds / hoist->time);
        }
    }
    return next;
}

void sw_gear_settle(sw_gear *gear, const sw_traits *traits, const sw_controls *controls)
{
    *gear = sw_gear_step(&(sw_inputs){traits, controls, gear}, 2.0 * SW_MAX_GEAR_SECONDS);
}

sw_gear sw_gear_default(const sw_traits *traits)
{
    sw_gear gear = {0};
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        gear.channels[i] = sw_channel_start(&traits->channels[i]);
    }
    sw_gear_settle(&gear, traits, &(sw_controls){0});
    return gear;
}

bool sw_gear_fit(sw_gear *gear, const sw_traits *traits)
{
    const sw_gear before = *gear;
    for (uint32_t i = traits->channel_count; i < SW_MAX_CHANNELS; i++) {
        gear->channels[i] = 0;
    }
    for (uint32_t i = 0; i < SW_MAX_PARTS; i++) {
        if (i >= traits->propeller_count || traits->propellers[i].spool == 0.0F) {
            gear->engines[i] = 0;
        }
        if (i >= traits->sail_count || !traits->sails[i].hoist) {
            gear->sails[i] = 0;
        }
        if (i >= traits->propeller_count || traits->propellers[i].steer_time == 0.0F) {
            gear->propeller_angles[i] = 0;
        }
        if (i >= traits->foil_count || traits->foils[i].steer_time == 0.0F) {
            gear->foil_angles[i] = 0;
        }
    }
    return memcmp(gear, &before, sizeof before) == 0;
}

sw_gear sw_gear_refit(const sw_inputs *before, const sw_traits *traits)
{
    const sw_traits *old = before->traits;
    sw_gear gear = {0};
    for (uint32_t i = 0; i < traits->channel_count; i++) {
        const sw_channel_def *channel = &traits->channels[i];
        const int32_t was = sw_channel_find(old, channel->name);
        const bool kept = before->gear && was >= 0 && old->channels[was].kind == channel->kind;
        gear.channels[i] = kept ? before->gear->channels[was] : sw_channel_start(channel);
    }
    for (uint32_t i = 0; i < old->propeller_count; i++) {
        gear.engines[i] = position_of(sw_gear_throttle(before, i));
    }
    for (uint32_t i = 0; i < old->sail_count; i++) {
        gear.sails[i] = position_of(sw_gear_sail(before, i));
    }
    for (uint32_t i = 0; i < old->propeller_count && i < traits->propeller_count; i++) {
        gear.propeller_angles[i] =
            position_at(propeller_steering(traits, i), sw_gear_propeller_angle(before, i));
    }
    for (uint32_t i = 0; i < old->foil_count && i < traits->foil_count; i++) {
        gear.foil_angles[i] = position_at(foil_steering(traits, i), sw_gear_foil_angle(before, i));
    }
    sw_gear_fit(&gear, traits);
    return gear;
}

double sw_gear_throttle(const sw_inputs *inputs, uint32_t propeller)
{
    const sw_propeller *part = &inputs->traits->propellers[propeller];
    return part->spool > 0.0F && inputs->gear
               ? (double)inputs->gear->engines[propeller] / SW_GEAR_FULL
               : sw_control_setting(inputs, part->control);
}

double sw_gear_sail(const sw_inputs *inputs, uint32_t sail)
{
    const sw_hoist *hoist = inputs->traits->sails[sail].hoist;
    if (!hoist) {
        return 1.0;
    }
    return inputs->gear ? (double)inputs->gear->sails[sail] / SW_GEAR_FULL
                        : wanted_sail(inputs, hoist);
}

double sw_gear_propeller_angle(const sw_inputs *inputs, uint32_t propeller)
{
    return angle_of(inputs, propeller_steering(inputs->traits, propeller),
                    inputs->gear ? &inputs->gear->propeller_angles[propeller] : NULL);
}

double sw_gear_foil_angle(const sw_inputs *inputs, uint32_t foil)
{
    return angle_of(inputs, foil_steering(inputs->traits, foil),
                    inputs->gear ? &inputs->gear->foil_angles[foil] : NULL);
}

void sw_gear_describe(const sw_inputs *inputs, sw_body_detail *detail)
{
    const sw_traits *traits = inputs->traits;
    detail->channel_count = traits->channel_count;
    for (uint32_t i = 0; i < detail->channel_count; i++) {
        const sw_channel_def *def = &traits->channels[i];
        sw_channel *channel = &detail->channels[i];
        memcpy(channel->name, def->name, sizeof channel->name);
        channel->kind = def->kind;
        channel->value = sw_channel_value(def->kind, inputs->gear ? inputs->gear->channels[i]
                                                                  : sw_channel_start(def));
    }
    const int lagging = lagging_gear(traits);
    detail->throttle_count = lagging & SPOOLS ? traits->propeller_count : 0;
    for (uint32_t i = 0; i < detail->throttle_count; i++) {
        detail->throttles[i] = (float)sw_gear_throttle(inputs, i);
    }
    detail->sail_count = lagging & HOISTS ? traits->sail_count : 0;
    for (uint32_t i = 0; i < detail->sail_count; i++) {
        detail->sails[i] = (float)sw_gear_sail(inputs, i);
    }
    detail->propeller_angle_count = lagging & SWINGS ? traits->propeller_count : 0;
    for (uint32_t i = 0; i < detail->propeller_angle_count; i++) {
        detail->propeller_angles[i] = (float)sw_gear_propeller_angle(inputs, i);
    }
    detail->foil_angle_count = lagging & SWINGS ? traits->foil_count : 0;
    for (uint32_t i = 0; i < detail->foil_angle_count; i++) {
        detail->foil_angles[i] = (float)sw_gear_foil_angle(inputs, i);
    }
}
