#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/trials/figure.h"
#include "cli/trials/print.h"
#include "cli/trials/table.h"
#include "kernel/text.h"

typedef struct request {
    const char *world, *model;
    cli_programme programme;
    bool has_choice;
    double density, sail;
    const char *plot;
    bool json;
} request;

enum { ONLY = 0x100, SPEEDS, THROTTLE, RUDDER, WIND, SAIL, DENSITY, PLOT, JSON };

#define USUAL_WIND 6.0
#define LEAST_WIND 0.1
#define LEAST_CONTROL 0.01 /* one step of an axis */
#define TRIAL_LIST "resistance, speed, acceleration, stop, turning, zigzag, roll and polar"

static void choose_trial(struct argp_state *state, const char *name, cli_programme *programme)
{
    sw_suggestion suggestion = {.word = name};
    for (cli_trial trial = 0; trial < CLI_TRIAL_COUNT; trial++) {
        if (strcmp(name, cli_trial_names[trial]) == 0) {
            programme->chosen[trial] = true;
            return;
        }
        sw_suggestion_offer(&suggestion, cli_trial_names[trial]);
    }
    if (suggestion.best) {
        argp_error(state, "--only: unknown trial \"%s\"; did you mean \"%s\"?", name,
                   suggestion.best);
    }
    argp_error(state, "--only: unknown trial \"%s\"; there are " TRIAL_LIST, name);
}

/* Keeps the speeds in rising order. */
static void add_tow(struct argp_state *state, const char *text, cli_programme *programme)
{
    if (programme->tow_count == CLI_MOST_TOWS) {
        argp_error(state, "--speeds: give at most %d", CLI_MOST_TOWS);
        return;
    }
    const double speed = sw_flag_number(state, "--speeds", text, 0.001, 500.0);
    size_t at = programme->tow_count++;
    for (; at > 0 && programme->tow_speeds[at - 1] > speed; at--) {
        programme->tow_speeds[at] = programme->tow_speeds[at - 1];
    }
    programme->tow_speeds[at] = speed;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *r = state->input;
    switch (key) {
    case ONLY:
    case SPEEDS:
        for (const char *item; (item = strsep(&text, ","));) {
            (key == ONLY ? choose_trial : add_tow)(state, item, &r->programme);
        }
        r->has_choice |= key == ONLY;
        return 0;
    case THROTTLE:
        r->programme.throttle = sw_flag_number(state, "--throttle", text, LEAST_CONTROL, 1.0);
        return 0;
    case RUDDER:
        r->programme.rudder = sw_flag_number(state, "--rudder", text, LEAST_CONTROL, 1.0);
        return 0;
    case WIND:
        r->programme.wind = sw_flag_number(state, "--wind", text, LEAST_WIND, 100.0);
        return 0;
    case SAIL:
        r->sail = sw_flag_number(state, "--sail", text, LEAST_CONTROL, 1.0);
        return 0;
    case DENSITY:
        r->density = sw_flag_number(state, "--density", text, 10.0, 1e5);
        return 0;
    case PLOT:
        r->plot = text;
        return 0;
    case JSON:
        r->json = true;
        return 0;
    case ARGP_KEY_ARG:
        *(state->arg_num == 0 ? &r->world : &r->model) = text;
        return state->arg_num < 2 ? 0 : ARGP_ERR_UNKNOWN;
    case ARGP_KEY_END:
        if (!r->model) {
            argp_error(state, "give a world file and the name of one of its models");
        }
        for (cli_trial trial = 0; !r->has_choice && trial < CLI_TRIAL_COUNT; trial++) {
            r->programme.chosen[trial] = true;
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static double starting_wind(const sw_world *world)
{
    float wind[3];
    sw_water_wind(sw_world_water(world), (sw_time){0}, wind);
    const double speed = sw_v3_length(sw_v3_loadf(wind));
    return speed >= LEAST_WIND ? speed : USUAL_WIND;
}

typedef struct progress {
    cli_progress line;
    uint64_t done, total; /* trials */
    const cli_results *results;
} progress;

static void show_progress(void *context)
{
    progress *self = context;
    const uint64_t percent = (uint64_t)(100.0 * self->results->share_done);
    cli_progress_show(&self->line, 100 * self->done + percent, 100 * self->total);
}

/* Sets `measured` if any trial gave a figure. */
static sw_status run_chosen(const request *r, cli_vessel vessel, cli_results *results,
                            bool *measured, sw_error *error)
{
    const cli_programme *programme = &r->programme;
    progress shown = {.results = results};
    for (cli_trial trial = 0; trial < CLI_TRIAL_COUNT; trial++) {
        shown.total += programme->chosen[trial];
    }
    vessel.on_progress = show_progress;
    vessel.context = &shown;
    if (!r->json) {
        cli_trials_print_heading(&vessel);
    }
    for (cli_trial trial = 0; trial < CLI_TRIAL_COUNT; trial++) {
        if (!programme->chosen[trial]) {
            continue;
        }
        shown.line.what = cli_trial_names[trial];
        const sw_status status = cli_programme_run(programme, trial, &vessel, results, error);
        cli_progress_clear(&shown.line);
        SW_TRY(status);
        shown.done++;
        const cli_table table = cli_table_of(results, trial);
        *measured |= cli_table_fault(&table) == CLI_FAULT_NONE;
        if (!r->json) {
            cli_trials_print_trial(results, trial);
        }
    }
    if (r->json) {
        cli_trials_print_json(&vessel, programme, results);
    }
    fflush(stdout);
    return r->plot ? cli_trials_draw(&vessel, programme, results, r->plot, error) : SW_OK;
}

static sw_status report(const request *r, const sw_world *world, bool *measured, sw_error *error)
{
    cli_vessel vessel;
    SW_TRY(cli_vessel_open(world, r->model, r->density, &vessel, error));
    vessel.sail = r->sail;
    cli_results *results = calloc(1, sizeof *results);
    const sw_status status =
        results ? run_chosen(r, vessel, results, measured, error) : sw_fail_memory(error);
    free(results);
    cli_vessel_close(&vessel);
    return status;
}

int cli_trials(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"only", ONLY, "TRIAL,...", 0, "Run just these, of " TRIAL_LIST, 0},
        {"speeds", SPEEDS, "M/S,...", 0,
         "Tow at these speeds (default: up to 1.2 times the top speed, or Froude 0.6)", 0},
        {"throttle", THROTTLE, "SHARE", 0, "For accelerating and manoeuvring (default 1)", 0},
        {"rudder", RUDDER, "SHARE", 0, "In the turning circle (default 1, hard over)", 0},
        {"wind", WIND, "M/S", 0, "True wind for the polar (default: the world's, or 6)", 0},
        {"sail", SAIL, "SHARE", 0, "Reef each sail that has a hoist to this (default 1)", 0},
        {"density", DENSITY, "KG/M3", 0, "Of the water (default: the world's)", 0},
        {"plot", PLOT, "FILE", 0, "Also draw the results as a PNG", 0},
        {"json", JSON, NULL, 0, "Print one JSON object", 0},
        {0}};
    static const struct argp argp = {
        .options = options,
        .parser = parse_option,
        .args_doc = "WORLD MODEL",
        .doc = "Run sea trials on a model in calm water: resistance, speed, acceleration, crash "
               "stop, turning circle, zig-zag, roll decay and a sailing polar."
               "\vA trial that the model cannot run gives the reason, and the others go on. The "
               "exit status is 1 if none could run."};
    request r = {
        .programme = {.throttle = 1.0, .rudder = 1.0, .wind = NAN}, .density = NAN, .sail = 1.0};
    sw_flags_parse(&argp, argc, argv, &r);

    sw_error error;
    sw_world *world;
    if (cli_load_world(r.world, &world, &error) != SW_OK) {
        return cli_fail(&error);
    }
    if (isnan(r.programme.wind)) {
        r.programme.wind = starting_wind(world);
    }
    bool measured = false;
    const sw_status status = report(&r, world, &measured, &error);
    sw_world_destroy(world);
    if (status != SW_OK) {
        return cli_fail(&error);
    }
    return measured ? SW_EXIT_DONE : SW_EXIT_CHECK_FAILED;
}
