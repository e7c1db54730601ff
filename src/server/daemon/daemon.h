/* What seawayd adds to a server: its options, its log and its supervisors. */
#ifndef SW_SERVER_DAEMON_DAEMON_H
#define SW_SERVER_DAEMON_DAEMON_H

#include "server/agones/agones.h"
#include "server/daemon/match.h"
#include "server/daemon/options.h"
#include "server/daemon/supervisor.h"

/* Starts zeroed but for the options. */
typedef struct sw_daemon {
    sw_daemon_options options;
    uint8_t key[SW_KEY_SIZE];
    bool has_key;
    sw_agones *agones;    /* NULL outside Agones */
    struct sw_node *node; /* NULL outside a cluster */
    sw_server *server;
    const sw_sim *sim; /* the server's, once it has started; it outlasts the server's last line */
    bool announced;
    uint64_t ticks_run;
    sw_supervisor supervisor;
    sw_match match;
} sw_daemon;

/* Loads or resumes the world and binds the sockets. Call sw_daemon_close even if it fails. A node
 * that is stopped as it joins has no server. */
sw_status sw_daemon_open(sw_daemon *daemon, sw_error *error);

/* Tells the user and the supervisors that it is ready, before its clock starts. */
sw_status sw_daemon_announce(sw_daemon *daemon, sw_error *error);

/* With --await-allocation: names the server by its options, and starts or resumes its recording. */
sw_status sw_daemon_begin_match(sw_daemon *daemon, const char *server_name, sw_error *error);

/* Starts the clock, and announces the daemon if that has not been done. */
sw_status sw_daemon_start(sw_daemon *daemon, sw_error *error);

/* Whether its node has gained or lost a territory. The second then serves the node's next
 * simulation, on the same addresses. */
bool sw_daemon_must_reopen(const sw_daemon *daemon);
sw_status sw_daemon_reopen(sw_daemon *daemon, sw_error *error);

/* False if the recording could not be finished, which it logs. */
bool sw_daemon_close(sw_daemon *daemon);

#endif
