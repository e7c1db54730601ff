/* What the metrics and the inspector show of a cluster. */
#ifndef SW_SERVER_HOST_CLUSTER_VIEW_H
#define SW_SERVER_HOST_CLUSTER_VIEW_H

#include <jansson.h>

#include "server/host/metrics.h"

/* Mirrors no longer count among its bodies. */
void sw_measure_cluster(const sw_node *node, const sw_sim *sim, sw_metrics *metrics);

/* As `Cluster` in web/packets.js. */
json_t *sw_describe_cluster(const sw_node *node);

#endif
