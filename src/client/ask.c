/* The public functions that make a request, and take its reply. */
#include <stdlib.h>
#include <string.h>

#include "client/client.h"
#include "kernel/error.h"
#include "kernel/sized.h"
#include "kernel/tables/commands.h"
#include "net/command_codec.h"

static sw_requirement need_of(const sw_command *command, uint32_t flags)
{
    const bool bundle = command->kind == SW_COMMAND_DEFINE && command->as.content.bytes &&
                        command->as.content.size > 0 &&
                        command->as.content.bytes[0] == SW_BUNDLE_KIND;
    const sw_requirement own = bundle ? (sw_requirement){1, "a model's collision triangles"}
                                      : sw_command_requirement(command);
    return flags & SW_AS_PLAYER && own.minor == 0
               ? (sw_requirement){1, "a command in a player's name"}
               : own;
}

sw_status sw_client_command(sw_client *client, const sw_command *command, uint32_t flags,
                            uint64_t *ticket, sw_error *error)
{
    SW_TRY(sw_client_check_open(client, error));
    sw_command full = sw_command_default(command->kind);
    SW_TRY(sw_sized_take(&full, sizeof full, command, error));
    if (flags & ~(uint32_t)(SW_DURABLE | SW_AS_PLAYER)) {
        return sw_fail(error, SW_INVALID, "flags: %#x has bits that mean nothing", flags);
    }
    const bool old_server = client->connection.tick_rate != 0 && client->requests.minor == 0;
    if (full.kind == SW_COMMAND_DEFINE && full.as.content.bytes && old_server) {
        /* An older server would refuse the bundle, and has no use for the triangles. */
        sw_bundle bundle;
        SW_TRY(sw_bundle_read(full.as.content.bytes, full.as.content.size, &bundle, error));
        full.as.content.bytes = bundle.item;
        full.as.content.size = bundle.item_size;
    }
    static const uint32_t tags[] = {[0] = sw_pb_ClientMessage_command_tag,
                                    [SW_DURABLE] = sw_pb_ClientMessage_durable_command_tag,
                                    [SW_AS_PLAYER] = sw_pb_ClientMessage_player_command_tag,
                                    [SW_DURABLE | SW_AS_PLAYER] =
                                        sw_pb_ClientMessage_durable_player_command_tag};
    sw_writer body = {0};
    sw_status status = sw_command_encode(&full, &body, error);
    if (status == SW_OK) {
        status = sw_message_wrap(&client->message, sw_requests_next_ticket(&client->requests),
                                 tags[flags], (sw_span){body.bytes, body.size}, error);
    }
    free(body.bytes);
    SW_TRY(status);
    const sw_request_def def = {need_of(&full, flags), .prompt = full.tick == 0};
    return sw_requests_add_message(&client->requests, &client->message, def, ticket, error);
}

sw_status sw_client_query(sw_client *client, const sw_query *query, uint64_t *ticket,
                          sw_error *error)
{
    SW_TRY(sw_client_check_open(client, error));
    sw_query full = sw_query_default(query->kind);
    SW_TRY(sw_sized_take(&full, sizeof full, query, error));
    /* The server could only guess this from when the query arrives. */
    if (full.when == SW_WHEN_SEEN &&
        (full.player == 0 || full.player == client->connection.player) && client->replica &&
        sw_replica_ready(client->replica)) {
        full.when = SW_WHEN_CLAIMED;
        full.time = sw_replica_render_time(client->replica);
    }
    return sw_requests_add_query(&client->requests, &full, ticket, error);
}

static sw_status request(sw_client *client, sw_requirement need, uint32_t tag,
                         const pb_msgdesc_t *fields, const void *body, uint64_t *ticket,
                         sw_error *error)
{
    SW_TRY(sw_client_check_open(client, error));
    SW_TRY(sw_message_write(&client->message, sw_requests_next_ticket(&client->requests), tag,
                            fields, body, error));
    const sw_request_def def = {need, .prompt = true};
    return sw_requests_add_message(&client->requests, &client->message, def, ticket, error);
}

sw_status sw_client_grant(sw_client *client, sw_player_id player, sw_body_id body, uint32_t rights,
                          uint64_t *ticket, sw_error *error)
{
    if (rights & ~(uint32_t)(SW_GRANT_STEER | SW_GRANT_SEE)) {
        return sw_fail(error, SW_INVALID, "rights: %#x has bits that mean nothing", rights);
    }
    const sw_pb_Grant grant = {player, body, rights & SW_GRANT_STEER, rights & SW_GRANT_SEE};
    return request(client, (sw_requirement){0, "grant"}, sw_pb_ClientMessage_grant_tag,
                   sw_pb_Grant_fields, &grant, ticket, error);
}

sw_status sw_client_set_sight(sw_client *client, sw_player_id player, const double at[3],
                              double range, uint64_t *ticket, sw_error *error)
{
    sw_pb_Sight sight = {.player = player, .at_count = at ? 3 : 0, .range = range};
    if (at) {
        memcpy(sight.at, at, 3 * sizeof *at);
    }
    return request(client, (sw_requirement){1, "sight"}, sw_pb_ClientMessage_sight_tag,
                   sw_pb_Sight_fields, &sight, ticket, error);
}

sw_status sw_client_hide(sw_client *client, sw_player_id player, sw_body_id body, bool hidden,
                         uint64_t *ticket, sw_error *error)
{
    const sw_pb_Hide hide = {player, body, hidden};
    return request(client, (sw_requirement){1, "hide"}, sw_pb_ClientMessage_hide_tag,
                   sw_pb_Hide_fields, &hide, ticket, error);
}

sw_status sw_client_kick(sw_client *client, sw_player_id player, uint64_t *ticket, sw_error *error)
{
    return request(client, (sw_requirement){1, "kick"}, sw_pb_ClientMessage_kick_tag,
                   sw_pb_Kick_fields, &(sw_pb_Kick){player}, ticket, error);
}

sw_status sw_client_reload_rules(sw_client *client, uint64_t *ticket, sw_error *error)
{
    return request(client, (sw_requirement){1, "reload"}, sw_pb_ClientMessage_reload_tag,
                   sw_pb_Reload_fields, &(sw_pb_Reload){0}, ticket, error);
}

bool sw_client_next_reply(sw_client *client, sw_reply *reply)
{
    return sw_requests_next_reply(&client->requests, reply);
}

const char *sw_client_water_name(const sw_client *client, sw_water_id water)
{
    const sw_requests *requests = &client->requests;
    return water < requests->water_capacity && requests->water_names[water][0]
               ? requests->water_names[water]
               : NULL;
}
