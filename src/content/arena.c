#include "content/arena.h"

#include <stdint.h>
#include <stdlib.h>

struct sw_arena_block {
    struct sw_arena_block *previous;
    max_align_t memory[];
};

void *sw_arena_alloc(sw_arena *arena, size_t count, size_t item_size)
{
    if (item_size != 0 && count > (PTRDIFF_MAX - sizeof(struct sw_arena_block)) / item_size) {
        return NULL;
    }
    struct sw_arena_block *block = calloc(1, sizeof *block + count * item_size);
    if (!block) {
        return NULL;
    }
    block->previous = arena->last;
    arena->last = block;
    return block->memory;
}

void sw_arena_free(sw_arena *arena)
{
    while (arena->last) {
        struct sw_arena_block *block = arena->last;
        arena->last = block->previous;
        free(block);
    }
}
