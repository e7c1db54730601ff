/* What each body in a view needs in the next snapshot, and how urgently. */
#include "kernel/prefetch.h"
#include "server/replication/view.h"

/* Guesses at sizes, good enough for sharing out a datagram. */
enum { EXACT_BITS = 640, INTRODUCTION_BITS = 120, CHECK_BITS = 24, GONE_BITS = 12 };

/* With ten heartbeats a second, 1,000 predictions are all checked in under 9 s. A compact view has
 * fewer heartbeats. */
enum { CHECKS_PER_SNAPSHOT = 12, CHECKS_PER_COMPACT_SNAPSHOT = 15 };

/* Poses carry velocities, so a client draws within a centimetre or two from ten a second. */
#define POSE_SECONDS 0.1

/* How much sooner a body is sent whose prediction must be ended. */
enum { RETRACTION_WEIGHT = 64, PREFETCHED_ENTRIES = 6 };

static void update_deliveries(sw_entry *entry, const sw_acks *acks)
{
    sw_delivery_update(&entry->introduction, acks);
    sw_delivery_update(&entry->description, acks);
    sw_delivery_update(&entry->retraction, acks);
    sw_delivery_update(&entry->run, acks);
    sw_delivery_update(&entry->keyframe, acks);
    const bool kept_or_lost = sw_delivery_update(&entry->keep, acks);
    /* Every record introduces the body until one is known to have arrived. */
    entry->introduced = entry->introduced || entry->introduction == SW_DELIVERED ||
                        entry->run == SW_DELIVERED || entry->keep == SW_DELIVERED;
    if (entry->keep == SW_DELIVERED) {
        entry->baseline = entry->candidate;
        entry->bank ^= 1;
        entry->keep = SW_UNSENT;
    } else if (kept_or_lost) {
        entry->moved = true;
    }
    entry->in_flight = sw_in_flight(entry->introduction) || sw_in_flight(entry->description) ||
                       sw_in_flight(entry->retraction) || sw_in_flight(entry->run) ||
                       sw_in_flight(entry->keep) || sw_in_flight(entry->keyframe);
}

bool sw_entry_may_run(const sw_view *view, const sw_entry *entry)
{
    const sw_replicator *replicator = view->replicator;
    if (entry->leaving || !entry->within_cap || entry->group_refuses) {
        return false;
    }
    const sw_slot_record *body = &replicator->records.at[SW_SLOT_OF(entry->id)];
    if (body->sections != 0 && sw_entry_sections(view, entry) != body->sections) {
        return false;
    }
    const sw_slot_record *leader = &replicator->records.at[body->leader];
    return replicator->tick >=
               (view->options.compact ? leader->calm_tick : leader->predictable_tick) &&
           replicator->tick >= entry->retry_tick;
}

/* Takes in what has happened to the body and to its records. */
void sw_entry_catch_up(sw_view *view, sw_entry *entry)
{
    if (entry->in_flight) {
        update_deliveries(entry, &view->acks);
    }
    if (entry->leaving) {
        return;
    }
    const sw_slot_record *body = &view->replicator->records.at[SW_SLOT_OF(entry->id)];
    const bool removed = body->id != entry->id;
    if (entry->running &&
        (removed || body->disturbed_tick > entry->run_tick || !sw_entry_may_run(view, entry))) {
        sw_entry_end_run(entry);
    }
    /* A client makes the events of the bodies that it steps. */
    if (entry->run != SW_DELIVERED && body->last_event > entry->last_event) {
        sw_view_queue_events(view, entry);
    } else if (body->last_urgent_event > entry->last_urgent_event) {
        sw_view_queue_urgent_events(view, entry);
    }
    if (removed) {
        sw_entry_leave(entry);
    }
}

/* The client's newest pose is the baseline, which stands still, and the body has not left it. */
static bool known_to_rest(const sw_view *view, const sw_entry *entry)
{
    const sw_baseline *baseline = &entry->baseline;
    if (entry->moved || entry->keep != SW_UNSENT || entry->description != SW_DELIVERED ||
        entry->retraction != SW_DELIVERED || !baseline->valid) {
        return false;
    }
    const uint32_t slot = SW_SLOT_OF(entry->id);
    const sw_slot_record *body = &view->replicator->records.at[slot];
    const sw_body_state *state = &view->replicator->table.states[slot];
    const sw_packed_pose pose = sw_pose_pack(state, body->radius);
    return sw_pose_equal(&pose, &baseline->pose) &&
           sw_entry_description_hash(view, entry) == entry->description_hash;
}

/* Whether the body has a shared keyframe, and this client can follow it. */
static bool takes_keyframe(sw_view *view, const sw_entry *entry)
{
    const uint32_t slot = SW_SLOT_OF(entry->id);
    if (!view->options.compact || view->replicator->records.at[slot].keyframe_tick == 0) {
        return false;
    }
    const sw_keyframe *keyframe = &view->replicator->reckonings.at[slot].keyframe;
    if (keyframe->deck == 0) {
        return !keyframe->steps || entry->within_cap;
    }
    const sw_entry *deck = sw_view_entry(view, SW_SLOT_OF(keyframe->deck));
    return deck && deck->id == keyframe->deck && deck->introduced && !deck->leaving;
}

static bool has_keyframe(const sw_view *view, const sw_entry *entry)
{
    return entry->keyframe_tick ==
               view->replicator->records.at[SW_SLOT_OF(entry->id)].keyframe_tick &&
           entry->keyframe != SW_UNSENT && entry->description != SW_UNSENT &&
           entry->retraction == SW_DELIVERED &&
           (entry->introduced || entry->introduction != SW_UNSENT);
}

static sw_need choose_need(sw_view *view, sw_entry *entry, uint64_t pose_ticks)
{
    if (entry->leaving) {
        return SW_NEED_GONE;
    }
    if (sw_entry_may_run(view, entry)) {
        return sw_run_is_sent(entry) && !entry->group_repeats ? SW_NEED_NOTHING : SW_NEED_RUN;
    }
    if (entry->steered) {
        return SW_NEED_STATE;
    }
    if (takes_keyframe(view, entry)) {
        return has_keyframe(view, entry) ? SW_NEED_NOTHING : SW_NEED_KEYFRAME;
    }
    entry->keyframe_tick = 0;
    entry->need = SW_NEED_POSE; /* which decides what its description would be */
    const bool fresh =
        entry->retraction == SW_DELIVERED && view->replicator->tick - entry->sent_tick < pose_ticks;
    return fresh || known_to_rest(view, entry) ? SW_NEED_NOTHING : SW_NEED_POSE;
}

static uint16_t guess_bits(const sw_view *view, const sw_entry *entry)
{
    if (entry->need == SW_NEED_GONE) {
        return GONE_BITS;
    }
    const int bits = (entry->need <= SW_NEED_KEYFRAME ? entry->pose_bits : EXACT_BITS) +
                     8 * (int)sw_entry_extension_bytes(view, entry);
    return (uint16_t)(bits + (entry->introduced ? 0 : INTRODUCTION_BITS));
}

/* Four levels to each doubling of the weighted ticks that the body has waited. Touching adds half
 * to its weight. */
static uint8_t urgency_of(const sw_view *view, const sw_entry *entry)
{
    if (entry->steered || entry->leaving || entry->group_repeats) {
        return SW_URGENCY_LEVELS - 1;
    }
    const sw_replicator *replicator = view->replicator;
    const uint32_t slot = SW_SLOT_OF(entry->id);
    uint64_t weight =
        entry->weight + (replicator->records.at[slot].touching ? entry->weight / 2U : 0);
    weight *= entry->retraction != SW_DELIVERED ? RETRACTION_WEIGHT : 1;
    const uint64_t quarters = weight * (replicator->tick - entry->sent_tick) / (SW_UNIT_WEIGHT / 4);
    const unsigned doublings = sw_bit_length(quarters | 4) - 3;
    const uint64_t level = 4 * doublings + (quarters < 4 ? 0 : quarters >> doublings & 3);
    return (uint8_t)(level < SW_URGENCY_LEVELS - 2 ? level : SW_URGENCY_LEVELS - 2);
}

/* The checks go round the predicted bodies in order of slot. */
void sw_view_plan_checks(sw_view *view, sw_plan *plan)
{
    if (view->stats.predicted == 0) {
        return;
    }
    int left = view->options.compact ? CHECKS_PER_COMPACT_SNAPSHOT : CHECKS_PER_SNAPSHOT;
    for (size_t i = 0; left > 0 && i < view->entries.count; i++) {
        sw_entry *entry = &view->entries.at[i];
        if (SW_SLOT_OF(entry->id) >= view->next_check && entry->need == SW_NEED_NOTHING &&
            entry->run == SW_DELIVERED) {
            entry->need = SW_NEED_CHECK;
            entry->urgency = SW_URGENCY_LEVELS - 1;
            entry->bits = CHECK_BITS;
            plan->bits[entry->urgency] += entry->bits;
            view->next_check = SW_SLOT_OF(entry->id) + 1;
            left--;
        }
    }
    if (left > 0) {
        view->next_check = 0;
    }
}

/* The client steers by it, cannot draw it, or has lost its keyframe. */
static bool is_pressing(const sw_view *view, const sw_entry *entry)
{
    const uint64_t keyframe_tick =
        view->replicator->records.at[SW_SLOT_OF(entry->id)].keyframe_tick;
    return entry->steered || (!entry->introduced && entry->introduction == SW_UNSENT) ||
           (entry->need == SW_NEED_KEYFRAME && entry->keyframe_tick == keyframe_tick &&
            entry->keyframe == SW_UNSENT);
}

static void plan_entry(sw_view *view, sw_entry *entry, uint64_t pose_ticks, sw_plan *plan)
{
    entry->need = (uint8_t)choose_need(view, entry, pose_ticks);
    if (entry->need != SW_NEED_NOTHING) {
        entry->bits = guess_bits(view, entry);
        entry->urgency = urgency_of(view, entry);
        plan->bits[entry->urgency] += entry->bits;
        plan->news = true;
        plan->pressing = plan->pressing || is_pressing(view, entry);
    }
    plan->retractions += entry->retraction != SW_DELIVERED;
    entry->group_refuses = entry->group_repeats = false;
}

static bool has_left(const sw_entry *entry)
{
    return entry->leaving && entry->retraction == SW_DELIVERED;
}

static void drop_those_that_left(sw_view *view)
{
    size_t kept = 0;
    for (size_t i = 0; i < view->entries.count; i++) {
        if (!has_left(&view->entries.at[i]) && kept++ != i) {
            view->entries.at[kept - 1] = view->entries.at[i];
        }
    }
    view->entries.count = kept;
}

__attribute__((flatten)) void sw_view_plan(sw_view *view, size_t capacity, sw_plan *plan)
{
    *plan = (sw_plan){0};
    if (view->replicator->rider_count > 0) {
        sw_view_plan_groups(view, capacity, plan);
    }
    const uint64_t pose_ticks = sw_ticks_in(view->replicator, POSE_SECONDS);
    bool has_initial = view->has_interest;
    uint32_t bodies = 0;
    uint32_t predicted = 0;
    bool any_left = false;
    for (size_t i = 0; i < view->entries.count; i++) {
        sw_entry *entry = &view->entries.at[i];
        if (i + 2 * PREFETCHED_ENTRIES < view->entries.count) {
            sw_prefetch(entry + 2 * PREFETCHED_ENTRIES, 0, offsetof(sw_entry, introduction));
            sw_prefetch(&view->replicator->records.at[SW_SLOT_OF(entry[PREFETCHED_ENTRIES].id)], 0,
                        sizeof(sw_slot_record));
        }
        sw_entry_catch_up(view, entry);
        if (has_left(entry)) {
            any_left = true;
            continue;
        }
        plan_entry(view, entry, pose_ticks, plan);
        has_initial = has_initial && (!entry->initial || entry->introduced);
        bodies += !entry->leaving;
        predicted += entry->running;
    }
    if (any_left) {
        drop_those_that_left(view);
    }
    view->stats.bodies = bodies;
    view->stats.predicted = predicted;
    view->ready = view->ready || (has_initial && sw_view_joints_delivered(view));
}
