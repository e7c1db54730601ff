/* A titled graph of a few curves, which finds its own axes. */
#include "cli/draw/draw.h"
#include "kernel/dmath.h"
#include "kernel/vec.h"

enum { LEFT = 90, TOP = 76, WIDTH = 390, HEIGHT = 290, KEY_SPACING = 130 };

static cli_point point_of(const cli_series *curve, size_t index)
{
    const size_t at = index * (curve->stride / sizeof(double));
    return (cli_point){curve->x[at], curve->y[at] * curve->y_scale};
}

/* Around every point, and the origin. */
static void find_bounds(const cli_graph *graph, cli_point *low, cli_point *high)
{
    *low = *high = (cli_point){0};
    for (int c = 0; c < CLI_GRAPH_CURVES; c++) {
        for (size_t i = 0; i < graph->curves[c].count; i++) {
            const cli_point point = point_of(&graph->curves[c], i);
            *low = (cli_point){fmin(low->x, point.x), fmin(low->y, point.y)};
            *high = (cli_point){fmax(high->x, point.x), fmax(high->y, point.y)};
        }
    }
}

static void fit_axes(const cli_graph *graph, cli_chart *chart)
{
    cli_point low, high;
    find_bounds(graph, &low, &high);
    chart->x = cli_axis_around(low.x, high.x, 8.0);
    chart->y = cli_axis_around(low.y, high.y, 8.0);
    if (graph->kind == CLI_GRAPH_MAP) {
        const double scale =
            1.1 * sw_max(sw_max((high.x - low.x) / WIDTH, (high.y - low.y) / HEIGHT), 1e-9);
        const double step = cli_round_step(scale * WIDTH / 7.0);
        const cli_point middle = {(low.x + high.x) / 2.0, (low.y + high.y) / 2.0};
        const cli_point reach = {scale * WIDTH / 2.0, scale * HEIGHT / 2.0};
        chart->x = (cli_axis){middle.x - reach.x, middle.x + reach.x, step, NULL};
        chart->y = (cli_axis){middle.y - reach.y, middle.y + reach.y, step, NULL};
    } else if (graph->kind == CLI_GRAPH_POLAR) {
        chart->y = cli_axis_around(0.0, high.y, 5.0);
    }
    chart->y.unit = graph->y_unit;
}

static cli_point place_polar(const cli_chart *chart, double degrees, double value)
{
    const double radius = value / chart->y.high * HEIGHT / 2.0, angle = degrees * SW_PI / 180.0;
    return (cli_point){chart->area.x + WIDTH / 4.0 + radius * sin(angle),
                       chart->area.y + HEIGHT / 2.0 + 8.0 - radius * cos(angle)};
}

static void draw_polar_axes(const cli_chart *chart, const char *x_title)
{
    const cli_pen rule = {CLI_RULE, 1.0};
    const cli_axis *radii = &chart->y;
    for (long ring = 1; ring <= lround(radii->high / radii->step); ring++) {
        const double value = (double)ring * radii->step;
        for (int angle = 0; angle < 180; angle += 3) {
            cli_draw_line(chart->canvas, place_polar(chart, angle, value),
                          place_polar(chart, angle + 3, value), rule);
        }
        const cli_point top = place_polar(chart, 0, value);
        cli_draw_text(chart->canvas, (cli_point){top.x - 10, top.y},
                      (cli_font){10, CLI_FAINT_INK, CLI_ALIGN_RIGHT, false}, "%g%s", value,
                      radii->unit);
    }
    for (int angle = 0; angle <= 180; angle += 30) {
        cli_draw_line(chart->canvas, place_polar(chart, 0, 0),
                      place_polar(chart, angle, radii->high), rule);
        cli_draw_text(chart->canvas, place_polar(chart, angle, 1.1 * radii->high),
                      (cli_font){10, CLI_FAINT_INK, CLI_ALIGN_LEFT, false}, "%d", angle);
    }
    cli_draw_text(chart->canvas,
                  (cli_point){chart->area.x + WIDTH / 2.0, chart->area.y + HEIGHT + 46},
                  (cli_font){11, CLI_INK, CLI_ALIGN_CENTRE, false}, "%s", x_title);
}

static void draw_curve(const cli_chart *chart, bool polar, const cli_series *curve)
{
    cli_point last = {NAN, NAN};
    for (size_t i = 0; i < curve->count; i++) {
        const cli_point point = point_of(curve, i);
        const cli_point at = (polar ? place_polar : cli_chart_place)(chart, point.x, point.y);
        if (isfinite(at.x + at.y + last.x + last.y) && curve->pen.width > 0.0) {
            cli_draw_line(chart->canvas, last, at, curve->pen);
        }
        if (isfinite(at.x + at.y) && curve->dotted) {
            cli_draw_line(chart->canvas, at, at, (cli_pen){curve->pen.colour, 6.0});
        }
        last = at;
    }
}

void cli_graph_draw(cli_canvas *canvas, int left, int top, const cli_graph *graph)
{
    const bool polar = graph->kind == CLI_GRAPH_POLAR;
    const cli_font small = {10, CLI_FAINT_INK, CLI_ALIGN_LEFT, false};
    cli_chart chart = {.canvas = canvas, .area = {left + LEFT, top + TOP, WIDTH, HEIGHT}};
    fit_axes(graph, &chart);
    cli_draw_text(canvas, (cli_point){chart.area.x, top + 16},
                  (cli_font){13, CLI_INK, CLI_ALIGN_LEFT, false}, "%s", graph->title);
    cli_draw_text(canvas, (cli_point){chart.area.x, top + 39}, small, "%s", graph->note);
    (polar ? draw_polar_axes : cli_chart_draw_axes)(&chart, graph->x_title);
    cli_point key = {chart.area.x, top + 60};
    for (const cli_series *curve = graph->curves; curve < graph->curves + CLI_GRAPH_CURVES;
         curve++) {
        draw_curve(&chart, polar, curve);
        if (curve->name) {
            cli_draw_line(canvas, key, (cli_point){key.x + 18, key.y}, curve->pen);
            cli_draw_text(canvas, (cli_point){key.x + 26, key.y}, small, "%s", curve->name);
            key.x += KEY_SPACING;
        }
    }
}
