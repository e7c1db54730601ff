#include "cli/trials/trials.h"

cli_acceleration cli_trial_acceleration(const cli_approach *approach, double share,
                                        cli_track *track)
{
    cli_acceleration result = {approach->fault, share, share * approach->speed, NAN, NAN, NAN};
    if (result.fault != CLI_FAULT_NONE) {
        return result;
    }
    cli_run run = cli_run_start(approach->run.boat);
    cli_run_control(&run, CLI_THROTTLE, approach->throttle);
    cli_autopilot pilot = {0};
    cli_manoeuvre m = cli_manoeuvre_begin(&run, track);
    while (m.now.speed < result.speed) {
        result.fault = m.run.now.time < m.deadline ? cli_autopilot_drive(&m.run, &pilot)
                                                   : CLI_FAULT_NEVER_SETTLES;
        if (result.fault != CLI_FAULT_NONE ||
            (result.fault = cli_manoeuvre_step(&m)) != CLI_FAULT_NONE) {
            return result;
        }
    }
    const cli_reading reached = cli_reading_between(
        &m.before, &m.now, (result.speed - m.before.speed) / (m.now.speed - m.before.speed));
    result.time = reached.time;
    result.distance = reached.distance;
    result.distance_lengths = reached.distance / run.boat->length;
    return result;
}
