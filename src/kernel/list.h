/* Lists that keep their memory when emptied, so that a steady tick allocates nothing. */
#ifndef SW_KERNEL_LIST_H
#define SW_KERNEL_LIST_H

#include <stdint.h>

#include "kernel/array.h"

/* No index. */
#define SW_NONE UINT32_MAX

#define SW_LIST_OF(type)                                                                           \
    struct {                                                                                       \
        __typeof__(type) *at;                                                                      \
        size_t count, capacity;                                                                    \
    }

/* Each of these yields false, and leaves the list as it was, if memory ran out. */
#define SW_LIST_RESERVE(list, size) SW_RESERVE((list).at, (list).capacity, (size))

#define SW_LIST_ROOM(list, more) SW_LIST_RESERVE(list, (list).count + (more))

#define SW_LIST_RESIZE(list, size) (SW_LIST_RESERVE(list, size) && ((list).count = (size), true))

#define SW_LIST_PUSH(list, ...)                                                                    \
    (SW_LIST_ROOM(list, 1) && ((list).at[(list).count++] = (__VA_ARGS__), true))

/* Loops over an array, with `item` pointing at each element. */
#define SW_EACH(type, item, array, count)                                                          \
    for (__typeof__(type) *item = (array); item < (array) + (count); item++)

#define SW_LIST_EACH(type, item, list) SW_EACH (type, item, (list).at, (list).count)

#endif
