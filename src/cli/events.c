/* The event lines of simulate, watch and export. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/output.h"
#include "cli/schema_json.h"
#include "kernel/tables/events.h"

json_t *cli_json_event(const cli_event_lines *lines, const sw_event *event)
{
    const sw_event_type *type = sw_event_type_of(event->kind);
    json_t *line =
        json_pack("{sI ss so ss}", "tick", (json_int_t)event->tick, "event", type->name, "body",
                  cli_json_id(event->body), "name", lines->name_of(lines->source, event->body));
    json_object_set_new(line, "position", sw_json_doubles(event->position, 3));
    cli_json_add(line, type->schema, event);
    if (json_object_get(line, "water")) {
        const char *water = sw_water_name(sw_world_water(lines->world), event->water);
        json_object_set_new(line, "water", json_pack("s?", water));
    }
    if (json_object_get(line, "other")) {
        json_object_set_new(line, "other_name",
                            json_string(lines->name_of(lines->source, event->other)));
    }
    if (lines->reconstructed) {
        json_object_set_new(line, "reconstructed", json_true());
    }
    return line;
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
    const sw_event_type *type = sw_event_type_of(event->kind);
    printf("%8" PRIu64 " %s: ", event->tick, type->name);
    print_name(lines, event->body);
    if (sw_schema_find(type->schema, "other")) {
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
    } else if (type->route == SW_ROUTE_PREDICTED) {
        printf(", %.2f m/s", event->speed);
    }
    puts(lines->reconstructed ? " (reconstructed)" : "");
}

void cli_print_events(const cli_event_lines *lines, const sw_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (lines->json) {
            cli_print_json(cli_json_event(lines, &events[i]));
        } else {
            print_text(lines, &events[i]);
        }
    }
}

void cli_print_event_kinds(FILE *out, const void *values)
{
    (void)values;
    fputs("What --events says of a body:\n", out);
    for (sw_event_kind kind = 0; kind < SW_EVENT_KIND_END; kind++) {
        fprintf(out, "  %-14s %s\n", sw_event_type_of(kind)->name, sw_event_type_of(kind)->help);
    }
}
