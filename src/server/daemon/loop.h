/* The event loop: the tick's timer, the socket, waiting HTTP requests and signals. */
#ifndef SW_SERVER_DAEMON_LOOP_H
#define SW_SERVER_DAEMON_LOOP_H

#include "server/daemon/daemon.h"

/* Starts an open daemon and runs it until a signal, its last tick or a failed step. From then on
 * SIGINT and SIGTERM are only noted, so that a second one cannot cut the recording short. */
sw_status sw_loop_run(sw_daemon *daemon, sw_error *error);

#endif
