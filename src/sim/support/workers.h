/* A pool of threads that share out the indices of one task at a time. */
#ifndef SW_SIM_SUPPORT_WORKERS_H
#define SW_SIM_SUPPORT_WORKERS_H

#include <seaway/base.h>

#define SW_MAX_THREADS 256

typedef struct sw_workers sw_workers;
typedef void sw_task(void *user, size_t index);

/* `threads` includes the caller. */
sw_status sw_workers_create(uint32_t threads, sw_workers **workers, sw_error *error);
void sw_workers_destroy(sw_workers *workers);

/* Runs task(user, i) for each i below `count`, in any order, and waits. */
void sw_workers_run(sw_workers *workers, size_t count, sw_task *task, void *user);

/* Work on many bodies goes out in chunks, each small enough to stay in the first-level cache. */
#define SW_CHUNK 128

typedef void sw_chunk_task(void *user, size_t first, size_t end);

/* Runs the task on each chunk of the indices below `count`, and waits. */
void sw_workers_run_chunks(sw_workers *workers, size_t count, sw_chunk_task *task, void *user);

#endif
