#include "replay/scribe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "kernel/array.h"
#include "kernel/error.h"

#define FIRST_RETRY_NS 1000000000ULL
#define LONGEST_RETRY_NS (32 * FIRST_RETRY_NS)

sw_status sw_scribe_init(sw_scribe *scribe, const char *path, sw_error *error)
{
    *scribe = (sw_scribe){.retry_wait_ns = FIRST_RETRY_NS};
    scribe->current = scribe->draft = (sw_output){.packer = &scribe->packer, .fd = -1};
    SW_TRY(sw_record_files_open(&scribe->files, path, error));
    return sw_packer_init(&scribe->packer, scribe->files.path, error);
}

static void discard(sw_scribe *scribe, sw_output *hidden)
{
    if (hidden->fd >= 0) {
        sw_record_files_discard_draft(&scribe->files);
        sw_output_close(hidden);
    }
}

static void close_current(sw_scribe *scribe)
{
    if (!scribe->published) {
        discard(scribe, &scribe->current);
    }
    sw_output_close(&scribe->current);
}

void sw_scribe_free(sw_scribe *scribe)
{
    close_current(scribe);
    discard(scribe, &scribe->draft);
    sw_record_files_close(&scribe->files);
    sw_packer_free(&scribe->packer);
    free(scribe->items);
    free(scribe->ticks.bytes);
}

static sw_status start_file(sw_scribe *scribe, sw_output *output, uint32_t part, sw_error *error)
{
    sw_recording_head head = scribe->head;
    head.part = part;
    head.started = (uint64_t)time(NULL);
    if (output->fd < 0) {
        SW_TRY(sw_record_files_draft(&scribe->files, &output->fd, error));
    }
    return sw_output_head(output, &head, error);
}

sw_status sw_scribe_begin(sw_scribe *scribe, uint64_t tick, sw_error *error)
{
    scribe->first_tick = scribe->last_tick = tick;
    return start_file(scribe, &scribe->current, scribe->head.part, error);
}

sw_status sw_scribe_publish(sw_scribe *scribe, sw_succession succession, sw_error *error)
{
    if (scribe->broken) {
        return sw_fail(error, scribe->failure.status, "%s", scribe->failure.message);
    }
    SW_TRY(sw_record_files_publish(&scribe->files, succession, scribe->head.part - 1, error));
    scribe->published = true;
    return SW_OK;
}

sw_status sw_scribe_extend(sw_scribe *scribe, int fd, const sw_recording_info *info,
                           sw_error *error)
{
    scribe->current.fd = fd;
    scribe->current.size = info->size - info->torn_bytes;
    scribe->current.sequence = info->chunk_count;
    scribe->current.items_written = info->item_count;
    scribe->published = true;
    scribe->first_tick = info->first_tick;
    scribe->last_tick = info->last_tick;
    scribe->opening_size = info->checkpoints[0].offset;
    if (ftruncate(fd, (off_t)scribe->current.size) != 0) {
        return sw_fail_errno(error, scribe->files.path, "drop its torn tail");
    }
    return start_file(scribe, &scribe->current, scribe->head.part, error);
}

static void note_failure(sw_scribe *scribe, const sw_error *cause)
{
    scribe->failure = *cause;
    scribe->retry_at_ns = scribe->now_ns + scribe->retry_wait_ns;
    if (scribe->retry_wait_ns < LONGEST_RETRY_NS) {
        scribe->retry_wait_ns *= 2;
    }
}

/* After a failed write or sync nothing more is known about the file, so it is left as it is. */
static void break_off(sw_scribe *scribe, const sw_error *cause)
{
    close_current(scribe);
    scribe->ticks.size = 0;
    scribe->ticks.failed = false;
    scribe->broken = true;
    scribe->failures++;
    note_failure(scribe, cause);
}

static void give_up_draft(sw_scribe *scribe, const sw_error *cause)
{
    discard(scribe, &scribe->draft);
    scribe->failures += !scribe->broken;
    note_failure(scribe, cause);
}

static sw_status write_ticks(sw_scribe *scribe, sw_error *error)
{
    const sw_writer ticks = scribe->ticks;
    if (ticks.failed) {
        return sw_fail_memory(error);
    }
    if (ticks.size == 0) {
        return SW_OK;
    }
    scribe->ticks.size = 0;
    SW_TRY(sw_output_items(&scribe->current, scribe->items, scribe->ticks_chunk.item_count, error));
    return sw_output_chunk(&scribe->current, scribe->ticks_chunk, ticks.bytes, ticks.size, error);
}

static sw_status add_tick(sw_scribe *scribe, const sw_memo *memo, const uint8_t *record,
                          sw_error *error)
{
    if (scribe->ticks.size == 0) {
        scribe->ticks_chunk = (sw_chunk){.kind = SW_CHUNK_TICKS, .first_tick = memo->tick};
    }
    scribe->ticks_chunk.last_tick = scribe->last_tick = memo->tick;
    scribe->ticks_chunk.item_count = (uint32_t)scribe->item_count;
    sw_write_bytes(&scribe->ticks, record, memo->size);
    return scribe->ticks.size < SW_CHUNK_TARGET_BYTES ? SW_OK : write_ticks(scribe, error);
}

static sw_status write_state(sw_scribe *scribe, sw_output *output, const sw_memo *memo,
                             const uint8_t *state, sw_error *error)
{
    const sw_chunk chunk = {.kind = memo->kind,
                            .item_count = (uint32_t)scribe->item_count,
                            .first_tick = memo->tick,
                            .last_tick = memo->tick};
    SW_TRY(sw_output_items(output, scribe->items, chunk.item_count, error));
    return sw_output_chunk(output, chunk, state, memo->size, error);
}

/* A file is whole without any state but its first, so one that there is no memory to compress is
 * left out. None of it has been written then. */
static sw_status add_state(sw_scribe *scribe, const sw_memo *memo, const uint8_t *state,
                           sw_error *error)
{
    SW_TRY(sw_output_items(&scribe->current, scribe->items, (uint32_t)scribe->item_count, error));
    const sw_status status = write_state(scribe, &scribe->current, memo, state, error);
    return status == SW_NO_MEMORY && scribe->opening_size > 0 ? SW_OK : status;
}

/* Every later checkpoint needs each item, so an item is repeated at the next two, and damage in one
 * place cannot take every copy. */
static sw_status add_checkpoint(sw_scribe *scribe, const sw_memo *memo, const uint8_t *state,
                                sw_error *error)
{
    SW_TRY(write_ticks(scribe, error));
    const bool is_first = scribe->opening_size == 0;
    if (!is_first) {
        SW_TRY(
            sw_output_repeat_items(&scribe->current, scribe->items, scribe->repeat_from[0], error));
        scribe->repeat_from[0] = scribe->repeat_from[1];
        scribe->repeat_from[1] = (uint32_t)scribe->item_count;
    }
    SW_TRY(add_state(scribe, memo, state, error));
    if (is_first) {
        scribe->opening_size = scribe->current.size;
    }
    return SW_OK;
}

static sw_status write_memo(sw_scribe *scribe, const sw_memo *memo, const uint8_t *payload,
                            sw_error *error)
{
    if (memo->tick != scribe->last_tick + (memo->kind == SW_CHUNK_TICKS)) {
        SW_TRY(write_ticks(scribe, error));
        return sw_fail(error, SW_IO,
                       "%s: the ticks after %" PRIu64 " were lost for want of disk speed or memory",
                       scribe->files.path, scribe->last_tick);
    }
    if (memo->kind == SW_CHUNK_TICKS) {
        return add_tick(scribe, memo, payload, error);
    }
    if (memo->kind == SW_CHUNK_CHECKPOINT) {
        return add_checkpoint(scribe, memo, payload, error);
    }
    SW_TRY(write_ticks(scribe, error));
    return sw_output_end(&scribe->current, SW_ENDING_CLOSED, error);
}

/* Were the limit on size to count a file's opening, a large world would rotate without end. */
static bool needs_new_file(const sw_scribe *scribe)
{
    const uint64_t size = scribe->current.size, period = scribe->rotate_ticks;
    const bool too_large = scribe->rotate_bytes > 0 && size >= scribe->rotate_bytes &&
                           size >= 2 * scribe->opening_size;
    const bool too_long = period > 0 && scribe->last_tick / period > scribe->first_tick / period;
    return scribe->published && (scribe->broken || too_large || too_long) &&
           scribe->now_ns >= scribe->retry_at_ns;
}

static sw_status write_draft(sw_scribe *scribe, sw_error *error)
{
    if (scribe->draft.fd < 0) {
        SW_TRY(start_file(scribe, &scribe->draft, scribe->head.part + 1, error));
    }
    const uint32_t count = (uint32_t)scribe->item_count;
    if (scribe->hurried) {
        return sw_output_items(&scribe->draft, scribe->items, count, error);
    }
    SW_TRY(sw_output_some_items(&scribe->draft, scribe->items, count, error));
    return sw_scribe_is_drafting(scribe) ? sw_output_sync(&scribe->draft, error) : SW_OK;
}

static void advance_draft(sw_scribe *scribe)
{
    sw_error error;
    if ((scribe->draft.fd >= 0 || needs_new_file(scribe)) && write_draft(scribe, &error) != SW_OK) {
        give_up_draft(scribe, &error);
    }
}

static sw_status switch_to_draft(sw_scribe *scribe, const sw_memo *checkpoint, const uint8_t *state,
                                 sw_error *error)
{
    SW_TRY(write_state(scribe, &scribe->draft, checkpoint, state, error));
    SW_TRY(sw_output_sync(&scribe->draft, error));
    SW_TRY(sw_record_files_publish(&scribe->files, SW_ARCHIVE_OLD, scribe->head.part, error));

    /* Only now: a file that says it was rotated must have a successor. */
    if (!scribe->broken) {
        if (sw_output_end(&scribe->current, SW_ENDING_ROTATED, &scribe->failure) != SW_OK) {
            scribe->failures++;
        }
        scribe->retry_wait_ns = FIRST_RETRY_NS;
    }
    sw_output_close(&scribe->current);
    scribe->current = scribe->draft;
    scribe->draft = (sw_output){.packer = &scribe->packer, .fd = -1};
    scribe->head.part++;
    scribe->first_tick = scribe->last_tick = checkpoint->tick;
    scribe->opening_size = scribe->current.size;
    scribe->repeat_from[0] = scribe->repeat_from[1] = 0;
    scribe->broken = false;
    scribe->rotations++;
    return SW_OK;
}

static void take_item(sw_scribe *scribe, const uint8_t *span)
{
    if (SW_RESERVE(scribe->items, scribe->item_capacity, scribe->item_count + 1)) {
        memcpy(&scribe->items[scribe->item_count++], span, sizeof(sw_item_span));
        return;
    }
    /* No later file could be whole without this item. */
    break_off(scribe, &(sw_error){SW_NO_MEMORY, "out of memory"});
    discard(scribe, &scribe->draft);
    scribe->published = false;
}

static void take(sw_scribe *scribe, const sw_memo *memo, const uint8_t *payload)
{
    sw_error error;
    if (memo->kind == SW_CHUNK_ITEMS) {
        take_item(scribe, payload);
    } else if (!scribe->broken && write_memo(scribe, memo, payload, &error) != SW_OK) {
        break_off(scribe, &error);
    }
    if (memo->kind == SW_CHUNK_CHECKPOINT && (!memo->closing || scribe->broken)) {
        advance_draft(scribe);
        if (sw_scribe_wants_checkpoint(scribe) &&
            switch_to_draft(scribe, memo, payload, &error) != SW_OK) {
            give_up_draft(scribe, &error);
        }
    }
}

void sw_scribe_write(sw_scribe *scribe, const sw_writer *batch, uint64_t now_ns)
{
    scribe->now_ns = now_ns;
    for (size_t at = 0; at < batch->size;) {
        sw_memo memo;
        memcpy(&memo, batch->bytes + at, sizeof memo);
        take(scribe, &memo, batch->bytes + at + sizeof memo);
        at += sizeof memo + memo.size;
    }
    if (!scribe->broken) {
        sw_error error;
        if (write_ticks(scribe, &error) == SW_OK &&
            sw_output_sync(&scribe->current, &error) == SW_OK) {
            scribe->durable_tick = scribe->last_tick;
        } else {
            break_off(scribe, &error);
        }
    }
    advance_draft(scribe);
}

bool sw_scribe_is_drafting(const sw_scribe *scribe)
{
    return scribe->draft.fd >= 0 && scribe->draft.items_written < scribe->item_count;
}

bool sw_scribe_wants_checkpoint(const sw_scribe *scribe)
{
    return scribe->draft.fd >= 0 && !sw_scribe_is_drafting(scribe);
}
