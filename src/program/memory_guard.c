#include "program/memory_guard.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "kernel/error.h"
#include "replay/recorder.h"
#include "sim/support/clock.h"

#define RESERVE_BYTES ((size_t)16 << 20)
#define HEADROOM_BYTES ((size_t)16 << 20)

/* A probe is two system calls, which is more than a small world's step. */
#define PROBE_PERIOD_NS (SW_SECOND_NS / 1000)

/* The pages count against every limit that fails an allocation. They are never touched, so they
 * take no physical memory. */
static void *map_pages(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

sw_status sw_memory_guard_open(sw_memory_guard *guard, sw_error *error)
{
    guard->reserve = map_pages(RESERVE_BYTES);
    return guard->reserve ? SW_OK : sw_fail_memory(error);
}

static bool has_headroom(sw_memory_guard *guard)
{
    const uint64_t now_ns = sw_now_ns();
    if (now_ns - guard->probed_at_ns < PROBE_PERIOD_NS) {
        return true;
    }
    guard->probed_at_ns = now_ns;
    void *probe = map_pages(HEADROOM_BYTES);
    return probe && munmap(probe, HEADROOM_BYTES) == 0;
}

/* What shows that memory has run out, or NULL. */
static const char *find_shortage(sw_memory_guard *guard, sw_status stepped,
                                 const sw_recorder *recorder)
{
    if (stepped != SW_OK) {
        return stepped == SW_NO_MEMORY ? "the step could not be finished" : NULL;
    }
    if (recorder && sw_recorder_is_out_of_memory(recorder)) {
        return "the step could not be recorded";
    }
    return has_headroom(guard) ? NULL : "too little is left for another step";
}

sw_status sw_memory_guard_check(sw_memory_guard *guard, sw_status stepped, const sw_sim *sim,
                                const sw_recorder *recorder, sw_error *error)
{
    const char *shortage = find_shortage(guard, stepped, recorder);
    if (!shortage) {
        return stepped;
    }
    sw_memory_guard_close(guard);
    if (!recorder) {
        return sw_fail(error, SW_NO_MEMORY,
                       "out of memory at tick %" PRIu64 ": %s; allow more, or use fewer bodies",
                       sw_sim_tick(sim), shortage);
    }
    return sw_fail(error, SW_NO_MEMORY,
                   "out of memory: %s; the recording ends at tick %" PRIu64
                   ", and can be resumed with more memory",
                   shortage, sw_recorder_last_tick(recorder));
}

void sw_memory_guard_close(sw_memory_guard *guard)
{
    if (guard->reserve) {
        munmap(guard->reserve, RESERVE_BYTES);
    }
    guard->reserve = NULL;
}
