/* The steady speed on a straight course at one throttle. Manoeuvres start from it. */
#ifndef SW_CLI_TRIALS_SPEED_H
#define SW_CLI_TRIALS_SPEED_H

#include "cli/trials/run.h"

typedef struct cli_approach {
    cli_fault fault;
    double throttle; /* as near to the one asked for as the axis goes */
    double speed, froude;
    double trim;     /* degrees, bow up */
    double pitching; /* degrees either way about that, if it porpoises */
    cli_run run;     /* under way at that speed; it borrows the vessel */
} cli_approach;

/* From rest, so a boat that cannot climb its hump stays under it. */
cli_approach cli_trial_speed(const cli_vessel *vessel, double throttle);

/* Why a manoeuvre with the rudder cannot start from this approach, if it cannot. */
cli_fault cli_approach_steering_fault(const cli_approach *approach);

#endif
