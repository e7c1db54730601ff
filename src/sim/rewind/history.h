/* The last few ticks: who held each slot then, where it was and how it moved. */
#ifndef SW_SIM_REWIND_HISTORY_H
#define SW_SIM_REWIND_HISTORY_H

#include "kernel/geometry/frame.h"
#include "sim/rewind/balls.h"

/* A run of ticks in which a slot held one body with one model, and its pose did not jump. */
typedef struct sw_pose_span {
    sw_body_id id; /* 0 for none */
    const sw_model *model;
    char *name; /* NULL for none. A body's spans share it, and the last owns it. */
    uint64_t first_tick, end_tick; /* the second is not in it */
    uint64_t previous;             /* 1 + the number of the slot's span before, or 0 */
    float reach;                   /* from the origin, of its shapes and interiors */
    bool disabled, owns_name;
} sw_pose_span;

typedef struct sw_history {
    uint32_t window; /* ticks that can be asked about */
    uint64_t first_tick;
    bool started;
    sw_past_frames frames;
    sw_past_balls balls;
    SW_LIST_OF(sw_pose_span) current; /* by slot */
    SW_LOG_OF(sw_pose_span) ended;    /* by end tick */
    /* While a tick is being kept: a bit for each slot that needs a new ball. */
    uint64_t strays[(SW_MAX_SLOT + 1) / SW_PAST_GROUP];
} sw_history;

/* Each of these that gives a bool gives false if memory ran out. */
bool sw_history_start(sw_history *history, const sw_settings *settings, uint64_t tick);

/* A tick is kept in three steps; it is the one after the latest, or the latest again.
 *
 * The first drops the oldest tick, and starts a new span for each body that has come, gone, jumped
 * or changed its model. */
bool sw_history_open(sw_history *history, const sw_bodies *bodies, uint64_t tick);

/* Keeps a range of slots, which starts at a multiple of SW_PAST_GROUP and ends at one or at the
 * table's end. Different ranges may be kept at once. */
void sw_history_keep(sw_history *history, const sw_bodies *bodies, size_t first, size_t end);

bool sw_history_close(sw_history *history);

void sw_history_free(sw_history *history);

uint64_t sw_history_oldest(const sw_history *history);

/* A time in the window. */
typedef struct sw_instant {
    const sw_history *history;
    uint64_t tick;
    double share; /* of the way to the next tick */
} sw_instant;

static inline sw_instant sw_history_instant(const sw_history *history, sw_time time)
{
    return (sw_instant){history, time.tick, time.fraction / 65536.0};
}

/* The span that held one slot then, or NULL. */
const sw_pose_span *sw_instant_span(const sw_instant *instant, uint32_t slot);

/* Walks the spans that include the instant; NULL after the last. */
static inline const sw_pose_span *sw_instant_next_span(const sw_instant *instant, size_t *cursor)
{
    const sw_history *history = instant->history;
    const size_t slots = history->current.count;
    while (*cursor < slots + history->ended.count) {
        const size_t at = (*cursor)++;
        const sw_pose_span *span =
            at < slots ? &history->current.at[at] : &history->ended.at[at - slots];
        if (span->id != 0 && span->first_tick <= instant->tick && instant->tick < span->end_tick) {
            return span;
        }
    }
    return NULL;
}

/* A body holds its last pose until it jumps or goes. */
sw_frame sw_instant_frame(const sw_instant *instant, const sw_pose_span *span);

/* That frame's origin, which is quicker to find. */
sw_v3 sw_instant_position(const sw_instant *instant, const sw_pose_span *span);

sw_body_pose sw_instant_describe(const sw_instant *instant, const sw_pose_span *span);

#endif
