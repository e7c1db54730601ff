#include "sim/rewind/past_index.h"

#include <stdlib.h>

#define FEWEST_SLOTS 64 /* fewer are as quick to look through */
#define FILING_COST 40  /* of one ball */

void sw_past_index_free(sw_past_index *index)
{
    sw_quadtree_free(&index->tree);
    free(index->entries.at);
    free(index->found.at);
}

/* Gives a ball an entry, unless its slot has one or it needs none. False if memory ran out. */
static bool file_ball(sw_past_index *index, const sw_past_ball *ball)
{
    if (ball->radius == 0.0F || index->entries.at[ball->slot] != 0) {
        return true;
    }
    const sw_quad_entry entry = {{ball->centre[0], ball->centre[1], ball->centre[2]},
                                 ball->radius,
                                 ball->first_tick,
                                 UINT64_MAX,
                                 .slot = ball->slot};
    index->entries.at[ball->slot] = sw_quadtree_add(&index->tree, entry);
    return index->entries.at[ball->slot] != 0;
}

static bool close_ball(sw_past_index *index, const sw_ended_ball *old, uint64_t oldest)
{
    const bool counts = old->end_tick > old->ball.first_tick && old->end_tick > oldest;
    if (counts && !file_ball(index, &old->ball)) {
        return false;
    }
    const uint32_t number = index->entries.at[old->ball.slot];
    sw_quad_entry *entries = index->tree.entries.at;
    index->entries.at[old->ball.slot] = 0;
    if (number != 0 && !counts) {
        sw_quadtree_remove(&index->tree, number);
    } else if (number != 0) {
        entries[number].last_tick = old->end_tick - 1;
        *(index->first_closed != 0 ? &entries[index->last_closed].later : &index->first_closed) =
            number;
        index->last_closed = number;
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

/* Whether the history still holds all that has happened since it last looked. */
static bool can_go_on(const sw_past_index *index, const sw_past_balls *balls)
{
    return index->started && index->followed >= balls->ended.dropped;
}

static bool reset(sw_past_index *index, const sw_past_balls *balls)
{
    index->followed = balls->ended.dropped + balls->ended.forgotten;
    index->first_closed = 0;
    SW_LIST_EACH (uint32_t, entry, index->entries) {
        *entry = 0;
    }
    return sw_quadtree_reset(&index->tree);
}

/* False if memory ran out. */
static bool catch_up(sw_past_index *index, const sw_past_balls *balls, uint64_t oldest)
{
    const bool afresh = !can_go_on(index, balls);
    if (!SW_LIST_RESIZE(index->entries, balls->current.count) || (afresh && !reset(index, balls))) {
        return false;
    }
    forget_before(index, oldest);
    const size_t first = index->followed - balls->ended.dropped;
    index->followed = balls->ended.dropped + balls->ended.count;
    bool filed = true;
    for (size_t i = first; filed && i < balls->ended.count; i++) {
        filed = close_ball(index, &balls->ended.at[i], oldest);
    }
    for (size_t i = first; filed && i < balls->ended.count; i++) {
        filed = file_ball(index, &balls->current.at[balls->ended.at[i].ball.slot]);
    }
    for (size_t slot = 0; filed && afresh && slot < balls->current.count; slot++) {
        filed = file_ball(index, &balls->current.at[slot]);
    }
    return filed;
}

static uint64_t scan_cost(const sw_past_balls *balls)
{
    return balls->current.count + balls->ended.count;
}

static uint64_t upkeep_cost(const sw_past_index *index, const sw_past_balls *balls)
{
    return FILING_COST * (can_go_on(index, balls)
                              ? balls->ended.dropped + balls->ended.count - index->followed
                              : scan_cost(balls));
}

/* With one more query. Those before a pause as long as the window do not count. */
static uint64_t next_demand(const sw_past_index *index, const sw_history *history)
{
    const uint64_t scan = scan_cost(&history->balls), most = FILING_COST * scan;
    const bool paused = history->frames.tick - index->asked_tick > history->window;
    const uint64_t demand = (paused ? 0 : index->demand) + scan;
    return demand < most ? demand : most;
}

int64_t sw_past_index_backlog(const sw_past_index *index, const sw_history *history)
{
    const uint64_t cost = upkeep_cost(index, &history->balls);
    return can_go_on(index, &history->balls) && cost <= next_demand(index, history) ? (int64_t)cost
                                                                                    : -1;
}

bool sw_past_index_prepare(sw_past_index *index, const sw_history *history)
{
    index->demand = next_demand(index, history);
    index->asked_tick = history->frames.tick;
    const uint64_t cost = upkeep_cost(index, &history->balls);
    if (history->current.count < FEWEST_SLOTS || cost > index->demand) {
        return false;
    }
    index->demand -= cost;
    index->started = catch_up(index, &history->balls, sw_history_oldest(history));
    return index->started;
}
