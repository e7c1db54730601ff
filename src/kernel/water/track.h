/* One quantity's history: blends from whatever it was to something new, in order of tick. */
#ifndef SW_KERNEL_WATER_TRACK_H
#define SW_KERNEL_WATER_TRACK_H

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
    uint32_t part;             /* in a track of parts: the one that takes over */
    double to[SW_BLEND_SLOTS]; /* in a track of parts: set by sw_track_insert */
    sw_blend from;             /* set by sw_track_insert */
} sw_key;

typedef SW_LIST_OF(sw_key) sw_track;

/* The last key that has started by `tick`, or NULL. */
const sw_key *sw_track_find(const sw_track *track, uint64_t tick);

sw_blend sw_track_at(const sw_track *track, const sw_blend *initial, sw_time time);

/* How fast the first value changes, per tick. */
double sw_track_rate(const sw_track *track, sw_time time);

/* Inserts a key after those of its tick. `noun` names the parts, and is NULL for plain numbers.
 * Fails with SW_LIMIT where this key or a later one would need too many parts at once. */
sw_status sw_track_insert(sw_track *track, const sw_blend *initial, sw_key key, const char *noun,
                          sw_error *error);

#endif
