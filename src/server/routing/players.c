#include "server/routing/state.h"

/* Where memory runs out the list is short, and is made again next time. */
static const sw_players *list_players(sw_routing *routing)
{
    sw_players *players = &routing->players;
    const sw_agreed *agreed = &sw_node_commons(routing->node)->agreed;
    if (players->serial == agreed->visits_serial + 1) {
        return players;
    }
    players->count = 0;
    bool is_whole = true;
    for (const sw_visit *visit = agreed->visits; visit; visit = visit->hh.next) {
        is_whole &= SW_LIST_PUSH(*players, (sw_presence){visit->player, visit->node, visit->role});
    }
    if (players->count > 1) {
        qsort(players->at, players->count, sizeof *players->at, sw_compare_keys);
    }
    players->serial = is_whole ? agreed->visits_serial + 1 : 0;
    return players;
}

const sw_presence *sw_players_find(sw_routing *routing, sw_player_id player, size_t *count)
{
    const sw_players *players = list_players(routing);
    const size_t first = player != 0 ? SW_LIST_COUNT_UP_TO(*players, player - 1) : 0;
    *count = SW_LIST_COUNT_UP_TO(*players, player) - first;
    return *count > 0 ? &players->at[first] : NULL;
}

sw_status sw_routing_clients(sw_routing *routing, const sw_client_info **clients, size_t *count,
                             sw_error *error)
{
    sw_players *players = &routing->players;
    const sw_client_info *own = sw_server_clients(routing->server, count);
    if (!SW_LIST_RESERVE(players->clients, *count + list_players(routing)->count + 1)) {
        return sw_fail_memory(error);
    }
    *clients = memcpy(players->clients.at, own, *count * sizeof *own);
    SW_LIST_EACH (const sw_presence, each, *players) {
        if (each->node != sw_node_self(routing->node)->id) {
            players->clients.at[(*count)++] =
                (sw_client_info){.player = each->player, .role = each->role};
        }
    }
    return SW_OK;
}
