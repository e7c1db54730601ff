#include "server/core/ledger.h"

#include <stdlib.h>

#include "kernel/error.h"

/* About 150 MB: tokens that are used and not yet expired, and clients of the last minute. */
#define MOST_VISITS 1000000
#define PRUNED_AT_ONCE 64

static bool is_recent(const sw_visit *visit, sw_server_time now)
{
    return visit->session || now.ns - visit->left_ns < SW_GRACE_NS;
}

static sw_status check_return(const sw_visit *visit, const sw_ticket *ticket,
                              const uint8_t *instance, sw_server_time now, sw_error *error)
{
    const bool same_client = visit && memcmp(visit->instance, instance, SW_INSTANCE_SIZE) == 0;
    if (!ticket || (same_client && is_recent(visit, now))) {
        return SW_OK;
    }
    SW_TRY(sw_ticket_check_expiry(ticket, now.unix_seconds, error));
    if (visit && !same_client) {
        return sw_fail(error, SW_TOKEN_REUSED,
                       "another client has used this join token; get a new one, or make one with "
                       "`seaway token --reusable`");
    }
    return SW_OK;
}

sw_status sw_ledger_enter(sw_ledger *ledger, const sw_ticket *ticket,
                          const uint8_t instance[SW_INSTANCE_SIZE], sw_server_time now,
                          sw_visit **visit, bool *first, sw_error *error)
{
    sw_visit wanted = {.left_ns = now.ns};
    memcpy(wanted.instance, instance, SW_INSTANCE_SIZE);
    if (ticket) {
        memcpy(wanted.key, ticket->id, SW_TICKET_ID_SIZE);
    }
    if (ticket && !ticket->def.reusable) {
        wanted.keep_until = ticket->def.expires;
    } else {
        memcpy(wanted.key + SW_TICKET_ID_SIZE, instance, SW_INSTANCE_SIZE);
    }
    sw_visit *found;
    HASH_FIND(hh, ledger->visits, wanted.key, sizeof wanted.key, found);
    SW_TRY(check_return(found, ticket, instance, now, error));
    *first = !found;
    if (!found) {
        if (HASH_COUNT(ledger->visits) >= MOST_VISITS) {
            return sw_fail(error, SW_SERVER_FULL, "the server has the limit of %d recent clients",
                           MOST_VISITS);
        }
        found = malloc(sizeof *found);
        if (!found) {
            return sw_fail_memory(error);
        }
        *found = wanted;
        found->player = ledger->next_guest++;
        HASH_ADD(hh, ledger->visits, key, sizeof found->key, found);
    }
    *visit = found;
    return SW_OK;
}

void sw_ledger_forget(sw_ledger *ledger, sw_visit *visit)
{
    if (ledger->next_to_prune == visit) {
        ledger->next_to_prune = visit->hh.next;
    }
    HASH_DEL(ledger->visits, visit);
    free(visit);
}

void sw_ledger_prune(sw_ledger *ledger, sw_server_time now)
{
    sw_visit *visit = ledger->next_to_prune ? ledger->next_to_prune : ledger->visits;
    for (size_t i = 0; i < PRUNED_AT_ONCE && visit && ledger->visits; i++) {
        sw_visit *next = visit->hh.next;
        if (!is_recent(visit, now) && now.unix_seconds >= visit->keep_until) {
            sw_ledger_forget(ledger, visit);
        }
        visit = next;
    }
    ledger->next_to_prune = visit;
}

void sw_ledger_free(sw_ledger *ledger)
{
    sw_visit *visit = ledger->visits;
    HASH_CLEAR(hh, ledger->visits);
    while (visit) {
        sw_visit *next = visit->hh.next;
        free(visit);
        visit = next;
    }
}
