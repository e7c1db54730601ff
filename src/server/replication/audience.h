/* Which of a holder's values a client may be sent, by teams and grants. */
#ifndef SW_SERVER_REPLICATION_AUDIENCE_H
#define SW_SERVER_REPLICATION_AUDIENCE_H

#include "content/values.h"
#include "replay/rights/rights.h"

typedef struct sw_owner {
    sw_body_id body;
    sw_player_id player;
} sw_owner;

/* Starts zeroed but for the first two. Free `owners` when done. */
typedef struct sw_audiences {
    const sw_values *values;
    const sw_rights *rights;
    SW_LIST_OF(sw_owner) owners; /* by body */
    uint64_t grants_serial, team_serial;
    uint64_t serial; /* rises when a grant or a player's team changes */
} sw_audiences;

/* Call after each step, before any question. False if memory ran out. */
bool sw_audiences_update(sw_audiences *audiences);

/* The narrowest audience of the holder that includes this client. It is in all wider ones. */
sw_audience sw_audience_of(const sw_audiences *audiences, const sw_value_holder *holder,
                           sw_player_id player, sw_role role);

#endif
