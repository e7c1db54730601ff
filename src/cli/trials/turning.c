#include "cli/trials/trials.h"

#define DEGREES_TRACKED 540.0
#define LONGEST_HALF_TURN 200.0 /* lengths */

cli_turn cli_turn_begin(double rudder, double approach_speed)
{
    return (cli_turn){CLI_FAULT_NONE,
                      rudder,
                      approach_speed,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN,
                      NAN};
}

/* Whether the heading reaches `heading` between two readings, and the reading then. */
static bool passes(const cli_reading *before, const cli_reading *now, double heading,
                   cli_reading *then)
{
    if (now->heading / heading < 1.0) {
        return false;
    }
    *then = cli_reading_between(before, now,
                                (heading - before->heading) / (now->heading - before->heading));
    return true;
}

void cli_turn_measure(cli_turn *turn, double length, const cli_reading *before,
                      const cli_reading *now)
{
    const double side = copysign(1.0, turn->rudder);
    cli_reading then;
    if (isnan(turn->advance) && passes(before, now, side * 90.0, &then)) {
        turn->advance = then.x;
        turn->advance_lengths = turn->advance / length;
        turn->transfer = side * then.z;
        turn->transfer_lengths = turn->transfer / length;
        turn->time_to_90 = then.time;
    }
    if (isnan(turn->tactical_diameter) && passes(before, now, side * 180.0, &then)) {
        turn->tactical_diameter = side * then.z;
        turn->tactical_diameter_lengths = turn->tactical_diameter / length;
        turn->time_to_180 = then.time;
    }
}

void cli_turn_measure_steady(cli_turn *turn, double length, double rest_heel,
                             const cli_reading *mean)
{
    turn->steady_diameter = 2.0 * mean->speed / fabs(mean->yaw_rate * CLI_DEGREE);
    turn->steady_diameter_lengths = turn->steady_diameter / length;
    turn->steady_speed = mean->speed;
    turn->speed_loss = 1.0 - mean->speed / turn->approach_speed;
    turn->heel = copysign(1.0, turn->rudder) * (rest_heel - mean->heel);
}

/* A circle and a half, or as much of a very wide one as the limits allow. */
static cli_fault go_round(cli_manoeuvre *m, cli_turn *turn)
{
    const double length = m->run.boat->length;
    while (fabs(m->now.heading) < DEGREES_TRACKED && m->run.now.time < m->deadline &&
           m->now.distance < LONGEST_HALF_TURN * length * (isnan(turn->time_to_180) ? 1.0 : 2.0)) {
        const cli_fault fault = cli_manoeuvre_step(m);
        if (fault != CLI_FAULT_NONE) {
            return fault;
        }
        cli_turn_measure(turn, length, &m->before, &m->now);
    }
    return isnan(turn->time_to_180) ? CLI_FAULT_NEVER_TURNS : CLI_FAULT_NONE;
}

cli_turn cli_trial_turn(const cli_approach *approach, double rudder, cli_track *track)
{
    cli_manoeuvre m = cli_manoeuvre_begin(&approach->run, track);
    const cli_boat *boat = m.run.boat;
    cli_turn turn = cli_turn_begin(cli_run_steer(&m.run, rudder) * boat->bindings.rudder_angle,
                                   approach->speed);
    turn.fault = cli_approach_steering_fault(approach);
    if (turn.fault != CLI_FAULT_NONE || (turn.fault = go_round(&m, &turn)) != CLI_FAULT_NONE) {
        return turn;
    }
    const cli_settling settling = {.absolute = {.speed = 1e-5 * boat->unit_speed,
                                                .yaw_rate = 1e-4 / boat->unit_time,
                                                .heel = 0.02},
                                   .relative = 2e-3,
                                   .patience = CLI_PATIENCE};
    cli_reading mean;
    turn.fault = cli_run_settle(&m.run, &settling, &mean);
    if (turn.fault == CLI_FAULT_NONE) {
        cli_turn_measure_steady(&turn, boat->length, boat->rest_heel, &mean);
    }
    return turn;
}
