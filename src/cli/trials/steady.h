/* Tells when readings have become steady. It compares their means over spans of time, which grow
 * with the run, so that a lasting oscillation averages out and a slow drift shows. */
#ifndef SW_CLI_TRIALS_STEADY_H
#define SW_CLI_TRIALS_STEADY_H

#include <stdbool.h>

#include "cli/trials/reading.h"

enum { CLI_STEADY_SPANS = 16 };

/* Set the first three members, and zero the rest. */
typedef struct cli_steady {
    size_t span;          /* readings in each mean */
    cli_reading absolute; /* how far each value may be from its final one; 0 if it is not watched */
    double relative;      /* and this share of the value, on top of that */
    cli_reading means[CLI_STEADY_SPANS], sum;
    size_t count, summed, doublings;
} cli_steady;

/* True if the reading completes a span. Only then do the answers below change. */
bool cli_steady_add(cli_steady *steady, const cli_reading *reading);

bool cli_steady_reached(const cli_steady *steady);

/* The mean over the latest span, of which there must be one. */
const cli_reading *cli_steady_mean(const cli_steady *steady);

/* What the surge has yet to gain, if it is closing slowly and evenly on a limit; otherwise 0. */
double cli_steady_surge_to_come(const cli_steady *steady);

#endif
