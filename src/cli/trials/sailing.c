#include "cli/trials/trials.h"
#include "kernel/error.h"

#define WIND_RISE 6.0 /* unit times, so that no gust knocks it down */
#define PAST_THE_BEST 0.95
#define PATIENCE (CLI_PATIENCE / 8.0)

enum { COARSE_STEPS = 6, REFINEMENTS = 3 };

/* The boat sailing on one sheet. */
typedef struct attempt {
    cli_fault fault;
    double sheet;
    cli_run run;
    cli_autopilot pilot;
    cli_reading mean;
} attempt;

/* On its heading with steerage way, as the wind starts to rise. */
static attempt start_sailing(const cli_boat *boat, const sw_world *windy, double wind, double angle)
{
    attempt start = {.run = cli_run_start(boat), .pilot = {.heading = angle}};
    start.run.step.water = sw_world_water(windy);
    cli_run_control(&start.run, CLI_HOIST, boat->sail);
    cli_run_settle_gear(&start.run);
    cli_run_orient(&start.run, angle, start.run.now.trim, start.run.now.heel);
    cli_run_set_surge(&start.run, sw_min(0.4 * wind, 0.25 * boat->unit_speed));
    return start;
}

static cli_fault keep_sailing(cli_run *run, void *pilot)
{
    return run->now.surge < 0.0 && run->now.time > 2.0 * WIND_RISE * run->boat->unit_time
               ? CLI_FAULT_NO_HEADWAY
               : cli_autopilot_drive(run, pilot);
}

static attempt try_sheet(const attempt *from, double sheet)
{
    attempt next = *from;
    const cli_boat *boat = next.run.boat;
    const cli_settling settling = {
        .drive = keep_sailing,
        .context = &next.pilot,
        .absolute = {.surge = 1e-4 * boat->unit_speed, .heel = 0.1, .heading = 0.2},
        .relative = 2e-3,
        .patience = PATIENCE,
        .skip_ahead = true};
    next.sheet = cli_run_control(&next.run, CLI_SHEET, sheet);
    next.fault = cli_run_settle(&next.run, &settling, &next.mean);
    if (next.fault == CLI_FAULT_NONE) {
        next.fault = cli_autopilot_judge(&next.pilot, boat, &next.mean);
    }
    return next;
}

/* Any sheet can be eased until the sails luff, so of two failures the other one says more. */
static void keep_better(attempt *best, const attempt *next)
{
    const bool better = next->fault == CLI_FAULT_NONE
                            ? best->fault != CLI_FAULT_NONE || next->mean.surge > best->mean.surge
                            : best->fault == CLI_FAULT_NO_HEADWAY;
    if (better) {
        *best = *next;
    }
}

/* Hauls in until the speed has clearly fallen, then halves the step about the best. Each attempt
 * carries on from the best so far, which is quicker than gathering way again. */
static attempt find_best_sheet(const attempt *start)
{
    attempt best = {.fault = CLI_FAULT_NO_HEADWAY};
    for (int i = COARSE_STEPS; i >= 0; i--) {
        const attempt next =
            try_sheet(best.fault == CLI_FAULT_NONE ? &best : start, (double)i / COARSE_STEPS);
        keep_better(&best, &next);
        if (next.fault == CLI_FAULT_NONE && next.mean.surge < PAST_THE_BEST * best.mean.surge) {
            break;
        }
    }
    for (int i = 1; i <= REFINEMENTS && best.fault == CLI_FAULT_NONE; i++) {
        const double middle = best.sheet, step = ldexp(1.0 / COARSE_STEPS, -i);
        for (int way = -1; way <= 1 && best.sheet == middle; way += 2) {
            const double sheet = middle + way * step;
            if (sheet >= 0.0 && sheet <= 1.0) {
                const attempt next = try_sheet(&best, sheet);
                keep_better(&best, &next);
            }
        }
    }
    return best;
}

static void measure(const attempt *sailed, cli_sailing *sailing)
{
    const cli_reading *mean = &sailed->mean;
    const double leeward = copysign(1.0, sailing->angle);
    sailing->sheet = sailed->sheet;
    sailing->speed = mean->speed;
    sailing->vmg = mean->x_speed;
    sailing->heel = leeward * mean->heel;
    sailing->leeway = leeward * atan2(mean->sway, mean->surge) / CLI_DEGREE;
    sailing->rudder = leeward * mean->rudder * sailed->run.boat->bindings.rudder_angle;
}

sw_status cli_trial_sail(const cli_boat *boat, double wind, double angle, double sheet,
                         cli_sailing *sailing, sw_error *error)
{
    *sailing = (cli_sailing){boat->fault, wind, angle, sheet, NAN, NAN, NAN, NAN, NAN};
    const bool has_sails = boat->model->def->traits.sail_count > 0;
    if (sailing->fault == CLI_FAULT_NONE && (!has_sails || boat->steering == 0.0)) {
        sailing->fault = has_sails ? CLI_FAULT_NO_STEERING : CLI_FAULT_NO_SAILS;
    }
    if (sailing->fault != CLI_FAULT_NONE) {
        return SW_OK;
    }
    const sw_settings *settings = sw_world_settings(boat->world);
    const cli_calm calm = {settings->tick_rate, settings->gravity, boat->density, wind,
                           WIND_RISE * boat->unit_time};
    sw_world *windy;
    SW_TRY(cli_calm_create(&calm, &windy, error));
    const attempt start = start_sailing(boat, windy, wind, angle);
    const attempt sailed = isnan(sheet) ? find_best_sheet(&start) : try_sheet(&start, sheet);
    sailing->fault = sailed.fault;
    if (sailed.fault == CLI_FAULT_NONE) {
        measure(&sailed, sailing);
    }
    sw_world_destroy(windy);
    return SW_OK;
}
