#include "replay/file/queue.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "kernel/assert.h"
#include "kernel/error.h"
#include "kernel/list.h"
#include "sim/support/clock.h"

#define SYNC_PERIOD_NS (SW_SECOND_NS / 4)

enum { STALL_SECONDS = 5, WAKING_BYTES = 1 << 20, MOST_PENDING_BYTES = 1 << 26 };

sw_status sw_record_queue_init(sw_record_queue *queue, const char *path, sw_error *error)
{
    *queue = (sw_record_queue){.lock = PTHREAD_MUTEX_INITIALIZER, .room = PTHREAD_COND_INITIALIZER};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->work, &monotonic);
    pthread_condattr_destroy(&monotonic);
    return sw_disk_writer_init(&queue->disk, path, error);
}

void sw_record_queue_free(sw_record_queue *queue)
{
    sw_record_queue_stop(queue);
    sw_disk_writer_free(&queue->disk);
    free(queue->batch.bytes);
    free(queue->pending.bytes);
    pthread_cond_destroy(&queue->work);
    pthread_cond_destroy(&queue->room);
    pthread_mutex_destroy(&queue->lock);
}

static bool is_full(const sw_record_queue *queue)
{
    return queue->pending.size >= MOST_PENDING_BYTES;
}

sw_writer *sw_record_queue_begin(sw_record_queue *queue, sw_queue_entry entry)
{
    if (!queue->running && is_full(queue)) {
        sw_record_queue_drain(queue);
    }
    pthread_mutex_lock(&queue->lock);
    while (queue->lossless && is_full(queue)) {
        pthread_cond_wait(&queue->room, &queue->lock);
    }
    if (is_full(queue) && entry.kind != SW_CHUNK_ITEMS) {
        pthread_mutex_unlock(&queue->lock);
        return NULL;
    }
    queue->entry_at = queue->pending.size;
    sw_write_bytes(&queue->pending, &entry, sizeof entry);
    return &queue->pending;
}

bool sw_record_queue_commit(sw_record_queue *queue)
{
    sw_writer *pending = &queue->pending;
    const bool whole = !pending->failed;
    if (whole) {
        SW_ASSERT(pending->size >= queue->entry_at + sizeof(sw_queue_entry));
        const size_t size = pending->size - queue->entry_at - sizeof(sw_queue_entry);
        memcpy(pending->bytes + queue->entry_at + offsetof(sw_queue_entry, size), &size,
               sizeof size);
    } else {
        pending->size = queue->entry_at;
        pending->failed = false;
    }
    const bool wake = pending->size >= WAKING_BYTES;
    pthread_mutex_unlock(&queue->lock);
    if (wake) {
        sw_record_queue_flush(queue);
    }
    return whole;
}

void sw_record_queue_flush(sw_record_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->urgent = true;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->work);
}

bool sw_record_queue_take_checkpoint_request(sw_record_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    const bool wanted = queue->wants_checkpoint;
    queue->wants_checkpoint = false;
    pthread_mutex_unlock(&queue->lock);
    return wanted;
}

static void take_batch(sw_record_queue *queue, uint64_t now)
{
    pthread_mutex_lock(&queue->lock);
    const sw_writer empty = queue->batch;
    queue->batch = queue->pending;
    queue->pending = empty;
    queue->urgent = false;
    queue->busy_since_ns = now;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->room);
}

static void report(sw_record_queue *queue)
{
    const sw_disk_writer *disk = &queue->disk;
    pthread_mutex_lock(&queue->lock);
    queue->busy_since_ns = 0;
    queue->wants_checkpoint = sw_disk_writer_wants_checkpoint(disk);
    queue->broken = disk->broken;
    queue->replacing = disk->replacing;
    queue->failure = disk->failure;
    queue->health = (sw_recorder_health){.durable_tick = disk->durable_tick,
                                         .bytes = disk->packer.bytes_written,
                                         .failures = disk->failures,
                                         .rotations = disk->rotations,
                                         .deleted_parts = disk->retention.deleted};
    pthread_mutex_unlock(&queue->lock);
}

void sw_record_queue_drain(sw_record_queue *queue)
{
    const uint64_t now = sw_now_ns();
    take_batch(queue, now);
    sw_disk_writer_write(&queue->disk, &queue->batch, now);
    queue->batch.size = 0;
    report(queue);
}

/* False when it is time to stop. */
static bool wait_for_work(sw_record_queue *queue)
{
    const uint64_t pause = sw_disk_writer_is_drafting(&queue->disk) ? 0 : SYNC_PERIOD_NS;
    const uint64_t due = queue->disk.now_ns + pause;
    const struct timespec deadline = {(time_t)(due / SW_SECOND_NS), (long)(due % SW_SECOND_NS)};
    pthread_mutex_lock(&queue->lock);
    int timed_out = 0;
    while (!queue->urgent && !queue->stopping && !timed_out) {
        timed_out = pthread_cond_timedwait(&queue->work, &queue->lock, &deadline);
    }
    const bool go_on = !queue->stopping;
    pthread_mutex_unlock(&queue->lock);
    return go_on;
}

static void *run_writer(void *user)
{
    sw_record_queue *queue = user;
    for (bool go_on = true; go_on;) {
        go_on = wait_for_work(queue);
        sw_record_queue_drain(queue);
    }
    return NULL;
}

sw_status sw_record_queue_start(sw_record_queue *queue, sw_error *error)
{
    SW_ASSERT(!queue->running);
    /* Room for a checkpoint like the first in both buffers, so that the tick need not allocate. */
    const size_t room = queue->batch.capacity + WAKING_BYTES;
    if (!SW_RESERVE(queue->batch.bytes, queue->batch.capacity, room) ||
        !SW_RESERVE(queue->pending.bytes, queue->pending.capacity, room)) {
        return sw_fail_memory(error);
    }

    /* The program's signals are not for this thread, and SIGXFSZ becomes a failed write. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    queue->running = pthread_create(&queue->thread, NULL, run_writer, queue) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return queue->running ? SW_OK : sw_fail(error, SW_LIMIT, "cannot start the recorder's thread");
}

void sw_record_queue_stop(sw_record_queue *queue)
{
    if (!queue->running) {
        return;
    }
    pthread_mutex_lock(&queue->lock);
    queue->stopping = true;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->work);
    pthread_join(queue->thread, NULL);
    queue->running = queue->stopping = false;
}

static bool has_stalled(uint64_t busy_since_ns)
{
    return busy_since_ns != 0 && sw_now_ns() - busy_since_ns > STALL_SECONDS * SW_SECOND_NS;
}

sw_status sw_record_queue_check(sw_record_queue *queue, sw_recorder_health *health, bool *replacing,
                                sw_error *latest)
{
    pthread_mutex_lock(&queue->lock);
    *health = queue->health;
    *latest = queue->failure;
    const bool broken = queue->broken, full = is_full(queue) && !queue->lossless;
    const bool stalled = has_stalled(queue->busy_since_ns);
    *replacing = queue->replacing && !stalled;
    pthread_mutex_unlock(&queue->lock);
    if (broken) {
        return latest->status;
    }
    if (full || stalled) {
        return sw_fail(latest, SW_IO, "%s: the disk is not keeping up", queue->disk.files.path);
    }
    return SW_OK;
}
