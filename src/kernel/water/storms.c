#include "kernel/water/storms.h"

#include <stdlib.h>

/* Ticks from the start of the storm being added. */
typedef struct interval {
    double from, to;
} interval;

static double start_of(const sw_storm *storm, uint64_t epoch)
{
    return (double)storm->tick - (double)epoch;
}

static interval while_alive(const sw_storm *storm, uint64_t epoch, interval when)
{
    const double start = start_of(storm, epoch);
    return (interval){sw_max(when.from, start), sw_min(when.to, start + storm->duration)};
}

/* The part of `when` in which two discs overlap. */
static interval while_touching(const sw_storm *a, const sw_storm *b, uint64_t epoch, interval when)
{
    double square = 0.0;
    double linear = 0.0;
    double constant = -(a->radius + b->radius) * (a->radius + b->radius);
    for (int axis = 0; axis < 2; axis++) {
        const double closing = a->velocity[axis] - b->velocity[axis];
        const double apart = (a->at[axis] - a->velocity[axis] * start_of(a, epoch)) -
                             (b->at[axis] - b->velocity[axis] * start_of(b, epoch));
        square += closing * closing;
        linear += closing * apart;
        constant += apart * apart;
    }
    const double discriminant = linear * linear - square * constant;
    if (square == 0.0 || discriminant <= 0.0) {
        return square == 0.0 && constant < 0.0 ? when : (interval){0.0, 0.0};
    }
    return (interval){sw_max(when.from, (-linear - sqrt(discriminant)) / square),
                      sw_min(when.to, (-linear + sqrt(discriminant)) / square)};
}

/* Whether storms from `series` on can make the `size` in `pile`, which all overlap one another
 * during `when`, into too many. */
static bool piles_up(const sw_storms *storms, size_t series, const sw_storm **pile, int size,
                     interval when)
{
    if (size > SW_MAX_STORMS_OVER_POINT) {
        return true;
    }
    const uint64_t epoch = pile[0]->tick;
    for (; series < storms->count; series++) {
        const sw_storm_series *list = &storms->at[series];
        size_t i = SW_LIST_COUNT_UP_TO(*list, epoch + (uint64_t)when.from);
        for (i -= i > 0; i < list->count && start_of(&list->at[i], epoch) < when.to; i++) {
            pile[size] = &list->at[i];
            interval shared = while_alive(pile[size], epoch, when);
            for (int other = 0; other < size && shared.from < shared.to; other++) {
                shared = while_touching(pile[size], pile[other], epoch, shared);
            }
            if (shared.from < shared.to && piles_up(storms, series + 1, pile, size + 1, shared)) {
                return true;
            }
        }
    }
    return false;
}

static bool has_room(const sw_storm_series *series, const sw_storm *storm)
{
    const size_t next = SW_LIST_COUNT_UP_TO(*series, storm->tick);
    return (next == 0 ||
            start_of(storm, series->at[next - 1].tick) >= series->at[next - 1].duration) &&
           (next == series->count || start_of(&series->at[next], storm->tick) >= storm->duration);
}

sw_status sw_storms_add(sw_storms *storms, const sw_storm *storm, sw_error *error)
{
    const sw_storm *pile[SW_MAX_STORMS_OVER_POINT + 1] = {storm};
    if (piles_up(storms, 0, pile, 1, (interval){0.0, storm->duration})) {
        return sw_fail(error, SW_LIMIT,
                       "more than %d storms would overlap one another, which is the limit",
                       SW_MAX_STORMS_OVER_POINT);
    }
    size_t chosen = 0;
    while (chosen < storms->count && !has_room(&storms->at[chosen], storm)) {
        chosen++;
    }
    if (chosen == SW_MAX_STORMS_AT_ONCE) {
        return sw_fail(error, SW_LIMIT,
                       "more than %d storms would blow on one water at once, which is the limit",
                       SW_MAX_STORMS_AT_ONCE);
    }
    if (!SW_LIST_ROOM(*storms, 1) || !SW_LIST_ROOM(storms->at[chosen], 1)) {
        return sw_fail_memory(error);
    }
    sw_storm_series *series = &storms->at[chosen];
    const size_t place = SW_LIST_COUNT_UP_TO(*series, storm->tick);
    memmove(series->at + place + 1, series->at + place, (series->count - place) * sizeof *storm);
    series->at[place] = *storm;
    series->count++;
    storms->count += chosen == storms->count;
    return SW_OK;
}

void sw_storms_free(sw_storms *storms)
{
    for (size_t i = 0; i < storms->count; i++) {
        free(storms->at[i].at);
    }
    free(storms->at);
}

static bool comes_before(const sw_disc *a, const sw_disc *b)
{
    for (int axis = 0; axis < 2; axis++) {
        const float apart = sw_disc_offset(a, &b->centre, axis);
        if (apart != 0.0f) {
            return apart > 0.0f;
        }
    }
    return a->radius != b->radius ? a->radius < b->radius : a->extra < b->extra;
}

/* Where two storms are equally strong the first gives the slope, so the file's order must go. */
static void insert_disc(sw_disc *discs, uint32_t count, sw_disc disc)
{
    for (; count > 0 && comes_before(&disc, &discs[count - 1]); count--) {
        discs[count] = discs[count - 1];
    }
    discs[count] = disc;
}

uint32_t sw_storms_at(const sw_storms *storms, sw_time time, sw_disc discs[SW_MAX_STORMS_AT_ONCE])
{
    uint32_t count = 0;
    for (size_t i = 0; i < storms->count; i++) {
        const size_t started = SW_LIST_COUNT_UP_TO(storms->at[i], time.tick);
        if (started == 0) {
            continue;
        }
        const sw_storm *storm = &storms->at[i].at[started - 1];
        const double age = sw_ticks_since(storm->tick, time);
        const double x = storm->at[0] + storm->velocity[0] * age;
        const double z = storm->at[1] + storm->velocity[1] * age;
        if (age >= storm->duration || sw_max(fabs(x), fabs(z)) > SW_MAX_DISTANCE + storm->radius) {
            continue;
        }
        const double strength = sw_ease_over(sw_min(age, storm->duration - age), storm->ramp);
        insert_disc(discs, count++,
                    (sw_disc){.centre = sw_spot_at(x, z),
                              .radius = (float)storm->radius,
                              .per_square = (float)(1.0 / (storm->radius * storm->radius)),
                              .extra = (float)((storm->gain - 1.0) * strength)});
    }
    return count;
}
