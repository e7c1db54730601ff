#include "replay/cut.h"

#include <stdlib.h>

#include "replay/cut_state.h"
#include "replay/file/command_log.h"
#include "replay/file/files.h"
#include "replay/file/output.h"
#include "replay/file/scan.h"

typedef struct cutting {
    const sw_recording *recording;
    uint64_t from, to;
    const sw_sim_def *def;
    sw_cursor cursor;
    sw_command_log log;

    sw_record_files files;
    sw_packer packer;
    sw_output output;
    SW_LIST_OF(sw_item_span) items;
    sw_writer ticks; /* records that wait to be a chunk */
    sw_chunk ticks_chunk;
    sw_cut_state state;
} cutting;

/* Steps do not lead across a restart, so a clip with one is of no revision that can verify it. */
static sw_recording_head head_of_clip(const cutting *job)
{
    const sw_recording_info *info = sw_recording_describe(job->recording);
    sw_recording_head head =
        sw_recording_describe(sw_recording_part_at(job->recording, job->from))->head;
    SW_EACH (const sw_checkpoint, each, info->checkpoints, info->checkpoint_count) {
        const sw_recording_head *later =
            &sw_recording_describe(sw_recording_part(job->recording, each->part))->head;
        if (each->tick > job->from && each->tick <= job->to) {
            head.full_detail &= later->full_detail;
            if (each->restarts && head.revision == sw_simulation_revision()) {
                head.revision = later->revision != head.revision ? later->revision : 0;
            }
        }
    }
    head.part = 1;
    head.session = sw_session_id_new();
    return head;
}

static sw_status write_chunk(cutting *job, sw_chunk chunk, const sw_writer *payload,
                             sw_error *error)
{
    if (payload->failed) {
        return sw_fail_memory(error);
    }
    if (chunk.item_count > job->items.count) {
        return sw_cursor_locate(&job->cursor,
                                sw_fail(error, SW_MALFORMED, "some content is missing"), error);
    }
    SW_TRY(sw_output_items(&job->output, job->items.at, chunk.item_count, error));
    return sw_output_chunk(&job->output, chunk, payload->bytes, payload->size, error);
}

static sw_status write_ticks(cutting *job, uint32_t item_count, sw_error *error)
{
    job->ticks_chunk.item_count = item_count;
    SW_TRY(job->ticks.size > 0 || job->ticks.failed
               ? write_chunk(job, job->ticks_chunk, &job->ticks, error)
               : SW_OK);
    job->ticks.size = 0;
    return SW_OK;
}

static sw_status write_state(cutting *job, sw_chunk_kind kind, uint64_t tick, sw_error *error)
{
    const sw_chunk chunk = {
        .kind = kind, .item_count = job->state.item_count, .first_tick = tick, .last_tick = tick};
    SW_TRY(write_ticks(job, chunk.item_count, error));
    return write_chunk(job, chunk, &job->state.payload, error);
}

static void write_block(sw_writer *writer, sw_reader block)
{
    const size_t opened = sw_block_open(writer);
    sw_write_bytes(writer, block.bytes, block.size);
    sw_block_close(writer, opened);
}

static sw_status copy_tick(cutting *job, sw_error *error)
{
    const sw_cursor_entry *entry = &job->cursor.entry;
    sw_writer *ticks = &job->ticks;
    SW_TRY(sw_command_log_read(&job->log, &job->cursor, error));
    if (ticks->size == 0) {
        job->ticks_chunk = (sw_chunk){.kind = SW_CHUNK_TICKS, .first_tick = entry->tick};
    }
    job->ticks_chunk.last_tick = entry->tick;
    sw_write_uint(ticks, entry->record.hash, 8);
    write_block(ticks, entry->record.commands);
    write_block(ticks, entry->record.detail);
    const size_t sections = sw_block_open(ticks);
    sw_record_section_copy(ticks, entry->record.sections, SW_RECORDED_TRACK);
    sw_command_log_write_ids(&job->log, ticks);
    sw_block_close(ticks, sections);
    /* Only at the end of one of the file's chunks is it known how many items there were. */
    return ticks->size >= SW_CHUNK_TARGET_BYTES && entry->tick == job->cursor.chunk.last_tick
               ? write_ticks(job, job->cursor.chunk.item_count, error)
               : SW_OK;
}

static sw_status copy_between(cutting *job, sw_error *error)
{
    const sw_cursor_entry *entry = &job->cursor.entry;
    const sw_checkpoint *before;
    SW_TRY(sw_recording_checkpoint_for(job->recording, job->from, 0, &before, error));
    SW_TRY(sw_cursor_seek(&job->cursor, before, error));
    while (entry->kind != SW_CHUNK_END && entry->tick <= job->to) {
        if (entry->tick > job->from && entry->kind == SW_CHUNK_TICKS) {
            SW_TRY(copy_tick(job, error));
        } else if (entry->tick > job->from && entry->tick < job->to) {
            sw_cut_state_copy(&job->state, &job->cursor);
            SW_TRY(write_state(job, entry->kind, entry->tick, error));
        }
        SW_TRY(sw_cursor_next(&job->cursor, error));
    }
    return SW_OK;
}

static sw_status write_end(cutting *job, uint64_t tick, sw_error *error)
{
    SW_TRY(sw_cut_state_make(&job->state, job->recording, tick, job->def, error));
    return write_state(job, SW_CHUNK_CHECKPOINT, tick, error);
}

static sw_status start_file(cutting *job, const char *path, sw_error *error)
{
    SW_TRY(sw_record_files_open(&job->files, path, error));
    const sw_status status = sw_record_files_check_free(&job->files, false, error);
    if (status != SW_OK) {
        return status == SW_EXISTS
                   ? sw_fail(error, status, "%s: already exists; choose another name", path)
                   : status;
    }
    SW_TRY(sw_packer_init(&job->packer, path, error));
    SW_TRY(sw_record_files_draft(&job->files, &job->output.fd, error));
    const sw_recording_head head = head_of_clip(job);
    return sw_output_head(&job->output, &head, error);
}

static sw_status run(cutting *job, const char *path, sw_pose_source *start, sw_error *error)
{
    SW_TRY(sw_recording_check_unbroken(job->recording, job->from, job->to, error));
    SW_LIST_EACH (const sw_logged_item, item,
                  sw_recording_part_at(job->recording, job->to)->items) {
        if (!SW_LIST_PUSH(job->items, (sw_item_span){item->content.bytes, item->content.size})) {
            return sw_fail_memory(error);
        }
    }
    SW_TRY(start_file(job, path, error));
    SW_TRY(write_end(job, job->from, error));
    *start = job->state.source;
    SW_TRY(copy_between(job, error));
    SW_TRY(job->to > job->from ? write_end(job, job->to, error) : SW_OK);
    SW_TRY(sw_output_end(&job->output, SW_ENDING_CLOSED, error));
    sw_file_name kept;
    return sw_record_files_publish(&job->files, SW_REFUSE_OLD, 0, &kept, error);
}

sw_status sw_cut(const sw_recording *recording, uint64_t from, uint64_t to, const sw_sim_def *def,
                 const char *path, sw_pose_source *start, sw_error *error)
{
    SW_ASSERT(from <= to);
    cutting job = {.recording = recording, .from = from, .to = to, .def = def, .files.folder = -1};
    job.output = (sw_output){.packer = &job.packer, .fd = -1};
    sw_cursor_init(&job.cursor, recording);
    const sw_status status = run(&job, path, start, error);
    if (status != SW_OK && job.output.fd >= 0) {
        sw_record_files_discard_draft(&job.files);
    }
    sw_output_close(&job.output);
    sw_close(&job.files.folder);
    sw_packer_free(&job.packer);
    sw_cursor_free(&job.cursor);
    sw_command_log_free(&job.log);
    free(job.items.at);
    free(job.ticks.bytes);
    free(job.state.payload.bytes);
    return status;
}
