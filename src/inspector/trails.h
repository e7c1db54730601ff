/* The last few seconds' splashes and wakes, which the page draws as foam. */
#ifndef SW_INSPECTOR_TRAILS_H
#define SW_INSPECTOR_TRAILS_H

#include <seaway/sim.h>

#include "kernel/bytes.h"

#define SW_TRAIL_SECONDS 6 /* as in web/glsl/foam.glsl */
#define SW_TRAIL_POINTS 1024

typedef struct sw_trail_point {
    uint64_t tick;
    double at[2];
    float radius, speed;
} sw_trail_point;

/* A ring. Starts zeroed, and is emptied by zeroing `count`. */
typedef struct sw_trails {
    sw_trail_point points[SW_TRAIL_POINTS];
    uint64_t count;
} sw_trails;

/* Keeps those of the last step's events, or of the first of them if there are very many. */
void sw_trails_add(sw_trails *trails, const sw_sim *sim);

/* A count, then each point that is recent at `tick`: x, z, radius, speed and age in seconds. */
void sw_trails_write(const sw_trails *trails, uint64_t tick, uint32_t tick_rate, sw_writer *packet);

#endif
