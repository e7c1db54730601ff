/* The recorder's tick side: it listens to the simulation's commands and queues them. */
#include "replay/recorder.h"

#include <stdio.h>
#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/list.h"
#include "kernel/sized.h"
#include "replay/file/body_list.h"
#include "replay/file/command_log.h"
#include "replay/file/queue.h"
#include "replay/rights/rights.h"
#include "replay/script_section.h"
#include "replay/tracking.h"
#include "sim/access.h"
#include "sim/support/clock.h"
#include "sim/support/solver_build.h"

#define RETRY_ENDING_NS (10 * SW_SECOND_NS)

enum { DEFAULT_CHECKPOINT_SECONDS = 10, USUAL_COMMAND_BYTES = 1 << 16 };

struct sw_recorder {
    sw_record_def def;
    sw_sim *sim;
    sw_record_queue queue;
    int claimed; /* the descriptor of the file being resumed, or -1 */
    sw_writer commands;
    sw_section_source sources[SW_RECORDED_END];
    sw_rights rights;
    sw_feed_history own_feed, *feed;
    sw_track_writer track;
    uint64_t session;
    size_t items_queued;
    uint32_t script_edition;
    uint64_t checkpoint_period, rotation_period; /* in ticks */
    uint64_t checkpoint_tick;                    /* of the latest */
    uint64_t queued_tick;                        /* the latest */
    bool out_of_memory; /* there was no memory to queue the simulation's last step */
};

void sw_record_def_init(sw_record_def *def, uint32_t size)
{
    const sw_record_def full = {.checkpoint_seconds = DEFAULT_CHECKPOINT_SECONDS};
    sw_sized_give(def, size, &full, sizeof full);
}

/* False if memory ran out; those left are tried again at the next tick. */
static bool queue_new_items(sw_recorder *recorder)
{
    const sw_world *world = sw_sim_world(recorder->sim);
    for (; recorder->items_queued < sw_world_item_count(world); recorder->items_queued++) {
        const sw_item *item = sw_world_item(world, recorder->items_queued);
        const sw_item_span span = {item->bundle, item->bundle_size};
        sw_writer *payload =
            sw_record_queue_begin(&recorder->queue, (sw_queue_entry){.kind = SW_CHUNK_ITEMS});
        sw_write_bytes(payload, &span, sizeof span);
        if (!sw_record_queue_commit(&recorder->queue)) {
            return false;
        }
    }
    return true;
}

void sw_recorder_set_source(sw_recorder *recorder, sw_record_section kind, sw_section_source source)
{
    recorder->sources[kind] = source;
}

void sw_recorder_set_session(sw_recorder *recorder, uint64_t session)
{
    SW_ASSERT(!recorder->sim);
    recorder->session = session != 0 ? session : recorder->session;
}

sw_rights *sw_recorder_own_rights(sw_recorder *recorder)
{
    return &recorder->rights;
}

static void record_feed(sw_recorder *recorder, sw_feed_history *history)
{
    recorder->feed = history;
    recorder->sources[SW_RECORDED_FEED] =
        (sw_section_source){history, sw_feed_history_write_tick, sw_feed_history_write_checkpoint};
}

sw_status sw_recorder_inherit_feed(sw_recorder *recorder, const sw_recording *recording,
                                   uint64_t tick, sw_error *error)
{
    return sw_feed_history_load(&recorder->own_feed, recording, tick, error);
}

void sw_recorder_share_feed(sw_recorder *recorder, sw_feed_history *history)
{
    *history = recorder->own_feed;
    recorder->own_feed.saved = (sw_writer){0};
    record_feed(recorder, history);
}

static void write_made_ids(void *user, const sw_sim *sim, sw_writer *writer)
{
    (void)user;
    size_t count;
    const sw_result *results = sw_sim_results(sim, &count);
    sw_made_ids_write(results, count, writer);
}

static void write_sections(const sw_recorder *recorder, bool of_checkpoint, sw_writer *writer)
{
    const size_t all = sw_block_open(writer);
    for (sw_record_section kind = SW_RECORDED_TRACK; kind < SW_RECORDED_END; kind++) {
        const sw_section_source *source = &recorder->sources[kind];
        void (*write)(void *, const sw_sim *, sw_writer *) =
            of_checkpoint ? source->write_checkpoint : source->write_tick;
        const size_t start = writer->size;
        sw_write_varint(writer, kind);
        const size_t block = sw_block_open(writer), empty = writer->size;
        if (write) {
            write(source->user, recorder->sim, writer);
        }
        sw_block_close(writer, block);
        writer->size = writer->size == empty ? start : writer->size;
    }
    sw_block_close(writer, all);
}

/* False if memory ran out. A tick that a full queue has no room for is dropped. */
static bool queue_tick(sw_recorder *recorder)
{
    const sw_queue_entry entry = {.kind = SW_CHUNK_TICKS, .tick = sw_sim_tick(recorder->sim)};
    sw_writer *record = sw_record_queue_begin(&recorder->queue, entry);
    if (!record) {
        return true;
    }
    sw_write_uint(record, sw_sim_hash(recorder->sim), 8);
    size_t block = sw_block_open(record);
    sw_write_bytes(record, recorder->commands.bytes, recorder->commands.size);
    sw_block_close(record, block);
    block = sw_block_open(record);
    if (recorder->def.full_detail) {
        sw_body_list_write(record, sw_sim_table(recorder->sim));
    }
    sw_block_close(record, block);
    write_sections(recorder, false, record);
    if (!sw_record_queue_commit(&recorder->queue)) {
        return false;
    }
    recorder->queued_tick = entry.tick;
    return true;
}

static bool queue_state(sw_recorder *recorder, bool closing)
{
    const sw_queue_entry entry = {
        .kind = SW_CHUNK_CHECKPOINT,
        .closing = closing,
        .tick = sw_sim_tick(recorder->sim),
    };
    recorder->checkpoint_tick = entry.tick;
    sw_writer *state = sw_record_queue_begin(&recorder->queue, entry);
    if (!state) {
        return false;
    }
    sw_write_uint(state, sw_sim_hash(recorder->sim), 8);
    write_sections(recorder, true, state);
    sw_sim_save(recorder->sim, state);
    return sw_record_queue_commit(&recorder->queue);
}

/* Checkpoints follow whole multiples of the period, so two recordings of a session share them. */
static bool period_has_turned(const sw_recorder *recorder, uint64_t period)
{
    return period > 0 && sw_sim_tick(recorder->sim) / period > recorder->checkpoint_tick / period;
}

static void queue_checkpoint_if_due(sw_recorder *recorder)
{
    if (sw_record_queue_take_checkpoint_request(&recorder->queue)) {
        queue_state(recorder, false);
        sw_record_queue_flush(&recorder->queue); /* a new file is waiting for it */
    } else if (period_has_turned(recorder, recorder->checkpoint_period) ||
               period_has_turned(recorder, recorder->rotation_period)) {
        queue_state(recorder, false);
    }
}

static void on_command(void *user, const sw_command *command)
{
    sw_recorder *recorder = user;
    recorder->commands.failed |= sw_command_write(&recorder->commands, command, NULL) != SW_OK;
}

/* A tick that cannot be queued whole is left out, and the disk writer reports the gap. */
static void on_stepped(void *user, const sw_sim *sim)
{
    sw_recorder *recorder = user;
    SW_ASSERT(sim == recorder->sim && sw_sim_is_whole(sim));
    recorder->out_of_memory =
        !queue_new_items(recorder) || recorder->commands.failed || !queue_tick(recorder);
    if (!recorder->out_of_memory) {
        queue_checkpoint_if_due(recorder);
    }
    recorder->commands.size = 0;
    recorder->commands.failed = false;
}

static sw_status follow(sw_recorder *recorder, sw_sim *sim, uint32_t part, sw_error *error)
{
    const uint32_t rate = sw_world_tick_rate(sw_sim_world(sim));
    SW_ASSERT(!recorder->sim);
    recorder->sim = sim;
    recorder->queued_tick = sw_sim_tick(sim);
    recorder->checkpoint_period = (uint64_t)recorder->def.checkpoint_seconds * rate;
    recorder->rotation_period =
        recorder->def.rotate_seconds < SW_MAX_TICK ? recorder->def.rotate_seconds * rate : 0;

    sw_disk_writer *disk = &recorder->queue.disk;
    disk->rotate_bytes = recorder->def.rotate_bytes;
    disk->rotate_ticks = recorder->rotation_period;
    disk->retention =
        (sw_retention){.bytes = recorder->def.keep_bytes, .seconds = recorder->def.keep_seconds};
    disk->start_when_full = recorder->def.start_when_full;
    disk->offline = recorder->queue.lossless = recorder->def.offline;
    disk->head = (sw_recording_head){.revision = sw_simulation_revision(),
                                     .tick_rate = rate,
                                     .part = part,
                                     .session = recorder->session,
                                     .full_detail = recorder->def.full_detail};
    snprintf(disk->head.release, sizeof disk->head.release, "%s", sw_version());
    snprintf(disk->head.solver, sizeof disk->head.solver, "%s", SW_SOLVER_BUILD);

    sw_sim_set_listener(sim, &(sw_sim_listener){recorder, on_command, on_stepped});
    const bool has_room =
        SW_RESERVE(recorder->commands.bytes, recorder->commands.capacity, USUAL_COMMAND_BYTES);
    return has_room && queue_new_items(recorder) ? SW_OK : sw_fail_memory(error);
}

sw_status sw_recorder_create(const char *path, const sw_record_def *def, sw_recorder **recorder,
                             sw_error *error)
{
    sw_record_def full = sw_record_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    if (full.checkpoint_seconds == 0) {
        return sw_fail(error, SW_INVALID, "checkpoint_seconds: must be at least 1");
    }
    sw_recorder *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->def = full;
    made->sources[SW_RECORDED_IDS].write_tick = write_made_ids;
    made->sources[SW_RECORDED_TRACK] =
        (sw_section_source){&made->track, sw_track_record_tick, sw_track_record_checkpoint};
    made->sources[SW_RECORDED_SCRIPT] = (sw_section_source){
        &made->script_edition, sw_script_record_tick, sw_script_record_checkpoint};
    record_feed(made, &made->own_feed);
    made->session = sw_session_id_new();
    made->claimed = -1;
    const sw_status status = sw_record_queue_init(&made->queue, path, error);
    if (status != SW_OK) {
        sw_recorder_stop(made, NULL);
        return status;
    }
    *recorder = made;
    return SW_OK;
}

sw_status sw_recorder_check_free(const sw_recorder *recorder, sw_error *error)
{
    return sw_record_files_check_free(&recorder->queue.disk.files, recorder->def.overwrite, error);
}

sw_status sw_recorder_claim(sw_recorder *recorder, sw_error *error)
{
    return sw_record_files_claim(&recorder->queue.disk.files, &recorder->claimed, error);
}

sw_status sw_recorder_begin(sw_recorder *recorder, sw_sim *sim, uint32_t part, sw_error *error)
{
    if (!sw_sim_is_whole(sim)) {
        return sw_fail(error, SW_INVALID, "a recording cannot start after a failed step");
    }
    SW_TRY(follow(recorder, sim, part, error));
    SW_TRY(sw_disk_writer_begin(&recorder->queue.disk, sw_sim_tick(sim), error));
    return queue_state(recorder, false) ? SW_OK : sw_fail_memory(error);
}

sw_status sw_recorder_publish(sw_recorder *recorder, sw_error *error)
{
    const sw_old_file unclaimed = recorder->def.overwrite ? SW_REPLACE_OLD : SW_REFUSE_OLD;
    sw_record_queue_drain(&recorder->queue);
    SW_TRY(sw_disk_writer_publish(&recorder->queue.disk,
                                  recorder->claimed >= 0 ? SW_ARCHIVE_OLD : unclaimed, error));
    if (recorder->claimed >= 0) {
        sw_disk_writer_succeed(&recorder->queue.disk, recorder->claimed);
        recorder->claimed = -1;
    }
    return sw_record_queue_start(&recorder->queue, error);
}

sw_status sw_recorder_extend(sw_recorder *recorder, sw_sim *sim, const sw_recording_info *info,
                             sw_error *error)
{
    SW_TRY(follow(recorder, sim, info->head.part, error));
    recorder->checkpoint_tick = info->checkpoints[info->checkpoint_count - 1].tick;
    const int fd = recorder->claimed;
    recorder->claimed = -1;
    SW_TRY(sw_disk_writer_extend(&recorder->queue.disk, fd, info, error));
    sw_record_queue_drain(&recorder->queue);
    SW_TRY(sw_disk_writer_check_start(&recorder->queue.disk, error));
    return sw_record_queue_start(&recorder->queue, error);
}

static sw_status start_new(sw_recorder *recorder, sw_sim *sim, sw_error *error)
{
    SW_TRY(sw_recorder_check_free(recorder, error));
    SW_TRY(sw_recorder_begin(recorder, sim, 1, error));
    return sw_recorder_publish(recorder, error);
}

sw_status sw_recorder_start(sw_sim *sim, const char *path, const sw_record_def *def,
                            sw_recorder **recorder, sw_error *error)
{
    sw_recorder *made;
    SW_TRY(sw_recorder_create(path, def, &made, error));
    const sw_status status = start_new(made, sim, error);
    if (status != SW_OK) {
        sw_recorder_stop(made, NULL);
        return status;
    }
    *recorder = made;
    return SW_OK;
}

uint64_t sw_recorder_last_tick(const sw_recorder *recorder)
{
    const bool cut_short = recorder->out_of_memory || !sw_sim_is_whole(recorder->sim);
    return cut_short ? recorder->queued_tick : sw_sim_tick(recorder->sim);
}

bool sw_recorder_is_out_of_memory(const sw_recorder *recorder)
{
    return recorder->out_of_memory;
}

/* A recording resumes without a closing state, from the checkpoint before. So that is left out
 * where the simulation is not at the last tick, or there is no memory for it. */
static sw_status write_ending(sw_recorder *recorder, bool needs_state, sw_error *error)
{
    const sw_queue_entry end = {.kind = SW_CHUNK_END, .tick = sw_recorder_last_tick(recorder)};
    recorder->queue.lossless = recorder->feed->stopping = true;
    needs_state |= recorder->feed->save && recorder->feed->has_readers;
    if (!recorder->out_of_memory && sw_sim_is_whole(recorder->sim) && queue_new_items(recorder) &&
        (needs_state || recorder->checkpoint_tick != end.tick ||
         recorder->rights.skip_tick > end.tick ||
         recorder->script_edition != sw_world_script(sw_sim_world(recorder->sim))->edition)) {
        queue_state(recorder, true);
    }
    const bool ended =
        sw_record_queue_begin(&recorder->queue, end) && sw_record_queue_commit(&recorder->queue);
    sw_record_queue_stop(&recorder->queue);
    sw_recorder_health health;
    SW_TRY(sw_recorder_check(recorder, &health, error));
    return ended ? SW_OK : sw_fail_memory(error);
}

/* A file may break off or go while its ending is written, when it is too late for that state to
 * open a new one, and so may the file that follows it. A disk that is slow to fail gets only a
 * second try. */
sw_status sw_recorder_finish(sw_recorder *recorder, sw_error *error)
{
    const sw_disk_writer *disk = &recorder->queue.disk;
    sw_error cause;
    sw_status status = write_ending(recorder, false, &cause);
    const uint64_t deadline = sw_now_ns() + RETRY_ENDING_NS;
    for (int tries = 1; disk->broken && tries < SW_TRIES_AFTER_LOSS; tries++) {
        if ((tries > 1 && sw_now_ns() > deadline) ||
            sw_record_queue_start(&recorder->queue, NULL) != SW_OK) {
            break;
        }
        status = write_ending(recorder, true, &cause);
    }
    if (status != SW_OK) {
        return sw_fail(error, status, "%s", cause.message);
    }
    if (recorder->def.offline && disk->gap.status != SW_OK) {
        return sw_fail(error, disk->gap.status, "%s; some ticks are in no file", disk->gap.message);
    }
    return SW_OK;
}

sw_status sw_recorder_stop(sw_recorder *recorder, sw_error *error)
{
    if (!recorder) {
        return SW_OK;
    }
    const sw_status status = recorder->queue.running ? sw_recorder_finish(recorder, error) : SW_OK;
    if (recorder->sim) {
        sw_sim_set_listener(recorder->sim, NULL);
    }
    sw_close(&recorder->claimed);
    sw_record_queue_free(&recorder->queue);
    sw_rights_free(&recorder->rights);
    free(recorder->own_feed.saved.bytes);
    free(recorder->commands.bytes);
    sw_track_writer_free(&recorder->track);
    free(recorder);
    return status;
}

void sw_recorder_flush(sw_recorder *recorder)
{
    sw_record_queue_flush(&recorder->queue);
}

sw_status sw_recorder_inspect(sw_recorder *recorder, sw_recorder_health *health, bool *replacing,
                              sw_error *latest)
{
    return sw_record_queue_check(&recorder->queue, health, replacing, latest);
}

sw_status sw_recorder_check(sw_recorder *recorder, sw_recorder_health *health, sw_error *error)
{
    sw_error latest;
    bool replacing;
    const sw_status status = sw_recorder_inspect(recorder, health, &replacing, &latest);
    if (status != SW_OK && error) {
        *error = latest;
    }
    return status;
}
