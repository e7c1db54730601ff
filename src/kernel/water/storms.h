/* The storms of one water: discs that travel, in which its waves are higher. */
#ifndef SW_KERNEL_WATER_STORMS_H
#define SW_KERNEL_WATER_STORMS_H

#include "kernel/sort.h"
#include "kernel/water/common.h"
#include "kernel/water/gain.h"

typedef struct sw_storm {
    uint64_t tick;
    double duration, ramp;     /* in ticks */
    double at[2], velocity[2]; /* in metres, and metres a tick */
    double radius, gain;
} sw_storm;

/* Storms that follow one another, so that one binary search finds the one at any time. */
typedef SW_LIST_OF(sw_storm) sw_storm_series;

typedef SW_LIST_OF(sw_storm_series) sw_storms;

sw_status sw_storms_add(sw_storms *storms, const sw_storm *storm, sw_error *error);
void sw_storms_free(sw_storms *storms);

/* Writes those that blow at `time`, and gives their number. */
uint32_t sw_storms_at(const sw_storms *storms, sw_time time, sw_disc discs[SW_MAX_STORMS_AT_ONCE]);

#endif
