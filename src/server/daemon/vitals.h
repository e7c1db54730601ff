/* The tick's latest report of itself, for other threads: /healthz, /readyz, /metrics and the
 * supervisors all answer from it, and so notice a tick that has stopped. */
#ifndef SW_SERVER_DAEMON_VITALS_H
#define SW_SERVER_DAEMON_VITALS_H

#include <pthread.h>
#include <stdatomic.h>

#include "program/http.h"
#include "server/daemon/metrics.h"

#define SW_STALL_NS (3 * SW_SECOND_NS)

typedef struct sw_vitals {
    _Atomic uint64_t beat_ns; /* when the last tick ended */
    atomic_bool serving;
    pthread_mutex_t lock; /* guards the metrics */
    sw_metrics metrics;
} sw_vitals;

void sw_vitals_init(sw_vitals *vitals);

void sw_vitals_publish(sw_vitals *vitals, const sw_metrics *metrics, uint64_t now_ns);

bool sw_vitals_is_stalled(const sw_vitals *vitals);

sw_status sw_vitals_add_routes(sw_vitals *vitals, sw_http *http, sw_error *error);

#endif
