/* Drawing a raster as two maps side by side: ground, depth and flow; and the waves. */
#include "cli/plot/plot.h"
#include "content/world.h"
#include "kernel/vec.h"

enum { MARGIN = 76, TOP = 112, ARROW_SPACING = 26, ARROW_LENGTH = 22, MOST_NAMES = 40 };
enum { SHORE = 0x2F5D73, NOTHING = 0xE9E7E1, BODY = 0xF2762E, WHITE = 0xFFFFFF };

/* m/s; less is not drawn. */
#define SLOWEST_FLOW 0.005

typedef struct map {
    const cli_raster *raster;
    cli_canvas canvas;
    cli_rect chart, waves;
    cli_scale ground, depth, elevation;
} map;

static cli_colour lit(cli_colour colour, double light)
{
    return light > 0.0 ? cli_colour_mix(colour, WHITE, light)
                       : cli_colour_mix(colour, 0x101C2C, -light);
}

static cli_colour chart_colour(const map *self, const cli_cell *cell)
{
    if (cell->water) {
        return lit(cli_scale_colour(&self->depth, cell->depth),
                   0.2 * cell->ground_light + 0.3 * cell->wave_light);
    }
    return isnan(cell->ground)
               ? NOTHING
               : lit(cli_scale_colour(&self->ground, cell->ground), 0.8 * cell->ground_light);
}

static cli_colour wave_colour(const map *self, const cli_cell *cell)
{
    if (cell->water) {
        return cli_scale_colour(&self->elevation, cell->elevation);
    }
    return isnan(cell->ground) ? NOTHING : lit(0xCFCBC2, 0.6 * cell->ground_light);
}

static double contour_band(const map *self, const cli_cell *cell)
{
    return floor(cell->ground / cli_round_step((self->ground.high - self->ground.low) / 14.0));
}

static void paint(map *self)
{
    const cli_raster *raster = self->raster;
    for (int y = 0; y < raster->rows; y++) {
        for (int x = 0; x < raster->columns; x++) {
            const cli_cell *cell = cli_raster_cell(raster, x, y);
            const cli_cell *left = cli_raster_cell(raster, x - (x > 0), y);
            const cli_cell *above = cli_raster_cell(raster, x, y - (y > 0));
            double edge = 0.0;
            if (left->water != cell->water || above->water != cell->water) {
                edge = left->water && above->water && cell->water ? 0.3 : 0.6;
            } else if (!cell->water && !isnan(cell->ground) &&
                       (contour_band(self, left) != contour_band(self, cell) ||
                        contour_band(self, above) != contour_band(self, cell))) {
                edge = 0.14;
            }
            cli_draw_pixel(&self->canvas, self->chart.x + x, self->chart.y + y,
                           cli_colour_mix(chart_colour(self, cell), SHORE, edge), 1.0);
            cli_draw_pixel(&self->canvas, self->waves.x + x, self->waves.y + y,
                           cli_colour_mix(wave_colour(self, cell), SHORE, edge), 1.0);
        }
    }
}

/* One arrow a block of pixels, where the flow is strong and near its middle, so no narrow river is
 * missed. */
static void draw_arrow_in_block(map *self, int left, int top)
{
    const cli_raster *raster = self->raster;
    const cli_cell *best = NULL;
    cli_point at = {0};
    double best_score = 0.0;
    for (int i = 0; i < ARROW_SPACING * ARROW_SPACING; i++) {
        const int dx = i % ARROW_SPACING, dy = i / ARROW_SPACING;
        const cli_cell *cell = cli_raster_cell(raster, left + dx, top + dy);
        const double speed = hypotf(cell->flow[0], cell->flow[1]);
        const double off_centre = hypot(2 * dx - ARROW_SPACING, 2 * dy - ARROW_SPACING);
        const double score = speed * (1.0 - 0.3 * off_centre / ARROW_SPACING);
        if (speed > SLOWEST_FLOW && score > best_score) {
            best = cell;
            best_score = score;
            at = (cli_point){self->chart.x + left + dx + 0.5, self->chart.y + top + dy + 0.5};
        }
    }
    if (best) {
        const double scale = ARROW_LENGTH / 2.0 / raster->fastest;
        const double dx = best->flow[0] * scale, dy = best->flow[1] * scale;
        const bool dark_water = best->depth > 0.4 * self->depth.high;
        cli_draw_arrow(&self->canvas, (cli_point){at.x - dx, at.y - dy},
                       (cli_point){at.x + dx, at.y + dy},
                       (cli_pen){dark_water ? 0xDCEBF2 : CLI_INK, 1.2});
    }
}

static void draw_flow(map *self)
{
    const int columns = self->raster->columns, rows = self->raster->rows;
    for (int y = rows % ARROW_SPACING / 2; y + ARROW_SPACING <= rows; y += ARROW_SPACING) {
        for (int x = columns % ARROW_SPACING / 2; x + ARROW_SPACING <= columns;
             x += ARROW_SPACING) {
            draw_arrow_in_block(self, x, y);
        }
    }
}

static void draw_bodies(map *self, const sw_scene *scene)
{
    const cli_raster *raster = self->raster;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const double *position = scene->bodies[i].spawn.position;
        const double x = (position[0] - raster->area.min[0]) / raster->metres_per_pixel;
        const double y = (position[2] - raster->area.min[1]) / raster->metres_per_pixel;
        if (x >= 0.0 && y >= 0.0 && x < raster->columns && y < raster->rows) {
            const cli_point at = {self->chart.x + x, self->chart.y + y};
            cli_draw_line(&self->canvas, at, at, (cli_pen){BODY, 3.0});
        }
    }
}

/* For each pixel, the side of the largest square of one water that has its far corner there. */
static void find_squares(const cli_raster *raster)
{
    cli_cell *cells = raster->cells;
    const int columns = raster->columns;
    for (int i = columns; i < columns * raster->rows; i++) {
        const int before[3] = {i - 1, i - columns, i - columns - 1};
        int least = i % columns == 0 ? 0 : UINT16_MAX;
        for (int k = 0; k < 3 && least > 0; k++) {
            const bool same = cells[before[k]].water == cells[i].water;
            least = (int)sw_min(least, same ? cells[before[k]].square : 0);
        }
        cells[i].square = (uint16_t)(cells[i].water ? least + 1 : 0);
    }
}

/* Names the waters that show largest, each in the middle of its largest square. */
static void draw_names(map *self, const sw_water *water)
{
    const cli_raster *raster = self->raster;
    cli_cell *cells = raster->cells;
    const int count = raster->columns * raster->rows;
    find_squares(raster);
    sw_water_id named = 0;
    for (int names = 0; names < MOST_NAMES; names++) {
        int best = 0;
        for (int i = 0; i < count; i++) {
            cells[i].square = cells[i].water == named ? 0 : cells[i].square;
            best = cells[i].square > cells[best].square ? i : best;
        }
        if (cells[best].square == 0) {
            return;
        }
        named = cells[best].water;
        const int x = best % raster->columns, y = best / raster->columns;
        const double half = cells[best].square / 2.0;
        cli_draw_text(
            &self->canvas, (cli_point){self->waves.x + x - half, self->waves.y + y - half},
            (cli_font){10, CLI_INK, CLI_ALIGN_CENTRE, true}, "%s", sw_water_name(water, named));
    }
}

static void draw_axes(map *self, cli_rect panel, const char *heading)
{
    const cli_raster *raster = self->raster;
    const cli_area *area = &raster->area;
    const double step = cli_round_step(80.0 * raster->metres_per_pixel);
    const cli_pen pen = {CLI_FAINT_INK, 1.0};
    cli_draw_frame(&self->canvas, panel);
    cli_draw_text(&self->canvas, (cli_point){panel.x, panel.y - 18},
                  (cli_font){12, CLI_INK, CLI_ALIGN_LEFT, false}, "%s", heading);
    for (int axis = 0; axis < 2; axis++) {
        for (long i = lround(ceil(area->min[axis] / step)); (double)i * step <= area->max[axis];
             i++) {
            const double value = (double)i * step;
            const double along = floor((value - area->min[axis]) / raster->metres_per_pixel) + 0.5;
            const cli_point foot = axis ? (cli_point){panel.x - 1, panel.y + along}
                                        : (cli_point){panel.x + along, panel.y + panel.height + 1};
            const cli_point out = axis ? (cli_point){-4, 0} : (cli_point){0, 4};
            cli_draw_line(&self->canvas, foot, (cli_point){foot.x + out.x, foot.y + out.y}, pen);
            cli_draw_text(
                &self->canvas, (cli_point){foot.x + 2.5 * out.x, foot.y + 3.5 * out.y},
                (cli_font){9, CLI_FAINT_INK, axis ? CLI_ALIGN_RIGHT : CLI_ALIGN_CENTRE, false},
                "%.9g", value);
        }
    }
}

static void draw_legend(map *self)
{
    const cli_raster *raster = self->raster;
    cli_point at = {self->chart.x, self->chart.y + self->chart.height + 44};
    if (raster->has_land) {
        cli_legend_scale(&self->canvas, at, &self->ground);
        at.x += CLI_LEGEND_WIDTH;
    }
    cli_legend_scale(&self->canvas, at, &self->depth);
    at.x += CLI_LEGEND_WIDTH;
    if (raster->fastest > SLOWEST_FLOW) {
        cli_legend_flow(&self->canvas, at, raster->fastest, ARROW_LENGTH);
    }
    at.x = self->waves.x;
    cli_legend_scale(&self->canvas, at, &self->elevation);
    at.x += CLI_LEGEND_WIDTH;
    cli_legend_distance(&self->canvas, at, raster->metres_per_pixel);
}

static void choose_scales(map *self)
{
    const cli_raster *raster = self->raster;
    const double wave = sw_max(raster->highest_wave, 0.01);
    self->ground = (cli_scale){"Ground height, m",
                               raster->lowest_land,
                               sw_max(raster->highest_land, raster->lowest_land + 1.0),
                               {0xD9D6A5, 0x8FB174, 0xA9A56F, 0xA58B6F, 0xF1EEE8}};
    self->depth = (cli_scale){raster->has_bottomless ? "Depth, m, to bottomless" : "Depth, m",
                              0.0,
                              raster->has_bottomless ? sw_max(2.0 * raster->deepest, 10.0)
                                                     : sw_max(raster->deepest, 0.1),
                              {0xBFE8E4, 0x6DBFD1, 0x3A8FBF, 0x25629C, 0x173F70}};
    self->elevation = (cli_scale){"Above the still level, m",
                                  -wave,
                                  wave,
                                  {0x1C4F8C, 0x6FA8CF, 0xEAF2F2, 0xF0AE7A, 0xB8452B}};
}

sw_status cli_map_draw(const cli_raster *raster, const sw_world *world, const char *title,
                       const char *subtitle, const char *path, sw_error *error)
{
    const int room = (int)sw_max(raster->columns, 2.5 * CLI_LEGEND_WIDTH) + MARGIN;
    map self = {.raster = raster,
                .chart = {MARGIN, TOP, raster->columns, raster->rows},
                .waves = {MARGIN + room, TOP, raster->columns, raster->rows}};
    choose_scales(&self);
    SW_TRY(cli_canvas_create(&self.canvas, 2 * room + MARGIN / 2,
                             TOP + raster->rows + 48 + CLI_LEGEND_HEIGHT, error));
    cli_draw_text(&self.canvas, (cli_point){MARGIN, 30},
                  (cli_font){18, CLI_INK, CLI_ALIGN_LEFT, false}, "%s", title);
    cli_draw_text(&self.canvas, (cli_point){MARGIN, 59},
                  (cli_font){10, CLI_FAINT_INK, CLI_ALIGN_LEFT, false}, "%s", subtitle);
    paint(&self);
    draw_flow(&self);
    draw_bodies(&self, sw_world_scene(world));
    draw_names(&self, sw_world_water(world));
    draw_axes(&self, self.chart, "Ground, depth and flow");
    draw_axes(&self, self.waves, "Wave height");
    draw_legend(&self);
    return cli_canvas_finish(&self.canvas, path, error);
}
