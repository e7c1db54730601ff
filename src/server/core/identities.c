#include "server/core/identities.h"

#include <sodium.h>

#include "kernel/error.h"

/* About 300 MB: tokens that are used and not yet expired, and clients of the last minute. */
#define MOST_IDENTITIES 1000000
#define PRUNED_AT_ONCE 64

bool sw_is_within(const sw_sim *sim, uint64_t tick, uint64_t seconds)
{
    return sw_sim_tick(sim) < tick + seconds * sw_world_tick_rate(sw_sim_world(sim));
}

static bool is_recent(const sw_identities *identities, const sw_identity *identity)
{
    return identity->session || identity->flags & SW_IS_CONNECTED || /* to another node */
           sw_is_within(identities->sim, identity->seen_tick, SW_GRACE_SECONDS);
}

/* Whoever knows a client's instance can take its place, so only hashes are kept and recorded. */
static void fingerprint_client(const sw_ticket *ticket, const uint8_t *instance, uint64_t out[2])
{
    uint8_t bytes[SW_TICKET_ID_SIZE + SW_INSTANCE_SIZE] = {0};
    if (ticket) {
        memcpy(bytes, ticket->id, SW_TICKET_ID_SIZE);
    }
    memcpy(bytes + SW_TICKET_ID_SIZE, instance, SW_INSTANCE_SIZE);
    crypto_generichash((uint8_t *)out, 2 * sizeof *out, bytes, sizeof bytes, NULL, 0);
}

static uint64_t fingerprint_token(const sw_ticket *ticket)
{
    uint8_t hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, ticket->id, sizeof ticket->id, NULL, 0);
    return sw_load_uint(hash, 8) | SW_TOKEN_BIT;
}

sw_player_id sw_identities_player_of(const sw_identities *identities, const sw_ticket *ticket)
{
    const sw_used_token *used = sw_rights_token(identities->rights, fingerprint_token(ticket));
    return ticket->def.player == 0 && used ? used->player : ticket->def.player;
}

sw_status sw_identities_check_withdrawal(const sw_identities *identities, const sw_ticket *ticket,
                                         sw_error *error)
{
    const sw_used_token *used = sw_rights_token(identities->rights, fingerprint_token(ticket));
    if (used && used->flags & SW_IS_KICKED) {
        return sw_fail(error, SW_KICKED, "the join token was withdrawn when its player was kicked");
    }
    return SW_OK;
}

static sw_status check_return(const sw_identities *identities, const sw_identity *known,
                              const sw_ticket *ticket, sw_server_time now, sw_error *error)
{
    if (known && known->flags & SW_IS_KICKED) {
        return sw_fail(error, SW_KICKED, "%s", sw_status_description(SW_KICKED));
    }
    if (!ticket || (known && is_recent(identities, known))) {
        return SW_OK;
    }
    SW_TRY(sw_ticket_check_expiry(ticket, now.unix_seconds, error));
    SW_TRY(sw_identities_check_withdrawal(identities, ticket, error));
    if (!known && !ticket->def.reusable &&
        sw_rights_token(identities->rights, fingerprint_token(ticket))) {
        return sw_fail(error, SW_TOKEN_REUSED, SW_TOKEN_REUSED_TEXT);
    }
    return SW_OK;
}

sw_status sw_identities_recognise(sw_identities *identities, const sw_ticket *ticket,
                                  const uint8_t instance[SW_INSTANCE_SIZE], sw_server_time now,
                                  sw_rights_entry *join, sw_error *error)
{
    *join = (sw_rights_entry){.kind = SW_RIGHTS_JOINED, .flags = SW_IS_GUEST};
    fingerprint_client(ticket, instance, join->client);
    if (ticket) {
        join->token = fingerprint_token(ticket);
        join->expires = ticket->def.expires;
        join->flags |= ticket->def.reusable ? SW_IS_REUSABLE : 0U;
    }
    const sw_identity *known = sw_rights_identity(identities->rights, join->client);
    SW_TRY(check_return(identities, known, ticket, now, error));
    if (!known && HASH_COUNT(identities->rights->identities) >= MOST_IDENTITIES) {
        return sw_fail(error, SW_SERVER_FULL, "the server has the limit of %d recent clients",
                       MOST_IDENTITIES);
    }
    join->player = known && known->flags & SW_IS_GUEST ? known->player : identities->next_guest++;
    return SW_OK;
}

static void prune_identities(sw_identities *identities, sw_server_time now)
{
    sw_rights *rights = identities->rights;
    sw_identity *identity =
        identities->next_identity ? identities->next_identity : rights->identities;
    for (size_t i = 0; i < PRUNED_AT_ONCE && identity; i++) {
        sw_identity *next = identity->hh.next;
        const bool owns_token =
            !(identity->flags & SW_IS_REUSABLE) && now.unix_seconds < identity->expires;
        if (!owns_token && !is_recent(identities, identity)) {
            sw_rights_forget_identity(rights, identity);
        }
        identity = next;
    }
    identities->next_identity = identity;
}

static void prune_tokens(sw_identities *identities, sw_server_time now)
{
    sw_rights *rights = identities->rights;
    sw_used_token *token = identities->next_token ? identities->next_token : rights->tokens;
    for (size_t i = 0; i < PRUNED_AT_ONCE && token; i++) {
        sw_used_token *next = token->hh.next;
        if (now.unix_seconds >= token->expires) {
            sw_rights_forget_token(rights, token);
        }
        token = next;
    }
    identities->next_token = token;
}

void sw_identities_prune(sw_identities *identities, sw_server_time now)
{
    prune_identities(identities, now);
    prune_tokens(identities, now);
}
