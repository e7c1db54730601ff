/* The recorder's disk side: it turns batches of entries from the tick into files, rotates them,
 * and starts afresh after a failure or the loss of its file. It knows nothing of threads.
 *
 * The next file is drafted a chunk at a time between batches, so that even the largest terrain
 * delays no sync, and takes over at the first checkpoint after it is ready. */
#ifndef SW_REPLAY_FILE_DISK_WRITER_H
#define SW_REPLAY_FILE_DISK_WRITER_H

#include "kernel/list.h"
#include "replay/file/files.h"
#include "replay/file/output.h"
#include "replay/file/retention.h"

/* A batch is a run of these, each followed by `size` bytes: a tick's record, a saved state, or for
 * SW_CHUNK_ITEMS one sw_item_span. SW_CHUNK_END comes last. */
typedef struct sw_queue_entry {
    sw_chunk_kind kind;
    bool closing; /* no tick will follow, so this is no time to rotate */
    uint64_t tick;
    size_t size;
} sw_queue_entry;

typedef struct sw_disk_writer {
    sw_record_files files;
    sw_recording_head head; /* of the current file */
    uint64_t rotate_bytes, rotate_ticks;
    bool offline; /* a draft is written all at once */
    bool start_when_full;
    sw_retention retention;

    sw_packer packer;
    sw_output current, draft;
    bool published;  /* the start is over: the current file, if open, has the recording's name */
    bool overwrites; /* the first file is still to come, and may replace what has the name */
    uint64_t first_tick, opening_size;

    SW_LIST_OF(sw_item_span) items;
    uint32_t repeat_from[2]; /* the items that the last two checkpoints had */

    sw_writer ticks; /* records that wait to be a chunk */
    sw_chunk ticks_chunk;
    uint64_t last_tick;

    uint64_t now_ns, retry_at_ns, retry_wait_ns;
    uint64_t durable_tick, failures, rotations;
    bool broken;      /* ticks are being lost */
    bool replacing;   /* only because the file has gone, and its successor has met no failure */
    bool out_of_room; /* recording last broke off for that */
    bool vanished;    /* or because its file or folder had gone */
    sw_error failure; /* the latest */
    sw_error gap;     /* why ticks were first lost, if any were */
} sw_disk_writer;

/* Call sw_disk_writer_free even if it fails. The caller then sets the head and the rotation. */
sw_status sw_disk_writer_init(sw_disk_writer *disk, const char *path, sw_error *error);
void sw_disk_writer_free(sw_disk_writer *disk);

/* Starts a file that stays hidden until it is published. Its first tick must be a checkpoint. */
sw_status sw_disk_writer_begin(sw_disk_writer *disk, uint64_t tick, sw_error *error);
sw_status sw_disk_writer_publish(sw_disk_writer *disk, sw_old_file old_file, sw_error *error);

/* After a publish that is to archive a file: takes its descriptor, to hold it until that is done.
 */
void sw_disk_writer_succeed(sw_disk_writer *disk, int fd);

/* Fails if the start has broken off, unless its file has gone, or the disk is full and that is
 * allowed. */
sw_status sw_disk_writer_check_start(const sw_disk_writer *disk, sw_error *error);

/* Goes on at the end of a recording instead, dropping its torn tail. Takes the descriptor. */
sw_status sw_disk_writer_extend(sw_disk_writer *disk, int fd, const sw_recording_info *info,
                                sw_error *error);

/* Writes and syncs a batch. A failure shows in `broken`. */
void sw_disk_writer_write(sw_disk_writer *disk, const sw_writer *batch, uint64_t now_ns);

/* Whether a draft needs more calls of sw_disk_writer_write, or only a checkpoint. */
bool sw_disk_writer_is_drafting(const sw_disk_writer *disk);
bool sw_disk_writer_wants_checkpoint(const sw_disk_writer *disk);

#endif
