/* The server's core: a simulation, and the clients connected to it. It has no loop and reads no
 * clock, so server/host and the tests' virtual network drive it alike. The game's side of
 * <seaway/server.h> works on a bare core too. */
#ifndef SW_SERVER_CORE_SERVER_H
#define SW_SERVER_CORE_SERVER_H

#include <seaway/server.h>

#include "net/transport.h"
#include "program/log_sink.h"
#include "rules/rules.h"

typedef struct sw_server_time {
    uint64_t ns;           /* of a clock that never runs backwards */
    uint64_t unix_seconds; /* only for the expiry of tokens */
} sw_server_time;

/* What the recorder has made safe. */
typedef struct sw_durability {
    bool has_recorder;
    bool recording; /* and healthy */
    uint64_t tick;  /* the last that would survive a crash */
} sw_durability;

typedef struct sw_core_def {
    const sw_transport_def *transport; /* the game's own, or NULL */
    const char *listen;                /* "HOST:PORT" for ENet, or NULL; port 0 picks a free one */
    const uint8_t *key;                /* SW_KEY_SIZE bytes, copied; NULL for none */
    const char *match;                 /* the name that tokens must have, copied; NULL for none */
    bool insecure;                     /* allows an address other than loopback without a key */
    bool websocket;                    /* takes sockets by sw_server_take_websocket */
    uint32_t max_clients;              /* 0 means SW_MAX_CLIENTS */

    struct sw_node *node; /* borrowed, for a server in a cluster, whose simulation is the node's */

    /* Nanoseconds, only to time large queries. With NULL, their estimates stand. */
    uint64_t (*stopwatch)(void);

    sw_log_sink log; /* of joins, departures, commands and some refusals */
    void *user;
    /* If set, called after a step on whose durability a reply, a welcome or a timeline entry waits.
     */
    void (*flush_recorder)(void *user);
} sw_core_def;

/* Starts listening. `sim` is borrowed, and from now on only sw_core_tick steps it. A bad or
 * unsafe address fails with SW_INVALID, and one that is busy or not yet there with SW_UNREACHABLE.
 */
sw_status sw_core_create(sw_sim *sim, const sw_core_def *def, sw_server **server, sw_error *error);

/* Call once, before the first service or tick. The server takes over the rights that the recorder
 * has from a resume, and has its own recorded. Stop the recorder before the server is destroyed. */
void sw_server_record_rights(sw_server *server, sw_recorder *recorder);

/* Loads that script, or with NULL the world's, if it has one. It starts before the next step. */
sw_status sw_server_load_rules(sw_server *server, const char *path, sw_error *error);

/* For a genuine token that is shown elsewhere than in a join: fails if it is for another match, or
 * was withdrawn. */
sw_status sw_server_check_token(const sw_server *server, const char *token, sw_error *error);

/* What the holder of a player's token may see, until the next call, service or tick. */
const struct sw_sight *sw_server_sight_of(sw_server *server, const char *token);

/* Any thread may call this, if the def has `websocket`. `fd` is a socket whose opening handshake is
 * done, or -1. If `refusal` is not NULL, it is counted, and the socket is closed with it. */
void sw_server_take_websocket(sw_server *server, int fd, const sw_address *from,
                              const sw_error *refusal);

/* The narrowest audience of a body's values that includes the holder of a token of that role. */
sw_audience sw_server_audience_of(sw_server *server, const char *token, sw_role role,
                                  sw_body_id body);

/* Names the match, and ends the connections whose tokens are not for it. */
void sw_server_name_match(sw_server *server, const char name[SW_NAME_SIZE]);

/* One for each connection, until the next call of this. */
const sw_client_info *sw_server_clients(sw_server *server, size_t *count);

/* Fills up to SW_MAX_CLIENTS entries, one for each connection that has the role of a player. */
size_t sw_server_list_players(const sw_server *server, sw_player_id *players);

/* As the rules' end_match. Call it after sw_server_load_rules. */
void sw_server_end_match(sw_server *server, const char *reason);

/* Tells every client SW_SHUTDOWN or SW_MATCH_ENDED, after any replies that are due, and closes the
 * socket. */
void sw_core_destroy(sw_server *server);

/* For a node that is to be drained: it takes no more clients, and tells those that can to move.
 * Go on ticking for as long as it has any of those, or for a few seconds. */
void sw_server_shed_clients(sw_server *server);
bool sw_server_has_clients_to_shed(const sw_server *server);

/* Those who are connected now; see session.h. */
const struct sw_sessions *sw_server_sessions(const sw_server *server);

/* Call when the socket is readable: takes a bounded number of datagrams and answers them. */
void sw_core_service(sw_server *server, sw_server_time now);

/* Services the socket, steps the simulation and sends what is due. It fails only if the step does.
 * The step's events are the caller's to log. */
sw_status sw_core_tick(sw_server *server, sw_server_time now, sw_error *error);

/* Call before each tick while recording. `tick` is the last that would survive a crash. While the
 * recorder is `healthy`, durable replies and new timeline entries wait for it. */
void sw_server_set_durable(sw_server *server, bool healthy, uint64_t tick);

/* Call after each tick, for status queries: how long it took, and whether it began late. */
void sw_server_report_tick(sw_server *server, uint64_t busy_ns, bool late);

/* Above every sw_status. */
#define SW_STATUS_LIMIT 64

typedef struct sw_feed_stats {
    uint64_t readers, bytes, capacity;
    uint64_t oldest_tick;  /* whose events the backlog has all of */
    uint64_t unsent_bytes; /* of the backlog, for the reader that is furthest behind */
    uint64_t events, gaps; /* totals */
} sw_feed_stats;

/* Of a server in a cluster. All but the first are totals. */
typedef struct sw_routing_stats {
    uint64_t waiting, forwarded, failed; /* commands and messages for other nodes */
    uint64_t gathered;                   /* queries */
} sw_routing_stats;

/* All but `clients`, `websocket` and `feed` are totals. */
typedef struct sw_server_stats {
    uint32_t clients;
    uint64_t joins;
    uint64_t clients_moved_in, clients_moved_out;
    sw_traffic traffic;
    sw_websocket_stats websocket;
    sw_rules_stats rules;
    uint64_t commands, queries, queries_delayed;
    uint64_t messages_received, messages_sent;
    sw_feed_stats feed;
    sw_routing_stats routing;
    uint64_t prediction_mismatches, late_controls, events_unsent;
    uint64_t refusals[SW_STATUS_LIMIT]; /* of connections, datagrams and requests, by sw_status */
} sw_server_stats;

sw_server_stats sw_server_statistics(const sw_server *server);

#endif
