/* All that surrounds a server's core: its simulation, recorder, clock, metrics and HTTP. It has no
 * loop, so seawayd and a game drive it alike, by <seaway/server.h>. */
#ifndef SW_SERVER_HOST_HOST_H
#define SW_SERVER_HOST_HOST_H

#include "inspector/inspector.h"
#include "program/memory_guard.h"
#include "server/cluster/node.h"
#include "server/host/advertise.h"
#include "server/host/connect.h"
#include "server/host/health.h"

/* What was not asked for stays NULL. */
typedef struct sw_host {
    sw_log_sink log;
    void (*on_tick)(void *user, sw_server *server); /* with the log's `user` */
    uint8_t key[SW_KEY_SIZE];
    char *title;   /* of the inspector's page */
    sw_node *node; /* borrowed */
    sw_sim *sim;
    sw_recorder *recorder;
    sw_server *server;
    sw_http *http;
    sw_connect_route connect;
    char *static_folder;
    sw_inspector *inspector;
    sw_memory_guard memory;
    sw_metrics metrics;
    sw_health health;

    bool idle;       /* it waits for a match, and has run no tick */
    bool started;    /* the ticks have their origin */
    bool running;    /* a call of update, service or tick is under way */
    uint64_t now_ns; /* the caller's latest */
    sw_error failure;
    uint64_t slip_logged_at_ns, slip_logged_ns;
    uint64_t http_served_at; /* in ticks run */
} sw_host;

/* What only seawayd needs. Each may be NULL. */
typedef struct sw_host_hooks {
    void (*before_recording)(void); /* from then on there may be a file to finish */
    uint64_t (*log_lines_dropped)(void);
    sw_node *node; /* which has a next simulation to serve, and decides when it steps */
    sw_advertised advertised;
} sw_host_hooks;

/* sw_server_create is these two. Nothing is served over HTTP until the second. */
sw_status sw_host_open(const sw_server_def *def, const sw_host_hooks *hooks, sw_server **server,
                       sw_error *error);
sw_status sw_host_start(sw_server *server, sw_error *error);

/* For a server that waits for its match, before any service or tick: keeps it healthy, and answers
 * HTTP. */
void sw_host_idle(sw_server *server);

/* Starts a new recording, before any service or tick. */
sw_status sw_host_record(sw_server *server, const char *path, const sw_record_def *def,
                         sw_error *error);

/* As of the last tick. */
const sw_metrics *sw_host_metrics(const sw_server *server);

/* Readable while an HTTP request waits for sw_host_serve_http; -1 without HTTP. */
int sw_host_http_fd(const sw_server *server);

/* Serves requests that read the simulation. False if they must wait until the next tick has run. */
bool sw_host_serve_http(sw_server *server, uint64_t now_ns);

/* Carries out what the rules have given since the last tick, if a recording or a cluster can keep
 * it. The server must not tick again. */
void sw_host_close_books(sw_server *server);

/* Brings the metrics up to date. */
void sw_host_measure(sw_host *host);

/* recording.c: tells the core what is durable, and the log what has changed. */
void sw_host_watch_recorder(sw_host *host);
sw_status sw_host_stop_recorder(sw_host *host, sw_error *error);

#endif
