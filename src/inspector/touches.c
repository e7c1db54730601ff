/* The last few seconds' contact and sensor events, which the page lists and marks. */
#include "inspector/packet.h"
#include "kernel/tables/events.h"
#include "kernel/vec.h"

#define MAX_LISTED 8
#define MAX_MARKED 256
#define MARKER_COLOR 0xFF7AD9
#define MARKER_RADIUS 0.1f
#define MARKER_LENGTH 0.6

void sw_recent_touches_add(sw_recent_touches *recent, const sw_sim *sim)
{
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    for (size_t i = 0; i < count && i < SW_HISTORY_EVENTS; i++) {
        const sw_event_detail *detail = events[i].detail;
        if (sw_event_is_touch(events[i].kind)) {
            sw_recent_touch *kept = &recent->touches[recent->count++ % SW_RECENT_TOUCHES];
            *kept = (sw_recent_touch){.event = events[i], .impulse = detail->impulse};
            kept->event.detail = NULL;
            sw_v3_storef(sw_v3_loadf(detail->normal), kept->normal);
        }
    }
}

static bool is_wanted(const sw_touch_filter *filter, const sw_event *event)
{
    if (filter->body != 0) {
        return event->body == filter->body || event->other == filter->body;
    }
    const double dx = event->position[0] - filter->center[0];
    const double dz = event->position[2] - filter->center[1];
    return dx * dx + dz * dz <= filter->reach * filter->reach;
}

static bool matches(const sw_touch_filter *filter, const sw_event *event)
{
    return is_wanted(filter, event) &&
           sw_sight_covers_event(filter->sight, event->body, event->position) &&
           (event->other == 0 ||
            sw_sight_covers_event(filter->sight, event->other, event->position));
}

/* Walks back through the last `ticks`: start with *cursor at 0, and call until it gives NULL. */
static const sw_recent_touch *next_touch(const sw_touch_filter *filter, uint64_t ticks,
                                         uint64_t *cursor)
{
    const sw_recent_touches *recent = filter->recent;
    while (*cursor < recent->count && *cursor < SW_RECENT_TOUCHES) {
        const sw_recent_touch *touch =
            &recent->touches[(recent->count - ++*cursor) % SW_RECENT_TOUCHES];
        if (touch->event.tick + ticks <= filter->tick) {
            break;
        }
        if (touch->event.tick <= filter->tick && matches(filter, &touch->event)) {
            return touch;
        }
    }
    return NULL;
}

static json_t *describe_body(const sw_sim *sim, sw_body_id id)
{
    sw_body body = {.name = ""};
    sw_sim_body(sim, id, &body, NULL);
    return json_pack("{sI ss}", "id", (json_int_t)id, "name", body.name);
}

json_t *sw_recent_touches_list(const sw_sim *sim, const sw_touch_filter *filter)
{
    const uint64_t ticks = SW_TRAIL_SECONDS * sw_world_tick_rate(sw_sim_world(sim));
    json_t *list = json_array();
    uint64_t cursor = 0;
    const sw_recent_touch *touch;
    for (int listed = 0; listed < MAX_LISTED && (touch = next_touch(filter, ticks, &cursor));
         listed++) {
        const sw_event *event = &touch->event;
        json_array_append_new(list, json_pack("{sI ss s[oo] so}", "tick", (json_int_t)event->tick,
                                              "event", sw_event_type_of(event->kind)->name,
                                              "bodies", describe_body(sim, event->body),
                                              describe_body(sim, event->other), "impulse",
                                              sw_packet_number(touch->impulse)));
    }
    return list;
}

static void draw_marker(const sw_recent_touch *touch, const sw_debug_draw *draw)
{
    const sw_v3 at = sw_v3_load(touch->event.position);
    sw_debug_shape shape = {.form = SW_DEBUG_SPHERE,
                            .layer = SW_DEBUG_CONTACTS,
                            .label = "contact",
                            .radius = MARKER_RADIUS,
                            .color = MARKER_COLOR};
    sw_v3_store(at, shape.from);
    sw_v3_store(sw_v3_along(at, sw_v3_loadf(touch->normal), MARKER_LENGTH), shape.to);
    draw->emit(draw->user, &shape);
    shape.form = SW_DEBUG_ARROW;
    draw->emit(draw->user, &shape);
}

void sw_recent_touches_draw(const sw_sim *sim, const sw_touch_filter *filter,
                            const sw_debug_draw *draw)
{
    const uint64_t ticks = sw_world_tick_rate(sw_sim_world(sim));
    uint64_t cursor = 0;
    const sw_recent_touch *touch;
    for (int marked = 0; marked < MAX_MARKED && (touch = next_touch(filter, ticks, &cursor));) {
        if (touch->event.kind == SW_EVENT_CONTACT) {
            draw_marker(touch, draw);
            marked++;
        }
    }
}
