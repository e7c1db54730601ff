#include "kernel/body/way.h"

#include "kernel/body/fluid.h"
#include "kernel/dmath.h"

/* Froude numbers between which a hull's travel outgrows the surge that waves give it. */
#define TRAVEL_BEGINS 0.15
#define TRAVEL_FULLY 0.28

/* Between which a flat hull climbs onto the plane. */
#define PLANING_BEGINS 0.45
#define PLANING_FULLY 0.85

/* And between which any hull climbs its bow wave. */
#define HUMP_BEGINS 0.35
#define HUMP_FULLY 0.55

/* Water piles up under a V by pi / 2 (Wagner, 1932), and its spray wets half as much again
 * (Savitsky et al., 2007). */
#define SPRAY 0.85

/* Cosines of the tilts between which a hull stops being upright: 35 and 60 degrees. */
#define UPRIGHT 0.82
#define OVERTURNED 0.5

static double smooth_step(double value, double low, double high)
{
    return sw_ease((value - low) / (high - low));
}

/* The fall of pressure towards a dry transom is Garme's (2005). */
sw_way sw_way_of(const sw_lines *lines, sw_v3 motion, sw_v3 spin, sw_v3 up, double remoteness,
                 double gravity)
{
    const sw_waterline *design = &lines->drafts[1];
    const double upright = smooth_step(sw_v3_dot(up, lines->up), OVERTURNED, UPRIGHT);
    const double speed = sw_v3_dot(motion, lines->ahead);
    const double per_gravity = 1.0 / sw_max(gravity, 1.0e-9);
    const double froude = fabs(speed) * sqrt(per_gravity / design->length);
    const double share = lines->slender * sw_max(upright, remoteness);
    const double fast = (1.0 - remoteness) * smooth_step(froude, PLANING_BEGINS, PLANING_FULLY);
    return (sw_way){.motion = motion,
                    .spin = spin,
                    .share = share,
                    .adrift = 1.0 - smooth_step(froude, TRAVEL_BEGINS, TRAVEL_FULLY),
                    .strips = 1.0 - fast,
                    .speed = speed,
                    .remoteness = remoteness,
                    .planing = lines->slender * upright * lines->flatness * fast,
                    .transom = design->tail[speed < 0.0],
                    .relief = 0.075 * fabs(speed) * sqrt(lines->beam * per_gravity)};
}

/* It lies behind the middle of the stern, above the keel, and is gone once the transom runs dry. */
double sw_way_wake(const sw_lines *lines, sw_v3 point, sw_v3 motion, double gravity)
{
    const sw_waterline *design = &lines->drafts[1];
    const double speed = sw_v3_dot(motion, lines->ahead);
    const double aft = (sw_v3_dot(point, lines->ahead) - design->tail[0]) / design->length;
    const double out = fabs(sw_v3_dot(point, sw_v3_cross(lines->ahead, lines->up)) - lines->offset);
    const double froude = speed / sqrt(sw_max(gravity, 1.0e-9) * design->length);
    return lines->wake * lines->slender * smooth_step(aft, 0.3, 0.1) *
           smooth_step(out / lines->beam, 0.4, 0.1) *
           smooth_step((sw_v3_dot(point, lines->up) - lines->keel) / lines->draft, 0.0, 0.25) *
           smooth_step(froude, PLANING_FULLY, PLANING_BEGINS) * (speed > 0.0);
}

/* The two drafts that a hull lies between. Above the lightest, its forces shrink with its volume.
 */
typedef struct blend {
    const sw_waterline *drafts[2];
    double weights[2];
} blend;

static blend blend_for(const sw_lines *lines, double submerged)
{
    const sw_waterline *upper = &lines->drafts[1];
    while (upper < &lines->drafts[SW_LINES_DRAFTS - 1] && upper->share < submerged) {
        upper++;
    }
    const sw_waterline *lower = upper - 1;
    const double share =
        sw_clamp((submerged - lower->share) / (upper->share - lower->share + 1.0e-12), 0.0, 1.0);
    return (blend){{lower, upper}, {1.0 - share, share}};
}

#define BLENDED(b, member)                                                                         \
    ((b)->weights[0] * (b)->drafts[0]->member + (b)->weights[1] * (b)->drafts[1]->member)

/* Past the table, the waves' resistance stays as it is. */
static double wave_drag(const blend *b, double froude)
{
    int upper = 0;
    while (upper < SW_LINES_SPEEDS - 1 && sw_lines_froude[upper] < froude) {
        upper++;
    }
    const double ratio = froude / sw_lines_froude[upper];
    if (upper == 0 || ratio > 1.0) {
        return BLENDED(b, wave_drag[upper]) * (ratio > 1.0 ? 1.0 / (ratio * ratio) : ratio * ratio);
    }
    const double share = (froude - sw_lines_froude[upper - 1]) /
                         (sw_lines_froude[upper] - sw_lines_froude[upper - 1]);
    return (1.0 - share) * BLENDED(b, wave_drag[upper - 1]) + share * BLENDED(b, wave_drag[upper]);
}

typedef struct force_sum {
    const sw_model *model;
    const sw_lines *lines;
    const sw_way *way;
    const sw_afloat *afloat;
    blend at;
    int end;      /* 0 going ahead, 1 astern */
    double scale; /* from a volume times a speed to an impulse over a step, each second */
    sw_v3 starboard;
    sw_part_force *forces;
    size_t count;
} force_sum;

static void add(force_sum *r, sw_force_kind kind, sw_v3 direction, sw_v3 lever, double impulse,
                double inertia)
{
    sw_part_force *out = &r->forces[r->count++];
    *out = (sw_part_force){.kind = kind, .impulse = (float)impulse, .inertia = (float)inertia};
    sw_v3_storef(direction, out->direction);
    sw_v3_storef(lever, out->lever);
}

/* Resists the speed of a point of the centre plane, at the height of the centre of buoyancy. */
static void resist(force_sum *r, sw_force_kind kind, double along, sw_v3 direction, double inertia)
{
    const sw_v3 point = sw_v3_along(
        sw_v3_along(sw_v3_scale(r->lines->ahead, along), r->lines->up, BLENDED(&r->at, height)),
        r->starboard, r->lines->offset);
    const sw_v3 lever = sw_v3_cross(point, direction);
    const double speed = sw_v3_dot(r->way->motion, direction) + sw_v3_dot(r->way->spin, lever);
    add(r, kind, direction, lever, -inertia * speed, inertia);
}

/* The water behind a transom can fall no lower than the transom. Once a hull planes, its facets
 * give that loss of pressure, and the spray that takes the place of its waves. */
static void add_resistance(force_sum *r)
{
    const sw_way *way = r->way;
    const double speed = fabs(way->speed), gravity = r->afloat->gravity;
    const double suction = BLENDED(&r->at, base_drag[r->end]);
    const double dry =
        2.0 * gravity * BLENDED(&r->at, base_head[r->end]) / (speed * speed + 1.0e-12);
    const double base = suction + (1.0 - way->remoteness) * sw_min(dry - suction, 0.0);
    const double separation = (1.0 - way->planing) * (BLENDED(&r->at, blunt_drag[r->end]) + base);
    const double froude = speed / sqrt(sw_max(gravity, 1.0e-9) * BLENDED(&r->at, length));
    const double waves = (1.0 - way->planing) * (1.0 - way->remoteness) * wave_drag(&r->at, froude);
    const sw_traits *traits = &r->model->def->traits;
    const double per_area =
        0.5 * r->scale * sw_max(speed, SW_STIR * traits->damping) * traits->drag;
    const double middle = BLENDED(&r->at, middle);
    resist(r, SW_FORCE_DRAG, middle, r->lines->ahead, per_area * separation);
    resist(r, SW_FORCE_WAVE_MAKING, middle, r->lines->ahead, per_area * waves);
}

/* The water that a hull carries sideways is left behind at its tail, which lifts. */
static void add_lift(force_sum *r)
{
    const double per_mass = r->scale * fabs(r->way->speed);
    resist(r, SW_FORCE_LIFT, BLENDED(&r->at, tail[r->end]), r->starboard,
           per_mass * BLENDED(&r->at, tail_mass[r->end]));
    resist(r, SW_FORCE_LIFT, BLENDED(&r->at, middle), r->starboard,
           per_mass * (1.0 - r->way->planing) * BLENDED(&r->at, body_mass[r->end]));
}

static double moment_about(const sw_model *model, sw_v3 axis)
{
    return axis.x * axis.x * model->moments[0] + axis.y * axis.y * model->moments[1] +
           axis.z * axis.z * model->moments[2];
}

/* That water's momentum turns the hull across its course (Munk, 1924), and slows it as it turns.
 * The two do no work together, but a step of them would add a little energy, which a resistance
 * takes back. `carried` is that momentum times a step, along `across`, and `swung` is that water's
 * moment of inertia, likewise. Only a quarter of it is relied on. */
static void add_munk_moment(force_sum *r, sw_v3 across, double carried, double swung)
{
    const sw_v3 axis = sw_v3_cross(across, r->lines->ahead);
    const double turning = sw_v3_dot(r->way->spin, axis), speed = r->way->speed;
    /* The theory is for a hull that goes mostly along its length. */
    const double crossing = sw_v3_dot(r->way->motion, across);
    const double swinging = 0.25 * turning * BLENDED(&r->at, length);
    const double momentum = carried * speed * speed /
                            (speed * speed + crossing * crossing + swinging * swinging + 1.0e-12);
    const double mass = r->afloat->mass, gain = momentum * momentum;
    const double surge =
        gain / (mass * moment_about(r->model, axis) + 0.25 * swung / r->afloat->dt);
    const double per_mass = gain / mass;
    add(r, SW_FORCE_LIFT, r->lines->ahead, (sw_v3){0}, -momentum * turning - surge * speed, surge);
    add(r, SW_FORCE_LIFT, (sw_v3){0}, axis, momentum * speed - per_mass * turning, per_mass);
}

static void add_sideways_munk_moment(force_sum *r)
{
    const double sideways = sw_v3_dot(r->way->motion, r->starboard) -
                            sw_v3_dot(r->way->spin, r->lines->up) * BLENDED(&r->at, middle);
    add_munk_moment(
        r, r->starboard,
        r->scale * (1.0 - r->way->planing) * BLENDED(&r->at, side_mass[r->end]) * sideways, 0.0);
}

/* The same two, up and down, are the terms in speed of strip theory (Salvesen et al., 1970). */
static void add_strips(force_sum *r)
{
    const sw_way *way = r->way;
    const double stern = BLENDED(&r->at, tail[0]);
    const double spacing = (BLENDED(&r->at, tail[1]) - stern) / (SW_LINES_STRIPS - 1);
    const double heaving = sw_v3_dot(way->motion, r->lines->up);
    const double pitching = sw_v3_dot(way->spin, r->starboard);
    double momentum = 0.0, swung = 0.0;
    for (int i = 0; i < SW_LINES_STRIPS; i++) {
        const double along = stern + i * spacing;
        const double mass = way->strips * r->scale * BLENDED(&r->at, heave_masses[i]);
        const double speed = heaving + pitching * along - r->afloat->rises[i];
        const double strip = mass * spacing * (i == 0 || i == SW_LINES_STRIPS - 1 ? 0.5 : 1.0);
        const double arm = along - BLENDED(&r->at, middle);
        momentum += strip * speed;
        swung += strip * arm * arm;
        if (i == r->end * (SW_LINES_STRIPS - 1)) {
            const double inertia = mass * fabs(way->speed);
            add(r, SW_FORCE_LIFT, r->lines->up, sw_v3_scale(r->starboard, along), -inertia * speed,
                inertia);
        }
    }
    add_munk_moment(r, r->lines->up, momentum, swung);
}

/* A push in proportion to the hull's speed, with the drag that pays for any work that it does. */
static void push_by_speed(force_sum *r, sw_v3 direction, sw_v3 lever, double per_speed)
{
    const double yielding = sw_v3_dot(r->way->motion, direction) + sw_v3_dot(r->way->spin, lever);
    add(r, SW_FORCE_WAVE_MAKING,
        sw_v3_along(sw_v3_scale(direction, r->way->speed), r->lines->ahead, -yielding),
        sw_v3_scale(lever, r->way->speed), per_speed, 0.0);
}

/* A hull settles into the trough of its own wave, and past hull speed its stern is left there. */
static void add_squat(force_sum *r)
{
    const sw_way *way = r->way;
    const double scale = r->scale * (1.0 - way->remoteness), gravity = r->afloat->gravity;
    const double froude =
        fabs(way->speed) / sqrt(sw_max(gravity, 1.0e-9) * r->lines->drafts[1].length);
    push_by_speed(r, r->lines->up, (sw_v3){0}, -scale * way->strips * r->lines->squat * way->speed);
    if (froude > HUMP_BEGINS) {
        const double climb = smooth_step(froude, HUMP_BEGINS, HUMP_FULLY) * (1.0 - way->planing);
        push_by_speed(r, (sw_v3){0}, r->starboard,
                      scale * gravity * r->lines->hump_trim * climb / fabs(way->speed));
    }
}

/* A plate that swings to and fro has a drag coefficient of 2.4, and much more over a short swing
 * (Ikeda et al., 1978). The pressure that it raises on the hull about doubles its moment. */
static void add_bilge_keels(force_sum *r, const sw_bilge_keels *keels)
{
    const double radius = r->lines->bilge_radius;
    const double rolling = sw_v3_dot(r->way->spin, r->lines->ahead);
    const double speed =
        2.4 * fabs(rolling) * radius + 22.5 / SW_PI * keels->height * r->lines->roll_frequency;
    const double inertia = 2.0 * r->scale * keels->length * keels->height * speed * radius * radius;
    add(r, SW_FORCE_FOIL, (sw_v3){0}, r->lines->ahead, -inertia * rolling, inertia);
}

size_t sw_way_forces(const sw_model *model, const sw_way *way, const sw_afloat *afloat,
                     sw_skin *skin, sw_part_force forces[SW_MAX_WAY_FORCES])
{
    const sw_lines *lines = model->floats->lines;
    const double wet = sw_clamp(afloat->submerged / lines->drafts[0].share, 0.0, 1.0);
    force_sum r = {.model = model,
                   .lines = lines,
                   .way = way,
                   .afloat = afloat,
                   .at = blend_for(lines, afloat->submerged),
                   .end = way->speed < 0.0,
                   .scale = way->share * wet * afloat->density * afloat->dt,
                   .starboard = sw_v3_cross(lines->ahead, lines->up),
                   .forces = forces};
    /* The higher that a hull planes, the more of it the spray wets beyond its calm waterline. */
    const double spray = SPRAY * sw_max(1.0 - afloat->submerged / lines->drafts[1].share, 0.0);
    *skin = (sw_skin){BLENDED(&r.at, length),
                      way->share * (1.0 - way->planing) * BLENDED(&r.at, form_factor) +
                          way->planing * spray};
    add_resistance(&r);
    add_lift(&r);
    add_sideways_munk_moment(&r);
    add_strips(&r);
    add_squat(&r);
    if (model->def->traits.bilge_keels) {
        add_bilge_keels(&r, model->def->traits.bilge_keels);
    }
    return r.count;
}
