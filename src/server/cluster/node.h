/* One process's part in a cluster. It holds a territory by lease, or stands by for one. Either way
 * it has a simulation, with mirrors of the bodies near it that others hold. It knows nothing of
 * clients, has no loop and reads no clock. */
#ifndef SW_SERVER_CLUSTER_NODE_H
#define SW_SERVER_CLUSTER_NODE_H

#include <seaway/token.h>

#include "program/log_sink.h"
#include "server/cluster/broker.h"
#include "sim/share/share.h"

#define SW_MAX_NODES 64
#define SW_DEFAULT_LEASE 3.0    /* seconds */
#define SW_DEFAULT_BORDER 250.0 /* metres */
#define SW_NODE_ADDRESS_SIZE 272
#define SW_NODE_SERVICE_NS 20000000

typedef struct sw_node sw_node;

typedef struct sw_node_def {
    const char *name;
    const char *holds; /* names of regions, or `rest`, between commas; NULL for a standby */
    double lease;
    double border;   /* how far past its territory a node sees without asking */
    uint64_t access; /* from sw_digest_access; 0 without a key */
    bool removes;    /* it only removes the territory `holds`, and has then left */
    sw_world *world; /* with its scene; a cluster that has begun keeps its own */
    const char *world_path;
    uint32_t revision; /* of the simulation; 0 for this build's */
    const sw_sim_def *sim;
    sw_log_sink log;
} sw_node_def;

/* Equal for servers that admit the same tokens. It is never 0, and does not give the key away. */
uint64_t sw_digest_access(const uint8_t key[SW_KEY_SIZE], const char *match);

/* What a node tells the others of its server. */
typedef struct sw_node_card {
    char address[SW_NODE_ADDRESS_SIZE];   /* HOST:PORT at which clients reach it, or "" */
    char websocket[SW_NODE_ADDRESS_SIZE]; /* likewise, a URL */
    uint32_t clients;
} sw_node_card;

/* A node that has been heard of late, or this one. */
typedef struct sw_peer_node {
    uint64_t id; /* random, and new at each start; never 0 */
    char name[SW_NAME_SIZE];
    sw_node_card card;
    uint64_t access; /* these two as in its def */
    double border;
    uint64_t rules;           /* a digest of its script */
    sw_territory territory;   /* 0 for a standby */
    uint64_t term;            /* counts the holders that the territory has had */
    sw_territory parted_from; /* see territories.h */
    uint64_t tick;
    uint32_t bodies, mirrors, vacancies;                                /* as in sw_share_counts */
    uint64_t bodies_given, bodies_received, bytes_sent, bytes_received; /* as in sw_node_stats */
    uint64_t heard_ns;
    bool leaving; /* it is being drained */
} sw_peer_node;

typedef enum sw_node_state {
    SW_NODE_JOINING, /* it has no simulation yet */
    SW_NODE_STANDING_BY,
    SW_NODE_HOLDING,
    SW_NODE_CUT_OFF, /* its lease has run out, so it must neither step nor answer */
    SW_NODE_LEAVING,
    SW_NODE_LEFT
} sw_node_state;

/* Takes the broker and the world, even on failure. */
sw_status sw_node_create(sw_broker *broker, const sw_node_def *def, sw_node **node,
                         sw_error *error);
void sw_node_destroy(sw_node *node);

/* Hears what the broker has, and does what is due. Call it when its file is readable, and
 * at least every SW_NODE_SERVICE_NS. A failure, such as another world than the cluster's, is for
 * good. */
sw_status sw_node_service(sw_node *node, uint64_t now_ns, sw_error *error);

int sw_node_fd(const sw_node *node);

sw_node_state sw_node_state_of(const sw_node *node);

/* Whether its server may step and answer: it has its simulation, and a lease if it needs one. */
bool sw_node_may_act(const sw_node *node);

/* Whether clients can be served: it may act, and is no standby that waits for others to step. */
bool sw_node_is_ready(const sw_node *node);

/* Whether it has gained or lost a territory, so that the caller must close its server, destroy the
 * simulation, and take the next. */
bool sw_node_has_next_sim(const sw_node *node);
sw_status sw_node_take_sim(sw_node *node, sw_sim **sim, sw_error *error);

/* Whether the cluster began with other content than the node's world file has. */
bool sw_node_world_was_edited(const sw_node *node);

/* Whether that simulation goes on from another holder's. It has the events of its last tick. */
bool sw_node_has_resumed(const sw_node *node);

/* Call before a simulation is destroyed. */
void sw_node_forget_sim(sw_node *node, const sw_sim *sim);

/* When the next step is due, or UINT64_MAX while none may be taken. */
uint64_t sw_node_deadline(const sw_node *node);

/* Call these around each step, once all its commands are given, and before any for the next. */
void sw_node_before_step(sw_node *node);
void sw_node_after_step(sw_node *node);

/* The last tick that would survive this node's death; 0 for a simulation that is no longer its. */
uint64_t sw_node_durable_tick(const sw_node *node, const sw_sim *sim);

/* Gives up the territory, for a standby to take at once. Service it until it has left. */
void sw_node_leave(sw_node *node);

/* Other nodes. Pointers last until the next service. */

void sw_node_set_card(sw_node *node, const sw_node_card *card);

/* Walks those that are alive, from this one. NULL after the last. */
const sw_peer_node *sw_node_next_peer(const sw_node *node, size_t *cursor);
const sw_peer_node *sw_node_self(const sw_node *node);

/* Each is NULL unless it is alive. */
const sw_peer_node *sw_node_peer(const sw_node *node, uint64_t id);
const sw_peer_node *sw_node_holder(const sw_node *node, sw_territory territory);

/* A bit for each territory that has not been removed. They are numbered from 1. */
uint64_t sw_node_territories(const sw_node *node);
bool sw_node_is_closed(const sw_node *node, sw_territory territory);

/* The one that is being removed, or 0. It has no regions, but may have bodies anywhere. */
sw_territory sw_node_closing_territory(const sw_node *node);

/* True on one node at most: that with the oldest territory. */
bool sw_node_holds_world(const sw_node *node);

/* Each is named by its regions, as in `holds`. */
const char *sw_node_territory_name(const sw_node *node, sw_territory territory);

/* The territory that a point lies in, or 0 if none has been named for it. */
sw_territory sw_node_territory_at(const sw_node *node, const double point[3]);

/* A bit for each that may reach into a box, and bit 0 if a part of that may be in none. */
uint64_t sw_node_territories_in(const sw_node *node, const double min[3], const double max[3]);

/* Each asks for mirrors for the next two seconds: of a body with its island wherever it is, and of
 * all that is within a radius of a point. Ask again a few times a second to keep them. The body
 * SW_EVERY_HOLDER is each that has values. */
void sw_node_want_body(sw_node *node, sw_body_id body);
void sw_node_want_circle(sw_node *node, const double at[3], double radius);

/* The ticks within which the mirrors of a new circle have come, from holders that are well. */
uint64_t sw_node_circle_ticks(const sw_node *node);

/* The server's own traffic between nodes. */

/* As a broker's message. `to` is a node's ID, or 0 for all the others. */
void sw_node_send(sw_node *node, uint64_t to, sw_span bytes);

/* Both are called from sw_node_service: the first only while the node may act, and the second once
 * all is heard, and also just before a node that has left says so. */
typedef struct sw_node_listener {
    void *user;
    void (*hear)(void *user, const sw_peer_node *from, sw_span bytes);
    void (*serviced)(void *user);
} sw_node_listener;

/* NULL removes it. */
void sw_node_set_listener(sw_node *node, const sw_node_listener *listener);

/* As in its def. */
double sw_node_lease(const sw_node *node);
double sw_node_border(const sw_node *node);

/* After a step that took a late handover: what befell its bodies while they had no mirror here. */
const sw_event *sw_node_unseen_events(const sw_node *node, size_t *count);

/* Whether a command must wait for content that its source has defined before it. */
bool sw_node_awaits_content(const sw_node *node, const sw_command *command, uint64_t ticket);

/* Rights, visits and common values: see server/commons. They are current once there is a
 * simulation, and sw_node_durable_tick waits for what is proposed to them. */
struct sw_commons *sw_node_commons(sw_node *node);

/* By how many ticks a node was behind the cluster's clock when it was last heard. */
uint64_t sw_node_lag_of(const sw_node *node, const sw_peer_node *peer);

/* All but the first two are totals. */
typedef struct sw_node_stats {
    bool connected;
    uint64_t ticks_behind;
    uint64_t bodies_given, bodies_received;
    uint64_t late_handovers;             /* that had to be stepped up to the present */
    uint64_t bytes_sent, bytes_received; /* between nodes */
    uint64_t bytes_stored;               /* in logs */
    uint64_t slipped_ns;                 /* that the cluster has given up */
    uint64_t terms;                      /* territories taken */
} sw_node_stats;

sw_node_stats sw_node_statistics(const sw_node *node);

#endif
