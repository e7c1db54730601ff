#include "kernel/list.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/aligned.h"

/* 0 if no array can be so long. */
static size_t next_capacity(size_t capacity, size_t needed, size_t item_size)
{
    const size_t usual = capacity + capacity / 2 + 4;
    const size_t grown = usual < needed ? needed : usual;
    return grown <= PTRDIFF_MAX / item_size ? grown : 0;
}

bool sw_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    const size_t grown = next_capacity(*capacity, needed, item_size);
    char *memory;
    memcpy(&memory, items, sizeof memory);
    memory = grown > 0 ? realloc(memory, grown * item_size) : NULL;
    if (!memory) {
        return false;
    }
    memset(memory + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}

bool sw_aligned_grow(void *items, size_t *capacity, size_t needed, size_t item_size,
                     size_t alignment)
{
    const size_t grown = next_capacity(*capacity, needed, item_size);
    char *memory = grown > 0 ? sw_aligned_alloc(alignment, grown * item_size) : NULL;
    if (!memory) {
        return false;
    }
    char *old;
    memcpy(&old, items, sizeof old);
    if (old) {
        memcpy(memory, old, *capacity * item_size);
        sw_aligned_free(old);
    }
    memset(memory + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
