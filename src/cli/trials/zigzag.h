/* The zig-zag: the rudder goes over by an angle, and is reversed whenever the heading has changed
 * by that angle to the same side. */
#ifndef SW_CLI_TRIALS_ZIGZAG_H
#define SW_CLI_TRIALS_ZIGZAG_H

#include "cli/trials/speed.h"

typedef struct cli_zigzag {
    cli_fault fault;
    double angle;  /* degrees, positive if it starts to starboard */
    double rudder; /* degrees used: less than `angle` if the gear stops short of that */
    double approach_speed;
    double initial_time, initial_lengths;     /* until the first reversal */
    double first_overshoot, second_overshoot; /* degrees past `angle` after each reversal */
    double period;                            /* from the first reversal to the third */
    int reversals;
} cli_zigzag;

cli_zigzag cli_trial_zigzag(const cli_approach *approach, double angle, cli_track *track);

/* The measuring, apart from the run. Begin, then pass each two successive readings as
 * cli_reading_from gives them. It returns the side for the rudder, 1 or -1, or 0 at the end. */
cli_zigzag cli_zigzag_begin(double angle);
double cli_zigzag_measure(cli_zigzag *zigzag, double length, const cli_reading *before,
                          const cli_reading *now);

#endif
