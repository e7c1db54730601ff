/* What became of a session. */
#ifndef SW_TESTS_SESSIONS_OUTCOME_H
#define SW_TESTS_SESSIONS_OUTCOME_H

#include <seaway/command.h>

#include "tests/sessions/session.h"

// clang-format off
#define VERDICTS(X)                                                                                \
    X(PASSED, "passed") X(INVALID, "invalid") X(CRASHED, "crashed") X(HUNG, "hung")                \
    X(FAILED_CALL, "failed call") X(NOT_FINITE, "not finite") X(GAINED_ENERGY, "gained energy")    \
    X(PASSED_THROUGH, "passed through") X(GREW, "memory") X(DISAGREED, "client disagrees")         \
    X(DIVERGED, "recording differs")

/* Each is noted as it happens, and not for being in the world file. */
#define FEATURES(X)                                                                                \
    X(WAVES, "waves") X(LAKE, "lake") X(RIVER, "river") X(CAVE, "cave") X(WIND, "wind")            \
    X(TIMELINE, "timeline") X(GROUND, "ground") X(CONTACT, "contact") X(MESH, "mesh")              \
    X(KINEMATIC, "kinematic") X(SHOT, "shot") X(JOINT, "joint") X(BREAK, "break")                  \
    X(CARGO, "cargo") X(RIDER, "rider") X(GEAR, "gear") X(WALKING, "walking")                      \
    X(SWIMMING, "swimming") X(FLOODING, "flooding") X(SENSOR, "sensor") X(RULES, "rules")          \
    X(THREADS, "threads") X(LOSS, "loss") X(STEERING, "steering") X(QUERY, "query")                \
    X(STOP, "stop") X(CRASH, "crash") X(ENERGY, "energy")
// clang-format on

#define AS_VERDICT(constant, name) constant,
#define AS_FEATURE(constant, name) FEATURE_##constant,
#define AS_NAME(constant, name) name,

typedef enum verdict { VERDICTS(AS_VERDICT) VERDICT_COUNT } verdict;
typedef enum feature { FEATURES(AS_FEATURE) FEATURE_COUNT } feature;

extern const char *const verdict_names[VERDICT_COUNT];

/* How much the checks judged, so that none can pass by judging nothing. */
typedef struct effort {
    uint64_t body_ticks;    /* of dynamic bodies */
    uint64_t budgeted;      /* those of them that had an energy budget */
    uint64_t pair_ticks;    /* of near pairs that were watched for passing through */
    uint64_t exact_claims;  /* of clients, that were held against the server's bits */
    uint64_t bodies_agreed; /* at the end */
    uint64_t answers;       /* to clients' queries, that were held against the server's own */
    uint64_t ticks_verified;
} effort;

typedef struct outcome {
    verdict verdict;
    char message[1024];
    uint64_t features; /* a bit for each */
    uint64_t commands; /* a bit for each kind that was carried out */
    effort effort;
    size_t most_bytes;
    double cpu_seconds;
} outcome;

/* trial.c: plays a session in a process of its own, which keeps its files in a new folder in
 * `scratch`. `patience` is in seconds of processor time. */
outcome session_try(const session *all, const char *scratch, unsigned patience);

/* shrink.c: drops and simplifies parts for as long as the session fails in the same way. */
void session_shrink(session *all, outcome *found, const char *scratch);

#endif
