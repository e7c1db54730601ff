/* A seeded generator with the same sequence everywhere: SplitMix64 (Steele, Lea and Flood, 2014).
 */
#ifndef SW_KERNEL_RANDOM_H
#define SW_KERNEL_RANDOM_H

#include <stdint.h>

typedef struct sw_random {
    uint64_t state; /* any seed */
} sw_random;

static inline uint64_t sw_random_next(sw_random *random)
{
    uint64_t z = random->state += 0x9E3779B97F4A7C15ULL;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
    return z ^ z >> 31;
}

/* Uniform in [low, high). */
static inline double sw_random_between(sw_random *random, double low, double high)
{
    return low + (high - low) * ((double)(sw_random_next(random) >> 11) * 0x1p-53);
}

/* Uniform in 0 to count - 1. */
static inline uint32_t sw_random_below(sw_random *random, uint32_t count)
{
    return (uint32_t)((sw_random_next(random) >> 32) * count >> 32);
}

#endif
