#include "tests/sim/event_log.h"

static void log_step(event_log *log, const sw_sim *sim)
{
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    for (const sw_event *event = events; event < events + count; event++) {
        if (event->kind < SW_EVENT_CONTACT || event->kind > SW_EVENT_SENSOR_EXIT) {
            continue;
        }
        const sw_event_detail *detail = event->detail;
        REQUIRE(detail, "an event of kind %d has no detail", (int)event->kind);
        REQUIRE(log->count < (int)(sizeof log->at / sizeof *log->at), "too many events");
        log->at[log->count++] = (logged_event){
            event->kind,
            event->tick,
            {event->body, event->other},
            sw_v3_load(event->position),
            {sw_v3_load(detail->local_points[0]), sw_v3_load(detail->local_points[1])},
            sw_v3_loadf(detail->normal),
            detail->impulse,
            event->speed};
    }
}

void log_ticks(event_log *log, sw_sim *sim, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        run_ticks(sim, 1);
        log_step(log, sim);
    }
}

void log_seconds(event_log *log, sw_sim *sim, double seconds)
{
    log_ticks(log, sim, ticks_in(sim, seconds));
}

static bool matches(const logged_event *event, sw_event_kind kind, sw_body_id body)
{
    return event->kind == kind && (event->bodies[0] == body || event->bodies[1] == body);
}

int count_logged(const event_log *log, sw_event_kind kind, sw_body_id body)
{
    int count = 0;
    for (int i = 0; i < log->count; i++) {
        count += matches(&log->at[i], kind, body);
    }
    return count;
}

logged_event only_logged(const event_log *log, sw_event_kind kind, sw_body_id body)
{
    const int count = count_logged(log, kind, body);
    REQUIRE(count == 1, "there are %d events of kind %d, of %d in all", count, (int)kind,
            log->count);
    const logged_event *event = log->at;
    while (!matches(event, kind, body)) {
        event++;
    }
    return *event;
}

logged_event seen_from(logged_event event, sw_body_id body)
{
    logged_event seen = event;
    if (event.bodies[0] != body) {
        for (int side = 0; side < 2; side++) {
            seen.bodies[side] = event.bodies[!side];
            seen.local_points[side] = event.local_points[!side];
        }
        seen.normal = sw_v3_negate(event.normal);
    }
    return seen;
}
