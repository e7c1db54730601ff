/* When the bodies in a view must be chosen again. */
#include "server/replication/centres.h"

/* The bodies in view are chosen again this often. While none can have crossed the edge by this
 * share of the radius, that waits, up to the longer time. */
#define INTEREST_SECONDS 0.25
#define SLACK_SHARE 0.03
#define LONGEST_INTEREST_SECONDS 1.0

static bool concerns(sw_view *view, uint32_t slot)
{
    const sw_replicator *replicator = view->replicator;
    const sw_slot_place *place = &replicator->places.at[slot];
    return sw_distance_to(sw_centres_of(view), place) <= SW_HYSTERESIS * view->radius ||
           sw_id_list_find(&view->steered, place->id) < view->steered.count ||
           sw_id_list_find(&view->shown, place->id) < view->shown.count ||
           sw_view_entry(view, slot) || sw_view_entry(view, replicator->records.at[slot].leader);
}

void sw_view_follow_layout(sw_view *view)
{
    const sw_replicator *replicator = view->replicator;
    const uint64_t count = replicator->layout_change_count;
    view->interest_stale |= count - view->layout_changes_seen > SW_LAYOUT_LOG_SIZE;
    for (uint64_t at = view->layout_changes_seen; at < count && !view->interest_stale; at++) {
        const uint32_t slot = replicator->layout_changes[at % SW_LAYOUT_LOG_SIZE];
        view->interest_stale = slot >= replicator->table.slot_count || concerns(view, slot);
    }
    view->layout_changes_seen = count;
}

/* A viewpoint may follow a body, so the two may each have gone as far as any has. What a player may
 * not see is held to a closer bound. */
static bool may_have_changed(const sw_view *view)
{
    const sw_sight *sight = view->options.sight;
    const double travel = view->replicator->travel - view->interest_travel;
    if (sight && (sight->hidden_count > 0 || 2.0 * travel > SW_SIGHT_MARGIN / 2.0)) {
        return true;
    }
    const double moved = travel + (view->has_viewpoint ? view->viewpoint_travel : travel);
    return moved > SLACK_SHARE * view->radius || view->radius < view->options.radius;
}

/* Each view keeps to its own beat, also after a change that all of them had to follow at once. */
static bool beat_has_come(const sw_view *view, double seconds)
{
    const uint64_t period = sw_whole_ticks(view->replicator, seconds);
    return (view->replicator->tick + view->phase) / period !=
           (view->considered_tick + view->phase) / period;
}

bool sw_view_interest_is_due(sw_view *view)
{
    const bool due = !view->has_interest || view->interest_stale ||
                     beat_has_come(view, LONGEST_INTEREST_SECONDS) ||
                     (beat_has_come(view, INTEREST_SECONDS) && may_have_changed(view));
    view->considered_tick = view->replicator->tick;
    return due;
}
