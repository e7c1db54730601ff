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

/* Steered bodies go first only within this share of what can be sent. Beyond it they wait their
 * turn, so that on a small budget they starve neither the rest nor each other. */
#define STEERED_SHARE 0.5

/* How much sooner a body is sent whose prediction must be ended. */
enum { RETRACTION_WEIGHT = 64 };

/* Entries are sorted out so many at a time, while the memory of those that need a look arrives. */
enum { BLOCK_ENTRIES = 128, PREFETCHED_BYTES = 2048 };

void sw_entry_update_deliveries(const sw_view *view, sw_entry *entry)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    const sw_acks *acks = &view->acks;
    if (!detail->in_flight) {
        return;
    }
    sw_delivery_update(&detail->introduction, acks);
    sw_delivery_update(&detail->description, acks);
    sw_delivery_update(&detail->retraction, acks);
    sw_delivery_update(&detail->run, acks);
    sw_delivery_update(&detail->keyframe, acks);
    const bool kept_or_lost = sw_delivery_update(&detail->keep, acks);
    /* Every record introduces the body until one is known to have arrived. */
    entry->introduced = entry->introduced || detail->introduction == SW_DELIVERED ||
                        detail->run == SW_DELIVERED || detail->keep == SW_DELIVERED;
    if (detail->keep == SW_DELIVERED) {
        detail->baseline = detail->candidate;
        detail->bank ^= 1;
        detail->keep = SW_UNSENT;
    } else if (kept_or_lost) {
        detail->moved = true;
    }
    detail->in_flight = sw_in_flight(detail->introduction) || sw_in_flight(detail->description) ||
                        sw_in_flight(detail->retraction) || sw_in_flight(detail->run) ||
                        sw_in_flight(detail->keep) || sw_in_flight(detail->keyframe);
}

bool sw_entry_may_run(const sw_view *view, const sw_entry *entry)
{
    const sw_entry_detail *detail = sw_detail_of(view, entry);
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
           replicator->tick >= detail->retry_tick;
}

/* Takes in what has happened to the body and to its records. */
void sw_entry_catch_up(sw_view *view, sw_entry *entry)
{
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    sw_entry_update_deliveries(view, entry);
    if (entry->leaving) {
        return;
    }
    const sw_slot_record *body = &view->replicator->records.at[SW_SLOT_OF(entry->id)];
    const bool removed = body->id != entry->id;
    if (entry->running &&
        (removed || body->disturbed_tick > detail->run_tick || !sw_entry_may_run(view, entry))) {
        sw_entry_end_run(view, entry);
    }
    /* A client makes the events of the bodies that it steps. */
    if (detail->run != SW_DELIVERED && body->last_event > detail->last_event) {
        sw_view_queue_events(view, entry);
    } else if (body->last_urgent_event > detail->last_urgent_event) {
        sw_view_queue_urgent_events(view, entry);
    }
    if (removed) {
        sw_entry_leave(view, entry);
    }
}

/* The client's newest pose is the baseline, which stands still, and the body has not left it. */
static bool known_to_rest(const sw_view *view, const sw_entry *entry)
{
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    const sw_baseline *baseline = &detail->baseline;
    if (detail->moved || detail->keep != SW_UNSENT || detail->description != SW_DELIVERED ||
        detail->retraction != SW_DELIVERED || !baseline->valid) {
        return false;
    }
    const sw_packed_pose pose = sw_replicator_pose(view->replicator, SW_SLOT_OF(entry->id));
    return sw_pose_equal(&pose, &baseline->pose) &&
           sw_entry_description_hash(view, entry) == detail->description_hash;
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
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    return detail->keyframe_tick ==
               view->replicator->records.at[SW_SLOT_OF(entry->id)].keyframe_tick &&
           detail->keyframe != SW_UNSENT && detail->description != SW_UNSENT &&
           detail->retraction == SW_DELIVERED &&
           (entry->introduced || detail->introduction != SW_UNSENT);
}

static sw_need choose_need(sw_view *view, sw_entry *entry, uint64_t pose_ticks)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    if (entry->leaving) {
        return SW_NEED_GONE;
    }
    if (sw_entry_may_run(view, entry)) {
        return sw_run_is_sent(detail) && !entry->group_repeats ? SW_NEED_NOTHING : SW_NEED_RUN;
    }
    if (entry->steered) {
        return SW_NEED_STATE;
    }
    if (takes_keyframe(view, entry)) {
        return has_keyframe(view, entry) ? SW_NEED_NOTHING : SW_NEED_KEYFRAME;
    }
    detail->keyframe_tick = 0;
    entry->need = SW_NEED_POSE; /* which decides what its description would be */
    const bool fresh =
        detail->retraction == SW_DELIVERED && sw_ticks_since_sent(view, entry) < pose_ticks;
    return fresh || known_to_rest(view, entry) ? SW_NEED_NOTHING : SW_NEED_POSE;
}

static uint16_t guess_bits(const sw_view *view, const sw_entry *entry, sw_need need)
{
    if (need == SW_NEED_GONE) {
        return GONE_BITS;
    }
    const int bits =
        (need <= SW_NEED_KEYFRAME ? sw_detail_of(view, entry)->pose_bits : EXACT_BITS) +
        8 * (int)sw_entry_extension_bytes(view, entry);
    return (uint16_t)(bits + (entry->introduced ? 0 : INTRODUCTION_BITS));
}

/* Four levels to each doubling of the weighted ticks that the body has waited. Touching adds half
 * to its weight. */
static uint8_t urgency_after(uint64_t ticks, uint32_t weight, bool touching)
{
    const uint64_t quarters = (weight + (touching ? weight / 2 : 0)) * ticks / (SW_UNIT_WEIGHT / 4);
    const unsigned doublings = sw_bit_length(quarters | 4) - 3;
    const uint64_t level = 4 * doublings + (quarters < 4 ? 0 : quarters >> doublings & 3);
    return (uint8_t)(level < SW_URGENCY_LEVELS - 2 ? level : SW_URGENCY_LEVELS - 2);
}

/* How long their share takes to pay for a state of each steered body that needs one. */
static uint32_t ticks_between_steered(sw_view *view, size_t capacity)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; view->steering && i < view->steered.count; i++) {
        const sw_entry *entry = sw_view_entry(view, SW_SLOT_OF(view->steered.ids[i]));
        if (entry && entry->steered && !entry->running && !entry->leaving) {
            bits += guess_bits(view, entry, SW_NEED_STATE);
        }
    }
    const double per_tick =
        sw_min((double)view->options.budget / view->replicator->tick_rate, 8.0 * (double)capacity);
    return (uint32_t)ceil(bits / (STEERED_SHARE * per_tick));
}

static uint8_t urgency_of(const sw_view *view, const sw_entry *entry, uint32_t steered_ticks)
{
    if ((entry->steered && sw_ticks_since_sent(view, entry) >= steered_ticks) || entry->leaving ||
        entry->group_repeats) {
        return SW_URGENCY_LEVELS - 1;
    }
    const bool retracts = sw_detail_of(view, entry)->retraction != SW_DELIVERED;
    return urgency_after(
        (uint64_t)sw_ticks_since_sent(view, entry) * (retracts ? RETRACTION_WEIGHT : 1),
        entry->weight, view->replicator->summaries.at[SW_SLOT_OF(entry->id)].touching);
}

/* The checks go round the predicted bodies in order of slot. */
void sw_view_plan_checks(sw_view *view, sw_plan *plan)
{
    if (view->stats.predicted == 0) {
        return;
    }
    int left = view->options.compact ? CHECKS_PER_COMPACT_SNAPSHOT : CHECKS_PER_SNAPSHOT;
    for (size_t i = sw_view_entries_before(view, view->next_check);
         left > 0 && i < view->entries.count; i++) {
        sw_entry *entry = &view->entries.at[i];
        if (entry->running && entry->need == SW_NEED_NOTHING &&
            (entry->routine == SW_ROUTINE_IDLE || sw_detail_of(view, entry)->run == SW_DELIVERED)) {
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
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    const uint64_t keyframe_tick =
        view->replicator->records.at[SW_SLOT_OF(entry->id)].keyframe_tick;
    return entry->steered || (!entry->introduced && detail->introduction == SW_UNSENT) ||
           (entry->need == SW_NEED_KEYFRAME && detail->keyframe_tick == keyframe_tick &&
            detail->keyframe == SW_UNSENT);
}

static bool may_have_routine(const sw_view *view, const sw_entry *entry)
{
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    return !entry->leaving && entry->introduced && detail->retraction == SW_DELIVERED &&
           detail->retry_tick <= view->replicator->tick &&
           !view->replicator->summaries.at[SW_SLOT_OF(entry->id)].grouped;
}

/* What an entry that has just been planned will need for as long as its body does not change. */
static sw_routine routine_of(const sw_view *view, const sw_entry *entry)
{
    const sw_replicator *replicator = view->replicator;
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    const uint32_t slot = SW_SLOT_OF(entry->id);
    if (!may_have_routine(view, entry)) {
        return SW_ROUTINE_NONE;
    }
    const bool idle = entry->need == SW_NEED_NOTHING && !detail->in_flight;
    if (entry->running) {
        return idle ? SW_ROUTINE_IDLE : SW_ROUTINE_NONE;
    }
    if (entry->need > SW_NEED_POSE) {
        return SW_ROUTINE_NONE;
    }
    const bool on_deck = view->options.compact && replicator->records.at[slot].keyframe_tick != 0 &&
                         replicator->reckonings.at[slot].keyframe.deck != 0;
    if (detail->keyframe_tick != 0) {
        return !idle ? SW_ROUTINE_NONE : on_deck ? SW_ROUTINE_ON_DECK : SW_ROUTINE_IDLE;
    }
    return detail->moved && !on_deck ? SW_ROUTINE_POSES : SW_ROUTINE_NONE;
}

void sw_entry_plan_after_sending(const sw_view *view, sw_entry *entry)
{
    if (entry->need == SW_NEED_KEYFRAME && may_have_routine(view, entry)) {
        entry->routine = SW_ROUTINE_AWAITING;
    } else if (entry->routine == SW_ROUTINE_POSES && sw_detail_of(view, entry)->moved) {
        entry->bits = guess_bits(view, entry, SW_NEED_POSE);
    } else {
        entry->routine = SW_ROUTINE_NONE;
    }
}

/* One pass over the entries. */
typedef struct pass {
    sw_plan *plan;
    uint32_t pose_ticks, steered_ticks;
    uint32_t elapsed; /* ticks since the last plan */
    uint32_t broken;  /* a bit for each routine that what has happened in them puts in doubt */
    uint32_t bodies, predicted;
    bool lacks_initial, any_left;
} pass;

static void plan_entry(sw_view *view, const pass *now, sw_entry *entry)
{
    sw_plan *plan = now->plan;
    entry->need = (uint8_t)choose_need(view, entry, now->pose_ticks);
    entry->routine = (uint8_t)routine_of(view, entry);
    if (entry->need != SW_NEED_NOTHING) {
        entry->bits = guess_bits(view, entry, entry->need);
        entry->urgency = urgency_of(view, entry, now->steered_ticks);
        plan->bits[entry->urgency] += entry->bits;
        plan->news = true;
        plan->pressing = plan->pressing || is_pressing(view, entry);
    } else if (entry->routine == SW_ROUTINE_POSES) {
        entry->bits = guess_bits(view, entry, SW_NEED_POSE);
    }
    plan->retractions += sw_detail_of(view, entry)->retraction != SW_DELIVERED;
    entry->group_refuses = entry->group_repeats = false;
}

static bool has_left(const sw_view *view, const sw_entry *entry)
{
    return entry->leaving && sw_detail_of(view, entry)->retraction == SW_DELIVERED;
}

static void drop_those_that_left(sw_view *view)
{
    size_t kept = 0;
    SW_LIST_EACH (const sw_entry, entry, view->entries) {
        if (has_left(view, entry)) {
            SW_ASSERT(view->spare_details.count < view->spare_details.capacity);
            view->spare_details.at[view->spare_details.count++] = entry->detail;
        } else {
            view->entries.at[kept++] = *entry;
        }
    }
    view->entries.count = kept;
}

/* Whether a plan that looked afresh would agree with a routine that nothing has broken. */
__attribute__((unused)) static bool routine_holds(sw_view *view, const sw_entry *entry)
{
    const sw_slot_record *body = &view->replicator->records.at[SW_SLOT_OF(entry->id)];
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    if (body->id != entry->id || body->last_urgent_event > detail->last_urgent_event ||
        sw_entry_may_run(view, entry) != entry->running) {
        return false;
    }
    if (entry->running) {
        return body->disturbed_tick <= detail->run_tick && detail->run == SW_DELIVERED;
    }
    return body->last_event <= detail->last_event && !entry->steered &&
           (entry->routine == SW_ROUTINE_POSES
                ? !takes_keyframe(view, entry) && detail->moved
                : takes_keyframe(view, entry) && has_keyframe(view, entry));
}

/* Plans those of `count` entries that keep their routines. Lists the rest, and counts them. */
static size_t plan_routines(sw_view *view, pass *now, sw_entry *entries, size_t count,
                            sw_entry **others)
{
    const sw_replicator *replicator = view->replicator;
    const sw_slot_summary *summaries = replicator->summaries.at;
    const uint32_t tick = (uint32_t)replicator->tick;
    const uint32_t elapsed = now->elapsed, pose_ticks = now->pose_ticks;
    const uint32_t broken = now->broken;
    uint32_t *bits = now->plan->bits;
    uint32_t predicted = 0;
    size_t other_count = 0;
    bool news = false;
    for (sw_entry *entry = entries; entry < entries + count; entry++) {
        sw_prefetch(entry, PREFETCHED_BYTES, 1);
        const uint32_t slot = SW_SLOT_OF(entry->id);
        const sw_slot_summary summary = summaries[slot];
        const sw_routine routine = entry->routine;
        if (broken >> routine & 1 || tick - summary.changed_tick < elapsed) {
            sw_prefetch(sw_detail_of(view, entry), 0, sizeof(sw_entry_detail));
            sw_prefetch(&replicator->records.at[slot], 0, sizeof(sw_slot_record));
            others[other_count++] = entry;
            continue;
        }
        SW_ASSERT(routine_holds(view, entry));
        if (routine == SW_ROUTINE_POSES) {
            const uint32_t waited = tick - entry->sent_tick;
            const bool due = waited >= pose_ticks;
            const uint8_t urgency = urgency_after(waited, entry->weight, summary.touching);
            bits[urgency] += due * (uint32_t)entry->bits;
            entry->need = due ? SW_NEED_POSE : SW_NEED_NOTHING;
            entry->urgency = urgency;
            news |= due;
        } else {
            predicted += entry->running;
        }
    }
    now->plan->news |= news;
    now->predicted += predicted;
    now->bodies += (uint32_t)(count - other_count);
    return other_count;
}

static void plan_afresh(sw_view *view, pass *now, sw_entry *entry)
{
    sw_entry_catch_up(view, entry);
    if (has_left(view, entry)) {
        now->any_left = true;
        return;
    }
    plan_entry(view, now, entry);
    now->lacks_initial |= entry->initial && !entry->introduced;
    now->bodies += !entry->leaving;
    now->predicted += entry->running;
}

/* What is awaited is looked at now and then, before the acknowledgements forget its snapshot. */
static uint32_t broken_routines(sw_view *view)
{
    const bool doubted = view->entry_lost || sw_acks_doubts(&view->acks) != view->planned_losses ||
                         view->acks.sent - view->reviewed_snapshot >= SW_ACKS_KEPT / 4;
    view->reviewed_snapshot = doubted ? view->acks.sent : view->reviewed_snapshot;
    return 1U << SW_ROUTINE_NONE | (uint32_t)view->entry_lost << SW_ROUTINE_ON_DECK |
           (uint32_t)doubted << SW_ROUTINE_AWAITING;
}

__attribute__((flatten)) void sw_view_plan(sw_view *view, size_t capacity, sw_plan *plan)
{
    *plan = (sw_plan){0};
    if (view->replicator->rider_count > 0) {
        sw_view_plan_groups(view, capacity, plan);
    }
    pass now = {.plan = plan,
                .pose_ticks = (uint32_t)sw_ticks_in(view->replicator, POSE_SECONDS),
                .steered_ticks = ticks_between_steered(view, capacity),
                .elapsed = (uint32_t)(view->replicator->tick - view->planned_tick),
                .broken = broken_routines(view)};
    view->planned_losses = sw_acks_doubts(&view->acks);
    view->planned_tick = view->replicator->tick;
    view->entry_lost = false;
    for (size_t first = 0; first < view->entries.count; first += BLOCK_ENTRIES) {
        const size_t left = view->entries.count - first;
        sw_entry *others[BLOCK_ENTRIES];
        const size_t count = plan_routines(view, &now, &view->entries.at[first],
                                           left < BLOCK_ENTRIES ? left : BLOCK_ENTRIES, others);
        for (size_t i = 0; i < count; i++) {
            plan_afresh(view, &now, others[i]);
        }
    }
    if (now.any_left) {
        drop_those_that_left(view);
    }
    view->stats.bodies = now.bodies;
    view->stats.predicted = now.predicted;
    view->ready =
        view->ready || (view->has_interest && !now.lacks_initial && sw_view_joints_delivered(view));
}
