#include "kernel/water/curve.h"

#include <inttypes.h>
#include <string.h>

const sw_key *sw_curve_find(const sw_curve *curve, uint64_t tick)
{
    const size_t started = SW_LIST_COUNT_UP_TO(*curve, tick);
    return started > 0 ? &curve->at[started - 1] : NULL;
}

static sw_blend blend_at(const sw_key *key, const sw_blend *initial, sw_time time)
{
    if (!key) {
        return *initial;
    }
    const double progress = sw_ease_over(sw_ticks_since(key->tick, time), key->span);
    sw_blend blend = key->from;
    for (int i = 0; i < SW_BLEND_SLOTS; i++) {
        blend.values[i] =
            progress < 1.0 ? sw_lerp(blend.values[i], key->to[i], progress) : key->to[i];
    }
    return blend;
}

sw_blend sw_curve_at(const sw_curve *curve, const sw_blend *initial, sw_time time)
{
    return blend_at(sw_curve_find(curve, time.tick), initial, time);
}

double sw_curve_rate(const sw_curve *curve, sw_time time)
{
    const sw_key *key = sw_curve_find(curve, time.tick);
    if (!key || key->span < 1.0) {
        return 0.0;
    }
    const double t = sw_min(sw_ticks_since(key->tick, time) / key->span, 1.0);
    return (key->to[0] - key->from.values[0]) * 6.0 * t * (1.0 - t) / key->span;
}

/* Aims a key at its part: in the slot that holds it already, else in one that is free. */
static bool aim(sw_key *key)
{
    memset(key->to, 0, sizeof key->to);
    if (key->part == 0) {
        return true;
    }
    int chosen = -1;
    for (int i = SW_BLEND_SLOTS - 1; i >= 0; i--) {
        if (key->from.parts[i] == key->part && key->from.values[i] > 0.0) {
            chosen = i;
            break;
        }
        chosen = key->from.values[i] == 0.0 ? i : chosen;
    }
    if (chosen < 0 && key->span > 0.0) {
        return false;
    }
    chosen = chosen < 0 ? 0 : chosen;
    key->from.parts[chosen] = key->part;
    key->to[chosen] = 1.0;
    return true;
}

/* Starts each key from `first` on where the one before it has got to. Gives the first that has no
 * room for its part, or NULL. Keys past `first` are final once one is found unchanged. */
static const sw_key *chain(sw_curve *curve, const sw_blend *initial, size_t first, bool of_parts)
{
    for (size_t i = first; i < curve->count; i++) {
        sw_key *key = &curve->at[i];
        const sw_key before = *key;
        key->from = blend_at(i > 0 ? key - 1 : NULL, initial, (sw_time){key->tick, 0});
        if (of_parts && !aim(key)) {
            *key = before;
            return key;
        }
        if (i > first && memcmp(before.from.values, key->from.values, sizeof key->to) == 0 &&
            memcmp(before.from.parts, key->from.parts, sizeof key->from.parts) == 0) {
            break;
        }
    }
    return NULL;
}

sw_status sw_curve_insert(sw_curve *curve, const sw_blend *initial, sw_key key, const char *noun,
                          sw_error *error)
{
    if (!SW_LIST_ROOM(*curve, 1)) {
        return sw_fail_memory(error);
    }
    const size_t place = SW_LIST_COUNT_UP_TO(*curve, key.tick);
    sw_key *slot = &curve->at[place];
    const size_t moved = (curve->count - place) * sizeof key;
    memmove(slot + 1, slot, moved);
    *slot = key;
    curve->count++;
    const sw_key *crowded = chain(curve, initial, place, noun != NULL);
    if (!crowded) {
        return SW_OK;
    }
    const uint64_t tick = crowded->tick;
    memmove(slot, slot + 1, moved);
    curve->count--;
    chain(curve, initial, place, true);
    return sw_fail(error, SW_LIMIT,
                   "at tick %" PRIu64 " more than %d %s would be blending in one water, which is "
                   "the limit; let a blend finish first",
                   tick, SW_BLEND_SLOTS, noun);
}
