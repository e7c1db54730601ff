#include "sim/state.h"

#include <string.h>

#include "sim/riders.h"

/* More than one tick could usefully tell. Touches stop at half, to leave room for the rest. */
#define MAX_EVENTS (8 * (size_t)SW_MAX_BODIES)

void sw_sim_report(sw_sim *sim, sw_event event)
{
    event.tick = sim->tick + 1;
    const size_t most = sw_event_is_touch(event.kind) ? MAX_EVENTS / 2 : MAX_EVENTS;
    if (sim->events.count >= most || !sw_event_list_add(&sim->events, &event)) {
        sim->stats.events_dropped++;
    }
}

void sw_sim_report_body(sw_sim *sim, sw_event_kind kind, uint32_t slot, sw_joint_id joint)
{
    sw_event event = {.kind = kind, .body = sim->bodies.slots[slot].id, .joint = joint};
    memcpy(event.position, sim->bodies.states[slot].position, sizeof event.position);
    sw_sim_report(sim, event);
}

void sw_sim_report_touch(sw_sim *sim, sw_event_kind kind, const sw_touch_report *touch)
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
    sw_sim_report(sim, event);
}

void sw_sim_remove_body(sw_sim *sim, uint32_t slot)
{
    sw_riders_leave(sim, slot);
    sw_riders_release(sim, slot);
    sw_joints_remove_from(&sim->joints, &sim->bodies, slot, sim->tick + 1);
    sw_bodies_remove(&sim->bodies, slot);
    sim->stays_changed = true;
}
