/* Sailing: the steady speed on a heading that the rudder holds, in a steady wind. */
#ifndef SW_CLI_TRIALS_SAILING_H
#define SW_CLI_TRIALS_SAILING_H

#include "cli/trials/vessel.h"

typedef struct cli_sailing {
    cli_fault fault;
    double wind;
    double angle; /* degrees from the bow to the true wind, positive with the wind to port */
    double sheet;
    double speed;
    double vmg;    /* the speed made good to windward, leeway included; negative downwind */
    double heel;   /* degrees, positive to leeward */
    double leeway; /* degrees from the heading to the track, positive to leeward */
    double rudder; /* degrees, positive when it bears away: weather helm */
} cli_sailing;

/* One point of a polar. `sheet` runs from 0 to 1, or is NaN for the fastest that holds the course.
 * The status is that of making the wind; what befalls the vessel is in `sailing->fault`. */
sw_status cli_trial_sail(const cli_vessel *vessel, double wind, double angle, double sheet,
                         cli_sailing *sailing, sw_error *error);

#endif
