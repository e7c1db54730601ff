#include <inttypes.h>

#include "kernel/sized.h"
#include "kernel/sort.h"
#include "kernel/tables/commands.h"
#include "server/core/state.h"

/* A command of the game's that has yet to give its result. */
typedef struct sw_game_command {
    uint64_t ticket;
    uint64_t due_tick;
    bool durable;
    enum { QUEUED, CARRIED_OUT, REFUSED } stage;
    uint64_t tick, id; /* of its result */
} sw_game_command;

const sw_sim *sw_server_sim(const sw_server *server)
{
    return server->sim;
}

sw_status sw_server_command(sw_server *server, const sw_command *command, uint32_t flags,
                            uint64_t *ticket, sw_error *error)
{
    sw_game *game = &server->game;
    sw_command full = sw_command_default(command->kind);
    SW_TRY(sw_sized_take(&full, sizeof full, command, error));
    if (flags & ~(uint32_t)(SW_DURABLE | SW_AS_PLAYER)) {
        return sw_fail(error, SW_INVALID, "flags: %#x has bits that mean nothing", flags);
    }
    SW_TRY(sw_command_check_public(&full, error));
    if (full.source > SW_MAX_ID) {
        return sw_fail(error, SW_INVALID, "source: a player's ID must be below 2^53");
    }
    if (flags & SW_DURABLE) {
        SW_TRY(sw_commands_need_recorder(&server->commands, error));
    }
    if (!SW_LIST_ROOM(game->waiting, 1) || !SW_LIST_ROOM(server->streams.settings, 1)) {
        return sw_fail_memory(error);
    }
    sw_game_command waiting = {.due_tick = full.tick, .durable = flags & SW_DURABLE};
    SW_TRY(sw_sim_command(server->sim, &full, &waiting.ticket, error));
    game->waiting.at[game->waiting.count++] = waiting;
    sw_streams_note_command(&server->streams, &full, waiting.ticket);
    if (ticket) {
        *ticket = waiting.ticket;
    }
    return SW_OK;
}

/* False while it must wait on. */
static bool conclude(const sw_server *server, const sw_game_command *command, sw_result *result)
{
    const bool at_risk = command->durable && server->durability.tick < command->due_tick;
    if (command->stage == QUEUED ? command->due_tick > sw_sim_tick(server->sim)
                                 : at_risk && server->durability.recording) {
        return false;
    }
    *result = (sw_result){.ticket = command->ticket, .tick = command->tick, .id = command->id};
    if (command->stage == QUEUED) {
        sw_error_set(&result->error, SW_FORBIDDEN,
                     "the player in whose name the command was given has lost the right to it");
    } else if (at_risk) {
        sw_error_set(&result->error, SW_IO,
                     "the command was carried out at tick %" PRIu64
                     ", but is not durable: the recorder has failed",
                     command->due_tick);
    }
    return true;
}

bool sw_game_collect(sw_server *server)
{
    sw_game *game = &server->game;
    game->results.count = 0;
    size_t count, kept = 0;
    const sw_result *results = sw_sim_results(server->sim, &count);
    bool awaited = false;
    for (size_t i = 0; i < count && game->waiting.count > 0; i++) {
        sw_game_command *command = bsearch(&results[i].ticket, game->waiting.at,
                                           game->waiting.count, sizeof *command, sw_compare_keys);
        if (!command) {
            continue;
        }
        const bool refused = results[i].error.status != SW_OK;
        command->stage = refused && SW_LIST_PUSH(game->results, results[i]) ? REFUSED
                         : refused                                          ? QUEUED
                                                                            : CARRIED_OUT;
        command->due_tick = sw_sim_tick(server->sim);
        command->tick = results[i].tick;
        command->id = results[i].id;
        awaited |= command->durable && !refused;
    }
    SW_LIST_EACH (const sw_game_command, command, game->waiting) {
        if (command->stage == REFUSED) {
            continue;
        }
        if (SW_LIST_ROOM(game->results, 1) &&
            conclude(server, command, &game->results.at[game->results.count])) {
            game->results.count++;
        } else {
            game->waiting.at[kept++] = *command;
        }
    }
    game->waiting.count = kept;
    return awaited;
}

const sw_result *sw_server_results(const sw_server *server, size_t *count)
{
    *count = server->game.results.count;
    return server->game.results.at;
}

const sw_event *sw_server_events(const sw_server *server, size_t *count)
{
    return sw_journal_events(&server->sessions.journal, count);
}

sw_status sw_server_grant(sw_server *server, sw_player_id player, sw_body_id body, uint32_t rights,
                          sw_error *error)
{
    if (rights & ~(uint32_t)(SW_GRANT_STEER | SW_GRANT_SEE)) {
        return sw_fail(error, SW_INVALID, "rights: %#x has bits that mean nothing", rights);
    }
    const sw_pb_Grant grant = {player, body, rights & SW_GRANT_STEER, rights & SW_GRANT_SEE};
    return sw_moderation_set_grant(&server->moderation, 0, &grant, error);
}

sw_status sw_server_set_sight(sw_server *server, sw_player_id player, const double at[3],
                              double range, sw_error *error)
{
    sw_pb_Sight sight = {.player = player, .at_count = at ? 3 : 0, .range = range};
    if (at) {
        memcpy(sight.at, at, 3 * sizeof *at);
    }
    return sw_moderation_set_sight(&server->moderation, 0, &sight, error);
}

sw_status sw_server_hide(sw_server *server, sw_player_id player, sw_body_id body, bool hidden,
                         sw_error *error)
{
    return sw_moderation_hide(&server->moderation, 0, &(sw_pb_Hide){player, body, hidden}, error);
}

sw_status sw_server_kick(sw_server *server, sw_player_id player, sw_error *error)
{
    return sw_moderation_remove(&server->moderation, 0, player, error);
}

const sw_client_info *sw_server_clients(sw_server *server, size_t *count)
{
    sw_answer answer = {.items = server->game.players};
    sw_reports_answer(&server->reports, &(sw_query){.kind = SW_QUERY_CLIENTS}, 0, &answer, NULL);
    *count = answer.count;
    return server->game.players;
}

void sw_game_free(sw_game *game)
{
    free(game->waiting.at);
    free(game->results.at);
    free(game->answers.at);
    free(game->details.at);
}
