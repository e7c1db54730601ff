/* The bodies and joints, crowded so that they meet. */
#include "tests/sessions/generate/draft.h"

int pick_model(draft *d, model_family family)
{
    int chosen = pick(d, d->model_count);
    for (int i = 0, seen = 0; i < d->model_count; i++) {
        chosen = d->models[i].family == family && pick(d, ++seen) == 0 ? i : chosen;
    }
    return chosen;
}

int pick_body(draft *d, model_family family)
{
    int chosen = pick(d, d->body_count);
    for (int i = 0, seen = 0; i < d->body_count; i++) {
        const bool fits = d->models[d->bodies[i].model].family == family;
        chosen = fits && pick(d, ++seen) == 0 ? i : chosen;
    }
    return chosen;
}

static sw_v3 scatter(draft *d, sw_v3 at, double x, double z)
{
    at.x += between(d, -x, x);
    at.z += between(d, -z, z);
    return at;
}

/* On a water, or else on the ground. */
static sw_v3 open_place(draft *d)
{
    if (d->site_count > 0 && chance(d, 0.45)) {
        return scatter(d, d->sites[pick(d, d->site_count)], 4.0, 4.0);
    }
    sw_v3 at = scatter(d, (sw_v3){0}, ARENA, ARENA);
    const double ground = ground_at(d, at.x, at.z);
    at.y = d->has_terrain && !d->has_ocean ? ground : fmax(ground, 0.0);
    return at;
}

static sw_v3 place_on(draft *d, int body)
{
    const draft_model *model = &d->models[d->bodies[body].model];
    const sw_v3 at = scatter(d, d->bodies[body].at, 0.35 * model->size.x, 0.3 * model->size.z);
    return (sw_v3){at.x, at.y + model->deck, at.z};
}

sw_v3 pick_place(draft *d, int model)
{
    const int how = d->body_count > 0 ? pick(d, 10) : 0;
    sw_v3 at = how < 3   ? open_place(d)
               : how < 6 ? place_on(d, pick_body(d, SHIP))
               : how < 8 ? place_on(d, pick_body(d, SCENERY))
                         : place_on(d, d->body_count - 1);
    at.y += d->models[model].size.y / 2.0 + scaled(d, 0.02, 2.0);
    return at;
}

static void put_body(draft *d, int model, sw_v3 at)
{
    put(d, "model: m%d, name: b%d, at: ", model, d->body_count);
    put_place(d, at);
    d->bodies[d->body_count] = (draft_body){model, at};
    d->body_count += d->body_count + 1 < DRAFT_BODIES;
    if (d->has_regions && chance(d, 0.25)) {
        put(d, ", $(cohesion: crew|region: west|region: east)");
    }
}

static void put_shot(draft *d)
{
    const sw_v3 target = d->bodies[pick(d, d->body_count)].at;
    sw_v3 from = scatter(d, target, 15.0, 15.0);
    from.y += between(d, 1.0, 12.0);
    const sw_v3 velocity = sw_v3_scale(sw_v3_unit(sw_v3_sub(target, from)), scaled(d, 10.0, 150.0));
    put_body(d, pick_model(d, PROP), from);
    put(d, ", velocity: [%.1f, %.1f, %.1f]$(0.5?, spin: [$(-30 30), $(-30 30), $(-30 30)])",
        velocity.x, velocity.y, velocity.z);
}

void put_loose_body(draft *d)
{
    if (d->body_count > 0 && chance(d, 0.2)) {
        put_shot(d);
        return;
    }
    const int model = pick_model(d, chance(d, 0.3) ? PERSON : PROP);
    put_body(d, model, pick_place(d, model));
    if (d->models[model].family == PERSON) {
        put(d, "$(0.8?, controls: " ANY_CONTROLS ")");
    } else {
        put(d, "$(0.3?, rotation: " ANY_ROTATION ")$(0.3?, velocity: [$(-6 6), $(-6 3), $(-6 6)])"
               "$(0.15?, spin: [$(-8 8), $(-8 8), $(-8 8)])$(0.04?, gravity_scale: $(-1 3))");
    }
}

static void draft_large_body(draft *d, int model)
{
    const bool ship = d->models[model].family == SHIP;
    sw_v3 at = open_place(d);
    at.y += d->models[model].size.y * (ship ? between(d, 0.2, 0.7) : between(d, -0.3, 0.5));
    put(d, "- {");
    put_body(d, model, at);
    put(d, "$(0.4?, rotation: [$(0|0|$(-0.3 0.3)), $(-1 1), 0, 1])");
    if (ship) {
        put(d, "$(0.5?, velocity: [$(-8 8), 0, $(-4 4)])$(%g?, controls: " ANY_CONTROLS ")",
            d->calm ? 0.0 : 0.7);
    } else if (chance(d, d->calm ? 0.05 : 0.25)) {
        put(d, ", motion: kinematic, velocity: [$(-3 3), $(0|$(-1 1)), $(-3 3)]"
               "$(0.4?, spin: [0, $(-1 1), $(0|$(-0.5 0.5))])");
    } else {
        put(d, ", motion: static");
    }
    say(d, "$(0.2?, values: {health: 100})}");
}

void put_joint(draft *d)
{
    const int first = pick(d, d->body_count);
    const int second = chance(d, 0.6) ? (first + 1) % d->body_count : pick(d, d->body_count);
    const draft_model *model = &d->models[d->bodies[first].model];
    const double weight = 10.0 * model->mass;
    const bool to_world = first == second || chance(d, 0.15);
    const int kind = pick(d, 7);
    put(d, to_world ? "between: [b%d]" : "between: [b%d, b%d]", first, second);
    put(d, ", local_at: [$(%g %g), $(0 %g), 0]", -model->size.x / 2.0, model->size.x / 2.0,
        model->size.y / 2.0);
    if (kind < 3) {
        put(d, ", kind: rope, %s", to_world ? "to: " : "local_to: [0, $(0 0.3), 0]");
        if (to_world) {
            put_place(d, sw_v3_add(d->bodies[first].at, (sw_v3){1.0, between(d, -5.0, 5.0), 0.0}));
        }
        put(d, "$(0.2?, length: $(1~20))$(0.4?, stiffness: $(%g~%g))", weight, 1000.0 * weight);
    } else if (kind < 5) {
        put(d,
            ", kind: hinge, axis: [$(0|1), $(0|1), $(-1|1)]$(0.4?, limits: [$(-90 0), $(1 90)])"
            "$(0.3?, motor: {speed: $(0|$(-200 200)), torque: $(%g~%g)})",
            0.1 * weight, 30.0 * weight);
    } else {
        put(d, ", kind: $(fixed|ball)");
    }
    put(d, "$(0.3?, breaking_force: $(%g~%g))", weight, 100.0 * weight);
    d->joint_count++;
}

void draft_scene(draft *d)
{
    say(d, "bodies:");
    for (int model = d->model_count; model-- > 0;) {
        const model_family family = d->models[model].family;
        for (int count = 1 + chance(d, 0.25); count > 0 && (family == SHIP || family == SCENERY);
             count--) {
            draft_large_body(d, model);
        }
    }
    for (int count = 2 + pick(d, 8); count > 0; count--) {
        put(d, "- {");
        put_loose_body(d);
        say(d, "}");
    }
    say(d, "joints:");
    for (int count = chance(d, 0.6) ? 1 + pick(d, 4) : 0; count > 0; count--) {
        put(d, "- {");
        put_joint(d);
        say(d, "}");
    }
}
