/* Seeded worlds with every kind of water and change, crowded into 300 x 300 m. */
#ifndef SW_TESTS_KERNEL_WATER_RANDOM_WORLD_H
#define SW_TESTS_KERNEL_WATER_RANDOM_WORLD_H

#include "tests/kernel/water/support.h"

#define RANDOM_EXTENT 150.0
#define RANDOM_TICKS 3000

enum {
    /* Only what blends: levels near the sea's, no islands, boxes or waterfalls, nothing sudden. */
    WORLD_SMOOTH = 1,
    WORLD_REVERSED = 2 /* the same world, with its lists in the opposite order */
};

sw_world *random_world(uint64_t seed, unsigned options);

/* A change that starts at `tick`; it may be one that the limits refuse. */
sw_change random_change(sw_random *random, uint64_t tick);

#endif
