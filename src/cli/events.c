#include "cli/events.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/output.h"
#include "kernel/event_list.h"
#include "kernel/labels.h"

static bool is_of_water(const sw_event *event)
{
    return event->kind <= SW_EVENT_WAKE;
}

static const char *water_of(const cli_event_lines *lines, const sw_event *event)
{
    return sw_water_name(sw_world_water(lines->world), event->water);
}

static json_t *fields_of_kind(const cli_event_lines *lines, const sw_event *event)
{
    const sw_event_detail *detail = event->detail;
    if (sw_event_is_touch(event->kind)) {
        return json_pack("{so ss s[oo] so so so}", "other", cli_json_id(event->other), "other_name",
                         lines->name_of(lines->source, event->other), "local_points",
                         cli_json_doubles(detail->local_points[0], 3),
                         cli_json_doubles(detail->local_points[1], 3), "normal",
                         cli_json_floats(detail->normal, 3), "impulse",
                         cli_json_number(detail->impulse), "speed", cli_json_number(event->speed));
    }
    if (event->kind == SW_EVENT_FLOODING) {
        return json_pack("{ss? si}", "water", water_of(lines, event), "interior",
                         (int)detail->interior);
    }
    if (sw_event_is_casualty(event->kind)) {
        return json_pack("{ss?}", "water", water_of(lines, event));
    }
    if (is_of_water(event)) {
        return json_pack("{ss? so so}", "water", water_of(lines, event), "speed",
                         cli_json_number(event->speed), "radius", cli_json_number(event->radius));
    }
    return json_pack("{so*}", "joint", event->joint != 0 ? cli_json_id(event->joint) : NULL);
}

static void print_json(const cli_event_lines *lines, const sw_event *event)
{
    json_t *line =
        json_pack("{sI ss so ss so}", "tick", (json_int_t)event->tick, "event",
                  sw_label(sw_event_labels, event->kind), "body", cli_json_id(event->body), "name",
                  lines->name_of(lines->source, event->body), "position",
                  cli_json_doubles(event->position, 3));
    json_object_update_new(line, fields_of_kind(lines, event));
    cli_print_json(line);
}

static void print_name(const cli_event_lines *lines, sw_body_id id)
{
    const char *name = lines->name_of(lines->source, id);
    if (id == 0 || name[0]) {
        fputs(id == 0 ? "the ground" : name, stdout);
    } else {
        printf("body %" PRIu64, id);
    }
}

static void print_text(const cli_event_lines *lines, const sw_event *event)
{
    printf("%8" PRIu64 " %s: ", event->tick, sw_label(sw_event_labels, event->kind));
    print_name(lines, event->body);
    if (sw_event_is_touch(event->kind)) {
        fputs(" and ", stdout);
        print_name(lines, event->other);
    } else if (event->kind == SW_EVENT_FLOODING) {
        printf(", interior %" PRIu32 ",", event->detail->interior);
    } else if (event->joint != 0) {
        printf(", joint %" PRIu64 ",", event->joint);
    }
    printf(" at (%.3f, %.3f, %.3f)", event->position[0], event->position[1], event->position[2]);
    if (event->kind == SW_EVENT_CONTACT) {
        printf(", %.4g N s at %.2f m/s", event->detail->impulse, event->speed);
    } else if (is_of_water(event)) {
        printf(", %.2f m/s", event->speed);
    }
    putchar('\n');
}

void cli_print_events(const cli_event_lines *lines, const sw_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        (lines->json ? print_json : print_text)(lines, &events[i]);
    }
}
