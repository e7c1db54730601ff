/* Remembers recent clients, to recognise one that reconnects and a token that is used twice. */
#ifndef SW_SERVER_CORE_IDENTITIES_H
#define SW_SERVER_CORE_IDENTITIES_H

#include <uthash.h>

#include "net/ticket.h"
#include "server/core/server.h"

#define SW_INSTANCE_SIZE 16

/* How long after its connection ends a client is still known, and its token still good. */
#define SW_GRACE_NS 60000000000ULL

typedef struct sw_identity {
    /* A token for one client has one identity. Otherwise each client has its own. */
    uint8_t key[SW_TICKET_ID_SIZE + SW_INSTANCE_SIZE];
    uint8_t instance[SW_INSTANCE_SIZE];
    sw_player_id player;
    uint64_t keep_until;        /* Unix seconds: the expiry of a token for one client, or 0 */
    struct sw_session *session; /* NULL while it is away */
    uint64_t left_ns;           /* when its last session ended */
    UT_hash_handle hh;
} sw_identity;

typedef struct sw_identities {
    sw_identity *map;
    sw_identity *next_to_prune;
    sw_player_id first_guest, next_guest;
} sw_identities;

/* Guests' IDs start at a place above 2^52 that the epoch picks, so that they meet neither a game's
 * own IDs nor those of the guests before a restart. */
static inline sw_identities sw_identities_of(uint64_t epoch)
{
    const sw_player_id first = 1ULL << 52 | epoch >> 13;
    return (sw_identities){.first_guest = first, .next_guest = first};
}

static inline bool sw_identities_is_guest(const sw_identities *identities, sw_player_id player)
{
    return player >= identities->first_guest && player < identities->next_guest;
}

/* Finds or makes a client's identity; `ticket` is NULL on a server without a key. `*first` says
 * whether it is new, with a guest's player ID. Refuses tokens that are used or expired. */
sw_status sw_identities_find(sw_identities *identities, const sw_ticket *ticket,
                             const uint8_t instance[SW_INSTANCE_SIZE], sw_server_time now,
                             sw_identity **identity, bool *first, sw_error *error);

void sw_identities_forget(sw_identities *identities, sw_identity *identity);

/* Looks at a few identities in turn, and forgets those that no longer matter. */
void sw_identities_prune(sw_identities *identities, sw_server_time now);

void sw_identities_free(sw_identities *identities);

#endif
