/* The ground and the topmost water, sampled once for each pixel of a map. */
#include <stdlib.h>

#include "cli/output.h"
#include "cli/plot/plot.h"
#include "content/world.h"
#include "kernel/error.h"
#include "kernel/vec.h"
#include "kernel/water/define.h"
#include "kernel/water/probe.h"

enum { BATCH = 256 };

/* Of a map with nothing to bound it. */
#define OPEN_WATER_REACH 200.0

static void include(cli_area *area, double x, double z, double radius)
{
    const double point[2] = {x, z};
    for (int i = 0; i < 2; i++) {
        area->min[i] = sw_min(area->min[i], point[i] - radius);
        area->max[i] = sw_max(area->max[i], point[i] + radius);
    }
}

static void include_basin(cli_area *area, const sw_basin_def *basin)
{
    for (uint32_t i = 0; i < basin->outline_count; i++) {
        include(area, basin->outline[i][0], basin->outline[i][1], 0.0);
    }
    for (const sw_path_point *p = basin->path; p && p < basin->path + basin->path_count; p++) {
        include(area, p->at[0], p->at[2], p->width);
    }
}

cli_area cli_map_area(const sw_world *world)
{
    const sw_terrain *terrain = sw_world_terrain(world);
    const sw_scene *scene = sw_world_scene(world);
    cli_area area = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    const sw_basin_def *basin;
    for (sw_water_id id = 1; (basin = sw_water_basin(sw_world_water(world), id)); id++) {
        include_basin(&area, basin);
    }
    if (!terrain && area.min[0] > area.max[0]) {
        include(&area, 0.0, 0.0, OPEN_WATER_REACH);
    }
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const double *at = scene->bodies[i].spawn.position;
        include(&area, at[0], at[2], 1.0);
    }
    if (area.min[0] < area.max[0]) {
        const double margin = 0.05 * sw_max(area.max[0] - area.min[0], area.max[1] - area.min[1]);
        include(&area, area.min[0], area.min[1], margin);
        include(&area, area.max[0], area.max[1], margin);
    }
    if (terrain) {
        include(&area, terrain->min[0], terrain->min[2], 0.0);
        include(&area, terrain->max[0], terrain->max[2], 0.0);
    }
    return area;
}

/* The light comes from the map's top left corner, 45 degrees up. */
static float light_on(double slope_x, double slope_z)
{
    const sw_v3 normal = sw_v3_unit((sw_v3){-slope_x, 1.0, -slope_z});
    return (float)(sw_v3_dot(normal, (sw_v3){-0.5, M_SQRT1_2, -0.5}) - M_SQRT1_2);
}

/* The slope is taken across a terrain cell or more, so that the terrain's triangles do not show. */
static void sample_ground(const sw_terrain *terrain, double x, double z, double pixel,
                          cli_cell *cell)
{
    cell->ground = NAN;
    if (terrain) {
        const double d = sw_max(pixel, (terrain->max[0] - terrain->min[0]) / terrain->columns);
        cell->ground = (float)sw_terrain_height(terrain, x, z, NULL);
        cell->ground_light = light_on((sw_terrain_height(terrain, x + d, z, NULL) -
                                       sw_terrain_height(terrain, x - d, z, NULL)) /
                                          (2.0 * d),
                                      (sw_terrain_height(terrain, x, z + d, NULL) -
                                       sw_terrain_height(terrain, x, z - d, NULL)) /
                                          (2.0 * d));
    }
}

/* Probing with every wave left out gives the still level and the steady flow. */
static void sample_water(const sw_water *water, sw_time time, sw_water_id only, const double *xz,
                         size_t count, cli_cell *cells)
{
    sw_sample samples[BATCH];
    sw_probe probes[BATCH];
    sw_probe_answer still[BATCH];
    sw_water_columns(water, time, only, xz, count, samples);
    for (size_t i = 0; i < count; i++) {
        probes[i] = (sw_probe){
            .point = {xz[2 * i], samples[i].water ? samples[i].height : 0.0, xz[2 * i + 1]},
            .shortest = 2.0 * SW_MAX_WAVE_LENGTH,
            .only = only};
    }
    sw_water_probe(water, time, probes, count, still);
    for (size_t i = 0; i < count; i++) {
        const float *normal = samples[i].normal;
        if (samples[i].water && still[i].water) {
            cells[i].water = samples[i].water;
            cells[i].depth = (float)(still[i].level - samples[i].bed);
            cells[i].elevation = (float)(samples[i].height - still[i].level);
            cells[i].wave_light = light_on(-normal[0] / sw_max(normal[1], 0.01),
                                           -normal[2] / sw_max(normal[1], 0.01));
            cells[i].flow[0] = still[i].velocity[0];
            cells[i].flow[1] = still[i].velocity[2];
        }
    }
}

static void note_extremes(cli_raster *raster, const cli_cell *cell)
{
    if (cell->water) {
        raster->has_bottomless |= isinf(cell->depth) != 0;
        raster->deepest = sw_max(raster->deepest, isinf(cell->depth) ? 0.0 : cell->depth);
        raster->fastest = sw_max(raster->fastest, hypotf(cell->flow[0], cell->flow[1]));
        raster->highest_wave = sw_max(raster->highest_wave, fabsf(cell->elevation));
    } else if (!isnan(cell->ground)) {
        const bool first = !raster->has_land;
        raster->lowest_land = first ? cell->ground : sw_min(raster->lowest_land, cell->ground);
        raster->highest_land = first ? cell->ground : sw_max(raster->highest_land, cell->ground);
        raster->has_land = true;
    }
}

sw_status cli_raster_sample(const sw_world *world, sw_time time, sw_water_id only, cli_area area,
                            uint32_t pixels, cli_raster *raster, sw_error *error)
{
    const double width = area.max[0] - area.min[0], height = area.max[1] - area.min[1];
    const double pixel = sw_max(width, height) / pixels;
    *raster = (cli_raster){.area = area,
                           .metres_per_pixel = pixel,
                           .columns = (int)sw_max(round(width / pixel), 1.0),
                           .rows = (int)sw_max(round(height / pixel), 1.0)};
    const size_t columns = (size_t)raster->columns, total = columns * (size_t)raster->rows;
    raster->cells = calloc(total, sizeof *raster->cells);
    if (!raster->cells) {
        return sw_fail_memory(error);
    }
    cli_progress progress = {.what = "sampling"};
    for (size_t first = 0; first < total; first += BATCH) {
        const size_t count = total - first < BATCH ? total - first : BATCH;
        cli_cell *cells = raster->cells + first;
        double xz[BATCH][2];
        for (size_t i = 0; i < count; i++) {
            const size_t column = (first + i) % columns, row = (first + i) / columns;
            xz[i][0] = area.min[0] + ((double)column + 0.5) * pixel;
            xz[i][1] = area.min[1] + ((double)row + 0.5) * pixel;
            sample_ground(sw_world_terrain(world), xz[i][0], xz[i][1], pixel, &cells[i]);
        }
        sample_water(sw_world_water(world), time, only, &xz[0][0], count, cells);
        for (size_t i = 0; i < count; i++) {
            note_extremes(raster, &cells[i]);
        }
        cli_progress_show(&progress, first, total);
    }
    cli_progress_clear(&progress);
    return SW_OK;
}
