/* Memory with a stricter alignment than malloc's. */
#ifndef SW_KERNEL_ALIGNED_H
#define SW_KERNEL_ALIGNED_H

#include <stddef.h>

/* `size` is a multiple of `alignment`, which is a power of two. NULL if memory ran out. */
void *sw_aligned_alloc(size_t alignment, size_t size);

/* On Windows, free cannot take such memory. */
void sw_aligned_free(void *memory);

#endif
