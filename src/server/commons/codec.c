/* The stored forms. Rights are in the entries that a recording has them in. */
#include <stdlib.h>

#include "kernel/error.h"
#include "replay/file/format.h"
#include "replay/rights/section.h"
#include "server/cluster/wire.h"
#include "server/commons/agreed.h"
#include "sim/share/share.h"

static bool has_values(sw_amendment_kind kind)
{
    return kind == SW_AMEND_VALUES || kind == SW_AMEND_SEED;
}

void sw_amendment_write(const sw_amendment *amendment, sw_writer *writer)
{
    sw_write_varint(writer, amendment->kind);
    sw_write_varint(writer, amendment->tick);
    sw_write_varint(writer, amendment->connection);
    sw_write_varint(writer, amendment->announcer);
    sw_write_varint(writer, amendment->home);
    if (!has_values(amendment->kind)) {
        sw_rights_entry_write(writer, &amendment->entry);
        return;
    }
    sw_write_span(writer, amendment->values);
}

static bool fits(const sw_amendment *amendment)
{
    const sw_rights_kind kind = amendment->entry.kind;
    switch (amendment->kind) {
    case SW_AMEND_CHANGE:
        return sw_is_common_change(kind);
    case SW_AMEND_TOKEN_GRANT:
        return kind == SW_RIGHTS_GRANTED;
    case SW_AMEND_JOIN:
        return kind == SW_RIGHTS_JOINED;
    case SW_AMEND_LEAVE:
        return kind == SW_RIGHTS_LEFT;
    case SW_AMEND_SEED:
        return amendment->connection != 0;
    case SW_AMEND_VALUES:
        break;
    }
    return true;
}

sw_status sw_amendment_read(sw_reader *reader, sw_amendment *amendment, sw_error *error)
{
    const uint64_t kind = sw_read_varint(reader);
    if (kind < SW_AMEND_CHANGE || kind > SW_AMEND_SEED) {
        return sw_fail(error, SW_MALFORMED, "a record is of no known kind");
    }
    *amendment = (sw_amendment){.kind = (sw_amendment_kind)kind, .tick = sw_read_varint(reader)};
    amendment->connection = sw_read_varint(reader);
    amendment->announcer = sw_read_varint(reader);
    const uint64_t home = sw_read_varint(reader);
    amendment->home = (uint32_t)home;
    if (has_values(amendment->kind)) {
        amendment->values = sw_read_span(reader);
    } else {
        SW_TRY(sw_rights_entry_read(reader, &amendment->entry, error));
    }
    if (reader->failed || amendment->tick > SW_MAX_TICK || home > SW_MAX_TERRITORY ||
        !fits(amendment)) {
        return sw_fail(error, SW_MALFORMED, "a record is cut short, or does not fit its kind");
    }
    return SW_OK;
}

static bool is_kept(const sw_agreed *agreed, const sw_rights *kept, const sw_rights_entry *entry)
{
    if (entry->kind == SW_RIGHTS_GRANT && !entry->allowed && !entry->denied) {
        return false;
    }
    if (entry->kind == SW_RIGHTS_STREAM || !kept) {
        return entry->kind != SW_RIGHTS_STREAM || entry->inputs != 0;
    }
    switch (entry->kind) {
    case SW_RIGHTS_CLIENT:
        return sw_rights_identity(kept, entry->client) || sw_agreed_visit(agreed, entry->client);
    case SW_RIGHTS_TOKEN:
        return sw_rights_token(kept, entry->token);
    default:
        return sw_rights_holder(kept, entry->holder ? entry->holder : entry->player);
    }
}

static void write_rights(const sw_agreed *agreed, const sw_rights *kept, sw_writer *writer)
{
    sw_writer all = {0};
    sw_rights_write_state(&agreed->rights, SW_MAX_TICK, &all);
    writer->failed |= all.failed;
    sw_reader reader = {.bytes = all.bytes, .size = all.failed ? 0 : all.size};
    sw_rights_entry entry;
    while (sw_reader_has_more(&reader) && sw_rights_entry_read(&reader, &entry, NULL) == SW_OK) {
        if (is_kept(agreed, kept, &entry)) {
            sw_rights_entry_write(writer, &entry);
        }
    }
    free(all.bytes);
}

/* The cluster, the values, the visits, and then rights up to the end. */
void sw_agreed_write(const sw_agreed *agreed, const sw_rights *kept, sw_writer *writer)
{
    sw_write_varint(writer, agreed->cluster);
    sw_values_write(&agreed->values, writer);
    sw_write_varint(writer, HASH_COUNT(agreed->visits));
    for (const sw_visit *visit = agreed->visits; visit; visit = visit->hh.next) {
        sw_write_varint(writer, visit->node);
        sw_amendment_write(&(sw_amendment){.kind = SW_AMEND_JOIN,
                                           .entry = sw_visit_entry(visit, SW_RIGHTS_JOINED, SW_OK),
                                           .connection = visit->connection,
                                           .announcer = visit->announcer,
                                           .home = visit->home},
                           writer);
    }
    write_rights(agreed, kept, writer);
}

static sw_status read_visit(sw_agreed *agreed, sw_reader *reader, sw_error *error)
{
    const uint64_t node = sw_read_varint(reader);
    sw_amendment join;
    SW_TRY(sw_amendment_read(reader, &join, error));
    if (join.kind != SW_AMEND_JOIN || sw_agreed_visit(agreed, join.entry.client)) {
        return sw_fail(error, SW_MALFORMED, "a visit is no join, or comes twice");
    }
    const sw_visit visit = sw_visit_of(node, &join);
    return sw_agreed_add_visit(agreed, &visit) ? SW_OK : sw_fail_memory(error);
}

sw_status sw_agreed_read(sw_agreed *agreed, sw_reader *reader, sw_error *error)
{
    agreed->cluster = sw_read_varint(reader);
    SW_TRY(sw_values_read(&agreed->values, reader, error));
    for (size_t i = 0; i < agreed->values.holders.count; i++) {
        reader->failed |= sw_holder_key_kind(agreed->values.holders.at[i]->key) == SW_HOLDER_BODY;
    }
    for (uint64_t left = sw_read_varint(reader); left > 0; left--) {
        SW_TRY(read_visit(agreed, reader, error));
    }
    while (sw_reader_has_more(reader)) {
        sw_rights_entry entry;
        SW_TRY(sw_rights_entry_read(reader, &entry, error));
        if (sw_rights_is_change(entry.kind) || entry.kind == SW_RIGHTS_SKIP_OWED) {
            return sw_fail(error, SW_MALFORMED, "a state has an entry that is not common");
        }
        SW_TRY(sw_rights_apply(&agreed->rights, &entry, 0, error));
    }
    return reader->failed ? sw_fail(error, SW_MALFORMED, "a state is damaged") : SW_OK;
}
