#include "sim/support/sorter.h"

#include <string.h>

bool sw_sorter_add(sw_sorter *sorter, uint64_t key, uint32_t index)
{
    /* The second half of the array is room for merging. */
    if (!SW_RESERVE(sorter->at, sorter->capacity, 2 * (sorter->count + 1))) {
        return false;
    }
    sorter->at[sorter->count++] = (sw_keyed){key, index};
    return true;
}

static void merge_sort(sw_keyed *items, size_t count, sw_keyed *spare)
{
    if (count < 2) {
        return;
    }
    const size_t half = count / 2;
    merge_sort(items, half, spare);
    merge_sort(items + half, count - half, spare);
    if (items[half - 1].key <= items[half].key) {
        return;
    }
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        const bool from_right = right < count && items[right].key < spare[left].key;
        items[out] = from_right ? items[right++] : spare[left++];
    }
}

void sw_sorter_sort(sw_sorter *sorter)
{
    if (sorter->count > 1) {
        merge_sort(sorter->at, sorter->count, sorter->at + sorter->count);
    }
}
