#include "replay/feed_history.h"

#include "kernel/error.h"
#include "kernel/list.h"
#include "replay/file/cursor.h"

void sw_feed_history_add_run(sw_feed_history *history, uint64_t epoch)
{
    if (history->run_count == SW_MAX_RUNS) {
        memmove(history->runs, history->runs + 1, --history->run_count * sizeof(sw_run));
    }
    history->runs[history->run_count++] = (sw_run){epoch, SW_STILL_RUNNING, false};
    history->changed = true;
}

const sw_run *sw_feed_history_find(const sw_feed_history *history, uint64_t epoch)
{
    for (size_t i = 0; i < history->run_count; i++) {
        if (history->runs[i].epoch == epoch) {
            return &history->runs[i];
        }
    }
    return NULL;
}

static void write_runs(const sw_feed_history *history, sw_writer *writer)
{
    sw_write_uint(writer, history->has_readers, 1);
    sw_write_varint(writer, history->run_count);
    for (size_t i = 0; i < history->run_count; i++) {
        sw_write_uint(writer, history->runs[i].epoch, 8);
        sw_write_uint(writer, history->runs[i].last_tick, 8);
        sw_write_uint(writer, history->runs[i].whole, 1);
    }
}

void sw_feed_history_write_tick(void *user, const sw_sim *sim, sw_writer *writer)
{
    (void)sim;
    sw_feed_history *history = user;
    if (history->changed) {
        write_runs(history, writer);
        history->changed = false;
    }
}

void sw_feed_history_write_checkpoint(void *user, const sw_sim *sim, sw_writer *writer)
{
    const sw_feed_history *history = user;
    if (history->run_count == 0) {
        return;
    }
    write_runs(history, writer);
    if (history->save && history->stopping && history->has_readers) {
        history->save(history->user, writer);
    } else if (history->saved.size > 0 && history->saved_tick == sw_sim_tick(sim)) {
        sw_write_bytes(writer, history->saved.bytes, history->saved.size);
    }
}

/* Each section replaces the one before. */
static sw_status read_section(sw_feed_history *history, const sw_cursor_entry *entry,
                              sw_error *error)
{
    sw_reader section = sw_record_section_find(entry->record.sections, SW_RECORDED_FEED);
    if (!sw_reader_has_more(&section)) {
        return SW_OK;
    }
    history->has_readers = sw_read_uint(&section, 1) != 0;
    const uint64_t count = sw_read_varint(&section);
    history->run_count = count <= SW_MAX_RUNS ? count : 0;
    for (size_t i = 0; i < history->run_count; i++) {
        history->runs[i].epoch = sw_read_uint(&section, 8);
        history->runs[i].last_tick = sw_read_uint(&section, 8);
        history->runs[i].whole = sw_read_uint(&section, 1) != 0;
    }
    if (section.failed || count > SW_MAX_RUNS) {
        return sw_fail(error, SW_MALFORMED, "its list of the session's runs is damaged");
    }
    if (entry->tick == history->saved_tick && sw_reader_has_more(&section)) {
        history->saved.size = 0;
        sw_write_bytes(&history->saved, section.bytes + section.at, section.size - section.at);
    }
    return history->saved.failed ? sw_fail_memory(error) : SW_OK;
}

static sw_status read_to_end(sw_feed_history *history, sw_cursor *cursor, sw_error *error)
{
    const sw_recording_info *info = sw_recording_describe(cursor->recording);
    SW_TRY(sw_cursor_seek(cursor, &info->checkpoints[info->checkpoint_count - 1], error));
    while (cursor->entry.kind != SW_CHUNK_END) {
        SW_TRY(sw_cursor_locate(cursor, read_section(history, &cursor->entry, error), error));
        SW_TRY(sw_cursor_next(cursor, error));
    }
    return SW_OK;
}

/* The runs are those of the file's end, so that a branch knows the ones that it leaves behind. */
sw_status sw_feed_history_load(sw_feed_history *history, const sw_recording *recording,
                               uint64_t tick, sw_error *error)
{
    history->resumed = true;
    history->saved_tick = tick;
    sw_cursor cursor;
    sw_cursor_init(&cursor, recording);
    const sw_status status = read_to_end(history, &cursor, error);
    sw_cursor_free(&cursor);

    const sw_recording_info *info = sw_recording_describe(recording);
    for (sw_run *run = history->runs; run < history->runs + history->run_count; run++) {
        if (run->last_tick > tick) {
            run->whole = info->complete && !info->rotated && tick == info->last_tick;
            run->last_tick = tick;
            history->changed = true;
        }
    }
    return status;
}
