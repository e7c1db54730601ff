#include "cli/plot/map.h"

#include <stdlib.h>

#include "cli/draw/lettering.h"
#include "cli/plot/legend.h"
#include "content/world.h"
#include "kernel/vec.h"

enum { MARGIN = 76, TOP = 112, ARROW_SPACING = 26, ARROW_LENGTH = 22, MOST_NAMES = 40 };
enum { SHORE = 0x2F5D73, NOTHING = 0xE9E7E1, BODY = 0xF2762E, WHITE = 0xFFFFFF };

/* m/s; less is not drawn. */
#define SLOWEST_FLOW 0.005

typedef struct map {
    const cli_survey *survey;
    cli_canvas canvas;
    cli_rect chart, waves;
    cli_scale ground, depth, elevation;
} map;

static cli_colour lit(cli_colour colour, double light)
{
    return light > 0.0 ? cli_colour_mix(colour, WHITE, light)
                       : cli_colour_mix(colour, 0x101C2C, -light);
}

static cli_colour chart_colour(const map *self, const cli_spot *spot)
{
    if (spot->water) {
        return lit(cli_scale_colour(&self->depth, spot->depth),
                   0.2 * spot->ground_light + 0.3 * spot->wave_light);
    }
    return isnan(spot->ground)
               ? NOTHING
               : lit(cli_scale_colour(&self->ground, spot->ground), 0.8 * spot->ground_light);
}

static cli_colour wave_colour(const map *self, const cli_spot *spot)
{
    if (spot->water) {
        return cli_scale_colour(&self->elevation, spot->elevation);
    }
    return isnan(spot->ground) ? NOTHING : lit(0xCFCBC2, 0.6 * spot->ground_light);
}

static double contour_band(const map *self, const cli_spot *spot)
{
    return floor(spot->ground / cli_round_step((self->ground.high - self->ground.low) / 14.0));
}

static void paint(map *self)
{
    const cli_survey *survey = self->survey;
    for (int y = 0; y < survey->rows; y++) {
        for (int x = 0; x < survey->columns; x++) {
            const cli_spot *spot = cli_survey_spot(survey, x, y);
            const cli_spot *left = cli_survey_spot(survey, x - (x > 0), y);
            const cli_spot *above = cli_survey_spot(survey, x, y - (y > 0));
            double edge = 0.0;
            if (left->water != spot->water || above->water != spot->water) {
                edge = left->water && above->water && spot->water ? 0.3 : 0.6;
            } else if (!spot->water && !isnan(spot->ground) &&
                       (contour_band(self, left) != contour_band(self, spot) ||
                        contour_band(self, above) != contour_band(self, spot))) {
                edge = 0.14;
            }
            cli_draw_pixel(&self->canvas, self->chart.x + x, self->chart.y + y,
                           cli_colour_mix(chart_colour(self, spot), SHORE, edge), 1.0);
            cli_draw_pixel(&self->canvas, self->waves.x + x, self->waves.y + y,
                           cli_colour_mix(wave_colour(self, spot), SHORE, edge), 1.0);
        }
    }
}

/* One arrow a cell, where the flow is strong and near its middle, so no narrow river is missed. */
static void draw_arrow_in_cell(map *self, int left, int top)
{
    const cli_survey *survey = self->survey;
    const cli_spot *best = NULL;
    cli_point at = {0};
    double best_score = 0.0;
    for (int i = 0; i < ARROW_SPACING * ARROW_SPACING; i++) {
        const int dx = i % ARROW_SPACING, dy = i / ARROW_SPACING;
        const cli_spot *spot = cli_survey_spot(survey, left + dx, top + dy);
        const double speed = hypotf(spot->flow[0], spot->flow[1]);
        const double off_centre = hypot(2 * dx - ARROW_SPACING, 2 * dy - ARROW_SPACING);
        const double score = speed * (1.0 - 0.3 * off_centre / ARROW_SPACING);
        if (speed > SLOWEST_FLOW && score > best_score) {
            best = spot;
            best_score = score;
            at = (cli_point){self->chart.x + left + dx + 0.5, self->chart.y + top + dy + 0.5};
        }
    }
    if (best) {
        const double scale = ARROW_LENGTH / 2.0 / survey->fastest;
        const double dx = best->flow[0] * scale, dy = best->flow[1] * scale;
        const bool dark_water = best->depth > 0.4 * self->depth.high;
        cli_draw_arrow(&self->canvas, (cli_point){at.x - dx, at.y - dy},
                       (cli_point){at.x + dx, at.y + dy},
                       (cli_pen){dark_water ? 0xDCEBF2 : CLI_INK, 1.2});
    }
}

static void draw_flow(map *self)
{
    const int columns = self->survey->columns, rows = self->survey->rows;
    for (int y = rows % ARROW_SPACING / 2; y + ARROW_SPACING <= rows; y += ARROW_SPACING) {
        for (int x = columns % ARROW_SPACING / 2; x + ARROW_SPACING <= columns;
             x += ARROW_SPACING) {
            draw_arrow_in_cell(self, x, y);
        }
    }
}

static void draw_bodies(map *self, const sw_scene *scene)
{
    const cli_survey *survey = self->survey;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const double *position = scene->bodies[i].spawn.position;
        const double x = (position[0] - survey->area.min[0]) / survey->metres_per_pixel;
        const double y = (position[2] - survey->area.min[1]) / survey->metres_per_pixel;
        if (x >= 0.0 && y >= 0.0 && x < survey->columns && y < survey->rows) {
            const cli_point at = {self->chart.x + x, self->chart.y + y};
            cli_draw_line(&self->canvas, at, at, (cli_pen){BODY, 3.0});
        }
    }
}

/* For each pixel, the side of the largest square of one water that has its far corner there. */
static void find_squares(const cli_survey *survey, uint16_t *sides)
{
    const int columns = survey->columns;
    for (int i = columns; i < columns * survey->rows; i++) {
        const int before[3] = {i - 1, i - columns, i - columns - 1};
        int least = i % columns == 0 ? 0 : UINT16_MAX;
        for (int k = 0; k < 3 && least > 0; k++) {
            const bool same = survey->spots[before[k]].water == survey->spots[i].water;
            least = (int)sw_min(least, same ? sides[before[k]] : 0);
        }
        sides[i] = (uint16_t)(survey->spots[i].water ? least + 1 : 0);
    }
}

/* Names the waters that show largest, each in the middle of its largest square. */
static void draw_names(map *self, const sw_water *water, uint16_t *sides)
{
    const cli_survey *survey = self->survey;
    const int count = survey->columns * survey->rows;
    find_squares(survey, sides);
    sw_water_id named = 0;
    for (int names = 0; names < MOST_NAMES; names++) {
        int best = 0;
        for (int i = 0; i < count; i++) {
            sides[i] = survey->spots[i].water == named ? 0 : sides[i];
            best = sides[i] > sides[best] ? i : best;
        }
        if (sides[best] == 0) {
            return;
        }
        named = survey->spots[best].water;
        const int x = best % survey->columns, y = best / survey->columns;
        cli_draw_text(&self->canvas,
                      (cli_point){self->waves.x + x - sides[best] / 2.0,
                                  self->waves.y + y - sides[best] / 2.0},
                      (cli_type){10, CLI_INK, CLI_ALIGN_CENTRE, true}, "%s",
                      sw_water_name(water, named));
    }
}

static void draw_axes(map *self, cli_rect panel, const char *heading)
{
    const cli_survey *survey = self->survey;
    const cli_area *area = &survey->area;
    const double step = cli_round_step(80.0 * survey->metres_per_pixel);
    const cli_pen pen = {CLI_FAINT_INK, 1.0};
    cli_draw_frame(&self->canvas, panel);
    cli_draw_text(&self->canvas, (cli_point){panel.x, panel.y - 18},
                  (cli_type){12, CLI_INK, CLI_ALIGN_LEFT, false}, "%s", heading);
    for (int axis = 0; axis < 2; axis++) {
        for (long i = lround(ceil(area->min[axis] / step)); (double)i * step <= area->max[axis];
             i++) {
            const double value = (double)i * step;
            const double along = floor((value - area->min[axis]) / survey->metres_per_pixel) + 0.5;
            const cli_point foot = axis ? (cli_point){panel.x - 1, panel.y + along}
                                        : (cli_point){panel.x + along, panel.y + panel.height + 1};
            const cli_point out = axis ? (cli_point){-4, 0} : (cli_point){0, 4};
            cli_draw_line(&self->canvas, foot, (cli_point){foot.x + out.x, foot.y + out.y}, pen);
            cli_draw_text(
                &self->canvas, (cli_point){foot.x + 2.5 * out.x, foot.y + 3.5 * out.y},
                (cli_type){9, CLI_FAINT_INK, axis ? CLI_ALIGN_RIGHT : CLI_ALIGN_CENTRE, false},
                "%.9g", value);
        }
    }
}

static void draw_keys(map *self)
{
    const cli_survey *survey = self->survey;
    cli_point at = {self->chart.x, self->chart.y + self->chart.height + 44};
    if (survey->has_land) {
        cli_key_scale(&self->canvas, at, &self->ground);
        at.x += CLI_KEY_WIDTH;
    }
    cli_key_scale(&self->canvas, at, &self->depth);
    at.x += CLI_KEY_WIDTH;
    if (survey->fastest > SLOWEST_FLOW) {
        cli_key_flow(&self->canvas, at, survey->fastest, ARROW_LENGTH);
    }
    at.x = self->waves.x;
    cli_key_scale(&self->canvas, at, &self->elevation);
    at.x += CLI_KEY_WIDTH;
    cli_key_distance(&self->canvas, at, survey->metres_per_pixel);
}

static void choose_scales(map *self)
{
    const cli_survey *survey = self->survey;
    const double wave = sw_max(survey->highest_wave, 0.01);
    self->ground = (cli_scale){"Ground height, m",
                               survey->lowest_land,
                               sw_max(survey->highest_land, survey->lowest_land + 1.0),
                               {0xD9D6A5, 0x8FB174, 0xA9A56F, 0xA58B6F, 0xF1EEE8}};
    self->depth = (cli_scale){survey->has_bottomless ? "Depth, m, to bottomless" : "Depth, m",
                              0.0,
                              survey->has_bottomless ? sw_max(2.0 * survey->deepest, 10.0)
                                                     : sw_max(survey->deepest, 0.1),
                              {0xBFE8E4, 0x6DBFD1, 0x3A8FBF, 0x25629C, 0x173F70}};
    self->elevation = (cli_scale){"Above the still level, m",
                                  -wave,
                                  wave,
                                  {0x1C4F8C, 0x6FA8CF, 0xEAF2F2, 0xF0AE7A, 0xB8452B}};
}

sw_status cli_map_draw(const cli_survey *survey, const sw_world *world, const char *title,
                       const char *subtitle, const char *path, sw_error *error)
{
    const int room = (int)sw_max(survey->columns, 2.5 * CLI_KEY_WIDTH) + MARGIN;
    map self = {.survey = survey,
                .chart = {MARGIN, TOP, survey->columns, survey->rows},
                .waves = {MARGIN + room, TOP, survey->columns, survey->rows}};
    choose_scales(&self);
    SW_TRY(cli_canvas_create(&self.canvas, 2 * room + MARGIN / 2,
                             TOP + survey->rows + 48 + CLI_KEY_HEIGHT, error));
    cli_draw_text(&self.canvas, (cli_point){MARGIN, 30},
                  (cli_type){18, CLI_INK, CLI_ALIGN_LEFT, false}, "%s", title);
    cli_draw_text(&self.canvas, (cli_point){MARGIN, 59},
                  (cli_type){10, CLI_FAINT_INK, CLI_ALIGN_LEFT, false}, "%s", subtitle);
    paint(&self);
    draw_flow(&self);
    draw_bodies(&self, sw_world_scene(world));
    uint16_t *sides = calloc((size_t)survey->columns * (size_t)survey->rows, sizeof *sides);
    if (!sides) {
        free(self.canvas.pixels);
        return sw_fail_memory(error);
    }
    draw_names(&self, sw_world_water(world), sides);
    free(sides);
    draw_axes(&self, self.chart, "Ground, depth and flow");
    draw_axes(&self, self.waves, "Wave height");
    draw_keys(&self);
    return cli_canvas_finish(&self.canvas, path, error);
}
