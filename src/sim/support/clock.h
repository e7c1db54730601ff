/* Wall time, for pacing and statistics. No result may depend on it. */
#ifndef SW_SIM_SUPPORT_CLOCK_H
#define SW_SIM_SUPPORT_CLOCK_H

#include <stdint.h>
#include <time.h>

#define SW_SECOND_NS 1000000000ULL

/* CLOCK_MONOTONIC. */
static inline uint64_t sw_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SW_SECOND_NS + (uint64_t)now.tv_nsec;
}

#endif
