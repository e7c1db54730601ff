#include "cli/trials/trials.h"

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

static cli_fault weave(const cli_run *approach, cli_zigzag *zigzag, cli_track *track)
{
    const cli_boat *boat = approach->boat;
    const double rudder = fabs(zigzag->angle) / boat->bindings.rudder_angle;
    cli_manoeuvre m = cli_manoeuvre_begin(approach, track);
    for (double side = side_of(zigzag); side != 0.0;) {
        zigzag->rudder = fabs(cli_run_steer(&m.run, side * rudder)) * boat->bindings.rudder_angle;
        const cli_fault fault = cli_manoeuvre_step(&m);
        if (fault != CLI_FAULT_NONE) {
            return fault;
        }
        if (fabs(m.now.heading) > WIDEST_SWING) {
            return CLI_FAULT_NEVER_CHECKS;
        }
        if (m.run.now.time > m.deadline ||
            m.now.distance > LONGEST_LEG * boat->length * (zigzag->reversals + 1)) {
            return CLI_FAULT_NEVER_TURNS;
        }
        side = cli_zigzag_measure(zigzag, boat->length, &m.before, &m.now);
    }
    return CLI_FAULT_NONE;
}

cli_zigzag cli_trial_zigzag(const cli_approach *approach, double angle, cli_track *track)
{
    cli_zigzag zigzag = cli_zigzag_begin(angle);
    zigzag.approach_speed = approach->speed;
    zigzag.fault = cli_approach_steering_fault(approach);
    if (zigzag.fault == CLI_FAULT_NONE) {
        zigzag.fault = weave(&approach->run, &zigzag, track);
    }
    if (zigzag.fault != CLI_FAULT_NONE) {
        /* The swing that was cut short has no known end. */
        *(zigzag.reversals == 1 ? &zigzag.first_overshoot : &zigzag.second_overshoot) = NAN;
    }
    return zigzag;
}
