/* Lists that keep their memory when emptied, so that a steady tick allocates nothing. */
#ifndef SW_KERNEL_LIST_H
#define SW_KERNEL_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `items` is the address of the array's pointer. */
bool sw_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* Makes room for `needed` items; new ones are zeroed. False, with the array unchanged, if memory
 * ran out. */
#define SW_RESERVE(items, capacity, needed)                                                        \
    ((needed) <= (capacity) || sw_array_grow(&(items), &(capacity), (needed), sizeof(*(items))))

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
    for (__typeof__(type) *(item) = (array); (item) && (item) < (array) + (count); (item)++)

#define SW_LIST_EACH(type, item, list) SW_EACH (type, item, (list).at, (list).count)

#endif
