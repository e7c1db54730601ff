#include "cli/trials/zigzag.h"

#define LONGEST_LEG 100.0  /* lengths */
#define WIDEST_SWING 180.0 /* degrees */

enum { REVERSALS = 3 };

cli_zigzag cli_zigzag_begin(double angle)
{
    return (cli_zigzag){CLI_FAULT_NONE, angle, NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0};
}

static double side_of(const cli_zigzag *zigzag)
{
    return copysign(1.0, zigzag->reversals % 2 == 0 ? zigzag->angle : -zigzag->angle);
}

double cli_zigzag_measure(cli_zigzag *zigzag, double length, const cli_reading *before,
                          const cli_reading *now)
{
    const double angle = fabs(zigzag->angle);
    if (side_of(zigzag) * now->heading >= angle) {
        const double share =
            (side_of(zigzag) * angle - before->heading) / (now->heading - before->heading);
        const cli_reading then = cli_reading_between(before, now, share);
        if (++zigzag->reversals == 1) {
            zigzag->initial_time = then.time;
            zigzag->initial_lengths = then.distance / length;
        } else if (zigzag->reversals == REVERSALS) {
            zigzag->period = then.time - zigzag->initial_time;
            return 0.0;
        }
    }
    if (zigzag->reversals > 0) {
        double *overshoot =
            zigzag->reversals == 1 ? &zigzag->first_overshoot : &zigzag->second_overshoot;
        *overshoot = fmax(*overshoot, -side_of(zigzag) * now->heading - angle);
    }
    return side_of(zigzag);
}

static cli_fault weave(cli_run *run, cli_zigzag *zigzag, cli_track *track)
{
    const cli_vessel *vessel = run->vessel;
    const cli_reading origin = run->now;
    const double rudder = fabs(zigzag->angle) / vessel->bindings.rudder_angle;
    const double deadline = cli_run_deadline(run);
    cli_reading now = cli_reading_from(&origin, &origin);
    for (double side = side_of(zigzag); side != 0.0;) {
        const cli_reading before = now;
        cli_track_add(track, &before);
        zigzag->rudder = fabs(cli_run_steer(run, side * rudder)) * vessel->bindings.rudder_angle;
        const cli_fault fault = cli_run_step(run);
        if (fault != CLI_FAULT_NONE) {
            return fault;
        }
        now = cli_reading_from(&origin, &run->now);
        if (fabs(now.heading) > WIDEST_SWING) {
            return CLI_FAULT_NEVER_CHECKS;
        }
        if (run->now.time > deadline ||
            now.distance > LONGEST_LEG * vessel->length * (zigzag->reversals + 1)) {
            return CLI_FAULT_NEVER_TURNS;
        }
        side = cli_zigzag_measure(zigzag, vessel->length, &before, &now);
    }
    return CLI_FAULT_NONE;
}

cli_zigzag cli_trial_zigzag(const cli_approach *approach, double angle, cli_track *track)
{
    cli_zigzag zigzag = cli_zigzag_begin(angle);
    cli_run run = approach->run;
    zigzag.approach_speed = approach->speed;
    zigzag.fault = cli_approach_steering_fault(approach);
    if (zigzag.fault == CLI_FAULT_NONE) {
        zigzag.fault = weave(&run, &zigzag, track);
    }
    if (zigzag.fault != CLI_FAULT_NONE) {
        /* The swing that was cut short has no known end. */
        *(zigzag.reversals == 1 ? &zigzag.first_overshoot : &zigzag.second_overshoot) = NAN;
    }
    return zigzag;
}
