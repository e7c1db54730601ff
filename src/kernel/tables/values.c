/* A game's value, as a command sets it and as a client is sent it. Its text is not a field. */
#include <float.h>

#include "kernel/bounds.h"
#include "kernel/tables/commands.h"

const char *const sw_holder_names[] = {"world", "body", "player", NULL};
const char *const sw_audience_names[] = {"same", "all", "team", "owner", "server", NULL};
static const char *const type_names[] = {"none", "number", "boolean", "text", NULL};

static const sw_field value_fields[] = {
    {SW_MEMBER(sw_value, holder, ENUM), .choices = sw_holder_names, .tag = 1},
    /* Its tag carries a body's ID too. */
    {SW_FIELD(sw_value, id, "player", U64), .kinds = 1 << SW_HOLDER_PLAYER, .required = true,
     .min = 1, .max = (double)SW_MAX_ID, .tag = 2},
    {SW_FIELD(sw_value, id, "body", BODY), .kinds = 1 << SW_HOLDER_BODY},
    {SW_MEMBER(sw_value, name, NAME), .tag = 3},
    {SW_MEMBER(sw_value, audience, ENUM), .choices = sw_audience_names, .tag = 4},
    {SW_MEMBER(sw_value, type, ENUM), .choices = type_names, .hidden = true, .tag = 5},
    {SW_MEMBER(sw_value, number, F64), SW_WITHIN(DBL_MAX), .hidden = true, .tag = 6},
    {SW_MEMBER(sw_value, boolean, BOOL), .hidden = true, .tag = 7},
    {SW_MEMBER(sw_value, increment, BOOL), .tag = 10},
};
const sw_schema sw_value_schema = {SW_SCHEMA(sw_value, value_fields)};
