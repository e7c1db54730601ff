/* Disjoint sets of indices, as an array of parents in which a root is its own. */
#ifndef SW_SIM_SUPPORT_SETS_H
#define SW_SIM_SUPPORT_SETS_H

#include <stdint.h>

static inline uint32_t sw_sets_root(uint32_t *parents, uint32_t index)
{
    while (parents[index] != index) {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    return index;
}

#endif
