/* Recognises a client that reconnects, and a token that is used twice or was withdrawn. */
#ifndef SW_SERVER_CORE_IDENTITIES_H
#define SW_SERVER_CORE_IDENTITIES_H

#include "net/ticket.h"
#include "replay/rights/rights.h"
#include "server/core/server.h"

#define SW_INSTANCE_SIZE 16

/* How long after its connection ends a client is still known, and its token still good. They are
 * the simulation's seconds, so the time that a server is down does not count. */
#define SW_GRACE_SECONDS 60

typedef struct sw_identities {
    const sw_sim *sim;
    sw_rights *rights;
    sw_identity *next_identity; /* to prune */
    sw_used_token *next_token;  /* likewise */
    sw_player_id next_guest;
} sw_identities;

/* Guests' IDs start at a place above 2^52 that the epoch picks, so that they meet neither a game's
 * own IDs nor those of the guests before a restart. */
static inline sw_player_id sw_first_guest(uint64_t epoch)
{
    return 1ULL << 52 | epoch >> 13;
}

/* Whether a tick is less than so many seconds ago. */
bool sw_is_within(const sw_sim *sim, uint64_t tick, uint64_t seconds);

/* Starts the entry of a client's join, with its fingerprints and a guest's ID. `ticket` is NULL on
 * a server without a key. Refuses a token that is used, expired or withdrawn. */
sw_status sw_identities_recognise(sw_identities *identities, const sw_ticket *ticket,
                                  const uint8_t instance[SW_INSTANCE_SIZE], sw_server_time now,
                                  sw_rights_entry *join, sw_error *error);

/* The one that the ticket names, or the one guest who has joined with it, or 0. */
sw_player_id sw_identities_player_of(const sw_identities *identities, const sw_ticket *ticket);

/* Fails with SW_KICKED. */
sw_status sw_identities_check_withdrawal(const sw_identities *identities, const sw_ticket *ticket,
                                         sw_error *error);

/* Looks at a few identities and tokens in turn, and forgets those that no longer matter. */
void sw_identities_prune(sw_identities *identities, sw_server_time now);

#endif
