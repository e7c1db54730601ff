/* The period and damping of a free oscillation, from the peaks of its first swings. */
#ifndef SW_CLI_TRIALS_DECAY_H
#define SW_CLI_TRIALS_DECAY_H

#include <stdbool.h>

typedef struct cli_decay_peak {
    double time, size;
} cli_decay_peak;

typedef struct cli_decay {
    double dt;
    double release;
    double earlier[2]; /* the last two values, the latest second */
    long samples;
    cli_decay_peak highest; /* so far, of the swing under way */
    cli_decay_peak last;    /* of the last whole swing */
    int swings;             /* from one side to the other */
} cli_decay;

/* Values are from the rest position, and `dt` apart. It is let go at `release`, without speed. */
cli_decay cli_decay_begin(double release, double dt);

/* False once it has enough: five cycles, or swings too small to tell. */
bool cli_decay_add(cli_decay *decay, double value);

/* Both are NaN until it has swung past its rest and back. */
double cli_decay_period(const cli_decay *decay);
double cli_decay_damping_ratio(const cli_decay *decay);

#endif
