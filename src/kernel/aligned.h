/* Memory with a stricter alignment than malloc's. */
#ifndef SW_KERNEL_ALIGNED_H
#define SW_KERNEL_ALIGNED_H

#include <stdbool.h>
#include <stddef.h>

/* `size` is a multiple of `alignment`, which is a power of two. NULL if memory ran out. */
void *sw_aligned_alloc(size_t alignment, size_t size);

/* On Windows, free cannot take such memory. */
void sw_aligned_free(void *memory);

/* As sw_array_grow and SW_LIST_RESERVE, for items that hold vectors. Free with sw_aligned_free. */
bool sw_aligned_grow(void *items, size_t *capacity, size_t needed, size_t item_size,
                     size_t alignment);

#define SW_LIST_RESERVE_ALIGNED(list, size)                                                        \
    ((size) <= (list).capacity || sw_aligned_grow(&(list).at, &(list).capacity, (size),            \
                                                  sizeof *(list).at, __alignof__(*(list).at)))

#endif
