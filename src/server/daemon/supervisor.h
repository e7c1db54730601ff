/* Telling systemd that the daemon is ready, alive and stopping. A thread of its own does
 * it, so that it cannot delay a tick, and it falls silent while the tick is stalled. */
#ifndef SW_SERVER_DAEMON_SUPERVISOR_H
#define SW_SERVER_DAEMON_SUPERVISOR_H

#include "server/host/health.h"

/* Starts zeroed. */
typedef struct sw_supervisor {
    _Atomic uint64_t tick_end_ns; /* kept by the daemon; 0 until the start */
    int period_ms;
    int stop_fd;
    pthread_t thread;
    bool running;
} sw_supervisor;

/* Reports ready. Outside systemd it does nothing. */
sw_status sw_supervisor_start(sw_supervisor *supervisor, sw_error *error);

/* Call first when stopping. */
void sw_supervisor_announce_stop(const sw_supervisor *supervisor);

void sw_supervisor_stop(sw_supervisor *supervisor);

#endif
