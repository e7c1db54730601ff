#include "replay/file/cursor.h"

#include <inttypes.h>

#include "replay/file/scan.h"

static void enter_part(sw_cursor *cursor, size_t index, uint64_t offset)
{
    const sw_recording *part = sw_recording_part(cursor->recording, index);
    cursor->part = part;
    cursor->part_index = index;
    cursor->input.fd = part->fd;
    cursor->input.size = part->info.size;
    cursor->input.path = part->path;
    cursor->entry.kind = SW_CHUNK_END;
    cursor->next_offset = offset;
    cursor->next_damage = 0;
}

void sw_cursor_init(sw_cursor *cursor, const sw_recording *recording)
{
    *cursor = (sw_cursor){.recording = recording};
    enter_part(cursor, recording->info.part_count - 1, recording->info.size);
}

void sw_cursor_free(sw_cursor *cursor)
{
    sw_input_free(&cursor->input);
}

sw_status sw_cursor_locate(const sw_cursor *cursor, sw_status status, sw_error *error)
{
    return sw_locate(status, error, "%s: tick %" PRIu64, cursor->input.path, cursor->entry.tick);
}

sw_status sw_cursor_seek(sw_cursor *cursor, const sw_checkpoint *checkpoint, sw_error *error)
{
    enter_part(cursor, checkpoint->part, checkpoint->offset);
    return sw_cursor_next(cursor, error);
}

static void skip_damage(sw_cursor *cursor)
{
    const sw_recording_info *info = &cursor->part->info;
    for (; cursor->next_damage < info->damage_count; cursor->next_damage++) {
        const sw_damage *damage = &info->damage[cursor->next_damage];
        if (damage->offset > cursor->next_offset) {
            break;
        }
        if (damage->offset == cursor->next_offset) {
            cursor->next_offset += damage->size;
        }
    }
}

static sw_status read_record(sw_cursor *cursor, uint64_t tick, sw_error *error)
{
    cursor->entry = (sw_cursor_entry){.kind = SW_CHUNK_TICKS, .tick = tick};
    sw_tick_record_read(&cursor->records, cursor->part->info.version, &cursor->entry.record);
    return cursor->records.failed
               ? sw_input_fail(&cursor->input, cursor->offset, "a tick is cut short", error)
               : SW_OK;
}

static sw_status enter_chunk(sw_cursor *cursor, sw_error *error)
{
    SW_TRY(
        sw_input_unpack(&cursor->input, cursor->offset, &cursor->chunk, &cursor->records, error));
    if (cursor->chunk.kind == SW_CHUNK_TICKS) {
        return read_record(cursor, cursor->chunk.first_tick, error);
    }
    sw_reader *payload = &cursor->records;
    cursor->entry = (sw_cursor_entry){.kind = cursor->chunk.kind,
                                      .tick = cursor->chunk.last_tick,
                                      .record.hash = sw_read_uint(payload, 8)};
    if (cursor->part->info.version >= 2) {
        cursor->entry.record.sections = sw_block_read(payload);
    }
    cursor->entry.state =
        (sw_reader){.bytes = payload->bytes + payload->at, .size = payload->size - payload->at};
    return SW_OK;
}

static sw_status next_in_part(sw_cursor *cursor, sw_error *error)
{
    if (cursor->entry.kind == SW_CHUNK_TICKS && cursor->entry.tick < cursor->chunk.last_tick) {
        return read_record(cursor, cursor->entry.tick + 1, error);
    }
    const sw_recording_info *info = &cursor->part->info;
    cursor->entry.kind = SW_CHUNK_END;
    for (skip_damage(cursor); cursor->next_offset < info->size - info->torn_bytes;
         skip_damage(cursor)) {
        cursor->offset = cursor->next_offset;
        SW_TRY(sw_input_load(&cursor->input, cursor->offset, &cursor->chunk, error));
        cursor->next_offset = sw_chunk_end(cursor->offset, &cursor->chunk);
        if (sw_chunk_has_ticks(&cursor->chunk)) {
            return enter_chunk(cursor, error);
        }
    }
    return SW_OK;
}

/* A part gives way where the next starts, after the record of that tick. */
static bool is_superseded(const sw_cursor_entry *entry, const sw_recording_info *next)
{
    return entry->kind == SW_CHUNK_END ||
           entry->tick >= next->first_tick + (entry->kind == SW_CHUNK_TICKS);
}

sw_status sw_cursor_next(sw_cursor *cursor, sw_error *error)
{
    SW_TRY(next_in_part(cursor, error));
    while (cursor->part_index + 1 < cursor->recording->info.part_count) {
        const size_t index = cursor->part_index + 1;
        const sw_recording_info *next = &sw_recording_part(cursor->recording, index)->info;
        if (!is_superseded(&cursor->entry, next)) {
            break;
        }
        enter_part(cursor, index, next->checkpoints[0].offset);
        SW_TRY(next_in_part(cursor, error));
    }
    return SW_OK;
}

sw_status sw_cursor_command(const sw_cursor *cursor, sw_reader *commands, sw_command *command,
                            sw_error *error)
{
    return sw_cursor_locate(cursor, sw_command_read(commands, cursor->entry.tick, command, error),
                            error);
}

sw_status sw_cursor_world(const sw_cursor *cursor, sw_world **world, sw_error *error)
{
    SW_ASSERT(sw_cursor_at_state(cursor));
    return sw_item_log_world(&cursor->part->items, cursor->chunk.item_count, world, error);
}

sw_status sw_cursor_check_tick(const sw_cursor *cursor, uint64_t tick, sw_error *error)
{
    return tick == cursor->entry.tick
               ? SW_OK
               : sw_fail(error, SW_MALFORMED, "the checkpoint holds another tick");
}

static sw_status decode(const sw_cursor *cursor, sw_stored_tick *stored, sw_error *error)
{
    SW_TRY(sw_cursor_world(cursor, &stored->world, error));
    SW_TRY(sw_saved_state_read(stored->world, cursor->entry.state, &stored->state, error));
    return sw_cursor_check_tick(cursor, stored->state.tick, error);
}

sw_status sw_cursor_decode(const sw_cursor *cursor, sw_stored_tick *stored, sw_error *error)
{
    *stored = (sw_stored_tick){0};
    return sw_cursor_locate(cursor, decode(cursor, stored, error), error);
}

void sw_stored_tick_free(sw_stored_tick *stored)
{
    sw_saved_state_free(&stored->state);
    sw_world_destroy(stored->world);
}
