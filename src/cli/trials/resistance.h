/* Resistance: the vessel is towed along +x by its centre of mass, free only to sink and trim. */
#ifndef SW_CLI_TRIALS_RESISTANCE_H
#define SW_CLI_TRIALS_RESISTANCE_H

#include "cli/trials/vessel.h"

/* As in every trial's result, what was not measured is NaN, and `fault` says why. */
typedef struct cli_tow {
    cli_fault fault;
    double speed, froude;
    double resistance; /* N */
    double power;      /* effective: W */
    double trim;       /* degrees of the model's x axis above the horizontal */
    double sinkage;    /* of the centre of mass, from rest */
} cli_tow;

cli_tow cli_trial_tow(const cli_vessel *vessel, double speed);

#endif
