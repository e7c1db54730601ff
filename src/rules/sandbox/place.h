/* A line in one of a script's files. */
#ifndef SW_RULES_SANDBOX_PLACE_H
#define SW_RULES_SANDBOX_PLACE_H

#include <lua.h>
#include <stdbool.h>
#include <string.h>

typedef struct sw_script_place {
    char file[LUA_IDSIZE];
    int line; /* 0 if the place is not known */
} sw_script_place;

static inline bool sw_script_places_equal(const sw_script_place *a, const sw_script_place *b)
{
    return a->line == b->line && strcmp(a->file, b->file) == 0;
}

#endif
