/* A segment being cast. Places on it are shares of its length, 0 to 1. */
#ifndef SW_KERNEL_WATER_RAY_H
#define SW_KERNEL_WATER_RAY_H

#include "kernel/water/sampler.h"

typedef struct sw_ray {
    sw_v3 from, delta;
    double run; /* its length seen from above */
} sw_ray;

static inline sw_v3 sw_ray_at(const sw_ray *ray, double t)
{
    return sw_v3_along(ray->from, ray->delta, t);
}

static inline sw_rect sw_ray_rect(const sw_ray *ray, sw_range part)
{
    const sw_v3 a = sw_ray_at(ray, part.low);
    const sw_v3 b = sw_ray_at(ray, part.high);
    return sw_rect_join(sw_rect_around(a.x, a.z, 0.0), sw_rect_around(b.x, b.z, 0.0));
}

/* Narrows `part` to where start + t * delta lies within `bounds`. False if nothing is left. */
static inline bool sw_ray_clip(double start, double delta, sw_range bounds, sw_range *part)
{
    if (delta == 0.0) {
        return start >= bounds.low && start <= bounds.high;
    }
    const double a = (bounds.low - start) / delta;
    const double b = (bounds.high - start) / delta;
    part->low = sw_max(part->low, sw_min(a, b));
    part->high = sw_min(part->high, sw_max(a, b));
    return part->low <= part->high;
}

/* The same for world y, with a margin so that a level surface still leaves a part to search. */
static inline bool sw_ray_clip_y(const sw_ray *ray, double low, double high, sw_range *part)
{
    return sw_ray_clip(ray->from.y, ray->delta.y, (sw_range){low - 1.0e-3, high + 1.0e-3}, part);
}

/* The first crossing within `part`, or infinity. */
double sw_ray_water(const sw_ray *ray, sw_sampler *sampler, sw_water_id only, sw_range part);

/* The solved sheet whose surface shows at a point, or NULL. It clears the sampler. */
const sw_sheet *sw_ray_surface_at(sw_sampler *sampler, sw_v3 point, sw_water_id only,
                                  sw_water_column *column);

#endif
