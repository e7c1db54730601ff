/* Moving the capsule: in substeps too short to pass through anything, each of which ends clear of
 * every surface or is not taken.
 *
 * On foot the capsule rests on the highest *floor*, which is any surface that it could step onto.
 * The rest are walls, and push it only sideways. A seam is never higher than the floors that it
 * joins, so nothing catches on it. */
#include "kernel/person/walk.h"
#include "kernel/random.h"
#include "kernel/water/probe.h"

#define SLOP 1.0e-4       /* metres of overlap that count as none */
#define CLOSE 0.01        /* metres within which a touch lasts */
#define STRIDE 0.5        /* of the radius: the longest substep */
#define MOST_PUSH 0.75    /* of the radius: how far walls may move it in one */
#define PARTING_SPEED 3.0 /* m/s at which it leaves what it is stuck in */
#define LEAST_LEAN 0.05   /* the level part of a normal that can still push sideways */

enum { MOST_SUBSTEPS = 512, MOST_PUSHES = 10 };

static bool stands(const sw_walk *walk)
{
    return walk->person->footing == SW_FOOTING_GROUND;
}

/* Two people each take half of the gap between them, so neither waits for the other's step. */
static void add_person(sw_walk *walk, int owner, double left)
{
    const sw_near_body *other = &walk->near[owner];
    const sw_v3 foot = sw_v3_along(other->capsule.foot, other->shift, -left);
    const sw_v3 head = {foot.x, foot.y + other->capsule.length, foot.z};
    const sw_body_id self = walk->around->self, id = other->obstacle->id;
    sw_random random = {self ^ id};
    const double turns = (double)(sw_random_next(&random) >> 48) / 65536.0 + (self < id ? 0.5 : 0);
    const sw_v3 apart = sw_level_part(sw_v3_sub(walk->surfaces.capsule.foot, foot));
    sw_surfaces_add(&walk->surfaces, &(sw_surface){.corners = {foot, head, head},
                                                   .normal = sw_v3_dot(apart, apart) > SLOP * SLOP
                                                                 ? sw_v3_unit(apart)
                                                                 : (sw_v3){sw_cos_turns(turns), 0.0,
                                                                           sw_sin_turns(turns)},
                                                   .radius = other->capsule.radius,
                                                   .owner = owner,
                                                   .slippery = true});
}

static void gather(sw_walk *walk, sw_upright capsule, double left, double beside, double below,
                   double above)
{
    sw_surfaces *set = &walk->surfaces;
    sw_surfaces_begin(set, capsule, beside, below, above);
    for (int i = 0; i < walk->near_count; i++) {
        const sw_near_body *body = &walk->near[i];
        if (body->obstacle->person) {
            add_person(walk, i, left);
        } else {
            sw_transform then = body->transform;
            then.origin = sw_v3_along(then.origin, body->shift, -left);
            sw_surfaces_add_model(set, body->obstacle->model, &then, i);
        }
    }
    const double middle[3] = {capsule.foot.x, capsule.foot.y + 0.5 * capsule.length,
                              capsule.foot.z};
    const sw_water *water = walk->step->water;
    sw_surfaces_add_ground(set, walk->around->terrain,
                           sw_water_states_a_bed(water)
                               ? sw_water_bed_under(water, walk->step->tick, middle)
                               : -INFINITY);
}

void sw_walk_gather(sw_walk *walk, sw_upright capsule, double left, double below, double above)
{
    gather(walk, capsule, left, MOST_PUSH * capsule.radius + CLOSE, below, above);
}

/* The edge of a face that one can stand on is as good as the face. */
static bool is_firm(const sw_walk *walk, const sw_surface *surface, sw_v3 normal)
{
    return !surface->slippery && normal.y > 0.0 &&
           (normal.y >= walk->firm ||
            (surface->radius == 0.0 && fabs(surface->normal.y) >= walk->firm));
}

/* Such as a bevel on a kerb. */
static bool is_narrow(const sw_surface *triangle, double width)
{
    const sw_v3 *c = triangle->corners;
    const double longest = sw_max(sw_max(sw_v3_distance(c[0], c[1]), sw_v3_distance(c[1], c[2])),
                                  sw_v3_distance(c[2], c[0]));
    return sw_v3_length(sw_triangle_cross(c)) <= width * longest;
}

/* One try at a substep. */
typedef struct attempt {
    sw_upright capsule;
    sw_v3 start;
    double climb; /* the most that a firm slope rises over the substep */
    double pushed;
    int count;
    struct push {
        const sw_surface *surface;
        sw_gap gap;
        sw_v3 normal; /* along which it pushed */
    } pushes[MOST_PUSHES];
    const sw_surface *floor; /* or NULL */
    sw_rest rest;
} attempt;

static bool is_floor(const sw_walk *walk, const attempt *try, const sw_surface *surface,
                     const sw_rest *rest)
{
    const double step = walk->traits->step_height + SLOP;
    const double rise = rest->y - try->start.y, height = rest->point.y - walk->level;
    if (surface->slippery || surface->allowed > 0.0) {
        return false;
    }
    if (rest->normal.y >= walk->firm && rise <= try->climb) {
        return true;
    }
    if (is_firm(walk, surface, rest->normal)) {
        return height <= step + (rest->on_face ? try->climb : 0.0);
    }
    return fabs(height) <= step &&
           (!rest->on_face || (rest->normal.y > 0.25 && is_narrow(surface, step)));
}

static double lowest_floor(const sw_walk *walk, const attempt *try)
{
    return try->start.y - walk->traits->step_height - try->climb;
}

static void find_floor(const sw_walk *walk, attempt *try)
{
    double lowest = lowest_floor(walk, try);
    try->floor = NULL;
    SW_EACH (const sw_surface, surface, walk->surfaces.at, walk->surfaces.count) {
        sw_rest rest;
        if (!sw_surface_rest(surface, try->capsule, lowest, &rest) ||
            !is_floor(walk, try, surface, &rest)) {
            continue;
        }
        /* Of two that meet in an edge, the firm one counts. */
        const bool firm = is_firm(walk, surface, rest.normal);
        if (!try->floor || firm || rest.y > try->rest.y + 1.0e-7) {
            try->floor = surface;
            try->rest = rest;
            lowest = rest.y + (firm && rest.on_face ? 1.0e-7 : -1.0e-7);
        }
    }
}

static bool find_deepest(const sw_walk *walk, const attempt *try, bool on_foot, struct push *push)
{
    double deepest = -SLOP;
    push->surface = NULL;
    SW_EACH (const sw_surface, surface, walk->surfaces.at, walk->surfaces.count) {
        sw_gap gap;
        sw_rest rest;
        if (sw_surface_gap(surface, try->capsule, deepest - surface->allowed, &gap) &&
            !(on_foot && sw_surface_rest(surface, try->capsule, -INFINITY, &rest) &&
              is_floor(walk, try, surface, &rest))) {
            deepest = gap.gap += surface->allowed;
            *push = (struct push){surface, gap, gap.normal};
        }
    }
    return push->surface != NULL;
}

/* In a corner it keeps along the last surface, or the two would hand it to and fro. */
static bool push_out(attempt *try, struct push push, bool on_foot)
{
    sw_v3 way = on_foot ? sw_level_part(push.normal) : push.normal;
    if (try->count == MOST_PUSHES || sw_v3_length(way) < LEAST_LEAN) {
        return false;
    }
    push.normal = way = sw_v3_unit(way);
    if (try->count > 0) {
        const sw_v3 last = try->pushes[try->count - 1].normal;
        way = sw_v3_along(way, last, -sw_min(sw_v3_dot(way, last), 0.0));
    }
    const double rate = sw_v3_dot(way, push.gap.normal);
    if (rate < 1.0e-4) {
        return false;
    }
    try->capsule.foot = sw_v3_along(try->capsule.foot, way, -push.gap.gap / rate);
    try->pushed -= sw_v3_length(way) * push.gap.gap / rate;
    try->pushes[try->count++] = push;
    return try->pushed <= MOST_PUSH * try->capsule.radius;
}

/* False if there is no clear place near where it has been put. */
static bool resolve(const sw_walk *walk, attempt *try, bool on_foot)
{
    bool seated = false;
    for (int round = 0; round < 2 * MOST_PUSHES; round++) {
        struct push push = {0};
        if (find_deepest(walk, try, on_foot, &push)) {
            if (!push_out(try, push, on_foot)) {
                return false;
            }
            seated = false;
            continue;
        }
        if (!on_foot || seated) {
            return true;
        }
        find_floor(walk, try);
        const double y = try->floor ? try->rest.y : try->start.y;
        const bool level = fabs(y - try->capsule.foot.y) < 0.1 * SLOP;
        try->capsule.foot.y = y;
        if (level) {
            return true;
        }
        seated = true;
    }
    return false;
}

static sw_body_id owner_id(const sw_walk *walk, int owner)
{
    return owner == SW_GROUND_OWNER ? 0 : walk->near[owner].obstacle->id;
}

static sw_person_touch *find_touch(const sw_walk *walk, int owner)
{
    SW_EACH (sw_person_touch, touch, walk->touches->at, walk->touches->count) {
        if (touch->other == owner_id(walk, owner)) {
            return touch;
        }
    }
    return NULL;
}

/* `borne` is the change of velocity that it gives besides stopping the approach. */
static void note_touch(sw_walk *walk, int owner, sw_v3 point, sw_v3 normal, double speed,
                       double borne)
{
    if (!walk->touches) {
        return;
    }
    const double impulse = sw_body_mass(walk->job->model, walk->job->from) * (speed + borne);
    sw_person_touch *touch = find_touch(walk, owner);
    if (!touch && walk->touches->count < SW_MAX_PERSON_TOUCHES) {
        touch = &walk->touches->at[walk->touches->count++];
        touch->impulse = -1.0;
    }
    if (touch && impulse > touch->impulse) {
        *touch = (sw_person_touch){owner_id(walk, owner), point, normal, speed, impulse};
    }
}

/* Takes from a velocity what goes into the surfaces that pushed. `carried` is left out of it. */
static sw_v3 clip(const sw_walk *walk, const attempt *try, sw_v3 velocity, sw_v3 carried)
{
    for (int i = 0; i < try->count; i++) {
        const sw_v3 normal = try->pushes[i].normal;
        const sw_v3 its = sw_owner_velocity(walk, try->pushes[i].surface->owner);
        const double into = sw_v3_dot(sw_v3_sub(sw_v3_sub(its, carried), velocity), normal);
        if (into <= 0.0) {
            continue;
        }
        /* In a corner it goes along the crease, unless closing jaws would then shoot it out. */
        const sw_v3 last = i > 0 ? try->pushes[i - 1].normal : normal;
        const sw_v3 way = sw_v3_along(normal, last, -sw_min(sw_v3_dot(normal, last), 0.0));
        const sw_v3 cornered = sw_v3_along(velocity, way, into / sw_max(sw_v3_dot(way, way), 1e-6));
        const sw_v3 base = sw_v3_sub(its, carried);
        velocity = sw_v3_distance(cornered, base) <= sw_v3_distance(velocity, base)
                       ? cornered
                       : sw_v3_along(velocity, normal, into);
    }
    return velocity;
}

static void stand_on(sw_walk *walk, const sw_surface *surface, sw_v3 point, sw_v3 normal,
                     double speed)
{
    walk->person->footing = SW_FOOTING_GROUND;
    walk->holder = surface->owner;
    if (is_firm(walk, surface, normal)) {
        walk->level = point.y;
    }
    const sw_v3 over =
        sw_level_part(sw_v3_sub(walk->velocity, sw_owner_velocity(walk, walk->holder)));
    const sw_v3 face = surface->radius == 0.0 ? surface->normal : normal;
    walk->grade = fabs(face.y) >= walk->firm ? -sw_v3_dot(sw_v3_unit(over), face) / face.y : 0.0;
    note_touch(walk, surface->owner, point, normal, speed,
               walk->step->settings->gravity * walk->dt);
}

/* It lands on what it comes down on, and not on an edge that it only grazes. */
static void land(sw_walk *walk, const attempt *try)
{
    for (int i = 0; i < try->count; i++) {
        const struct push *push = &try->pushes[i];
        const sw_v3 over = sw_v3_sub(walk->velocity, sw_owner_velocity(walk, push->surface->owner));
        if (is_firm(walk, push->surface, push->normal) &&
            (push->normal.y >= walk->firm || (push->normal.y > 0.5 && over.y <= 0.0)) &&
            sw_v3_dot(over, push->normal) <= 0.0) {
            walk->landing = push->surface->owner == walk->holder ? sw_max(-over.y, 0.0) : 0.0;
            stand_on(walk, push->surface, push->gap.point, push->normal,
                     -sw_v3_dot(over, push->normal));
            return;
        }
    }
}

static void accept(sw_walk *walk, const attempt *try, bool on_foot)
{
    walk->capsule = try->capsule;
    walk->blocked |= try->count > 0;
    for (int i = 0; i < try->count; i++) {
        const struct push *push = &try->pushes[i];
        const int owner = push->surface->owner;
        const sw_v3 closing = sw_v3_sub(sw_owner_velocity(walk, owner), walk->velocity);
        note_touch(walk, owner, push->gap.point, push->gap.normal,
                   sw_max(sw_v3_dot(closing, push->gap.normal), 0.0), 0.0);
    }
    if (!on_foot && walk->may_land) {
        land(walk, try);
    }
    if (on_foot || !stands(walk)) {
        walk->velocity = clip(walk, try, walk->velocity, (sw_v3){0});
        walk->travel = clip(walk, try, walk->travel, sw_v3_scale(walk->carry, 1.0 / walk->dt));
    }
    if (on_foot && try->floor) {
        stand_on(walk, try->floor, try->rest.point, try->rest.normal, 0.0);
    } else if (on_foot) {
        walk->person->footing = SW_FOOTING_NONE;
        walk->person->grace = SW_JUMP_WAIT;
    }
}

/* Lets it overlap each surface as much as it already does. Gives the way out of the deepest. */
static sw_v3 allow_overlaps(sw_walk *walk, double most)
{
    sw_surfaces *set = &walk->surfaces;
    sw_v3 way = {0};
    double deepest = 0.0;
    SW_EACH (sw_surface, surface, set->at, set->count) {
        sw_gap gap;
        if (!sw_surface_gap(surface, walk->capsule, -SLOP, &gap)) {
            continue;
        }
        surface->allowed = -gap.gap;
        if (surface->allowed > deepest) {
            deepest = surface->allowed;
            way = sw_v3_scale(gap.normal, sw_min(deepest, most));
            /* What comes down on its head squeezes it out sideways. */
            if (stands(walk) && gap.normal.y < -0.9 && surface->owner != walk->holder &&
                surface->owner != SW_GROUND_OWNER) {
                const sw_v3 middle = walk->near[surface->owner].transform.origin;
                way = sw_v3_scale(sw_v3_unit(sw_level_part(sw_v3_sub(gap.point, middle))), most);
            }
        }
    }
    return way;
}

/* `leeway` is how far from that way it may end, as far as the surfaces at hand can tell. */
static bool try_way(sw_walk *walk, sw_v3 way, bool on_foot, double leeway)
{
    attempt try;
    try.capsule = walk->capsule;
    try.start = walk->capsule.foot;
    try.capsule.foot = sw_v3_add(try.start, on_foot ? sw_level_part(way) : way);
    try.climb = walk->slope * sw_v3_length(sw_level_part(way)) + 0.05 * try.capsule.radius;
    try.pushed = 0.0;
    try.count = 0;
    try.floor = NULL;
    const bool clear =
        resolve(walk, &try, on_foot) && try.pushed <= leeway &&
        (!on_foot || isinf(leeway) || (try.floor && fabs(try.rest.y - try.start.y) <= leeway));
    if (clear) {
        accept(walk, &try, on_foot);
    }
    return clear;
}

static void halt(sw_walk *walk)
{
    walk->velocity = sw_owner_velocity(walk, walk->holder);
    walk->travel = sw_v3_along(walk->velocity, walk->carry, -1.0 / walk->dt);
    walk->blocked = true;
}

static void take_substep(sw_walk *walk, double share, double left)
{
    const sw_surfaces *set = &walk->surfaces;
    const sw_v3 way = sw_v3_scale(walk->travel, share * walk->dt);
    const double stride = sw_v3_length(way), r = walk->capsule.radius;
    const double leeway =
        stands(walk) ? walk->traits->step_height + walk->slope * stride : MOST_PUSH * r;
    sw_upright there = walk->capsule;
    there.foot = sw_v3_add(there.foot, stands(walk) ? sw_level_part(way) : way);
    /* Most substeps end close to where they were aimed, and need far fewer surfaces. */
    const double little = stride + CLOSE;
    gather(walk, there, left, little + CLOSE, little + CLOSE, little + CLOSE);
    if (set->buried == 0.0 && try_way(walk, way, stands(walk), little)) {
        return;
    }
    sw_walk_gather(walk, there, left, leeway + 0.05 * r + CLOSE, leeway + 0.05 * r + CLOSE);
    if (set->buried == 0.0 && try_way(walk, way, stands(walk), INFINITY)) {
        return;
    }
    const double most = sw_min(PARTING_SPEED * share * walk->dt, STRIDE * r);
    sw_v3 out = allow_overlaps(walk, most);
    out = set->buried > 0.0 ? sw_v3_scale(set->exit, sw_min(set->buried, most)) : out;
    const bool lifted = out.y > 0.5 * sw_v3_length(out);
    if (lifted) {
        walk->person->footing = SW_FOOTING_NONE;
        halt(walk);
    }
    walk->blocked = true;
    const sw_v3 carried = lifted ? sw_v3_scale(walk->travel, share * walk->dt) : way;
    const sw_v3 both = sw_v3_add(carried, out);
    const double shorter = sw_min(1.0, sw_max(stride, most) / sw_max(sw_v3_length(both), SLOP));
    if (!try_way(walk, sw_v3_scale(both, shorter), stands(walk), INFINITY)) {
        halt(walk);
    }
}

/* Touches go on while the two are close. */
static void note_close_bodies(sw_walk *walk)
{
    SW_EACH (const sw_surface, surface, walk->surfaces.at, walk->surfaces.count) {
        sw_gap gap;
        if (!find_touch(walk, surface->owner) &&
            sw_surface_gap(surface, walk->capsule, CLOSE, &gap)) {
            note_touch(walk, surface->owner, gap.point, gap.normal, 0.0, 0.0);
        }
    }
}

void sw_walk_move(sw_walk *walk)
{
    double left = 1.0;
    for (int taken = 0; taken < MOST_SUBSTEPS && left > 0.0; taken++) {
        const sw_v3 way = sw_v3_scale(walk->travel, walk->dt);
        double longest = sw_v3_length(way);
        for (int i = 0; i < walk->near_count; i++) {
            longest = sw_max(longest, sw_v3_distance(way, walk->near[i].shift));
        }
        const double share = left / ceil(left * longest / (STRIDE * walk->capsule.radius) + 1e-9);
        left -= share;
        take_substep(walk, share, left);
    }
    walk->blocked |= left > 0.0;
    if (walk->touches) {
        note_close_bodies(walk);
    }
}
