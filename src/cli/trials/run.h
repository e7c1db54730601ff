/* One run of a boat: the only place where trials touch the kernel's step. A run is plain data,
 * so a copy carries on from the same moment. */
#ifndef SW_CLI_TRIALS_RUN_H
#define SW_CLI_TRIALS_RUN_H

#include "cli/trials/boat.h"
#include "kernel/body/step.h"

/* No wait is longer than this many of the boat's unit times. */
#define CLI_PATIENCE 4000.0

/* A Froude number below which a boat is taken to be stopped. */
#define CLI_LEAST_FROUDE 0.002

typedef struct cli_run {
    const cli_boat *boat;
    sw_step step;
    double dt;
    sw_body_state state;
    sw_gear gear;
    double rudder; /* as last given to cli_run_control */
    double tow;    /* newtons along +x, at the centre of mass */
    cli_reading now;
} cli_run;

/* From the boat's rest, with its engines stopped and any sail that has a hoist furled. */
cli_run cli_run_start(const cli_boat *boat);

/* Takes one tick, unless the boat capsizes, dives or is lost in it. */
cli_fault cli_run_step(cli_run *run);

/* Sets a role to the step of an axis that is nearest `value`, from -1 to 1, and returns that. */
double cli_run_control(cli_run *run, cli_role role, double value);

/* The same for the rudder, where positive turns to starboard however the gear is rigged. */
double cli_run_steer(cli_run *run, double rudder);

/* Each puts gear where its controls ask, with no wait: all of it, or only the steering. */
void cli_run_settle_gear(cli_run *run);
void cli_run_settle_steering(cli_run *run);

/* Turns the boat about its centre of mass. Angles are as in a reading. */
void cli_run_orient(cli_run *run, double heading, double trim, double heel);

void cli_run_set_surge(cli_run *run, double surge);

/* Undoes any sway, yaw and roll, as the carriage of a towing tank does on a course along +x. */
void cli_run_restrain(cli_run *run);

/* Takes one tick's share off the heave and pitch, on a course along +x. That hastens a steady state
 * and does not alter it. */
void cli_run_damp_pitching(cli_run *run);

/* A run whose readings are measured from where it began, and kept in a track. */
typedef struct cli_manoeuvre {
    cli_run run;
    cli_reading origin;
    cli_reading before, now; /* either side of the last step, as cli_reading_from gives them */
    double deadline;         /* the run's time at which to give up */
    cli_track *track;        /* or NULL */
} cli_manoeuvre;

cli_manoeuvre cli_manoeuvre_begin(const cli_run *run, cli_track *track);
cli_fault cli_manoeuvre_step(cli_manoeuvre *self);

/* Acts on a run before each step. A fault ends the run. */
typedef cli_fault cli_driver(cli_run *run, void *context);

typedef struct cli_settling {
    cli_driver *drive; /* or NULL */
    void *context;
    cli_reading absolute; /* tolerances, as in cli_steady */
    double relative;
    double patience; /* in unit times */
    /* Skips ahead to the speed that a heavy boat is slowly closing on. It must still prove steady
     * there, but the run's time and distance mean nothing afterwards. */
    bool skip_ahead;
} cli_settling;

/* Steps until the readings are steady, and gives their mean. */
cli_fault cli_run_settle(cli_run *run, const cli_settling *settling, cli_reading *mean);

/* Damps all motion until the boat lies still, held at `heel` unless that is NaN. */
cli_fault cli_run_relax(cli_run *run, double heel);

/* Holds a heading with the rudder. */
typedef struct cli_autopilot {
    double heading; /* degrees */
    double bias;    /* the rudder that it has learnt to carry; 0 at first */
} cli_autopilot;

/* A cli_driver whose context is a cli_autopilot. It gives up once the boat is far off course.
 * A boat with no steering is restrained to a course along +x instead. */
cli_fault cli_autopilot_drive(cli_run *run, void *context);

/* What a steady run that the autopilot drove has failed at, if anything. */
cli_fault cli_autopilot_judge(const cli_autopilot *pilot, const cli_boat *boat,
                              const cli_reading *mean);

#endif
