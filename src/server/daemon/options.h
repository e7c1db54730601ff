/* seawayd's command line. */
#ifndef SW_SERVER_DAEMON_OPTIONS_H
#define SW_SERVER_DAEMON_OPTIONS_H

#include "program/log.h"
#include "server/cluster/nats.h"
#include "server/host/advertise.h"

#define SW_MAX_ORIGINS 64

/* EX_TEMPFAIL: the start failed for a cause that may pass, so a supervisor should try again. */
#define SW_EXIT_TRY_AGAIN 75

typedef struct sw_cluster_options {
    sw_nats_def nats; /* its `urls` are NULL outside a cluster */
    char node[SW_NAME_SIZE];
    const char *holds, *removes;
    double lease, border;
    sw_advertised advertised;
} sw_cluster_options;

typedef struct sw_daemon_options {
    sw_server_def server; /* without what it would point at here */
    const char *key_file;
    const char *origins[SW_MAX_ORIGINS];
    char match[SW_NAME_SIZE];
    bool await_allocation;
    uint32_t empty_seconds; /* UINT32_MAX if it is not given */
    uint64_t ticks;         /* UINT64_MAX for no end */
    sw_sim_def sim;
    sw_record_def recorder;
    sw_cluster_options cluster;
    sw_log_level log_level;
    bool log_json;
    bool no_agones;
} sw_daemon_options;

/* Ends the program on a mistake, and after --help. */
sw_daemon_options sw_daemon_options_parse(int argc, char **argv);

#endif
