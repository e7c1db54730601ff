#include "replay/script_section.h"

#include <limits.h>
#include <stdio.h>

#include "kernel/error.h"

static void write_file(sw_writer *writer, const char *name, const char *text, size_t size)
{
    size_t block = sw_block_open(writer);
    sw_write_bytes(writer, name, strlen(name));
    sw_block_close(writer, block);
    block = sw_block_open(writer);
    sw_write_bytes(writer, text, size);
    sw_block_close(writer, block);
}

void sw_script_record_checkpoint(void *user, const sw_sim *sim, sw_writer *writer)
{
    const sw_script *script = sw_world_script(sw_sim_world(sim));
    *(uint32_t *)user = script->edition;
    if (script->text) {
        write_file(writer, script->path, script->text, script->size);
        SW_LIST_EACH (const sw_script_module, module, script->modules) {
            write_file(writer, module->file, module->text, module->size);
        }
    }
}

void sw_script_record_tick(void *user, const sw_sim *sim, sw_writer *writer)
{
    if (*(const uint32_t *)user != sw_world_script(sw_sim_world(sim))->edition) {
        sw_script_record_checkpoint(user, sim, writer);
    }
}

static sw_status take(sw_script *script, sw_reader section, sw_error *error)
{
    for (bool first = true; section.at < section.size; first = false) {
        const sw_reader name = sw_block_read(&section);
        const sw_reader text = sw_block_read(&section);
        if (section.failed || name.size >= PATH_MAX || text.size > SW_MAX_SCRIPT_BYTES) {
            return sw_fail(error, SW_MALFORMED, "its rules cannot be read");
        }
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s", (int)name.size, (const char *)name.bytes);
        SW_TRY(first ? sw_script_set(script, path, text.bytes, text.size, error)
                     : sw_script_add_module(script, path, text.bytes, text.size, error));
    }
    return SW_OK;
}

static sw_status load(sw_script *script, sw_cursor *cursor, uint64_t tick, sw_error *error)
{
    const sw_checkpoint *from;
    SW_TRY(sw_recording_checkpoint_for(cursor->recording, tick, 0, &from, error));
    SW_TRY(sw_cursor_seek(cursor, from, error));
    while (cursor->entry.kind != SW_CHUNK_END && cursor->entry.tick <= tick) {
        const sw_reader section =
            sw_record_section_find(cursor->entry.record.sections, SW_RECORDED_SCRIPT);
        SW_TRY(sw_cursor_locate(cursor, take(script, section, error), error));
        SW_TRY(sw_cursor_next(cursor, error));
    }
    return SW_OK;
}

sw_status sw_script_load(sw_script *script, const sw_recording *recording, uint64_t tick,
                         sw_error *error)
{
    sw_cursor cursor;
    sw_cursor_init(&cursor, recording);
    const sw_status status = load(script, &cursor, tick, error);
    sw_cursor_free(&cursor);
    return status;
}
