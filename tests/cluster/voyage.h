/* Two nodes and perhaps a standby, with what their games hear, for tests of clients. */
#ifndef SW_TESTS_CLUSTER_VOYAGE_H
#define SW_TESTS_CLUSTER_VOYAGE_H

#include "tests/cluster/single.h"

#define VOYAGE_MODELS                                                                              \
    EAST SWELL                                                                                     \
        "models:\n  " CRATE "\n"                                                                   \
        "  boat: {shapes: [{box: [6, 1.2, 2.2]}], mass: 2500, center_of_mass: [0, -0.4, 0],"       \
        " propellers: [{at: [-2.8, -0.7, 0], power: 60000, steer: 20}],"                           \
        " channels: [{name: fire, kind: button}]}\n"                                               \
        "bodies:\n"

#define VOYAGER 7 /* a player */

typedef struct voyage {
    test_fleet *fleet;
    fleet_node *west, *east;
    /* Of all nodes together, and of VOYAGER alone but for the last. */
    unsigned joins, leaves;
    sw_status leave_reason;
    const fleet_node *joined_on, *left_on;
    char story[64];    /* a 'j' or an 'l' for each of those, in order */
    uint32_t messages; /* each must have its number as its data, from 0 */
} voyage;

/* It takes the fleet's `stepped` and `user`, and `voyage` must not move. */
void voyage_begin(voyage *trip, fleet_def def);

/* A single-use token for the fleet. `steers` may be 0. */
const char *voyage_token(const voyage *trip, sw_player_id player, sw_body_id steers,
                         char token[SW_TOKEN_SIZE]);

/* As fleet_join, but it has yet to join. */
sw_client *voyage_add(fleet_node *node, const char *token);

/* VOYAGER, who may steer the body named "boat", once it can draw. */
sw_client *voyage_join(voyage *trip, fleet_node *node);

void voyage_remove(voyage *trip, sw_client *client);

sw_connection connection_of(const sw_client *client);

/* The node that it is connected to, or NULL. */
fleet_node *node_of(const voyage *trip, const sw_client *client);

/* Ticks until the condition holds, and fails if that takes longer. */
#define WITHIN(trip, seconds, condition)                                                           \
    for (uint32_t waited_ = 0; !(condition); waited_++) {                                          \
        REQUIRE(waited_ < (seconds) * (trip)->fleet->tick_rate, "not within %g s: %s",             \
                (double)(seconds), #condition);                                                    \
        fleet_tick((trip)->fleet);                                                                 \
    }

#endif
