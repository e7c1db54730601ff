/* Who has been here: it knows a client that comes back, and a token that is used twice. */
#ifndef SW_SERVER_CORE_LEDGER_H
#define SW_SERVER_CORE_LEDGER_H

#include <uthash.h>

#include "net/ticket.h"
#include "server/core/server.h"

#define SW_INSTANCE_SIZE 16

/* How long after its connection ends a client is still known, and its token still good. */
#define SW_GRACE_NS 60000000000ULL

typedef struct sw_visit {
    /* A token for one client has one visit. Otherwise each client has its own. */
    uint8_t key[SW_TICKET_ID_SIZE + SW_INSTANCE_SIZE];
    uint8_t instance[SW_INSTANCE_SIZE];
    sw_player_id player;
    uint64_t keep_until;        /* the expiry of a token for one client, or 0 */
    struct sw_session *session; /* NULL while it is away */
    uint64_t left_ns;
    UT_hash_handle hh;
} sw_visit;

typedef struct sw_ledger {
    sw_visit *visits;
    sw_visit *next_to_prune;
    sw_player_id first_guest, next_guest;
} sw_ledger;

/* Guests' IDs start at a place above 2^52 that the epoch picks, so that they meet neither a game's
 * own IDs nor those of the guests before a restart. */
static inline sw_ledger sw_ledger_of(uint64_t epoch)
{
    const sw_player_id first = 1ULL << 52 | epoch >> 13;
    return (sw_ledger){.first_guest = first, .next_guest = first};
}

static inline bool sw_ledger_is_guest(const sw_ledger *ledger, sw_player_id player)
{
    return player >= ledger->first_guest && player < ledger->next_guest;
}

/* Finds or makes a client's visit; `ticket` is NULL on a server without a key. `*first` says
 * whether it is new, with a guest's player ID. Refuses tokens that are used or expired. */
sw_status sw_ledger_enter(sw_ledger *ledger, const sw_ticket *ticket,
                          const uint8_t instance[SW_INSTANCE_SIZE], sw_server_time now,
                          sw_visit **visit, bool *first, sw_error *error);

void sw_ledger_forget(sw_ledger *ledger, sw_visit *visit);

/* Looks at a few visits in turn, and forgets those that no longer matter. */
void sw_ledger_prune(sw_ledger *ledger, sw_server_time now);

void sw_ledger_free(sw_ledger *ledger);

#endif
