#include "server/agones/gameserver.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/list.h"
#include "kernel/text.h"

static const struct state_name {
    const char *name;
    sw_gameserver_state state;
} state_names[] = {
    {"RequestReady", SW_GAMESERVER_READY},  {"Ready", SW_GAMESERVER_READY},
    {"Reserved", SW_GAMESERVER_RESERVED},   {"Allocated", SW_GAMESERVER_ALLOCATED},
    {"Unhealthy", SW_GAMESERVER_UNHEALTHY}, {"Error", SW_GAMESERVER_UNHEALTHY},
    {"Shutdown", SW_GAMESERVER_SHUTDOWN},
};

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

/* Protobuf's JSON writes 64-bit integers as strings. */
static int64_t integer_of(const json_t *value)
{
    return json_is_integer(value) ? json_integer_value(value) : strtoll(text_of(value), NULL, 10);
}

static const json_t *inner(const json_t *object, const char *first, const char *second)
{
    return json_object_get(json_object_get(object, first), second);
}

static sw_status read_name(const json_t *value, char name[SW_NAME_SIZE], sw_error *error)
{
    if (strlen(text_of(value)) != json_string_length(value)) {
        return sw_fail(error, SW_INVALID, "a name cannot hold a zero byte");
    }
    return sw_name_copy(name, text_of(value), error);
}

static sw_status read_names(const json_t *meta, sw_allocation *allocation, sw_error *error)
{
    const json_t *annotation = inner(meta, "annotations", SW_MATCH_KEY);
    const json_t *match = annotation ? annotation : inner(meta, "labels", SW_MATCH_KEY);
    SW_TRY(sw_locate(read_name(json_object_get(meta, "name"), allocation->server, error), error,
                     "the GameServer's name"));
    return sw_locate(read_name(match, allocation->match, error), error,
                     "the allocation's %s " SW_MATCH_KEY, annotation ? "annotation" : "label");
}

sw_gameserver sw_gameserver_read(const json_t *json)
{
    const json_t *meta = json_object_get(json, "object_meta");
    const json_t *status = json_object_get(json, "status");
    const json_t *counter = inner(status, "counters", "players");
    sw_gameserver read = {.being_deleted =
                              integer_of(json_object_get(meta, "deletion_timestamp")) > 0,
                          .has_list = json_is_object(inner(status, "lists", "players")),
                          .has_counter = json_is_object(counter),
                          .tracks_players = integer_of(inner(status, "players", "capacity")) > 0,
                          .counter_capacity = integer_of(json_object_get(counter, "capacity"))};
    for (size_t i = 0; i < SW_COUNT(state_names); i++) {
        if (strcmp(state_names[i].name, text_of(json_object_get(status, "state"))) == 0) {
            read.state = state_names[i].state;
        }
    }
    read_names(meta, &read.allocation, &read.allocation.fault);
    snprintf(read.allocated_at, sizeof read.allocated_at, "%s",
             text_of(inner(meta, "annotations", "agones.dev/last-allocated")));
    return read;
}
