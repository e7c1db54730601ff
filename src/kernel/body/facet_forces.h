/* The water's forces on a hull's facets. Only hull.c and hull_run.c include this. */
#ifndef SW_KERNEL_BODY_FACET_FORCES_H
#define SW_KERNEL_BODY_FACET_FORCES_H

#include "kernel/body/clip.h"
#include "kernel/body/floats.h"
#include "kernel/body/fluid.h"
#include "kernel/body/system.h"

/* A block's facets; for a run, the one at `index`. */
typedef struct facet_view {
    const sw_facets *block;
    int index;
} facet_view;

#define NUMBER(facets, member) sw_f8_stored((facets).block->member, (facets).index)
#define VECTOR(facets, member) sw_vec8_stored((facets).block->member, (facets).index)

/* What is the same for every facet. Coefficients are per unit of density. */
typedef struct hull {
    sw_vec8 velocity, spin, up;
    sw_vec8 turning; /* from turning_kick */
    sw_f8 fall, slack, last_step;
    sw_f8 need;        /* by sw_fluid_slam_need */
    sw_f8 gap;         /* from its lowest point to the water */
    sw_f8 pressure;    /* impulse per metre of head */
    sw_f8 added, slam; /* shares of the entrained layer */
    sw_f8 thinnest;    /* that it may be */
    sw_f8 waves, draft;
    sw_f8 windward, leeward, suction, stir;
    sw_vec8 heaving; /* across the surface, or across the course of a hull under way */
    sw_f8 remoteness;
} hull;

/* The same, for a hull that has lines. */
typedef struct course {
    /* Its lines answer for this share of its travel along `axis`. */
    sw_f8 share;
    sw_vec8 axis;
    sw_f8 steady; /* the part of that share which also carries no water and makes no slam */
    /* A turn makes waves as its lever says, less this much of its roll and its yaw. */
    sw_vec8 rolling, yawing;
    bool planes;
    sw_vec8 skim;   /* a short way along its course */
    sw_vec8 bow;    /* the way that it is going, along its length */
    sw_f8 skimming; /* the damping that planing adds to that of the waves */
    sw_f8 planing, planing_lift, transom, relief;
} course;

/* The water at eight facets. */
typedef struct wetting {
    sw_f8 heads[3];     /* pressure at the corners, in metres of water; negative above it */
    sw_f8 sinks[3];     /* how much deeper a step takes them */
    sw_vec8 flow, kick; /* as in sw_water_plane */
    sw_f8 cover;        /* the share of each that has water under it */
    sw_vec8 bare;       /* the centre of the rest */
    sw_f8 depth_per_head;
} wetting;

enum { SUM_COUNT = 32 };

typedef union sums {
    struct {
        sw_system system;
        sw_f8 volume, area;
        sw_f8 surging, surge; /* the added mass along a course's axis, and its impulse */
    } of;
    sw_f8 all[SUM_COUNT];
} sums;

SW_INLINE sw_f8 largest(const sw_f8 v[3])
{
    return sw_f8_max(sw_f8_max(v[0], v[1]), v[2]);
}

SW_INLINE sw_vec8 lever_of(facet_view facets, const sw_integral *integral)
{
    const sw_vec8 first = VECTOR(facets, corner_levers[0]);
    const sw_vec8 second = VECTOR(facets, corner_levers[1]);
    return sw_vec8_along(sw_vec8_scale(first, integral->moments[0]), second, integral->moments[1]);
}

SW_INLINE void add_pressure(sums *sum, const hull *body, const course *way, facet_view facets,
                            const wetting *water, sw_integral head, bool gridded)
{
    const sw_f8 area = NUMBER(facets, area);
    const sw_vec8 normal = VECTOR(facets, normal);
    const sw_vec8 lever = sw_vec8_along(lever_of(facets, &head), VECTOR(facets, lever), head.total);
    sw_f8 push = -body->pressure * area;
    if (way && way->planes) {
        const sw_f8 ahead =
            sw_f8_at_least(sw_vec8_dot(VECTOR(facets, centre), way->bow) - way->transom, 0.0F);
        push *= 1.0F - way->planing * way->relief / (way->relief + ahead);
    }
    const sw_f8 lifted = -sw_vec8_dot(normal, body->up) * area * head.total;
    sw_system_add_impulse(&sum->of.system, 0, sw_vec8_scale(normal, push * head.total));
    sw_system_add_impulse(&sum->of.system, 3, sw_vec8_scale(lever, push));
    sum->of.volume += gridded ? lifted * water->cover * water->depth_per_head : lifted;
    if (gridded && sw_i8_any(water->cover < 1.0F)) {
        const sw_vec8 lost =
            sw_vec8_scale(body->up, body->pressure * lifted * (water->cover - 1.0F));
        sw_system_add_impulse(&sum->of.system, 0, lost);
        sw_system_add_impulse(&sum->of.system, 3, sw_vec8_cross(water->bare, lost));
    }
}

/* A spin also moves a facet's points about its middle. */
SW_INLINE void add_spread(sw_system *system, facet_view facets, sw_vec8 spin, sw_f8 slowing,
                          sw_f8 inertia)
{
    sw_f8 s[6];
    SW_UNROLLED
    for (int row = 0; row < 3; row++) {
        SW_UNROLLED
        for (int column = 0; column <= row; column++) {
            s[SW_ENTRY(row, column)] = NUMBER(facets, lever_spread[SW_ENTRY(row, column)]);
            system->matrix[SW_ENTRY(3 + row, 3 + column)] += inertia * s[SW_ENTRY(row, column)];
        }
    }
    system->impulse[3] -= slowing * sw_vec8_dot((sw_vec8){s[0], s[1], s[3]}, spin);
    system->impulse[4] -= slowing * sw_vec8_dot((sw_vec8){s[1], s[2], s[4]}, spin);
    system->impulse[5] -= slowing * sw_vec8_dot((sw_vec8){s[3], s[4], s[5]}, spin);
}

/* Drag, as pressure per unit of speed along the normal, over a step. A face that leaves the water
 * behind sucks no harder than the pressure on it. */
SW_INLINE sw_f8 drag_of(const hull *body, sw_f8 speed, sw_f8 advance)
{
    const sw_f8 suction =
        sw_f8_min(body->leeward * speed, body->suction / (sw_f8_abs(advance) + 1e-9F));
    return sw_f8_select(advance > 0.0F, body->windward * speed, suction);
}

/* As sw_system_add_along, with a resistance to `speed` beside it, which is that of the same point
 * along `rise`. */
SW_INLINE void add_along_and_up(sw_system *system, sw_vec8 normal, sw_vec8 lever, sw_f8 impulse,
                                sw_f8 inertia, sw_vec8 rise, sw_f8 speed, sw_f8 damping)
{
    const sw_f8 n[3] = {normal.x, normal.y, normal.z}, l[3] = {lever.x, lever.y, lever.z};
    const sw_f8 r[3] = {rise.x, rise.y, rise.z};
    const sw_f8 braking = damping * speed;
    sw_f8 carried[3], damped[3];
    SW_UNROLLED
    for (int row = 0; row < 3; row++) {
        carried[row] = inertia * n[row];
        damped[row] = damping * r[row];
        const sw_f8 turned = (inertia + damping) * l[row];
        system->impulse[row] += impulse * n[row] - braking * r[row];
        system->impulse[3 + row] += (impulse - braking) * l[row];
        SW_UNROLLED
        for (int column = 0; column <= row; column++) {
            system->matrix[SW_ENTRY(row, column)] +=
                carried[row] * n[column] + damped[row] * r[column];
            system->matrix[SW_ENTRY(3 + row, 3 + column)] += turned * l[column];
        }
        const sw_f8 both = carried[row] + damped[row];
        SW_UNROLLED
        for (int turn = 0; turn < 3; turn++) {
            system->matrix[SW_ENTRY(3 + turn, row)] += both * l[turn];
        }
    }
}

/* What is left of a vector without that share of its part along the course. A force on a facet acts
 * along what is left of its normal, or it could drive the hull on. */
SW_INLINE sw_vec8 across_course(const course *way, sw_f8 share, sw_vec8 v)
{
    return sw_vec8_along(v, way->axis, -share * sw_vec8_dot(v, way->axis));
}

/* The part of a lever that makes waves. */
SW_INLINE sw_vec8 rocking_part(const course *way, sw_vec8 lever)
{
    return sw_vec8_along(sw_vec8_along(lever, way->rolling, -sw_vec8_dot(lever, way->rolling)),
                         way->yawing, -sw_vec8_dot(lever, way->yawing));
}

/* A planing bottom meets new water along its waterline as a falling one does, though that line
 * stays where it is on the hull (Wagner, 1932). */
SW_INLINE void add_planing(sums *sum, const hull *body, const course *way, facet_view facets,
                           const wetting *water, sw_vec8 motion, sw_f8 layer, sw_f8 wet_area)
{
    const sw_vec8 normal = VECTOR(facets, normal);
    const sw_f8 down = sw_f8_at_least(-sw_vec8_dot(normal, body->up), 0.0F);
    const sw_f8 sink = sw_f8_at_least(sw_vec8_dot(normal, way->skim), 0.0F) * down /
                       sw_f8_at_least(down * down, 0.25F);
    const sw_f8 *heads = water->heads;
    const sw_clip clips[2] = {
        sw_clip_of((const sw_f8[]){heads[0] + 0.5F * sink, heads[1] + 0.5F * sink,
                                   heads[2] + 0.5F * sink}),
        sw_clip_of((const sw_f8[]){heads[0] - 0.5F * sink, heads[1] - 0.5F * sink,
                                   heads[2] - 0.5F * sink})};
    const sw_integral after = sw_clip_area(&clips[0]), before = sw_clip_area(&clips[1]);
    const sw_integral strip = {
        sw_f8_at_least(after.total - before.total, 0.0F),
        {after.moments[0] - before.moments[0], after.moments[1] - before.moments[1]}};
    const sw_vec8 lever = sw_vec8_along(VECTOR(facets, lever), lever_of(facets, &strip),
                                        1.0F / sw_f8_at_least(strip.total, 1e-4F));
    const sw_f8 advance = sw_vec8_dot(normal, motion) + sw_vec8_dot(lever, body->spin);
    /* A face too steep to plane, such as a bow that has dug in, just ploughs. */
    const sw_f8 steep = sw_f8_at_least(sw_vec8_dot(normal, way->bow), 0.0F);
    const sw_f8 ploughing = way->planing * body->windward * wet_area * steep * steep * advance;
    const sw_f8 met =
        sw_f8_where(advance > 0.0F, way->planing_lift * layer * strip.total + ploughing);
    sw_system_add_along(&sum->of.system, normal, lever, -met * advance, met);
}

/* How much of each facet is wet. */
typedef struct wet_parts {
    sw_integral head;
    sw_f8 before, now, soon; /* shares of its area: a step ago, and at most in the coming one */
    sw_vec8 lever;           /* of the last of those */
} wet_parts;

SW_INLINE wet_parts clip_facets(const hull *body, facet_view facets, const wetting *water)
{
    sw_f8 ahead[3];
    sw_f8 behind[3];
    SW_UNROLLED
    for (int i = 0; i < 3; i++) {
        ahead[i] = water->heads[i] + sw_f8_at_least(water->sinks[i] + body->fall, 0.0F);
        behind[i] = water->heads[i] - sw_f8_at_least(water->sinks[i], 0.0F) * body->last_step;
    }
    if (!sw_i8_any(sw_f8_min(sw_f8_min(behind[0], behind[1]), behind[2]) <= 0.0F)) {
        const sw_f8 all = sw_f8_splat(1.0F);
        return (wet_parts){sw_whole_depth(water->heads), all, all, all, VECTOR(facets, lever)};
    }
    const sw_clip wet = sw_clip_of(water->heads);
    const sw_clip was_wet = sw_clip_of(behind);
    const sw_clip will_be_wet = sw_clip_of(ahead);
    const sw_integral swept = sw_clip_area(&will_be_wet);
    return (wet_parts){sw_clip_depth(&wet, water->heads), sw_clip_share(&was_wet),
                       sw_clip_share(&wet), swept.total,
                       sw_vec8_along(VECTOR(facets, lever), lever_of(facets, &swept),
                                     1.0F / sw_f8_at_least(swept.total, 1e-5F))};
}

/* What the water makes of eight facets in a step, for each unit of speed along their normals. */
typedef struct loading {
    sw_vec8 normal, lever;
    sw_vec8 motion; /* of the centre of mass, through the water there */
    sw_f8 wet_area;
    sw_f8 layer;          /* the volume that they would carry if wholly wet */
    sw_f8 carrying, soon; /* the added mass now, and at most in the coming step */
    sw_f8 slamming, damping;
} loading;

SW_INLINE loading load_facets(const hull *body, facet_view facets, const wetting *water,
                              const wet_parts *wet, bool gridded)
{
    /* Water that a facet has just met, or is about to, takes its share of the momentum. */
    const sw_f8 early =
        body->need * sw_fluid_slam_share(body->gap, largest(water->sinks), body->slack);
    const sw_f8 met = wet->now - wet->before + early * (wet->soon - wet->now);
    const sw_f8 area = gridded ? NUMBER(facets, area) * water->cover : NUMBER(facets, area);
    const sw_f8 entrained = sw_f8_max(NUMBER(facets, entrained), body->thinnest);
    const sw_f8 layer = entrained * area, wet_area = area * wet->now;
    return (loading){.normal = VECTOR(facets, normal),
                     .lever = wet->lever,
                     .motion = sw_vec8_sub(body->velocity, water->flow),
                     .wet_area = wet_area,
                     .layer = layer,
                     .carrying = body->added * layer * wet->now,
                     .soon = body->added * layer * wet->soon,
                     .slamming = body->slam * layer * met,
                     .damping = wet_area * body->waves * sw_f8_sqrt(entrained + body->draft)};
}

/* Of their middles through the water, where `motion` is that of the centre of mass. */
SW_INLINE sw_f8 speed_of(const hull *body, facet_view facets, sw_vec8 motion)
{
    const sw_vec8 swing = sw_vec8_cross(body->spin, VECTOR(facets, centre));
    return sw_f8_max(sw_vec8_length(sw_vec8_add(motion, swing)), body->stir);
}

/* Waves damp the motions that make them, which steady travel does not. This is their speed. */
SW_INLINE sw_f8 rising_of(const hull *body, const loading *load, const wetting *water,
                          sw_f8 flatness, sw_vec8 lever)
{
    return flatness * sw_vec8_dot(body->heaving, sw_vec8_sub(load->motion, water->kick)) +
           sw_vec8_dot(lever, body->spin);
}

/* For a hull that has no lines. */
SW_INLINE void add_bluff(sums *sum, const hull *body, facet_view facets, const wetting *water,
                         const loading *load)
{
    const sw_vec8 normal = load->normal, lever = load->lever;
    const sw_f8 advance = sw_vec8_dot(normal, load->motion) + sw_vec8_dot(lever, body->spin);
    const sw_f8 dragging =
        load->wet_area * drag_of(body, speed_of(body, facets, load->motion), advance);
    const sw_f8 slowing = dragging + load->slamming, inertia = dragging + load->soon;
    const sw_f8 carried = inertia * sw_vec8_dot(normal, water->kick) +
                          load->carrying * sw_vec8_dot(normal, body->turning);
    const sw_f8 flatness = sw_vec8_dot(normal, body->up);
    add_along_and_up(&sum->of.system, normal, lever, carried - slowing * advance, inertia,
                     sw_vec8_scale(body->heaving, flatness),
                     rising_of(body, load, water, flatness, lever), load->damping);
    const sw_f8 rocking = load->damping * flatness * flatness;
    add_spread(&sum->of.system, facets, body->spin, slowing + rocking, inertia + rocking);
}

SW_INLINE void add_streamlined(sums *sum, const hull *body, const course *way, facet_view facets,
                               const wetting *water, const loading *load)
{
    sw_system *system = &sum->of.system;
    const sw_vec8 lever = load->lever, motion = load->motion;
    const sw_f8 turning = sw_vec8_dot(lever, body->spin);

    const sw_vec8 across = across_course(way, way->share, load->normal);
    const sw_f8 crossing = sw_vec8_dot(across, motion) + turning;
    const sw_f8 speed = speed_of(body, facets, across_course(way, way->share, motion));
    const sw_f8 dragging = load->wet_area * drag_of(body, speed, crossing);
    sw_system_add_along(system, across, lever,
                        dragging * (sw_vec8_dot(across, water->kick) - crossing), dragging);

    const sw_vec8 normal = across_course(way, way->steady, load->normal);
    const sw_f8 carried = load->soon * sw_vec8_dot(normal, water->kick) +
                          load->carrying * sw_vec8_dot(normal, body->turning);
    const sw_f8 advance = sw_vec8_dot(normal, motion) + turning;
    sw_system_add_along(system, normal, lever, carried - load->slamming * advance, load->soon);

    /* Along the course there is still added mass, and the inertia by which drag steadies a step. */
    const sw_f8 leading = sw_vec8_dot(load->normal, way->axis);
    const sw_f8 left = load->carrying * way->steady * (2.0F - way->steady);
    const sw_f8 surging = (left + 2.0F * dragging * way->share) * leading * leading;
    sum->of.surging += surging;
    sum->of.surge += surging * sw_vec8_dot(way->axis, water->kick) +
                     left * leading * leading * sw_vec8_dot(way->axis, body->turning);

    const sw_f8 flatness = sw_vec8_dot(load->normal, body->up);
    const sw_f8 damping = load->damping + load->wet_area * way->skimming;
    const sw_vec8 rock = rocking_part(way, lever);
    sw_system_add_along(system, sw_vec8_scale(body->heaving, flatness), rock,
                        -damping * rising_of(body, load, water, flatness, rock), damping);
    const sw_f8 resisting = dragging + damping * flatness * flatness;
    add_spread(system, facets, body->spin, resisting + load->slamming, resisting + load->soon);
    if (way->planes) {
        add_planing(sum, body, way, facets, water, motion, load->layer, load->wet_area);
    }
}

/* `way` is NULL for a hull that has no lines. */
SW_INLINE void add_facets(sums *sum, const hull *body, const course *way, facet_view facets,
                          const wetting *water, bool gridded)
{
    const wet_parts wet = clip_facets(body, facets, water);
    add_pressure(sum, body, way, facets, water, wet.head, gridded);
    const loading load = load_facets(body, facets, water, &wet, gridded);
    if (way) {
        add_streamlined(sum, body, way, facets, water, &load);
    } else {
        add_bluff(sum, body, facets, water, &load);
    }
    sum->of.area += load.wet_area;
}

#endif
