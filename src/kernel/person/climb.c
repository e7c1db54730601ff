/* Ladders, and ledges by which a person leaves the water. */
#include "kernel/person/walk.h"

#define GRASP 0.3        /* metres from a capsule, within which it takes hold of a ladder */
#define HOLD 0.9         /* and keeps it, since a leaning hull may push it off */
#define INTENT 0.3       /* the least wish that counts */
#define HAUL_SECONDS 4.0 /* after which it gives up a ledge */
#define NEAR_LEDGE 1.25  /* radii ahead at which it looks for one */
#define FAR_LEDGE 2.25   /* and then, beyond a rounded edge */
#define ROOF 0.9         /* the downward part of a normal that it cannot rise past */

/* Where a person is on a ladder, in metres. */
typedef struct rung {
    sw_v3 up, out, across; /* in the world */
    double below_top;      /* its sole */
    double above_bottom;   /* its head */
    double away, aside;    /* its axis */
} rung;

/* Whichever end is higher is the top. */
static rung rung_of(const sw_walk *walk, const sw_near_body *body, const sw_ladder *ladder)
{
    const sw_upright *capsule = &walk->capsule;
    const sw_v3 one = sw_transform_to_world(&body->transform, sw_v3_loadf(ladder->bottom));
    const sw_v3 other = sw_transform_to_world(&body->transform, sw_v3_loadf(ladder->top));
    const sw_v3 bottom = one.y <= other.y ? one : other, top = one.y <= other.y ? other : one;
    const sw_v3 side = sw_transform_rotate(&body->transform, sw_v3_loadf(ladder->side));
    const sw_v3 foot = sw_v3_sub(sw_v3_add(capsule->foot, body->shift), bottom);
    rung at = {.up = sw_v3_unit(sw_v3_sub(top, bottom))};
    at.across = sw_v3_unit(sw_v3_cross(at.up, side));
    at.out = sw_v3_cross(at.across, at.up);
    const double along = sw_v3_dot(foot, at.up);
    at.below_top = sw_v3_distance(top, bottom) - along + capsule->radius;
    at.above_bottom = along + capsule->length + capsule->radius;
    at.away = sw_v3_dot(foot, at.out);
    at.aside = sw_v3_dot(foot, at.across);
    return at;
}

static bool is_within_reach(const sw_walk *walk, const sw_ladder *ladder, const rung *at,
                            bool holding)
{
    const double r = walk->capsule.radius;
    return at->up.y > 0.3 && at->above_bottom > 0.0 &&
           at->below_top > (holding ? -2.0 * r - walk->traits->step_height : 0.0) &&
           fabs(at->aside) < 0.5 * ladder->width + (holding ? r : 0.5 * r) &&
           at->away < r + (holding ? HOLD : GRASP) && at->away > (holding ? -2.0 * r : 0.5 * r);
}

/* From -1 to 1. Walking at a ladder climbs it too. */
static double climb_wish(const sw_walk *walk, const rung *at)
{
    const double towards = -sw_v3_dot(walk->wish, sw_v3_unit(sw_level_part(at->out)));
    return fabs(walk->rise) > INTENT                                  ? walk->rise
           : towards > sw_max(INTENT, 0.7 * sw_v3_length(walk->wish)) ? sw_v3_length(walk->wish)
                                                                      : 0.0;
}

static bool wants_hold(const sw_walk *walk, const rung *at, int owner, bool holding)
{
    const double climb = climb_wish(walk, at);
    const bool swims = walk->job->to->mode == SW_MODE_SWIMMING;
    if (holding) {
        return climb != 0.0 ? climb > 0.0 || !swims : sw_v3_dot(walk->wish, at->out) < INTENT;
    }
    const sw_v3 over = sw_v3_sub(walk->velocity, sw_owner_velocity(walk, owner));
    return climb > 0.0 ? at->below_top > walk->capsule.radius && sw_v3_dot(over, at->out) < 1.0
                       : climb < 0.0 && !swims && walk->person->footing == SW_FOOTING_NONE;
}

static void step_off(sw_walk *walk)
{
    walk->person->footing = SW_FOOTING_GROUND;
    walk->person->grace = 0.0F;
    walk->level = walk->capsule.foot.y - walk->capsule.radius;
}

/* It keeps its distance from the rungs, and at the top goes on over them. False once it has. */
static bool climb_ladder(sw_walk *walk, const rung *at, sw_v3 *velocity)
{
    const double r = walk->capsule.radius, speed = walk->traits->climb_speed;
    const double climb = climb_wish(walk, at);
    const bool backs_off = sw_v3_dot(walk->wish, at->out) > INTENT;
    if (climb > 0.0 && at->below_top <= 0.0 && (backs_off ? at->away > 2.0 * r : at->away < 0.0)) {
        step_off(walk);
        return false;
    }
    const bool tops_out = climb > 0.0 && at->below_top < r;
    const double distance = !tops_out ? r : backs_off ? 3.0 * r : -0.5 * r;
    const double room = at->below_top + (at->away > 0.0 ? walk->traits->step_height : 0.01);
    const double up = sw_min(climb * speed, sw_max(room, 0.0) / walk->dt);
    const double out = climb == 0.0 && at->below_top < r ? 0.0 : (distance - at->away) / walk->dt;
    *velocity = sw_v3_along(sw_v3_scale(at->up, up), at->out, sw_clamp(out, -speed, speed));
    *velocity = sw_v3_along(*velocity, at->across,
                            climb == 0.0 ? speed * sw_v3_dot(walk->wish, at->across)
                                         : sw_clamp(-4.0 * at->aside, -speed, speed));
    walk->may_land = climb < 0.0 && at->below_top > 2.0 * r;
    return true;
}

static bool use_ladders(sw_walk *walk, sw_v3 *velocity)
{
    for (int owner = 0; owner < walk->near_count; owner++) {
        const sw_near_body *body = &walk->near[owner];
        const sw_traits *traits = &body->obstacle->model->def->traits;
        const bool holding = walk->person->footing == SW_FOOTING_LADDER;
        for (uint32_t i = 0; !body->obstacle->person && i < traits->ladder_count; i++) {
            const rung at = rung_of(walk, body, &traits->ladders[i]);
            if (is_within_reach(walk, &traits->ladders[i], &at, holding) &&
                wants_hold(walk, &at, owner, holding)) {
                walk->person->footing = SW_FOOTING_LADDER;
                walk->holder = owner;
                return climb_ladder(walk, &at, velocity);
            }
        }
    }
    return false;
}

static bool is_clear(const sw_surfaces *set, sw_upright capsule, double overlap)
{
    SW_EACH (const sw_surface, surface, set->at, set->count) {
        sw_gap gap;
        if (!surface->slippery && sw_surface_gap(surface, capsule, -overlap, &gap)) {
            return false;
        }
    }
    return true;
}

/* Whether it would strike the underside of something if it rose straight up by so many metres. */
static bool is_roofed(sw_walk *walk, double rise)
{
    const double r = walk->capsule.radius;
    const int tries = (int)ceil(sw_min(rise / (0.25 * r), 64.0));
    sw_walk_gather(walk, walk->capsule, 1.0, 0.0, rise);
    for (int i = 1; i <= tries; i++) {
        sw_upright raised = walk->capsule;
        raised.foot.y += rise * i / tries;
        double flattest = 0.0;
        SW_EACH (const sw_surface, surface, walk->surfaces.at, walk->surfaces.count) {
            sw_gap gap;
            if (!surface->slippery && sw_surface_gap(surface, raised, -0.02 * r, &gap)) {
                flattest = sw_max(flattest, -gap.normal.y);
            }
        }
        if (flattest > 0.1) {
            return flattest > ROOF;
        }
    }
    return false;
}

/* Whether there is anything to hold so many radii ahead, below the ledge that it climbs. */
static bool has_handhold(sw_walk *walk, sw_v3 way, double radii)
{
    sw_upright ahead = walk->capsule;
    ahead.foot = sw_v3_along(ahead.foot, way, radii * ahead.radius);
    ahead.length = walk->level - ahead.foot.y;
    sw_walk_gather(walk, ahead, 1.0, 0.0, 0.0);
    return walk->surfaces.buried > 0.0 || !is_clear(&walk->surfaces, ahead, 0.02 * ahead.radius);
}

/* Looks so many radii ahead for a place to stand that is no higher than `highest`. */
static bool find_ledge(sw_walk *walk, sw_v3 way, double radii, double highest)
{
    const sw_surfaces *set = &walk->surfaces;
    const double r = walk->capsule.radius;
    sw_upright there = walk->capsule;
    there.foot = sw_v3_along(there.foot, way, radii * r);
    there.foot.y = highest + r;
    sw_walk_gather(walk, there, 1.0, there.foot.y - walk->capsule.foot.y, 0.0);
    const sw_surface *ledge = NULL;
    there.foot.y = walk->capsule.foot.y + walk->traits->step_height;
    SW_EACH (const sw_surface, surface, set->at, set->count) {
        sw_rest rest;
        if (sw_surface_rest(surface, there, there.foot.y, &rest) && rest.point.y <= highest &&
            rest.normal.y >= walk->firm && !surface->slippery) {
            there.foot.y = rest.y;
            ledge = surface;
        }
    }
    if (!ledge || set->buried > 0.0 || !is_clear(set, there, 0.02 * r)) {
        return false;
    }
    const int owner = ledge->owner;
    /* A hull may overhang it a little, but nobody climbs up through a pier. */
    sw_upright shaft = walk->capsule;
    shaft.foot = sw_v3_along(shaft.foot, way, -r);
    shaft.foot.y += r;
    shaft.length += there.foot.y - shaft.foot.y;
    sw_walk_gather(walk, shaft, 1.0, 0.0, 0.0);
    if (set->buried > 0.0 || !is_clear(set, shaft, 0.9 * r) ||
        is_roofed(walk, there.foot.y - walk->capsule.foot.y)) {
        return false;
    }
    walk->holder = owner;
    walk->level = there.foot.y;
    return true;
}

static bool use_ledge(sw_walk *walk, bool asks_up, sw_v3 *velocity)
{
    sw_person *person = walk->person;
    const sw_v3 way = sw_v3_unit(walk->wish);
    const double speed = walk->traits->climb_speed;
    if (sw_v3_length(walk->wish) < INTENT) {
        return false;
    }
    if (person->footing != SW_FOOTING_LEDGE) {
        const double highest = walk->job->report->flotation.waterline + walk->traits->reach;
        if (!asks_up || !walk->job->to->wet || !(highest > walk->capsule.foot.y) ||
            highest > walk->capsule.foot.y + walk->capsule.length + walk->capsule.radius +
                          2.0 * walk->traits->reach ||
            !(find_ledge(walk, way, NEAR_LEDGE, highest) ||
              find_ledge(walk, way, FAR_LEDGE, highest))) {
            return false;
        }
        person->footing = SW_FOOTING_LEDGE;
        person->grace = (float)HAUL_SECONDS;
    }
    const double left = walk->level - walk->capsule.foot.y;
    if (left <= 0.001) {
        step_off(walk);
        return false;
    }
    const double r = walk->capsule.radius;
    if (left > 2.0 * r && (is_roofed(walk, 0.25 * r) || !(has_handhold(walk, way, NEAR_LEDGE) ||
                                                          has_handhold(walk, way, FAR_LEDGE)))) {
        return false;
    }
    /* It leans in only once its shoulders are over the edge, or it would go in under a pier. */
    *velocity = sw_v3_scale(way, left <= sw_max(walk->capsule.length + r, 3.0 * r) ? speed : 0.0);
    velocity->y = sw_min(speed, left / walk->dt);
    return person->grace > 0.0F;
}

bool sw_walk_climb(sw_walk *walk, bool asks_up, sw_v3 *velocity)
{
    sw_person *person = walk->person;
    if (walk->traits->climb_speed > 0.0F &&
        (use_ladders(walk, velocity) || use_ledge(walk, asks_up, velocity))) {
        return true;
    }
    if (person->footing > SW_FOOTING_GROUND) {
        person->footing = SW_FOOTING_NONE;
        person->grace = 0.0F;
    }
    return false;
}
