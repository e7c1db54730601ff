#include "server/core/common.h"

#include "replay/file/format.h"
#include "replay/rights/section.h"
#include "server/core/state.h"

void sw_common_note_proposal(sw_common *common, uint64_t key, uint64_t batch)
{
    sw_proposed *newer = &common->proposed[0];
    newer->last = batch;
    /* Without it, an earlier change of the log shows for a moment. */
    (void)sw_keymap_put(&newer->batches, key, (uint32_t)(batch - newer->base));
}

bool sw_common_is_pending(const sw_common *common, uint64_t key)
{
    SW_EACH (const sw_proposed, each, common->proposed, SW_COUNT(common->proposed)) {
        const uint32_t offset = sw_keymap_get(&each->batches, key);
        if (offset != SW_NONE && each->base + offset > common->commons->heard_serial) {
            return true;
        }
    }
    return false;
}

static void forget_what_is_heard(sw_common *common)
{
    sw_proposed older = common->proposed[1];
    if (older.last <= common->commons->heard_serial) {
        sw_keymap_clear(&older.batches);
        older.base = older.last = common->commons->heard_serial;
        common->proposed[1] = common->proposed[0];
        common->proposed[0] = older;
    }
}

static uint64_t key_of(const sw_rights_entry *entry)
{
    return sw_key_mix(sw_key_mix(entry->kind, entry->holder | entry->player), entry->body);
}

static void propose_change(void *user, const sw_rights_entry *entry, uint64_t tick)
{
    sw_common *common = user;
    if (!common->applying && sw_is_common_change(entry->kind)) {
        const sw_amendment amendment = {entry->flags & SW_IS_FROM_TOKEN ? SW_AMEND_TOKEN_GRANT
                                                                        : SW_AMEND_CHANGE,
                                        tick, .entry = *entry};
        sw_common_note_proposal(common, key_of(entry),
                                sw_commons_propose(common->commons, &amendment));
    }
}

void sw_common_open(sw_server *server, sw_commons *commons)
{
    server->common = (sw_common){.commons = commons, .rights_stale = true, .values_stale = true};
    server->rights.listener = (sw_rights_listener){&server->common, propose_change};
    server->feed.agreed = &commons->agreed;
    server->feed.backlog.has_no_roster = true;
    commons->watched = true;
    sw_common_seed(server);
}

void sw_common_close(sw_server *server)
{
    sw_common *common = &server->common;
    if (common->commons) {
        common->commons->watched = false;
        sw_commons_flush(common->commons, NULL);
    }
    free(common->proposed[0].batches.cells);
    free(common->proposed[1].batches.cells);
    free(common->unsettled.at);
    free(common->due.at);
    free(common->increments.at);
    free(common->keys.cells);
    free(common->scratch.bytes);
}

static bool is_so(const sw_rights *rights, const sw_rights_entry *entry)
{
    static const sw_holder nobody;
    const sw_holder *holder = sw_rights_holder(rights, entry->player);
    const sw_given_sight *sight = holder ? &holder->sight : &nobody.sight;
    const sw_grant grant = sw_rights_grant(rights, entry->holder, entry->body);
    switch (entry->kind) {
    case SW_RIGHTS_GRANTED:
        return grant.allowed == entry->allowed && grant.denied == entry->denied;
    case SW_RIGHTS_HIDDEN_SET:
        return sw_holder_hides(holder, entry->body) == entry->hidden;
    case SW_RIGHTS_SIGHT_SET:
        return sight->has_point == entry->has_point && sight->range == entry->range &&
               memcmp(sight->at, entry->at, sizeof sight->at) == 0;
    default: /* another node's streams are not this one's */
        return entry->kind == SW_RIGHTS_STREAMED;
    }
}

/* Where memory runs out, all is compared again at the next tick. */
static void take_change(sw_server *server, const sw_rights_entry *entry, uint64_t tick)
{
    sw_common *common = &server->common;
    if (is_so(&server->rights, entry) ||
        (entry->kind != SW_RIGHTS_KICKED && sw_common_is_pending(common, key_of(entry)))) {
        return;
    }
    const uint8_t before = sw_rights_grant(&server->rights, entry->holder, entry->body).allowed;
    common->applying = true;
    const bool taken = sw_rights_change(&server->rights, entry, tick, NULL) == SW_OK;
    common->applying = false;
    common->rights_stale |= !taken;
    if (taken && entry->kind == SW_RIGHTS_GRANTED) {
        sw_grants_announce_change(&server->grants, entry->holder, entry->body);
        if (before & ~entry->allowed & SW_MAY_STEER) {
            sw_commands_cancel(&server->commands, entry->holder, entry->body);
        }
    } else if (entry->kind == SW_RIGHTS_KICKED) {
        sw_moderation_expel(&server->moderation, entry->player);
    }
}

/* Takes back what the agreed rights no longer have at all. */
static void drop_extra_rights(sw_server *server, const sw_holder *mine)
{
    const sw_rights *agreed = &server->common.commons->agreed.rights;
    const sw_holder *theirs = sw_rights_holder(agreed, mine->id);
    const uint64_t tick = mine->seen_tick;
    SW_LIST_EACH (const sw_grant, grant, mine->grants) {
        const sw_grant other = sw_rights_grant(agreed, mine->id, grant->body);
        if (!other.allowed && !other.denied) {
            take_change(
                server,
                &(sw_rights_entry){SW_RIGHTS_GRANTED, .holder = mine->id, .body = grant->body},
                tick);
        }
    }
    for (size_t i = mine->hidden.count; i-- > 0;) {
        const sw_body_id body = mine->hidden.at[i].id;
        if (!sw_holder_hides(theirs, body)) {
            take_change(server, &(sw_rights_entry){SW_RIGHTS_HIDDEN_SET, mine->id, .body = body},
                        tick);
        }
    }
    if (sw_holder_has_sight(mine) && !(theirs && sw_holder_has_sight(theirs))) {
        take_change(server, &(sw_rights_entry){SW_RIGHTS_SIGHT_SET, .player = mine->id}, tick);
    }
}

static void take_state(sw_server *server, sw_rights_entry entry)
{
    static const sw_rights_kind changes[SW_RIGHTS_KIND_END] = {
        [SW_RIGHTS_GRANT] = SW_RIGHTS_GRANTED,
        [SW_RIGHTS_STREAM] = SW_RIGHTS_STREAMED,
        [SW_RIGHTS_SIGHT] = SW_RIGHTS_SIGHT_SET,
        [SW_RIGHTS_HIDDEN] = SW_RIGHTS_HIDDEN_SET};
    if (changes[entry.kind] == 0) {
        server->common.rights_stale |= sw_rights_apply(&server->rights, &entry, 0, NULL) != SW_OK;
        return;
    }
    const sw_holder *holder = sw_rights_holder(&server->rights, entry.holder | entry.player);
    entry.kind = changes[entry.kind];
    take_change(server, &entry, holder ? holder->seen_tick : 0);
}

static void take_all_rights(sw_server *server)
{
    sw_common *common = &server->common;
    sw_writer state = {0};
    sw_rights_write_state(&common->commons->agreed.rights, SW_MAX_TICK, &state);
    common->rights_stale = state.failed;
    for (const sw_holder *mine = server->rights.holders; mine; mine = mine->hh.next) {
        drop_extra_rights(server, mine);
    }
    sw_reader reader = {.bytes = state.bytes, .size = state.failed ? 0 : state.size};
    sw_rights_entry entry;
    while (sw_reader_has_more(&reader) && sw_rights_entry_read(&reader, &entry, NULL) == SW_OK) {
        take_state(server, entry);
    }
    free(state.bytes);
}

static void tell_game(sw_server *server, const sw_rights_entry *entry)
{
    const bool joins = entry->kind == SW_RIGHTS_JOINED;
    const sw_event_detail detail = {.size = sizeof detail,
                                    .player = entry->player,
                                    .role = (sw_role)entry->role,
                                    .reason = joins ? SW_OK : (sw_status)entry->status};
    server->sessions.journal.lost +=
        sw_routing_tell_game(server->routing, joins ? SW_EVENT_JOIN : SW_EVENT_LEAVE, &detail, NULL,
                             0, NULL) != SW_OK;
}

void sw_common_take_news(sw_server *server)
{
    sw_common *common = &server->common;
    sw_commons *commons = common->commons;
    SW_LIST_EACH (const sw_news, item, commons->news) {
        take_change(server, &item->entry, item->tick);
        if (item->announcer == commons->node) {
            tell_game(server, &item->entry);
        }
    }
    commons->news.count = 0;
    common->rights_stale |= commons->skipped;
    common->values_stale |= commons->skipped;
    commons->skipped = false;
    if (common->rights_stale) {
        take_all_rights(server);
    }
    forget_what_is_heard(common);
}

void sw_common_flush(sw_server *server)
{
    sw_commons *commons = server->common.commons;
    const bool current =
        commons->news.count == 0 && !commons->skipped && !server->common.rights_stale;
    sw_commons_flush(commons, current ? &server->rights : NULL);
}
