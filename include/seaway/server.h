/* seawayd's server, inside a game's own process. Call it from one thread at a time. It installs no
 * signal handler, prints nothing and never exits, and a process may have several. */
#ifndef SEAWAY_SERVER_H
#define SEAWAY_SERVER_H

#include <seaway/client.h>
#include <seaway/record.h>

/* A simulation, its recorder and rules, and the clients connected to it. */
typedef struct sw_server sw_server;

/* How much a line of the log matters. */
typedef enum sw_log_level { SW_LOG_DEBUG, SW_LOG_INFO, SW_LOG_WARNING, SW_LOG_ERROR } sw_log_level;

/* What a server serves, and how. What it points at need last only until sw_server_create returns,
 * but for `user`. A path or an option that is NULL is not used. */
typedef struct sw_server_def {
    uint32_t size;
    uint32_t max_clients; /* at most 1,024, which is the default */

    /* What it starts from: give one of these three. */
    const char *world;      /* a world file */
    sw_world *loaded_world; /* taken, even on failure */
    const char *resume;     /* a recording to go on from, and in, unless `record` names another */

    const sw_sim_def *sim; /* NULL for the defaults */
    const char *rules;     /* a Lua script to run in place of the world's or the recording's */

    /* How clients come: give either or both. With neither, it listens on 127.0.0.1:7447. */
    const char *listen;                /* "HOST:PORT" for ENet; port 0 picks a free one */
    const sw_transport_def *transport; /* the game's own network */

    const uint8_t *key; /* SW_KEY_SIZE bytes: every client then needs a token */
    const char *match;  /* with `key`, the name that tokens must have */

    const char *http;          /* "HOST:PORT" for browsers, the inspector, health and metrics */
    const char *static_folder; /* to serve there, under /play/ */
    /* Pages of these origins may join there, beside its own: "https://example.com", or "*". */
    const char *const *origins;
    size_t origin_count;

    const char *record;             /* the file to record to */
    const sw_record_def *recording; /* rotation and retention; NULL for the defaults */
    /* With `resume`, the session's other files, in any order. A branch has the newest's rights. */
    const char *const *parts;
    size_t part_count;
    /* SW_LAST_TICK, the default; or the tick of `resume` at which to branch into `record`. */
    uint64_t from_tick;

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
} sw_server_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_server_def_init(sw_server_def *def, uint32_t size);

/* An sw_server_def with every member at its default. Start from this. */
static inline sw_server_def sw_server_def_default(void)
{
    sw_server_def def;
    sw_server_def_init(&def, sizeof def);
    return def;
}

/* Loads or resumes the world, listens, and starts recording. Free the server with
 * sw_server_destroy. Fails as sw_world_load, sw_sim_resume and sw_recorder_start do, and with
 * SW_UNREACHABLE if `listen` is in use. */
SW_API sw_status sw_server_create(const sw_server_def *def, sw_server **server, sw_error *error);

/* Finishes the recording, sends the replies that waited for it, tells every client SW_SHUTDOWN and
 * frees the server, which may be NULL. Fails if the recording could not be finished. */
SW_API sw_status sw_server_destroy(sw_server *server, sw_error *error);

/* Running. `now_ns` is in nanoseconds, of any clock that never runs backwards, and the first call
 * starts the ticks. Each fails only if a step does or memory runs out: destroy the server then. */

/* For a frame loop: answers what has arrived, and runs the ticks that are due, a quarter of a
 * second's worth at most. */
SW_API sw_status sw_server_update(sw_server *server, uint64_t now_ns, sw_error *error);

/* For a game that owns the tick: answers what has arrived, and runs no tick. */
SW_API sw_status sw_server_service(sw_server *server, uint64_t now_ns, sw_error *error);

/* For a game that owns the tick: answers what has arrived, and runs one tick at once. Clients
 * expect ticks at the world's rate. */
SW_API sw_status sw_server_tick(sw_server *server, uint64_t now_ns, sw_error *error);

/* When the next tick is due, on the clock of `now_ns`. A loop may sleep until then, or until
 * sw_server_socket is readable. */
SW_API uint64_t sw_server_deadline(const sw_server *server);

/* A descriptor that is readable when a client has sent something by ENet or a WebSocket, or -1 if
 * the server has neither. It is the server's: only poll it. */
SW_API int sw_server_socket(const sw_server *server);

/* "HOST:PORT" as it was bound for `listen` and for `http`, or NULL for one that the server does not
 * have. The text lasts as long as the server. */
SW_API const char *sw_server_address(const sw_server *server);
SW_API const char *sw_server_http_address(const sw_server *server);

/* For a `transport`: what the game's network reports. The work is done by the next update, service
 * or tick. */

/* Tells of a new connection, before its first packet. `peer` is any number that no other connection
 * has. A server without a key admits the peer with at most `role`, as `player`, or with 0 as a
 * guest. With a key, the peer's token alone decides. Fails with SW_EXISTS if that peer is
 * connected, and with SW_SERVER_FULL. */
SW_API sw_status sw_server_connected(sw_server *server, uint64_t peer, sw_role role,
                                     sw_player_id player, sw_error *error);

/* Copies a packet that has arrived, reliable or not. It does nothing for an unknown peer or a NULL
 * server. */
SW_API void sw_server_received(sw_server *server, uint64_t peer, const void *bytes, size_t size);

/* Tells that a connection has ended, whichever side closed it. It does nothing for an unknown peer
 * or a NULL server. */
SW_API void sw_server_lost(sw_server *server, uint64_t peer);

/* The game's side. It has an admin's rights, and no rate limit. */

/* The server's simulation, for the functions of sim.h that read. It lasts as long as the server. */
SW_API const sw_sim *sw_server_sim(const sw_server *server);

/* Copies a command, and queues it for its tick. If its `source` is not 0, it is in that player's
 * name, with or without SW_AS_PLAYER. `ticket`, which may be NULL, receives a number that reappears
 * in sw_server_results. Fails as sw_sim_command does.
 *
 * With SW_DURABLE in `flags`, its result waits until it is safe in the recording. That fails with
 * SW_NOT_READY if the server is not recording. */
SW_API sw_status sw_server_command(sw_server *server, const sw_command *command, uint32_t flags,
                                   uint64_t *ticket, sw_error *error);

/* The results that the last tick brought. Each of the game's commands gets one. The array lasts
 * until the next tick. */
SW_API const sw_result *sw_server_results(const sw_server *server, size_t *count);

/* Answers a query at once, as a client would be answered. SW_WHEN_SEEN and SW_WHEN_CLAIMED need
 * `player`. The answers last until the next query or tick. After a failure, the reply has none.
 * Fails with SW_OUT_OF_WINDOW for a time that is not kept or a claim that is not believed, and with
 * SW_NOT_READY for a claim of a tick that is still to come. */
SW_API sw_status sw_server_query(sw_server *server, const sw_query *query, sw_reply *reply,
                                 sw_error *error);

/* The last tick's joins, departures and messages as they came, and then the simulation's events.
 * They last until the next tick. */
SW_API const sw_event *sw_server_events(const sw_server *server, size_t *count);

/* Sends a message to a player, a team or all, by the next update, service or tick. One to the game
 * becomes an event of the next tick. Fails with SW_LIMIT for more than SW_MAX_MESSAGE_DATA. For one
 * player, it fails with SW_NOT_FOUND if that is not connected, SW_BACKLOG if much is on its way
 * there, and SW_VERSION if its client is too old. */
SW_API sw_status sw_server_send(sw_server *server, const sw_game_message *message, sw_error *error);

/* Sets the rights that a player has over a body, as sw_client_grant does. It takes effect at once,
 * and is recorded with the next tick. */
SW_API sw_status sw_server_grant(sw_server *server, sw_player_id player, sw_body_id body,
                                 uint32_t rights, sw_error *error);

/* Removes a player, as sw_client_kick does. It takes effect at once, and is recorded with the next
 * tick. Fails with SW_NOT_FOUND if the server knows no such player. */
SW_API sw_status sw_server_kick(sw_server *server, sw_player_id player, sw_error *error);

/* Sets where a player may see, as sw_client_set_sight does. It takes effect at once, and is
 * recorded with the next tick. */
SW_API sw_status sw_server_set_sight(sw_server *server, sw_player_id player, const double at[3],
                                     double range, sw_error *error);

/* Hides a body from a player or stops hiding it, as sw_client_hide does. It takes effect at once,
 * and is recorded with the next tick. Fails with SW_LIMIT if too many are hidden from that
 * player. */
SW_API sw_status sw_server_hide(sw_server *server, sw_player_id player, sw_body_id body,
                                bool hidden, sw_error *error);

/* Reads the rules' file again, and starts it afresh. If it does not load, this fails with its file
 * and line, and the old rules go on. Fails with SW_NOT_FOUND if the server has no rules. */
SW_API sw_status sw_server_reload_rules(sw_server *server, sw_error *error);

/* Why the rules have ended the match, or NULL while it goes on. They then hear no more. Run on for
 * a second, so that their last messages arrive, and destroy the server, which tells its clients
 * SW_MATCH_ENDED. The text lasts as long as the server. */
SW_API const char *sw_server_match_end(const sw_server *server);

/* Totals since the server was created. SW_QUERY_STATUS has the present state, and SW_QUERY_CLIENTS
 * each connection. */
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

/* Fills `totals`. */
SW_API void sw_server_read_totals(const sw_server *server, sw_server_totals *totals);

#endif
