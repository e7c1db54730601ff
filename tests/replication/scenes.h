/* The two scenes that the bandwidth figures are stated for: 1,000 bodies in view in a 2 m sea, over
 * the real ENet, sealed, at 150 ms round trip, 20 ms jitter and 5% loss. */
#ifndef SW_TESTS_REPLICATION_SCENES_H
#define SW_TESTS_REPLICATION_SCENES_H

#include <seaway/base.h>

typedef struct scene_def {
    /* False: all drift, and the weather changes. True: 100 of them jostle in a pen, and 8 boats
     * change their controls 30 times a second. */
    bool busy;
    bool plain;
    bool steering; /* one of the boats is this client's own */
    uint32_t budget;
    double seconds;
    uint64_t seed;
} scene_def;

typedef struct scene_figures {
    double kbit_per_second; /* both ways, with UDP and IP headers */
    uint32_t fewest_bodies;
    uint64_t looks, equal; /* at drifting bodies, and those that found the server's bits */
    uint64_t false_claims, checks, mismatches;
    double touching;     /* bodies, on average */
    double error_p99;    /* metres: of the jostling bodies and boats, or else of all */
    double most_behind;  /* seconds from the render time to the newest snapshot */
    double join_seconds; /* from connecting until the replica was ready */
} scene_figures;

scene_figures scene_measure(scene_def def);

#endif
