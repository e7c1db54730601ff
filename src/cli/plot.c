#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/plot/plot.h"
#include "content/world.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

typedef struct request {
    const char *world, *output, *water;
    sw_time time;
    cli_area area;
    const char *area_given;
    uint32_t pixels;
} request;

static void parse_area(struct argp_state *state, const char *flag, const char *text, void *area)
{
    double corners[4];
    sw_flag_vector(state, flag, text, 4, 4, corners);
    *(cli_area *)area = (cli_area){{corners[0], corners[1]}, {corners[2], corners[3]}};
    if (corners[2] - corners[0] < 0.01 || corners[3] - corners[1] < 0.01) {
        argp_error(state, "--area: give the least x and z, then the greatest, as in -50,-50,50,50");
    }
}

static void parse_output(struct argp_state *state, const char *flag, const char *path, void *member)
{
    (void)flag;
    const char **output = member, *dot = strrchr(path, '.');
    if (*output) {
        argp_error(state, "give one file to write");
    } else if (!dot || strcasecmp(dot, ".png") != 0) {
        argp_error(state, "%s: the map is a PNG, so its name must end in .png", path);
    }
    *output = path;
}

#define IN(member) SW_OPTION_IN(request, member)

static const sw_option options[] = {
    {.argument = "WORLD", IN(world), .missing = "give a world file"},
    {"output", "FILE", "The PNG to write (default map.png)", IN(output), .parse = parse_output,
     .letter = 'o'},
    {"tick", "T", "The moment to draw (default 0)", IN(time.tick), 0, SW_MAX_TICK},
    {"area", "X0,Z0,X1,Z1", "The part to draw (default: all that has bounds)", IN(area),
     .parse = parse_area, .noted_at = offsetof(request, area_given)},
    {"size", "PIXELS", "Of each map's longer side (default 720)", IN(pixels), 64, 4096},
    {"water", "NAME", "Draw this water alone, even where it lies under another", IN(water)},
    {0},
};

static sw_status draw(void *values, const sw_world *world, sw_error *error)
{
    const request *r = values;
    const sw_water_id only = r->water ? sw_water_find(sw_world_water(world), r->water) : 0;
    if (r->water && !only) {
        return sw_fail(error, SW_NOT_FOUND, "--water: %s has no water named \"%s\"", r->world,
                       r->water);
    }
    char subtitle[200];
    snprintf(subtitle, sizeof subtitle,
             "Tick %" PRIu64 " (%.1f s), seen from above: x to the right and z down, in metres.%s",
             r->time.tick, (double)r->time.tick / sw_world_tick_rate(world),
             sw_world_scene(world)->body_count ? " Orange dots show where bodies start." : "");

    cli_raster raster;
    SW_TRY(cli_raster_sample(world, r->time, only, r->area_given ? r->area : cli_map_area(world),
                             r->pixels, &raster, error));
    const sw_status status =
        cli_map_draw(&raster, world, basename(r->world), subtitle, r->output, error);
    if (status == SW_OK) {
        printf("wrote %s: x %g to %g, z %g to %g, %.3g m a pixel\n", r->output, raster.area.min[0],
               raster.area.max[0], raster.area.min[1], raster.area.max[1], raster.metres_per_pixel);
    }
    free(raster.cells);
    return status;
}

int cli_plot(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = options,
        .args_doc = "WORLD",
        .doc = "Draw a map of a world as a PNG: ground, depth, flow and wave height at a tick."};
    request r = {.pixels = 720};
    sw_options_parse(&line, argc, argv, &r);
    r.output = r.output ? r.output : "map.png";
    return cli_with_world(r.world, &r, draw);
}
