/* Clients in a cluster. A join holds once the commons have agreed to it, so that one token admits
 * one client everywhere. The game hears of a visit's start and end, and of nothing between. */
#ifndef SW_SERVER_CORE_VISITS_H
#define SW_SERVER_CORE_VISITS_H

#include <seaway/server.h>

#include "kernel/keymap.h"
#include "net/message.h"
#include "net/snapshot/limits.h"
#include "replay/rights/entry.h"
#include "server/cluster/node.h"

struct sw_session;

typedef enum sw_visitor_stage {
    SW_VISITOR_HERE,      /* also any session outside a cluster */
    SW_VISITOR_JOINING,   /* its join is proposed */
    SW_VISITOR_ARRIVING,  /* it is admitted, but another node still has it */
    SW_VISITOR_DEPARTING, /* it has gone to another node, */
    SW_VISITOR_DEPARTED   /* and has been told so; it only waits for replies */
} sw_visitor_stage;

typedef struct sw_recent_body {
    sw_body_id id;
    uint64_t tick;
} sw_recent_body;

/* A session's part. Starts zeroed. */
typedef struct sw_visitor {
    sw_visitor_stage stage;
    uint64_t stage_tick;
    uint64_t connection; /* random; 0 outside a cluster */
    uint64_t batch;      /* that has its join */
    sw_rights_entry join;
    sw_pb_Hello *hello; /* while it is joining */

    /* Kept by moves.c. */
    bool can_move;
    uint64_t nodes_hash;                    /* of those that it was told of */
    sw_recent_body steered[SW_MAX_STEERED]; /* by its inputs, newest first */
    uint64_t away_tick;                     /* since when its boat is on another node, or 0 */
    uint64_t offer_tick;                    /* it is told to move no sooner than this */
    uint32_t offers;

    /* Kept by mirror_wants.c. */
    bool withheld; /* it is sent no bodies or values until its mirrors have had time to come */
    uint64_t wanted_tick, opens_tick;
} sw_visitor;

/* Starts zeroed. */
typedef struct sw_visits {
    uint32_t joining;
    uint64_t reviewed_serial;
    uint64_t woke_ns;             /* when the server was last served after a standstill */
    sw_keymap present;            /* scratch: the players who have a visit */
    bool shedding;                /* it takes no client, and sends away those that can move */
    uint64_t moves_in, moves_out; /* totals */
} sw_visits;

/* Takes a hello whose client has passed this node's own checks, and is to be that player. */
sw_status sw_visits_hello(sw_server *server, struct sw_session *session, const sw_pb_Hello *hello,
                          const sw_rights_entry *join, sw_error *error);

/* Proposes that the client's visit is on this connection. */
void sw_visits_claim(sw_server *server, struct sw_session *session);

/* Call before the server's time is set to this. */
void sw_visits_note_time(sw_server *server, uint64_t now_ns);

/* An admitted session has ended. */
void sw_visits_leave(sw_server *server, struct sw_session *session, sw_status reason);

/* Call in each tick, after the news. */
void sw_visits_update(sw_server *server);

/* mirror_wants.c: asks for the bodies that clients see. Call after the snapshots are sent. */
void sw_want_mirrors(sw_server *server);

#endif
