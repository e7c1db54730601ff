#include "kernel/water/basin.h"

#include <stdlib.h>

/* An unstated blend is this share of the basin's size, and for still water at most MAX_BLEND. */
#define BLEND_SHARE 0.1
#define MAX_BLEND 2.0

const char *const sw_basin_kinds[] = {"ocean",   "lake",   "pool", "river",
                                      "current", "island", "dry",  NULL};

static sw_status check_def(const sw_basin_def *def, sw_error *error)
{
    if (def->bed >= def->level) {
        return sw_fail(error, SW_INVALID,
                       "bed: is a world y, and must lie below the level, %g; it is not a depth",
                       def->level);
    }
    const bool takes_path = def->kind == SW_BASIN_RIVER || def->kind == SW_BASIN_CURRENT;
    if (def->path_count > 0 && !takes_path) {
        return sw_fail(error, SW_INVALID, "path: only a river or a current has one");
    }
    if (def->outline_count > 0 && (def->path_count > 0 || def->kind == SW_BASIN_DRY)) {
        return sw_fail(error, SW_INVALID, "outline: cannot go with a path or a box");
    }
    for (int axis = 0; def->kind == SW_BASIN_DRY && axis < 3; axis++) {
        if (def->max[axis] <= def->min[axis]) {
            return sw_fail(error, SW_INVALID, "max: must be above min along each axis");
        }
    }
    return SW_OK;
}

static sw_status build_outline(const sw_basin_def *def, sw_basin *basin, sw_error *error)
{
    SW_TRY(sw_outline_measure(def, &basin->area, &basin->rect, error));
    basin->blend = def->blend;
    if (isnan(def->blend)) {
        const double share = BLEND_SHARE * sqrt(basin->area);
        basin->blend = def->kind == SW_BASIN_CURRENT ? share : sw_min(share, MAX_BLEND);
    }
    SW_TRY(sw_outline_build(def, basin->rect, basin->blend, &basin->outline, error));
    if (basin->area < 1.0e-9) {
        sw_outline_free(&basin->outline);
        return sw_fail(error, SW_INVALID, "outline: encloses no area");
    }
    return SW_OK;
}

static sw_status build_shape(const sw_basin_def *def, sw_basin *basin, sw_error *error)
{
    if (def->kind == SW_BASIN_RIVER || def->path_count > 0) {
        SW_TRY(sw_river_build(def, &basin->river, &basin->area, error));
        basin->has_path = true;
        basin->level = def->path[0].at[1];
    } else if (def->kind == SW_BASIN_DRY) {
        basin->rect = (sw_rect){{def->min[0], def->min[2]}, {def->max[0], def->max[2]}};
        basin->area = (def->max[0] - def->min[0]) * (def->max[2] - def->min[2]);
    } else if (def->outline_count > 0 ||
               (def->kind != SW_BASIN_OCEAN && def->kind != SW_BASIN_CURRENT)) {
        return build_outline(def, basin, error);
    }
    return SW_OK;
}

sw_status sw_basin_build(const sw_basin_def *def, sw_basin *basin, sw_error *error)
{
    SW_TRY(check_def(def, error));
    *basin = (sw_basin){.kind = def->kind,
                        .present_from = UINT64_MAX,
                        .level = def->level,
                        .bed = isnan(def->bed) ? -(double)INFINITY : def->bed,
                        .area = INFINITY,
                        .priority = def->priority,
                        .current = {(float)def->current[0], (float)def->current[1]},
                        .density = (float)def->density,
                        .rect = sw_rect_around(0.0, 0.0, INFINITY),
                        .def = def};
    return build_shape(def, basin, error);
}

void sw_basin_free(sw_basin *basin)
{
    if (basin->has_path) {
        sw_river_free(&basin->river);
    } else {
        sw_outline_free(&basin->outline);
    }
    free(basin->presence.at);
    if (basin->history) {
        free(basin->history->weather.at);
        free(basin->history->tide.at);
        free(basin->history->rise.at);
        sw_storms_free(&basin->history->storms);
        free(basin->history);
    }
}
