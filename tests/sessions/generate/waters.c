/* The terrain, the waters and their timeline. */
#include "tests/sessions/generate/draft.h"

double ground_at(const draft *d, double x, double z)
{
    const double u = 0.5 + x / (2.0 * TERRAIN_REACH), v = 0.5 + z / (2.0 * TERRAIN_REACH);
    return d->has_terrain
               ? sw_lerp(d->lowest, d->highest, session_hills(d->hills_seed, d->roughness, u, v))
               : -INFINITY;
}

static void draft_terrain(draft *d)
{
    d->has_terrain = true;
    d->hills_seed = pick(d, 100);
    d->roughness = chance(d, 0.5) ? 0.0 : 0.02 * (1 + pick(d, 5));
    d->lowest = -2 - pick(d, 8);
    d->highest = -1 + pick(d, 6);
    say(d, "#file {name: hills.r16, form: hills, cells: $(16|32|64), seed: %g, roughness: %g}",
        d->hills_seed, d->roughness);
    put(d, "terrain: {heightmap: hills.r16, min: ");
    put_place(d, (sw_v3){-TERRAIN_REACH, d->lowest, -TERRAIN_REACH});
    put(d, ", max: ");
    put_place(d, (sw_v3){TERRAIN_REACH, d->highest, TERRAIN_REACH});
    say(d, "}");
}

static sw_v3 any_spot(draft *d)
{
    const double x = between(d, -ARENA, ARENA);
    return (sw_v3){x, 0.0, between(d, -ARENA, ARENA)};
}

static void put_outline(draft *d, sw_v3 at, double reach)
{
    const double x = d->centre.x + at.x, z = d->centre.z + at.z;
    const double notch = chance(d, 0.3) ? 0.2 : 1.0;
    put(d, "outline: [[%.1f, %.1f], [%.1f, %.1f], [%.1f, %.1f], [%.1f, %.1f]]", x - reach,
        z - reach, x + reach, z - reach, x + notch * reach, z + notch * reach, x - reach,
        z + reach);
}

static void open_surface(draft *d, const char *kind, double share_with_waves)
{
    put(d, "- {name: w%d, kind: %s$(%g?, sea: s$(0|1))$(0.3?, density: $(1025|1025|800|1300)), ",
        d->surface_count++, kind, d->calm ? 0.0 : share_with_waves);
}

static void draft_lake(draft *d)
{
    sw_v3 at = any_spot(d);
    at.y = round(fmax(ground_at(d, at.x, at.z), -1.0) + between(d, 0.5, 4.0));
    open_surface(d, "$(lake|pool)", 0.3);
    put_outline(d, at, between(d, 3.0, 12.0));
    say(d, ", level: %g$(0.8?, bed: $(%g %g))$(0.3?, priority: 1)$(0.2?, blend: $(0|3))}", at.y,
        at.y - 4.0, at.y - 0.2);
    d->sites[d->site_count++] = at;
}

static void draft_river(draft *d)
{
    sw_v3 at = {-25.0, between(d, 0.5, 5.0), 0.0};
    const int fall = pick(d, 6);
    open_surface(d, "river", 0.2);
    put(d, "path: [");
    for (int i = 0; i < 4; i++) {
        put(d, "%s{at: ", i > 0 ? ", " : "");
        put_place(d, at);
        put(d, ", width: $(4 12), depth: $(0.5 3), speed: $(0.3~6)}");
        if (i == 1) {
            d->sites[d->site_count++] = at;
        }
        at.y *= between(d, 0.3, 1.0);
        if (i == 1 && fall < 2) {
            at.y -= 0.2;
        } else {
            at.x += between(d, 12.0, 20.0);
            at.z += between(d, -7.0, 7.0);
        }
    }
    say(d, "]}");
}

/* Under the terrain if there is any, or else a dry dock under the sea. */
static void draft_cave(draft *d)
{
    sw_v3 at = any_spot(d);
    at.y = d->has_terrain ? d->lowest - between(d, 2.0, 5.0) : -4.0;
    open_surface(d, "pool", 0.2);
    put_outline(d, at, 5.0);
    say(d, ", level: %.1f$(0.5?, bed: %.1f)}", at.y, at.y - 1.5);
    put(d, "- {name: cave, kind: dry, min: ");
    put_place(d, sw_v3_add(at, (sw_v3){-6.0, -3.0, -6.0}));
    put(d, ", max: ");
    put_place(d, sw_v3_add(at, (sw_v3){6.0, between(d, 2.0, 6.0), 6.0}));
    say(d, "}");
    d->sites[d->site_count++] = at;
}

static void draft_modifiers(draft *d)
{
    if (!d->calm && chance(d, 0.15)) {
        put(d, "- {name: race, kind: current, current: [$(-3 3), $(-3 3)], ");
        put_outline(d, any_spot(d), 10.0);
        say(d, "}");
    }
    if (chance(d, 0.08)) {
        put(d, "- {name: isle, kind: island, ");
        put_outline(d, any_spot(d), 4.0);
        say(d, "$(0.3?, from_tick: %d)}", d->tick_rate);
    }
    d->has_absent_water = chance(d, 0.2);
    if (d->has_absent_water) {
        put(d,
            "- {name: flood, kind: lake, present: false, level: $(1 3)$(0.5?, bed: $(-3 0.5)), ");
        put_outline(d, any_spot(d), 12.0);
        say(d, "}");
    }
}

void put_change(draft *d, sw_change_kind kind)
{
    const int water = pick(d, d->surface_count);
    switch (kind) {
    case SW_CHANGE_WEATHER:
        put(d, "water: w%d$(0.9?, sea: s$(0|1)), over: $(0|$(0.3~10))", water);
        break;
    case SW_CHANGE_WIND:
        put(d, "speed: $(0 30), direction: $(0 360), over: $(0.1~5)");
        break;
    case SW_CHANGE_TIDE:
        put(d, "water: w%d, amplitude: $(0.1 2), period: $(5~100), phase: $(0 360)", water);
        break;
    case SW_CHANGE_LEVEL:
        put(d, "water: w%d, level: $(-3 4), over: $(0|$(0.5~10)|$(0.5~10))", water);
        break;
    case SW_CHANGE_STORM:
        put(d, "water: w%d, at: [%.0f, %.0f], velocity: [$(-9 9), $(-9 9)], radius: $(10~200), ",
            water, d->centre.x, d->centre.z);
        put(d, "gain: $(1 3), over: $(0.3~3), duration: $(6 20)");
        break;
    case SW_CHANGE_ADD:
    case SW_CHANGE_REMOVE:
        put(d, d->has_absent_water && kind == SW_CHANGE_ADD ? "water: flood" : "water: w%d", water);
        break;
    }
}

static void draft_timeline(draft *d)
{
    static const char *const lists[] = {[SW_CHANGE_WEATHER] = "weather",
                                        [SW_CHANGE_TIDE] = "tides",
                                        [SW_CHANGE_LEVEL] = "levels",
                                        [SW_CHANGE_STORM] = "storms"};
    say(d, "$(0.4?wind: {speed: $(0.5~30), direction: $(0 360)})");
    for (size_t kind = 0; kind < SW_COUNT(lists); kind++) {
        if (lists[kind] && d->surface_count > 0 && chance(d, 0.2)) {
            put(d, "%s: [{tick: %d, ", lists[kind], pick(d, 2 * d->tick_rate));
            put_change(d, (sw_change_kind)kind);
            say(d, "}]");
        }
    }
}

void draft_waters(draft *d)
{
    d->has_ocean = chance(d, 0.88);
    if (chance(d, d->has_ocean ? 0.45 : 0.9)) {
        draft_terrain(d);
    }
    say(d, "seas:");
    say(d, "  s0: {$(height: $(0.2~4)|beaufort: $(1 7)), direction: $(0 360), count: $(4|8|8|16), "
           "seed: $(1|2|3|4)$(0.3?, choppiness: $(0 1))$(0.2?, depth: $(2~30))}");
    say(d, "  s1: {waves: [{length: $(10~60), amplitude: $(0.1 0.9), direction: $(0 360)}"
           "$(0.5?, {length: $(1~5), amplitude: 0.03})]}");
    say(d, "water:");
    if (d->has_ocean) {
        open_surface(d, "ocean", 0.85);
        say(d, "level: 0$(0.25?, bed: $(-12 -1))$(%g?, current: [$(-2 2), $(-2 2)])}",
            d->calm ? 0.0 : 0.2);
    }
    if (chance(d, 0.25)) {
        draft_lake(d);
    }
    if (chance(d, d->calm ? 0.05 : 0.3)) {
        draft_river(d);
    }
    if (chance(d, 0.15)) {
        draft_cave(d);
    }
    draft_modifiers(d);
    if (!d->calm) {
        draft_timeline(d);
    }
}
