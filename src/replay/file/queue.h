/* The hand-over from the tick to the disk writer, and the disk writer's thread. The lock is never
 * held across a system call that touches the disk, so the tick never waits for one. */
#ifndef SW_REPLAY_FILE_QUEUE_H
#define SW_REPLAY_FILE_QUEUE_H

#include <pthread.h>
#include <seaway/record.h>

#include "replay/file/disk_writer.h"

typedef struct sw_record_queue {
    sw_disk_writer disk; /* the thread's alone, while it runs */
    sw_writer batch;
    pthread_t thread;
    bool running;
    bool lossless; /* the tick waits for room */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t work, room;
    sw_writer pending;
    size_t entry_at;
    bool urgent, stopping;
    bool wants_checkpoint, broken, replacing;
    uint64_t busy_since_ns; /* 0 while the disk writer is idle */
    sw_recorder_health health;
    sw_error failure;
} sw_record_queue;

/* Call sw_record_queue_free even if it fails. */
sw_status sw_record_queue_init(sw_record_queue *queue, const char *path, sw_error *error);
void sw_record_queue_free(sw_record_queue *queue);

/* Starts an entry and gives the writer for its payload, or NULL if the disk is too far behind. */
sw_writer *sw_record_queue_begin(sw_record_queue *queue, sw_queue_entry entry);

/* Ends the entry; false if memory ran out and it was dropped. */
bool sw_record_queue_commit(sw_record_queue *queue);

void sw_record_queue_flush(sw_record_queue *queue);

/* True once for each time that the disk writer asks. */
bool sw_record_queue_take_checkpoint_request(sw_record_queue *queue);

/* Writes what is pending on the calling thread, while the disk writer's is not running. */
void sw_record_queue_drain(sw_record_queue *queue);

sw_status sw_record_queue_start(sw_record_queue *queue, sw_error *error);

/* Waits until what is pending has been written. The queue may then be started again. */
void sw_record_queue_stop(sw_record_queue *queue);

/* As sw_recorder_inspect. */
sw_status sw_record_queue_check(sw_record_queue *queue, sw_recorder_health *health, bool *replacing,
                                sw_error *latest);

#endif
