/* Growing a heap array. */
#ifndef SW_KERNEL_ARRAY_H
#define SW_KERNEL_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* `items` is the address of the array's pointer. */
bool sw_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* Makes room for `needed` items; new ones are zeroed. False, with the array unchanged, if memory
 * ran out. */
#define SW_RESERVE(items, capacity, needed)                                                        \
    ((needed) <= (capacity) || sw_array_grow(&(items), &(capacity), (needed), sizeof(*(items))))

#endif
