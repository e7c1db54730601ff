#include "replay/file/disk_writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "kernel/assert.h"
#include "kernel/error.h"

#define FIRST_RETRY_NS 1000000000ULL
#define LONGEST_RETRY_NS (32 * FIRST_RETRY_NS)
#define LONGEST_BROKEN_RETRY_NS (2 * FIRST_RETRY_NS)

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
    SW_TRY(sw_output_head(output, &head, error));
    return sw_output_check(output, error); /* it learns its head before others can change that */
}

/* Ticks are lost for as long as a broken recorder waits, so it never waits long. */
static void note_failure(sw_disk_writer *disk, const sw_error *cause)
{
    const bool is_capped = disk->broken && disk->retry_wait_ns > LONGEST_BROKEN_RETRY_NS;
    disk->failure = *cause;
    disk->replacing = false;
    disk->retry_at_ns = disk->now_ns + (is_capped ? LONGEST_BROKEN_RETRY_NS : disk->retry_wait_ns);
    if (disk->retry_wait_ns < LONGEST_RETRY_NS) {
        disk->retry_wait_ns *= 2;
    }
}

/* Fails unless a restart would find the current file, as it was written. */
static sw_status check_current(sw_disk_writer *disk, sw_error *error)
{
    if (disk->published) {
        SW_TRY(sw_record_files_check_named(&disk->files, disk->current.fd, error));
    }
    return sw_output_check(&disk->current, error);
}

/* A file that was broken off stays locked until it is archived. One that has gone is closed, which
 * frees its space, and nothing can be resumed until it has a successor. */
static bool close_if_lost(sw_disk_writer *disk)
{
    SW_ASSERT(disk->broken);
    if (disk->current.fd < 0 || check_current(disk, &disk->failure) == SW_OK) {
        return false;
    }
    sw_output_close(&disk->current);
    disk->retry_at_ns = disk->now_ns;
    disk->retry_wait_ns = FIRST_RETRY_NS;
    return true;
}

/* After a failed write or sync nothing more is known about the file, so it is left as it is. Call
 * it while errno is still that of the failure. */
static void break_off(sw_disk_writer *disk, const sw_error *cause)
{
    disk->out_of_room =
        cause->status == SW_IO && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG);
    disk->ticks.size = 0;
    disk->ticks.failed = false;
    disk->broken = true;
    disk->failures++;
    note_failure(disk, cause);
    if (disk->published) {
        disk->vanished = close_if_lost(disk);
    } else {
        disk->vanished =
            disk->current.fd >= 0 && sw_record_files_lost_draft(&disk->files, disk->current.fd);
        disk->retry_at_ns = disk->vanished ? disk->now_ns : disk->retry_at_ns;
        close_current(disk);
    }
    disk->replacing = disk->vanished;
    if (disk->gap.status == SW_OK) {
        disk->gap = disk->failure;
    }
}

static void watch_current(sw_disk_writer *disk)
{
    sw_error error;
    if (disk->broken) {
        disk->failures += close_if_lost(disk);
    } else if (check_current(disk, &error) != SW_OK) {
        break_off(disk, &error);
    }
}

static void give_up_draft(sw_disk_writer *disk, const sw_error *cause)
{
    discard(disk, &disk->draft);
    disk->failures += !disk->broken || disk->replacing;
    note_failure(disk, cause);
}

sw_status sw_disk_writer_check_start(const sw_disk_writer *disk, sw_error *error)
{
    if (disk->broken && !disk->vanished && !(disk->start_when_full && disk->out_of_room)) {
        return sw_fail(error, disk->failure.status, "%s", disk->failure.message);
    }
    return SW_OK;
}

sw_status sw_disk_writer_begin(sw_disk_writer *disk, uint64_t tick, sw_error *error)
{
    sw_error cause;
    disk->first_tick = disk->last_tick = tick;
    if (start_file(disk, &disk->current, disk->head.part, &cause) != SW_OK) {
        break_off(disk, &cause);
    }
    return sw_disk_writer_check_start(disk, error);
}

sw_status sw_disk_writer_publish(sw_disk_writer *disk, sw_old_file old_file, sw_error *error)
{
    sw_error cause;
    sw_file_name kept;
    if (!disk->broken && sw_record_files_publish(&disk->files, old_file, disk->head.part - 1, &kept,
                                                 &cause) != SW_OK) {
        break_off(disk, &cause);
    }
    SW_TRY(sw_disk_writer_check_start(disk, error));
    disk->published = true;
    if (disk->broken) { /* the file that could not be made will be the next one */
        disk->head.part--;
        disk->overwrites = old_file == SW_REPLACE_OLD;
    }
    return SW_OK;
}

void sw_disk_writer_succeed(sw_disk_writer *disk, int fd)
{
    struct stat file;
    if (disk->broken && fstat(fd, &file) == 0) {
        disk->current.fd = fd;
        disk->current.size = (uint64_t)file.st_size;
    } else {
        sw_close(&fd);
    }
}

static sw_status go_on_after(sw_disk_writer *disk, uint64_t size, sw_error *error)
{
    if (ftruncate(disk->current.fd, (off_t)size) != 0) {
        return sw_fail_errno(error, disk->files.path, "drop its torn tail");
    }
    disk->current.size = size;
    return start_file(disk, &disk->current, disk->head.part, error);
}

sw_status sw_disk_writer_extend(sw_disk_writer *disk, int fd, const sw_recording_info *info,
                                sw_error *error)
{
    disk->current.fd = fd;
    disk->current.size = info->size;
    disk->current.sequence = info->chunk_count;
    disk->current.items_written = info->item_count;
    disk->published = true;
    disk->first_tick = info->first_tick;
    disk->last_tick = disk->durable_tick = info->last_tick;
    disk->opening_size = info->checkpoints[0].offset;
    sw_error cause;
    if (go_on_after(disk, info->size - info->torn_bytes, &cause) != SW_OK) {
        break_off(disk, &cause);
    }
    return sw_disk_writer_check_start(disk, error);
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

/* A draft that has gone, alone or with its folder, is made again at once, where the path now leads.
 */
static void advance_draft(sw_disk_writer *disk)
{
    sw_error error;
    if (disk->draft.fd >= 0 && sw_record_files_lost_draft(&disk->files, disk->draft.fd)) {
        discard(disk, &disk->draft);
    }
    if ((disk->draft.fd >= 0 || needs_new_file(disk)) && write_draft(disk, &error) != SW_OK) {
        give_up_draft(disk, &error);
    }
}

/* Only a file that is still as it was written becomes a numbered part. */
static sw_status publish_draft(sw_disk_writer *disk, sw_error *error)
{
    sw_file_name kept;
    watch_current(disk);
    if (disk->current.fd >= 0) {
        const uint32_t next = disk->retention.next_number, part = disk->head.part;
        return sw_record_files_publish(&disk->files, SW_ARCHIVE_OLD, next > part ? next : part,
                                       &kept, error);
    }
    const sw_status status = sw_record_files_publish(
        &disk->files, disk->overwrites ? SW_REPLACE_OLD : SW_SET_ASIDE_OLD, 1, &kept, error);
    if (!*kept.text) {
        return status;
    }
    sw_error_set(&disk->failure, SW_IO,
                 "%s: was replaced or truncated, and what had its name is kept as %s",
                 disk->files.path, kept.text);
    disk->failures++;
    return sw_locate(status, error, "%s", disk->failure.message);
}

static sw_status switch_to_draft(sw_disk_writer *disk, const sw_queue_entry *checkpoint,
                                 const uint8_t *state, sw_error *error)
{
    SW_ASSERT(disk->published && checkpoint->kind == SW_CHUNK_CHECKPOINT);
    SW_TRY(write_state(disk, &disk->draft, checkpoint, state, error));
    SW_TRY(sw_output_sync(&disk->draft, error));
    SW_TRY(publish_draft(disk, error));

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
    disk->broken = disk->replacing = disk->overwrites = false;
    disk->retention.due_ns = 0;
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
    sw_output_close(&disk->current);
    disk->published = disk->replacing = false;
}

static void try_new_file(sw_disk_writer *disk, const sw_queue_entry *checkpoint,
                         const uint8_t *state)
{
    sw_error error;
    advance_draft(disk);
    if (sw_disk_writer_wants_checkpoint(disk) &&
        switch_to_draft(disk, checkpoint, state, &error) != SW_OK) {
        give_up_draft(disk, &error);
    }
}

static void take(sw_disk_writer *disk, const sw_queue_entry *entry, const uint8_t *payload)
{
    sw_error error;
    if (entry->kind == SW_CHUNK_ITEMS) {
        take_item(disk, payload);
    } else if (!disk->broken && write_entry(disk, entry, payload, &error) != SW_OK) {
        break_off(disk, &error);
    }
    if (entry->closing) { /* there is no later chance, and no tick left to delay */
        disk->retry_at_ns = 0;
        disk->offline = true;
    }
    if (entry->kind == SW_CHUNK_CHECKPOINT && (!entry->closing || disk->broken)) {
        try_new_file(disk, entry, payload);
    }
}

static void apply_retention(sw_disk_writer *disk)
{
    sw_error error;
    if (disk->published &&
        sw_retention_apply(&disk->retention, &disk->files, &disk->head, disk->current.fd >= 0,
                           disk->now_ns, &error) != SW_OK &&
        !disk->broken) {
        disk->failure = error;
        disk->failures++;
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
    sw_error error;
    if (!disk->broken &&
        (write_ticks(disk, &error) != SW_OK || sw_output_sync(&disk->current, &error) != SW_OK)) {
        break_off(disk, &error);
    }
    watch_current(disk);
    if (!disk->broken) {
        disk->durable_tick = disk->last_tick;
    }
    apply_retention(disk);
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
