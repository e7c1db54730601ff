/* Which bodies are in a client's view. */
#include <stdlib.h>

#include "server/replication/centres.h"

/* A radius that holds too many bodies shrinks in these steps, and regains one at each update of
 * interest. */
#define RADIUS_STEP 0.8
#define LEAST_RADIUS 1.0

/* A newcomer is as urgent as a body that has waited this long. */
#define HEAD_START_SECONDS 0.5

enum { FIRST_POSE_BITS = 160 };

double sw_view_distance(const sw_view *view, double x, double z)
{
    return sqrt(sw_square_distance(sw_centres_of(view), x, z));
}

static void follow_steered_body(sw_view *view)
{
    for (uint32_t i = 0; !view->has_viewpoint && i < view->steered.count; i++) {
        if (sw_replicator_body(view->replicator, view->steered.ids[i])) {
            const double *position =
                view->replicator->table.states[SW_SLOT_OF(view->steered.ids[i])].position;
            view->viewpoint[0] = (float)position[0];
            view->viewpoint[1] = (float)position[2];
            return;
        }
    }
}

/* A client that named no radius is sent all of a sight that was widened for it. */
static void follow_sight(sw_view *view)
{
    const sw_sight *sight = view->options.sight;
    if (!sight) {
        return;
    }
    view->sight_serial = sight->serial;
    const double radius = sw_max(SW_DEFAULT_VIEW_RADIUS, sight->has_own_range ? sight->range : 0.0);
    if (view->default_radius && radius != view->options.radius) {
        view->radius = view->options.radius = radius;
    }
}

bool sw_view_circles(sw_view *view, sw_circle_visitor *visit, void *user)
{
    if (!view->heard) {
        return false;
    }
    if (!view->has_interest) {
        follow_steered_body(view);
        follow_sight(view);
    }
    const sw_sight *sight = view->options.sight;
    const bool by_sight = sight && sight->range + SW_SIGHT_MARGIN < SW_HYSTERESIS * view->radius;
    const sw_centres around =
        by_sight ? (sw_centres){sight->centres, sight->centre_count} : sw_centres_of(view);
    for (size_t i = 0; i < around.count; i++) {
        visit(user, around.at[i],
              by_sight ? sight->range + SW_SIGHT_MARGIN : SW_HYSTERESIS * view->radius);
    }
    return true;
}

static void select_group(sw_view *view, uint32_t member)
{
    const sw_slot_record *records = view->replicator->records.at;
    const sw_sight *sight = view->options.sight;
    const bool any_hidden = sight && sight->hidden_count > 0;
    if (!any_hidden && !view->replicator->summaries.at[member].grouped) {
        view->selected.at[member / 64] |= UINT64_C(1) << member % 64;
        return;
    }
    for (uint32_t slot = records[member].leader; slot != SW_NONE;
         slot = records[slot].next_in_group) {
        if (!any_hidden || !sw_sight_hides(sight, records[slot].id)) {
            view->selected.at[slot / 64] |= UINT64_C(1) << slot % 64;
        }
    }
}

/* Sets a bit for each strip that may hold a leader within the radius. */
static void mark_strips(const sw_view *view, sw_centres around,
                        uint64_t strips[SW_STRIP_COUNT / 64])
{
    const double reach = view->radius + view->replicator->largest_radius;
    for (size_t centre = 0; centre < around.count; centre++) {
        const uint32_t first = sw_strip_of(around.at[centre][0] - reach);
        const uint32_t count = sw_strip_of(around.at[centre][0] + reach) - first + 1;
        for (uint32_t i = 0; i < count && i < SW_STRIP_COUNT; i++) {
            const uint32_t strip = (first + i) % SW_STRIP_COUNT;
            strips[strip / 64] |= UINT64_C(1) << strip % 64;
        }
    }
}

/* Selects the leaders of one strip that are within the radius and in range of sight, with their
 * groups, and counts them. */
static uint32_t select_in_strip(sw_view *view, sw_centres around, uint32_t strip)
{
    const sw_replicator *replicator = view->replicator;
    const uint32_t end = replicator->strip_starts[strip + 1];
    const double radius = view->radius;
    uint32_t found = 0;
    for (uint32_t first = replicator->strip_starts[strip]; first < end; first += 64) {
        /* Whether one is near cannot be foretold, so they are first marked without a branch. */
        const sw_leader *leaders = &replicator->leaders.at[first];
        uint64_t marks = 0;
        for (uint32_t i = end - first < 64 ? end - first : 64; i-- > 0;) {
            const double limit = radius + leaders[i].radius;
            marks = 2 * marks +
                    (sw_square_distance(around, leaders[i].x, leaders[i].z) <= limit * limit);
        }
        for (; marks != 0; marks &= marks - 1) {
            const sw_leader *leader = &leaders[__builtin_ctzll(marks)];
            if (sw_sight_reaches(view->options.sight, leader->x, leader->z, leader->radius)) {
                select_group(view, leader->slot);
                found++;
            }
        }
    }
    return found;
}

/* False, with only some selected, if more than `most` groups are near. */
static bool select_near(sw_view *view, uint32_t most)
{
    const sw_centres around = sw_centres_of(view);
    uint64_t strips[SW_STRIP_COUNT / 64] = {0};
    mark_strips(view, around, strips);
    uint32_t found = 0;
    for (uint32_t word = 0; word < SW_STRIP_COUNT / 64; word++) {
        for (uint64_t bits = strips[word]; bits != 0 && found <= most; bits &= bits - 1) {
            found += select_in_strip(view, around, 64 * word + (uint32_t)__builtin_ctzll(bits));
        }
    }
    return found <= most;
}

static void clear_selection(sw_view *view)
{
    memset(view->selected.at, 0, view->selected.count * sizeof *view->selected.at);
}

/* A snapshot's work follows the bodies in view, so a client must not choose how many those are. */
static void select_within_fitted_radius(sw_view *view)
{
    const uint32_t most = view->options.max_in_view;
    view->radius = sw_min(view->radius / RADIUS_STEP, view->options.radius);
    while (!select_near(view, most > 0 && view->radius > LEAST_RADIUS ? most : UINT32_MAX)) {
        clear_selection(view);
        view->radius *= RADIUS_STEP;
    }
}

static bool lingers(const sw_view *view, uint32_t slot)
{
    const sw_slot_place *place = &view->replicator->places.at[slot];
    return sw_distance_to(sw_centres_of(view), place) <= SW_HYSTERESIS * view->radius &&
           sw_sight_reaches(view->options.sight, place->x, place->z,
                            place->radius + SW_SIGHT_MARGIN);
}

static void select_lingering(sw_view *view)
{
    SW_LIST_EACH (const sw_entry, entry, view->entries) {
        const uint32_t slot = SW_SLOT_OF(entry->id);
        if (!entry->leaving && !sw_view_is_selected(view, slot) &&
            sw_replicator_body(view->replicator, entry->id) && lingers(view, slot)) {
            select_group(view, slot);
        }
    }
}

static void select_listed(sw_view *view, const sw_id_list *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (sw_replicator_body(view->replicator, list->ids[i])) {
            select_group(view, SW_SLOT_OF(list->ids[i]));
        }
    }
}

/* Deselects the slots that have entries. */
static void review_entries(sw_view *view)
{
    SW_LIST_EACH (sw_entry, entry, view->entries) {
        const uint32_t slot = SW_SLOT_OF(entry->id);
        if (!sw_view_is_selected(view, slot)) {
            if (!entry->leaving) {
                sw_view_queue_events(view, entry);
                sw_entry_leave(view, entry);
            }
            continue;
        }
        view->selected.at[slot / 64] ^= UINT64_C(1) << slot % 64;
        if (entry->leaving || entry->id != view->replicator->places.at[slot].id) {
            sw_view_queue_events(view, entry);
            sw_entry_restart(view, entry, view->replicator->tick);
            entry->id = view->replicator->records.at[slot].id;
            sw_detail_of(view, entry)->last_event = 0;
            sw_detail_of(view, entry)->last_urgent_event = 0;
            entry->initial = false;
        }
    }
}

/* Details are most of a busy server's memory, so they grow by less than other lists do. */
static bool make_room_for_details(sw_view *view, size_t count)
{
    if (count <= view->details.capacity) {
        return true;
    }
    const size_t capacity = count + count / 8 + 8;
    sw_entry_detail *grown = realloc(view->details.at, capacity * sizeof *grown);
    if (grown) {
        view->details.at = grown;
        view->details.capacity = capacity;
    }
    return grown != NULL;
}

static bool make_room(sw_view *view, size_t entries)
{
    return make_room_for_details(view, entries) && SW_LIST_RESERVE(view->spare_details, entries) &&
           (view->options.max_predicted == 0 || SW_LIST_RESERVE(view->distances, entries)) &&
           SW_LIST_RESERVE(view->entries, entries);
}

static sw_entry new_entry(sw_view *view, uint32_t slot)
{
    const sw_replicator *replicator = view->replicator;
    const uint32_t detail = view->spare_details.count > 0
                                ? view->spare_details.at[--view->spare_details.count]
                                : (uint32_t)view->details.count++;
    view->details.at[detail] = (sw_entry_detail){.pose_bits = FIRST_POSE_BITS,
                                                 .retraction = SW_DELIVERED,
                                                 .restarted_tick = replicator->tick};
    return (sw_entry){
        .id = replicator->records.at[slot].id,
        .detail = detail,
        .initial = !view->has_interest,
        /* Only differences of ticks are used, so this may wrap. */
        .sent_tick = (uint32_t)(replicator->tick - sw_ticks_in(replicator, HEAD_START_SECONDS)),
    };
}

/* Merges the slots that are still selected into the entries, from the back. */
static void add_selected(sw_view *view, size_t words)
{
    size_t newcomers = 0;
    for (size_t word = 0; word < words; word++) {
        const uint64_t bits = view->selected.at[word];
        newcomers += bits != 0 ? (size_t)__builtin_popcountll(bits) : 0;
    }
    size_t from = view->entries.count;
    size_t to = from + newcomers;
    if (newcomers == 0 || !make_room(view, to)) {
        return;
    }
    view->entries.count = to;
    view->members_serial++;
    for (size_t word = words; word-- > 0;) {
        for (uint64_t bits = view->selected.at[word]; bits != 0;) {
            const uint32_t bit = 63U - (uint32_t)__builtin_clzll(bits);
            const uint32_t slot = (uint32_t)word * 64 + bit;
            bits ^= UINT64_C(1) << bit;
            while (from > 0 && SW_SLOT_OF(view->entries.at[from - 1].id) > slot) {
                view->entries.at[--to] = view->entries.at[--from];
            }
            view->entries.at[--to] = new_entry(view, slot);
        }
    }
}

__attribute__((flatten)) void sw_view_update_interest(sw_view *view)
{
    const size_t words = view->replicator->table.slot_count / 64 + 1;
    if (!SW_LIST_RESIZE(view->selected, words)) {
        return;
    }
    follow_steered_body(view);
    follow_sight(view);
    select_within_fitted_radius(view);
    select_lingering(view);
    select_listed(view, &view->shown);
    select_listed(view, &view->steered);
    sw_view_update_joint_interest(view);
    review_entries(view);
    add_selected(view, words);
    clear_selection(view);
    sw_view_rank_entries(view);
    view->has_interest = true;
    view->interest_stale = false;
    view->layout_changes_seen = view->replicator->layout_change_count;
    view->interest_tick = view->considered_tick = view->replicator->tick;
    view->interest_travel = view->replicator->travel;
    view->viewpoint_travel = 0.0;
}
