/* A function for each entry in the table of queries, and one more for a single item. */
#include "rules/queries.h"

#include <string.h>

#include "kernel/assert.h"
#include "kernel/labels.h"
#include "rules/fields.h"
#include "sim/answers.h"

#define NS_A_STEP 20
#define STEPS_A_METRE 2 /* of a ray, which may skim the crests */

typedef struct options {
    sw_query query; /* first */
    double time;
} options;

sw_schema sw_lua_query_options(sw_field rows[SW_MOST_QUERY_OPTIONS])
{
    static const char *const keys[][2] = {
        {"kind", NULL},        {"when", NULL},     {"tick", NULL},
        {"fraction", NULL},    {"details", NULL},  {"held", NULL},
        {"player", "seen_by"}, {"body", "ignore"}, {"name", "water"}};
    sw_schema schema = {sizeof(options), rows, 1, NULL};
    rows[0] = (sw_field){SW_MEMBER(options, time, F64), .max = (double)SW_MAX_TICK};
    SW_EACH (const sw_field, field, sw_query_schema.fields, sw_query_schema.field_count) {
        SW_ASSERT(schema.field_count < SW_MOST_QUERY_OPTIONS);
        sw_field *row = &rows[schema.field_count];
        *row = *field;
        row->max = (double)SW_MAX_TICK;
        row->min = row->type == SW_FIELD_F32 || row->type == SW_FIELD_F64 ? -row->max : 0.0;
        for (size_t i = 0; i < SW_COUNT(keys); i++) {
            row->key = strcmp(field->key, keys[i][0]) == 0 ? keys[i][1] : row->key;
        }
        schema.field_count += row->key != NULL;
    }
    return schema;
}

static void read_options(lua_State *lua, int index, sw_query *query, const char *where)
{
    const uint64_t now = sw_sim_tick(sw_rules_of(lua)->sim);
    options read = {*query, NAN};
    if (!lua_isnoneornil(lua, index)) {
        sw_field rows[SW_MOST_QUERY_OPTIONS];
        const sw_schema schema = sw_lua_query_options(rows);
        sw_lua_read_table(lua, index, &schema, &read, where);
    }
    *query = read.query;
    if (query->ago != 0 && (!isnan(read.time) || query->player != 0)) {
        luaL_error(lua, "%s: \"ago\" goes with neither \"time\" nor \"seen_by\"", where);
    }
    query->when = query->player == 0 ? SW_WHEN_TIME
                  : isnan(read.time) ? SW_WHEN_SEEN
                                     : SW_WHEN_CLAIMED;
    query->time = (sw_time){.tick = now - (query->ago < now ? query->ago : now)};
    if (!isnan(read.time)) {
        query->time = (sw_time){(uint64_t)read.time, (uint16_t)(fmod(read.time, 1.0) * 65536.0)};
    }
    query->ago = 0;
    query->details = true;
}

/* Takes numbers, and lists of them, from the stack. Gives the index after the last. A place on the
 * map may be given as a point in space. */
static int read_item(lua_State *lua, int index, double *numbers, size_t count, const char *where)
{
    for (size_t have = 0; have < count; index++) {
        const size_t length = lua_istable(lua, index) ? lua_rawlen(lua, index) : 0;
        double point[3];
        if (lua_type(lua, index) == LUA_TNUMBER) {
            numbers[have++] = lua_tonumber(lua, index);
        } else if (length == 3 && count == 2 && have == 0) {
            sw_lua_read_numbers(lua, index, point, 3, where);
            numbers[have++] = point[0];
            numbers[have++] = point[2];
        } else if (length > 0 && length <= count - have) {
            sw_lua_read_numbers(lua, index, numbers + have, length, where);
            have += length;
        } else {
            luaL_error(lua, "%s: needs %s", where, sw_lua_query_item(count)->what);
        }
    }
    return index;
}

const sw_query_item *sw_lua_query_item(size_t numbers)
{
    static const sw_query_item items[] = {
        {1, "a body's ID", {{"body", "integer"}}},
        {2, "x and z", {{"x", "number"}, {"z", "number"}}},
        {3, "a point, as a list such as {0, 2, 0}", {{"point", "number[]"}}},
        {6, "two points, as lists such as {0, 2, 0}", {{"from", "number[]"}, {"to", "number[]"}}},
        {0, "more numbers", {{"numbers", "number[]"}}}};
    const sw_query_item *item = items;
    while (item->numbers != 0 && item->numbers != numbers) {
        item++;
    }
    return item;
}

static void read_items(lua_State *lua, const sw_query_type *type, sw_query *query)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    query->count = lua_rawlen(lua, 1);
    sw_sandbox_charge(lua, query->count);
    double *numbers = lua_newuserdatauv(lua, query->count * type->numbers * sizeof *numbers, 0);
    const int top = lua_gettop(lua);
    for (size_t i = 0; i < query->count; i++) {
        if (lua_rawgeti(lua, 1, (lua_Integer)i + 1) == LUA_TTABLE &&
            lua_rawgeti(lua, -1, 1) == LUA_TTABLE) {
            lua_rawgeti(lua, -2, 2); /* it is {from, to} */
            lua_remove(lua, -3);
        } else {
            lua_settop(lua, top + 1);
        }
        read_item(lua, top + 1, numbers + i * type->numbers, type->numbers, type->name);
        lua_settop(lua, top);
    }
    query->numbers = numbers;
}

static void charge_query(lua_State *lua, const sw_query_type *type, const sw_query *query)
{
    double steps = (double)type->cost_ns / NS_A_STEP * (double)(query->count ? query->count : 1);
    for (size_t i = 0; type->numbers == 6 && i < query->count; i++) {
        const double *ray = query->numbers + 6 * i;
        steps += STEPS_A_METRE * fmin(fabs(ray[3] - ray[0]) + fabs(ray[5] - ray[2]), 2e5);
    }
    sw_sandbox_charge(lua, (uint64_t)steps);
}

/* Nil where a ray missed, a body was not there, or there is no water. */
static void push_answer(lua_State *lua, const sw_query_type *type, const void *answer)
{
    const sw_hit *hit = type->answer == &sw_hit_schema ? answer : NULL;
    if ((hit && hit->kind == SW_HIT_NOTHING) ||
        (type->answer == &sw_body_pose_schema && ((const sw_body_pose *)answer)->id == 0)) {
        lua_pushnil(lua);
        return;
    }
    sw_lua_push_struct(lua, type->answer, answer);
    if (hit) {
        lua_pushstring(lua, sw_label(sw_hit_labels, hit->kind));
        lua_setfield(lua, -2, "kind");
    }
    if (hit && hit->detail) {
        sw_lua_add_fields(lua, &sw_hit_detail_schema, hit->detail);
    }
}

static void append_answers(lua_State *lua, const sw_query_type *type, const char *answers,
                           size_t count)
{
    for (size_t i = 0; answers && i < count; i++) {
        push_answer(lua, type, answers + i * type->answer->size);
        if (lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
            lua_pushboolean(lua, false);
        }
        lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    }
}

static void push_server_answers(lua_State *lua, const sw_query_type *type, const sw_query *query)
{
    const sw_rules_host *host = &sw_rules_of(lua)->host;
    const void *answers = NULL;
    size_t count = 0;
    sw_error error;
    const sw_status status = host->query ? host->query(host->user, query, &answers, &count, &error)
                             : query->kind == SW_QUERY_CLIENTS
                                 ? SW_OK
                                 : sw_fail(&error, SW_NOT_READY, "only a server can answer this");
    sw_lua_try(lua, sw_locate(status, &error, "%s", type->name), &error);
    lua_createtable(lua, (int)count, 0);
    append_answers(lua, type, answers, count);
}

static void push_own_answers(lua_State *lua, const sw_query_type *type, const sw_query *query)
{
    sw_rules *rules = sw_rules_of(lua);
    const size_t room = type->numbers > 0 ? query->count + 1 : type->most;
    const bool details = sw_query_wants_details(query);
    if (!SW_LIST_RESERVE(rules->answers, room * type->answer->size) ||
        !SW_LIST_RESERVE(rules->details, details ? room : 0)) {
        luaL_error(lua, "%s: out of memory", type->name);
    }
    sw_answer answer = {.kind = query->kind,
                        .time = query->time,
                        .items = rules->answers.at,
                        .details = details ? rules->details.at : NULL};
    lua_createtable(lua, (int)query->count, 0);
    do {
        sw_error error;
        const sw_status status = sw_sim_answer(rules->sim, query, answer.next, &answer, &error);
        sw_lua_try(lua, sw_locate(status, &error, "%s", type->name), &error);
        append_answers(lua, type, answer.items, answer.count);
    } while (answer.next != 0);
}

/* A script cannot wait for other nodes, and their bodies seldom matter, so it is no error. */
static void warn_if_past_border(lua_State *lua, const sw_query_type *type, const sw_query *query)
{
    sw_rules *rules = sw_rules_of(lua);
    const sw_rules_host *host = &rules->host;
    if (host->reaches_past_border && host->reaches_past_border(host->user, query)) {
        const sw_script_place place = sw_sandbox_place(lua);
        sw_error note;
        sw_error_set(&note, SW_LIMIT,
                     "%s:%d: %s: it reaches further into another node's regions than --border, and "
                     "may miss bodies there; give every node a wider --border",
                     place.file, place.line, type->name);
        sw_rules_log_fault(&rules->log, "rules_past_border", &place, note.message);
    }
}

static int answer(lua_State *lua, const sw_query *query, bool single)
{
    const sw_query_type *type = sw_query_type_of(query->kind);
    charge_query(lua, type, query);
    if (type->scope == SW_SCOPE_REPORT || query->player != 0) {
        push_server_answers(lua, type, query);
    } else {
        push_own_answers(lua, type, query);
    }
    warn_if_past_border(lua, type, query);
    if (single && lua_rawgeti(lua, -1, 1) == LUA_TBOOLEAN) {
        lua_pushnil(lua);
    }
    return 1;
}

static sw_query query_of_upvalue(lua_State *lua)
{
    return sw_query_default((sw_query_kind)lua_tointeger(lua, lua_upvalueindex(1)));
}

static int ask(lua_State *lua)
{
    sw_query query = query_of_upvalue(lua);
    const sw_query_type *type = sw_query_type_of(query.kind);
    lua_settop(lua, 2);
    if (type->subject.key) {
        sw_lua_read_field(lua, 1, &type->subject, &query, sw_lua_query_name(query.kind));
    } else if (type->scope != SW_SCOPE_REPORT) {
        read_options(lua, type->numbers > 0 ? 2 : 1, &query, type->name);
    }
    if (type->numbers > 0) {
        read_items(lua, type, &query);
    }
    return answer(lua, &query, type->most == 1);
}

static int ask_of_one(lua_State *lua)
{
    sw_query query = query_of_upvalue(lua);
    const char *name = lua_tostring(lua, lua_upvalueindex(2));
    const size_t count = sw_query_type_of(query.kind)->numbers;
    double numbers[16] = {0};
    SW_ASSERT(count <= SW_COUNT(numbers));
    read_options(lua, read_item(lua, 1, numbers, count, name), &query, name);
    query.numbers = numbers;
    query.count = 1;
    return answer(lua, &query, true);
}

const char *sw_lua_query_name(sw_query_kind kind)
{
    const sw_query_type *type = sw_query_type_of(kind);
    return kind == SW_QUERY_JOINTS ? NULL : kind == SW_QUERY_BODY ? type->verb.name : type->name;
}

bool sw_lua_single_query_name(sw_query_kind kind, char name[SW_NAME_SIZE])
{
    const sw_query_type *type = sw_query_type_of(kind);
    const size_t length = strlen(type->name) - 1;
    snprintf(name, SW_NAME_SIZE, "%.*s", (int)length, type->name);
    return type->numbers > 0 && type->name[length] == 's';
}

void sw_lua_open_queries(lua_State *lua)
{
    for (sw_query_kind kind = SW_QUERY_HEIGHTS; kind < SW_QUERY_KIND_END; kind++) {
        char name[SW_NAME_SIZE];
        if (sw_lua_query_name(kind)) {
            lua_pushinteger(lua, kind);
            lua_pushcclosure(lua, ask, 1);
            lua_setfield(lua, -2, sw_lua_query_name(kind));
        }
        if (sw_lua_single_query_name(kind, name)) {
            lua_pushinteger(lua, kind);
            lua_pushstring(lua, name);
            lua_pushcclosure(lua, ask_of_one, 2);
            lua_setfield(lua, -2, name);
        }
    }
}
