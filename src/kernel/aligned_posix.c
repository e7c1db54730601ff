#include "kernel/aligned.h"

#include <stdlib.h>

void *sw_aligned_alloc(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

void sw_aligned_free(void *memory)
{
    free(memory);
}
