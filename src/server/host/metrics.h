/* What a server measures, and its form for Prometheus. */
#ifndef SW_SERVER_HOST_METRICS_H
#define SW_SERVER_HOST_METRICS_H

#include <seaway/record.h>
#include <stdio.h>

#include "server/cluster/node.h"
#include "server/core/server.h"
#include "server/host/pace.h"
#include "sim/access.h"

enum { SW_TICK_BUCKETS = 12 };

/* A node's. */
typedef struct sw_cluster_metrics {
    char node[SW_NAME_SIZE]; /* "" outside a cluster */
    char holds[SW_NAME_SIZE];
    sw_node_state state;
    sw_share_counts counts;
    sw_node_stats stats;
    uint32_t nodes, standbys, territories, vacant;
} sw_cluster_metrics;

typedef struct sw_metrics {
    uint64_t tick;
    sw_pace pace;
    sw_sim_stats sim;
    sw_server_stats server;
    sw_cluster_metrics cluster;
    bool recording, recorder_healthy;
    sw_recorder_health recorder;

    uint64_t log_lines_dropped;
    uint64_t ticks_timed, busy_ns;
    uint64_t buckets[SW_TICK_BUCKETS]; /* of ticks that took at most each bound */
    uint64_t phase_ns[SW_PHASE_COUNT];
} sw_metrics;

/* Adds the tick whose phases are in `sim` to the totals. */
void sw_metrics_add_tick(sw_metrics *metrics, uint64_t busy_ns);

/* The text exposition format, version 0.0.4. */
void sw_metrics_print(const sw_metrics *metrics, FILE *to);

#endif
