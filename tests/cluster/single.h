/* A fleet's world as one process steps it, to hold each node's own bodies against. */
#ifndef SW_TESTS_CLUSTER_SINGLE_H
#define SW_TESTS_CLUSTER_SINGLE_H

#include "tests/cluster/rig.h"
#include "tests/sim/scene.h"

#define EAST                                                                                       \
    "regions: [{name: east, min: [0, -500, -5000], max: [5000, 500, 5000]},"                       \
    " {name: dock, min: [-90, -9, 4000], max: [-80, 9, 4010]}]\n"
#define LAUNCH                                                                                     \
    "launch: {shapes: [{box: [6, 1.2, 2.2]}], mass: 2500, center_of_mass: [0, -0.4, 0],"           \
    " propellers: [{at: [-2.8, -0.7, 0], power: 60000}]}"

typedef struct single_process {
    uint64_t last_tick;
    uint32_t slots;
    sw_body_state *states; /* by tick and slot */
    /* Of all the steps that nodes have taken, for the scene's bodies that they held. */
    uint64_t compared, unequal;
    double furthest;
} single_process;

/* Steps the world for so long, and compares from now on. It takes the fleet's `stepped` and `user`.
 */
single_process *single_process_follow(test_fleet *fleet, double seconds);
void single_process_compare(single_process *single, const sw_sim *sim);
void single_process_free(single_process *single);

/* The scene's body of that name. */
sw_body_id scene_body(const test_fleet *fleet, const char *name);

#endif
