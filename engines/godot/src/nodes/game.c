/* The game's values, events and messages. */
#include "kernel/tables/commands.h"
#include "kernel/tables/events.h"
#include "kernel/text.h"
#include "nodes/body.h"
#include "nodes/records.h"

static gd_value value_of(const sw_value *value)
{
    switch (value->type) {
    case SW_VALUE_NUMBER:
        return gd_float(value->number);
    case SW_VALUE_BOOLEAN:
        return gd_bool(value->boolean);
    case SW_VALUE_TEXT:
        return gd_text(value->text);
    default:
        return GD_NULL;
    }
}

gd_value sw_game_values(const sw_client_node *node, sw_holder_kind holder, uint64_t id)
{
    const gd_value values = gd_empty(GD_TYPE(DICTIONARY));
    sw_value value;
    for (size_t cursor = 0;
         node && node->client && sw_client_next_value(node->client, holder, id, &cursor, &value);) {
        gd_set(values, value.name, value_of(&value));
    }
    return values;
}

gd_value sw_game_value(const sw_client_node *node, sw_holder_kind holder, uint64_t id, gd_value key,
                       gd_value otherwise)
{
    sw_value value;
    return node && node->client && sw_client_value(node->client, holder, id, GD_TEXT(key), &value)
               ? value_of(&value)
               : otherwise;
}

static GDExtensionObjectPtr body_object(const sw_client_node *node, sw_body_id id)
{
    const sw_body_node *body = sw_bodies_find(node, id);
    return body ? body->instance.object : NULL;
}

static void tell_values(const sw_client_node *node)
{
    size_t count;
    const sw_value *changes = sw_client_value_changes(node->client, &count);
    SW_EACH (const sw_value, change, changes, count) {
        const gd_value key = gd_text(change->name), value = value_of(change);
        gd_emit(node->instance.object, "value_changed", gd_text(sw_holder_names[change->holder]),
                gd_int((int64_t)change->id), key, value);
        if (change->holder == SW_HOLDER_BODY) {
            gd_emit(body_object(node, change->id), "value_changed", key, value);
        }
    }
}

static void tell_events(const sw_client_node *node)
{
    size_t count;
    const sw_event *events = sw_replica_events(sw_client_replica(node->client), &count);
    SW_EACH (const sw_event, event, events, count) {
        const sw_event_type *type = sw_event_type_of(event->kind);
        if (!type) {
            continue;
        }
        const gd_value record = sw_record(&sw_engine_event_schema, event, node->shift);
        sw_record_add(record, type->schema, event, node->shift);
        gd_set(record, "kind", gd_text(type->name));
        gd_emit(node->instance.object, "event_occurred", record);
        gd_emit(body_object(node, event->body), "event_occurred", record);
        gd_emit(body_object(node, event->other), "event_occurred", record);
    }
}

static void tell_messages(const sw_client_node *node)
{
    for (sw_event event; sw_client_next_message(node->client, &event);) {
        const sw_event_detail *message = event.detail;
        const bool text = sw_text_check(message->data, message->data_size, NULL) == SW_OK;
        gd_emit(node->instance.object, "message_received", gd_text(message->name),
                gd_text(text ? message->data : ""),
                gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), message->data, message->data_size));
    }
}

void sw_game_tell(sw_client_node *node)
{
    tell_values(node);
    tell_events(node);
    tell_messages(node);
}

static gd_value get_value(void *self, const gd_value *arguments)
{
    return sw_game_value(self, SW_HOLDER_WORLD, 0, arguments[0], arguments[1]);
}

static gd_value get_player_value(void *self, const gd_value *arguments)
{
    return sw_game_value(self, SW_HOLDER_PLAYER, (uint64_t)gd_to_int(arguments[0]), arguments[1],
                         arguments[2]);
}

static gd_value get_players(void *self, const gd_value *arguments)
{
    (void)arguments;
    const sw_client_node *node = self;
    const gd_value players = gd_empty(GD_TYPE(DICTIONARY));
    sw_value value;
    for (size_t cursor = 0;
         node->client &&
         sw_client_next_value(node->client, SW_HOLDER_PLAYER, SW_EVERY_HOLDER, &cursor, &value);) {
        gd_set(gd_call(players, "get_or_add", gd_int((int64_t)value.id),
                       gd_empty(GD_TYPE(DICTIONARY))),
               value.name, value_of(&value));
    }
    return players;
}

/* The arguments are the topic, the data, and whether it is unreliable. */
static gd_value send_to(sw_client_node *node, sw_recipient to, sw_player_id player,
                        const gd_value *arguments)
{
    gd_value bytes = gd_type_of(arguments[1]) == GD_TYPE(NIL) ? gd_text("") : arguments[1];
    bytes = gd_is_text(bytes) ? gd_call(bytes, "to_utf8_buffer") : bytes;
    sw_game_message message = sw_game_message_default();
    message.to = to;
    message.player = player;
    message.name = GD_TEXT(arguments[0]);
    message.unreliable = gd_to_bool(arguments[2]);
    uint64_t ticket = 0;
    sw_error error = {0};
    if (gd_type_of(bytes) != GD_TYPE(PACKED_BYTE_ARRAY)) {
        sw_error_set(&error, SW_INVALID, "data: needs a String or a PackedByteArray, not a %s",
                     GD_TEXT(gd_type_name(bytes)));
    } else if (sw_client_node_open(node, &error) == SW_OK) {
        message.data = gd_packed_items(bytes, &message.data_size);
        (void)sw_client_send(node->client, &message, &ticket, &error);
    }
    return sw_request_begin(node, "the message", NULL, ticket, &error);
}

static gd_value send_message(void *self, const gd_value *arguments)
{
    return send_to(self, SW_TO_GAME, 0, arguments);
}

static gd_value send_message_to(void *self, const gd_value *arguments)
{
    const sw_player_id player = (sw_player_id)gd_to_int(arguments[0]);
    return send_to(self, player == 0 ? SW_TO_ALL : SW_TO_PLAYER, player, arguments + 1);
}

// clang-format off
#define KEY {GD_SLOT("key", STRING)}, {"default", .any = true, .optional = true}
#define MESSAGE {GD_SLOT("topic", STRING)}, {"data", .any = true, .optional = true}, \
    {GD_SLOT("unreliable", BOOL), .optional = true}
// clang-format on

const gd_method sw_game_methods[] = {
    {"get_value",
     get_value,
     {.any = true},
     {KEY},
     "One of the world's values, or [param default] if it has none of that name."},
    {"get_player_value",
     get_player_value,
     {.any = true},
     {{GD_SLOT("player_id", INT)}, KEY},
     "One of a player's values, or [param default]."},
    {"get_players",
     get_players,
     {GD_GIVES(DICTIONARY)},
     .help = "A copy of the values of each player who has any, by the player's ID."},
    {"send_message",
     send_message,
     {GD_GIVES(OBJECT), .of = "SeawayRequest"},
     {MESSAGE},
     "Sends the game a [String] or a [PackedByteArray] of up to 16 KiB, stamped with "
     "[member render_tick]. The request finishes once the game has it, or at once if it is "
     "[param unreliable]."},
    {"send_message_to",
     send_message_to,
     {GD_GIVES(OBJECT), .of = "SeawayRequest"},
     {{GD_SLOT("player_id", INT)}, MESSAGE},
     "For an admin: sends a message to a player, or with 0 to all."},
    {0}};
