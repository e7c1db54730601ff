#include "draw/survey.h"

#include <seaway/shader.h>
#include <stdlib.h>

#include "content/world.h"
#include "kernel/keymap.h"
#include "kernel/water/frame.h"
#include "kernel/water/sampler.h"

#define CLEAR_DEPTH 25.0F    /* metres of water through which the ground can be seen */
#define LEAST_SWELL 2.0      /* metres */
#define STALE_SECONDS 1.0    /* for the smallest tile; a larger one lasts longer */
#define REFRESH_SECONDS 0.25 /* between two tiles that are only stale */

void sw_survey_free(sw_survey *survey)
{
    sw_tiles_free(&survey->tiles);
    free(survey->patches.at);
    sw_interiors_free(&survey->interiors);
    sw_layout_free(&survey->layout);
}

float sw_survey_wave_bound(const sw_survey *survey, const sw_water *water, sw_water_id id)
{
    sw_water_frame frame;
    return sw_water_frame_at(water, survey->time, id, &frame) ? frame.mix.sums.height : 0.0F;
}

static void widen(double range[2], double y)
{
    range[0] = sw_min(range[0], y);
    range[1] = sw_max(range[1], y);
}

/* Has every tile sampled again if the world has grown, or a water has come or gone. */
static void check_world(sw_survey *survey, const sw_world *world)
{
    const sw_water *water = sw_world_water(world);
    const sw_terrain *terrain = sw_world_terrain(world);
    const size_t items = sw_world_item_count(world);
    uint64_t signature = 0;
    for (size_t i = 0; i < items; i++) {
        const sw_item *item = sw_world_item(world, i);
        const bool shapes = item->kind == SW_ITEM_TERRAIN || item->kind == SW_ITEM_WATER;
        signature = shapes ? sw_key_mix(signature, item->id) : signature;
    }
    survey->heights[0] = terrain ? terrain->min[1] : 0.0;
    survey->heights[1] = terrain ? terrain->max[1] : 0.0;
    survey->conditions.sea_level = NAN;
    for (sw_water_id id = 1; sw_water_basin(water, id); id++) {
        const sw_basin_def *basin = sw_water_basin(water, id);
        sw_water_frame frame;
        if (!sw_water_frame_at(water, survey->time, id, &frame)) {
            continue;
        }
        signature = sw_key_mix(signature, id);
        widen(survey->heights, frame.level);
        if (basin->kind == SW_BASIN_OCEAN && isnan(survey->conditions.sea_level)) {
            survey->conditions.sea_level = basin->level;
        }
    }
    if (signature != survey->signature) {
        SW_LIST_EACH (sw_kept_tile, tile, survey->tiles.kept) {
            tile->sampled = -INFINITY;
        }
    }
    survey->signature = signature;
    survey->checked = survey->seconds;
}

/* The highest ground or still water that is not far above the eye; else the eye's own height. */
static double floor_under(const sw_survey *survey, const sw_water *water, sw_v3 eye)
{
    sw_sampler sampler;
    sw_water_column column;
    sw_sampler_start(&sampler, water, survey->time);
    sw_sampler_column(&sampler, eye.x, eye.z, 0, &column);
    double floor = column.ground;
    SW_EACH (const sw_sheet, sheet, column.sheets, column.count) {
        floor = sw_max(floor, sheet->level);
    }
    return sw_min(isfinite(floor) ? floor : survey->heights[1], eye.y);
}

/* The waters in sight are taken to be those of the last frame. */
static void read_waves(sw_survey *survey, const sw_water *water, sw_v3 eye)
{
    float bound;
    sw_water_wave_bounds(water, survey->time, 0, (double[2]){eye.x, eye.z}, 1, &bound);
    bound = fmaxf(bound, 0.0F);
    double swell = bound;
    SW_LIST_EACH (const sw_batch, batch, survey->layout.batches) {
        sw_water_frame frame;
        if (batch->water != SW_GROUND &&
            sw_water_frame_at(water, survey->time, batch->water, &frame)) {
            bound = fmaxf(bound, frame.mix.sums.height);
            swell = sw_max(swell, frame.mix.sums.height);
            SW_EACH (const sw_disc, storm, frame.discs, frame.disc_count) {
                swell = sw_max(swell, frame.mix.sums.height * (1.0 + storm->extra));
            }
        }
    }
    survey->conditions.wave_bound = bound;
    survey->view.swell = LEAST_SWELL + swell;
}

static bool is_submerged(const sw_survey *survey, const sw_water *water, sw_v3 eye)
{
    SW_LIST_EACH (const sw_dry_space, space, survey->interiors.spaces) {
        const sw_v3 half = survey->interiors.tables.at[space->offsets].half;
        const sw_v3 at = sw_frame_to_local(space->frame, eye);
        if (fabs(at.x) < half.x && fabs(at.y) < half.y && fabs(at.z) < half.z) {
            return eye.y < space->flooded;
        }
    }
    sw_sample sample;
    sw_water_points(water, survey->time, 0, (double[3]){eye.x, eye.y, eye.z}, 1, &sample);
    return (sample.flags & SW_SAMPLE_WET) != 0;
}

static void take_foam(sw_survey *survey, const sw_replica *replica)
{
    size_t count;
    const sw_event *events = sw_replica_events(replica, &count);
    SW_EACH (const sw_event, event, events, count) {
        if (event->kind == SW_EVENT_SPLASH || event->kind == SW_EVENT_WAKE) {
            sw_foam_add(&survey->foam,
                        (sw_foam_mark){event->position[0], event->position[2], survey->seconds,
                                       event->radius, event->speed});
        }
    }
}

bool sw_survey_look(sw_survey *survey, sw_client *client, sw_time time, const sw_viewpoint *view)
{
    const sw_world *world = sw_client_world(client);
    const sw_water *water = sw_world_water(world);
    const sw_replica *replica = sw_client_replica(client);
    const double before = survey->seconds;
    survey->time = time;
    survey->seconds = ((double)time.tick + time.fraction / 65536.0) / sw_world_tick_rate(world);
    if (survey->tiles.frame++ == 0 || fabs(survey->seconds - survey->checked) >= REFRESH_SECONDS) {
        check_world(survey, world);
    }
    if (replica && survey->seconds != before) {
        take_foam(survey, replica);
    }

    /* The shader's origin must lie within the world. */
    const double edge = SW_SHADER_GRID * floor(SW_MAX_DISTANCE / SW_SHADER_GRID);
    const sw_v3 eye = {sw_clamp(view->eye.x, -edge, edge), view->eye.y,
                       sw_clamp(view->eye.z, -edge, edge)};
    survey->origin = (sw_v3){SW_SHADER_GRID * round(eye.x / SW_SHADER_GRID), 0.0,
                             SW_SHADER_GRID * round(eye.z / SW_SHADER_GRID)};
    survey->view = *view;
    survey->conditions.floor = floor_under(survey, water, eye);
    survey->view.altitude = eye.y - survey->conditions.floor;
    survey->view.heights[0] = survey->heights[0];
    survey->view.heights[1] = survey->heights[1];
    read_waves(survey, water, eye);
    sw_water_wind(water, time, survey->conditions.wind);
    if (!sw_interiors_gather(&survey->interiors, world, replica, view->eye) ||
        !sw_quadtree_choose(&survey->view, &survey->tiles, &survey->patches)) {
        return false;
    }
    survey->conditions.submerged = is_submerged(survey, water, eye);
    SW_LIST_EACH (const sw_patch, patch, survey->patches) {
        sw_kept_tile *tile = sw_tiles_best(&survey->tiles, sw_patch_tile(patch->square));
        if (tile) {
            tile->wanted = survey->tiles.frame;
        }
    }
    return true;
}

/* The nearest that is missing or outdated; else the stalest for its size, at an easy pace. Its size
 * is 0 if there is none. */
static sw_square most_needed(sw_survey *survey, bool hurried)
{
    sw_square stalest = {0};
    double most = STALE_SECONDS;
    survey->loading = false;
    SW_LIST_EACH (const sw_patch, patch, survey->patches) {
        const sw_square square = sw_patch_tile(patch->square);
        const sw_kept_tile *tile = sw_tiles_find(&survey->tiles, square);
        if (tile && isfinite(tile->sampled)) {
            const double age =
                fabs(survey->seconds - tile->sampled) / sqrt(square.size / SW_SMALLEST_TILE);
            stalest = age > most ? square : stalest;
            most = sw_max(most, age);
            continue;
        }
        survey->loading = true;
        if (!hurried) {
            return square;
        }
        if (!sw_tiles_best(&survey->tiles, square)) {
            return sw_square_around(square.x, square.z, 2.0 * sw_quadtree_root(&survey->view));
        }
    }
    if (hurried || fabs(survey->seconds - survey->refreshed) < REFRESH_SECONDS) {
        return (sw_square){0};
    }
    survey->refreshed = survey->seconds;
    return stalest;
}

bool sw_survey_sample(sw_survey *survey, const sw_client *client, bool hurried)
{
    const sw_square square = most_needed(survey, hurried);
    survey->tiles.painted_count = 0;
    return square.size == 0.0 ||
           sw_tiles_sample(&survey->tiles, sw_world_water(sw_client_world(client)), survey->time,
                           survey->seconds, square);
}

bool sw_survey_lay_out(sw_survey *survey, const sw_client *client, bool water, bool ground)
{
    const bool hidden = water && !survey->conditions.submerged;
    const float clear_depth = hidden ? CLEAR_DEPTH : INFINITY;
    const sw_layout_input input = {.water = sw_world_water(sw_client_world(client)),
                                   .time = survey->time,
                                   .origin = survey->origin,
                                   .swell = survey->view.swell,
                                   .clear_depth = ground ? clear_depth : -1.0F,
                                   .with_water = water,
                                   .patches = &survey->patches,
                                   .tiles = &survey->tiles,
                                   .interiors = &survey->interiors};
    return sw_layout_build(&survey->layout, &input);
}

bool sw_survey_draw_foam(sw_survey *survey)
{
    sw_v3 ahead = {0};
    for (int i = 0; i < SW_VIEW_PLANES; i++) {
        ahead = sw_v3_sub(ahead, survey->view.outward[i]);
    }
    const double length = sw_v3_length(ahead);
    const sw_v3 middle =
        sw_v3_along(survey->view.eye, ahead, length > 0.01 ? 0.5 * SW_FOAM_REACH / length : 0.0);
    return sw_foam_draw(&survey->foam, middle.x, middle.z, survey->seconds);
}
