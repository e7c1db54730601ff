#include "sim/rewind/past_index.h"

#include <stdlib.h>

#define FEWEST_SLOTS 64 /* fewer are as quick to look through */

/* Costs, in ticks of upkeep. */
#define SCAN_COST 3
#define START_COST 40

/* A ball has room to bob in, and to go on for some ticks at its body's speed. */
#define LEAST_RADIUS 2.5 /* metres */
#define TICKS_AHEAD 8.0
#define FAST_BALL_TICKS 32 /* after which a large one is made anew, as its body may have slowed */

/* Metres that cover the rounding of a ball, so that the tree never hides what a scan finds. */
#define MARGIN 0.5

void sw_past_index_free(sw_past_index *index)
{
    sw_quadtree_free(&index->tree);
    free(index->balls.at);
    free(index->found.at);
}

static void close_ball(sw_past_index *index, uint32_t slot, uint64_t end_tick)
{
    const uint32_t number = index->balls.at[slot].entry;
    sw_quad_entry *entries = index->tree.entries.at;
    index->balls.at[slot].entry = 0;
    if (number != 0 && entries[number].first_tick >= end_tick) {
        sw_quadtree_remove(&index->tree, number);
    } else if (number != 0) {
        entries[number].last_tick = end_tick - 1;
        *(index->first_closed != 0 ? &entries[index->last_closed].later : &index->first_closed) =
            number;
        index->last_closed = number;
    }
}

/* The ball holds both positions, and so each blend of them. */
static bool open_ball(sw_past_index *index, const sw_pose_span *span, uint64_t tick, sw_v3 from,
                      sw_v3 to)
{
    sw_past_ball *ball = &index->balls.at[SW_SLOT_OF(span->id)];
    sw_v3_storef(sw_v3_lerp(from, to, TICKS_AHEAD), ball->centre);
    ball->radius = (float)(LEAST_RADIUS + (TICKS_AHEAD + 1.0) * sw_v3_distance(from, to));
    const sw_quad_entry entry = {{ball->centre[0], ball->centre[1], ball->centre[2]},
                                 (float)(ball->radius + span->reach + MARGIN),
                                 tick,
                                 UINT64_MAX,
                                 .slot = SW_SLOT_OF(span->id)};
    ball->entry = sw_quadtree_add(&index->tree, entry);
    return ball->entry != 0;
}

/* Gives a new ball to each body that came, jumped or changed at the tick; or to them all. */
static bool follow_spans(sw_past_index *index, const sw_instant *instant, bool all)
{
    for (uint32_t slot = 0; slot < index->balls.count; slot++) {
        const sw_pose_span *span = sw_instant_span(instant, slot);
        if (span && span->first_tick != instant->tick && !all) {
            continue;
        }
        close_ball(index, slot, instant->tick);
        if (span && !span->disabled) {
            const sw_v3 at = sw_instant_position(instant, span);
            if (!open_ball(index, span, instant->tick, at, at)) {
                return false;
            }
        }
    }
    return true;
}

/* Gives a new ball to each body that has left its own. That counts from the tick before, since the
 * times between the two belong to that one. */
static bool follow_motion(sw_past_index *index, const sw_instant *instant)
{
    const uint64_t tick = instant->tick;
    const sw_past_pose *poses = instant->frames[0];
    const sw_past_ball *balls = index->balls.at;
    for (uint32_t slot = 0, count = (uint32_t)index->balls.count; slot < count; slot++) {
        const sw_past_ball *ball = &balls[slot];
        if (ball->entry == 0) {
            continue;
        }
        const sw_v3 at = sw_v3_load(poses[slot].position);
        const sw_v3 off = sw_v3_sub(at, sw_v3_loadf(ball->centre));
        if (sw_v3_dot(off, off) <= (double)ball->radius * ball->radius &&
            (ball->radius < 2.0 * LEAST_RADIUS ||
             tick - index->tree.entries.at[ball->entry].first_tick < FAST_BALL_TICKS)) {
            continue;
        }
        const sw_instant before =
            sw_history_instant(instant->history, tick, (sw_time){tick - 1, 0});
        const sw_pose_span *span = sw_instant_span(instant, slot);
        SW_ASSERT(span && span->first_tick < tick);
        close_ball(index, slot, tick - 1);
        if (!open_ball(index, span, tick - 1, sw_instant_position(&before, span), at)) {
            return false;
        }
    }
    return true;
}

static void forget_before(sw_past_index *index, uint64_t oldest)
{
    while (index->first_closed != 0 &&
           index->tree.entries.at[index->first_closed].last_tick < oldest) {
        const uint32_t number = index->first_closed;
        index->first_closed = index->tree.entries.at[number].later;
        sw_quadtree_remove(&index->tree, number);
    }
}

/* Whether the history still holds all that has happened since its last tick. */
static bool can_go_on(const sw_past_index *index, const sw_history *history, uint64_t now)
{
    return index->started && index->rewrites == history->rewrites &&
           index->tick >= sw_history_oldest(history, now);
}

static bool start(sw_past_index *index, const sw_history *history, uint64_t now)
{
    index->tick = sw_history_oldest(history, now);
    index->rewrites = history->rewrites;
    index->first_closed = 0;
    SW_LIST_EACH (sw_past_ball, ball, index->balls) {
        ball->entry = 0;
    }
    const sw_instant instant = sw_history_instant(history, now, (sw_time){index->tick, 0});
    return sw_quadtree_reset(&index->tree) && follow_spans(index, &instant, true);
}

/* False if memory ran out. */
static bool catch_up(sw_past_index *index, const sw_history *history, uint64_t now)
{
    if (!SW_LIST_RESIZE(index->balls, history->current.count) ||
        (!can_go_on(index, history, now) && !start(index, history, now))) {
        return false;
    }
    forget_before(index, sw_history_oldest(history, now));
    while (index->tick < now) {
        const sw_instant instant = sw_history_instant(history, now, (sw_time){++index->tick, 0});
        if ((sw_history_renewed(history, index->tick) && !follow_spans(index, &instant, false)) ||
            !follow_motion(index, &instant)) {
            return false;
        }
    }
    return true;
}

/* With one more query. Each tick that passes uses up a tick's worth. */
static uint64_t demand_at(const sw_past_index *index, const sw_history *history, uint64_t now)
{
    const uint64_t idle = now - index->asked_tick;
    const uint64_t demand = (index->demand > idle ? index->demand - idle : 0) + SCAN_COST;
    const uint64_t most = START_COST + 2 * (uint64_t)history->frame_count;
    return demand < most ? demand : most;
}

int64_t sw_past_index_backlog(const sw_past_index *index, const sw_history *history, uint64_t now)
{
    return can_go_on(index, history, now) && now - index->tick <= demand_at(index, history, now)
               ? (int64_t)(now - index->tick)
               : -1;
}

bool sw_past_index_prepare(sw_past_index *index, const sw_history *history, uint64_t now)
{
    index->demand = demand_at(index, history, now);
    index->asked_tick = now;
    const uint64_t cost = can_go_on(index, history, now)
                              ? now - index->tick
                              : START_COST + now - sw_history_oldest(history, now);
    if (history->current.count < FEWEST_SLOTS || cost > index->demand) {
        return false;
    }
    index->started = catch_up(index, history, now);
    return index->started;
}
