/* Figures as PNG files: a canvas with smooth lines and lettering, and graphs on it. y runs down. */
#ifndef SW_CLI_DRAW_DRAW_H
#define SW_CLI_DRAW_DRAW_H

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

typedef enum cli_align { CLI_ALIGN_LEFT, CLI_ALIGN_CENTRE, CLI_ALIGN_RIGHT } cli_align;

typedef struct cli_font {
    double size; /* the height of a capital, in pixels */
    cli_colour colour;
    cli_align align;
    bool halo; /* a pale outline, for text over a map */
} cli_font;

/* `at` is half way up a capital. A character that has no glyph is drawn as a box. */
void cli_draw_text(cli_canvas *canvas, cli_point at, cli_font type, const char *format, ...)
    SW_PRINTF(4, 5);

typedef struct cli_axis {
    double low, high;
    double step;      /* between rules */
    const char *unit; /* put after each label, or NULL */
} cli_axis;

/* A framed graph with ruled axes, on part of a canvas. */
typedef struct cli_chart {
    cli_canvas *canvas;
    cli_rect area;
    cli_axis x, y; /* y runs up */
} cli_chart;

/* An axis with round ends that holds `low` and `high`, in no more than about `steps` steps. */
cli_axis cli_axis_around(double low, double high, double steps);

/* Where a pair of values lies on the canvas. */
cli_point cli_chart_place(const cli_chart *chart, double x, double y);

/* The rules, their labels and the frame, with `x_title` underneath. */
void cli_chart_draw_axes(const cli_chart *chart, const char *x_title);

enum { CLI_GRAPH_WIDTH = 500, CLI_GRAPH_HEIGHT = 440, CLI_GRAPH_CURVES = 4 };

/* Two members of each struct in an array. A point with a NaN leaves a gap. */
typedef struct cli_series {
    const double *x, *y; /* in the first struct */
    size_t stride, count;
    double y_scale;
    cli_pen pen;      /* of no width to leave the points unjoined */
    bool dotted;      /* each point is marked */
    const char *name; /* for the key, or NULL */
} cli_series;

typedef enum cli_graph_kind {
    CLI_GRAPH_PLAIN,
    CLI_GRAPH_MAP,  /* both axes have one scale */
    CLI_GRAPH_POLAR /* x is degrees clockwise from the top, up to 180, and y is the radius */
} cli_graph_kind;

/* A titled graph of a few curves, which finds its own axes. */
typedef struct cli_graph {
    cli_graph_kind kind;
    char title[64];
    char note[128]; /* under the title */
    const char *x_title;
    const char *y_unit;
    cli_series curves[CLI_GRAPH_CURVES]; /* those unused have no points */
} cli_graph;

/* From its top left corner. */
void cli_graph_draw(cli_canvas *canvas, int left, int top, const cli_graph *graph);

#endif
