/* Allocations that are freed together. */
#ifndef SW_CONTENT_ARENA_H
#define SW_CONTENT_ARENA_H

#include <stddef.h>

/* Starts zeroed. */
typedef struct sw_arena {
    struct sw_arena_block *last;
} sw_arena;

/* Zeroed room for `count` items, or NULL if memory ran out. */
void *sw_arena_alloc(sw_arena *arena, size_t count, size_t item_size);

void sw_arena_free(sw_arena *arena);

#endif
