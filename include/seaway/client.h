/* A client of a Seaway server, for an engine's frame loop. It starts no thread, reads no clock and
 * never waits. Call it from one thread at a time. */
#ifndef SEAWAY_CLIENT_H
#define SEAWAY_CLIENT_H

#include <seaway/message.h>
#include <seaway/query.h>
#include <seaway/replica.h>
#include <seaway/transport.h>
#include <seaway/world.h>

/* One connection to a server, and all that has come by it. */
typedef struct sw_client sw_client;

/* How much of the world a client follows. Commands and queries work with each. */
typedef enum sw_follow {
    SW_FOLLOW_NOTHING,
    SW_FOLLOW_WATER, /* content and the timeline, for local queries */
    SW_FOLLOW_BODIES /* those, and a replica of the bodies in view */
} sw_follow;

/* Whose values a client is sent, of those whose audience it is in. */
typedef enum sw_value_scope {
    SW_VALUES_AUTO, /* those in view if it follows bodies and the server has values; else none */
    SW_VALUES_NONE,
    SW_VALUES_IN_VIEW, /* the world's, every player's, and those of the bodies in view */
    SW_VALUES_ALL      /* every body's too; admins only */
} sw_value_scope;

/* How a client joins. By default it joins 127.0.0.1:7447 with the highest role that it is allowed,
 * follows bodies, times out after 5 s, and reconnects. */
typedef struct sw_client_def {
    uint32_t size;
    sw_follow follow;
    const char *server;  /* "HOST:PORT", IPv4 */
    const char *token;   /* NULL for a server without a key */
    sw_role role;        /* the highest that it wants; it gets no more than it is allowed */
    sw_player_id player; /* believed only from loopback, by a server without a key */
    uint32_t timeout_ms; /* of silence, after which the connection counts as lost */
    bool reconnect;      /* once it has joined, keep trying to join again after a loss */

    /* For SW_FOLLOW_BODIES; 0 means the server's default. */
    bool plain;             /* take snapshots of poses, and predict nothing */
    double radius;          /* of interest, in metres */
    uint32_t budget;        /* for snapshots, in bits a second */
    uint32_t max_predicted; /* bodies that this client steps itself */

    sw_value_scope values;
    const sw_transport_def *transport; /* the game's own network, in place of `server`; or NULL */
} sw_client_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_client_def_init(sw_client_def *def, uint32_t size);

/* An sw_client_def with every member at its default. Start from this. */
static inline sw_client_def sw_client_def_default(void)
{
    sw_client_def def;
    sw_client_def_init(&def, sizeof def);
    return def;
}

/* Makes a client, which starts to connect at its first update. Free it with sw_client_destroy. A
 * host that is not a number is looked up here, which is the one call that may wait. Fails with
 * SW_UNREACHABLE if that host is unknown. */
SW_API sw_status sw_client_create(const sw_client_def *def, sw_client **client, sw_error *error);

/* Tells the server that the client is leaving, and frees it with its replica and its world. It does
 * nothing for NULL. */
SW_API void sw_client_destroy(sw_client *client);

/* Copies a token to use for later reconnections. A client that is closed tries again with it. */
SW_API sw_status sw_client_set_token(sw_client *client, const char *token, sw_error *error);

/* Receives, advances the replica and sends. Call it in each frame. `now_ns` is in nanoseconds, of
 * any clock that never runs backwards. Once the client is closed it fails with the reason, such as
 * SW_UNREACHABLE, SW_TOKEN_EXPIRED or SW_KICKED. */
SW_API sw_status sw_client_update(sw_client *client, uint64_t now_ns, sw_error *error);

/* The UDP socket, for a program that sleeps until it is readable. It never changes. It is -1 with a
 * `transport`. On Windows, cast it to SOCKET. */
SW_API int sw_client_socket(const sw_client *client);

/* For a client with a `transport`: copies a packet that has arrived, reliable or not, for the next
 * update. It does nothing for a NULL client. */
SW_API void sw_client_received(sw_client *client, const void *bytes, size_t size);

/* For a client with a `transport`: tells it that the game's connection has ended. It does nothing
 * for a NULL client. */
SW_API void sw_client_lost(sw_client *client);

/* How far a client has come in joining. */
typedef enum sw_client_state {
    SW_CLIENT_CONNECTING, /* for the first time, or again */
    SW_CLIENT_LOADING,    /* admitted, and receiving content */
    SW_CLIENT_JOINED,
    SW_CLIENT_CLOSED /* refused, or lost for good */
} sw_client_state;

/* A client's connection. What the server tells is 0 until it has admitted the client. */
typedef struct sw_connection {
    sw_client_state state;
    sw_status last_loss; /* why the last connection or attempt ended; SW_OK if none has */
    sw_role role;
    uint32_t joins; /* how many times it has joined */
    sw_player_id player;
    uint64_t epoch; /* changes when the server is started again */
    uint32_t tick_rate;
    uint32_t revision; /* the server's simulation revision */
    uint32_t round_trip_ms;
    float loaded;                        /* the share of the content that has arrived */
    uint64_t bytes_sent, bytes_received; /* with UDP and IP headers */
    uint32_t reserved[8];
} sw_connection;

/* Fills `connection` as of the last update. */
SW_API void sw_client_connection(const sw_client *client, sw_connection *connection);

/* The server's world, for local queries; NULL until the client first joins. The client owns it, and
 * may replace it in an update, so ask again after each. */
SW_API const sw_world *sw_client_world(const sw_client *client);

/* The client's replica, which lasts as long as the client. NULL unless it follows bodies. */
SW_API sw_replica *sw_client_replica(sw_client *client);

/* The bodies that this client was given to steer. The array lasts until the next update. */
SW_API const sw_body_id *sw_client_steerable(const sw_client *client, size_t *count);

/* Values. A client that follows bodies shows a change once the render time reaches it, with the
 * events of its tick. While it reconnects it keeps what it had. Text lasts until the next update.
 */

/* Whether the values that there were when it joined have all arrived on this connection. */
SW_API bool sw_client_values_ready(const sw_client *client);

/* Reads the value of that name on the body or player `id`, or with 0 on the world. It returns false
 * if the client has none, which then reads as 0, false and "". */
SW_API bool sw_client_value(const sw_client *client, sw_holder_kind holder, uint64_t id,
                            const char *name, sw_value *value);

/* Walks a holder's values in order of name: start with *cursor at 0, and call until it returns
 * false. `id` may be SW_EVERY_HOLDER. */
SW_API bool sw_client_next_value(const sw_client *client, sw_holder_kind holder, uint64_t id,
                                 size_t *cursor, sw_value *value);

/* The values that the last update changed, in order. One that was removed or withdrawn has
 * SW_VALUE_NONE. The array lasts until the next update. */
SW_API const sw_value *sw_client_value_changes(const sw_client *client, size_t *count);

/* Requests. Each is copied, and is sent by the next update, or once the client is admitted. It gets
 * exactly one reply, from sw_client_next_reply, which repeats the number that `ticket` received;
 * `ticket` may be NULL.
 *
 * The call itself fails if the client is closed, or with SW_LIMIT if too many replies have not been
 * taken. All else is told by the reply: SW_FORBIDDEN if the client's role does not allow it, and
 * SW_VERSION if the server is too old for it. If the connection is lost first, the reply says so,
 * and a command may or may not have been carried out. */

/* Bits of a command's `flags`. */
enum {
    SW_DURABLE = 1,  /* reply only once the command is safe in the server's recording */
    SW_AS_PLAYER = 2 /* give it in the name of the player that `source` names; admins only */
};

/* Gives the server a command. The reply comes after its tick. A player may give only the controls
 * and channels of the bodies that it steers. Without SW_AS_PLAYER, the server fills in `source`. */
SW_API sw_status sw_client_command(sw_client *client, const sw_command *command, uint32_t flags,
                                   uint64_t *ticket, sw_error *error);

/* Asks the server a question. The reply has the answers. */
SW_API sw_status sw_client_query(sw_client *client, const sw_query *query, uint64_t *ticket,
                                 sw_error *error);

/* Bits of the `rights` of a grant. */
enum { SW_GRANT_STEER = 1, SW_GRANT_SEE = 2 /* it is in view at any distance */ };

/* Sets the rights that a player, connected or not, has over a body. 0 takes them all back, and no
 * token gives them again. Admins only. A server that records replies once the change is durable. */
SW_API sw_status sw_client_grant(sw_client *client, sw_player_id player, sw_body_id body,
                                 uint32_t rights, uint64_t *ticket, sw_error *error);

/* Sets where a player may see. A player sees only within a range of the bodies that it steers, or
 * with none, of the origin. `range` is in metres, or 0 for the world's `sight`. `at` is a point
 * that it sees around too, in place of the origin, or NULL for none. Admins only. A server that
 * records replies once the change is durable. */
SW_API sw_status sw_client_set_sight(sw_client *client, sw_player_id player, const double at[3],
                                     double range, uint64_t *ticket, sw_error *error);

/* Hides a body from a player, with what rides on it, rests on it or is fixed to it; or stops hiding
 * it. Admins only. A server that records replies once the change is durable. */
SW_API sw_status sw_client_hide(sw_client *client, sw_player_id player, sw_body_id body,
                                bool hidden, uint64_t *ticket, sw_error *error);

/* Ends a player's connections with SW_KICKED, withdraws the tokens that it has joined with, and
 * takes its bodies. Admins only. A server that records replies once the change is durable. */
SW_API sw_status sw_client_kick(sw_client *client, sw_player_id player, uint64_t *ticket,
                                sw_error *error);

/* Sends a message, stamped with the render time. The reply comes once the game has it, or once it
 * is on its way to players. Fails with SW_LIMIT for more than SW_MAX_MESSAGE_DATA.
 *
 * An unreliable one gets no reply and ticket 0, and is lost unless the client is connected. For one
 * of those, the call itself may fail with SW_RATE_LIMITED, SW_BACKLOG or SW_VERSION. */
SW_API sw_status sw_client_send(sw_client *client, const sw_game_message *message, uint64_t *ticket,
                                sw_error *error);

/* What became of a request. */
typedef struct sw_reply {
    uint64_t ticket;
    sw_time time;        /* when a command took effect, or what a query was answered for */
    uint64_t id;         /* the body, joint or content that a command made */
    const void *answers; /* a query's, of the type that its kind names */
    size_t count;        /* of answers */
    bool provisional;    /* `time` is not settled, so the answers may yet change */
    uint8_t reserved[15];
    sw_error error; /* status SW_OK if all went well */
} sw_reply;

/* Takes the oldest reply, or returns false if there is none. Its answers last until another is
 * taken. A reply with ticket 0 is a refusal of the replica's controls, or tells of dropped
 * messages. Replies pile up until they are taken. */
SW_API bool sw_client_next_reply(sw_client *client, sw_reply *reply);

/* The name of a water that an answer has mentioned, or NULL: for a client that has no world. It
 * lasts until the next update. */
SW_API const char *sw_client_water_name(const sw_client *client, sw_water_id water);

/* Takes the oldest message that the game has sent to this client, or returns false if there is
 * none. It is an SW_EVENT_MESSAGE, whose tick was then the server's latest. Its detail lasts until
 * another is taken. */
SW_API bool sw_client_next_message(sw_client *client, sw_event *message);

/* The feed: every event of the whole world, in order and once each, for a game's own server. The
 * events in a player's view come from sw_replica_events. */

/* The bit that stands for an sw_event_kind in sw_client_subscribe. */
#define SW_EVENT_BIT(kind) (UINT64_C(1) << (kind))

/* Starts the feed at `from`, or with NULL at the next tick. It has the kinds whose SW_EVENT_BIT is
 * in `kinds`, or with 0 all. SW_EVENT_GAP and SW_EVENT_VOID always come. The feed goes on by itself
 * after a reconnection. Another call replaces it, and drops the events that are not yet taken.
 *
 * Fails with SW_FORBIDDEN for all but admins, and with SW_VERSION if the server is too old. If the
 * client has yet to be admitted, that closes it then. */
SW_API sw_status sw_client_subscribe(sw_client *client, uint64_t kinds, const sw_feed_cursor *from,
                                     sw_error *error);

/* Takes the feed's oldest event, or returns false if there is none. Its detail lasts until another
 * is taken. The server holds back what this client is not ready for. */
SW_API bool sw_client_next_feed_event(sw_client *client, sw_event *event);

/* The place in the feed after all that has been taken, to store and subscribe from later. Its epoch
 * is 0 until the feed has begun. */
SW_API void sw_client_feed_cursor(const sw_client *client, sw_feed_cursor *cursor);

#endif
