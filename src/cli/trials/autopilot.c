/* Holds a heading with the rudder. */
#include "cli/trials/run.h"

/* A PID law in full rudders and radians, whose unit of time is that of travelling one length. */
#define HEADING_GAIN 3.0
#define RATE_GAIN 2.0
#define LEARNING_LENGTHS 6.0

#define SLOWEST_FROUDE 0.05 /* below which the gains stop growing */
#define LOST_DEGREES 60.0
#define ASTRAY_DEGREES 5.0

cli_fault cli_autopilot_drive(cli_run *run, void *context)
{
    cli_autopilot *pilot = context;
    const cli_boat *boat = run->boat;
    if (boat->steering == 0.0) {
        cli_run_restrain(run);
        return CLI_FAULT_NONE;
    }
    const double froude = sw_max(run->now.speed / boat->unit_speed, SLOWEST_FROUDE);
    const double length_time = boat->length / (froude * boat->unit_speed);
    const double authority =
        fabs(boat->steering) * sw_max(pow(froude / CLI_STEERING_FROUDE, 2.0), 1.0);
    /* A nimble boat would overcorrect within one tick at the full gains. */
    const double rate_gain = sw_min(RATE_GAIN * length_time, 0.5 / (authority * run->dt));
    const double heading_gain = sw_min(HEADING_GAIN, rate_gain / (8.0 * run->dt));

    const double error = pilot->heading - run->now.heading;
    const double correction = heading_gain * error * CLI_DEGREE;
    pilot->bias =
        sw_clamp(pilot->bias + correction * run->dt / (LEARNING_LENGTHS * length_time), -1.0, 1.0);
    cli_run_steer(run, pilot->bias + correction - rate_gain * run->now.yaw_rate * CLI_DEGREE);
    cli_run_settle_steering(run); /* these gains would hunt behind a slow rudder */
    if (fabs(error) < LOST_DEGREES) {
        return CLI_FAULT_NONE;
    }
    return cli_autopilot_judge(pilot, boat, &run->now);
}

cli_fault cli_autopilot_judge(const cli_autopilot *pilot, const cli_boat *boat,
                              const cli_reading *mean)
{
    if (mean->surge < CLI_LEAST_FROUDE * boat->unit_speed) {
        return CLI_FAULT_NO_HEADWAY;
    }
    return fabs(pilot->heading - mean->heading) > ASTRAY_DEGREES ? CLI_FAULT_OFF_COURSE
                                                                 : CLI_FAULT_NONE;
}
