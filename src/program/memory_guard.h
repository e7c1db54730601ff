/* Ends a run in good order when memory runs out. It stops the run while some is still left, because
 * Bullet does not survive a failed allocation, and it holds a reserve with which to write the
 * message and finish the recording. */
#ifndef SW_PROGRAM_MEMORY_GUARD_H
#define SW_PROGRAM_MEMORY_GUARD_H

#include <seaway/record.h>

/* Starts zeroed. */
typedef struct sw_memory_guard {
    void *reserve;
    uint64_t probed_at_ns;
} sw_memory_guard;

sw_status sw_memory_guard_open(sw_memory_guard *guard, sw_error *error);

/* Call after each step with its status, which comes back unless memory has run out. Then it frees
 * the reserve and fails with SW_NO_MEMORY: step no more, and stop `recorder`, which may be NULL. */
sw_status sw_memory_guard_check(sw_memory_guard *guard, sw_status stepped, const sw_sim *sim,
                                const sw_recorder *recorder, sw_error *error);

/* Frees the reserve, if it is held. */
void sw_memory_guard_close(sw_memory_guard *guard);

#endif
