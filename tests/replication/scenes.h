/* The scenes that the bandwidth figures are stated for: in a 2 m sea, over
 * the real ENet, sealed, at 150 ms round trip, 20 ms jitter and 5% loss. */
#ifndef SW_TESTS_REPLICATION_SCENES_H
#define SW_TESTS_REPLICATION_SCENES_H

#include <seaway/base.h>

typedef enum scene_kind {
    SCENE_DRIFTING, /* 1,000 crates drift, and the weather changes */
    SCENE_BUSY,     /* 100 of them jostle in a pen, and 8 boats change controls 30 times a second */
    SCENE_PEN       /* 80 crates rub in a pen, with nothing else in view */
} scene_kind;

typedef struct scene_def {
    scene_kind kind;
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
    uint64_t touches, touches_heard; /* contacts and their ends */
    double touching;                 /* bodies, on average */
    double error_p99;                /* metres: of the jostling bodies and boats, or else of all */
    double corner_error_p99;         /* the same at the worst corner of each one's box */
    double most_behind;              /* seconds from the render time to the newest snapshot */
    double join_seconds;             /* from connecting until the replica was ready */
} scene_figures;

scene_figures scene_measure(scene_def def);

#endif
