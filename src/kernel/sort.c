#include "kernel/sort.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const sw_keyed *from, sw_keyed *to, size_t count, int shift)
{
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    }
    for (size_t digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
    }
}

void sw_keyed_sort_using(sw_keyed *items, size_t count, sw_keyed *spare)
{
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++) {
        varying |= items[i].key ^ items[0].key;
    }
    bool in_spare = false;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS != 0) {
            sort_by_digit(in_spare ? spare : items, in_spare ? items : spare, count, shift);
            in_spare = !in_spare;
        }
    }
    if (in_spare) {
        memcpy(items, spare, count * sizeof *items);
    }
}

bool sw_keyed_sort(sw_keyed *items, size_t count)
{
    sw_keyed *spare = calloc(count + 1, sizeof *spare);
    if (!spare) {
        return false;
    }
    sw_keyed_sort_using(items, count, spare);
    free(spare);
    return true;
}

bool sw_sorter_add(sw_sorter *sorter, uint64_t key, uint32_t index)
{
    /* The second half of the array is room for sorting. */
    return SW_LIST_ROOM(*sorter, sorter->count + 2) &&
           SW_LIST_PUSH(*sorter, (sw_keyed){key, index});
}

void sw_sorter_sort(sw_sorter *sorter)
{
    if (sorter->count > 1) {
        sw_keyed_sort_using(sorter->at, sorter->count, sorter->at + sorter->count);
    }
}

int sw_compare_keys(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}
