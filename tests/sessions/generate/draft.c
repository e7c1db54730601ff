#include "tests/sessions/generate/draft.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/dmath.h"

bool chance(draft *d, double share)
{
    return between(d, 0.0, 1.0) < share;
}

int pick(draft *d, int count)
{
    return (int)sw_random_below(&d->random, (uint32_t)count);
}

double between(draft *d, double low, double high)
{
    return sw_random_between(&d->random, low, high);
}

double scaled(draft *d, double low, double high)
{
    return low * sw_exp(between(d, 0.0, sw_log(high / low)));
}

/* The first bar or closing bracket that is in no inner brackets. */
static const char *end_of_choice(const char *at)
{
    for (int depth = 0; depth > 0 || (*at != '|' && *at != ')'); at++) {
        depth += (*at == '(') - (*at == ')');
    }
    return at;
}

static void append(draft *d, const char *text, size_t length)
{
    const size_t used = strlen(d->text);
    if (used + length >= sizeof d->text) {
        abort();
    }
    memcpy(d->text + used, text, length);
    d->text[used + length] = '\0';
}

static void expand(draft *d, const char *at, const char *end);

/* `at` is just past a "$(". Gives what follows its closing bracket. */
static const char *expand_draw(draft *d, const char *at)
{
    int choices = 1;
    const char *end = end_of_choice(at);
    for (; *end == '|'; end = end_of_choice(end + 1)) {
        choices++;
    }
    char *sign;
    const double first = strtod(at, &sign);
    if (choices > 1) {
        for (int skipped = pick(d, choices); skipped > 0; skipped--) {
            at = end_of_choice(at) + 1;
        }
        expand(d, at, end_of_choice(at));
    } else if (*sign == '?') {
        expand(d, sign + 1, chance(d, first) ? end : sign + 1);
    } else {
        char number[32];
        const double value = (*sign == '~' ? scaled : between)(d, first, strtod(sign + 1, NULL));
        append(d, number, (size_t)snprintf(number, sizeof number, "%.3g", value));
    }
    return end + 1;
}

static void expand(draft *d, const char *at, const char *end)
{
    while (at < end) {
        if (at[0] == '$' && at[1] == '(') {
            at = expand_draw(d, at + 2);
        } else {
            append(d, at++, 1);
        }
    }
}

SW_PRINTF(2, 0) static void put_list(draft *d, const char *format, va_list arguments)
{
    char text[SESSION_PART_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    expand(d, text, text + strlen(text));
}

void put(draft *d, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_list(d, format, arguments);
    va_end(arguments);
}

void say(draft *d, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_list(d, format, arguments);
    va_end(arguments);
    session_add(d->made, d->text);
    d->text[0] = '\0';
}

void put_place(draft *d, sw_v3 at)
{
    put(d, "[%.2f, %.2f, %.2f]", d->centre.x + at.x, at.y, d->centre.z + at.z);
}

static void draft_settings(draft *d)
{
    static const int rates[] = {20, 20, 20, 30, 30, 30, 30, 60, 60, 60, 60, 60, 120, 240};
    d->tick_rate = chance(d, 0.9) ? rates[pick(d, SW_COUNT(rates))] : 20 + pick(d, 100);
    d->seconds = between(d, 1.5, 3.5) * (d->tick_rate > 100 ? 0.5 : 1.0);
    d->calm = chance(d, 0.4);
    d->has_rules = chance(d, 0.4);
    d->has_regions = chance(d, 0.2);
    if (chance(d, 0.08)) {
        d->centre = (sw_v3){900000.0, 0.0, -700000.0};
    }
    say(d,
        "#session {seconds: %.2f$(0.25?, threads: $(2|3))$(0.7?, checkpoint_seconds: $(1|2))"
        "$(0.1?, full_detail: 1)$(0.5?, sealed: 1)$(0.1?, start_tick: 4294967200)}",
        d->seconds);
    say(d, "seaway: 1\ntick_rate: %d", d->tick_rate);
    say(d, "$(0.1?gravity: $(1.6 25))\n$(0.7?notice: $(0.1 0.6))\n$(0.2?rewind: $(0|0.2|3))");
    say(d, "%s", d->has_rules ? "rules: rules.lua" : "");
    if (d->has_regions) {
        say(d, "region_size: 16");
        put(d, "regions: [");
        for (int side = 0; side < 2; side++) {
            put(d, side ? "}, {name: east, min: " : "{name: west, min: ");
            put_place(d, (sw_v3){ARENA * (side - 1), -50.0, -ARENA});
            put(d, ", max: ");
            put_place(d, (sw_v3){ARENA * side, 50.0, ARENA});
        }
        say(d, "}]");
    }
}

void session_generate(session *made, uint64_t seed)
{
    draft d = {.made = made, .random = {seed}};
    d.random.state = sw_random_next(&d.random);
    made->count = 0;
    draft_settings(&d);
    draft_waters(&d);
    draft_models(&d);
    draft_scene(&d);
    if (d.has_rules) {
        draft_rules(&d);
    }
    draft_actions(&d);
}
