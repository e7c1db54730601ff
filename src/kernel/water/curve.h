/* One quantity's history: blends from whatever it was to something new, in order of tick. */
#ifndef SW_KERNEL_WATER_CURVE_H
#define SW_KERNEL_WATER_CURVE_H

#include "kernel/sort.h"
#include "kernel/water/common.h"

#define SW_BLEND_SLOTS SW_MAX_BLENDED_SEAS

/* Plain numbers, or the weights of numbered parts such as seas. Part 0 is nothing. */
typedef struct sw_blend {
    double values[SW_BLEND_SLOTS];
    uint32_t parts[SW_BLEND_SLOTS];
} sw_blend;

typedef struct sw_key {
    uint64_t tick;
    double span;               /* in ticks */
    uint32_t part;             /* in a curve of parts: the one that takes over */
    double to[SW_BLEND_SLOTS]; /* in a curve of parts: set by sw_curve_insert */
    sw_blend from;             /* set by sw_curve_insert */
} sw_key;

typedef SW_LIST_OF(sw_key) sw_curve;

/* The last key that has started by `tick`, or NULL. */
const sw_key *sw_curve_find(const sw_curve *curve, uint64_t tick);

sw_blend sw_curve_at(const sw_curve *curve, const sw_blend *initial, sw_time time);

/* How fast the first value changes, per tick. */
double sw_curve_rate(const sw_curve *curve, sw_time time);

/* Inserts a key after those of its tick. `noun` names the parts, and is NULL for plain numbers.
 * Fails with SW_LIMIT where this key or a later one would need too many parts at once. */
sw_status sw_curve_insert(sw_curve *curve, const sw_blend *initial, sw_key key, const char *noun,
                          sw_error *error);

#endif
