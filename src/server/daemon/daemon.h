/* Everything that one seawayd holds, and its work at each tick. */
#ifndef SW_SERVER_DAEMON_DAEMON_H
#define SW_SERVER_DAEMON_DAEMON_H

#include "inspector/inspector.h"
#include "program/memory_guard.h"
#include "server/daemon/options.h"
#include "server/daemon/supervisor.h"

/* Starts zeroed but for the options. What was not asked for stays NULL. */
typedef struct sw_daemon {
    sw_daemon_options options;
    uint8_t key[SW_KEY_SIZE];
    uint16_t agones_port;
    sw_sim *sim;
    sw_recorder *recorder;
    sw_server *server;
    sw_http *http;
    sw_inspector *inspector;
    sw_memory_guard memory;
    sw_metrics metrics;
    sw_health health;
    sw_supervisor supervisor;
    uint64_t slip_logged_at_ns, slip_logged_ns;
} sw_daemon;

/* Loads or resumes the world and binds the sockets. Call sw_daemon_close even if it fails. */
sw_status sw_daemon_open(sw_daemon *daemon, sw_error *error);

/* Starts the clock, and tells the user and the supervisors that it is ready. */
sw_status sw_daemon_start(sw_daemon *daemon, sw_error *error);

/* Answers what has arrived. */
void sw_daemon_service(sw_daemon *daemon);

/* Runs the tick that is due. After a failure, call only sw_daemon_close. */
sw_status sw_daemon_tick(sw_daemon *daemon, sw_error *error);

void sw_daemon_close(sw_daemon *daemon);

#endif
