/* Roughly where bodies have been: a ball for each run of ticks that one spent within it. A search
 * unpacks the poses only of bodies whose balls it meets. */
#ifndef SW_SIM_REWIND_BALLS_H
#define SW_SIM_REWIND_BALLS_H

#include "kernel/vec.h"
#include "sim/rewind/frames.h"
#include "sim/rewind/log.h"

typedef struct sw_past_ball {
    float centre[3];
    float room;   /* within which the body's origin stays */
    float radius; /* within which all of it stays; 0 if there is nothing to hit */
    uint32_t slot;
    uint64_t first_tick;
} sw_past_ball;

/* It counts for the times before `end_tick`, of which there may be none. */
typedef struct sw_ended_ball {
    sw_past_ball ball;
    uint64_t end_tick;
} sw_ended_ball;

/* Eight current balls, as each tick checks them. */
typedef struct sw_past_bounds {
    float centre[3][SW_LANES], room[SW_LANES];
} sw_past_bounds;

/* Starts zeroed. */
typedef struct sw_past_balls {
    SW_LIST_OF(sw_past_ball) current; /* by slot */
    SW_LIST_OF(sw_past_bounds) bounds;
    SW_LOG_OF(sw_ended_ball) ended; /* each that has been replaced, in that order */
} sw_past_balls;

/* Forgets those that ended by `oldest`, and makes room for new slots. False if memory ran out. */
bool sw_past_balls_open(sw_past_balls *balls, const sw_bodies *bodies, uint64_t oldest);

/* Those of a group's `taken` slots whose latest poses need new balls. Different groups may be
 * checked at once. */
uint64_t sw_past_balls_check(const sw_past_balls *balls, const sw_past_frames *frames,
                             uint32_t group, uint64_t taken);

/* For a body that is at `from` at the tick and at `to` a tick later, and reaches so far. */
sw_past_ball sw_past_ball_around(uint32_t slot, uint64_t tick, sw_v3 from, sw_v3 to, float reach);

/* For the first tick, when nobody needs to hear of a change. */
void sw_past_balls_set(sw_past_balls *balls, sw_past_ball ball);

/* Ends a slot's ball where the new one begins. False if memory ran out. */
bool sw_past_balls_replace(sw_past_balls *balls, sw_past_ball ball);

void sw_past_balls_free(sw_past_balls *balls);

/* Walks the balls that count at a tick; NULL after the last. */
static inline const sw_past_ball *sw_past_balls_next(const sw_past_balls *balls, uint64_t tick,
                                                     size_t *cursor)
{
    const size_t slots = balls->current.count;
    while (*cursor < slots) {
        const sw_past_ball *ball = &balls->current.at[(*cursor)++];
        if (ball->radius > 0.0F && ball->first_tick <= tick) {
            return ball;
        }
    }
    while (*cursor < slots + balls->ended.count) {
        const sw_ended_ball *old = &balls->ended.at[(*cursor)++ - slots];
        if (old->ball.radius > 0.0F && old->ball.first_tick <= tick && tick < old->end_tick) {
            return &old->ball;
        }
    }
    return NULL;
}

#endif
