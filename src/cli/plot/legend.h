/* Colour scales, and the keys under a map that explain it. */
#ifndef SW_CLI_PLOT_LEGEND_H
#define SW_CLI_PLOT_LEGEND_H

#include "cli/draw/canvas.h"

/* The room that each key takes. */
enum { CLI_KEY_WIDTH = 220, CLI_KEY_HEIGHT = 64 };

enum { CLI_SCALE_STOPS = 5 };

typedef struct cli_scale {
    const char *title;
    double low, high;
    cli_colour stops[CLI_SCALE_STOPS];
} cli_scale;

cli_colour cli_scale_colour(const cli_scale *scale, double value);

/* Each key is drawn from its top left corner. */
void cli_key_scale(cli_canvas *canvas, cli_point at, const cli_scale *scale);
void cli_key_distance(cli_canvas *canvas, cli_point at, double metres_per_pixel);

/* An arrow for `speed`, `length` pixels long. */
void cli_key_flow(cli_canvas *canvas, cli_point at, double speed, double length);

#endif
