/* Holds a heading with the rudder. */
#ifndef SW_CLI_TRIALS_AUTOPILOT_H
#define SW_CLI_TRIALS_AUTOPILOT_H

#include "cli/trials/run.h"

typedef struct cli_autopilot {
    double heading; /* degrees */
    double bias;    /* the rudder that it has learnt to carry; 0 at first */
} cli_autopilot;

/* A cli_driver whose context is a cli_autopilot. It gives up once the vessel is far off course.
 * A vessel with no steering is restrained to a course along +x instead. */
cli_fault cli_autopilot_drive(cli_run *run, void *context);

/* What a steady run that the autopilot drove has failed at, if anything. */
cli_fault cli_autopilot_judge(const cli_autopilot *pilot, const cli_vessel *vessel,
                              const cli_reading *mean);

#endif
