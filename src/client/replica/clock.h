/* A client's estimate of the server's clock, and the two times that follow from it: `render`, which
 * is drawn, and `lead`, for which controls are stamped. The server's times are in ticks. */
#ifndef SW_CLIENT_REPLICA_CLOCK_H
#define SW_CLIENT_REPLICA_CLOCK_H

#include <seaway/base.h>

#define SW_CLOCK_SAMPLES 32

/* Inputs go at most this often, so a lost one is made good this much later. */
#define SW_INPUT_SECONDS (1.0 / 30.0)

typedef struct sw_clock_sample {
    double offset;     /* the server's seconds less ours, if both ways took equally long */
    double round_trip; /* seconds */
} sw_clock_sample;

/* Starts zeroed. */
typedef struct sw_clock {
    sw_clock_sample samples[SW_CLOCK_SAMPLES];
    uint32_t sample_count, next_sample;
    bool rerouted;                     /* the next sample is the first from another node */
    uint32_t outliers;                 /* samples in a row that were left out */
    double offset, round_trip, jitter; /* seconds */
    double newest, sampled;            /* the tick of the last sample, and our seconds then */

    bool started;
    double updated; /* our seconds */
    double server, render, lead;
} sw_clock;

/* A snapshot of `tick` arrived at `now`, and it and the input it answers took `round_trip`. */
void sw_clock_take(sw_clock *clock, uint32_t tick_rate, double now, uint64_t tick,
                   double round_trip);

/* Drops the samples. The times stand still until there is a new one. */
void sw_clock_forget(sw_clock *clock);

void sw_clock_advance(sw_clock *clock, uint32_t tick_rate, double now);

sw_time sw_time_from_ticks(double ticks);

#endif
