/* A map from 64-bit keys to indices, made to be filled and emptied every tick. Unlike uthash, it
 * keeps its memory when emptied. */
#ifndef SW_KERNEL_KEYMAP_H
#define SW_KERNEL_KEYMAP_H

#include "kernel/random.h"
#include "kernel/sort.h"

/* Starts zeroed; free `cells` when done. */
typedef struct sw_keymap {
    sw_keyed *cells;
    size_t count, capacity;
} sw_keymap;

/* One well-mixed key from two numbers. */
static inline uint64_t sw_key_mix(uint64_t first, uint64_t second)
{
    sw_random random = {first};
    random.state = sw_random_next(&random) ^ second;
    return sw_random_next(&random);
}

void sw_keymap_clear(sw_keymap *map);

/* The index under that key, or SW_NONE. */
uint32_t sw_keymap_get(const sw_keymap *map, uint64_t key);

/* Adds or replaces. False if memory ran out. */
bool sw_keymap_put(sw_keymap *map, uint64_t key, uint32_t index);

#endif
