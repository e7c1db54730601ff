/* Small things that all of the water uses. */
#ifndef SW_KERNEL_WATER_COMMON_H
#define SW_KERNEL_WATER_COMMON_H

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/vec.h"

/* A rectangle of columns; index 0 is x and 1 is z. */
typedef struct sw_rect {
    double min[2], max[2];
} sw_rect;

/* An interval of world y. */
typedef struct sw_range {
    double low, high;
} sw_range;

static inline sw_rect sw_rect_around(double x, double z, double radius)
{
    return (sw_rect){{x - radius, z - radius}, {x + radius, z + radius}};
}

static inline sw_rect sw_rect_join(sw_rect a, sw_rect b)
{
    return (sw_rect){{sw_min(a.min[0], b.min[0]), sw_min(a.min[1], b.min[1])},
                     {sw_max(a.max[0], b.max[0]), sw_max(a.max[1], b.max[1])}};
}

/* False for NaN. */
static inline bool sw_in_world(double x, double z)
{
    return fabs(x) <= SW_MAX_DISTANCE && fabs(z) <= SW_MAX_DISTANCE;
}

/* sw_ease(distance / width), where a width of 0 is a step that includes its edge. */
static inline double sw_ease_over(double distance, double width)
{
    return distance >= width ? 1.0 : distance <= 0.0 ? 0.0 : sw_ease(distance / width);
}

/* The upward normal of a surface with those slopes. Subtracting from 0 never gives -0. */
static inline void sw_slope_normal(double along_x, double along_z, float normal[3])
{
    sw_v3_storef(sw_v3_unit((sw_v3){0.0 - along_x, 1.0, 0.0 - along_z}), normal);
}

/* Ticks from `tick` until `time`, which is not before it. */
static inline double sw_ticks_since(uint64_t tick, sw_time time)
{
    return (double)(time.tick - tick) + time.fraction * 0x1p-16;
}

#endif
