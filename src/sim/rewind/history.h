/* The poses of the last few ticks, and who held each slot then. */
#ifndef SW_SIM_REWIND_HISTORY_H
#define SW_SIM_REWIND_HISTORY_H

#include "sim/bodies.h"

typedef struct sw_kept_pose {
    double position[3];
    int16_t rotation[4];
} sw_kept_pose;

/* A run of ticks in which a slot held one body with one model, and its pose did not jump. */
typedef struct sw_stay {
    sw_body_id id; /* 0 for none */
    const sw_model *model;
    uint64_t first_tick, last_tick;
    uint64_t previous; /* the number of the slot's stay before, or 0 */
    bool disabled;
} sw_stay;

typedef struct sw_history {
    sw_kept_pose **frames; /* a ring of ticks, each by slot */
    uint32_t frame_count;
    size_t capacity; /* of each frame */
    uint64_t first_tick;
    SW_LIST_OF(sw_stay) current; /* by slot */
    SW_LIST_OF(sw_stay) ended;   /* by last tick */
    size_t forgotten;            /* how many of those have left the window */
    uint64_t dropped;            /* ended.at[i] is stay number dropped + i + 1 */
} sw_history;

/* These two give false if memory ran out. */
bool sw_history_start(sw_history *history, const sw_settings *settings, uint64_t tick);

/* Makes room for a tick, and begins new stays if the table has been `changed` since the last. */
bool sw_history_open(sw_history *history, const sw_bodies *bodies, uint64_t tick, bool changed);

/* Keeps the poses of a range of slots. Different ranges may be kept at once. */
void sw_history_keep(sw_history *history, const sw_bodies *bodies, uint64_t tick, size_t first,
                     size_t end);

void sw_history_free(sw_history *history);

uint64_t sw_history_oldest(const sw_history *history, uint64_t now);

/* Walks the stays that include a tick of the window; NULL after the last. */
const sw_stay *sw_history_next_stay(const sw_history *history, uint64_t tick, size_t *cursor);

/* The stay of one slot that includes a tick of the window, or NULL. */
const sw_stay *sw_history_stay(const sw_history *history, uint64_t tick, uint32_t slot);

/* A body's origin and rotation at a time whose tick its stay includes. */
void sw_history_position(const sw_history *history, const sw_stay *stay, uint64_t now, sw_time time,
                         double position[3]);
void sw_history_rotation(const sw_history *history, const sw_stay *stay, uint64_t now, sw_time time,
                         float rotation[4]);

#endif
