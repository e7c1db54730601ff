#include "replay/file/disk_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "kernel/assert.h"
#include "kernel/error.h"

#define FIRST_RETRY_NS 1000000000ULL
#define LONGEST_RETRY_NS (32 * FIRST_RETRY_NS)

sw_status sw_disk_writer_init(sw_disk_writer *disk, const char *path, sw_error *error)
{
    *disk = (sw_disk_writer){.retry_wait_ns = FIRST_RETRY_NS};
    disk->current = disk->draft = (sw_output){.packer = &disk->packer, .fd = -1};
    SW_TRY(sw_record_files_open(&disk->files, path, error));
    return sw_packer_init(&disk->packer, disk->files.path, error);
}

static void discard(sw_disk_writer *disk, sw_output *hidden)
{
    if (hidden->fd >= 0) {
        sw_record_files_discard_draft(&disk->files);
        sw_output_close(hidden);
    }
}

static void close_current(sw_disk_writer *disk)
{
    if (!disk->published) {
        discard(disk, &disk->current);
    }
    sw_output_close(&disk->current);
}

void sw_disk_writer_free(sw_disk_writer *disk)
{
    close_current(disk);
    discard(disk, &disk->draft);
    sw_close(&disk->files.folder);
    sw_packer_free(&disk->packer);
    free(disk->items.at);
    free(disk->ticks.bytes);
}

static sw_status start_file(sw_disk_writer *disk, sw_output *output, uint32_t part, sw_error *error)
{
    sw_recording_head head = disk->head;
    head.part = part;
    head.started = (uint64_t)time(NULL);
    if (output->fd < 0) {
        SW_TRY(sw_record_files_draft(&disk->files, &output->fd, error));
    }
    return sw_output_head(output, &head, error);
}

sw_status sw_disk_writer_begin(sw_disk_writer *disk, uint64_t tick, sw_error *error)
{
    disk->first_tick = disk->last_tick = tick;
    return start_file(disk, &disk->current, disk->head.part, error);
}

sw_status sw_disk_writer_publish(sw_disk_writer *disk, sw_old_file old_file, sw_error *error)
{
    if (disk->broken) {
        return sw_fail(error, disk->failure.status, "%s", disk->failure.message);
    }
    SW_TRY(sw_record_files_publish(&disk->files, old_file, disk->head.part - 1, error));
    disk->published = true;
    return SW_OK;
}

sw_status sw_disk_writer_extend(sw_disk_writer *disk, int fd, const sw_recording_info *info,
                                sw_error *error)
{
    disk->current.fd = fd;
    disk->current.size = info->size - info->torn_bytes;
    disk->current.sequence = info->chunk_count;
    disk->current.items_written = info->item_count;
    disk->published = true;
    disk->first_tick = info->first_tick;
    disk->last_tick = info->last_tick;
    disk->opening_size = info->checkpoints[0].offset;
    if (ftruncate(fd, (off_t)disk->current.size) != 0) {
        return sw_fail_errno(error, disk->files.path, "drop its torn tail");
    }
    return start_file(disk, &disk->current, disk->head.part, error);
}

static void note_failure(sw_disk_writer *disk, const sw_error *cause)
{
    disk->failure = *cause;
    disk->retry_at_ns = disk->now_ns + disk->retry_wait_ns;
    if (disk->retry_wait_ns < LONGEST_RETRY_NS) {
        disk->retry_wait_ns *= 2;
    }
}

/* After a failed write or sync nothing more is known about the file, so it is left as it is. */
static void break_off(sw_disk_writer *disk, const sw_error *cause)
{
    close_current(disk);
    disk->ticks.size = 0;
    disk->ticks.failed = false;
    disk->broken = true;
    disk->failures++;
    note_failure(disk, cause);
}

static void give_up_draft(sw_disk_writer *disk, const sw_error *cause)
{
    discard(disk, &disk->draft);
    disk->failures += !disk->broken;
    note_failure(disk, cause);
}

static sw_status write_ticks(sw_disk_writer *disk, sw_error *error)
{
    const sw_writer ticks = disk->ticks;
    if (ticks.failed) {
        return sw_fail_memory(error);
    }
    if (ticks.size == 0) {
        return SW_OK;
    }
    disk->ticks.size = 0;
    SW_TRY(sw_output_items(&disk->current, disk->items.at, disk->ticks_chunk.item_count, error));
    return sw_output_chunk(&disk->current, disk->ticks_chunk, ticks.bytes, ticks.size, error);
}

static sw_status add_tick(sw_disk_writer *disk, const sw_queue_entry *entry, const uint8_t *record,
                          sw_error *error)
{
    if (disk->ticks.size == 0) {
        disk->ticks_chunk = (sw_chunk){.kind = SW_CHUNK_TICKS, .first_tick = entry->tick};
    }
    disk->ticks_chunk.last_tick = disk->last_tick = entry->tick;
    disk->ticks_chunk.item_count = (uint32_t)disk->items.count;
    sw_write_bytes(&disk->ticks, record, entry->size);
    return disk->ticks.size < SW_CHUNK_TARGET_BYTES ? SW_OK : write_ticks(disk, error);
}

static sw_status write_state(sw_disk_writer *disk, sw_output *output, const sw_queue_entry *entry,
                             const uint8_t *state, sw_error *error)
{
    const sw_chunk chunk = {.kind = entry->kind,
                            .item_count = (uint32_t)disk->items.count,
                            .first_tick = entry->tick,
                            .last_tick = entry->tick};
    SW_TRY(sw_output_items(output, disk->items.at, chunk.item_count, error));
    return sw_output_chunk(output, chunk, state, entry->size, error);
}

/* A file is whole without any state but its first, so one that there is no memory to compress is
 * left out. None of it has been written then. */
static sw_status add_state(sw_disk_writer *disk, const sw_queue_entry *entry, const uint8_t *state,
                           sw_error *error)
{
    SW_TRY(sw_output_items(&disk->current, disk->items.at, (uint32_t)disk->items.count, error));
    const sw_status status = write_state(disk, &disk->current, entry, state, error);
    return status == SW_NO_MEMORY && disk->opening_size > 0 ? SW_OK : status;
}

/* Every later checkpoint needs each item, so an item is repeated at the next two, and damage in one
 * place cannot take every copy. */
static sw_status add_checkpoint(sw_disk_writer *disk, const sw_queue_entry *entry,
                                const uint8_t *state, sw_error *error)
{
    SW_TRY(write_ticks(disk, error));
    const bool is_first = disk->opening_size == 0;
    if (!is_first) {
        SW_TRY(sw_output_repeat_items(&disk->current, disk->items.at, disk->repeat_from[0], error));
        disk->repeat_from[0] = disk->repeat_from[1];
        disk->repeat_from[1] = (uint32_t)disk->items.count;
    }
    SW_TRY(add_state(disk, entry, state, error));
    if (is_first) {
        disk->opening_size = disk->current.size;
    }
    return SW_OK;
}

static sw_status write_entry(sw_disk_writer *disk, const sw_queue_entry *entry,
                             const uint8_t *payload, sw_error *error)
{
    if (entry->tick != disk->last_tick + (entry->kind == SW_CHUNK_TICKS)) {
        SW_TRY(write_ticks(disk, error));
        return sw_fail(error, SW_IO,
                       "%s: the ticks after %" PRIu64 " were lost for want of disk speed or memory",
                       disk->files.path, disk->last_tick);
    }
    if (entry->kind == SW_CHUNK_TICKS) {
        return add_tick(disk, entry, payload, error);
    }
    if (entry->kind == SW_CHUNK_CHECKPOINT) {
        return add_checkpoint(disk, entry, payload, error);
    }
    SW_TRY(write_ticks(disk, error));
    return sw_output_end(&disk->current, SW_ENDING_CLOSED, error);
}

/* Were the limit on size to count a file's opening, a large world would rotate without end. */
static bool needs_new_file(const sw_disk_writer *disk)
{
    const uint64_t size = disk->current.size, period = disk->rotate_ticks;
    const bool too_large =
        disk->rotate_bytes > 0 && size >= disk->rotate_bytes && size >= 2 * disk->opening_size;
    const bool too_long = period > 0 && disk->last_tick / period > disk->first_tick / period;
    return disk->published && (disk->broken || too_large || too_long) &&
           disk->now_ns >= disk->retry_at_ns;
}

static sw_status write_draft(sw_disk_writer *disk, sw_error *error)
{
    if (disk->draft.fd < 0) {
        SW_TRY(start_file(disk, &disk->draft, disk->head.part + 1, error));
    }
    const uint32_t count = (uint32_t)disk->items.count;
    if (disk->offline) {
        return sw_output_items(&disk->draft, disk->items.at, count, error);
    }
    SW_TRY(sw_output_some_items(&disk->draft, disk->items.at, count, error));
    return sw_disk_writer_is_drafting(disk) ? sw_output_sync(&disk->draft, error) : SW_OK;
}

static void advance_draft(sw_disk_writer *disk)
{
    sw_error error;
    if ((disk->draft.fd >= 0 || needs_new_file(disk)) && write_draft(disk, &error) != SW_OK) {
        give_up_draft(disk, &error);
    }
}

static sw_status switch_to_draft(sw_disk_writer *disk, const sw_queue_entry *checkpoint,
                                 const uint8_t *state, sw_error *error)
{
    SW_ASSERT(disk->published && checkpoint->kind == SW_CHUNK_CHECKPOINT);
    SW_TRY(write_state(disk, &disk->draft, checkpoint, state, error));
    SW_TRY(sw_output_sync(&disk->draft, error));
    SW_TRY(sw_record_files_publish(&disk->files, SW_ARCHIVE_OLD, disk->head.part, error));

    /* Only now: a file that says it was rotated must have a successor. */
    if (!disk->broken) {
        if (sw_output_end(&disk->current, SW_ENDING_ROTATED, &disk->failure) != SW_OK) {
            disk->failures++;
        }
        disk->retry_wait_ns = FIRST_RETRY_NS;
    }
    sw_output_close(&disk->current);
    disk->current = disk->draft;
    disk->draft = (sw_output){.packer = &disk->packer, .fd = -1};
    disk->head.part++;
    disk->first_tick = disk->last_tick = checkpoint->tick;
    disk->opening_size = disk->current.size;
    disk->repeat_from[0] = disk->repeat_from[1] = 0;
    disk->broken = false;
    disk->rotations++;
    return SW_OK;
}

static void take_item(sw_disk_writer *disk, const uint8_t *span)
{
    if (SW_LIST_ROOM(disk->items, 1)) {
        memcpy(&disk->items.at[disk->items.count++], span, sizeof(sw_item_span));
        return;
    }
    /* No later file could be whole without this item. */
    break_off(disk, &(sw_error){SW_NO_MEMORY, "out of memory"});
    discard(disk, &disk->draft);
    disk->published = false;
}

static void take(sw_disk_writer *disk, const sw_queue_entry *entry, const uint8_t *payload)
{
    sw_error error;
    if (entry->kind == SW_CHUNK_ITEMS) {
        take_item(disk, payload);
    } else if (!disk->broken && write_entry(disk, entry, payload, &error) != SW_OK) {
        break_off(disk, &error);
    }
    if (entry->kind == SW_CHUNK_CHECKPOINT && (!entry->closing || disk->broken)) {
        advance_draft(disk);
        if (sw_disk_writer_wants_checkpoint(disk) &&
            switch_to_draft(disk, entry, payload, &error) != SW_OK) {
            give_up_draft(disk, &error);
        }
    }
}

void sw_disk_writer_write(sw_disk_writer *disk, const sw_writer *batch, uint64_t now_ns)
{
    disk->now_ns = now_ns;
    for (size_t at = 0; at < batch->size;) {
        sw_queue_entry entry;
        memcpy(&entry, batch->bytes + at, sizeof entry);
        SW_ASSERT(at + sizeof entry + entry.size <= batch->size);
        take(disk, &entry, batch->bytes + at + sizeof entry);
        at += sizeof entry + entry.size;
    }
    if (!disk->broken) {
        sw_error error;
        if (write_ticks(disk, &error) == SW_OK && sw_output_sync(&disk->current, &error) == SW_OK) {
            disk->durable_tick = disk->last_tick;
        } else {
            break_off(disk, &error);
        }
    }
    advance_draft(disk);
}

bool sw_disk_writer_is_drafting(const sw_disk_writer *disk)
{
    return disk->draft.fd >= 0 && disk->draft.items_written < disk->items.count;
}

bool sw_disk_writer_wants_checkpoint(const sw_disk_writer *disk)
{
    return disk->draft.fd >= 0 && !sw_disk_writer_is_drafting(disk);
}
