/* The parts of a node, for the files of this folder. */
#ifndef SW_SERVER_CLUSTER_STATE_H
#define SW_SERVER_CLUSTER_STATE_H

#include <math.h>

#include "server/cluster/border.h"
#include "server/cluster/charter.h"
#include "server/cluster/clock.h"
#include "server/cluster/founding.h"
#include "server/cluster/likeness.h"
#include "server/cluster/roster.h"
#include "server/cluster/territories.h"
#include "server/cluster/watch.h"
#include "server/cluster/wire.h"
#include "server/commons/commons.h"
#include "sim/share/intake.h"

struct sw_node {
    sw_node_def def; /* without its strings and its world */
    sw_sim_def sim_def;
    sw_broker *broker;
    sw_node_state state;
    uint64_t now_ns;
    uint64_t listening_ns; /* since when it has had the charter, and its connection */
    sw_error failure;
    sw_node_stats stats;

    sw_founding founding;
    sw_stranger stranger;
    sw_world *world;      /* as at the start, for the next simulation; or NULL */
    sw_settings settings; /* owns its regions */
    char *holds;          /* the territory that it was started for: as given, */
    sw_region_list regions;
    sw_territory home; /* and its number, once the charter has it */

    sw_sim *sim; /* the caller's; NULL while the next has not been taken */
    sw_revival next;
    bool resumed;

    sw_shared_clock clock;
    sw_charter charter;
    sw_node_roster roster;
    sw_likeness likenesses[SW_MAX_NODES]; /* by their places in the roster */
    uint32_t rules_edition;               /* of the script whose digest it tells */
    sw_watch watch;
    sw_ledger ledger;
    sw_post post;
    sw_border border;
    sw_departures departures;
    sw_intake intake;

    sw_commons commons;
    sw_node_listener listener;
    sw_writer message, scratch;
};

static inline uint64_t sw_node_ticks_in(const sw_node *node, double seconds)
{
    return (uint64_t)ceil(seconds * node->settings.tick_rate);
}

static inline uint64_t sw_node_lease_ns(const sw_node *node)
{
    return (uint64_t)(node->def.lease * SW_SECOND_NS);
}

static inline const char *sw_node_regions_flag(const sw_node *node)
{
    return node->def.removes ? "--remove-territory" : "--holds";
}

/* node.c */

/* Whether it has had time to hear of the nodes that were there before it. */
bool sw_node_has_listened(const sw_node *node);

/* Makes sure that the node has its `world`. */
sw_status sw_node_load_world(sw_node *node, sw_error *error);

/* Copies a world's settings, and finds the node's regions in them. */
sw_status sw_node_adopt_settings(sw_node *node, const sw_world *world, sw_error *error);

/* It has won a territory, whose last entry had the head `before`. Takes the revival. */
void sw_node_hold(sw_node *node, const sw_ledger *ledger, sw_revival *revival,
                  const sw_ledger_head *before);

/* traffic.c */

typedef enum sw_node_message {
    SW_NODE_BEAT = 1,
    SW_NODE_WANTS,
    SW_NODE_MIRRORS,
    SW_NODE_LETTER,
    SW_NODE_ROUTED
} sw_node_message;

/* Never 0. */
uint64_t sw_random_id(void);

void sw_node_listen(sw_node *node);

/* Write the rest of it, and then publish it, to one node or with 0 to all. */
sw_writer *sw_node_begin_message(sw_node *node, sw_node_message kind);
void sw_node_publish(sw_node *node, uint64_t to);

void sw_node_hear_message(sw_node *node, sw_span bytes);

sw_status sw_node_append(sw_node *node, const char *log, uint64_t after, sw_entry_life life,
                         const sw_writer *entry, sw_error *error);

#endif
