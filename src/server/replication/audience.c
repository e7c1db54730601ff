#include "server/replication/audience.h"

#include <stdlib.h>

#include "kernel/sort.h"

static bool list_owners(sw_audiences *audiences)
{
    audiences->owners.count = 0;
    for (const sw_holder *player = audiences->rights->holders; player; player = player->hh.next) {
        SW_LIST_EACH (const sw_grant, grant, player->grants) {
            if (grant->allowed & SW_MAY_STEER &&
                !SW_LIST_PUSH(audiences->owners, (sw_owner){grant->body, player->id})) {
                return false;
            }
        }
    }
    if (audiences->owners.count > 1) {
        qsort(audiences->owners.at, audiences->owners.count, sizeof(sw_owner), sw_compare_keys);
    }
    return true;
}

bool sw_audiences_update(sw_audiences *audiences)
{
    const bool granted = audiences->grants_serial != audiences->rights->grants_serial;
    if (granted && !list_owners(audiences)) {
        return false;
    }
    audiences->serial += granted || audiences->team_serial != audiences->values->team_serial;
    audiences->grants_serial = audiences->rights->grants_serial;
    audiences->team_serial = audiences->values->team_serial;
    return true;
}

static const sw_stored_value *team_of(const sw_audiences *audiences, sw_player_id player)
{
    const sw_holder_key key = sw_holder_key_of(SW_HOLDER_PLAYER, player);
    return sw_holder_value(sw_values_holder(audiences->values, key), SW_TEAM_VALUE);
}

static bool same_team(const sw_stored_value *a, const sw_stored_value *b)
{
    return a && b && sw_stored_values_equal(a, b);
}

sw_audience sw_audience_of(const sw_audiences *audiences, const sw_value_holder *holder,
                           sw_player_id player, sw_role role)
{
    const sw_holder_kind kind = sw_holder_key_kind(holder->key);
    const uint64_t id = sw_holder_key_id(holder->key);
    if (role == SW_ROLE_ADMIN) {
        return SW_AUDIENCE_SERVER;
    }
    if (kind == SW_HOLDER_PLAYER && id == player) {
        return SW_AUDIENCE_OWNER;
    }
    const sw_stored_value *mine = team_of(audiences, player);
    const sw_stored_value *its = sw_holder_value(holder, SW_TEAM_VALUE);
    bool allied = same_team(mine, its);
    for (size_t i = kind == SW_HOLDER_BODY ? SW_LIST_COUNT_UP_TO(audiences->owners, id) : 0;
         i-- > 0 && audiences->owners.at[i].body == id;) {
        const sw_player_id owner = audiences->owners.at[i].player;
        if (owner == player && role != SW_ROLE_OBSERVER) {
            return SW_AUDIENCE_OWNER;
        }
        allied |= !its && same_team(mine, team_of(audiences, owner));
    }
    return allied ? SW_AUDIENCE_TEAM : SW_AUDIENCE_ALL;
}
