/* The crash stop: full astern with the rudder amidships, until the vessel has no headway. */
#ifndef SW_CLI_TRIALS_STOP_H
#define SW_CLI_TRIALS_STOP_H

#include "cli/trials/speed.h"

typedef struct cli_stop {
    cli_fault fault;
    double approach_speed;
    double time;
    double track_reach, track_reach_lengths; /* along its path */
    double head_reach;                       /* along the course of the approach */
    double lateral_deviation;                /* to starboard of that */
} cli_stop;

cli_stop cli_trial_stop(const cli_approach *approach, cli_track *track);

#endif
