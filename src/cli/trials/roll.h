/* Roll decay: the vessel is held heeled to starboard with no way on, and let go. */
#ifndef SW_CLI_TRIALS_ROLL_H
#define SW_CLI_TRIALS_ROLL_H

#include "cli/trials/vessel.h"

typedef struct cli_roll {
    cli_fault fault;
    double release; /* degrees from rest */
    double period;
    double damping_ratio;
    double cycles; /* over which those two were measured */
} cli_roll;

/* A negative `release` heels it to port. */
cli_roll cli_trial_roll(const cli_vessel *vessel, double release, cli_track *track);

/* 10 degrees, or less for a vessel that might not come back from that. */
double cli_roll_usual_release(const cli_vessel *vessel);

#endif
