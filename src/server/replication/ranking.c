/* How much each body in a view matters to its client, and which of them it may predict. */
#include "server/replication/centres.h"

/* Under a cap, a body that is predicted counts as this much nearer than one that is not. */
#define INCUMBENT_SHARE 0.8

/* A body at the viewpoint is sent three times as often as one far beyond this distance. */
#define NEAR_METRES 50.0

enum { CAP_BISECTIONS = 32 };

static void flag_steered(sw_view *view)
{
    view->steering = false;
    for (uint32_t i = 0; !view->options.plain && i < view->steered.count; i++) {
        sw_entry *entry = sw_view_entry(view, SW_SLOT_OF(view->steered.ids[i]));
        if (entry && entry->id == view->steered.ids[i]) {
            entry->steered = view->steering = true;
            entry->routine = SW_ROUTINE_NONE;
        }
    }
}

static bool nearer_than(const sw_view *view, size_t index, double limit)
{
    const sw_entry *entry = &view->entries.at[index];
    return !entry->leaving &&
           view->distances.at[index] * (entry->within_cap ? INCUMBENT_SHARE : 1.0) < limit;
}

/* Finds, without sorting, the distance within which the cap is just met. */
static double capped_distance(const sw_view *view)
{
    double low = 0.0;
    double high = 2.0 * view->options.radius;
    for (int round = 0; round < CAP_BISECTIONS; round++) {
        const double middle = 0.5 * (low + high);
        uint32_t count = 0;
        for (size_t i = 0; i < view->entries.count; i++) {
            count += nearer_than(view, i, middle);
        }
        if (count == view->options.max_predicted) {
            return middle;
        }
        *(count < view->options.max_predicted ? &low : &high) = middle;
    }
    return low;
}

static void set_within_cap(sw_entry *entry, bool within)
{
    if (entry->within_cap != within) {
        entry->within_cap = within;
        entry->routine = SW_ROUTINE_NONE;
    }
}

void sw_view_rank_entries(sw_view *view)
{
    const uint32_t cap = view->options.max_predicted;
    const bool predicts = !view->options.plain;
    const size_t count = view->entries.count;
    const bool binds = predicts && cap > 0 && count > cap;
    const sw_centres around = sw_centres_of(view);
    const sw_slot_place *places = view->replicator->places.at;
    sw_entry *entries = view->entries.at;
    for (size_t i = 0; i < count; i++) {
        const double distance = sw_distance_to(around, &places[SW_SLOT_OF(entries[i].id)]);
        entries[i].weight =
            (uint16_t)(SW_UNIT_WEIGHT * (1.0 + 2.0 * NEAR_METRES / (NEAR_METRES + distance)));
        entries[i].steered = false;
        if (binds) {
            view->distances.at[i] = distance;
        } else {
            set_within_cap(&entries[i], predicts);
        }
    }
    const double limit = binds ? capped_distance(view) : 0.0;
    for (size_t i = 0; binds && i < count; i++) {
        set_within_cap(&entries[i], nearer_than(view, i, limit));
    }
    flag_steered(view);
}
