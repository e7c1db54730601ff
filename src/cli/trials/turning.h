/* The turning circle. */
#ifndef SW_CLI_TRIALS_TURNING_H
#define SW_CLI_TRIALS_TURNING_H

#include "cli/trials/speed.h"

/* Distances are from where the rudder went over, and are positive to either side. */
typedef struct cli_turn {
    cli_fault fault;
    double rudder; /* degrees, positive to starboard */
    double approach_speed;
    double advance, advance_lengths;   /* along the first course, once it has turned 90 degrees */
    double transfer, transfer_lengths; /* across that course, at the same moment */
    double tactical_diameter, tactical_diameter_lengths; /* across it, at 180 degrees */
    double time_to_90, time_to_180;
    double steady_diameter, steady_diameter_lengths;
    double steady_speed;
    double speed_loss; /* as a share of the approach speed */
    double heel;       /* degrees from rest in the steady turn, positive outward */
} cli_turn;

/* `rudder` runs from -1, hard to port, to 1. */
cli_turn cli_trial_turn(const cli_approach *approach, double rudder, cli_track *track);

/* The measuring, apart from the run. Begin, then pass each two successive readings as
 * cli_reading_from gives them, then the mean of the steady turn. */
cli_turn cli_turn_begin(double rudder, double approach_speed);
void cli_turn_measure(cli_turn *turn, double length, const cli_reading *before,
                      const cli_reading *now);
void cli_turn_measure_steady(cli_turn *turn, double length, double rest_heel,
                             const cli_reading *mean);

#endif
