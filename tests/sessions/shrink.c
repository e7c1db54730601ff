/* Delta debugging (Zeller and Hildebrandt, 2002), first on parts and then on the keys within them.
 * It knows only the text: what it makes invalid fails in another way, and is not kept. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tests/sessions/outcome.h"

typedef struct shrinker {
    session *best, *tried;
    outcome *found;
    const char *scratch;
    unsigned patience;
} shrinker;

static bool still_fails(const shrinker *s)
{
    const outcome again = session_try(s->tried, s->scratch, s->patience);
    if (again.verdict != s->found->verdict) {
        return false;
    }
    *s->found = again;
    session_copy(s->best, s->tried);
    return true;
}

/* Without these, the parts around them would not be valid. */
static bool is_heading(const session *all, size_t index)
{
    const char *part = all->parts[index];
    const char *next = index + 1 < all->count ? all->parts[index + 1] : "";
    return part_after(part, "seaway:") || part_after(part, "#session") ||
           (part[strlen(part) - 1] == ':' && (strchr("- ", next[0]) || part_after(next, "#file")) &&
            next[0]);
}

static bool drop_run(const shrinker *s, size_t first, size_t count)
{
    s->tried->count = 0;
    for (size_t i = 0; i < s->best->count; i++) {
        if (i < first || i >= first + count || is_heading(s->best, i)) {
            session_add(s->tried, s->best->parts[i]);
        }
    }
    return s->tried->count < s->best->count && still_fails(s);
}

/* From the end, as parts name only those before them. */
static bool drop_parts(const shrinker *s, size_t longest)
{
    bool any = false;
    for (size_t run = longest; run > 0; run /= 4) {
        for (size_t end = s->best->count; end > 0; end -= end < run ? end : run) {
            any |= drop_run(s, end < run ? 0 : end - run, end < run ? end : run);
        }
    }
    return any;
}

/* The comma or bracket that ends the item. */
static size_t end_of_item(const char *part, size_t at)
{
    bool quoted = false;
    for (int depth = 0; part[at] && (quoted || depth > 0 || !strchr(",]}", part[at])); at++) {
        quoted ^= part[at] == '"';
        depth += (strchr("[{", part[at]) != NULL) - (strchr("]}", part[at]) != NULL);
    }
    return at;
}

static bool replace(const shrinker *s, size_t index, size_t from, size_t to, const char *with)
{
    const char *part = s->best->parts[index];
    session_copy(s->tried, s->best);
    return snprintf(s->tried->parts[index], SESSION_PART_SIZE, "%.*s%s%s", (int)from, part, with,
                    part + to) < SESSION_PART_SIZE &&
           still_fails(s);
}

/* Keys, and the mappings in lists. Bodies keep their names, for the message. */
static bool drop_items(const shrinker *s, size_t index)
{
    bool any = false;
    const char *part = s->best->parts[index];
    for (size_t at = 0; part[at] && !part_after(part, "#rules"); at++) {
        while (part[at] && strchr("[{,", part[at])) {
            const size_t first = at + 1 + strspn(part + at + 1, " "),
                         end = end_of_item(part, first);
            const bool leads = part[at] != ',';
            const size_t to = end + (leads && part[end] == ',' ? 2 : 0);
            if (strncmp(part + first, "name: b", 7) == 0 ||
                !(isalpha((unsigned char)part[first]) || part[first] == '{') || !part[end] ||
                !replace(s, index, at + leads, to, "")) {
                break;
            }
            any = true;
        }
    }
    return any;
}

static void shorten(const shrinker *s)
{
    static const char key[] = "{seconds: ";
    const char *start = strstr(s->best->parts[0], key);
    const double failed_at =
        strtod(s->found->message + strcspn(s->found->message, "0123456789"), NULL);
    if (start) {
        const size_t from = (size_t)(start - s->best->parts[0]) + strlen(key);
        char text[32];
        snprintf(text, sizeof text, "%.2f", failed_at + 0.01);
        if (failed_at + 0.01 < strtod(s->best->parts[0] + from, NULL)) {
            replace(s, 0, from, end_of_item(s->best->parts[0], from), text);
        }
    }
}

void session_shrink(session *all, outcome *found, const char *scratch)
{
    static session tried;
    /* Whatever is still that slow will do for a hang. */
    const shrinker s = {all, &tried, found, scratch, found->verdict == HUNG ? 1 : 30};
    for (size_t longest = 16; drop_parts(&s, longest); longest = 1) {
    }
    shorten(&s);
    bool any = false;
    for (size_t i = all->count; i-- > 0;) {
        any |= drop_items(&s, i);
    }
    while (any && drop_parts(&s, 1)) {
    }
}
