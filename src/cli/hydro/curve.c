/* Plots of the righting curve. */
#include <stdio.h>

#include "cli/draw/draw.h"
#include "cli/hydro/hydro.h"
#include "kernel/vec.h"

enum { BAR_COLUMNS = 56, RIGHTING = 0x1F6FA8, CAPSIZING = 0xC8553D };

/* The least and greatest arm, with 0 between them and some distance apart. */
static void find_range(const cli_statics *statics, double range[2])
{
    range[0] = 0.0;
    range[1] = 10.0 * statics->margin;
    for (int i = 0; i < CLI_HEELS; i++) {
        range[0] = sw_min(range[0], statics->arms[i]);
        range[1] = sw_max(range[1], statics->arms[i]);
    }
}

void cli_curve_print(const cli_statics *statics)
{
    double range[2];
    find_range(statics, range);
    const double per_metre = BAR_COLUMNS / (range[1] - range[0]);
    const long zero = lround(-range[0] * per_metre);
    printf("\nRighting arm about %c, free to trim; + rights it and - overturns it\n",
           statics->long_axis);
    printf("  heel   arm (m)\n");
    for (int i = 0; i < CLI_HEELS; i += CLI_REPORTED_HEELS) {
        const double arm = fabs(statics->arms[i]) < 5e-4 ? 0.0 : statics->arms[i];
        const long end = zero + lround(statics->arms[i] * per_metre);
        printf("  %4d  %8.3f  ", i * CLI_HEEL_STEP, arm);
        for (long column = 0; column < zero; column++) {
            putchar(column < end ? ' ' : '-');
        }
        putchar('|');
        for (long column = zero; column < end; column++) {
            putchar('+');
        }
        putchar('\n');
    }
}

static void draw_arms(const cli_chart *self, const cli_statics *statics)
{
    for (int x = 0; x < self->area.width; x++) {
        const double at = (x + 0.5) / self->area.width * (CLI_HEELS - 1);
        const double *arms = &statics->arms[(int)at];
        const double arm = arms[0] + (arms[1] - arms[0]) * (at - floor(at));
        for (long y = lround(cli_chart_place(self, 0, sw_max(arm, 0.0)).y);
             y < lround(cli_chart_place(self, 0, sw_min(arm, 0.0)).y); y++) {
            cli_draw_pixel(self->canvas, self->area.x + x, (int)y, arm > 0.0 ? RIGHTING : CAPSIZING,
                           0.15);
        }
    }
    for (int i = 1; i < CLI_HEELS; i++) {
        const bool rights = statics->arms[i - 1] + statics->arms[i] > -statics->margin;
        cli_draw_line(self->canvas,
                      cli_chart_place(self, (i - 1) * CLI_HEEL_STEP, statics->arms[i - 1]),
                      cli_chart_place(self, i * CLI_HEEL_STEP, statics->arms[i]),
                      (cli_pen){rights ? RIGHTING : CAPSIZING, 2.5});
    }
}

sw_status cli_curve_draw(const cli_statics *statics, const char *model, const char *path,
                         sw_error *error)
{
    double range[2];
    find_range(statics, range);
    cli_canvas canvas;
    cli_chart self = {
        &canvas, {90, 84, 820, 400}, {0, 180, 20, NULL}, cli_axis_around(range[0], range[1], 9.0)};
    self.y.unit = " m";
    SW_TRY(cli_canvas_create(&canvas, 950, 550, error));
    cli_draw_text(&canvas, (cli_point){self.area.x, 30},
                  (cli_font){17, CLI_INK, CLI_ALIGN_LEFT, false}, "Righting arm of %s", model);
    cli_draw_text(
        &canvas, (cli_point){self.area.x, 60}, (cli_font){11, CLI_FAINT_INK, CLI_ALIGN_LEFT, false},
        "Displacing %.6g cubic metres, GM %.3f m, free to trim", statics->displaced, statics->gm);
    cli_chart_draw_axes(&self, "Heel in degrees");
    draw_arms(&self, statics);
    return cli_canvas_finish(&canvas, path, error);
}
