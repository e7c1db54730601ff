/* Finding where a recording differs from a new simulation of it, or from another recording. */
#ifndef SW_REPLAY_VERIFY_H
#define SW_REPLAY_VERIFY_H

#include <seaway/sim.h>

#include "replay/file/body_list.h"
#include "replay/file/recording.h"

/* In each pair, the recording comes first and the simulation, or the other recording, second. */
typedef struct sw_divergence {
    uint64_t tick; /* the first whose hashes differ */
    uint64_t hashes[2];
    bool commands_differ; /* between two recordings, at or before that tick */
    uint64_t commands_tick;
    bool compared; /* both sides' bodies could be had, at `bodies_tick` */
    uint64_t bodies_tick;
    sw_body_difference bodies;
} sw_divergence;

typedef struct sw_verdict {
    uint64_t first_tick, last_tick; /* the range that was found to agree */
    uint64_t hash;                  /* at its last tick */
    bool judged;                    /* some of it was of this revision */
    sw_divergence divergence;       /* with SW_DIVERGED */
} sw_verdict;

typedef struct sw_verify_def {
    uint64_t from, to; /* ticks that the recording holds */
    const sw_sim_def *sim;
    void (*progress)(void *user, uint64_t done, uint64_t total); /* optional */
    void *user;
} sw_verify_def;

/* Simulates from the last checkpoint at or before `from`, and checks each hash and each checkpoint
 * up to `to`. Where damage breaks the way it goes on from the next checkpoint, and at the end fails
 * with SW_MALFORMED. Parts that it cannot judge are passed over likewise, and fail it with
 * SW_REVISION. */
sw_status sw_verify(const sw_recording *recording, const sw_verify_def *def, sw_verdict *verdict,
                    sw_error *error);

/* Compares the ticks that both hold. Fails with SW_DIVERGED, SW_REVISION where they are of two
 * revisions, or SW_NOT_FOUND if there are none. */
sw_status sw_diff(const sw_recording *a, const sw_recording *b, sw_verdict *verdict,
                  sw_error *error);

#endif
