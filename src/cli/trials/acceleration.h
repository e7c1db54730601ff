/* Acceleration from rest on a straight course. */
#ifndef SW_CLI_TRIALS_ACCELERATION_H
#define SW_CLI_TRIALS_ACCELERATION_H

#include "cli/trials/speed.h"

typedef struct cli_acceleration {
    cli_fault fault;
    double share, speed; /* of the approach's speed, and in m/s */
    double time, distance, distance_lengths;
} cli_acceleration;

/* At the approach's throttle, until it has `share` of that speed. Here and in the other trials,
 * `track` is NULL or an empty track to fill. */
cli_acceleration cli_trial_acceleration(const cli_approach *approach, double share,
                                        cli_track *track);

#endif
