#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/trials/report.h"
#include "kernel/text.h"

typedef struct request {
    const char *world, *model;
    cli_plan plan;
    double density, sail;
    const char *plot;
    bool json;

    cli_results *results;
    cli_progress progress;
    uint64_t done; /* trials */
    bool measured; /* some trial gave a figure */
} request;

#define USUAL_WIND 6.0
#define LEAST_WIND 0.1
#define LEAST_CONTROL 0.01 /* one step of an axis */
#define TRIAL_LIST "resistance, speed, acceleration, stop, turning, zigzag, roll and polar"

static void choose_trial(struct argp_state *state, const char *name, cli_plan *plan)
{
    sw_suggestion suggestion = {.word = name};
    for (cli_trial trial = 0; trial < CLI_TRIAL_COUNT; trial++) {
        if (strcmp(name, cli_trial_names[trial]) == 0) {
            plan->chosen |= 1U << trial;
            return;
        }
        sw_suggestion_offer(&suggestion, cli_trial_names[trial]);
    }
    sw_error error;
    (void)sw_fail_near(&suggestion, &error, SW_INVALID, "unknown trial \"%s\"", name);
    argp_error(state, "--only: %s%s", error.message,
               suggestion.best ? "" : "; there are " TRIAL_LIST);
}

/* Keeps the speeds in rising order. */
static void add_tow(struct argp_state *state, const char *text, cli_plan *plan)
{
    if (plan->tow_count == CLI_MOST_TOWS) {
        argp_error(state, "--speeds: give at most %d", CLI_MOST_TOWS);
        return;
    }
    const double speed = sw_flag_number(state, "--speeds", text, 0.001, 500.0);
    size_t at = plan->tow_count++;
    for (; at > 0 && plan->tow_speeds[at - 1] > speed; at--) {
        plan->tow_speeds[at] = plan->tow_speeds[at - 1];
    }
    plan->tow_speeds[at] = speed;
}

/* Both lists are split in place, as their text is that of argv. */
static void parse_list(struct argp_state *state, const char *flag, const char *text, void *plan)
{
    char *rest = (char *)text;
    for (const char *item; (item = strsep(&rest, ","));) {
        (strcmp(flag, "--only") == 0 ? choose_trial : add_tow)(state, item, plan);
    }
}

#define IN(member) SW_OPTION_IN(request, member)

static const sw_option options[] = {
    {.argument = "WORLD", IN(world)},
    {.argument = "MODEL",
     IN(model),
     .missing = "give a world file and the name of one of its models"},
    {"only", "TRIAL,...", "Run just these, of " TRIAL_LIST, IN(plan), .parse = parse_list},
    {"speeds", "M/S,...",
     "Tow at these speeds (default: up to 1.2 times the top speed, or Froude 0.6)", IN(plan),
     .parse = parse_list},
    {"throttle", "SHARE", "For accelerating and manoeuvring (default 1)", IN(plan.throttle),
     LEAST_CONTROL, 1.0},
    {"rudder", "SHARE", "In the turning circle (default 1, hard over)", IN(plan.rudder),
     LEAST_CONTROL, 1.0},
    {"wind", "M/S", "True wind for the polar (default: the world's, or 6)", IN(plan.wind),
     LEAST_WIND, 100.0},
    {"sail", "SHARE", "Reef each sail that has a hoist to this (default 1)", IN(sail),
     LEAST_CONTROL, 1.0},
    {"density", "KG/M3", "Of the water (default: the world's)", IN(density), 10.0, 1e5},
    {"plot", "FILE", "Also draw the results as a PNG", IN(plot)},
    {"json", NULL, "Print one JSON object", IN(json)},
    {0},
};

static double starting_wind(const sw_world *world)
{
    float wind[3];
    sw_water_wind(sw_world_water(world), (sw_time){0}, wind);
    const double speed = sw_v3_length(sw_v3_loadf(wind));
    return speed >= LEAST_WIND ? speed : USUAL_WIND;
}

static void show_progress(void *context)
{
    request *r = context;
    const uint64_t percent = (uint64_t)(100.0 * r->results->share_done);
    const uint64_t total = (uint64_t)__builtin_popcount(r->plan.chosen);
    cli_progress_show(&r->progress, 100 * r->done + percent, 100 * total);
}

static sw_status run_chosen(request *r, cli_boat *boat, sw_error *error)
{
    cli_results *results = r->results;
    boat->sail = r->sail;
    boat->on_progress = show_progress;
    boat->context = r;
    results->plan = &r->plan;
    results->boat = boat;
    if (!r->json) {
        cli_trials_print_heading(boat);
    }
    for (cli_trial trial = 0; trial < CLI_TRIAL_COUNT; trial++) {
        if (!(r->plan.chosen >> trial & 1)) {
            continue;
        }
        r->progress.what = cli_trial_names[trial];
        const sw_status status = cli_plan_run(results, trial, error);
        cli_progress_clear(&r->progress);
        SW_TRY(status);
        r->done++;
        const cli_table table = cli_table_of(results, trial);
        r->measured |= cli_table_fault(&table) == CLI_FAULT_NONE;
        if (!r->json) {
            cli_trials_print_trial(&table);
        }
    }
    if (r->json) {
        cli_trials_print_json(results);
    }
    fflush(stdout);
    return r->plot ? cli_trials_draw(results, r->plot, error) : SW_OK;
}

static sw_status report(void *values, const sw_world *world, sw_error *error)
{
    request *r = values;
    r->plan.chosen = r->plan.chosen ? r->plan.chosen : (1U << CLI_TRIAL_COUNT) - 1;
    r->plan.wind = isnan(r->plan.wind) ? starting_wind(world) : r->plan.wind;
    cli_boat boat;
    SW_TRY(cli_boat_open(world, r->model, r->density, &boat, error));
    r->results = calloc(1, sizeof *r->results);
    const sw_status status = r->results ? run_chosen(r, &boat, error) : sw_fail_memory(error);
    free(r->results);
    cli_boat_close(&boat);
    return status;
}

int cli_trials(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = options,
        .args_doc = "WORLD MODEL",
        .doc = "Run sea trials on a model in calm water: resistance, speed, acceleration, crash "
               "stop, turning circle, zig-zag, roll decay and a sailing polar."
               "\vA trial that the model cannot run gives the reason, and the others go on. The "
               "exit status is 1 if none could run."};
    request r = {
        .plan = {.throttle = 1.0, .rudder = 1.0, .wind = NAN}, .density = NAN, .sail = 1.0};
    sw_options_parse(&line, argc, argv, &r);
    const int status = cli_with_world(r.world, &r, report);
    return status == SW_EXIT_DONE && !r.measured ? SW_EXIT_CHECK_FAILED : status;
}
