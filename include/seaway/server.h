/* seawayd's server, inside a game's own process. Call it from one thread at a time. It installs no
 * signal handler, prints nothing and never exits, and a process may have several. */
#ifndef SEAWAY_SERVER_H
#define SEAWAY_SERVER_H

#include <seaway/client.h>
#include <seaway/record.h>

typedef struct sw_server sw_server;

typedef enum sw_log_level { SW_LOG_DEBUG, SW_LOG_INFO, SW_LOG_WARNING, SW_LOG_ERROR } sw_log_level;

/* What it points at need last only until sw_server_create returns. */
typedef struct sw_server_def {
    uint32_t size;
    uint32_t max_clients; /* at most 1,024, which is the default */

    /* Give one of these three. */
    const char *world;      /* a world file */
    sw_world *loaded_world; /* taken, even on failure */
    const char *resume;     /* a recording to go on from, and in, unless `record` names another */
    const sw_sim_def *sim;  /* NULL for the defaults */

    /* Give either or both. With neither, it listens on 127.0.0.1:7447. */
    const char *listen;                /* "HOST:PORT" for ENet; port 0 picks a free one */
    const sw_transport_def *transport; /* the game's own network */

    const char *http;   /* "HOST:PORT" for browsers, the inspector, health and metrics, or NULL */
    const uint8_t *key; /* SW_KEY_SIZE bytes: every client then needs a token. NULL for none */
    const char *match;  /* the name that tokens must have, or NULL */

    const char *record;             /* the file to record to, or NULL */
    const sw_record_def *recording; /* rotation and retention; NULL for the defaults */
    uint64_t from_tick;      /* with `resume` and `record`, where to branch; UINT64_MAX: the end */
    bool continue_recording; /* if `record` exists, resume it in place of the world */
    bool insecure;           /* allow an address other than loopback without a key */
    bool no_websocket;       /* take no clients at /connect on `http` */
    uint8_t reserved[5];

    /* The hooks may be NULL. They run on the caller's thread, inside a call of the server. */
    void *user;
    /* After each tick: the place to read its events and results, and to give commands. It may call
     * anything but update, service, tick and destroy. */
    void (*on_tick)(void *user, sw_server *server);
    /* `event` is a fixed identifier, such as "client_joined", and `text` is printable UTF-8. It
     * must not call the server. */
    void (*log)(void *user, sw_log_level level, const char *event, const char *text);

    const char *rules; /* a Lua script to run in place of the world's or the recording's, or NULL */

    /* With `resume`, the session's other files, in any order. A branch has the newest's rights. */
    const char *const *parts;
    size_t part_count;

    /* With `http`. Pages of these origins may join, beside its own: "https://example.com", or "*".
     */
    const char *const *origins;
    size_t origin_count;
    const char *static_folder; /* to serve under /play/, or NULL */
} sw_server_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_server_def_init(sw_server_def *def, uint32_t size);

static inline sw_server_def sw_server_def_default(void)
{
    sw_server_def def;
    sw_server_def_init(&def, sizeof def);
    return def;
}

/* Loads or resumes the world, listens, and starts recording. */
SW_API sw_status sw_server_create(const sw_server_def *def, sw_server **server, sw_error *error);

/* Finishes the recording, sends the replies that waited for it, tells every client SW_SHUTDOWN and
 * frees the server, which may be NULL. Fails if the recording could not be finished. */
SW_API sw_status sw_server_destroy(sw_server *server, sw_error *error);

/* Running. `now_ns` is of any clock that never runs backwards, and the first call starts the ticks.
 * Each fails only if a step does or memory runs out: destroy the server then. */

/* For a frame loop: answers what has arrived, and runs the ticks that are due, a quarter of a
 * second's worth at most. */
SW_API sw_status sw_server_update(sw_server *server, uint64_t now_ns, sw_error *error);

/* For a game that owns the tick: the first only answers, and the second runs one tick at once.
 * Clients expect ticks at the world's rate. */
SW_API sw_status sw_server_service(sw_server *server, uint64_t now_ns, sw_error *error);
SW_API sw_status sw_server_tick(sw_server *server, uint64_t now_ns, sw_error *error);

/* To sleep until there is work: when the next tick is due, and a descriptor that is readable when
 * a client has sent something by ENet or a WebSocket, or -1. Only poll it. */
SW_API uint64_t sw_server_deadline(const sw_server *server);
SW_API int sw_server_socket(const sw_server *server);

/* "HOST:PORT" as bound, or NULL if it does not listen. */
SW_API const char *sw_server_address(const sw_server *server);
SW_API const char *sw_server_http_address(const sw_server *server);

/* For a `transport`: what the game's network reports. The work is done by the next update, service
 * or tick. */

/* Call it before the peer's first packet. `peer` is any number that no other connection has. A
 * server without a key admits the peer with at most `role`, as `player`, or with 0 as a guest. With
 * a key, the peer's token alone decides. */
SW_API sw_status sw_server_connected(sw_server *server, uint64_t peer, sw_role role,
                                     sw_player_id player, sw_error *error);

/* Copies a packet of either kind. These two pass over an unknown peer, and a NULL server. */
SW_API void sw_server_received(sw_server *server, uint64_t peer, const void *bytes, size_t size);

/* Call it whichever side closed the connection. */
SW_API void sw_server_lost(sw_server *server, uint64_t peer);

/* The game's side. It has an admin's rights, and no rate limit. */

/* For the functions of sim.h that read. It lasts as long as the server. */
SW_API const sw_sim *sw_server_sim(const sw_server *server);

/* Queues a command, in the name of the player that its `source` names, if any. With SW_DURABLE in
 * `flags` its result waits until it is safe in the recording. `ticket` may be NULL. */
SW_API sw_status sw_server_command(sw_server *server, const sw_command *command, uint32_t flags,
                                   uint64_t *ticket, sw_error *error);

/* The results that the last tick brought, until the next. Each of the game's commands gets one. */
SW_API const sw_result *sw_server_results(const sw_server *server, size_t *count);

/* Answers at once, as a client would be answered. SW_WHEN_SEEN and SW_WHEN_CLAIMED need `player`.
 * The answers last until the next query or tick. After a failure, the reply has none. */
SW_API sw_status sw_server_query(sw_server *server, const sw_query *query, sw_reply *reply,
                                 sw_error *error);

/* The last tick's joins, departures and messages as they came, and then the simulation's events.
 * They last until the next tick. */
SW_API const sw_event *sw_server_events(const sw_server *server, size_t *count);

/* Sends to a player, a team or all, by the next flush of the socket. To the game, it becomes an
 * event of the next tick. */
SW_API sw_status sw_server_send(sw_server *server, const sw_game_message *message, sw_error *error);

/* As sw_client_grant and sw_client_kick. They take effect at once, and are recorded with the next
 * tick. */
SW_API sw_status sw_server_grant(sw_server *server, sw_player_id player, sw_body_id body,
                                 uint32_t rights, sw_error *error);
SW_API sw_status sw_server_kick(sw_server *server, sw_player_id player, sw_error *error);

/* As sw_client_set_sight and sw_client_hide, and likewise at once. */
SW_API sw_status sw_server_set_sight(sw_server *server, sw_player_id player, const double at[3],
                                     double range, sw_error *error);
SW_API sw_status sw_server_hide(sw_server *server, sw_player_id player, sw_body_id body,
                                bool hidden, sw_error *error);

/* Reads the rules' file again, and starts it afresh. If it does not load, the old rules go on. */
SW_API sw_status sw_server_reload_rules(sw_server *server, sw_error *error);

/* Why the rules have ended the match, or NULL. They then hear no more. Run on for a second, so that
 * their last messages arrive, and destroy the server, which tells its clients SW_MATCH_ENDED. */
SW_API const char *sw_server_match_end(const sw_server *server);

/* One for each connection, until the next call of this. */
SW_API const sw_client_info *sw_server_players(sw_server *server, size_t *count);

/* Totals since the server was created. SW_QUERY_STATUS has the present state. */
typedef struct sw_server_totals {
    uint64_t ticks, late_ticks;
    uint64_t busy_ns;    /* spent in ticks, without `on_tick` */
    uint64_t slipped_ns; /* that the ticks fell too far behind to catch up */
    uint64_t joins;
    uint64_t commands, queries; /* of clients */
    uint64_t refusals;          /* of connections, packets and requests */
    uint64_t bytes_sent, bytes_received;
    uint64_t prediction_mismatches, late_controls;
    uint64_t recorded_bytes, recorder_failures;
    uint64_t reserved[10];
} sw_server_totals;

SW_API void sw_server_read_totals(const sw_server *server, sw_server_totals *totals);

#endif
