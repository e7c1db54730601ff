/* The map of `seaway plot`: the world sampled at each pixel, a legend, and the drawing. */
#ifndef SW_CLI_PLOT_PLOT_H
#define SW_CLI_PLOT_PLOT_H

#include <seaway/world.h>

#include "cli/draw/draw.h"

typedef struct cli_area {
    double min[2], max[2]; /* x and z */
} cli_area;

typedef struct cli_cell {
    sw_water_id water;  /* 0 on dry land */
    float ground;       /* world y; NaN without a terrain */
    float ground_light; /* how much more than level ground it faces the light */
    float depth;        /* below the still level; infinite where bottomless */
    float elevation;    /* of the waves above that level */
    float wave_light;
    float flow[2];   /* without the waves' own motion */
    uint16_t square; /* the side of the largest square of its water that ends here */
} cli_cell;

typedef struct cli_raster {
    cli_area area;
    double metres_per_pixel;
    int columns, rows; /* along x and z */
    cli_cell *cells;
    /* The extremes, or 0 where the map has none. */
    double lowest_land, highest_land, deepest, fastest, highest_wave;
    bool has_land, has_bottomless;
} cli_raster;

/* Around the terrain, every bounded water and the bodies, or else a few waves' worth of ocean. */
cli_area cli_map_area(const sw_world *world);

/* The longer side gets `pixels`. The caller frees `cells`. */
sw_status cli_raster_sample(const sw_world *world, sw_time time, sw_water_id only, cli_area area,
                            uint32_t pixels, cli_raster *raster, sw_error *error);

static inline const cli_cell *cli_raster_cell(const cli_raster *raster, int column, int row)
{
    return &raster->cells[(size_t)row * (size_t)raster->columns + (size_t)column];
}

/* The room that each key takes. */
enum { CLI_LEGEND_WIDTH = 220, CLI_LEGEND_HEIGHT = 64 };

enum { CLI_SCALE_STOPS = 5 };

typedef struct cli_scale {
    const char *title;
    double low, high;
    cli_colour stops[CLI_SCALE_STOPS];
} cli_scale;

cli_colour cli_scale_colour(const cli_scale *scale, double value);

/* Each key is drawn from its top left corner. */
void cli_legend_scale(cli_canvas *canvas, cli_point at, const cli_scale *scale);
void cli_legend_distance(cli_canvas *canvas, cli_point at, double metres_per_pixel);

/* An arrow for `speed`, `length` pixels long. */
void cli_legend_flow(cli_canvas *canvas, cli_point at, double speed, double length);

/* Two maps side by side: ground, depth and flow; and the waves. */
sw_status cli_map_draw(const cli_raster *raster, const sw_world *world, const char *title,
                       const char *subtitle, const char *path, sw_error *error);

#endif
