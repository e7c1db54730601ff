/* What the parts of the server's core share. server.c takes each message to the part for it. */
#ifndef SW_SERVER_CORE_CORE_H
#define SW_SERVER_CORE_CORE_H

#include <zstd.h>

#include "kernel/error.h"
#include "net/query_codec.h"
#include "net/rates.h"
#include "net/settled.h"
#include "net/ticket.h"
#include "net/transport.h"
#include "server/core/allowance.h"
#include "server/core/ledger.h"
#include "server/core/server.h"
#include "server/replication/replication.h"
#include "sim/access.h"
#include "sim/support/clock.h"

#define SW_TIMED_SECONDS 10
#define SW_OPEN_BATCHES 64

typedef enum sw_feed_stage {
    SW_FEED_OFF,
    SW_FEED_CATALOG,
    SW_FEED_WAITING, /* for the client's Want */
    SW_FEED_LOADING,
    SW_FEED_LIVE
} sw_feed_stage;

/* How far a client is through the world's log of items. */
typedef struct sw_feed {
    sw_feed_stage stage;
    size_t catalog_count;
    uint8_t *wanted; /* a bit for each item of the catalog */
    size_t item;     /* the next to list or send */
    size_t offset;   /* into that item, its length prefix included */
} sw_feed;

/* One connection. Once its link is trusted, it has been admitted. */
typedef struct sw_session {
    sw_link *link;
    size_t index; /* in the server's list */
    bool dismissed;
    sw_ticket ticket;
    sw_visit *visit;
    sw_role role;
    sw_player_id player;
    sw_allowance messages, work;
    uint32_t commands_waiting;
    uint64_t next_notice_ns;
    /* The times of its rewind queries that may go on in another message, oldest first. */
    sw_time batches[SW_OPEN_BATCHES];
    size_t batch_count;

    sw_writer parts; /* what has come of a message that is sent in parts */
    sw_feed feed;
    bool wants_bodies, ready;
    sw_view_options view_options;
    sw_view *view;
    sw_body_id
        helms[SW_MAX_STEERED]; /* an admin's: the bodies that it steered last, newest first */
    uint64_t marked_ns;
    size_t snapshot_size;
    uint8_t packet[SW_SETTLED_SIZE + SW_MAX_DATAGRAM]; /* room for a mark, then the snapshot */
} sw_session;

/* A command whose sender has yet to hear what became of it. */
typedef struct sw_errand {
    uint64_t ticket;
    sw_session *session; /* NULL once there is nothing more to say */
    uint64_t request;
    bool durable;       /* the sender asked for that */
    bool timeline;      /* its result tells of a timeline entry */
    uint64_t done_tick; /* 0 until it has been carried out */
    sw_pb_Result result;
} sw_errand;

/* What clients may know until the step to `tick` is durable. */
typedef struct sw_hold {
    uint64_t tick;
    sw_settled mark;
} sw_hold;

typedef struct sw_player_grants sw_player_grants;

struct sw_server {
    sw_server_def def;
    uint8_t key[SW_KEY_SIZE];
    sw_sim *sim;
    const sw_world *world;
    uint32_t tick_rate;
    uint64_t epoch;
    sw_server_time now;
    sw_transport *transport;
    sw_address_text address;
    sw_replicator *replicator;

    sw_session **sessions;
    size_t session_count;
    sw_ledger ledger;
    sw_player_grants *grants;

    sw_errand *errands; /* by rising ticket */
    size_t errand_count, errand_capacity;
    bool recording;
    uint64_t durable_tick;

    sw_settled latest, announced;
    uint64_t announced_bytes;
    sw_hold *holds;
    size_t hold_count, hold_capacity;
    ZSTD_CCtx *compressor;
    int64_t feed_budget; /* bytes left in this tick */
    size_t feed_turn;
    bool feeding; /* some client may be owed content */

    int64_t query_budget_ns;                            /* left in this tick, for all clients */
    float tick_ms[SW_TIMED_SECONDS * SW_MAX_TICK_RATE]; /* a ring */
    uint64_t ticks_timed, late_ticks;
    sw_server_stats stats;
    uint64_t next_log_ns[SW_STATUS_LIMIT];

    sw_writer message;
    double *numbers; /* room for any query */
    void *scratch;   /* SW_SCRATCH_BYTES */
};

/* Enough for the answers to any query, or a block of content and its compressed form. */
#define SW_SCRATCH_BYTES (SW_MAX_QUERY_POINTS * sizeof(sw_sample))

/* session.c */
void sw_server_log(const sw_server *server, sw_log_level level, const char *event,
                   const char *format, ...) SW_PRINTF(4, 5);
void sw_server_count_refusal(sw_server *server, const ENetAddress *from, sw_status status,
                             const char *why);
void sw_session_open(sw_server *server, sw_link *link);
void sw_session_add_counts(const sw_session *session, sw_server_stats *stats);
void sw_session_close(sw_server *server, sw_session *session, sw_status reason);
void sw_session_send(sw_server *server, sw_session *session, uint64_t request, uint32_t tag,
                     const pb_msgdesc_t *fields, const void *body);
/* With no request, it is a notice about an input, and few of those are sent. */
void sw_session_refuse(sw_server *server, sw_session *session, uint64_t request,
                       const sw_error *error);
void sw_session_dismiss(sw_server *server, sw_session *session, const sw_error *error);
sw_status sw_session_need_admin(const sw_session *session, const char *deed, sw_error *error);

/* admission.c */
sw_status sw_admission_hello(sw_server *server, sw_session *session, sw_span body, sw_error *error);

/* grants.c */
sw_status sw_grants_request(sw_server *server, sw_session *session, const sw_message *message,
                            sw_error *error);
void sw_grants_from_token(sw_server *server, const sw_session *session);
void sw_grants_announce(sw_server *server, sw_session *session); /* to the client and its view */
bool sw_grants_allow_steering(const sw_server *server, sw_player_id player, sw_body_id body);
sw_status sw_grants_check_steering(const sw_server *server, const sw_session *session,
                                   sw_body_id body, sw_error *error);
void sw_grants_prune(sw_server *server);
void sw_grants_free(sw_server *server);

/* commands.c */
sw_status sw_commands_request(sw_server *server, sw_session *session, const sw_message *message,
                              sw_error *error);
sw_status sw_commands_steer(sw_server *server, sw_session *session, const sw_control_change *change,
                            sw_error *error);
bool sw_commands_collect(sw_server *server); /* after a step; true if a reply awaits the recorder */
void sw_commands_reply(sw_server *server);
void sw_commands_forget(sw_server *server, const sw_session *session);

/* queries.c */
sw_status sw_queries_request(sw_server *server, sw_session *session, const sw_message *message,
                             sw_error *error);
void sw_queries_new_tick(sw_server *server);

/* reports.c: the queries about bodies, joints and the server itself. */
sw_status sw_report(const sw_server *server, const sw_query *query, uint64_t cursor,
                    sw_answer *answer, sw_error *error);

/* feed.c */
bool sw_feed_note_step(sw_server *server); /* true if a new entry awaits the recorder */
void sw_feed_announce(sw_server *server);
void sw_feed_start(sw_server *server, sw_session *session);
sw_status sw_feed_want(sw_server *server, sw_session *session, sw_span body, sw_error *error);
void sw_feed_send(sw_server *server);

/* parts.c */
sw_status sw_parts_take(sw_server *server, sw_session *session, const sw_message *message,
                        sw_error *error);

/* triangles.c */
sw_status sw_triangles_request(sw_server *server, sw_session *session, const sw_message *message,
                               sw_error *error);

/* snapshots.c */
sw_status sw_snapshots_start(sw_server *server, sw_session *session, sw_error *error);
sw_status sw_snapshots_input(sw_server *server, sw_session *session, sw_span bytes,
                             sw_error *error);
void sw_snapshots_send(sw_server *server);

#endif
