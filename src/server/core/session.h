/* The connections that a server has, and how it replies to them. */
#ifndef SW_SERVER_CORE_SESSION_H
#define SW_SERVER_CORE_SESSION_H

#include "kernel/list.h"
#include "net/link.h"
#include "net/settled.h"
#include "server/core/claims.h"
#include "server/core/hitch.h"
#include "server/core/identities.h"
#include "server/core/journal.h"
#include "server/core/logger.h"
#include "server/core/rate_limit.h"
#include "server/core/visits.h"
#include "server/replication/value_view.h"

#define SW_OPEN_BATCHES 64

/* How far a client is through the world's log of items. */
typedef struct sw_upload {
    enum {
        SW_UPLOAD_OFF,
        SW_UPLOAD_CATALOG,
        SW_UPLOAD_WAITING, /* for the client's Want */
        SW_UPLOAD_LOADING,
        SW_UPLOAD_LIVE
    } stage;
    size_t catalog_count;
    uint8_t *wanted; /* a bit for each item of the catalog */
    size_t item;     /* the next to list or send */
    size_t offset;   /* bytes into that item, its length prefix included */
} sw_upload;

/* How far a client is through the feed. */
typedef struct sw_feed_reader {
    bool subscribed;
    bool placed; /* `offset` has been found for `place`, whose epoch then no longer counts */
    uint32_t subscription;
    uint64_t kinds;
    sw_feed_cursor place; /* after all that it has been sent */
    uint64_t offset;      /* in the backlog */
    int64_t credit;       /* bytes */
    uint64_t sent_ns;
} sw_feed_reader;

/* A client's part of the queue of queries. */
typedef struct sw_queued_queries {
    int64_t turn; /* of the last that it added */
    size_t count, bytes;
} sw_queued_queries;

/* One connection. It has an identity from when it is admitted until it has left. */
typedef struct sw_session {
    /* Each tick reads this much of every session, so it lies together. */
    struct sw_sessions *all;
    sw_link *link;
    sw_sight *sight; /* NULL if it sees all. sights.c keeps it up to date. */
    sw_view *view;   /* kept by snapshots.c, as the next four are */
    uint64_t settled_sent_ns;
    uint32_t snapshot_size, snapshot_room;
    bool ready;
    bool has_values_to_send; /* kept by value_updates.c, as the next two are */
    sw_pb_Hello_Values wants_values;
    sw_value_view *values;
    sw_rate_limit messages, game_messages;
    sw_rate_limit work; /* of its queries, in estimated ns */

    size_t index; /* in `all` */
    bool kicked;
    uint64_t next_notice_ns;

    /* Set by admission.c. */
    sw_ticket ticket;
    sw_identity *identity;
    sw_role role;
    sw_player_id player;
    uint64_t welcome_tick;  /* if not 0, its welcome waits for this tick to be durable */
    uint64_t welcome_by_ns; /* but no longer than this */
    bool wants_content, wants_bodies, takes_messages;
    sw_view_options view_options;

    /* Kept by commands.c and parts.c. */
    uint32_t commands_waiting;
    sw_body_id steered[SW_MAX_STEERED]; /* an admin's: those that it steered last, newest first */
    sw_writer parts;                    /* what has come of a command that is sent in parts */

    bool has_streamed; /* kept by streams.c */

    /* Kept by queries.c. A batch is a rewind query that may go on in another message. */
    sw_time batches[SW_OPEN_BATCHES]; /* oldest first */
    size_t batch_count;
    sw_queued_queries queued_queries;

    sw_early_requests early; /* kept by hitch.c */

    sw_upload upload;    /* kept by uploads.c */
    sw_feed_reader feed; /* by feed.c */
    sw_claims claims;    /* by claims.c */
    sw_visitor visitor;  /* by visits.c, in a cluster */

    /* Kept by messages.c. */
    SW_LIST_OF(uint64_t) unanswered; /* requests whose reply waits for the next tick */

    /* Kept by value_updates.c. */
    bool wants_one_holder;
    sw_holder_key holder;

    /* Kept by snapshots.c. */
    uint8_t packet[SW_SETTLED_SIZE + SW_MAX_DATAGRAM]; /* an sw_settled, then the snapshot */
} sw_session;

/* Starts zeroed but for the logger. */
typedef struct sw_sessions {
    sw_logger *logger;
    sw_server_time now; /* of the service or tick under way */
    sw_hitch hitch;
    sw_relayed_claims relayed;
    SW_LIST_OF(sw_session *) list;
    uint32_t admitted;
    bool any_early, any_unanswered;            /* so that a tick need not look at each for these */
    uint64_t messages_received, messages_sent; /* the game's: totals */
    sw_writer message, datagram;               /* scratch */
    sw_journal journal; /* in which their joins, departures and messages go */
} sw_sessions;

static inline bool sw_session_is_welcomed(const sw_session *session)
{
    return session->identity && session->welcome_tick == 0;
}

/* Sets the link's `user`, or ends the link if memory ran out. */
void sw_session_open(sw_sessions *sessions, sw_link *link);

/* From now on it gets only replies. */
void sw_session_stop_sending(sw_session *session);

/* If it was admitted, it must have left. */
void sw_session_close(sw_session *session, sw_status reason);

/* Closes those that are left. */
void sw_sessions_free(sw_sessions *sessions);

/* `request` is the ID of the message that this answers, or 0. */
void sw_session_send(sw_session *session, uint64_t request, uint32_t tag,
                     const pb_msgdesc_t *fields, const void *body);

/* With no request, it is a notice about an input, and one a second is sent at most. */
void sw_session_refuse(sw_session *session, uint64_t request, const sw_error *error);

/* Tells the client why, and ends its link. */
void sw_session_kick(sw_session *session, const sw_error *error);

/* `action` completes "only an admin may". */
sw_status sw_session_need_admin(const sw_session *session, const char *action, sw_error *error);

#endif
