#include "rules/sandbox/matcher.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST = 200 };

static bool in_class(unsigned char c, unsigned char letter)
{
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const bool negated = letter >= 'A' && letter <= 'Z';
    const char *found = memchr(letters, negated ? letter - 'A' + 'a' : letter, SW_COUNT(tests));
    return found ? (c < 128 && tests[found - letters](c)) != negated : c == letter;
}

/* `set` is at its '[', and `end` past its ']'. */
static bool in_set(unsigned char c, const char *set, const char *end)
{
    const bool negated = set[1] == '^';
    const unsigned char *at = (const unsigned char *)set + 1 + negated;
    const unsigned char *close = (const unsigned char *)end - 1;
    bool found = false;
    while (at < close && !found) {
        const bool escape = at[0] == '%', range = !escape && at[1] == '-' && at + 2 < close;
        found = escape ? in_class(c, at[1]) : range ? at[0] <= c && c <= at[2] : at[0] == c;
        at += escape ? 2 : range ? 3 : 1;
    }
    return found != negated;
}

/* Past the character, class or set at `item`. */
static const char *end_of_item(const sw_matcher *m, const char *item)
{
    if (*item == '%' && item + 1 == m->pattern_end) {
        luaL_error(m->lua, "malformed pattern (ends with '%%')");
    }
    if (*item != '[') {
        return item + (*item == '%' ? 2 : 1);
    }
    const char *first = item + 1 + (item[1] == '^'), *at = first;
    while (at < m->pattern_end && (*at != ']' || at == first)) {
        at += *at == '%' && at + 1 < m->pattern_end ? 2 : 1;
    }
    sw_sandbox_charge(m->lua, (uint64_t)(at - item));
    if (at >= m->pattern_end) {
        luaL_error(m->lua, "malformed pattern (missing ']')");
    }
    return at + 1;
}

static bool item_takes(const sw_matcher *m, const char *at, const char *item, const char *end)
{
    sw_sandbox_charge(m->lua, 1 + (uint64_t)(end - item) / 4);
    if (at >= m->text_end) {
        return false;
    }
    const unsigned char c = (unsigned char)*at;
    return *item == '%'   ? in_class(c, (unsigned char)item[1])
           : *item == '[' ? in_set(c, item, end)
                          : *item == '.' || *item == *at;
}

static const char *match(sw_matcher *m, const char *at, const char *pattern);

/* Tries the rest of the pattern, and comes back if that fails. */
static const char *attempt(sw_matcher *m, const char *at, const char *pattern)
{
    sw_sandbox_charge(m->lua, 1);
    if (++m->depth > DEEPEST) {
        luaL_error(m->lua, "pattern too complex");
    }
    const char *end = match(m, at, pattern);
    m->depth--;
    return end;
}

static const char *longest(sw_matcher *m, const char *at, const char *item, const char *item_end)
{
    const char *from = at, *end = NULL;
    while (item_takes(m, at, item, item_end)) {
        at++;
    }
    while (!(end = attempt(m, at, item_end + 1)) && at > from) {
        at--;
    }
    return end;
}

static const char *shortest(sw_matcher *m, const char *at, const char *item, const char *item_end)
{
    const char *end = NULL;
    while (!(end = attempt(m, at, item_end + 1)) && item_takes(m, at, item, item_end)) {
        at++;
    }
    return end;
}

static const char *open_capture(sw_matcher *m, const char *at, const char *pattern)
{
    const bool position = pattern[1] == ')';
    if (m->capture_count == SW_MAX_CAPTURES) {
        luaL_error(m->lua, "too many captures");
        return NULL;
    }
    m->captures[m->capture_count].start = at;
    m->captures[m->capture_count++].size = position ? SW_CAPTURE_POSITION : SW_CAPTURE_OPEN;
    const char *end = attempt(m, at, pattern + 1 + position);
    m->capture_count -= !end;
    return end;
}

static const char *close_capture(sw_matcher *m, const char *at, const char *pattern)
{
    int open = m->capture_count - 1;
    while (open >= 0 && m->captures[open].size != SW_CAPTURE_OPEN) {
        open--;
    }
    if (open < 0) {
        luaL_error(m->lua, "invalid pattern capture");
        return NULL;
    }
    m->captures[open].size = at - m->captures[open].start;
    const char *end = attempt(m, at, pattern + 1);
    if (!end) {
        m->captures[open].size = SW_CAPTURE_OPEN;
    }
    return end;
}

/* Each of the next three gives where the text goes on, or NULL, and moves past its pattern. */

static const char *balanced(const sw_matcher *m, const char *at, const char **pattern)
{
    if (m->pattern_end - *pattern < 4) {
        luaL_error(m->lua, "malformed pattern (missing arguments to '%%b')");
    }
    const char open = (*pattern)[2], close = (*pattern)[3];
    *pattern += 4;
    if (at >= m->text_end || *at != open) {
        return NULL;
    }
    size_t depth = 1;
    for (at++; at < m->text_end && depth > 0; at++) {
        sw_sandbox_charge(m->lua, 1);
        depth = *at == close ? depth - 1 : depth + (*at == open);
    }
    return depth == 0 ? at : NULL;
}

static const char *frontier(const sw_matcher *m, const char *at, const char **pattern)
{
    const char *set = *pattern + 2;
    if (*set != '[') {
        luaL_error(m->lua, "missing '[' after '%%f' in pattern");
    }
    *pattern = end_of_item(m, set);
    const unsigned char before = at > m->text ? (unsigned char)at[-1] : 0;
    return !in_set(before, set, *pattern) && in_set((unsigned char)*at, set, *pattern) ? at : NULL;
}

static const char *same_again(const sw_matcher *m, const char *at, const char **pattern)
{
    const int index = (*pattern)[1] - '1';
    if (index < 0 || index >= m->capture_count || m->captures[index].size == SW_CAPTURE_OPEN) {
        luaL_error(m->lua, "invalid capture index %%%d in pattern", index + 1);
        return NULL;
    }
    *pattern += 2;
    const ptrdiff_t size = m->captures[index].size;
    if (size < 0 || size > m->text_end - at) {
        return NULL;
    }
    sw_sandbox_charge(m->lua, 1 + (uint64_t)size / SW_BYTES_A_STEP);
    return memcmp(at, m->captures[index].start, (size_t)size) == 0 ? at + size : NULL;
}

static const char *match(sw_matcher *m, const char *at, const char *pattern)
{
    while (at && pattern < m->pattern_end) {
        const int escaped = pattern[0] == '%' ? pattern[1] : 0;
        if (*pattern == '(' || *pattern == ')') {
            return (*pattern == '(' ? open_capture : close_capture)(m, at, pattern);
        }
        if (*pattern == '$' && pattern + 1 == m->pattern_end) {
            return at == m->text_end ? at : NULL;
        }
        if (escaped == 'b' || escaped == 'f' || (escaped >= '0' && escaped <= '9')) {
            at = (escaped == 'b'   ? balanced
                  : escaped == 'f' ? frontier
                                   : same_again)(m, at, &pattern);
            continue;
        }
        const char *item = pattern, *item_end = end_of_item(m, item), *end;
        const bool takes = item_takes(m, at, item, item_end);
        if (takes && (*item_end == '*' || *item_end == '+')) {
            return longest(m, at + (*item_end == '+'), item, item_end);
        }
        if (takes && *item_end == '-') {
            return shortest(m, at, item, item_end);
        }
        if (takes && *item_end == '?' && (end = attempt(m, at + 1, item_end + 1))) {
            return end;
        }
        const bool optional = *item_end == '*' || *item_end == '-' || *item_end == '?';
        pattern = item_end + optional;
        at = optional ? at : takes ? at + 1 : NULL;
    }
    return at;
}

const char *sw_match_at(sw_matcher *matcher, const char *at)
{
    matcher->depth = matcher->capture_count = 0;
    return attempt(matcher, at, matcher->pattern);
}
