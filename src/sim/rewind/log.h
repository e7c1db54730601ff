/* A list that grows at its end and is forgotten from its start, and whose items keep their numbers.
 * Add to it as to an SW_LIST_OF. */
#ifndef SW_SIM_REWIND_LOG_H
#define SW_SIM_REWIND_LOG_H

#include <string.h>

#include "kernel/list.h"

#define SW_LOG_OF(type)                                                                            \
    struct {                                                                                       \
        __typeof__(type) *at;                                                                      \
        size_t count, capacity;                                                                    \
        size_t forgotten; /* how many at its start are no longer wanted */                         \
        uint64_t dropped; /* at[i] is number dropped + i, counting from 0 */                       \
    }

/* Drops the forgotten items once they are the greater part. */
#define SW_LOG_TIDY(log)                                                                           \
    do {                                                                                           \
        if ((log).forgotten > (log).count / 2) {                                                   \
            (log).count -= (log).forgotten;                                                        \
            memmove((log).at, (log).at + (log).forgotten, (log).count * sizeof *(log).at);         \
            (log).dropped += (log).forgotten;                                                      \
            (log).forgotten = 0;                                                                   \
        }                                                                                          \
    } while (0)

#endif
