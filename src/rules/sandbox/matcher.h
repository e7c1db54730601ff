/* Lua's patterns, as section 6.4.1 of its manual defines them. Lua's own matcher can backtrack for
 * years where no hook sees it; this one charges for each move. Classes are those of ASCII. */
#ifndef SW_RULES_SANDBOX_MATCHER_H
#define SW_RULES_SANDBOX_MATCHER_H

#include "rules/sandbox/sandbox.h"

#define SW_MAX_CAPTURES 32

/* In place of a capture's size. */
enum { SW_CAPTURE_OPEN = -1, SW_CAPTURE_POSITION = -2 };

typedef struct sw_matcher {
    lua_State *lua;
    const char *text, *text_end;
    const char *pattern, *pattern_end; /* a zero byte follows each end */
    int depth, capture_count;
    struct {
        const char *start;
        ptrdiff_t size;
    } captures[SW_MAX_CAPTURES];
} sw_matcher;

/* The end of a match that starts at `at`, or NULL. A bad pattern raises an error. */
const char *sw_match_at(sw_matcher *matcher, const char *at);

#endif
