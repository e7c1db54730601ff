/* A list of indices to sort by key, which keeps its memory from tick to tick. */
#ifndef SW_SIM_SUPPORT_SORTER_H
#define SW_SIM_SUPPORT_SORTER_H

#include "kernel/list.h"
#include "kernel/sort.h"

/* Starts zeroed. Set `count` to 0 to reuse it. */
typedef SW_LIST_OF(sw_keyed) sw_sorter;

/* False if memory ran out. */
bool sw_sorter_add(sw_sorter *sorter, uint64_t key, uint32_t index);

void sw_sorter_sort(sw_sorter *sorter);

#endif
