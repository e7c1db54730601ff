/* The match that the rules run: its name, and its end. */
#include <string.h>

#include "kernel/text.h"
#include "rules/program.h"

void sw_rules_end_match(sw_rules *rules, const char *reason)
{
    if (!sw_rules_match_end(rules)) {
        snprintf(rules->match_end, sizeof rules->match_end, "%s",
                 *reason ? reason : "the rules say so");
        sw_text_mend(rules->match_end);
        char line[sizeof rules->match_end + 32];
        snprintf(line, sizeof line, "the match has ended: %s", rules->match_end);
        rules->host.log(rules->host.user, false, "match_ended", line);
    }
}

const char *sw_rules_match_end(const sw_rules *rules)
{
    return *rules->match_end ? rules->match_end : NULL;
}

static int end_match(lua_State *lua)
{
    if (sw_program_of(lua)->loading) {
        return luaL_error(lua,
                          "end_match: call it from a handler or a timer, not as the script loads");
    }
    if (sw_sim_is_shared(sw_rules_of(lua)->sim)) {
        return luaL_error(lua, "end_match: a cluster is one world, and not a match");
    }
    sw_rules_end_match(sw_rules_of(lua), luaL_optstring(lua, 1, ""));
    return 0;
}

static int match_name(lua_State *lua)
{
    const char *name = sw_rules_of(lua)->host.match;
    lua_pushstring(lua, name && *name ? name : NULL);
    return 1;
}

void sw_lua_open_match(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"end_match", end_match}, {"match", match_name}, {0}};
    luaL_setfuncs(lua, functions, 0);
}
