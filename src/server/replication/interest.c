/* Which bodies are in a client's view, and which of those it may predict. */
#include <stdlib.h>

#include "kernel/vec.h"
#include "server/replication/view.h"

/* The bodies in view are chosen again this often. While none can have crossed the edge by this
 * share of the radius, that waits, up to the longer time. */
#define INTEREST_SECONDS 0.25
#define SLACK_SHARE 0.03
#define LONGEST_INTEREST_SECONDS 1.0

/* A body in view stays until it is this many times the radius away. */
#define HYSTERESIS 1.1

/* A radius that holds too many bodies shrinks in these steps, and regains one at each update of
 * interest. */
#define RADIUS_STEP 0.8
#define LEAST_RADIUS 1.0

/* Under a cap, a body that is predicted counts as this much nearer than one that is not. */
#define INCUMBENT_SHARE 0.8

/* A body at the viewpoint is sent three times as often as one far beyond this distance. */
#define NEAR_METRES 50.0

/* A newcomer is as urgent as a body that has waited this long. */
#define HEAD_START_SECONDS 0.5

enum { CAP_BISECTIONS = 32, FIRST_POSE_BITS = 160, BLOCK_LEADERS = 256 };

/* The places that the view is around. */
typedef struct centres {
    const double (*at)[2];
    size_t count;
} centres;

/* A player that names no viewpoint looks from each place that it may see around. */
static centres centres_of(const sw_view *view)
{
    const sw_sight *sight = view->options.sight;
    return sight && !view->has_viewpoint ? (centres){sight->centres, sight->centre_count}
                                         : (centres){&view->viewpoint, 1};
}

static double square_distance_from(const double centre[2], double x, double z)
{
    return (x - centre[0]) * (x - centre[0]) + (z - centre[1]) * (z - centre[1]);
}

static double square_distance(centres around, double x, double z)
{
    double least = square_distance_from(around.at[0], x, z);
    for (size_t i = 1; __builtin_expect(i < around.count, 0); i++) {
        least = sw_min(least, square_distance_from(around.at[i], x, z));
    }
    return least;
}

double sw_view_distance(const sw_view *view, double x, double z)
{
    return sqrt(square_distance(centres_of(view), x, z));
}

/* To the near side of the body's leader. */
static double distance_to(centres around, const sw_slot_place *place)
{
    return sw_max(sqrt(square_distance(around, place->x, place->z)) - place->radius, 0.0);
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
    const bool by_sight = sight && sight->range + SW_SIGHT_MARGIN < HYSTERESIS * view->radius;
    const centres around =
        by_sight ? (centres){sight->centres, sight->centre_count} : centres_of(view);
    for (size_t i = 0; i < around.count; i++) {
        visit(user, around.at[i],
              by_sight ? sight->range + SW_SIGHT_MARGIN : HYSTERESIS * view->radius);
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
static void mark_strips(const sw_view *view, centres around, uint64_t strips[SW_STRIP_COUNT / 64])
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
static uint32_t select_in_strip(sw_view *view, centres around, uint32_t strip)
{
    const sw_replicator *replicator = view->replicator;
    const uint32_t end = replicator->strip_starts[strip + 1];
    const double radius = view->radius;
    uint32_t found = 0;
    for (uint32_t at = replicator->strip_starts[strip]; at < end;) {
        /* Whether one is near cannot be foretold, so they are first listed without a branch. */
        const sw_leader *near[BLOCK_LEADERS];
        uint32_t count = 0;
        for (; at < end && count < BLOCK_LEADERS; at++) {
            const sw_leader *leader = near[count] = &replicator->leaders.at[at];
            const double limit = radius + leader->radius;
            count += square_distance(around, leader->x, leader->z) <= limit * limit;
        }
        for (uint32_t i = 0; i < count; i++) {
            if (sw_sight_reaches(view->options.sight, near[i]->x, near[i]->z, near[i]->radius)) {
                select_group(view, near[i]->slot);
                found++;
            }
        }
    }
    return found;
}

/* False, with only some selected, if more than `most` groups are near. */
static bool select_near(sw_view *view, uint32_t most)
{
    const centres around = centres_of(view);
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
    return distance_to(centres_of(view), place) <= HYSTERESIS * view->radius &&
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

static void rank_entries(sw_view *view)
{
    const uint32_t cap = view->options.max_predicted;
    const bool predicts = !view->options.plain;
    const size_t count = view->entries.count;
    const bool binds = predicts && cap > 0 && count > cap;
    const centres around = centres_of(view);
    const sw_slot_place *places = view->replicator->places.at;
    sw_entry *entries = view->entries.at;
    for (size_t i = 0; i < count; i++) {
        const double distance = distance_to(around, &places[SW_SLOT_OF(entries[i].id)]);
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
}

static bool concerns(sw_view *view, uint32_t slot)
{
    const sw_replicator *replicator = view->replicator;
    const sw_slot_place *place = &replicator->places.at[slot];
    return distance_to(centres_of(view), place) <= HYSTERESIS * view->radius ||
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
    rank_entries(view);
    flag_steered(view);
    view->has_interest = true;
    view->interest_stale = false;
    view->layout_changes_seen = view->replicator->layout_change_count;
    view->interest_tick = view->considered_tick = view->replicator->tick;
    view->interest_travel = view->replicator->travel;
    view->viewpoint_travel = 0.0;
}
