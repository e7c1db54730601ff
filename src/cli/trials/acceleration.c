#include "cli/trials/acceleration.h"

#include "cli/trials/autopilot.h"

cli_acceleration cli_trial_acceleration(const cli_approach *approach, double share,
                                        cli_track *track)
{
    cli_acceleration result = {approach->fault, share, share * approach->speed, NAN, NAN, NAN};
    if (result.fault != CLI_FAULT_NONE) {
        return result;
    }
    cli_run run = cli_run_start(approach->run.vessel);
    cli_run_control(&run, CLI_THROTTLE, approach->throttle);
    cli_autopilot pilot = {0};
    const double deadline = cli_run_deadline(&run);
    cli_reading before = run.now;
    while (run.now.speed < result.speed) {
        before = run.now;
        cli_track_add(track, &before);
        result.fault =
            before.time < deadline ? cli_autopilot_drive(&run, &pilot) : CLI_FAULT_NEVER_SETTLES;
        if (result.fault != CLI_FAULT_NONE ||
            (result.fault = cli_run_step(&run)) != CLI_FAULT_NONE) {
            return result;
        }
    }
    const cli_reading reached = cli_reading_between(
        &before, &run.now, (result.speed - before.speed) / (run.now.speed - before.speed));
    result.time = reached.time;
    result.distance = reached.distance;
    result.distance_lengths = reached.distance / run.vessel->length;
    return result;
}
