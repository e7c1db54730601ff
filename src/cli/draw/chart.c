/* A framed graph with ruled axes, on part of a canvas. */
#include "cli/draw/draw.h"
#include "kernel/vec.h"

cli_axis cli_axis_around(double low, double high, double steps)
{
    const double step = cli_round_step(high > low ? (high - low) / steps : 1.0);
    const double first = floor(low / step + 1e-3) * step;
    return (cli_axis){first, sw_max(ceil(high / step - 1e-3) * step, first + step), step, NULL};
}

cli_point cli_chart_place(const cli_chart *chart, double x, double y)
{
    const cli_rect *area = &chart->area;
    return (cli_point){area->x + area->width * (x - chart->x.low) / (chart->x.high - chart->x.low),
                       area->y +
                           area->height * (chart->y.high - y) / (chart->y.high - chart->y.low)};
}

static void draw_rules(const cli_chart *chart, bool upright)
{
    const cli_axis *axis = upright ? &chart->x : &chart->y;
    const cli_font type = {10, CLI_FAINT_INK, upright ? CLI_ALIGN_CENTRE : CLI_ALIGN_RIGHT, false};
    for (long i = lround(ceil(axis->low / axis->step - 1e-6));
         (double)i <= axis->high / axis->step + 1e-6; i++) {
        const double value = (double)i * axis->step;
        const cli_point from = upright ? cli_chart_place(chart, value, chart->y.low)
                                       : cli_chart_place(chart, chart->x.low, value);
        const cli_point to = upright ? cli_chart_place(chart, value, chart->y.high)
                                     : cli_chart_place(chart, chart->x.high, value);
        const cli_point label = {from.x - (upright ? 0 : 10), from.y + (upright ? 16 : 0)};
        cli_draw_line(chart->canvas, from, to, (cli_pen){i == 0 ? CLI_FAINT_INK : CLI_RULE, 1.0});
        cli_draw_text(chart->canvas, label, type, "%g%s", value, axis->unit ? axis->unit : "");
    }
}

void cli_chart_draw_axes(const cli_chart *chart, const char *x_title)
{
    const cli_rect *area = &chart->area;
    draw_rules(chart, true);
    draw_rules(chart, false);
    cli_draw_text(chart->canvas,
                  (cli_point){area->x + area->width / 2.0, area->y + area->height + 42},
                  (cli_font){11, CLI_INK, CLI_ALIGN_CENTRE, false}, "%s", x_title);
    cli_draw_frame(chart->canvas, *area);
}
