/* Props, ships, people and scenery. Sizes are rounded to centimetres, so that keys agree. */
#include "tests/sessions/generate/draft.h"

static double length(draft *d, double low, double high)
{
    return round(100.0 * scaled(d, low, high)) / 100.0;
}

static sw_v3 lengths(draft *d, sw_v3 low, sw_v3 high)
{
    const double x = length(d, low.x, high.x);
    const double y = length(d, low.y, high.y);
    return (sw_v3){x, y, length(d, low.z, high.z)};
}

static void put_box(draft *d, sw_v3 size, sw_v3 at)
{
    put(d, "{box: [%g, %g, %g]", size.x, size.y, size.z);
    put(d, sw_v3_length(at) > 0.0 ? ", at: [%g, %g, %g]}" : "}", at.x, at.y, at.z);
}

static void open_model(draft *d)
{
    put(d, "  m%d: {shapes: [", d->model_count);
}

/* Opens the model too, as the file's part must be written first. */
static void open_mesh(draft *d, const char *key, const char *form, sw_v3 size)
{
    say(d, "#file {name: m%d.obj, form: %s, size: [%g, %g, %g], cells: $(2|3|5)}", d->model_count,
        form, size.x, size.y, size.z);
    open_model(d);
    put(d, "{%s: m%d.obj}", key, d->model_count);
}

static void close_model(draft *d)
{
    say(d, "$(0.3?, friction: $(0|$(0 1.5)))$(0.3?, restitution: $(1|$(0 1)|$(0 1)))"
           "$(0.05?, layers: 1, mask: {except: [1]})$(0.1?, least_impulse: $(1~1000))}");
}

static void put_prop_shapes(draft *d, sw_v3 *size)
{
    const sw_v3 s = *size, half = sw_v3_scale(s, 0.5);
    const int kind = pick(d, 12);
    if (kind == 0) {
        open_mesh(d, "$(mesh|mesh|convex_around)", "$(hull|trough)", s);
        return;
    }
    open_model(d);
    if (kind < 3) {
        put(d, "{sphere: %g}", half.x);
        *size = (sw_v3){s.x, s.x, s.x};
    } else if (kind < 6) {
        *size = (sw_v3){s.x, kind == 3 ? s.x + s.y : s.y, s.x};
        put(d, "{%s: {radius: %g, height: %g}}", kind == 3 ? "capsule" : "cylinder", half.x,
            size->y);
    } else if (kind == 6) {
        put(d, "{convex: [[%g, %g, %g], [%g, %g, %g], [0, %g, %g], [$(%g %g), %g, $(%g %g)]]}",
            -half.x, -half.y, -half.z, half.x, -half.y, -half.z, -half.y, half.z, -half.x, half.x,
            half.y, -half.z, half.z);
    } else {
        put_box(d, s, (sw_v3){0});
    }
    if (chance(d, 0.15)) {
        put(d,
            ", {$(box: $(%g %g)|sphere: $(%g %g)), at: [$(0 %g), $(0 %g), 0]"
            "$(0.5?, rotation: " ANY_ROTATION ")$(0.2?, $(buoyant: false|sensor: true))}",
            0.3 * s.x, s.x, 0.2 * s.x, half.x, s.x, half.y);
    }
}

static void draft_prop(draft *d, draft_model *model)
{
    const double scale = chance(d, 0.15) ? scaled(d, 0.2, 3.0) : 1.0;
    model->size = lengths(d, sw_v3_scale((sw_v3){0.3, 0.1, 0.2}, scale),
                          sw_v3_scale((sw_v3){2.5, 1.5, 1.5}, scale));
    put_prop_shapes(d, &model->size);
    const double density = chance(d, 0.7) ? between(d, 0.2, 1.2) : scaled(d, 0.01, 8.0);
    model->mass = 700.0 * density * model->size.x * model->size.y * model->size.z;
    model->deck = model->size.y / 2.0;
    put(d, "], $(density: %.3g|mass: %.3g)", density, model->mass);
    put(d, "$(0.25?, $(pontoon_preset: raft|pontoon_preset: sphere|float: column|float: none))"
           "$(0.1?, damping: $(0|0.3|2))$(0.1?, drag: $(0.3~3))");
}

static void put_gear(draft *d, draft_model *model)
{
    const sw_v3 half = sw_v3_scale(model->size, 0.5);
    model->has_channels = chance(d, 0.6);
    const double with_channel = model->has_channels ? 0.5 : 0.0;
    if (model->has_channels) {
        put(d,
            ", channels: [{name: main$(%g?, start: 1)}, {name: pod, kind: angle}, "
            "{name: fire, kind: button}]",
            d->calm ? 0.0 : 0.7);
    }
    if (chance(d, 0.8)) {
        put(d,
            ", propellers: [{at: [%g, %g, 0], $(thrust: $(%g~%g)|power: $(%g~%g))"
            "$(0.5?, spool: $(0.2~3))",
            -half.x, -half.y, 0.3 * model->mass, 6.0 * model->mass, model->mass,
            40.0 * model->mass);
        put(d, chance(d, with_channel) ? ", steer_control: pod$(0.5?, steer_time: 2)}]"
                                       : "$(0.5?, steer: 30)}]");
    }
    put(d,
        "$(0.6?, foils: [{at: [%g, %g, 0], area: $(0.1~1), steer: 35$(0.5?, steer_time: 1)}"
        "$(0.3?, {at: [0, %g, 0], area: $(0.3~3)$(0.3?, normal: [0.1, 1, 0])})])",
        -half.x - 0.3, -half.y, -half.y - 0.5);
    put(d,
        "$(0.3?, sails: [{at: [0, $(2 4), 0], area: $(5~40)"
        "$(%g?, hoist: {control: main, time: 2})}])",
        with_channel);
    put(d, "$(0.15?, bilge_keels: {length: %g, height: 0.05})", half.x);
}

static void put_interior(draft *d, const char *name, sw_v3 min, sw_v3 max, double share_open)
{
    put(d, "{name: %s, min: [%g, %g, %g], max: [%g, %g, %g]$(%g?, open: true)$(0.3?, fill: $(0 1))",
        name, min.x, min.y, min.z, max.x, max.y, max.z, share_open);
    put(d, "$(0.6?, holes: [{at: [%g, %g, 0], area: $(0.01~0.5)}])", (min.x + max.x) / 2.0, min.y);
    put(d, "$(0.3?, pumps: [{rate: $(0.05~2)}])$(0.2?, ballast: {rate: $(0.1~3)})}");
}

/* A floor and four walls, which float as one closed box. */
static void put_open_hold(draft *d, draft_model *model)
{
    const double wall = length(d, 0.05, 0.3);
    const sw_v3 s = model->size, half = sw_v3_scale(s, 0.5);
    const sw_v3 inner = sw_v3_sub(half, (sw_v3){wall, wall, wall});
    open_model(d);
    put_box(d, (sw_v3){s.x, wall, s.z}, (sw_v3){0, wall / 2.0 - half.y, 0});
    for (int side = -1; side <= 1; side += 2) {
        put(d, ", ");
        put_box(d, (sw_v3){wall, s.y, s.z}, (sw_v3){side * (half.x - wall / 2.0), 0, 0});
        put(d, ", ");
        put_box(d, (sw_v3){s.x, s.y, wall}, (sw_v3){0, 0, side * (half.z - wall / 2.0)});
    }
    put(d, "], hull: {box: [%g, %g, %g]}, interiors: [", s.x, s.y, s.z);
    put_interior(d, "aft", sw_v3_negate(inner), (sw_v3){inner.x, half.y, inner.z}, 0.6);
    put(d, "]");
    model->deck = -inner.y;
    model->has_interior = true;
}

static void put_decked_hull(draft *d, draft_model *model)
{
    const sw_v3 s = model->size, half = sw_v3_scale(s, 0.5);
    const int kind = pick(d, 6);
    model->deck = kind == 0 ? -0.1 * s.y : half.y;
    if (kind < 3) {
        open_mesh(d, kind == 2 ? "convex_around" : "mesh", kind == 0 ? "trough" : "hull", s);
    } else {
        open_model(d);
        put_box(d, s, (sw_v3){0});
    }
    put(d, "$(0.2?, {box: [1, 1, 1], at: [%g, %g, 0]})", 0.6 - half.x, half.y + 0.5);
    put(d, "$(0.15?, {cylinder: {radius: 0.06, height: 4}, at: [%g, %g, 0], buoyant: false})]",
        0.5 * half.x, half.y + 2.0);
    model->has_interior = chance(d, 0.6);
    if (model->has_interior) {
        put(d, ", interiors: [");
        put_interior(d, "aft", sw_v3_scale(half, -0.9), (sw_v3){0, half.y, 0.9 * half.z}, 0.15);
        put(d, ", ");
        put_interior(d, "fore", (sw_v3){0.1, -0.9 * half.y, -0.8 * half.z}, sw_v3_scale(half, 0.8),
                     0.0);
        put(d, "]");
    }
}

static void put_ladder(draft *d, sw_v3 size)
{
    put(d, "$(0.4?, ladders: [{bottom: [0, %g, %g], top: [0, %g, %g], side: [0, 0, 1]}])",
        -size.y / 2.0, size.z / 2.0, size.y / 2.0, size.z / 2.0);
}

static void draft_ship(draft *d, draft_model *model)
{
    const sw_v3 s = model->size = lengths(d, (sw_v3){4, 1, 2}, (sw_v3){16, 2.5, 6});
    model->mass = round(between(d, 60.0, 400.0) * s.x * s.y * s.z);
    (chance(d, 0.3) ? put_open_hold : put_decked_hull)(d, model);
    put(d, ", mass: %g$(0.4?, center_of_mass: [0, $(%g 0), 0])", model->mass, -0.4 * s.y);
    put_gear(d, model);
    put_ladder(d, s);
}

static void draft_person(draft *d, draft_model *model)
{
    *model = (draft_model){PERSON, {0.6, 1.8, 0.6}, 80.0, 0.9, .has_channels = chance(d, 0.5)};
    open_model(d);
    put(d, "{capsule: {radius: $(0.2 0.35), height: 1.8}}], mass: $(50 120)%s, swimmer: {%s",
        model->has_channels ? ", channels: [{name: main}, {name: pod, kind: angle}, "
                              "{name: fire, kind: button}]"
                            : "",
        model->has_channels ? "facing: pod, jump: fire, " : "");
    put(d, "run_speed: $(4 10)$(0.1?, walks: false)$(0.3?, jump_height: $(0.3 2))"
           "$(0.2?, step_height: $(0.1 0.6))$(0.2?, push: $(100~3000))}");
}

static void draft_scenery(draft *d, draft_model *model)
{
    const int kind = pick(d, 7);
    model->size = kind == 0 ? lengths(d, (sw_v3){0.02, 4, 8}, (sw_v3){0.3, 10, 24})
                            : lengths(d, (sw_v3){4, kind == 1 ? 0.05 : 1.0, 4}, (sw_v3){20, 5, 14});
    model->mass = 500.0 * model->size.x * model->size.y * model->size.z;
    model->deck = model->size.y / 2.0;
    if (kind >= 5) {
        open_mesh(d, "mesh", "$(bowl|stairs|trough)", model->size);
    } else {
        open_model(d);
        put_box(d, model->size, (sw_v3){0});
    }
    put(d, "$(0.2?, {box: 3, at: [0, %g, 0], sensor: true})], density: 0.5", model->deck + 1.5);
    put_ladder(d, model->size);
}

void draft_models(draft *d)
{
    static void (*const drafts[FAMILY_COUNT])(draft *, draft_model *) = {
        draft_prop, draft_ship, draft_person, draft_scenery};
    static const double chances[FAMILY_COUNT][3] = {
        {1.0, 0.7, 0.4}, {0.75, 0.2, 0.0}, {0.55, 0.0, 0.0}, {0.55, 0.2, 0.0}};
    say(d, "models:");
    for (int family = 0; family < FAMILY_COUNT; family++) {
        const double rarity = d->calm && family == PERSON ? 0.4 : 1.0;
        for (int i = 0; i < 3 && chance(d, rarity * chances[family][i]); i++) {
            d->models[d->model_count].family = (model_family)family;
            drafts[family](d, &d->models[d->model_count]);
            close_model(d);
            d->model_count++;
        }
    }
}
