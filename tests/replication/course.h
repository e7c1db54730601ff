/* A player's boat that is driven at something, over the poor link, for tests and benchmarks. */
#ifndef SW_TESTS_REPLICATION_COURSE_H
#define SW_TESTS_REPLICATION_COURSE_H

#include "kernel/geometry/frame.h"
#include "tests/replication/helm.h"

/* A world in a 1 m sea or in calm. Its models are the boats `box` and `vee`, which is a mesh, and
 * `pier`, `basin`, `barge`, `crate` and `drum`. `more` may go on with them. Its files are written
 * to `folder`, whose name ends in a slash. */
witness *course_create(const char *folder, bool waves, uint64_t seed, const char *more, ...)
    __attribute__((format(printf, 4, 5)));

/* Each stands 30 m along x. The beach comes out of the water there, rising 1 in 8. */
#define COURSE_PIER "{name: pier, model: pier, at: [35, 0, 0], motion: %s}"
#define COURSE_BASIN "{name: pier, model: basin, motion: %s}"
#define COURSE_BEACH "terrain: {heightmap: beach.r16, min: [-34, -8, -200], max: [94, 8, 200]}\n"

/* How far the furthest corner of a boat in that pose lies along a direction. */
double course_reach(bool vee, sw_frame pose, sw_v3 direction);

sw_frame course_drawn(const helmsman *h, const char *name);

/* How far from the server's pose a prediction was, once the server has come to its tick. Starts
 * zeroed. */
typedef struct course_hindsight {
    sw_drawn_body predicted[32];
    int count;
    double worst;
} course_hindsight;

void course_look_back(course_hindsight *log, const helmsman *h, sw_drawn_body drawn);

#endif
