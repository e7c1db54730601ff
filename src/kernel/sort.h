/* A stable sort in linear time. qsort orders ties differently from one C library to the next,
 * which would change hashes, and it allocates. */
#ifndef SW_KERNEL_SORT_H
#define SW_KERNEL_SORT_H

#include <seaway/base.h>

#include "kernel/list.h"

typedef struct sw_keyed {
    uint64_t key;
    uint32_t index;
} sw_keyed;

/* `spare` has room for as many. */
void sw_keyed_sort_using(sw_keyed *items, size_t count, sw_keyed *spare);

/* Finds its own room. False if memory ran out. */
bool sw_keyed_sort(sw_keyed *items, size_t count);

/* A list to sort, which keeps its memory from tick to tick. Set `count` to 0 to reuse it. */
typedef SW_LIST_OF(sw_keyed) sw_sorter;

/* False if memory ran out. */
bool sw_sorter_add(sw_sorter *sorter, uint64_t key, uint32_t index);
void sw_sorter_sort(sw_sorter *sorter);

/* For qsort and bsearch on structs that start with a uint64_t key, such as an ID or a tick. */
int sw_compare_keys(const void *a, const void *b);

/* How many such structs, in sorted order, have a key of at most `key`. */
static inline size_t sw_count_up_to(const void *items, size_t count, size_t item_size, uint64_t key)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (*(const uint64_t *)((const char *)items + middle * item_size) <= key) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

#define SW_LIST_COUNT_UP_TO(list, key)                                                             \
    sw_count_up_to((list).at, (list).count, sizeof *(list).at, key)

/* The first of the sorted items whose key is at least `key`, or `count`. */
static inline size_t sw_keyed_find(const sw_keyed *items, size_t count, uint64_t key)
{
    return key > 0 ? sw_count_up_to(items, count, sizeof *items, key - 1) : 0;
}

#endif
