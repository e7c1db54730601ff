#include "sim/support/workers.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"

struct sw_workers {
    pthread_mutex_t lock;
    pthread_cond_t opened, drained;
    sw_task *task; /* NULL while there is nothing to join */
    void *user;
    size_t count;
    atomic_size_t next;
    uint64_t round;
    uint32_t busy;
    bool stopping;
    uint32_t thread_count;
    pthread_t threads[];
};

static void take_indices(sw_workers *workers, size_t count, sw_task *task, void *user)
{
    for (size_t i; (i = atomic_fetch_add(&workers->next, 1)) < count;) {
        task(user, i);
    }
}

static void *work(void *argument)
{
    sw_workers *workers = argument;
    uint64_t finished = 0;
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping) {
        if (!workers->task || workers->round == finished) {
            pthread_cond_wait(&workers->opened, &workers->lock);
            continue;
        }
        sw_task *task = workers->task;
        finished = workers->round;
        workers->busy++;
        pthread_mutex_unlock(&workers->lock);
        take_indices(workers, workers->count, task, workers->user);
        pthread_mutex_lock(&workers->lock);
        if (--workers->busy == 0) {
            pthread_cond_signal(&workers->drained);
        }
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

/* Signals are the host program's business, so the workers start with all of them blocked. */
static int start_threads(sw_workers *workers, uint32_t count)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = 0;
    while (failure == 0 && workers->thread_count < count) {
        failure = pthread_create(&workers->threads[workers->thread_count], NULL, work, workers);
        workers->thread_count += failure == 0;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

sw_status sw_workers_create(uint32_t threads, sw_workers **workers, sw_error *error)
{
    if (threads < 1 || threads > SW_MAX_THREADS) {
        return sw_fail(error, SW_LIMIT, "threads: %u is not from 1 to %d", threads, SW_MAX_THREADS);
    }
    sw_workers *pool = calloc(1, sizeof *pool + threads * sizeof(pthread_t));
    if (!pool) {
        return sw_fail_memory(error);
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->opened, NULL);
    pthread_cond_init(&pool->drained, NULL);
    const int failure = start_threads(pool, threads - 1);
    if (failure != 0) {
        sw_workers_destroy(pool);
        return sw_fail(error, SW_LIMIT, "cannot start %u threads: %s", threads, strerror(failure));
    }
    *workers = pool;
    return SW_OK;
}

void sw_workers_destroy(sw_workers *workers)
{
    if (!workers) {
        return;
    }
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->opened);
    pthread_mutex_unlock(&workers->lock);
    for (uint32_t i = 0; i < workers->thread_count; i++) {
        pthread_join(workers->threads[i], NULL);
    }
    pthread_cond_destroy(&workers->drained);
    pthread_cond_destroy(&workers->opened);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

void sw_workers_run(sw_workers *workers, size_t count, sw_task *task, void *user)
{
    if (workers->thread_count == 0 || count < 2) {
        for (size_t i = 0; i < count; i++) {
            task(user, i);
        }
        return;
    }
    pthread_mutex_lock(&workers->lock);
    workers->task = task;
    workers->user = user;
    workers->count = count;
    workers->round++;
    atomic_store(&workers->next, 0);
    pthread_cond_broadcast(&workers->opened);
    pthread_mutex_unlock(&workers->lock);

    take_indices(workers, count, task, user);

    /* Only workers that joined are waited for: one that the system has not woken delays nobody. */
    pthread_mutex_lock(&workers->lock);
    workers->task = NULL;
    while (workers->busy > 0) {
        pthread_cond_wait(&workers->drained, &workers->lock);
    }
    pthread_mutex_unlock(&workers->lock);
}

typedef struct chunked {
    sw_chunk_task *task;
    void *user;
    size_t count;
} chunked;

static void run_chunk(void *user, size_t index)
{
    const chunked *all = user;
    const size_t first = index * SW_CHUNK;
    all->task(all->user, first, all->count - first < SW_CHUNK ? all->count : first + SW_CHUNK);
}

void sw_workers_run_chunks(sw_workers *workers, size_t count, sw_chunk_task *task, void *user)
{
    chunked all = {task, user, count};
    sw_workers_run(workers, (count + SW_CHUNK - 1) / SW_CHUNK, run_chunk, &all);
}
