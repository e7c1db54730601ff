/* What the rules do to players. With no server there are none. */
#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/settings.h"
#include "rules/fields.h"

/* A mistake in the script is an error. A player who has gone is not. */
static int conclude(lua_State *lua, sw_status status, sw_error *error, const char *where)
{
    if (status == SW_INVALID || status == SW_LIMIT) {
        sw_lua_try(lua, sw_locate(status, error, "%s", where), error);
    }
    lua_pushboolean(lua, status == SW_OK);
    lua_pushstring(lua, sw_status_name(status));
    return status == SW_OK ? 1 : 2;
}

/* Its name, data and options are the arguments from `first` on. */
static int send_message(lua_State *lua, sw_game_message message, int first, const char *where)
{
    static const sw_field rows[] = {{SW_MEMBER(sw_game_message, unreliable, BOOL)}};
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    char name[SW_NAME_SIZE];
    sw_game_message options = {0};
    sw_lua_read_name(lua, first, name, where);
    message.size = sizeof message;
    message.name = name;
    message.data = luaL_optlstring(lua, first + 1, "", &message.data_size);
    if (!lua_isnoneornil(lua, first + 2)) {
        sw_lua_read_table(lua, first + 2, &(sw_schema){SW_SCHEMA(sw_game_message, rows)}, &options,
                          where);
    }
    message.unreliable = options.unreliable;
    /* So that a loop of them is stopped before it fills a client's queue. */
    sw_sandbox_charge(lua, 2000 + 8 * message.data_size);
    sw_error error;
    return conclude(lua, host->send ? host->send(host->user, &message, &error) : SW_NOT_FOUND,
                    &error, where);
}

static int send_to_player(lua_State *lua)
{
    const sw_game_message message = {.to = SW_TO_PLAYER, .player = sw_lua_read_id(lua, 1, "send")};
    return send_message(lua, message, 2, "send");
}

static int send_to_team(lua_State *lua)
{
    const sw_game_message message = {.to = SW_TO_TEAM, .team = luaL_checkstring(lua, 1)};
    return send_message(lua, message, 2, "send_team");
}

static int broadcast(lua_State *lua)
{
    return send_message(lua, (sw_game_message){.to = SW_TO_ALL}, 1, "broadcast");
}

typedef struct rights {
    bool steer, see;
} rights;

static sw_status give(const sw_rules_host *host, const sw_waiting_grant *given, sw_error *error)
{
    return given->of_hiding
               ? host->hide(host->user, given->player, given->body, given->hidden, error)
               : host->grant(host->user, given->player, given->body, given->steer, given->see,
                             error);
}

static int set_rights(lua_State *lua, sw_waiting_grant given, const char *where)
{
    sw_rules *rules = sw_rules_of(lua);
    const sw_rules_host *host = &rules->host;
    given.player = sw_lua_read_id(lua, 1, where);
    given.body = sw_lua_read_body(lua, 2, where);
    sw_sandbox_charge(lua, 1000);
    sw_error error;
    sw_status status = SW_NOT_FOUND;
    if (host->grant && sw_pending_spawn(&rules->pending, given.body)) {
        given.place = sw_sandbox_place(lua);
        status = SW_LIST_PUSH(rules->grants, given) ? SW_OK : SW_NO_MEMORY;
    } else if (host->grant) {
        status = give(host, &given, &error);
    }
    return conclude(lua, status, &error, where);
}

void sw_rules_make_grants(sw_rules *rules)
{
    SW_LIST_EACH (const sw_waiting_grant, each, rules->grants) {
        sw_error error;
        sw_body body;
        if (each->player != 0 && sw_sim_body(rules->sim, each->body, &body, NULL) == SW_OK &&
            give(&rules->host, each, &error) != SW_OK) {
            sw_error_locate(&error, "%s:%d: %s was refused", each->place.file, each->place.line,
                            each->of_hiding ? "hide" : "grant");
            sw_rules_log_fault(&rules->log, "rules_command_refused", &each->place, error.message);
        }
    }
    rules->grants.count = 0;
}

static int grant(lua_State *lua)
{
    static const sw_field rows[] = {{SW_MEMBER(rights, steer, BOOL)},
                                    {SW_MEMBER(rights, see, BOOL)}};
    rights given = {.steer = lua_isnoneornil(lua, 3)};
    if (!given.steer) {
        sw_lua_read_table(lua, 3, &(sw_schema){SW_SCHEMA(rights, rows)}, &given, "grant");
    }
    return set_rights(lua, (sw_waiting_grant){.steer = given.steer, .see = given.see}, "grant");
}

static int revoke_rights(lua_State *lua)
{
    return set_rights(lua, (sw_waiting_grant){0}, "revoke");
}

static int hide(lua_State *lua)
{
    return set_rights(lua, (sw_waiting_grant){.of_hiding = true, .hidden = true}, "hide");
}

static int reveal(lua_State *lua)
{
    return set_rights(lua, (sw_waiting_grant){.of_hiding = true}, "reveal");
}

typedef struct sight {
    double at[3], range;
} sight;

static int set_sight(lua_State *lua)
{
    static const sw_field rows[] = {
        {SW_MEMBER(sight, at, F64), SW_WITHIN(SW_MAX_DISTANCE), .fallback = {NAN}},
        {SW_MEMBER(sight, range, F64), .max = SW_MAX_SIGHT}};
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    const sw_player_id player = sw_lua_read_id(lua, 1, "sight");
    sight given = {.at = {NAN, NAN, NAN}};
    if (!lua_isnoneornil(lua, 2)) {
        sw_lua_read_table(lua, 2, &(sw_schema){SW_SCHEMA(sight, rows)}, &given, "sight");
    }
    sw_sandbox_charge(lua, 1000);
    const double *at = isnan(given.at[0]) ? NULL : given.at;
    sw_error error;
    return conclude(lua,
                    host->set_sight ? host->set_sight(host->user, player, at, given.range, &error)
                                    : SW_NOT_FOUND,
                    &error, "sight");
}

static int kick(lua_State *lua)
{
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    const sw_player_id player = sw_lua_read_id(lua, 1, "kick");
    sw_sandbox_charge(lua, 1000);
    SW_LIST_EACH (sw_waiting_grant, each, sw_rules_of(lua)->grants) {
        each->player = each->player == player ? 0 : each->player;
    }
    sw_error error;
    return conclude(lua, host->kick ? host->kick(host->user, player, &error) : SW_NOT_FOUND, &error,
                    "kick");
}

static int players(lua_State *lua)
{
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    const sw_query query = sw_query_default(SW_QUERY_CLIENTS);
    const void *answers = NULL;
    size_t count = 0;
    sw_error error;
    if (host->query) {
        sw_lua_try(lua, host->query(host->user, &query, &answers, &count, &error), &error);
    }
    sw_sandbox_charge(lua, 16 * count);
    sw_rules *rules = sw_rules_of(lua);
    if (!SW_LIST_RESERVE(rules->holders, count + 1)) {
        return luaL_error(lua, "players: out of memory");
    }
    sw_player_id *ids = rules->holders.at;
    for (size_t i = 0; i < count; i++) {
        ids[i] = ((const sw_client_info *)answers)[i].player;
    }
    qsort(ids, count, sizeof *ids, sw_compare_keys);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0, listed = 0; i < count; i++) {
        if (i == 0 || ids[i] != ids[i - 1]) {
            lua_pushinteger(lua, (lua_Integer)ids[i]);
            lua_rawseti(lua, -2, (lua_Integer)++listed);
        }
    }
    return 1;
}

void sw_lua_open_players(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"send", send_to_player},
                                         {"send_team", send_to_team},
                                         {"broadcast", broadcast},
                                         {"grant", grant},
                                         {"revoke", revoke_rights},
                                         {"kick", kick},
                                         {"sight", set_sight},
                                         {"hide", hide},
                                         {"reveal", reveal},
                                         {"players", players},
                                         {0}};
    luaL_setfuncs(lua, functions, 0);
}
