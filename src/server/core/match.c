/* A match's name, its players and its end. */
#include "kernel/assert.h"
#include "kernel/bounds.h"
#include "server/core/state.h"

void sw_server_name_match(sw_server *server, const char name[SW_NAME_SIZE])
{
    sw_admission *admission = &server->admission;
    memcpy(admission->match, name, SW_NAME_SIZE);
    for (size_t i = 0; admission->has_key && i < server->sessions.list.count; i++) {
        sw_session *session = server->sessions.list.at[i];
        sw_error why;
        if (session->link->seal.on && !session->kicked &&
            sw_token_check_match(&session->ticket.def, name, &why) != SW_OK) {
            sw_admission_leave(admission, session, SW_WRONG_MATCH);
            sw_session_kick(session, &why);
        }
    }
}

size_t sw_server_list_players(const sw_server *server, sw_player_id *players)
{
    size_t count = 0;
    for (size_t i = 0; i < server->sessions.list.count; i++) {
        const sw_session *session = server->sessions.list.at[i];
        if (session->identity && session->role == SW_ROLE_PLAYER) {
            SW_ASSERT(count < SW_MAX_CLIENTS);
            players[count++] = session->player;
        }
    }
    return count;
}

void sw_server_end_match(sw_server *server, const char *reason)
{
    SW_ASSERT(server->rules);
    sw_rules_end_match(server->rules, reason);
}

const char *sw_server_match_end(const sw_server *server)
{
    return server->rules ? sw_rules_match_end(server->rules) : NULL;
}
