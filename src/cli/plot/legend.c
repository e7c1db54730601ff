/* Colour scales, and the keys under a map that explain it. */
#include "cli/plot/plot.h"
#include "kernel/vec.h"

enum { BAR_WIDTH = CLI_LEGEND_WIDTH - 40, BAR_TOP = 20, BAR_HEIGHT = 12, LABELS = BAR_TOP + 26 };

static const cli_font title_type = {10, CLI_INK, CLI_ALIGN_LEFT, false};
static const cli_font label_type = {9, CLI_FAINT_INK, CLI_ALIGN_CENTRE, false};

cli_colour cli_scale_colour(const cli_scale *scale, double value)
{
    const double last = CLI_SCALE_STOPS - 1;
    const double at = sw_clamp((value - scale->low) / (scale->high - scale->low), 0.0, 1.0) * last;
    const int stop = (int)sw_min(at, last - 1.0);
    return cli_colour_mix(scale->stops[stop], scale->stops[stop + 1], at - stop);
}

void cli_legend_scale(cli_canvas *canvas, cli_point at, const cli_scale *scale)
{
    const cli_rect bar = {(int)at.x, (int)at.y + BAR_TOP, BAR_WIDTH, BAR_HEIGHT};
    const double span = scale->high - scale->low, step = cli_round_step(span / 4.5);
    cli_draw_text(canvas, (cli_point){at.x, at.y + 5}, title_type, "%s", scale->title);
    for (int x = 0; x < bar.width; x++) {
        const cli_colour colour = cli_scale_colour(scale, scale->low + span * x / bar.width);
        for (int y = 0; y < bar.height; y++) {
            cli_draw_pixel(canvas, bar.x + x, bar.y + y, colour, 1.0);
        }
    }
    cli_draw_frame(canvas, bar);
    for (long i = lround(ceil(scale->low / step)); (double)i * step <= scale->high; i++) {
        const double x = floor(bar.x + ((double)i * step - scale->low) / span * bar.width) + 0.5;
        cli_draw_line(canvas, (cli_point){x, bar.y + bar.height + 1},
                      (cli_point){x, bar.y + bar.height + 4}, (cli_pen){CLI_FAINT_INK, 1.0});
        cli_draw_text(canvas, (cli_point){x, at.y + LABELS}, label_type, "%g", (double)i * step);
    }
}

void cli_legend_distance(cli_canvas *canvas, cli_point at, double metres_per_pixel)
{
    const double metres = cli_round_step(metres_per_pixel * BAR_WIDTH / 2.5);
    const cli_rect bar = {(int)at.x, (int)at.y + BAR_TOP + 4,
                          (int)lround(metres / metres_per_pixel), 5};
    cli_draw_text(canvas, (cli_point){at.x, at.y + 5}, title_type, "Scale");
    for (int x = 0; x < bar.width; x++) {
        for (int y = 0; y < bar.height && 4 * x / bar.width % 2 == 0; y++) {
            cli_draw_pixel(canvas, bar.x + x, bar.y + y, CLI_INK, 1.0);
        }
    }
    cli_draw_frame(canvas, bar);
    cli_draw_text(canvas, (cli_point){at.x, at.y + LABELS}, label_type, "0");
    cli_draw_text(canvas, (cli_point){at.x + bar.width, at.y + LABELS}, label_type, "%g %s",
                  metres < 1000.0 ? metres : metres / 1000.0, metres < 1000.0 ? "m" : "km");
}

void cli_legend_flow(cli_canvas *canvas, cli_point at, double speed, double length)
{
    const double y = at.y + BAR_TOP + 6.5;
    cli_draw_text(canvas, (cli_point){at.x, at.y + 5}, title_type, "Flow");
    cli_draw_arrow(canvas, (cli_point){at.x, y}, (cli_point){at.x + length, y},
                   (cli_pen){CLI_INK, 1.4});
    cli_draw_text(canvas, (cli_point){at.x + length + 10, y},
                  (cli_font){9, CLI_FAINT_INK, CLI_ALIGN_LEFT, false}, "%.2g m/s", speed);
}
