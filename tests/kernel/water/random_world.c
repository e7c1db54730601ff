#include "tests/kernel/water/random_world.h"

#include <stdarg.h>
#include <stdio.h>

#define WATERS 12
#define LINE 900

typedef struct maker {
    sw_random random;
    bool smooth;
    char line[LINE];
} maker;

__attribute__((format(printf, 2, 3))) static void put(maker *m, const char *format, ...)
{
    const size_t size = strlen(m->line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(m->line + size, LINE - size, format, arguments);
    va_end(arguments);
}

/* Each draw is a statement of its own, since C leaves the order of arguments open. */
static void put_number(maker *m, const char *before, double low, double high)
{
    put(m, "%s%.3f", before, sw_random_between(&m->random, low, high));
}

static void put_outline(maker *m, double x, double z)
{
    const uint32_t corners = 4 + sw_random_below(&m->random, 12);
    put(m, ", outline: [");
    for (uint32_t i = 0; i < corners; i++) {
        const double radius = sw_random_between(&m->random, 15, 60);
        const double angle = 2.0 * M_PI * i / corners;
        put(m, "[%.2f, %.2f], ", x + radius * cos(angle), z + radius * sin(angle));
    }
    put(m, "]");
}

static void put_path(maker *m, double x, double y, double z)
{
    double heading = sw_random_between(&m->random, 0, 2.0 * M_PI);
    put(m, ", path: [");
    for (int i = 0; i < 6; i++) {
        put(m, "{at: [%.2f, %.3f, %.2f]", x, y, z);
        put_number(m, ", width: ", 8, 16);
        put_number(m, ", depth: ", 2, 4);
        put_number(m, ", speed: ", 0.5, 3);
        put(m, "}, ");
        const bool fall = !m->smooth && i == 2;
        heading += sw_random_between(&m->random, -1.3, 1.3);
        x += fall ? 0.0 : 30.0 * cos(heading);
        z += fall ? 0.0 : 30.0 * sin(heading);
        y -= sw_random_between(&m->random, 0, m->smooth ? 0.05 : 1.5);
    }
    put(m, "]");
}

static void put_water(maker *m, int index)
{
    static const char *const kinds[] = {"lake", "river", "current", "pool", "island", "dry"};
    static const char *const seas[] = {"", ", sea: chop", ", sea: ripples"};
    const uint32_t kind = index == 0 ? 0 : sw_random_below(&m->random, m->smooth ? 4 : 6);
    const double x = sw_random_between(&m->random, -100, 100);
    const double z = sw_random_between(&m->random, -100, 100);
    const double level = m->smooth || index % 2 ? sw_random_between(&m->random, 0, 0.25)
                                                : sw_random_between(&m->random, -8, 8);
    put(m, "- {name: w%d, kind: %s, priority: %u", index, kinds[kind],
        sw_random_below(&m->random, 2));
    if (kind == 5) {
        put(m, ", min: [%.2f, %.2f, %.2f], max: [%.2f, %.2f, %.2f]", x, level - 5, z, x + 70,
            level + 1, z + 70);
    } else if (kind == 1) {
        put_path(m, x, level, z);
    } else {
        put_outline(m, x, z);
    }
    if (kind == 0 || kind == 3) {
        put(m, ", level: %.3f", level);
    }
    if (kind == 3) {
        put(m, ", bed: %.3f", level - 3);
    }
    if (kind == 2) {
        put_number(m, ", current: [1, ", -2, 2);
        put(m, "]");
    } else if (kind <= 3) {
        put(m, "%s", seas[sw_random_below(&m->random, 3)]);
        put(m, "%s", !m->smooth && index % 5 == 3 ? ", blend: 0" : "");
    }
    put(m, "%s}\n", !m->smooth && index % 4 == 1 ? ", from_tick: 500, until_tick: 2500" : "");
}

static double hills(double x, double z)
{
    return 9.0 * sin(x / 40.0) + 7.0 * sin(z / 23.0 + x / 70.0) - 9.0;
}

static void put_storms(maker *m, bool reversed)
{
    double centres[2];
    for (int i = 0; i < 2; i++) {
        centres[reversed ? 1 - i : i] = sw_random_between(&m->random, -100, 100);
    }
    put(m, "storms:\n");
    for (int i = 0; i < 2; i++) {
        put(m,
            "- {tick: 300, water: ocean, at: [%.1f, 0], velocity: [1, 2], radius: 90, duration: "
            "40}\n",
            centres[i]);
    }
}

sw_world *random_world(uint64_t seed, unsigned options)
{
    static char lines[WATERS][LINE];
    static char waters[WATERS * LINE];
    maker m = {.random = {seed}, .smooth = options & WORLD_SMOOTH};
    for (int i = 0; i < WATERS; i++) {
        m.line[0] = '\0';
        put_water(&m, i);
        memcpy(lines[options & WORLD_REVERSED ? WATERS - 1 - i : i], m.line, LINE);
    }
    size_t size = 0;
    for (int i = 0; i < WATERS; i++) {
        size += (size_t)snprintf(waters + size, sizeof waters - size, "%s", lines[i]);
    }
    m.line[0] = '\0';
    put_number(&m, "tides: [{water: ocean, period: 30, amplitude: ", 0, m.smooth ? 0.2 : 2.0);
    put_number(&m, "}]\nlevels: [{tick: 700, water: w0, level: ", 0, 0.25);
    put_number(&m, "}]\nweather: [{tick: 200, water: ocean, sea: chop, over: ", 5, 30);
    put(&m, "}, {tick: 900, water: ocean, sea: cross}]\n");
    put_storms(&m, options & WORLD_REVERSED);
    return test_world(
        "%sseas:\n  sea: {height: 1.5, period: 6, count: 16, choppiness: 10, seed: %u}\n"
        "  cross: {height: 1, direction: 90, count: 11, depth: 12}\n"
        "  chop: {beaufort: 3, count: 8}\n  ripples: {beaufort: 2, count: 5}\n"
        "water:\n%s- " OCEAN "\n%s",
        seed % 2 ? test_terrain(hills) : "", (unsigned)seed, waters, m.line);
}

sw_change random_change(sw_random *random, uint64_t tick)
{
    static const char *const waters[] = {"ocean", "w0", "w1", "w2"};
    static const char *const seas[] = {"", "sea", "cross", "chop"};
    const sw_change_kind kind = sw_random_below(random, SW_CHANGE_REMOVE + 1);
    sw_change change = change_of(kind, tick, waters[sw_random_below(random, 4)]);
    snprintf(change.sea, sizeof change.sea, "%s", seas[sw_random_below(random, 4)]);
    change.over = sw_random_below(random, 3) * 4.0;
    change.level = change.amplitude = change.speed = sw_random_between(random, 0, 2);
    change.at[0] = sw_random_between(random, -100, 100);
    change.radius = 80;
    return change;
}
