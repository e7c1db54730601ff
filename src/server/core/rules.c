/* The rules, on the game's side of the server. */
#include "server/core/state.h"

static void write_log(void *user, bool is_fault, const char *event, const char *text)
{
    const sw_server *server = user;
    sw_logger_write(&server->logger, is_fault ? SW_LOG_WARNING : SW_LOG_INFO, event, "%s", text);
}

static void note_command(void *user, const sw_command *command, uint64_t ticket)
{
    sw_server *server = user;
    if (SW_LIST_ROOM(server->streams.settings, 1)) {
        sw_streams_note_command(&server->streams, command, ticket);
    }
}

static sw_status grant(void *user, sw_player_id player, sw_body_id body, bool steer, bool see,
                       sw_error *error)
{
    return sw_server_grant(user, player, body,
                           (steer ? SW_GRANT_STEER : 0U) | (see ? SW_GRANT_SEE : 0U), error);
}

static sw_status set_sight(void *user, sw_player_id player, const double at[3], double range,
                           sw_error *error)
{
    return sw_server_set_sight(user, player, at, range, error);
}

static sw_status hide(void *user, sw_player_id player, sw_body_id body, bool hidden,
                      sw_error *error)
{
    return sw_server_hide(user, player, body, hidden, error);
}

static sw_status kick(void *user, sw_player_id player, sw_error *error)
{
    return sw_server_kick(user, player, error);
}

static sw_status send_message(void *user, const sw_game_message *message, sw_error *error)
{
    return sw_server_send(user, message, error);
}

static sw_status query(void *user, const sw_query *question, const void **answers, size_t *count,
                       sw_error *error)
{
    sw_routing *routing = ((sw_server *)user)->routing;
    if (routing && question->kind == SW_QUERY_CLIENTS) {
        const sw_client_info *clients = NULL;
        const sw_status status = sw_routing_clients(routing, &clients, count, error);
        *answers = clients;
        return status;
    }
    sw_reply reply;
    SW_TRY(sw_server_query(user, question, &reply, error));
    *answers = reply.answers;
    *count = reply.count;
    return SW_OK;
}

static bool holds_world(void *user)
{
    return sw_node_holds_world(((const sw_server *)user)->node);
}

static bool reaches_past_border(void *user, const sw_query *question)
{
    return sw_routing_reaches_past_border(((const sw_server *)user)->routing, question);
}

sw_status sw_server_load_rules(sw_server *server, const char *path, sw_error *error)
{
    const sw_rules_host host = {.user = server,
                                .log = write_log,
                                .match = server->admission.match,
                                .note_command = note_command,
                                .grant = grant,
                                .set_sight = set_sight,
                                .hide = hide,
                                .kick = kick,
                                .send = send_message,
                                .query = query,
                                .holds_world = server->routing ? holds_world : NULL,
                                .reaches_past_border =
                                    server->routing ? reaches_past_border : NULL};
    sw_rules_destroy(server->rules);
    server->rules = NULL;
    return sw_rules_create(server->sim, path, &host, &server->rules, error);
}

sw_status sw_server_reload_rules(sw_server *server, sw_error *error)
{
    return server->rules ? sw_rules_reload(server->rules, error)
                         : sw_fail(error, SW_NOT_FOUND, "the server has no rules to reload");
}

sw_status sw_server_take_reload(sw_server *server, sw_session *session, uint64_t request,
                                sw_error *error)
{
    SW_TRY(sw_session_need_admin(session, "reload the rules", error));
    if (!SW_LIST_ROOM(server->moderation.pending, 1)) {
        return sw_fail_memory(error);
    }
    SW_TRY(sw_server_reload_rules(server, error));
    if (server->routing) {
        return sw_routing_reload(server->routing, session, request, error);
    }
    sw_moderation_acknowledge(&server->moderation, session, request);
    return SW_OK;
}
