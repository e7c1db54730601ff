/* The table of queries, and the schemas of their answers. */
#ifndef SW_KERNEL_TABLES_QUERIES_H
#define SW_KERNEL_TABLES_QUERIES_H

#include <seaway/query.h>

#include "kernel/bounds.h"
#include "kernel/tables/schema.h"

#define SW_MAX_QUERY_RAYS 64
#define SW_MAX_QUERY_BODIES 512
#define SW_MAX_QUERY_NUMBERS (3 * SW_MAX_QUERY_POINTS)

typedef enum sw_query_scope {
    SW_SCOPE_WATER,  /* the water and the terrain, at any time */
    SW_SCOPE_REWIND, /* bodies too, within the rewind window */
    SW_SCOPE_REPORT  /* the server's present state */
} sw_query_scope;

typedef struct sw_query_type {
    const char *name;
    sw_query_scope scope;
    size_t numbers;          /* in one item; 0 for a kind that takes no items */
    size_t most;             /* items, and answers, in one message */
    const sw_schema *answer; /* of one */
    /* The field of `Answer` that holds whole answers. With 0, each of their fields is a column. */
    uint32_t tag;
    int64_t cost_ns; /* of each answer, or of a whole report, on a slow machine */
    uint32_t since;  /* the minor version of the protocol that brought it */
    bool admin_only;
    sw_verb verb;     /* none if `seaway ctl` does more than print the answers */
    sw_field subject; /* the member of sw_query that the verb's word sets, if any */
} sw_query_type;

/* NULL if there is no such kind. */
const sw_query_type *sw_query_type_of(sw_query_kind kind);

/* The same, with an error. */
sw_status sw_query_type_need(sw_query_kind kind, const sw_query_type **type, sw_error *error);

/* Whether it has any number of answers, which come a page at a time. */
static inline bool sw_query_lists(const sw_query_type *type)
{
    return type->numbers == 0 && type->most > 1;
}

/* Whether its time must lie in the rewind window, as must any that a body is inspected at. */
static inline bool sw_query_rewinds(const sw_query *query)
{
    return query->kind == SW_QUERY_BODY
               ? query->when != SW_WHEN_LATEST || query->ago != 0 || query->time.fraction != 0
               : sw_query_type_of(query->kind)->scope == SW_SCOPE_REWIND;
}

/* What a server needs to answer it. */
sw_requirement sw_query_requirement(const sw_query *query);

/* The answers to a query, or one page of them. */
typedef struct sw_answer {
    sw_query_kind kind;
    sw_time time;
    bool provisional;
    uint64_t next; /* the cursor of a list's next page, or 0 */
    void *items;
    size_t count;
    sw_hit_detail *details;       /* one for each item, if the query wants them; otherwise NULL */
    const struct sw_sight *sight; /* the asker's: to it, no other body exists. NULL for all */
} sw_answer;

/* The one answer to SW_QUERY_BODY, with room for what it points at. */
typedef struct sw_inspection_answer {
    sw_inspection body;
    sw_body_detail detail;
    char node[SW_NAME_SIZE]; /* of a cluster, that holds it; or "" */
} sw_inspection_answer;

/* Points the body at its detail, if that holds anything. */
static inline void sw_inspection_attach_detail(sw_inspection_answer *answer)
{
    sw_body_detail *detail = &answer->detail;
    detail->size = sizeof *detail;
    const uint32_t gear = detail->channel_count + detail->throttle_count + detail->sail_count +
                          detail->propeller_angle_count + detail->foil_angle_count;
    answer->body.detail = detail->interior_count + gear > 0 ? detail : NULL;
}

typedef enum sw_member_state {
    SW_MEMBER_HOLDING,
    SW_MEMBER_STANDBY,
    SW_MEMBER_LEAVING,
    SW_MEMBER_VACANT /* not a node, but a territory that has none */
} sw_member_state;

extern const char *const sw_member_states[]; /* ends with NULL */

/* A node of a cluster, as it was last heard. The last four are totals. */
typedef struct sw_member_info {
    char name[SW_NAME_SIZE];
    char holds[SW_NAME_SIZE]; /* regions; a long list is cut short */
    char address[SW_NAME_SIZE];
    sw_member_state state;
    uint32_t bodies, mirrors, clients;
    uint64_t ticks_behind;
    uint64_t bodies_given, bodies_received, bytes_sent, bytes_received;
} sw_member_info;

#define SW_MAX_MEMBERS 128

/* The one answer to SW_QUERY_STATUS. The rest is zero outside a cluster. */
typedef struct sw_status_answer {
    sw_server_status server;
    char node[SW_NAME_SIZE];
    uint32_t mirrors;
    bool broker_connected;
    uint32_t member_count; /* 0 for a player. Its schema leaves these out: see answer_codec.c */
    sw_member_info members[SW_MAX_MEMBERS];
} sw_status_answer;

/* All of sw_query but its items. */
extern const sw_schema sw_query_schema;

extern const sw_schema sw_sample_schema, sw_hit_schema, sw_hit_detail_schema, sw_inspection_schema,
    sw_joint_schema, sw_status_schema, sw_client_info_schema, sw_body_pose_schema, sw_member_schema;

static inline bool sw_query_wants_details(const sw_query *query)
{
    return query->details && sw_query_rewinds(query) &&
           sw_query_type_of(query->kind)->answer == &sw_hit_schema;
}

/* The two halves of sw_body_detail. */
extern const sw_schema sw_flooding_schema, sw_gear_schema;

#endif
