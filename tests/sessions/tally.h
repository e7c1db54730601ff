/* What many sessions have covered. */
#ifndef SW_TESTS_SESSIONS_TALLY_H
#define SW_TESTS_SESSIONS_TALLY_H

#include "tests/sessions/outcome.h"

/* Starts zeroed. */
typedef struct tally {
    uint64_t sessions, verdicts[VERDICT_COUNT];
    uint64_t together[FEATURE_COUNT][FEATURE_COUNT]; /* sessions that had both */
    uint64_t commands[SW_COMMAND_KIND_END];
    effort effort;
    size_t most_bytes;
    double cpu_seconds, slowest;
    uint64_t slowest_seed;
} tally;

extern const char *const feature_names[FEATURE_COUNT];

void tally_add(tally *all, uint64_t seed, const outcome *one);
void tally_print(const tally *all, FILE *to);

#endif
