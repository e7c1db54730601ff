#include "replay/upgrade.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "replay/file/files.h"
#include "replay/file/output.h"
#include "replay/file/scan.h"
#include "replay/tracking.h"

typedef struct upgrade {
    const sw_recording_info *info;
    sw_chunk_input input;
    sw_record_files files;
    sw_packer packer;
    sw_output output;
    sw_writer payload;
    bool has_poses;
    sw_exported_motion motion;
    sw_track_writer track;
} upgrade;

static void append(sw_writer *writer, sw_reader rest)
{
    if (rest.size > rest.at) {
        sw_write_bytes(writer, rest.bytes + rest.at, rest.size - rest.at);
    }
}

static void copy_block(sw_writer *writer, sw_reader block)
{
    const size_t opened = sw_block_open(writer);
    append(writer, block);
    sw_block_close(writer, opened);
}

/* The old sections, after the track if there are poses. */
static sw_status write_sections(upgrade *job, sw_reader old, uint64_t tick, bool of_state,
                                sw_error *error)
{
    sw_writer *payload = &job->payload;
    const size_t all = sw_block_open(payload);
    if (job->has_poses) {
        if (!job->motion.reader || job->motion.frame.tick != tick) {
            SW_TRY(sw_exported_motion_reach(&job->motion, tick, error));
        }
        sw_write_varint(payload, SW_RECORDED_TRACK);
        const size_t block = sw_block_open(payload);
        (of_state ? sw_track_write_checkpoint : sw_track_write_tick)(&job->track,
                                                                     &job->motion.frame, payload);
        sw_block_close(payload, block);
    }
    append(payload, old);
    sw_block_close(payload, all);
    return SW_OK;
}

static sw_status convert_ticks(upgrade *job, const sw_chunk *chunk, sw_reader *old, sw_error *error)
{
    for (uint64_t tick = chunk->first_tick; tick <= chunk->last_tick; tick++) {
        sw_tick_record record;
        sw_tick_record_read(old, job->info->version, &record);
        if (old->failed) {
            break;
        }
        sw_write_uint(&job->payload, record.hash, 8);
        copy_block(&job->payload, record.commands);
        copy_block(&job->payload, record.detail);
        SW_TRY(write_sections(job, record.sections, tick, false, error));
    }
    return SW_OK;
}

static sw_status convert_state(upgrade *job, const sw_chunk *chunk, sw_reader *old, sw_error *error)
{
    sw_write_uint(&job->payload, sw_read_uint(old, 8), 8);
    const sw_reader sections = job->info->version >= 2 ? sw_block_read(old) : (sw_reader){0};
    SW_TRY(write_sections(job, sections, chunk->last_tick, true, error));
    append(&job->payload, *old);
    return SW_OK;
}

static sw_status copy_chunk(upgrade *job, uint64_t offset, sw_chunk *chunk, sw_error *error)
{
    sw_reader old;
    SW_TRY(sw_input_load(&job->input, offset, chunk, error));
    SW_TRY(sw_input_unpack(&job->input, offset, chunk, &old, error));
    if (offset == SW_PREAMBLE_BYTES) {
        return sw_output_head(&job->output, &job->info->head, error);
    }
    if (!sw_chunk_has_ticks(chunk)) {
        return sw_output_chunk(&job->output, *chunk, old.bytes, old.size, error);
    }
    job->payload.size = 0;
    SW_TRY(
        (chunk->kind == SW_CHUNK_TICKS ? convert_ticks : convert_state)(job, chunk, &old, error));
    if (old.failed) {
        return sw_input_fail(&job->input, offset, "it is cut short", error);
    }
    return job->payload.failed ? sw_fail_memory(error)
                               : sw_output_chunk(&job->output, *chunk, job->payload.bytes,
                                                 job->payload.size, error);
}

static sw_status write_draft(upgrade *job, sw_error *error)
{
    sw_chunk chunk;
    for (uint64_t offset = SW_PREAMBLE_BYTES; offset < job->info->size - job->info->torn_bytes;
         offset = sw_chunk_end(offset, &chunk)) {
        SW_TRY(copy_chunk(job, offset, &chunk, error));
    }
    SW_TRY(sw_output_sync(&job->output, error));
    sw_file_name kept;
    return sw_record_files_publish(&job->files, SW_REFUSE_OLD, 0, &kept, error);
}

static sw_status run(upgrade *job, const sw_recording *old, const char *path, sw_error *error)
{
    bool tracked;
    SW_TRY(sw_recording_check_damage(old, error));
    SW_TRY(sw_recording_has_track(old, &tracked, error));
    if (tracked && job->has_poses) {
        return sw_fail(error, SW_INVALID, "%s: has a track already, so it takes no poses",
                       job->info->path);
    }
    SW_TRY(sw_packer_init(&job->packer, path, error));
    SW_TRY(sw_record_files_open(&job->files, path, error));
    if (sw_record_files_check_free(&job->files, false, error) != SW_OK) {
        return sw_fail(error, SW_EXISTS, "%s: exists already; give the new file another name",
                       path);
    }
    SW_TRY(sw_record_files_draft(&job->files, &job->output.fd, error));
    const sw_status status = write_draft(job, error);
    if (status != SW_OK) {
        sw_record_files_discard_draft(&job->files);
    }
    return status;
}

sw_status sw_recording_upgrade(const sw_recording *old, const char *path,
                               const sw_pose_lines *poses, sw_error *error)
{
    SW_ASSERT(sw_recording_describe(old)->part_count == 1);
    upgrade job = {.info = sw_recording_describe(old),
                   .input = sw_recording_input(sw_recording_part(old, 0)),
                   .files.folder = -1,
                   .output = {.packer = &job.packer, .fd = -1},
                   .has_poses = poses != NULL,
                   .motion = {.recording = old, .lines = poses ? *poses : (sw_pose_lines){0}},
                   .track.flags = SW_TRACK_EVENTS_RECONSTRUCTED};
    const sw_status status = run(&job, old, path, error);
    sw_track_writer_free(&job.track);
    sw_exported_motion_free(&job.motion);
    sw_output_close(&job.output);
    sw_packer_free(&job.packer);
    sw_close(&job.files.folder);
    sw_input_free(&job.input);
    free(job.payload.bytes);
    return status;
}
