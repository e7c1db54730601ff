#include "kernel/list.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool sw_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = *capacity + *capacity / 2 + 4;
    grown = grown < needed ? needed : grown;
    if (grown > PTRDIFF_MAX / item_size) {
        return false;
    }
    char *memory;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, grown * item_size);
    if (!memory) {
        return false;
    }
    memset(memory + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
