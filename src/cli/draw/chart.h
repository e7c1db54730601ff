/* A framed graph with ruled axes, on part of a canvas. */
#ifndef SW_CLI_DRAW_CHART_H
#define SW_CLI_DRAW_CHART_H

#include "cli/draw/canvas.h"

typedef struct cli_axis {
    double low, high;
    double step;      /* between rules */
    const char *unit; /* put after each label, or NULL */
} cli_axis;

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

#endif
