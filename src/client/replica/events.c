/* Events wait here until the render time reaches them. */
#include "client/replica/replica.h"

enum { MAX_COMING_EVENTS = 16384 };

/* Around the start and the end of a run, the server and the client's own steps both tell of it. */
static bool already_told(const sw_replica *replica, const sw_event *event)
{
    sw_known_body *body = event->kind <= SW_EVENT_WAKE ? sw_body_known(replica, event->body) : NULL;
    if (!body) {
        return false;
    }
    if (event->tick <= body->event_ticks[event->kind]) {
        return true;
    }
    body->event_ticks[event->kind] = event->tick;
    return false;
}

void sw_take_event(sw_replica *replica, const sw_event *event)
{
    if (already_told(replica, event)) {
        return;
    }
    /* Touches stop at half, to leave room for the rest. */
    const size_t most = sw_event_is_touch(event->kind) ? MAX_COMING_EVENTS / 2 : MAX_COMING_EVENTS;
    const size_t count = replica->coming.count + 1;
    if (count > most || !sw_event_list_reserve(&replica->events, count) ||
        !sw_event_list_add(&replica->coming, event)) {
        replica->totals.events_dropped++;
    }
}

/* Both lists have room for all that is coming, so nothing here allocates or fails. */
void sw_release_events(sw_replica *replica)
{
    const size_t count = replica->coming.count;
    replica->coming.count = replica->events.count = 0;
    for (size_t i = 0; i < count; i++) {
        const sw_event event = replica->coming.at[i];
        sw_event_list_add(
            (double)event.tick <= replica->render ? &replica->events : &replica->coming, &event);
    }
}

const sw_event *sw_replica_events(const sw_replica *replica, size_t *count)
{
    *count = replica->events.count;
    return replica->events.at;
}
