/* A water that is defined again. Its versions follow one another in time under one ID, and share
 * one history, so the past keeps its bits and what names the water goes on naming it. */
#include <stdlib.h>

#include "kernel/water/store.h"

sw_basin *sw_water_version_at(const sw_water *water, sw_water_id id, uint64_t tick)
{
    sw_basin *version = &water->basins.at[water->basins.at[id - 1].newest - 1];
    while (version->since > tick) {
        version = &water->basins.at[version->older - 1];
    }
    return version;
}

/* Levels on the timeline are kept as a rise above the definition's, so those to come are moved to
 * the new one's. The surface then eases from where it is to that. */
static void carry_level(const sw_basin *old, const sw_basin *next, sw_key key)
{
    static const sw_blend nothing = {{0}, {0}};
    sw_curve *rise = &old->history->rise;
    const double shift = old->level - next->level;
    if (shift == 0.0) {
        return;
    }
    const double now = sw_curve_at(rise, &nothing, (sw_time){key.tick, 0}).values[0];
    SW_LIST_EACH (sw_key, later, *rise) {
        later->from.values[0] += later->tick > key.tick ? shift : 0.0;
        later->to[0] += later->tick > key.tick ? shift : 0.0;
    }
    sw_curve_insert(rise, &nothing, (sw_key){.tick = key.tick, .to = {now + shift}}, NULL, NULL);
    sw_curve_insert(rise, &nothing, key, NULL, NULL);
}

static void carry_presence(sw_basin *old, sw_basin *next, uint64_t tick)
{
    const size_t past = SW_LIST_COUNT_UP_TO(old->presence, tick);
    for (size_t i = past; i < old->presence.count; i++) {
        next->presence.at[next->presence.count++] = old->presence.at[i];
    }
    old->presence.count = past;
    sw_basin_set_present(old, tick, false, NULL);
}

sw_status sw_water_take_over(sw_water *water, sw_water_id id, sw_key key, sw_error *error)
{
    sw_basin *next = &water->basins.at[water->basins.at[id - 1].newest - 1];
    sw_basin *old = sw_water_version_at(water, id, SW_MAX_TICK);
    if (next == old || key.tick < old->since) {
        return SW_OK;
    }
    sw_basin *first = &water->basins.at[id - 1];
    first->history = first->history ? first->history : calloc(1, sizeof *first->history);
    if (!first->history || !SW_LIST_ROOM(first->history->rise, 2) ||
        !SW_LIST_ROOM(next->presence, old->presence.count + 1) || !SW_LIST_ROOM(old->presence, 1)) {
        return sw_fail_memory(error);
    }
    if (strcmp(old->def->sea, next->def->sea) != 0) {
        SW_TRY(sw_basin_blend_to_sea(water, old, next->def->sea, key, error));
    }
    next->history = first->history;
    next->sea = first->sea; /* what the history starts from */
    carry_level(old, next, key);
    carry_presence(old, next, key.tick);
    old->until = next->since = key.tick;
    return SW_OK;
}
