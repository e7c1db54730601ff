/* A plan of trials: which runs make up each trial, and all that they gave. */
#ifndef SW_CLI_TRIALS_PLAN_H
#define SW_CLI_TRIALS_PLAN_H

#include "cli/trials/trials.h"

typedef enum cli_trial {
    CLI_TRIAL_RESISTANCE,
    CLI_TRIAL_SPEED,
    CLI_TRIAL_ACCELERATION,
    CLI_TRIAL_STOP,
    CLI_TRIAL_TURNING,
    CLI_TRIAL_ZIGZAG,
    CLI_TRIAL_ROLL,
    CLI_TRIAL_POLAR,
    CLI_TRIAL_COUNT
} cli_trial;

extern const char *const cli_trial_names[CLI_TRIAL_COUNT];

enum {
    CLI_MOST_TOWS = 64,
    CLI_THROTTLES = 10,
    CLI_SPEED_SHARES = 3,
    CLI_SIDES = 2, /* port, then starboard */
    CLI_ZIGZAGS = 2,
    CLI_WIND_ANGLES = 14
};

typedef struct cli_plan {
    unsigned chosen; /* a bit for each trial */
    double throttle; /* of the approach to each manoeuvre */
    double rudder;   /* in the turning circle, from 0 to 1 */
    double wind;
    double tow_speeds[CLI_MOST_TOWS];
    size_t tow_count; /* 0 for speeds that suit the boat */
} cli_plan;

/* Set the first two members, and zero the rest. */
typedef struct cli_results {
    const cli_plan *plan;
    const cli_boat *boat;
    cli_tow tows[CLI_MOST_TOWS];
    size_t tow_count;
    cli_approach speeds[CLI_THROTTLES];
    cli_acceleration accelerations[CLI_SPEED_SHARES];
    cli_stop stop;
    cli_turn turns[CLI_SIDES];
    cli_zigzag zigzags[CLI_ZIGZAGS];
    cli_roll roll;
    cli_sailing polar[CLI_WIND_ANGLES];
    cli_track acceleration_track, stop_track, turn_tracks[CLI_SIDES], zigzag_tracks[CLI_ZIGZAGS];
    cli_track roll_track;
    cli_approach approach; /* shared by the manoeuvres; its run has no boat until one needs it */
    double share_done;     /* of the trial under way */
} cli_results;

sw_status cli_plan_run(cli_results *results, cli_trial trial, sw_error *error);

#endif
