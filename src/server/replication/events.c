/* Events other than touches: sent once, and again only if that snapshot is lost. */
#include "kernel/tables/events.h"
#include "server/replication/view.h"

/* When a run ends, the client stops stepping the body at its render time, which is less than this
 * far behind. It drops the events that it has made itself. */
#define BACKFILL_SECONDS 0.4

#define EXPIRY_SECONDS 2.0
#define WAKE_SECONDS 0.5 /* between two wakes of one body */

static void queue_event(sw_view *view, sw_entry *entry, uint64_t number, const sw_event *event)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    if (sw_event_type_of(event->kind)->of_flooding && !view->options.floodwater) {
        return;
    }
    if (event->kind == SW_EVENT_WAKE) {
        /* Wakes come again and again, so they leave room for the events that do not. */
        if (event->tick < detail->wake_tick || view->event_count >= SW_MAX_QUEUED_EVENTS / 4) {
            return;
        }
        detail->wake_tick = event->tick + sw_ticks_in(view->replicator, WAKE_SECONDS);
    }
    if (view->event_count == SW_MAX_QUEUED_EVENTS) {
        view->events_dropped++;
        return;
    }
    view->events[view->event_count++] = (sw_queued_event){number, SW_UNSENT};
}

/* The log links a slot's events from the newest back, and the oldest must go first. */
static void queue_chain(sw_view *view, sw_entry *entry, uint64_t number, uint64_t queued)
{
    const sw_replicator *replicator = view->replicator;
    const sw_logged_event *logged =
        number > queued ? sw_replicator_event(replicator, number) : NULL;
    if (logged &&
        replicator->tick - logged->event.tick <= sw_ticks_in(replicator, BACKFILL_SECONDS)) {
        queue_chain(view, entry, logged->previous, queued);
        if (logged->event.body == entry->id) {
            queue_event(view, entry, number, &logged->event);
        }
    }
}

void sw_view_queue_urgent_events(sw_view *view, sw_entry *entry)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    const uint64_t newest = view->replicator->records.at[SW_SLOT_OF(entry->id)].last_urgent_event;
    if (newest > detail->last_urgent_event) {
        queue_chain(view, entry, newest, detail->last_urgent_event);
        detail->last_urgent_event = newest;
    }
}

void sw_view_queue_events(sw_view *view, sw_entry *entry)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    const uint64_t newest = view->replicator->records.at[SW_SLOT_OF(entry->id)].last_event;
    if (newest > detail->last_event) {
        queue_chain(view, entry, newest, detail->last_event);
        detail->last_event = newest;
    }
    sw_view_queue_urgent_events(view, entry);
}

void sw_view_put_events(sw_view *view, sw_bit_writer *writer)
{
    const sw_replicator *replicator = view->replicator;
    size_t kept = 0;
    bool room = true;
    for (size_t i = 0; i < view->event_count; i++) {
        sw_queued_event queued = view->events[i];
        const sw_logged_event *logged = sw_replicator_event(replicator, queued.number);
        sw_delivery_update(&queued.delivery, &view->acks);
        if (queued.delivery == SW_DELIVERED) {
            continue;
        }
        if (!logged ||
            replicator->tick - logged->event.tick > sw_ticks_in(replicator, EXPIRY_SECONDS)) {
            view->events_dropped++;
            continue;
        }
        if (!sw_sight_covers_event(view->options.sight, logged->event.body,
                                   logged->event.position)) {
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
                sw_delivery_send(&queued.delivery, &view->acks);
            }
        }
        view->events[kept++] = queued;
    }
    view->event_count = kept;
}
