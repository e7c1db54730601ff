/* A picture to draw figures on, with smooth lines and lettering. y runs down. */
#ifndef SW_CLI_DRAW_CANVAS_H
#define SW_CLI_DRAW_CANVAS_H

#include "kernel/error.h"

typedef uint32_t cli_colour; /* 0xRRGGBB */

enum { CLI_PAPER = 0xFBFAF7, CLI_INK = 0x27313B, CLI_FAINT_INK = 0x6B7580, CLI_RULE = 0xDDDDD8 };

typedef struct cli_canvas {
    int width, height;
    uint8_t *pixels; /* red, green, blue */
} cli_canvas;

typedef struct cli_point {
    double x, y;
} cli_point;

typedef struct cli_rect {
    int x, y, width, height;
} cli_rect;

typedef struct cli_pen {
    cli_colour colour;
    double width;
} cli_pen;

sw_status cli_canvas_create(cli_canvas *canvas, int width, int height, sw_error *error);

/* Writes a PNG file, and frees the canvas even on failure. */
sw_status cli_canvas_finish(cli_canvas *canvas, const char *path, sw_error *error);

cli_colour cli_colour_mix(cli_colour from, cli_colour to, double share);

/* Whatever falls outside the canvas is left out. */
void cli_draw_pixel(cli_canvas *canvas, int x, int y, cli_colour colour, double opacity);
void cli_draw_line(cli_canvas *canvas, cli_point from, cli_point to, cli_pen pen);
void cli_draw_arrow(cli_canvas *canvas, cli_point from, cli_point to, cli_pen pen);
void cli_draw_frame(cli_canvas *canvas, cli_rect around);

/* The least of 1, 2 and 5 times a power of ten that is at least `value`. */
double cli_round_step(double value);

#endif
