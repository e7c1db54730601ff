/* The latest tick's time and metrics, for other threads: /healthz, /readyz and /metrics
 * answer from it, and so notice a tick that has stopped. */
#ifndef SW_SERVER_HOST_HEALTH_H
#define SW_SERVER_HOST_HEALTH_H

#include <pthread.h>
#include <stdatomic.h>

#include "program/http.h"
#include "server/host/metrics.h"

#define SW_STALL_NS (3 * SW_SECOND_NS)

/* Starts zeroed but for the lock. */
typedef struct sw_health {
    _Atomic uint64_t tick_end_ns; /* when the last tick ended */
    atomic_bool serving;
    atomic_bool cut_off;  /* a node that cannot serve clients */
    pthread_mutex_t lock; /* guards the metrics */
    sw_metrics metrics;
    uint64_t (*log_lines_dropped)(void); /* may be NULL */
} sw_health;

void sw_health_publish(sw_health *health, const sw_metrics *metrics, uint64_t now_ns);

static inline bool sw_is_stalled(uint64_t tick_end_ns)
{
    return sw_now_ns() > tick_end_ns + SW_STALL_NS;
}

sw_status sw_health_add_routes(sw_health *health, sw_http *http, sw_error *error);

#endif
