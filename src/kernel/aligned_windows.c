#include "kernel/aligned.h"

#include <malloc.h>

void *sw_aligned_alloc(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void sw_aligned_free(void *memory)
{
    _aligned_free(memory);
}
