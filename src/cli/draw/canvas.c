/* A picture to draw figures on, with smooth lines and lettering. y runs down. */
#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/draw/draw.h"
#include "kernel/vec.h"

sw_status cli_canvas_create(cli_canvas *canvas, int width, int height, sw_error *error)
{
    *canvas = (cli_canvas){width, height, calloc((size_t)width * (size_t)height, 3)};
    if (!canvas->pixels) {
        return sw_fail_memory(error);
    }
    for (int i = 0; i < width * height; i++) {
        cli_draw_pixel(canvas, i % width, i / width, CLI_PAPER, 1.0);
    }
    return SW_OK;
}

/* libpng's own file writer removes the path when it fails, whatever that is. */
sw_status cli_canvas_finish(cli_canvas *canvas, const char *path, sw_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB};
    FILE *file = fopen(path, "wbe");
    const bool written = file && png_image_write_to_stdio(&image, file, 0, canvas->pixels, 0, NULL);
    free(canvas->pixels);
    if ((file && fclose(file) != 0) || !written) {
        return sw_fail(error, SW_IO, "%s: cannot write it: %s", path, strerror(errno));
    }
    return SW_OK;
}

cli_colour cli_colour_mix(cli_colour from, cli_colour to, double share)
{
    cli_colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double a = from >> shift & 0xFF, b = to >> shift & 0xFF;
        mixed |= (cli_colour)lround(a + (b - a) * sw_clamp(share, 0.0, 1.0)) << shift;
    }
    return mixed;
}

void cli_draw_pixel(cli_canvas *canvas, int x, int y, cli_colour colour, double opacity)
{
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height || opacity <= 0.0) {
        return;
    }
    uint8_t *pixel = canvas->pixels + 3 * ((size_t)y * (size_t)canvas->width + (size_t)x);
    if (opacity < 1.0) {
        const cli_colour under = (cli_colour)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
        colour = cli_colour_mix(under, colour, opacity);
    }
    pixel[0] = (uint8_t)(colour >> 16);
    pixel[1] = (uint8_t)(colour >> 8);
    pixel[2] = (uint8_t)colour;
}

/* A pixel is covered by how far its centre lies within the line. */
void cli_draw_line(cli_canvas *canvas, cli_point from, cli_point to, cli_pen pen)
{
    const double reach = pen.width / 2.0 + 0.5, dx = to.x - from.x, dy = to.y - from.y;
    const int left = (int)sw_clamp(sw_min(from.x, to.x) - reach, 0, canvas->width);
    const int right = (int)sw_clamp(sw_max(from.x, to.x) + reach, 0, canvas->width);
    const int top = (int)sw_clamp(sw_min(from.y, to.y) - reach, 0, canvas->height);
    const int bottom = (int)sw_clamp(sw_max(from.y, to.y) + reach, 0, canvas->height);
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            const double px = x + 0.5 - from.x, py = y + 0.5 - from.y;
            const double t = sw_clamp((px * dx + py * dy) / (dx * dx + dy * dy + 1e-9), 0.0, 1.0);
            cli_draw_pixel(canvas, x, y, pen.colour, reach - hypot(px - t * dx, py - t * dy));
        }
    }
}

void cli_draw_arrow(cli_canvas *canvas, cli_point from, cli_point to, cli_pen pen)
{
    const double length = hypot(to.x - from.x, to.y - from.y) + 1e-9;
    const double barb = sw_min(4.0, length / 2.0) / length;
    const double dx = (from.x - to.x) * barb, dy = (from.y - to.y) * barb;
    cli_draw_line(canvas, from, to, pen);
    cli_draw_line(canvas, to, (cli_point){to.x + dx - 0.6 * dy, to.y + dy + 0.6 * dx}, pen);
    cli_draw_line(canvas, to, (cli_point){to.x + dx + 0.6 * dy, to.y + dy - 0.6 * dx}, pen);
}

void cli_draw_frame(cli_canvas *canvas, cli_rect around)
{
    for (int x = around.x - 1; x <= around.x + around.width; x++) {
        cli_draw_pixel(canvas, x, around.y - 1, CLI_FAINT_INK, 1.0);
        cli_draw_pixel(canvas, x, around.y + around.height, CLI_FAINT_INK, 1.0);
    }
    for (int y = around.y; y < around.y + around.height; y++) {
        cli_draw_pixel(canvas, around.x - 1, y, CLI_FAINT_INK, 1.0);
        cli_draw_pixel(canvas, around.x + around.width, y, CLI_FAINT_INK, 1.0);
    }
}

double cli_round_step(double value)
{
    const double decade = pow(10.0, floor(log10(value)));
    const double digit = value / decade;
    return decade * (digit <= 1.0 ? 1.0 : (digit <= 2.0 ? 2.0 : (digit <= 5.0 ? 5.0 : 10.0)));
}
