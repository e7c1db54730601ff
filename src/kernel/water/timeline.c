/* Putting changes on the timeline, and reading a basin's state from it. */
#include <stdlib.h>

#include "kernel/dmath.h"
#include "kernel/tables/commands.h"
#include "kernel/water/store.h"

static const sw_blend nothing = {{0}, {0}};

static sw_blend first_weather(const sw_basin *basin)
{
    return (sw_blend){{basin->sea ? 1.0 : 0.0}, {basin->sea}};
}

static void add_tides(const sw_water *water, const sw_curve *curve, sw_time time,
                      sw_basin_state *state)
{
    const sw_blend blend = sw_curve_at(curve, &nothing, time);
    for (int i = 0; i < SW_BLEND_SLOTS; i++) {
        if (blend.values[i] > 0.0) {
            const sw_tide *tide = &water->tides.at[blend.parts[i] - 1];
            const double turns = sw_ticks_since(0, time) * tide->turns_per_tick + tide->phase;
            state->rise += blend.values[i] * tide->amplitude * sw_cos_turns(turns);
            state->tidal += tide->amplitude != 0.0 ? (float)blend.values[i] : 0.0f;
        }
    }
}

sw_basin_state sw_basin_state_at(const sw_water *water, const sw_basin *basin, sw_time time)
{
    const sw_basin_history *history = basin->history;
    sw_basin_state state = {0};
    sw_blend weather = first_weather(basin);
    if (history) {
        weather = sw_curve_at(&history->weather, &weather, time);
    }
    if (history && history->rise.count > 0) {
        state.rise = sw_curve_at(&history->rise, &nothing, time).values[0];
        state.rise_speed = (float)(sw_curve_rate(&history->rise, time) * water->settings.tick_rate);
    }
    if (history && history->tide.count > 0) {
        add_tides(water, &history->tide, time, &state);
    }
    for (int i = 0; i < SW_BLEND_SLOTS; i++) {
        if (weather.parts[i] != 0) {
            sw_mix_add(&state.mix, water->seas.at[weather.parts[i] - 1], (float)weather.values[i]);
        }
    }
    const double fade = sw_max(basin->def->fade, SW_FADE_DEPTHS * state.mix.sums.height);
    state.per_depth = (float)(1.0 / sw_max(fade, 1.0e-6));
    return state;
}

void sw_water_wind(const sw_water *water, sw_time time, float velocity[3])
{
    const sw_blend wind = sw_curve_at(&water->wind, &nothing, time);
    velocity[0] = (float)wind.values[0];
    velocity[1] = 0.0f;
    velocity[2] = (float)wind.values[1];
}

static sw_status change_wind(sw_water *water, const sw_change *change, sw_key key, sw_error *error)
{
    key.to[0] = change->speed * sw_cos_turns(change->direction / 360.0);
    key.to[1] = change->speed * sw_sin_turns(change->direction / 360.0);
    return sw_curve_insert(&water->wind, &nothing, key, NULL, error);
}

sw_status sw_basin_set_present(sw_basin *basin, uint64_t tick, bool present, sw_error *error)
{
    const sw_key key = {.tick = tick, .to = {present}};
    SW_TRY(sw_curve_insert(&basin->presence, &nothing, key, NULL, error));
    basin->present_from = present ? tick : UINT64_MAX;
    basin->comes_and_goes = basin->presence.count > 1;
    return SW_OK;
}

sw_status sw_basin_blend_to_sea(const sw_water *water, sw_basin *basin, const char *sea, sw_key key,
                                sw_error *error)
{
    const sw_blend initial = first_weather(basin);
    SW_TRY(sw_water_need_sea(water, sea, &key.part, error));
    return sw_curve_insert(&basin->history->weather, &initial, key, "seas", error);
}

static sw_status change_tide(sw_water *water, sw_basin *basin, const sw_change *change, sw_key key,
                             sw_error *error)
{
    if (!SW_LIST_ROOM(water->tides, 1)) {
        return sw_fail_memory(error);
    }
    key.part = change->amplitude > 0.0 ? (uint32_t)water->tides.count + 1 : 0;
    SW_TRY(sw_curve_insert(&basin->history->tide, &nothing, key, "tides", error));
    water->tides.at[water->tides.count++] =
        (sw_tide){change->amplitude, 1.0 / (change->period * water->settings.tick_rate),
                  change->phase / 360.0};
    return SW_OK;
}

static sw_status change_level(sw_basin *basin, const sw_change *change, sw_key key, sw_error *error)
{
    key.to[0] = change->level - basin->level;
    return sw_curve_insert(&basin->history->rise, &nothing, key, NULL, error);
}

static sw_status add_storm(const sw_water *water, sw_basin *basin, const sw_change *change,
                           sw_error *error)
{
    const double rate = water->settings.tick_rate;
    if (change->duration < 1.0 / rate) {
        return sw_fail(error, SW_INVALID, "duration: must be at least one tick");
    }
    const sw_storm storm = {.tick = change->tick,
                            .duration = change->duration * rate,
                            .ramp = sw_min(change->over, 0.5 * change->duration) * rate,
                            .at = {change->at[0], change->at[1]},
                            .velocity = {change->velocity[0] / rate, change->velocity[1] / rate},
                            .radius = change->radius,
                            .gain = change->gain};
    return sw_storms_add(&basin->history->storms, &storm, error);
}

static sw_status change_surface(sw_water *water, sw_basin *basin, const sw_change *change,
                                sw_key key, sw_error *error)
{
    if (!sw_basin_holds_water(basin)) {
        return sw_fail(error, SW_INVALID,
                       "water: \"%s\" is of kind \"%s\", which has no surface to change",
                       basin->def->name, sw_basin_kinds[basin->kind]);
    }
    /* An empty history gives the same bits as none, so a failure below may leave it. */
    basin->history = basin->history ? basin->history : calloc(1, sizeof *basin->history);
    if (!basin->history) {
        return sw_fail_memory(error);
    }
    switch (change->kind) {
    case SW_CHANGE_WEATHER:
        return sw_basin_blend_to_sea(water, basin, change->sea, key, error);
    case SW_CHANGE_TIDE:
        return change_tide(water, basin, change, key, error);
    case SW_CHANGE_LEVEL:
        return change_level(basin, change, key, error);
    default:
        return add_storm(water, basin, change, error);
    }
}

sw_status sw_water_add_change(sw_water *water, const sw_change *change, sw_error *error)
{
    SW_TRY(sw_schema_check(&sw_change_schema, change, error));
    const sw_key key = {.tick = change->tick, .span = change->over * water->settings.tick_rate};
    if (change->kind == SW_CHANGE_WIND) {
        return change_wind(water, change, key, error);
    }
    sw_water_id id;
    SW_TRY(sw_water_need_basin(water, change->water, &id, error));
    if (change->kind != SW_CHANGE_ADD && change->kind != SW_CHANGE_REMOVE) {
        return change_surface(water, sw_water_version_at(water, id, key.tick), change, key, error);
    }
    SW_TRY(sw_water_take_over(water, id, key, error));
    return sw_basin_set_present(sw_water_version_at(water, id, key.tick), key.tick,
                                change->kind == SW_CHANGE_ADD, error);
}
