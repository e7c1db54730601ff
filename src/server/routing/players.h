/* Who is connected where, as the commons have it, by player. */
#ifndef SW_SERVER_ROUTING_PLAYERS_H
#define SW_SERVER_ROUTING_PLAYERS_H

#include "server/routing/routing.h"

typedef struct sw_presence {
    sw_player_id player; /* first, for sw_compare_keys */
    uint64_t node;
    sw_role role;
} sw_presence;

/* Starts zeroed. */
typedef struct sw_players {
    SW_LIST_OF(sw_presence);            /* by player */
    uint64_t serial;                    /* of the visits, plus 1 */
    SW_LIST_OF(sw_client_info) clients; /* see sw_routing_clients */
} sw_players;

/* A player's connections. They last until the node's next service. */
const sw_presence *sw_players_find(sw_routing *routing, sw_player_id player, size_t *count);

#endif
