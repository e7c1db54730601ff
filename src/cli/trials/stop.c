#include "cli/trials/stop.h"

#define LONGEST_REACH 200.0 /* lengths */

cli_stop cli_trial_stop(const cli_approach *approach, cli_track *track)
{
    cli_stop stop = {approach->fault, approach->speed, NAN, NAN, NAN, NAN, NAN};
    if (stop.fault != CLI_FAULT_NONE) {
        return stop;
    }
    cli_run run = approach->run;
    const double length = run.vessel->length, deadline = cli_run_deadline(&run);
    /* A vessel that only coasts slows for ever, until rounding stops it. */
    const double least_braking = 1e-6 * run.step.settings->gravity * run.dt;
    cli_run_control(&run, CLI_THROTTLE, -1.0);
    cli_run_steer(&run, 0.0);
    cli_reading now = cli_reading_from(&approach->run.now, &run.now), before = now;
    while (now.surge > 0.0) {
        before = now;
        cli_track_add(track, &before);
        if (run.vessel->steering == 0.0) {
            cli_run_restrain(&run);
        }
        stop.fault = cli_run_step(&run);
        now = cli_reading_from(&approach->run.now, &run.now);
        const bool coasts = now.speed < CLI_LEAST_FROUDE * run.vessel->unit_speed &&
                            before.surge - now.surge < least_braking;
        if (coasts || run.now.time > deadline || now.distance > LONGEST_REACH * length) {
            stop.fault = CLI_FAULT_NEVER_STOPS;
        }
        if (stop.fault != CLI_FAULT_NONE) {
            return stop;
        }
    }
    const cli_reading stopped =
        cli_reading_between(&before, &now, before.surge / (before.surge - now.surge));
    stop.time = stopped.time;
    stop.track_reach = stopped.distance;
    stop.track_reach_lengths = stopped.distance / length;
    stop.head_reach = stopped.x;
    stop.lateral_deviation = stopped.z;
    return stop;
}
