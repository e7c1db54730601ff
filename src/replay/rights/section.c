#include "replay/rights/section.h"

#include "kernel/error.h"
#include "replay/file/cursor.h"

void sw_rights_write_changes(sw_rights *rights, sw_writer *writer)
{
    if (rights->changes.size > 0) {
        sw_write_bytes(writer, rights->changes.bytes, rights->changes.size);
    }
    writer->failed |= rights->changes.failed;
    rights->changes.size = 0;
    rights->changes.failed = false;
}

static void write_clients(const sw_rights *rights, sw_writer *writer)
{
    for (const sw_identity *each = rights->identities; each; each = each->hh.next) {
        sw_rights_entry_write(writer,
                              &(sw_rights_entry){.kind = SW_RIGHTS_CLIENT,
                                                 .player = each->player,
                                                 .role = each->role,
                                                 .client = {each->client[0], each->client[1]},
                                                 .flags = each->flags,
                                                 .token = each->token,
                                                 .expires = each->expires,
                                                 .tick = each->seen_tick});
    }
    for (const sw_used_token *each = rights->tokens; each; each = each->hh.next) {
        sw_rights_entry_write(writer, &(sw_rights_entry){.kind = SW_RIGHTS_TOKEN,
                                                         .token = each->token,
                                                         .player = each->player,
                                                         .flags = each->flags,
                                                         .expires = each->expires});
    }
}

static void write_holder(const sw_holder *holder, sw_writer *writer)
{
    if (!(holder->id & SW_TOKEN_BIT)) {
        sw_rights_entry_write(writer, &(sw_rights_entry){.kind = SW_RIGHTS_PLAYER,
                                                         .player = holder->id,
                                                         .flags = holder->flags,
                                                         .token = holder->token,
                                                         .tick = holder->seen_tick});
    }
    SW_LIST_EACH (const sw_grant, grant, holder->grants) {
        sw_rights_entry_write(writer, &(sw_rights_entry){.kind = SW_RIGHTS_GRANT,
                                                         .holder = holder->id,
                                                         .body = grant->body,
                                                         .allowed = grant->allowed,
                                                         .denied = grant->denied});
    }
    if (sw_holder_has_sight(holder)) {
        const sw_given_sight *sight = &holder->sight;
        sw_rights_entry_write(writer, &(sw_rights_entry){.kind = SW_RIGHTS_SIGHT,
                                                         .player = holder->id,
                                                         .has_point = sight->has_point,
                                                         .at = {sight->at[0], sight->at[1]},
                                                         .range = sight->range});
    }
    SW_LIST_EACH (const sw_hidden_body, body, holder->hidden) {
        sw_rights_entry_write(writer, &(sw_rights_entry){.kind = SW_RIGHTS_HIDDEN,
                                                         .player = holder->id,
                                                         .body = body->id,
                                                         .hidden = true});
    }
}

void sw_rights_write_state(const sw_rights *rights, uint64_t tick, sw_writer *writer)
{
    write_clients(rights, writer);
    for (const sw_holder *holder = rights->holders; holder; holder = holder->hh.next) {
        write_holder(holder, writer);
    }
    for (const sw_streamed_body *body = rights->streamed; body; body = body->hh.next) {
        SW_LIST_EACH (const sw_stream, stream, body->streams) {
            sw_rights_entry_write(writer, &(sw_rights_entry){.kind = SW_RIGHTS_STREAM,
                                                             .player = stream->player,
                                                             .body = body->id,
                                                             .inputs = stream->inputs});
        }
    }
    if (rights->skip_tick > tick) {
        sw_rights_entry_write(writer, &(sw_rights_entry){.kind = SW_RIGHTS_SKIP_OWED});
    }
}

/* A checkpoint's state already has the changes that come with it. */
static sw_status apply_section(sw_rights *rights, const sw_cursor *cursor, uint64_t tick,
                               sw_error *error)
{
    sw_reader section = sw_record_section_find(cursor->entry.record.sections, SW_RECORDED_RIGHTS);
    if (section.failed) {
        return sw_fail(error, SW_MALFORMED, "its sections are cut short");
    }
    while (sw_reader_has_more(&section)) {
        sw_rights_entry entry;
        SW_TRY(sw_rights_entry_read(&section, &entry, error));
        const bool later_stream = cursor->entry.tick > tick && (entry.kind == SW_RIGHTS_STREAMED ||
                                                                entry.kind == SW_RIGHTS_STREAM);
        if (sw_rights_is_change(entry.kind) != sw_cursor_at_state(cursor) && !later_stream) {
            SW_TRY(sw_rights_apply(rights, &entry, cursor->entry.tick, error));
        }
    }
    return SW_OK;
}

static sw_status load(sw_rights *rights, sw_cursor *cursor, uint64_t tick, sw_error *error)
{
    const sw_recording_info *info = sw_recording_describe(cursor->recording);
    const sw_checkpoint *from = &info->checkpoints[info->checkpoint_count - 1];
    while (from > info->checkpoints && from->tick > tick) {
        from--;
    }
    SW_TRY(sw_cursor_seek(cursor, from, error));
    while (cursor->entry.kind != SW_CHUNK_END) {
        SW_TRY(sw_cursor_locate(cursor, apply_section(rights, cursor, tick, error), error));
        SW_TRY(sw_cursor_next(cursor, error));
    }
    return SW_OK;
}

sw_status sw_rights_load(sw_rights *rights, const sw_recording *recording, uint64_t tick,
                         sw_error *error)
{
    sw_cursor cursor;
    sw_cursor_init(&cursor, recording);
    const sw_status status = load(rights, &cursor, tick, error);
    sw_cursor_free(&cursor);
    return status;
}
