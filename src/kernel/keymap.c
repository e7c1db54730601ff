#include "kernel/keymap.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/assert.h"

/* Fibonacci hashing and linear probing. The table is never more than half full. */
static sw_keyed *find_cell(const sw_keymap *map, uint64_t key)
{
    size_t at = (size_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15ULL >> 32);
    for (;; at++) {
        sw_keyed *cell = &map->cells[at & (map->capacity - 1)];
        if (cell->index == SW_NONE || cell->key == key) {
            return cell;
        }
    }
}

static bool grow(sw_keymap *map)
{
    sw_keymap grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 64};
    grown.cells = malloc(grown.capacity * sizeof *grown.cells);
    if (!grown.cells) {
        return false;
    }
    memset(grown.cells, 0xFF, grown.capacity * sizeof *grown.cells);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->cells[i].index != SW_NONE) {
            *find_cell(&grown, map->cells[i].key) = map->cells[i];
        }
    }
    free(map->cells);
    *map = grown;
    return true;
}

void sw_keymap_clear(sw_keymap *map)
{
    if (map->count > 0) {
        memset(map->cells, 0xFF, map->capacity * sizeof *map->cells);
        map->count = 0;
    }
}

uint32_t sw_keymap_get(const sw_keymap *map, uint64_t key)
{
    return map->count > 0 ? find_cell(map, key)->index : SW_NONE;
}

bool sw_keymap_put(sw_keymap *map, uint64_t key, uint32_t index)
{
    SW_ASSERT(index != SW_NONE);
    if (2 * (map->count + 1) > map->capacity && !grow(map)) {
        return false;
    }
    sw_keyed *cell = find_cell(map, key);
    map->count += cell->index == SW_NONE;
    *cell = (sw_keyed){key, index};
    return true;
}
