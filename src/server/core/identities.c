#include "server/core/identities.h"

#include <stdlib.h>

#include "kernel/assert.h"
#include "kernel/error.h"

/* About 150 MB: tokens that are used and not yet expired, and clients of the last minute. */
#define MOST_IDENTITIES 1000000
#define PRUNED_AT_ONCE 64

static bool is_recent(const sw_identity *identity, sw_server_time now)
{
    return identity->session || now.ns - identity->left_ns < SW_GRACE_NS;
}

static sw_status check_return(const sw_identity *identity, const sw_ticket *ticket,
                              const uint8_t *instance, sw_server_time now, sw_error *error)
{
    const bool same_client =
        identity && memcmp(identity->instance, instance, SW_INSTANCE_SIZE) == 0;
    if (!ticket || (same_client && is_recent(identity, now))) {
        return SW_OK;
    }
    SW_TRY(sw_ticket_check_expiry(ticket, now.unix_seconds, error));
    if (identity && !same_client) {
        return sw_fail(error, SW_TOKEN_REUSED,
                       "another client has used this join token; get a new one, or make one with "
                       "`seaway token --reusable`");
    }
    return SW_OK;
}

sw_status sw_identities_find(sw_identities *identities, const sw_ticket *ticket,
                             const uint8_t instance[SW_INSTANCE_SIZE], sw_server_time now,
                             sw_identity **identity, bool *first, sw_error *error)
{
    sw_identity wanted = {.left_ns = now.ns};
    memcpy(wanted.instance, instance, SW_INSTANCE_SIZE);
    if (ticket) {
        memcpy(wanted.key, ticket->id, SW_TICKET_ID_SIZE);
    }
    if (ticket && !ticket->def.reusable) {
        wanted.keep_until = ticket->def.expires;
    } else {
        memcpy(wanted.key + SW_TICKET_ID_SIZE, instance, SW_INSTANCE_SIZE);
    }
    sw_identity *found;
    HASH_FIND(hh, identities->map, wanted.key, sizeof wanted.key, found);
    SW_TRY(check_return(found, ticket, instance, now, error));
    *first = !found;
    if (!found) {
        if (HASH_COUNT(identities->map) >= MOST_IDENTITIES) {
            return sw_fail(error, SW_SERVER_FULL, "the server has the limit of %d recent clients",
                           MOST_IDENTITIES);
        }
        found = malloc(sizeof *found);
        if (!found) {
            return sw_fail_memory(error);
        }
        *found = wanted;
        found->player = identities->next_guest++;
        HASH_ADD(hh, identities->map, key, sizeof found->key, found);
    }
    *identity = found;
    return SW_OK;
}

void sw_identities_forget(sw_identities *identities, sw_identity *identity)
{
    SW_ASSERT(!identity->session);
    if (identities->next_to_prune == identity) {
        identities->next_to_prune = identity->hh.next;
    }
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it supposes a head with a predecessor */
    HASH_DEL(identities->map, identity);
    free(identity);
}

void sw_identities_prune(sw_identities *identities, sw_server_time now)
{
    sw_identity *identity = identities->next_to_prune ? identities->next_to_prune : identities->map;
    for (size_t i = 0; i < PRUNED_AT_ONCE && identity && identities->map; i++) {
        sw_identity *next = identity->hh.next;
        if (!is_recent(identity, now) && now.unix_seconds >= identity->keep_until) {
            sw_identities_forget(identities, identity);
        }
        identity = next;
    }
    identities->next_to_prune = identity;
}

void sw_identities_free(sw_identities *identities)
{
    for (sw_identity *each = identities->map, *next; each && identities->map; each = next) {
        next = each->hh.next;
        sw_identities_forget(identities, each);
    }
}
