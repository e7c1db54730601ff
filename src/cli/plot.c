#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/plot/map.h"
#include "content/world.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

typedef struct request {
    const char *world, *output, *water;
    sw_time time;
    cli_area area;
    bool has_area;
    int pixels;
} request;

enum { OUTPUT = 'o', TICK = 0x100, AREA, SIZE, WATER };

static void parse_area(struct argp_state *state, const char *text, cli_area *area)
{
    double corners[4];
    sw_flag_vector(state, "--area", text, 4, 4, corners);
    *area = (cli_area){{corners[0], corners[1]}, {corners[2], corners[3]}};
    if (corners[2] - corners[0] < 0.01 || corners[3] - corners[1] < 0.01) {
        argp_error(state, "--area: give the least x and z, then the greatest, as in -50,-50,50,50");
    }
}

static void take_output(struct argp_state *state, request *r, const char *path)
{
    const char *dot = strrchr(path, '.');
    if (r->output) {
        argp_error(state, "give one file to write");
    } else if (!dot || strcasecmp(dot, ".png") != 0) {
        argp_error(state, "%s: the map is a PNG, so its name must end in .png", path);
    }
    r->output = path;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *r = state->input;
    switch (key) {
    case OUTPUT:
        take_output(state, r, text);
        return 0;
    case TICK:
        r->time.tick = sw_flag_integer(state, "--tick", text, 0, SW_MAX_TICK);
        return 0;
    case AREA:
        parse_area(state, text, &r->area);
        r->has_area = true;
        return 0;
    case SIZE:
        r->pixels = (int)sw_flag_integer(state, "--size", text, 64, 4096);
        return 0;
    case WATER:
        r->water = text;
        return 0;
    case ARGP_KEY_ARG:
        r->world = text;
        return state->arg_num == 0 ? 0 : ARGP_ERR_UNKNOWN;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "give a world file");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static sw_status draw(const request *r, const sw_world *world, sw_error *error)
{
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

    cli_survey survey;
    SW_TRY(cli_survey_take(world, r->time, only, r->has_area ? r->area : cli_survey_area(world),
                           r->pixels, &survey, error));
    const sw_status status =
        cli_map_draw(&survey, world, basename(r->world), subtitle, r->output, error);
    if (status == SW_OK) {
        printf("wrote %s: x %g to %g, z %g to %g, %.3g m a pixel\n", r->output, survey.area.min[0],
               survey.area.max[0], survey.area.min[1], survey.area.max[1], survey.metres_per_pixel);
    }
    free(survey.spots);
    return status;
}

int cli_plot(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"output", OUTPUT, "FILE", 0, "The PNG to write (default map.png)", 0},
        {"tick", TICK, "T", 0, "The moment to draw (default 0)", 0},
        {"area", AREA, "X0,Z0,X1,Z1", 0, "The part to draw (default: all that has bounds)", 0},
        {"size", SIZE, "PIXELS", 0, "Of each map's longer side (default 720)", 0},
        {"water", WATER, "NAME", 0, "Draw this water alone, even where it lies under another", 0},
        {0}};
    static const struct argp argp = {
        .options = options,
        .parser = parse_option,
        .args_doc = "WORLD",
        .doc = "Draw a map of a world as a PNG: ground, depth, flow and wave height at a tick."};
    request r = {.pixels = 720};
    sw_flags_parse(&argp, argc, argv, &r);
    r.output = r.output ? r.output : "map.png";

    sw_error error;
    sw_world *world;
    if (cli_load_world(r.world, &world, &error) != SW_OK) {
        return cli_fail(&error);
    }
    const sw_status status = draw(&r, world, &error);
    sw_world_destroy(world);
    return status == SW_OK ? SW_EXIT_DONE : cli_fail(&error);
}
