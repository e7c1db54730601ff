#include "sim/support/sorter.h"

bool sw_sorter_add(sw_sorter *sorter, uint64_t key, uint32_t index)
{
    /* The second half of the array is room for sorting. */
    if (!SW_RESERVE(sorter->at, sorter->capacity, 2 * (sorter->count + 1))) {
        return false;
    }
    sorter->at[sorter->count++] = (sw_keyed){key, index};
    return true;
}

void sw_sorter_sort(sw_sorter *sorter)
{
    if (sorter->count > 1) {
        sw_keyed_sort_using(sorter->at, sorter->count, sorter->at + sorter->count);
    }
}
