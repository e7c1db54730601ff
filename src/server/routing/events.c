#include "server/routing/state.h"

enum { MOST_UNTOLD = 65536 };

void sw_own_events_free(sw_own_events *events)
{
    free(events->told.at);
    sw_event_list_free(&events->untold[0]);
    sw_event_list_free(&events->untold[1]);
    sw_event_list_free(&events->late);
}

/* Two nodes may name a contact's bodies in either order. A sensor may reach further than its own
 * node sees, but whatever is in it has the sensor near. */
static sw_body_id subject_of(const sw_event *event)
{
    if (!sw_event_is_touch(event->kind) || event->other == 0) {
        return event->body;
    }
    const bool senses = event->kind == SW_EVENT_SENSOR_ENTER || event->kind == SW_EVENT_SENSOR_EXIT;
    return senses || event->other < event->body ? event->other : event->body;
}

/* Those that are taken lose their tick, so that none is taken twice. */
static void take_late(sw_routing *routing, sw_event *candidates, size_t count)
{
    const sw_sim *sim = routing->sim;
    SW_EACH (sw_event, candidate, candidates, count) {
        const sw_body_id body = subject_of(candidate);
        if (sw_sim_arrived(sim, body) &&
            sw_sim_claim(sim, body, candidate->tick) == SW_CLAIM_HELD) {
            sw_event event = *candidate;
            event.tick = sw_sim_tick(sim);
            candidate->tick = 0;
            routing->server->sessions.journal.lost +=
                !sw_event_list_add(&routing->events.late, &event);
        }
    }
}

static void list_late(sw_routing *routing)
{
    sw_own_events *events = &routing->events;
    const uint64_t late_handovers = sw_node_statistics(routing->node).late_handovers;
    events->late.count = 0;
    if (events->late_handovers != late_handovers) {
        events->late_handovers = late_handovers;
        size_t count;
        const sw_event *unseen = sw_node_unseen_events(routing->node, &count);
        SW_EACH (const sw_event, event, unseen, count) {
            sw_event_list_add(&events->untold[1], event);
        }
        take_late(routing, events->untold[0].at, events->untold[0].count);
        take_late(routing, events->untold[1].at, events->untold[1].count);
    }
    if (sw_sim_tick(routing->sim) % routing->server->tick_rate == 0) {
        const sw_event_list oldest = events->untold[0];
        events->untold[0] = events->untold[1];
        events->untold[1] = oldest;
        events->untold[1].count = 0;
    }
}

/* A mirror's input is only a copy. The command itself goes to the holder. */
const sw_event *sw_routing_own_events(sw_routing *routing, size_t *count)
{
    sw_own_events *events = &routing->events;
    uint64_t *lost = &routing->server->sessions.journal.lost;
    list_late(routing);
    events->told.count = 0;
    SW_LIST_EACH (const sw_event, event, events->late) {
        *lost += !SW_LIST_PUSH(events->told, *event);
    }
    const sw_event *all = sw_sim_events(routing->sim, count);
    const bool may_take = sw_sim_territory(routing->sim) != 0;
    SW_EACH (const sw_event, event, all, *count) {
        if (sw_sim_held(routing->sim, subject_of(event))) {
            *lost += !SW_LIST_PUSH(events->told, *event);
        } else if (may_take && event->kind != SW_EVENT_INPUT &&
                   events->untold[1].count < MOST_UNTOLD) {
            sw_event_list_add(&events->untold[1], event);
        }
    }
    *count = events->told.count;
    return events->told.at;
}
