#include "sim/events.h"

#include <stdlib.h>
#include <string.h>

/* More than one tick could usefully tell. Touches stop at half, to leave room for the rest. */
#define MAX_EVENTS (8 * (size_t)SW_MAX_BODIES)

void sw_events_free(sw_events *events)
{
    sw_event_list_free(&events->list);
    free(events->unfloatable.cells);
}

void sw_events_begin(sw_events *events, uint64_t tick)
{
    events->list.count = 0;
    events->tick = tick;
}

void sw_events_add(sw_events *events, sw_event event)
{
    event.tick = events->tick;
    const size_t most = sw_event_is_touch(event.kind) ? MAX_EVENTS / 2 : MAX_EVENTS;
    if (events->list.count >= most || !sw_event_list_add(&events->list, &event)) {
        events->dropped++;
    }
}

void sw_events_add_body(sw_events *events, sw_event_kind kind, const sw_bodies *bodies,
                        uint32_t slot, sw_joint_id joint)
{
    sw_event event = {.kind = kind, .body = bodies->slots[slot].id, .joint = joint};
    memcpy(event.position, bodies->states[slot].position, sizeof event.position);
    sw_events_add(events, event);
}

void sw_events_add_touch(sw_events *events, sw_event_kind kind, const sw_touch_report *touch)
{
    sw_event_detail detail = {.size = sizeof detail, .impulse = (float)touch->impulse};
    sw_v3_store(touch->points[0], detail.local_points[0]);
    sw_v3_store(touch->points[1], detail.local_points[1]);
    sw_v3_storef(touch->normal, detail.normal);
    sw_event event = {.kind = kind,
                      .body = touch->bodies[0],
                      .other = touch->bodies[1],
                      .speed = (float)touch->speed,
                      .detail = &detail};
    sw_v3_store(touch->position, event.position);
    sw_events_add(events, event);
}
