/* The client's life and its frame. */
#include "client/client.h"

#include <string.h>

#include "engines/web/glue/glue.h"
#include "kernel/bounds.h"
#include "kernel/labels.h"
#include "kernel/tables/commands.h"

sw_client *sw_web_client;
sw_error sw_web_error;

SW_IMPORT(send) bool sw_web_send(uint32_t peer, const void *bytes, size_t size, bool reliable);
SW_IMPORT(disconnect) void sw_web_disconnect(uint32_t peer);

static bool send_packet(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable)
{
    (void)user;
    return sw_web_send((uint32_t)peer, bytes, size, reliable);
}

static void end_session(void *user, uint64_t peer, sw_status reason)
{
    (void)user, (void)reason;
    sw_web_disconnect((uint32_t)peer);
}

SW_EXPORT(errorText) const char *js_error_text(void)
{
    return sw_web_error.message;
}

/* Where JavaScript puts arguments and finds answers. It keeps its bytes as it grows. */
SW_EXPORT(room) void *js_room(size_t size)
{
    static SW_LIST_OF(uint8_t) bytes;
    return SW_LIST_RESERVE(bytes, size) ? bytes.at : NULL;
}

SW_EXPORT(loadWorld) sw_status js_load_world(const char *path)
{
    sw_world *world;
    return sw_world_load(path, &world, &sw_web_error);
}

static const sw_field option_fields[] = {
    {SW_MEMBER(sw_client_def, role, ENUM), .choices = sw_role_labels},
    {SW_MEMBER(sw_client_def, reconnect, BOOL)},
    {SW_MEMBER(sw_client_def, timeout_ms, U32), .min = 2000, .max = UINT32_MAX},
    {SW_MEMBER(sw_client_def, radius, F64), .max = 4.0 * SW_MAX_DISTANCE},
    {SW_MEMBER(sw_client_def, budget, U32), .max = UINT32_MAX},
    {SW_MEMBER(sw_client_def, max_predicted, U32), .max = UINT32_MAX},
    {SW_MEMBER(sw_client_def, plain, BOOL)},
};
const sw_schema sw_web_options_schema = {SW_SCHEMA(sw_client_def, option_fields)};

SW_EXPORT(options) sw_client_def *js_default_options(void)
{
    static sw_client_def def;
    def = sw_client_def_default();
    return &def;
}

SW_EXPORT(create) sw_status js_create(sw_client_def *def, const char *server)
{
    sw_transport_def transport = sw_transport_def_default();
    transport.send = send_packet;
    transport.disconnect = end_session;
    sw_client_def full = *def;
    full.transport = &transport;
    return sw_client_create_dialling(&full, server, &sw_web_client, &sw_web_error);
}

/* Where a peer's socket is to go. "" is the address that the page gave, which may be longer. */
SW_EXPORT(peerUrl) const char *js_peer_url(uint32_t peer)
{
    const sw_move *move = &sw_web_client->move;
    return strcmp(move->dialled[peer].url, move->given.url) == 0 ? "" : move->dialled[peer].url;
}

/* The secret by which a server knows the client again. It may be replaced before the first update.
 */
SW_EXPORT(instance) uint8_t *js_instance(void)
{
    _Static_assert(sizeof sw_web_client->instance == 16, "lib/connection.js has this size");
    return sw_web_client->instance;
}

SW_EXPORT(destroy) void js_destroy(void)
{
    sw_client_destroy(sw_web_client);
    sw_web_client = NULL;
}

SW_EXPORT(setToken) sw_status js_set_token(const char *token)
{
    return sw_client_set_token(sw_web_client, token, &sw_web_error);
}

SW_EXPORT(received) void js_received(uint32_t peer, const void *bytes, size_t size)
{
    sw_client_received_from(sw_web_client, peer, bytes, size);
}

SW_EXPORT(lost) void js_lost(uint32_t peer)
{
    sw_client_lost_peer(sw_web_client, peer);
}

/* What an update leaves. The arrays last until the next. */
typedef struct frame {
    sw_connection connection;
    const char *why; /* the last connection ended */
    double render_tick, server_tick;
    uint32_t content; /* rises when the models, waters or terrain change */
    const void *bodies, *events, *changes, *steerable;
    size_t body_count, event_count, change_count, steerable_count;
} frame;

static const char *const state_labels[] = {[SW_CLIENT_CONNECTING] = "connecting",
                                           [SW_CLIENT_LOADING] = "loading",
                                           [SW_CLIENT_JOINED] = "joined",
                                           [SW_CLIENT_CLOSED] = "closed",
                                           NULL};

#define CONNECTION(member, kind) SW_FIELD(frame, connection.member, #member, kind)

static const sw_field frame_fields[] = {
    {CONNECTION(state, ENUM), .choices = state_labels},
    {CONNECTION(role, ENUM), .choices = sw_role_labels},
    {CONNECTION(last_loss, U32)},
    {CONNECTION(joins, U32)},
    {CONNECTION(player, ID)},
    {CONNECTION(tick_rate, U32)},
    {CONNECTION(round_trip_ms, U32)},
    {CONNECTION(loaded, F32)},
    {SW_TEXT(frame, why)},
    {SW_MEMBER(frame, render_tick, F64)},
    {SW_MEMBER(frame, server_tick, F64)},
    {SW_WORD(frame, content)},
    {SW_WORD(frame, bodies)},
    {SW_WORD(frame, body_count)},
    {SW_WORD(frame, events)},
    {SW_WORD(frame, event_count)},
    {SW_WORD(frame, changes)},
    {SW_WORD(frame, change_count)},
    {SW_WORD(frame, steerable)},
    {SW_WORD(frame, steerable_count)},
};
const sw_schema sw_web_frame_schema = {SW_SCHEMA(frame, frame_fields)};

/* NULL if memory ran out. */
SW_EXPORT(update) const frame *js_update(double now_ms)
{
    static frame now;
    static sw_engine_content content;
    sw_client *client = sw_web_client;
    const sw_replica *replica = sw_client_replica(client);
    sw_client_update(client, (uint64_t)(now_ms * 1e6), NULL);
    sw_engine_connection(client, &now.connection);
    const bool joined = now.connection.state == SW_CLIENT_JOINED;
    now.why = joined ? "" : client->ending.message;
    now.events = sw_replica_events(replica, &now.event_count);
    now.changes = sw_client_value_changes(client, &now.change_count);
    now.steerable = sw_client_steerable(client, &now.steerable_count);
    if (!joined) {
        return &now;
    }
    now.render_tick = sw_engine_ticks(sw_replica_render_time(replica));
    now.server_tick = sw_engine_ticks(sw_replica_server_time(replica));
    now.content += sw_engine_content_changed(&content, client);
    return sw_web_gather_bodies(&now.bodies, &now.body_count) == SW_OK ? &now : NULL;
}

static const char *const type_labels[] = {[SW_VALUE_NONE] = "none",
                                          [SW_VALUE_NUMBER] = "number",
                                          [SW_VALUE_BOOLEAN] = "boolean",
                                          [SW_VALUE_TEXT] = "text",
                                          NULL};

static const sw_field value_fields[] = {
    {SW_MEMBER(sw_value, holder, ENUM), .choices = sw_holder_names},
    {SW_MEMBER(sw_value, id, ID)},
    {SW_MEMBER(sw_value, name, NAME)},
    {SW_MEMBER(sw_value, type, ENUM), .choices = type_labels},
    {SW_MEMBER(sw_value, number, F64)},
    {SW_MEMBER(sw_value, boolean, BOOL)},
    {SW_TEXT(sw_value, text)},
};
const sw_schema sw_web_value_schema = {SW_SCHEMA(sw_value, value_fields)};

static const sw_field message_fields[] = {
    {SW_TEXT(sw_event_detail, name)},
    {SW_WORD(sw_event_detail, data)},
    {SW_WORD(sw_event_detail, data_size)},
    {SW_FIELD(sw_event_detail, seen.tick, "tick", U64)},
};
const sw_schema sw_web_message_schema = {SW_SCHEMA(sw_event_detail, message_fields)};

SW_EXPORT(nextMessage) const sw_event_detail *js_next_message(void)
{
    sw_event message;
    return sw_client_next_message(sw_web_client, &message) ? message.detail : NULL;
}

SW_EXPORT(statistics) const sw_engine_statistics *js_count(void)
{
    static sw_engine_statistics now;
    sw_replica_statistics(sw_client_replica(sw_web_client), &now.replica);
    sw_client_connection(sw_web_client, &now.connection);
    return &now;
}
