#include "replay/file/command_log.h"

#include <stdlib.h>

#include "kernel/tables/commands.h"
#include "kernel/tables/field.h"

static void write_id(sw_writer *writer, size_t index, uint64_t id)
{
    if (id != 0) {
        sw_write_varint(writer, index);
        sw_write_varint(writer, id);
    }
}

void sw_made_ids_write(const sw_result *results, size_t count, sw_writer *writer)
{
    size_t index = 0; /* among those that were carried out, as only they are recorded */
    SW_EACH (const sw_result, result, results, count) {
        if (result->error.status == SW_OK) {
            write_id(writer, index++, result->id);
        }
    }
}

static sw_status read_ids(sw_command_log *log, sw_reader ids, sw_error *error)
{
    while (sw_reader_has_more(&ids)) {
        const uint64_t index = sw_read_varint(&ids), id = sw_read_varint(&ids);
        ids.failed |= index >= log->count;
        if (!ids.failed) {
            log->at[index].id = id;
        }
    }
    return ids.failed
               ? sw_fail(error, SW_MALFORMED, "the IDs that its commands made cannot be read")
               : SW_OK;
}

static sw_content_id id_of_content(const sw_command *define)
{
    sw_bundle bundle;
    return sw_bundle_read(define->as.content.bytes, define->as.content.size, &bundle, NULL) == SW_OK
               ? sw_item_id(bundle.item, bundle.item_size)
               : 0;
}

static sw_status derive_ids(sw_command_log *log, const sw_cursor *cursor, sw_error *error)
{
    for (size_t i = 0; i < log->count; i++) {
        sw_logged_command *entry = &log->at[i];
        const sw_command_kind kind = entry->command.kind;
        if (kind == SW_COMMAND_DEFINE) {
            entry->id = id_of_content(&entry->command);
        } else if (kind == SW_COMMAND_SPAWN || kind == SW_COMMAND_JOIN) {
            sw_derived_id derived;
            SW_TRY(sw_derived_ids_get(&log->derived, cursor->part, cursor->entry.tick, i, &derived,
                                      error));
            entry->id = derived.id;
            entry->guessed = !derived.confirmed;
        }
    }
    return SW_OK;
}

sw_status sw_command_log_read(sw_command_log *log, const sw_cursor *cursor, sw_error *error)
{
    const sw_tick_record *record = &cursor->entry.record;
    log->count = 0;
    for (sw_reader commands = record->commands; sw_reader_has_more(&commands); log->count++) {
        if (!SW_LIST_ROOM(*log, 1)) {
            return sw_fail_memory(error);
        }
        sw_logged_command *entry = &log->at[log->count];
        *entry = (sw_logged_command){0};
        SW_TRY(sw_cursor_command(cursor, &commands, &entry->command, error));
    }
    const sw_reader ids = sw_record_section_find(record->sections, SW_RECORDED_IDS);
    return ids.size > 0 ? sw_cursor_locate(cursor, read_ids(log, ids, error), error)
                        : derive_ids(log, cursor, error);
}

void sw_command_log_write_ids(const sw_command_log *log, sw_writer *writer)
{
    bool any = false, guessed = false;
    SW_LIST_EACH (const sw_logged_command, entry, *log) {
        any |= entry->id != 0;
        guessed |= entry->guessed;
    }
    if (!any || guessed) {
        return;
    }
    sw_write_varint(writer, SW_RECORDED_IDS);
    const size_t opened = sw_block_open(writer);
    for (size_t i = 0; i < log->count; i++) {
        write_id(writer, i, log->at[i].id);
    }
    sw_block_close(writer, opened);
}

void sw_command_log_free(sw_command_log *log)
{
    free(log->at);
    free(log->derived.at);
}

/* Two rows of a table may describe one member. */
static void add_place(sw_id_places *places, const sw_command *command, sw_id_place place)
{
    for (size_t i = 0; i < places->count; i++) {
        if (places->at[i].offset == place.offset) {
            return;
        }
    }
    if (sw_command_id_at(command, place) != 0) {
        SW_ASSERT(places->count < SW_COUNT(places->at));
        places->at[places->count++] = place;
    }
}

static void find_places(sw_id_places *places, const sw_command *command, const sw_schema *schema,
                        size_t base)
{
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        const size_t offset = base + field->offset;
        if (sw_field_is_struct(field)) {
            find_places(places, command, field->schema, offset);
        } else if ((field->type == SW_FIELD_BODY || field->type == SW_FIELD_ID) &&
                   sw_field_suits_kind(field, (const char *)command + base)) {
            for (size_t at = 0; at < field->bytes; at += sizeof(uint64_t)) {
                add_place(places, command, (sw_id_place){offset + at, field->type == SW_FIELD_ID});
            }
        }
    }
}

sw_id_places sw_command_id_places(const sw_command *command)
{
    const sw_schema schema = sw_command_schema(sw_command_type_of(command->kind));
    sw_id_places places = {0};
    find_places(&places, command, &schema, 0);
    return places;
}
