/* A titled graph of a few curves, which finds its own axes. */
#ifndef SW_CLI_DRAW_GRAPH_H
#define SW_CLI_DRAW_GRAPH_H

#include "cli/draw/canvas.h"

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
