/* The event lines of simulate, watch and export. */
#include <inttypes.h>
#include <seaway/message.h>
#include <sodium.h>
#include <stdio.h>

#include "cli/output.h"
#include "cli/schema_json.h"
#include "kernel/body/gear/channels.h"
#include "kernel/labels.h"
#include "kernel/tables/events.h"

/* NULL unless the data is UTF-8 whose control characters JSON would all escape. */
static json_t *data_as_text(const sw_event_detail *message)
{
    const uint8_t *bytes = message->data;
    for (size_t i = 0; i < message->data_size; i++) {
        if (bytes[i] == 0 || bytes[i] == 0x7F || (bytes[i] == 0xC2 && bytes[i + 1] < 0xA0)) {
            return NULL;
        }
    }
    return json_stringn(message->data, message->data_size);
}

static void add_data(json_t *line, const sw_event_detail *message)
{
    json_t *text = data_as_text(message);
    if (text) {
        json_object_set_new(line, "data", text);
        return;
    }
    char hex[2 * SW_MAX_MESSAGE_DATA + 1];
    sodium_bin2hex(hex, sizeof hex, message->data, message->data_size);
    json_object_set_new(line, "hex", json_string(hex));
}

static json_t *of_time(sw_time time)
{
    return json_real((double)time.tick + time.fraction / 65536.0);
}

/* What the table's rows cannot describe. */
static void add_game_members(json_t *line, const sw_event *event)
{
    const sw_event_detail *detail = event->detail;
    if (event->kind == SW_EVENT_INPUT) {
        json_object_set_new(line, "channel", json_string(detail->name));
        if (detail->channel_kind != SW_CHANNEL_BUTTON) {
            json_object_set_new(
                line, "value",
                sw_json_number(sw_channel_number(detail->channel_kind, detail->value)));
        }
        json_object_set_new(line, "seen", of_time(detail->seen));
    } else if (event->kind == SW_EVENT_MESSAGE) {
        json_object_set_new(line, "name", json_string(detail->name));
        add_data(line, detail);
        json_object_set_new(line, "seen", of_time(detail->seen));
    } else if (event->kind == SW_EVENT_LEAVE) {
        json_object_set_new(line, "reason", json_string(sw_status_name(detail->reason)));
    }
}

json_t *cli_json_event(const cli_event_lines *lines, const sw_event *event)
{
    const sw_event_type *type = sw_event_type_of(event->kind);
    json_t *line = json_pack("{sI ss}", "tick", (json_int_t)event->tick, "event", type->name);
    if (!type->bodiless) {
        json_object_set_new(line, "body", cli_json_id(event->body));
        json_object_set_new(line, "name", json_string(lines->name_of(lines->source, event->body)));
        json_object_set_new(line, "position", sw_json_doubles(event->position, 3));
    }
    cli_json_add(line, type->schema, event);
    add_game_members(line, event);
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

static void print_message(const sw_event_detail *message)
{
    printf("player %" PRIu64 " sent %s, ", message->player, message->name);
    json_t *text = data_as_text(message);
    if (text) {
        json_dumpf(text, stdout, JSON_ENCODE_ANY);
        json_decref(text);
    } else {
        printf("%" PRIu32 " bytes", message->data_size);
    }
}

static void print_game_event(const cli_event_lines *lines, const sw_event *event)
{
    const sw_event_detail *detail = event->detail;
    if (event->kind == SW_EVENT_INPUT) {
        print_name(lines, event->body);
        printf(", %s at %g, by player %" PRIu64, detail->name,
               sw_channel_number(detail->channel_kind, detail->value), detail->player);
    } else if (event->kind == SW_EVENT_JOIN) {
        printf("player %" PRIu64 " as %s%s", detail->player, sw_label(sw_role_labels, detail->role),
               detail->present ? ", already there" : "");
    } else if (event->kind == SW_EVENT_LEAVE) {
        printf("player %" PRIu64 "%s%s", detail->player, detail->reason == SW_OK ? "" : ", ",
               detail->reason == SW_OK ? "" : sw_status_name(detail->reason));
    } else if (event->kind == SW_EVENT_MESSAGE) {
        print_message(detail);
    } else if (event->kind == SW_EVENT_GAP) {
        printf("events are missing from here to tick %" PRIu64, detail->last_tick);
    } else {
        fputs("what was told of this tick and later did not happen", stdout);
    }
    putchar('\n');
}

static void print_text(const cli_event_lines *lines, const sw_event *event)
{
    const sw_event_type *type = sw_event_type_of(event->kind);
    printf("%8" PRIu64 " %s: ", event->tick, type->name);
    if (type->route == SW_ROUTE_GAME) {
        print_game_event(lines, event);
        return;
    }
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
    fputs("What --events tells of:\n", out);
    for (sw_event_kind kind = 0; kind < SW_EVENT_KIND_END; kind++) {
        fprintf(out, "  %-14s %s\n", sw_event_type_of(kind)->name, sw_event_type_of(kind)->help);
    }
}
