/* A large island or level does not fit the cache, so loops over it ask for memory a little ahead.
 */
#ifndef SW_KERNEL_PREFETCH_H
#define SW_KERNEL_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

#define SW_CACHE_LINE ((size_t)64) /* bytes */

/* The `size` bytes from `ahead` bytes past `item`, which need not lie within any object. */
static inline __attribute__((always_inline)) void sw_prefetch(const void *item, size_t ahead,
                                                              size_t size)
{
    _Pragma("GCC unroll 12") for (size_t at = 0; at < size; at += SW_CACHE_LINE)
    {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be taken past its object
        __builtin_prefetch((const void *)((uintptr_t)item + ahead + at));
    }
}

/* The whole of the item so many places further along an array. */
#define SW_PREFETCH_ITEM(item, places) sw_prefetch(item, (places) * sizeof *(item), sizeof *(item))

#endif
