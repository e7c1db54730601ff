#include "cli/trials/trials.h"

#define PITCHING_UNIT_TIMES 8.0

static cli_fault measure_pitching(cli_run *run, cli_autopilot *pilot, double *pitching)
{
    const double end = run->now.time + PITCHING_UNIT_TIMES * run->boat->unit_time;
    double least = run->now.trim, most = least;
    while (run->now.time < end) {
        cli_fault fault = cli_autopilot_drive(run, pilot);
        if (fault != CLI_FAULT_NONE || (fault = cli_run_step(run)) != CLI_FAULT_NONE) {
            return fault;
        }
        least = sw_min(least, run->now.trim);
        most = sw_max(most, run->now.trim);
    }
    *pitching = (most - least) / 2.0;
    return CLI_FAULT_NONE;
}

/* Of those that follow the throttle, one must reach the water at rest. */
static cli_fault check_propellers(const cli_boat *boat)
{
    const sw_traits *traits = &boat->model->def->traits;
    const sw_v3 up = sw_body_up(&boat->rested);
    cli_fault fault = CLI_FAULT_NO_PROPELLER;
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        const sw_propeller *part = &traits->propellers[i];
        if (boat->bindings.gains[CLI_THROTTLE][part->control] == 0.0F) {
            continue;
        }
        if (boat->rested.position[1] + sw_v3_dot(up, sw_v3_loadf(part->at)) < part->radius) {
            return CLI_FAULT_NONE;
        }
        fault = CLI_FAULT_DRY_PROPELLER;
    }
    return fault;
}

cli_approach cli_trial_speed(const cli_boat *boat, double throttle)
{
    cli_approach approach = {boat->fault, throttle, NAN, NAN, NAN, NAN, {.boat = boat}};
    if (approach.fault == CLI_FAULT_NONE) {
        approach.fault = check_propellers(boat);
    }
    if (approach.fault != CLI_FAULT_NONE) {
        return approach;
    }
    approach.run = cli_run_start(boat);
    approach.throttle = cli_run_control(&approach.run, CLI_THROTTLE, throttle);
    cli_run_settle_gear(&approach.run);
    cli_autopilot pilot = {0};
    const cli_settling settling = {
        .drive = cli_autopilot_drive,
        .context = &pilot,
        .absolute = {.surge = 1e-5 * boat->unit_speed, .trim = 0.02, .heading = 0.2},
        .relative = 5e-4,
        .patience = CLI_PATIENCE,
        .skip_ahead = true};
    cli_reading mean;
    approach.fault = cli_run_settle(&approach.run, &settling, &mean);
    if (approach.fault == CLI_FAULT_NONE) {
        approach.fault = cli_autopilot_judge(&pilot, boat, &mean);
    }
    if (approach.fault == CLI_FAULT_NONE) {
        approach.fault = measure_pitching(&approach.run, &pilot, &approach.pitching);
    }
    if (approach.fault == CLI_FAULT_NONE) {
        approach.speed = mean.speed;
        approach.froude = mean.speed / boat->unit_speed;
        approach.trim = mean.trim;
    }
    return approach;
}

cli_fault cli_approach_steering_fault(const cli_approach *approach)
{
    if (approach->fault == CLI_FAULT_NONE && approach->run.boat->steering == 0.0) {
        return CLI_FAULT_NO_STEERING;
    }
    return approach->fault;
}
