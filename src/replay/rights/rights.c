#define HASH_NONFATAL_OOM 1
#include "replay/rights/rights.h"

#include <stdlib.h>

#include "kernel/assert.h"
#include "kernel/error.h"
#include "kernel/sort.h"

sw_identity *sw_rights_identity(const sw_rights *rights, const uint64_t client[2])
{
    sw_identity *found;
    HASH_FIND(hh, rights->identities, client, sizeof found->client, found);
    return found;
}

sw_used_token *sw_rights_token(const sw_rights *rights, uint64_t token)
{
    sw_used_token *found;
    HASH_FIND(hh, rights->tokens, &token, sizeof token, found);
    return found;
}

sw_holder *sw_rights_holder(const sw_rights *rights, uint64_t id)
{
    sw_holder *found;
    HASH_FIND(hh, rights->holders, &id, sizeof id, found);
    return found;
}

sw_streamed_body *sw_rights_streamed(const sw_rights *rights, sw_body_id body)
{
    sw_streamed_body *found;
    HASH_FIND(hh, rights->streamed, &body, sizeof body, found);
    return found;
}

sw_stream *sw_rights_stream(const sw_rights *rights, sw_player_id player, sw_body_id body)
{
    const sw_streamed_body *streamed = sw_rights_streamed(rights, body);
    for (size_t i = 0; streamed && i < streamed->streams.count; i++) {
        if (streamed->streams.at[i].player == player) {
            return &streamed->streams.at[i];
        }
    }
    return NULL;
}

static sw_grant *find_grant(const sw_holder *holder, sw_body_id body)
{
    for (size_t i = 0; holder && i < holder->grants.count; i++) {
        if (holder->grants.at[i].body == body) {
            return &holder->grants.at[i];
        }
    }
    return NULL;
}

sw_grant sw_rights_grant(const sw_rights *rights, uint64_t holder, sw_body_id body)
{
    const sw_grant *found = find_grant(sw_rights_holder(rights, holder), body);
    return found ? *found : (sw_grant){.body = body};
}

bool sw_holder_hides(const sw_holder *holder, sw_body_id body)
{
    const size_t count = holder ? SW_LIST_COUNT_UP_TO(holder->hidden, body) : 0;
    return count > 0 && holder->hidden.at[count - 1].id == body;
}

/* Each of these gives NULL or false if memory ran out. */

static sw_holder *need_holder(sw_rights *rights, uint64_t id)
{
    sw_holder *holder = sw_rights_holder(rights, id);
    if (!holder && (holder = calloc(1, sizeof *holder))) {
        holder->id = id;
        HASH_ADD(hh, rights->holders, id, sizeof id, holder);
        if (!holder->hh.tbl) {
            free(holder);
            return NULL;
        }
    }
    return holder;
}

static bool set_player(sw_rights *rights, const sw_rights_entry *entry)
{
    sw_holder *holder = need_holder(rights, entry->player);
    if (holder) {
        holder->token = entry->token;
        holder->seen_tick = entry->tick;
        holder->flags = entry->flags & SW_IS_GUEST;
    }
    return holder != NULL;
}

static bool set_identity(sw_rights *rights, const sw_rights_entry *entry)
{
    sw_identity *identity = sw_rights_identity(rights, entry->client);
    if (!identity) {
        identity = calloc(1, sizeof *identity);
        if (!identity) {
            return false;
        }
        memcpy(identity->client, entry->client, sizeof identity->client);
        HASH_ADD(hh, rights->identities, client, sizeof identity->client, identity);
        if (!identity->hh.tbl) {
            free(identity);
            return false;
        }
    }
    identity->player = entry->player;
    identity->token = entry->token;
    identity->expires = entry->expires;
    identity->seen_tick = entry->tick;
    identity->role = (sw_role)entry->role;
    identity->flags = (uint32_t)entry->flags;
    return true;
}

static bool add_token(sw_rights *rights, const sw_rights_entry *entry, sw_player_id player)
{
    if (!(entry->token & SW_TOKEN_BIT)) {
        return true;
    }
    sw_used_token *token = sw_rights_token(rights, entry->token);
    if (token) {
        token->flags |= entry->flags & SW_IS_KICKED;
        return true;
    }
    token = malloc(sizeof *token);
    if (!token) {
        return false;
    }
    *token = (sw_used_token){.token = entry->token,
                             .expires = entry->expires,
                             .player = player,
                             .flags = entry->flags & (SW_IS_REUSABLE | SW_IS_KICKED)};
    HASH_ADD(hh, rights->tokens, token, sizeof token->token, token);
    if (!token->hh.tbl) {
        free(token);
        return false;
    }
    return true;
}

static bool join(sw_rights *rights, sw_rights_entry entry, uint64_t tick)
{
    const bool shared = entry.flags & SW_IS_GUEST && entry.flags & SW_IS_REUSABLE;
    entry.flags |= SW_IS_CONNECTED;
    entry.tick = tick;
    return set_player(rights, &entry) && add_token(rights, &entry, shared ? 0 : entry.player) &&
           set_identity(rights, &entry);
}

static void leave(sw_rights *rights, const sw_rights_entry *entry, uint64_t tick)
{
    sw_identity *identity = sw_rights_identity(rights, entry->client);
    sw_holder *holder = sw_rights_holder(rights, entry->player);
    if (identity) {
        identity->flags &= ~(uint32_t)SW_IS_CONNECTED;
        identity->seen_tick = tick;
    }
    if (holder) {
        holder->seen_tick = tick;
    }
}

/* What was revoked or hidden stays so, in case the player is given another token. */
static void kick(sw_rights *rights, sw_player_id player)
{
    sw_holder *holder = sw_rights_holder(rights, player);
    for (size_t i = 0; holder && i < holder->grants.count; i++) {
        holder->grants.at[i].allowed = 0;
    }
    if (holder) {
        holder->sight = (sw_given_sight){0};
    }
    for (sw_identity *each = rights->identities; each; each = each->hh.next) {
        each->flags |= each->player == player ? SW_IS_KICKED : 0U;
    }
    for (sw_used_token *each = rights->tokens; each; each = each->hh.next) {
        const bool its_own = each->player == player || (holder && holder->token == each->token);
        each->flags |= its_own ? SW_IS_KICKED : 0U;
    }
}

static bool set_grant(sw_rights *rights, const sw_rights_entry *entry, uint64_t tick)
{
    sw_holder *holder = need_holder(rights, entry->holder);
    if (!holder) {
        return false;
    }
    if (entry->kind == SW_RIGHTS_GRANTED) {
        holder->seen_tick = tick;
    }
    const sw_grant grant = {entry->body, (uint8_t)entry->allowed, (uint8_t)entry->denied, false};
    sw_grant *known = find_grant(holder, entry->body);
    if (!known) {
        return SW_LIST_PUSH(holder->grants, grant);
    }
    *known = grant;
    return true;
}

static bool set_hidden(sw_holder *holder, sw_body_id body, bool hidden)
{
    if (sw_holder_hides(holder, body) == hidden) {
        return true;
    }
    if (!SW_LIST_ROOM(holder->hidden, 1)) {
        return false;
    }
    const size_t place = SW_LIST_COUNT_UP_TO(holder->hidden, body);
    sw_hidden_body *after = holder->hidden.at + place;
    memmove(hidden ? after + 1 : after - 1, after, (holder->hidden.count - place) * sizeof *after);
    if (hidden) {
        *after = (sw_hidden_body){.id = body};
    }
    holder->hidden.count = hidden ? holder->hidden.count + 1 : holder->hidden.count - 1;
    return true;
}

static bool set_sight(sw_rights *rights, const sw_rights_entry *entry, uint64_t tick)
{
    sw_holder *holder = need_holder(rights, entry->player);
    if (!holder) {
        return false;
    }
    if (sw_rights_is_change(entry->kind)) {
        holder->seen_tick = tick;
    }
    holder->sight_serial++;
    if (entry->body != 0) {
        rights->may_hide |= entry->hidden;
        return set_hidden(holder, entry->body, entry->hidden);
    }
    holder->sight = (sw_given_sight){entry->has_point, {entry->at[0], entry->at[1]}, entry->range};
    return true;
}

static bool set_stream(sw_rights *rights, const sw_rights_entry *entry)
{
    sw_stream *known = sw_rights_stream(rights, entry->player, entry->body);
    if (known) {
        known->inputs = entry->inputs;
        return true;
    }
    sw_streamed_body *body = sw_rights_streamed(rights, entry->body);
    if (!body && (body = calloc(1, sizeof *body))) {
        body->id = entry->body;
        HASH_ADD(hh, rights->streamed, id, sizeof body->id, body);
        if (!body->hh.tbl) {
            free(body);
            return false;
        }
    }
    return body && SW_LIST_PUSH(body->streams,
                                (sw_stream){.player = entry->player, .inputs = entry->inputs});
}

static bool apply(sw_rights *rights, const sw_rights_entry *entry, uint64_t tick)
{
    switch (entry->kind) {
    case SW_RIGHTS_JOINED:
        return join(rights, *entry, tick);
    case SW_RIGHTS_LEFT:
        leave(rights, entry, tick);
        break;
    case SW_RIGHTS_KICKED:
        kick(rights, entry->player);
        break;
    case SW_RIGHTS_GRANTED:
    case SW_RIGHTS_GRANT:
        return set_grant(rights, entry, tick);
    case SW_RIGHTS_STREAMED:
    case SW_RIGHTS_STREAM:
        return set_stream(rights, entry);
    case SW_RIGHTS_SIGHT_SET:
    case SW_RIGHTS_SIGHT:
    case SW_RIGHTS_HIDDEN_SET:
    case SW_RIGHTS_HIDDEN:
        return set_sight(rights, entry, tick);
    case SW_RIGHTS_CLIENT:
        return set_identity(rights, entry);
    case SW_RIGHTS_TOKEN:
        return add_token(rights, entry, entry->player);
    case SW_RIGHTS_PLAYER:
        return set_player(rights, entry);
    case SW_RIGHTS_SKIP_OWED:
        rights->skip_tick = UINT64_MAX;
        break;
    case SW_RIGHTS_KIND_END:
        break;
    }
    return true;
}

sw_status sw_rights_apply(sw_rights *rights, const sw_rights_entry *entry, uint64_t tick,
                          sw_error *error)
{
    rights->grants_serial += entry->kind == SW_RIGHTS_GRANTED || entry->kind == SW_RIGHTS_GRANT ||
                             entry->kind == SW_RIGHTS_KICKED;
    return apply(rights, entry, tick) ? SW_OK : sw_fail_memory(error);
}

sw_status sw_rights_change(sw_rights *rights, const sw_rights_entry *entry, uint64_t tick,
                           sw_error *error)
{
    SW_ASSERT(sw_rights_is_change(entry->kind));
    SW_TRY(sw_rights_apply(rights, entry, tick, error));
    sw_rights_entry_write(&rights->changes, entry);
    if (rights->listener.changed) {
        rights->listener.changed(rights->listener.user, entry, tick);
    }
    return SW_OK;
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it supposes a head with a predecessor */

void sw_rights_forget_identity(sw_rights *rights, sw_identity *identity)
{
    SW_ASSERT(!identity->session);
    HASH_DEL(rights->identities, identity);
    free(identity);
}

void sw_rights_forget_token(sw_rights *rights, sw_used_token *token)
{
    HASH_DEL(rights->tokens, token);
    free(token);
}

void sw_rights_forget_holder(sw_rights *rights, sw_holder *holder)
{
    HASH_DEL(rights->holders, holder);
    rights->grants_serial += holder->grants.count > 0;
    free(holder->grants.at);
    free(holder->hidden.at);
    free(holder);
}

void sw_rights_forget_streamed(sw_rights *rights, sw_streamed_body *body)
{
    HASH_DEL(rights->streamed, body);
    free(body->streams.at);
    free(body);
}

void sw_rights_free(sw_rights *rights)
{
    while (rights->identities) {
        sw_rights_forget_identity(rights, rights->identities);
    }
    while (rights->tokens) {
        sw_rights_forget_token(rights, rights->tokens);
    }
    while (rights->holders) {
        sw_rights_forget_holder(rights, rights->holders);
    }
    while (rights->streamed) {
        sw_rights_forget_streamed(rights, rights->streamed);
    }
    free(rights->changes.bytes);
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */
