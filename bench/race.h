/* Times engines on the same ticks. They take turns, so that a busy machine slows all of them. */
#ifndef SW_BENCH_RACE_H
#define SW_BENCH_RACE_H

#include <seaway/sim.h>

enum { RACE_TURNS = 9 };

typedef struct runner {
    void (*step)(void *user);
    void *user;
    double turns[RACE_TURNS];
    double microseconds; /* for one body and one tick, in the median turn */
} runner;

runner seaway_runner(sw_sim *sim);

typedef struct race_def {
    size_t bodies;
    int settling_ticks; /* which are not timed */
    int ticks_a_turn;
} race_def;

void race(runner *runners, size_t count, race_def def);

/* `at_least` is the target for how many times faster ours is, or 0. */
void race_report(const char *work, const runner *ours, const char *peer, const runner *theirs,
                 double at_least);

#endif
