/* What all the nodes of a cluster agree on: rights, who is connected where, and the values of the
 * world and of players. It is a pure function of the records in the commons' log. */
#ifndef SW_SERVER_COMMONS_AGREED_H
#define SW_SERVER_COMMONS_AGREED_H

#include "content/values.h"
#include "net/message.h"
#include "replay/rights/rights.h"

/* A client's time in the cluster, from its join to its leave, over any number of connections. */
typedef struct sw_visit {
    uint64_t client[2];
    sw_player_id player;
    sw_role role;
    uint32_t flags;            /* of its join */
    uint64_t node, connection; /* where it was last admitted */
    uint64_t announcer;        /* the node whose game heard it join, */
    uint32_t home;             /* and that one's territory, or 0 */
    uint32_t adrift;           /* this node's own count of seconds that it has had no connection */
    UT_hash_handle hh;
} sw_visit;

typedef enum sw_amendment_kind {
    SW_AMEND_CHANGE = 1,  /* to the rights, other than a join or a leave */
    SW_AMEND_TOKEN_GRANT, /* adds to a grant, but undoes no revocation */
    SW_AMEND_JOIN,        /* begins a visit, or brings it to another connection */
    SW_AMEND_LEAVE,       /* ends it, unless it has since gone to another */
    SW_AMEND_VALUES,
    SW_AMEND_SEED /* the first one names the cluster, and gives the values of the world file */
} sw_amendment_kind;

static inline bool sw_is_common_change(sw_rights_kind kind)
{
    return sw_rights_is_change(kind) && kind != SW_RIGHTS_JOINED && kind != SW_RIGHTS_LEFT;
}

/* One record. Each kind uses some of the members. */
typedef struct sw_amendment {
    sw_amendment_kind kind;
    uint64_t tick;
    sw_rights_entry entry;
    uint64_t connection; /* for a seed, the cluster's ID */
    uint64_t announcer;
    uint32_t home;
    sw_span values; /* an encoded `Values` */
} sw_amendment;

/* A change that has been agreed. A node that is its announcer tells the game of a join or leave. */
typedef struct sw_news {
    sw_rights_entry entry;
    uint64_t tick, announcer;
} sw_news;

typedef SW_LIST_OF(sw_news) sw_news_list;

/* Starts zeroed. */
typedef struct sw_agreed {
    uint64_t cluster; /* 0 until the seed */
    sw_rights rights;
    sw_visit *visits;
    uint64_t visits_serial; /* rises when a visit begins, moves or ends */
    sw_values values;
} sw_agreed;

void sw_agreed_free(sw_agreed *agreed);

/* NULL if the client is not in the cluster. */
sw_visit *sw_agreed_visit(const sw_agreed *agreed, const uint64_t client[2]);

/* A visit that this join would end, since a player has one connection; or NULL. */
sw_visit *sw_agreed_rival(const sw_agreed *agreed, const sw_rights_entry *join);

/* Fails if the client is kicked, or its token is another's. */
sw_status sw_agreed_judge(const sw_agreed *agreed, const sw_rights_entry *join, sw_error *error);

/* A visit's SW_RIGHTS_JOINED or SW_RIGHTS_LEFT, without its token. */
sw_rights_entry sw_visit_entry(const sw_visit *visit, sw_rights_kind kind, sw_status reason);

/* Carries out one that that node has proposed. `news` is added to. */
sw_status sw_agreed_apply(sw_agreed *agreed, uint64_t node, const sw_amendment *amendment,
                          sw_news_list *news, sw_error *error);

/* The visit that a join of that node begins. */
sw_visit sw_visit_of(uint64_t node, const sw_amendment *join);

/* Adds a copy. NULL if memory ran out. */
sw_visit *sw_agreed_add_visit(sw_agreed *agreed, const sw_visit *visit);

/* codec.c. What is read is untrusted. */
void sw_amendment_write(const sw_amendment *amendment, sw_writer *writer);
sw_status sw_amendment_read(sw_reader *reader, sw_amendment *amendment, sw_error *error);

/* The whole state, less the clients, tokens and players that `kept` has forgotten. That may be
 * NULL. Reading fills an empty state. */
void sw_agreed_write(const sw_agreed *agreed, const sw_rights *kept, sw_writer *writer);
sw_status sw_agreed_read(sw_agreed *agreed, sw_reader *reader, sw_error *error);

#endif
