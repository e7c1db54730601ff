/* The poses and velocities of the last few ticks, and who held each slot then. */
#ifndef SW_SIM_REWIND_HISTORY_H
#define SW_SIM_REWIND_HISTORY_H

#include "kernel/vec.h"
#include "sim/store/bodies.h"

typedef struct sw_past_pose {
    double position[3];
    int16_t rotation[4];
} sw_past_pose;

/* Each is three 19-bit numbers under one exponent. */
typedef struct sw_past_motion {
    uint64_t velocity, spin;
} sw_past_motion;

/* One tick, by slot. A search reads only the poses, so they lie apart. */
typedef struct sw_past_frame {
    sw_past_pose *poses;
    sw_past_motion *motions;
    bool renewed; /* a span may have begun at this tick, or ended just before it */
} sw_past_frame;

/* A run of ticks in which a slot held one body with one model, and its pose did not jump. */
typedef struct sw_pose_span {
    sw_body_id id; /* 0 for none */
    const sw_model *model;
    char *name; /* NULL for none. A body's spans share it, and the last owns it. */
    uint64_t first_tick, last_tick;
    uint64_t previous; /* the number of the slot's span before, or 0 */
    float reach;       /* from the origin, of its shapes and interiors */
    bool disabled, owns_name;
} sw_pose_span;

typedef struct sw_history {
    sw_past_frame *frames; /* a ring */
    uint32_t frame_count;
    size_t capacity; /* of each frame */
    uint64_t first_tick, last_tick;
    uint64_t rewrites;                /* how often a tick has been kept a second time */
    SW_LIST_OF(sw_pose_span) current; /* by slot */
    SW_LIST_OF(sw_pose_span) ended;   /* by last tick */
    size_t forgotten;                 /* how many of those have left the window */
    uint64_t dropped;                 /* ended.at[i] is span number dropped + i + 1 */
} sw_history;

/* These two give false if memory ran out. */
bool sw_history_start(sw_history *history, const sw_settings *settings, uint64_t tick);

/* Drops the oldest tick to make room for this one, and starts a new span for each body that has
 * come, gone, jumped or changed its model. */
bool sw_history_open(sw_history *history, const sw_bodies *bodies, uint64_t tick);

/* Keeps the poses of a range of slots. Different ranges may be kept at once. */
void sw_history_keep(sw_history *history, const sw_bodies *bodies, uint64_t tick, size_t first,
                     size_t end);

void sw_history_free(sw_history *history);

uint64_t sw_history_oldest(const sw_history *history, uint64_t now);

static inline bool sw_history_renewed(const sw_history *history, uint64_t tick)
{
    return history->frames[tick % history->frame_count].renewed;
}

/* A time in the window: the poses at its tick and at the next. */
typedef struct sw_instant {
    const sw_history *history;
    uint64_t tick;
    double share;
    const sw_past_pose *frames[2];
} sw_instant;

sw_instant sw_history_instant(const sw_history *history, uint64_t now, sw_time time);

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
        if (span->id != 0 && span->first_tick <= instant->tick &&
            instant->tick <= span->last_tick) {
            return span;
        }
    }
    return NULL;
}

/* The pose before or after the instant. A body holds its last pose until it jumps or goes. */
static inline const sw_past_pose *sw_instant_pose(const sw_instant *instant,
                                                  const sw_pose_span *span, bool after)
{
    return &instant->frames[after && instant->tick < span->last_tick][SW_SLOT_OF(span->id)];
}

static inline sw_v3 sw_instant_position(const sw_instant *instant, const sw_pose_span *span)
{
    return sw_v3_lerp(sw_v3_load(sw_instant_pose(instant, span, false)->position),
                      sw_v3_load(sw_instant_pose(instant, span, true)->position), instant->share);
}

sw_quat sw_instant_rotation(const sw_instant *instant, const sw_pose_span *span);

sw_body_pose sw_instant_describe(const sw_instant *instant, const sw_pose_span *span);

#endif
