/* Which bodies are in a client's view, and which of those it may predict. */
#include "kernel/vec.h"
#include "server/replication/view.h"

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

enum { CAP_BISECTIONS = 32, FIRST_POSE_BITS = 160 };

/* From the viewpoint to the near side of the body's leader, over the ground. */
static double distance_to(const sw_view *view, uint32_t slot)
{
    const sw_slot_record *records = view->replicator->records.at;
    const sw_slot_record *leader = &records[records[slot].leader];
    const double dx = leader->x - view->viewpoint[0];
    const double dz = leader->z - view->viewpoint[1];
    return sw_max(sqrt(dx * dx + dz * dz) - leader->radius, 0.0);
}

static void follow_steered_body(sw_view *view)
{
    for (uint32_t i = 0; !view->has_viewpoint && i < view->steered.count; i++) {
        const sw_slot_record *body = sw_replicator_body(view->replicator, view->steered.ids[i]);
        if (body) {
            view->viewpoint[0] = body->x;
            view->viewpoint[1] = body->z;
            return;
        }
    }
}

static void select_group(sw_view *view, uint32_t member)
{
    const sw_slot_record *records = view->replicator->records.at;
    for (uint32_t slot = records[member].leader; slot != SW_NONE;
         slot = records[slot].next_in_group) {
        view->selected.at[slot / 64] |= UINT64_C(1) << slot % 64;
    }
}

/* Counts the groups within the radius, until there are more than `most`, and may select them. */
static uint32_t find_near(sw_view *view, uint32_t most, bool select)
{
    const sw_replicator *replicator = view->replicator;
    const double reach = view->radius + replicator->largest_radius;
    const uint32_t first = sw_strip_of(view->viewpoint[0] - reach);
    const uint32_t count = sw_strip_of(view->viewpoint[0] + reach) - first + 1;
    uint32_t found = 0;
    for (uint32_t i = 0; i < count && i < SW_STRIP_COUNT; i++) {
        const uint32_t *starts = &replicator->strip_starts[(first + i) % SW_STRIP_COUNT];
        for (uint32_t at = starts[0]; at < starts[1] && found <= most; at++) {
            const sw_leader *leader = &replicator->leaders.at[at];
            const double dx = leader->x - view->viewpoint[0];
            const double dz = leader->z - view->viewpoint[1];
            const double limit = view->radius + leader->radius;
            const bool near = dx * dx + dz * dz <= limit * limit;
            found += near;
            if (near && select) {
                select_group(view, leader->slot);
            }
        }
    }
    return found;
}

/* A snapshot's work follows the bodies in view, so a client must not choose how many those are. */
static void fit_radius(sw_view *view)
{
    const uint32_t most = view->options.max_in_view;
    view->radius = sw_min(view->radius / RADIUS_STEP, view->options.radius);
    if (most > 0 && view->replicator->table.body_count > most) {
        while (view->radius > LEAST_RADIUS && find_near(view, most, false) > most) {
            view->radius *= RADIUS_STEP;
        }
    }
}

static void select_lingering(sw_view *view)
{
    SW_LIST_EACH (const sw_entry, entry, view->entries) {
        const uint32_t slot = SW_SLOT_OF(entry->id);
        if (!entry->leaving && !sw_view_is_selected(view, slot) &&
            sw_replicator_body(view->replicator, entry->id) &&
            distance_to(view, slot) <= HYSTERESIS * view->radius) {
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
                sw_entry_leave(entry);
            }
            continue;
        }
        view->selected.at[slot / 64] ^= UINT64_C(1) << slot % 64;
        if (entry->leaving || entry->id != view->replicator->records.at[slot].id) {
            sw_view_queue_events(view, entry);
            sw_entry_restart(entry, view->replicator->tick);
            entry->id = view->replicator->records.at[slot].id;
            entry->last_event = 0;
            entry->last_urgent_event = 0;
            entry->initial = false;
        }
    }
}

static sw_entry new_entry(const sw_view *view, uint32_t slot)
{
    const sw_replicator *replicator = view->replicator;
    return (sw_entry){
        .id = replicator->records.at[slot].id,
        .initial = !view->has_interest,
        .pose_bits = FIRST_POSE_BITS,
        .retraction = SW_DELIVERED,
        /* Only differences of ticks are used, so this may wrap. */
        .sent_tick = replicator->tick - sw_ticks_in(replicator, HEAD_START_SECONDS),
        .restarted_tick = replicator->tick,
    };
}

/* Merges the slots that are still selected into the entries, from the back. */
static void add_selected(sw_view *view, size_t words)
{
    size_t newcomers = 0;
    for (size_t word = 0; word < words; word++) {
        newcomers += (size_t)__builtin_popcountll(view->selected.at[word]);
    }
    size_t from = view->entries.count;
    size_t to = from + newcomers;
    if (!SW_LIST_RESIZE(view->entries, to)) {
        return;
    }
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
        }
    }
}

static bool nearer_than(const sw_view *view, const sw_entry *entry, double limit)
{
    return !entry->leaving &&
           distance_to(view, SW_SLOT_OF(entry->id)) * (entry->within_cap ? INCUMBENT_SHARE : 1.0) <
               limit;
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
            count += nearer_than(view, &view->entries.at[i], middle);
        }
        if (count == view->options.max_predicted) {
            return middle;
        }
        *(count < view->options.max_predicted ? &low : &high) = middle;
    }
    return low;
}

static void rank_entries(sw_view *view)
{
    const uint32_t cap = view->options.max_predicted;
    const bool binds = !view->options.plain && cap > 0 && view->entries.count > cap;
    const double limit = binds ? capped_distance(view) : 0.0;
    SW_LIST_EACH (sw_entry, entry, view->entries) {
        const double distance = distance_to(view, SW_SLOT_OF(entry->id));
        entry->weight =
            (uint16_t)(SW_UNIT_WEIGHT * (1.0 + 2.0 * NEAR_METRES / (NEAR_METRES + distance)));
        entry->steered = false;
        entry->within_cap = binds ? nearer_than(view, entry, limit) : !view->options.plain;
    }
}

void sw_view_update_interest(sw_view *view)
{
    const size_t words = view->replicator->table.slot_count / 64 + 1;
    if (!SW_LIST_RESIZE(view->selected, words)) {
        return;
    }
    follow_steered_body(view);
    fit_radius(view);
    find_near(view, UINT32_MAX, true);
    select_lingering(view);
    select_listed(view, &view->shown);
    select_listed(view, &view->steered);
    sw_view_update_joint_interest(view);
    review_entries(view);
    add_selected(view, words);
    memset(view->selected.at, 0, words * sizeof *view->selected.at);
    rank_entries(view);
    flag_steered(view);
    view->has_interest = true;
    view->interest_stale = false;
    view->interest_tick = view->replicator->tick;
}
