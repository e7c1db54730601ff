/* Public structs that start with their `uint32_t size`, so that they can grow between releases. */
#ifndef SW_KERNEL_SIZED_H
#define SW_KERNEL_SIZED_H

#include <seaway/base.h>

/* For an `_init` function: gives a caller's struct of `size` bytes the values of `full`. */
void sw_sized_give(void *to, uint32_t size, const void *full, size_t full_size);

/* Lays a caller's struct, or NULL, over `full`, which holds the defaults and keeps them for the
 * fields that an older caller lacks. A struct from a later release is refused. */
sw_status sw_sized_take(void *full, size_t full_size, const void *from, sw_error *error);

#endif
