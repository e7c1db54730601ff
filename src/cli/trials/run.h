/* One run of a vessel: the only place where trials touch the kernel's step. A run is plain data,
 * so a copy carries on from the same moment. */
#ifndef SW_CLI_TRIALS_RUN_H
#define SW_CLI_TRIALS_RUN_H

#include "cli/trials/steady.h"
#include "cli/trials/vessel.h"
#include "kernel/body/step.h"

/* No wait is longer than this many of the vessel's unit times. */
#define CLI_PATIENCE 4000.0

/* A Froude number below which a vessel is taken to be stopped. */
#define CLI_LEAST_FROUDE 0.002

typedef struct cli_run {
    const cli_vessel *vessel;
    sw_step step;
    double dt;
    sw_body_state state;
    sw_gear gear;
    double rudder; /* as last given to cli_run_control */
    double tow;    /* newtons along +x, at the centre of mass */
    cli_reading now;
} cli_run;

/* From the vessel's rest, with its engines stopped and any sail that has a hoist furled. */
cli_run cli_run_start(const cli_vessel *vessel);

/* Takes one tick, unless the vessel capsizes, dives or is lost in it. */
cli_fault cli_run_step(cli_run *run);

/* The time at which a wait that starts now is given up. */
double cli_run_deadline(const cli_run *run);

/* Sets a role to the step of an axis that is nearest `value`, from -1 to 1, and returns that. */
double cli_run_control(cli_run *run, cli_role role, double value);

/* The same for the rudder, where positive turns to starboard however the gear is rigged. */
double cli_run_steer(cli_run *run, double rudder);

/* Each puts gear where its controls ask, with no wait: all of it, or only the steering. */
void cli_run_settle_gear(cli_run *run);
void cli_run_settle_steering(cli_run *run);

/* Turns the vessel about its centre of mass. Angles are as in a reading. */
void cli_run_orient(cli_run *run, double heading, double trim, double heel);

void cli_run_set_surge(cli_run *run, double surge);

/* Undoes any sway, yaw and roll, as the carriage of a towing tank does on a course along +x. */
void cli_run_restrain(cli_run *run);

/* Takes one tick's share off the heave and pitch, on a course along +x. That hastens a steady state
 * and does not alter it. */
void cli_run_damp_pitching(cli_run *run);

/* Acts on a run before each step. A fault ends the run. */
typedef cli_fault cli_driver(cli_run *run, void *context);

typedef struct cli_settling {
    cli_driver *drive; /* or NULL */
    void *context;
    cli_reading absolute; /* tolerances, as in cli_steady */
    double relative;
    double patience; /* in unit times */
    /* Skips ahead to the speed that a heavy vessel is slowly closing on. It must still prove steady
     * there, but the run's time and distance mean nothing afterwards. */
    bool skip_ahead;
} cli_settling;

/* Steps until the readings are steady, and gives their mean. */
cli_fault cli_run_settle(cli_run *run, const cli_settling *settling, cli_reading *mean);

/* Damps all motion until the vessel lies still, held at `heel` unless that is NaN. */
cli_fault cli_run_relax(cli_run *run, double heel);

#endif
