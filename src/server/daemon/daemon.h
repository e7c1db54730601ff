/* What seawayd adds to a server: its options, its log and its supervisors. */
#ifndef SW_SERVER_DAEMON_DAEMON_H
#define SW_SERVER_DAEMON_DAEMON_H

#include "server/daemon/options.h"
#include "server/daemon/supervisor.h"

/* Starts zeroed but for the options. */
typedef struct sw_daemon {
    sw_daemon_options options;
    uint16_t agones_port;
    sw_server *server;
    const sw_sim *sim; /* the server's, once it has started; it outlasts the server's last line */
    uint64_t ticks_run;
    sw_supervisor supervisor;
} sw_daemon;

/* Loads or resumes the world and binds the sockets. Call sw_daemon_close even if it fails. */
sw_status sw_daemon_open(sw_daemon *daemon, sw_error *error);

/* Starts the clock, and tells the user and the supervisors that it is ready. */
sw_status sw_daemon_start(sw_daemon *daemon, sw_error *error);

void sw_daemon_close(sw_daemon *daemon);

#endif
