#include "cli/trials/trials.h"

#define LONGEST_REACH 200.0 /* lengths */

cli_stop cli_trial_stop(const cli_approach *approach, cli_track *track)
{
    cli_stop stop = {approach->fault, approach->speed, NAN, NAN, NAN, NAN, NAN};
    if (stop.fault != CLI_FAULT_NONE) {
        return stop;
    }
    const cli_boat *boat = approach->run.boat;
    cli_manoeuvre m = cli_manoeuvre_begin(&approach->run, track);
    /* A boat that only coasts slows for ever, until rounding stops it. */
    const double least_braking = 1e-6 * m.run.step.settings->gravity * m.run.dt;
    cli_run_control(&m.run, CLI_THROTTLE, -1.0);
    cli_run_steer(&m.run, 0.0);
    while (m.now.surge > 0.0) {
        if (boat->steering == 0.0) {
            cli_run_restrain(&m.run);
        }
        stop.fault = cli_manoeuvre_step(&m);
        const bool coasts = m.now.speed < CLI_LEAST_FROUDE * boat->unit_speed &&
                            m.before.surge - m.now.surge < least_braking;
        if (coasts || m.run.now.time > m.deadline ||
            m.now.distance > LONGEST_REACH * boat->length) {
            stop.fault = CLI_FAULT_NEVER_STOPS;
        }
        if (stop.fault != CLI_FAULT_NONE) {
            return stop;
        }
    }
    const cli_reading stopped =
        cli_reading_between(&m.before, &m.now, m.before.surge / (m.before.surge - m.now.surge));
    stop.time = stopped.time;
    stop.track_reach = stopped.distance;
    stop.track_reach_lengths = stopped.distance / boat->length;
    stop.head_reach = stopped.x;
    stop.lateral_deviation = stopped.z;
    return stop;
}
