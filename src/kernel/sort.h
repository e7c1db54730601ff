/* A stable sort in linear time. qsort orders ties differently from one C library to the next,
 * which would change hashes, and it allocates. */
#ifndef SW_KERNEL_SORT_H
#define SW_KERNEL_SORT_H

#include <seaway/base.h>

typedef struct sw_keyed {
    uint64_t key;
    uint32_t index;
} sw_keyed;

/* `spare` has room for as many. */
void sw_keyed_sort_using(sw_keyed *items, size_t count, sw_keyed *spare);

/* Finds its own room. False if memory ran out. */
bool sw_keyed_sort(sw_keyed *items, size_t count);

/* The first of the sorted items whose key is at least `key`, or `count`. */
size_t sw_keyed_find(const sw_keyed *items, size_t count, uint64_t key);

#endif
