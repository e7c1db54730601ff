/* The last minute of a server's load, in half seconds, for the page's graphs. */
#ifndef SW_INSPECTOR_LOAD_HISTORY_H
#define SW_INSPECTOR_LOAD_HISTORY_H

#include "inspector/inspector.h"

#define SW_LOAD_POINTS 120

/* Starts zeroed. */
typedef struct sw_load_history {
    /* A ring. Each point is the mean and worst ms a tick, and bytes a second out and in. */
    float points[SW_LOAD_POINTS][4];
    uint64_t point_count;
    uint32_t clients;

    /* The point that is being gathered. */
    uint32_t ticks;
    uint64_t total_ns, worst_ns;
    uint64_t sent_before, received_before;
} sw_load_history;

void sw_load_history_add(sw_load_history *history, const sw_inspector_load *load,
                         uint32_t tick_rate);

/* A count, then the points from the oldest. */
void sw_load_history_write(const sw_load_history *history, sw_writer *packet);

#endif
