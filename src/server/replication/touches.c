/* Contact and sensor events. A jam makes more than a client's budget holds, so they are ranked, and
 * the lowest are dropped and counted. */
#include "kernel/random.h"
#include "kernel/vec.h"
#include "net/snapshot/touch.h"
#include "server/replication/view.h"

/* How long one may wait to be sent: a knock that comes late is worse than none. */
#define CONTACT_SECONDS 0.75
#define IMPORTANT_SECONDS 2.0

/* A contact this far from the viewpoint ranks as one with half its impulse. */
#define NEAR_METRES 25.0

/* Sensors come first, then the ends of contacts that the client has heard of, then the contacts of
 * what it steers, then a rank for each doubling of the impulse. Any other end ranks as its
 * beginning did, or last if that is forgotten. */
enum { RANKS = 64, SENSOR_RANK = RANKS - 1, HEARD_END_RANK = RANKS - 2, STEERED_RANK = RANKS - 3 };

/* Gives the place of the event's two bodies, which may hold another pair. */
static sw_known_pair *find_pair(sw_view *view, const sw_event *event, uint16_t *check)
{
    const bool ordered = event->body > event->other;
    sw_random random = {ordered ? event->body : event->other};
    random = (sw_random){sw_random_next(&random) ^ (ordered ? event->other : event->body)};
    const uint64_t hash = sw_random_next(&random);
    *check = (uint16_t)(hash >> 48);
    return &view->pairs[hash % SW_KNOWN_PAIRS];
}

/* Gives the end of a contact this rank, unless its place holds a higher. */
static void rank_end(sw_view *view, const sw_event *event, uint8_t rank)
{
    uint16_t check;
    sw_known_pair *pair = find_pair(view, event, &check);
    if (rank >= pair->end_rank || (pair->check != check && pair->end_rank != HEARD_END_RANK)) {
        *pair = (sw_known_pair){check, rank};
    }
}

static double distance_to(const sw_view *view, const sw_event *event)
{
    return sw_view_distance(view, event->position[0], event->position[2]);
}

static bool is_steered(const sw_view *view, const sw_event *event)
{
    for (uint32_t i = 0; i < view->steered.count; i++) {
        if (view->steered.ids[i] == event->body || view->steered.ids[i] == event->other) {
            return true;
        }
    }
    return false;
}

static uint8_t rank_of(sw_view *view, const sw_event *event)
{
    if (event->kind == SW_EVENT_CONTACT_END) {
        uint16_t check;
        const sw_known_pair *pair = find_pair(view, event, &check);
        return pair->check == check ? pair->end_rank : 0;
    }
    if (event->kind != SW_EVENT_CONTACT) {
        return SENSOR_RANK;
    }
    if (is_steered(view, event)) {
        return STEERED_RANK;
    }
    const double loudness =
        event->detail->impulse * NEAR_METRES / (NEAR_METRES + distance_to(view, event));
    return (uint8_t)(1 + sw_bit_length((uint64_t)sw_clamp(loudness * 0x1p12, 0.0, 0x1p58)));
}

/* A body that is gone may have left the entries already, so then the place decides. */
static bool sees(const sw_view *view, const sw_event *event, sw_body_id id)
{
    if (sw_replicator_body(view->replicator, id)) {
        return sw_view_is_selected(view, SW_SLOT_OF(id));
    }
    return id != 0 && distance_to(view, event) <= view->radius;
}

static bool in_view(sw_view *view, const sw_event *event)
{
    if (sees(view, event, event->body) || sees(view, event, event->other)) {
        return true;
    }
    /* One that was shown from afar, and has just been removed. */
    const sw_body_id ids[2] = {event->body, event->other};
    for (int side = 0; side < 2; side++) {
        const bool gone = ids[side] != 0 && !sw_replicator_body(view->replicator, ids[side]);
        const sw_entry *entry = gone ? sw_view_entry(view, SW_SLOT_OF(ids[side])) : NULL;
        if (entry && entry->id == ids[side]) {
            return true;
        }
    }
    return false;
}

/* Lets through the highest `room` of what `counts` holds: all above `rank`, and `spare` at it. */
typedef struct cutoff {
    int rank;
    size_t spare;
} cutoff;

static cutoff cutoff_for(const size_t counts[RANKS], size_t room)
{
    int rank = RANKS - 1;
    while (rank > 0 && counts[rank] < room) {
        room -= counts[rank--];
    }
    return (cutoff){rank, room};
}

static bool passes(cutoff *cut, int rank)
{
    if (rank == cut->rank && cut->spare > 0) {
        cut->spare--;
        return true;
    }
    return rank > cut->rank;
}

/* False once it has arrived or has been given up. One that may have arrived is not sent again. */
static bool follow(sw_view *view, sw_queued_touch *queued)
{
    const sw_replicator *replicator = view->replicator;
    const sw_delivery snapshot = queued->delivery;
    const bool resolved = sw_delivery_update(&queued->delivery, &view->acks);
    if (queued->delivery != SW_UNSENT) {
        return queued->delivery != SW_DELIVERED;
    }
    const sw_event *event = sw_replicator_touch(replicator, queued->number);
    if (event && event->kind == SW_EVENT_CONTACT_END && rank_of(view, event) == HEARD_END_RANK) {
        queued->rank = HEARD_END_RANK; /* its beginning has gone out since */
    }
    const double lifetime = queued->rank >= STEERED_RANK ? IMPORTANT_SECONDS : CONTACT_SECONDS;
    const bool alive = event &&
                       replicator->tick - event->tick <= sw_ticks_in(replicator, lifetime) &&
                       !(resolved && snapshot <= view->acks.unreported);
    view->events_dropped += !alive;
    return alive;
}

static void follow_all(sw_view *view)
{
    size_t kept = 0;
    for (size_t i = 0; i < view->touch_count; i++) {
        if (follow(view, &view->touches[i])) {
            view->touches[kept++] = view->touches[i];
        }
    }
    view->touch_count = kept;
}

/* Adds the ranks of those that wait to `counts`, and returns how many they are. */
static size_t count_unsent(const sw_view *view, size_t counts[RANKS])
{
    size_t total = 0;
    for (size_t i = 0; i < view->touch_count; i++) {
        const bool waits = view->touches[i].delivery == SW_UNSENT;
        counts[view->touches[i].rank] += waits;
        total += waits;
    }
    return total;
}

/* The queue keeps those that are on their way, and the highest of the rest, old or new. */
static void admit_from(sw_view *view, uint64_t first)
{
    const sw_replicator *replicator = view->replicator;
    size_t counts[RANKS] = {0};
    const size_t in_flight = view->touch_count - count_unsent(view, counts);
    for (uint64_t number = first; number <= replicator->touch_count; number++) {
        const sw_event *event = sw_replicator_touch(replicator, number);
        if (!in_view(view, event)) {
            continue;
        }
        const uint8_t rank = rank_of(view, event);
        counts[rank]++;
        if (event->kind == SW_EVENT_CONTACT) {
            rank_end(view, event, rank);
        }
    }
    SW_ASSERT(in_flight <= SW_MAX_QUEUED_TOUCHES);
    cutoff cut = cutoff_for(counts, SW_MAX_QUEUED_TOUCHES - in_flight);
    size_t kept = 0;
    for (size_t i = 0; i < view->touch_count; i++) {
        if (view->touches[i].delivery != SW_UNSENT || passes(&cut, view->touches[i].rank)) {
            view->touches[kept++] = view->touches[i];
        } else {
            view->events_dropped++;
        }
    }
    for (uint64_t number = first; number <= replicator->touch_count; number++) {
        const sw_event *event = sw_replicator_touch(replicator, number);
        if (!in_view(view, event)) {
            continue;
        }
        const uint8_t rank =
            rank_of(view, event); /* an end's may have risen since it was counted */
        if (kept < SW_MAX_QUEUED_TOUCHES && passes(&cut, rank)) {
            view->touches[kept++] = (sw_queued_touch){number, SW_UNSENT, rank};
        } else {
            view->events_dropped++;
        }
    }
    view->touch_count = kept;
}

static void admit_new(sw_view *view)
{
    const sw_replicator *replicator = view->replicator;
    const size_t words = replicator->table.slot_count / 64 + 1;
    if (view->last_touch == replicator->touch_count || view->selected.capacity < words) {
        return;
    }
    const uint64_t unseen = replicator->touch_count - view->last_touch;
    const uint64_t forgotten = unseen > SW_TOUCH_LOG_SIZE ? unseen - SW_TOUCH_LOG_SIZE : 0;
    view->events_dropped += (uint32_t)forgotten;
    for (size_t i = 0; i < view->entries.count; i++) {
        const uint32_t slot = SW_SLOT_OF(view->entries.at[i].id);
        view->selected.at[slot / 64] |= (uint64_t)!view->entries.at[i].leaving << slot % 64;
    }
    admit_from(view, view->last_touch + forgotten + 1);
    memset(view->selected.at, 0, words * sizeof *view->selected.at);
    view->last_touch = replicator->touch_count;
}

size_t sw_view_queue_touches(sw_view *view)
{
    if (!view->options.touches) {
        return 0;
    }
    follow_all(view);
    admit_new(view);
    return count_unsent(view, (size_t[RANKS]){0});
}

static void note_heard(sw_view *view, const sw_event *event)
{
    uint16_t check;
    sw_known_pair *pair = find_pair(view, event, &check);
    if (event->kind == SW_EVENT_CONTACT) {
        *pair = (sw_known_pair){check, HEARD_END_RANK};
    } else if (event->kind == SW_EVENT_CONTACT_END && pair->check == check) {
        pair->end_rank = 0;
    }
}

/* The highest that should fit go in the order in which they happened. */
void sw_view_put_touches(sw_view *view, sw_bit_writer *writer)
{
    if (view->touch_count == 0 || writer->limit <= writer->at) {
        return;
    }
    size_t counts[RANKS] = {0};
    count_unsent(view, counts);
    cutoff cut = cutoff_for(counts, (writer->limit - writer->at) / SW_TOUCH_BITS);
    sw_touch_context context = {.tick = view->replicator->tick, .compact = view->options.compact};
    for (size_t i = 0; i < view->touch_count; i++) {
        sw_queued_touch *queued = &view->touches[i];
        if (queued->delivery != SW_UNSENT || !passes(&cut, queued->rank)) {
            continue;
        }
        const sw_event *event = sw_replicator_touch(view->replicator, queued->number);
        sw_event told = *event;
        sw_event_detail detail = *event->detail;
        told.detail = &detail;
        if (!sw_sight_mask_touch(view->options.sight, &told, &detail)) {
            queued->delivery = SW_DELIVERED;
        } else if (sw_put_touch(writer, &context, &told)) {
            sw_delivery_send(&queued->delivery, &view->acks);
            note_heard(view, event);
        }
    }
}
