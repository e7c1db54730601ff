/* Events and joints: sent once, and again only if that snapshot is lost. */
#include "kernel/array.h"
#include "server/replication/view.h"

/* When a run ends, the client stops stepping the body at its render time, which is less than this
 * far behind. It drops the events that it has made itself. */
#define BACKFILL_SECONDS 0.4

#define EXPIRY_SECONDS 2.0
#define WAKE_SECONDS 0.5 /* between two wakes of one body */

static void queue_event(sw_view *view, sw_entry *entry, uint64_t number, const sw_event *event)
{
    if (event->kind == SW_EVENT_WAKE) {
        /* Wakes come again and again, so they leave room for the events that do not. */
        if (event->tick < entry->wake_tick || view->event_count >= SW_MAX_QUEUED_EVENTS / 4) {
            return;
        }
        entry->wake_tick = event->tick + sw_ticks_in(view->replicator, WAKE_SECONDS);
    }
    if (view->event_count == SW_MAX_QUEUED_EVENTS) {
        view->stats.events_dropped++;
        return;
    }
    view->events[view->event_count++] = (sw_queued_event){number, SW_UNSENT};
}

/* The log links a slot's events from the newest back, and the oldest must go first. */
static void queue_chain(sw_view *view, sw_entry *entry, uint64_t number)
{
    const sw_replicator *replicator = view->replicator;
    const sw_logged_event *logged =
        number > entry->last_event ? sw_replicator_event(replicator, number) : NULL;
    if (logged &&
        replicator->tick - logged->event.tick <= sw_ticks_in(replicator, BACKFILL_SECONDS)) {
        queue_chain(view, entry, logged->previous);
        if (logged->event.body == entry->id) {
            queue_event(view, entry, number, &logged->event);
        }
    }
}

void sw_view_queue_events(sw_view *view, sw_entry *entry)
{
    const uint64_t newest = view->replicator->records[SW_SLOT_OF(entry->id)].last_event;
    if (newest > entry->last_event) {
        queue_chain(view, entry, newest);
        entry->last_event = newest;
    }
}

void sw_view_put_events(sw_view *view, sw_bit_writer *writer)
{
    const sw_replicator *replicator = view->replicator;
    size_t kept = 0;
    bool room = true;
    for (size_t i = 0; i < view->event_count; i++) {
        sw_queued_event queued = view->events[i];
        const sw_logged_event *logged = sw_replicator_event(replicator, queued.number);
        sw_delivery_follow(&queued.delivery, &view->receipts);
        if (queued.delivery == SW_DELIVERED) {
            continue;
        }
        if (!logged ||
            replicator->tick - logged->event.tick > sw_ticks_in(replicator, EXPIRY_SECONDS)) {
            view->stats.events_dropped++;
            continue;
        }
        if (room && queued.delivery == SW_UNSENT) {
            const size_t start = writer->at;
            sw_put_event(writer, replicator->tick, &logged->event);
            room = sw_bit_writer_fitted(writer, start);
            if (room && logged->event.kind == SW_EVENT_WAKE) {
                continue;
            }
            if (room) {
                sw_delivery_send(&queued.delivery, &view->receipts);
            }
        }
        view->events[kept++] = queued;
    }
    view->event_count = kept;
}

static sw_joint_entry turned(sw_joint_entry entry, bool leaving)
{
    return entry.leaving == leaving ? entry : (sw_joint_entry){entry.id, leaving, SW_UNSENT};
}

static bool joint_in_view(const sw_view *view, const sw_joint_record *joint)
{
    return sw_view_marked(view, SW_SLOT_OF(joint->bodies[0])) &&
           (joint->bodies[1] == 0 || sw_view_marked(view, SW_SLOT_OF(joint->bodies[1])));
}

/* Merges the joints between marked bodies with the entries. */
void sw_view_survey_joints(sw_view *view)
{
    const sw_replicator *replicator = view->replicator;
    size_t most = view->joint_count;
    for (size_t i = 0; i < replicator->joint_count; i++) {
        most += joint_in_view(view, &replicator->joints[i]);
    }
    if (most == 0 || !SW_RESERVE(view->spare_joints, view->spare_joint_capacity, most)) {
        return;
    }
    sw_joint_entry *merged = view->spare_joints;
    const sw_joint_entry *old = view->joints;
    size_t count = 0;
    size_t at = 0;
    for (size_t i = 0; i < replicator->joint_count; i++) {
        const sw_joint_id id = replicator->joints[i].id;
        if (!joint_in_view(view, &replicator->joints[i])) {
            continue;
        }
        while (at < view->joint_count && old[at].id < id) {
            merged[count++] = turned(old[at++], true);
        }
        const bool known = at < view->joint_count && old[at].id == id;
        merged[count++] = known ? turned(old[at++], false) : (sw_joint_entry){.id = id};
    }
    while (at < view->joint_count) {
        merged[count++] = turned(old[at++], true);
    }
    const size_t capacity = view->spare_joint_capacity;
    view->spare_joints = view->joints;
    view->spare_joint_capacity = view->joint_capacity;
    view->joints = merged;
    view->joint_capacity = capacity;
    view->joint_count = count;
}

bool sw_view_joints_delivered(const sw_view *view)
{
    for (size_t i = 0; i < view->joint_count; i++) {
        if (view->joints[i].delivery != SW_DELIVERED) {
            return false;
        }
    }
    return true;
}

void sw_view_put_joints(sw_view *view, sw_bit_writer *writer)
{
    size_t kept = 0;
    bool room = true;
    for (size_t i = 0; i < view->joint_count; i++) {
        sw_joint_entry entry = view->joints[i];
        sw_delivery_follow(&entry.delivery, &view->receipts);
        if (room && entry.delivery == SW_UNSENT) {
            const sw_joint_record gone = {.id = entry.id, .gone = true};
            const sw_joint_record *joint = sw_replicator_joint(view->replicator, entry.id);
            const size_t start = writer->at;
            sw_put_joint(writer, joint && !entry.leaving ? joint : &gone);
            room = sw_bit_writer_fitted(writer, start);
            if (room) {
                sw_delivery_send(&entry.delivery, &view->receipts);
            }
        }
        if (!entry.leaving || entry.delivery != SW_DELIVERED) {
            view->joints[kept++] = entry;
        }
    }
    view->joint_count = kept;
}
