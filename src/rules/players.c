/* What the rules do to players. With no server there are none. */
#include <stdlib.h>

#include "kernel/assert.h"
#include "kernel/bounds.h"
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

typedef struct send_options {
    bool reliable;
} send_options;

static int send_from(lua_State *lua, sw_player_id player, int first, const char *where)
{
    static const sw_field rows[] = {{SW_MEMBER(send_options, reliable, BOOL)}};
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    char name[SW_NAME_SIZE];
    size_t size;
    send_options options = {true};
    sw_lua_read_name(lua, first, name, where);
    const char *data = luaL_optlstring(lua, first + 1, "", &size);
    if (!lua_isnoneornil(lua, first + 2)) {
        sw_lua_read_table(lua, first + 2, &(sw_schema){SW_SCHEMA(send_options, rows)}, &options,
                          where);
    }
    /* So that a loop of them is stopped before it fills a client's queue. */
    sw_sandbox_charge(lua, 1000 + 8 * size);
    sw_error error;
    return conclude(lua,
                    host->send
                        ? host->send(host->user, player, name, data, size, options.reliable, &error)
                        : SW_NOT_FOUND,
                    &error, where);
}

static int send_to_one(lua_State *lua)
{
    return send_from(lua, sw_lua_read_id(lua, 1, "send"), 2, "send");
}

static int broadcast(lua_State *lua)
{
    return send_from(lua, 0, 1, "broadcast");
}

typedef struct rights {
    bool steer, see;
} rights;

static int set_rights(lua_State *lua, rights given, const char *where)
{
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    const sw_player_id player = sw_lua_read_id(lua, 1, where);
    const sw_body_id body = sw_lua_read_body(lua, 2, where);
    sw_sandbox_charge(lua, 1000);
    sw_error error;
    return conclude(lua,
                    host->grant
                        ? host->grant(host->user, player, body, given.steer, given.see, &error)
                        : SW_NOT_FOUND,
                    &error, where);
}

static int grant(lua_State *lua)
{
    static const sw_field rows[] = {{SW_MEMBER(rights, steer, BOOL)},
                                    {SW_MEMBER(rights, see, BOOL)}};
    rights given = {.steer = lua_isnoneornil(lua, 3)};
    if (!given.steer) {
        sw_lua_read_table(lua, 3, &(sw_schema){SW_SCHEMA(rights, rows)}, &given, "grant");
    }
    return set_rights(lua, given, "grant");
}

static int revoke_rights(lua_State *lua)
{
    return set_rights(lua, (rights){0}, "revoke");
}

static int kick(lua_State *lua)
{
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    const sw_player_id player = sw_lua_read_id(lua, 1, "kick");
    sw_sandbox_charge(lua, 1000);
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
    SW_ASSERT(count <= SW_MAX_CLIENTS);
    sw_sandbox_charge(lua, 16 * count);
    sw_player_id ids[SW_MAX_CLIENTS];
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
    static const luaL_Reg functions[] = {{"send", send_to_one},
                                         {"broadcast", broadcast},
                                         {"grant", grant},
                                         {"revoke", revoke_rights},
                                         {"kick", kick},
                                         {"players", players},
                                         {0}};
    luaL_setfuncs(lua, functions, 0);
}
