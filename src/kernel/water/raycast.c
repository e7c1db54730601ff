/* Segments against the ground, and the query that joins that with the water. */
#include "kernel/water/probe.h"
#include "kernel/water/ray.h"

static double ground_gap(const sw_ray *ray, const sw_relief *relief, double t)
{
    const sw_v3 point = sw_ray_at(ray, t);
    return point.y - sw_relief_ground(relief, point.x, point.z).y;
}

/* Where a coordinate that is `place` at t = 0 and grows by `rate` is next whole after `t`. */
static double next_whole(double place, double rate, double t)
{
    if (rate == 0.0) {
        return INFINITY;
    }
    const double now = place + rate * t;
    const double whole = rate > 0.0 ? floor(now + 1.0e-7) + 1.0 : ceil(now - 1.0e-7) - 1.0;
    const double next = (whole - place) / rate;
    return next > t ? next : (double)INFINITY;
}

/* The next place after `t` at which the ray passes over a grid line or a cell's diagonal. */
static double next_crease(const sw_ray *ray, const sw_relief *relief, double t)
{
    const double from[2] = {ray->from.x, ray->from.z};
    const double delta[2] = {ray->delta.x, ray->delta.z};
    double place[2];
    double rate[2];
    double next = INFINITY;
    bool over_grid = true;
    for (int axis = 0; axis < 2; axis++) {
        place[axis] = sw_relief_place(relief, axis, from[axis]);
        rate[axis] = delta[axis] * relief->per_metre[axis];
        sw_range within = {t, INFINITY};
        const bool ahead =
            sw_ray_clip(place[axis], rate[axis], (sw_range){0.0, relief->last[axis]}, &within);
        if (ahead) {
            next =
                sw_min(next, within.low > t ? within.low : next_whole(place[axis], rate[axis], t));
        }
        over_grid &= ahead && within.low <= t;
    }
    return over_grid ? sw_min(next, next_whole(place[0] + place[1], rate[0] + rate[1], t)) : next;
}

/* The gap is linear between creases, so this is exact. */
static double walk_creases(const sw_ray *ray, const sw_relief *relief, sw_range part)
{
    double t = part.low;
    double gap = ground_gap(ray, relief, t);
    while (gap != 0.0 && t < part.high) {
        const double next = sw_min(next_crease(ray, relief, t), part.high);
        const double next_gap = ground_gap(ray, relief, next);
        if (gap * next_gap < 0.0) {
            return sw_lerp(t, next, gap / (gap - next_gap));
        }
        t = next;
        gap = next_gap;
    }
    return gap == 0.0 ? t : (double)INFINITY;
}

static double first_ground(const sw_ray *ray, const sw_relief *relief, sw_range part)
{
    const sw_rect rect = sw_ray_rect(ray, part);
    const sw_range ground = sw_relief_range(relief, rect);
    if (!sw_ray_clip_y(ray, ground.low, ground.high, &part)) {
        return INFINITY;
    }
    uint32_t cells = 0;
    for (int axis = 0; axis < 2; axis++) {
        cells += sw_relief_cell(relief, axis, sw_relief_place(relief, axis, rect.max[axis])) -
                 sw_relief_cell(relief, axis, sw_relief_place(relief, axis, rect.min[axis]));
    }
    const double middle = 0.5 * (part.low + part.high);
    if (cells <= 1U << SW_TILE_BITS || middle <= part.low || middle >= part.high) {
        return walk_creases(ray, relief, part);
    }
    const double first = first_ground(ray, relief, (sw_range){part.low, middle});
    return isinf(first) ? first_ground(ray, relief, (sw_range){middle, part.high}) : first;
}

/* The part of a segment that is within the world. */
static bool start_ray(const double ends[6], sw_ray *ray, sw_range *part)
{
    const sw_range world = {-SW_MAX_DISTANCE, SW_MAX_DISTANCE};
    *part = (sw_range){0.0, 1.0};
    for (int axis = 0; axis < 3; axis++) {
        /* Further out still, a double could not place a hit to a millimetre. */
        if (!(fabs(ends[axis]) <= 1.0e9 && fabs(ends[axis + 3]) <= 1.0e9) ||
            !sw_ray_clip(ends[axis], ends[axis + 3] - ends[axis], world, part)) {
            return false;
        }
    }
    ray->from = sw_v3_load(ends);
    ray->delta = sw_v3_sub(sw_v3_load(ends + 3), ray->from);
    ray->run = sqrt(ray->delta.x * ray->delta.x + ray->delta.z * ray->delta.z);
    return true;
}

static void describe_water(sw_sampler *sampler, sw_v3 point, sw_water_id only, sw_hit *hit)
{
    sw_water_column column;
    sw_probe_answer answer;
    const sw_reading reading = {&column, sw_ray_surface_at(sampler, point, only, &column),
                                INFINITY};
    sw_sampler_read(sampler, &reading, 1, &answer);
    hit->kind = SW_HIT_WATER;
    hit->water = answer.water;
    sw_slope_normal(answer.slope[0], answer.slope[1], hit->normal);
}

static void cast(sw_sampler *sampler, sw_water_id only, const double ends[6], sw_hit *hit)
{
    const sw_relief *relief = &sampler->water->relief;
    sw_ray ray;
    sw_range part;
    if (!start_ray(ends, &ray, &part)) {
        return;
    }
    const double ground = relief->samples ? first_ground(&ray, relief, part) : (double)INFINITY;
    part.high = sw_min(part.high, ground);
    /* Which side a ray starts on cannot be told so close to the surface, so it starts on it. */
    sw_water_column column;
    const double water = sw_ray_surface_at(sampler, sw_ray_at(&ray, part.low), only, &column)
                             ? part.low
                             : sw_ray_water(&ray, sampler, only, part);
    const double t = sw_min(water, ground);
    if (isinf(t)) {
        return;
    }
    const sw_v3 point = sw_ray_at(&ray, t);
    sw_v3_store(point, hit->position);
    hit->distance = t * sw_v3_length(ray.delta);
    if (water <= ground) {
        describe_water(sampler, point, only, hit);
    } else {
        const sw_ground there = sw_relief_ground(relief, point.x, point.z);
        hit->kind = SW_HIT_TERRAIN;
        sw_slope_normal(there.slope[0], there.slope[1], hit->normal);
    }
}

void sw_water_raycast(const sw_water *water, sw_time time, sw_water_id only, const double *segments,
                      size_t count, sw_hit *hits)
{
    sw_sampler sampler;
    sw_sampler_start(&sampler, water, time);
    for (size_t i = 0; i < count; i++) {
        hits[i] = (sw_hit){.kind = SW_HIT_NOTHING, .flags = sw_water_time_flags(water, time)};
        cast(&sampler, only, segments + 6 * i, &hits[i]);
    }
}
