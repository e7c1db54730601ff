#include "cli/trials/calm.h"

#include <stdio.h>
#include <string.h>

#include "kernel/water/define.h"

#define FRESH_WATER 1000.0

sw_status cli_calm_create(const cli_calm *calm, sw_world **world, sw_error *error)
{
    char text[512];
    snprintf(text, sizeof text,
             "seaway: 1\ntick_rate: %u\ngravity: %.17g\n"
             "water: [{name: calm, kind: ocean, density: %.17g}]\n"
             "weather: [{tick: 0, over: %.17g, wind: {speed: %.17g, direction: 180}}]\n",
             calm->tick_rate, calm->gravity, calm->density, calm->wind_rise, calm->wind);
    return sw_world_parse(text, strlen(text), "the water for trials", world, error);
}

double cli_calm_density_of(const sw_world *world)
{
    const sw_basin_def *first = NULL, *basin;
    for (sw_water_id id = 1; (basin = sw_water_basin(sw_world_water(world), id)); id++) {
        if (basin->kind == SW_BASIN_OCEAN) {
            return basin->density;
        }
        if (!first && basin->kind <= SW_BASIN_RIVER) {
            first = basin;
        }
    }
    return first ? first->density : FRESH_WATER;
}
