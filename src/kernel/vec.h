/* Double-precision vectors and rotations, for world coordinates. cglm covers float vectors, but
 * has no doubles, and its quaternion functions change their bits with the build flags. */
#ifndef SW_KERNEL_VEC_H
#define SW_KERNEL_VEC_H

#include <math.h>
#include <stdbool.h>

typedef struct sw_v3 {
    double x, y, z;
} sw_v3;

typedef struct sw_quat {
    double x, y, z, w;
} sw_quat;

static inline double sw_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double sw_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double sw_clamp(double x, double low, double high)
{
    return sw_min(sw_max(x, low), high);
}

static inline double sw_lerp(double a, double b, double t)
{
    return a + (b - a) * t;
}

/* Smoothstep: rises from 0 to 1 as t does, with no slope at either end. */
static inline double sw_ease(double t)
{
    t = sw_clamp(t, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

static inline sw_v3 sw_v3_load(const double v[3])
{
    return (sw_v3){v[0], v[1], v[2]};
}

static inline sw_v3 sw_v3_loadf(const float v[3])
{
    return (sw_v3){v[0], v[1], v[2]};
}

static inline void sw_v3_store(sw_v3 v, double out[3])
{
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

static inline void sw_v3_storef(sw_v3 v, float out[3])
{
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

static inline sw_v3 sw_v3_add(sw_v3 a, sw_v3 b)
{
    return (sw_v3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sw_v3 sw_v3_sub(sw_v3 a, sw_v3 b)
{
    return (sw_v3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sw_v3 sw_v3_scale(sw_v3 v, double s)
{
    return (sw_v3){v.x * s, v.y * s, v.z * s};
}

static inline sw_v3 sw_v3_negate(sw_v3 v)
{
    return (sw_v3){-v.x, -v.y, -v.z};
}

/* a + b s */
static inline sw_v3 sw_v3_along(sw_v3 a, sw_v3 b, double s)
{
    return sw_v3_add(a, sw_v3_scale(b, s));
}

static inline sw_v3 sw_v3_lerp(sw_v3 a, sw_v3 b, double t)
{
    return sw_v3_along(a, sw_v3_sub(b, a), t);
}

static inline sw_v3 sw_v3_min(sw_v3 a, sw_v3 b)
{
    return (sw_v3){sw_min(a.x, b.x), sw_min(a.y, b.y), sw_min(a.z, b.z)};
}

static inline sw_v3 sw_v3_max(sw_v3 a, sw_v3 b)
{
    return (sw_v3){sw_max(a.x, b.x), sw_max(a.y, b.y), sw_max(a.z, b.z)};
}

static inline double sw_v3_dot(sw_v3 a, sw_v3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sw_v3 sw_v3_cross(sw_v3 a, sw_v3 b)
{
    return (sw_v3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double sw_v3_length(sw_v3 v)
{
    return sqrt(sw_v3_dot(v, v));
}

static inline double sw_v3_distance(sw_v3 a, sw_v3 b)
{
    return sw_v3_length(sw_v3_sub(a, b));
}

/* Whether no coordinate is further from 0 than `limit`. False for NaN. */
static inline bool sw_v3_within(sw_v3 v, double limit)
{
    return fabs(v.x) <= limit && fabs(v.y) <= limit && fabs(v.z) <= limit;
}

/* A triangle's normal, as long as twice its area. */
static inline sw_v3 sw_triangle_cross(const sw_v3 corners[3])
{
    return sw_v3_cross(sw_v3_sub(corners[1], corners[0]), sw_v3_sub(corners[2], corners[0]));
}

/* The zero vector stays zero. */
static inline sw_v3 sw_v3_unit(sw_v3 v)
{
    const double length = sw_v3_length(v);
    return length > 0.0 ? sw_v3_scale(v, 1.0 / length) : v;
}

/* The same way, and no longer than `limit`. */
static inline sw_v3 sw_v3_limited(sw_v3 v, double limit)
{
    const double length = sw_v3_length(v);
    return length > limit ? sw_v3_scale(v, limit / length) : v;
}

/* A unit vector at right angles to a unit vector (Duff et al., 2017). */
static inline sw_v3 sw_v3_across(sw_v3 v)
{
    const double sign = copysign(1.0, v.y);
    const double scale = -v.x / (sign + v.y);
    return (sw_v3){1.0 + sign * v.x * scale, -sign * v.x, sign * v.z * scale};
}

static inline sw_quat sw_quat_loadf(const float q[4])
{
    return (sw_quat){q[0], q[1], q[2], q[3]};
}

static inline void sw_quat_storef(sw_quat q, float out[4])
{
    sw_v3_storef((sw_v3){q.x, q.y, q.z}, out);
    out[3] = (float)q.w;
}

static inline sw_quat sw_quat_inverse(sw_quat q)
{
    return (sw_quat){-q.x, -q.y, -q.z, q.w};
}

/* The rotation b, then a. */
static inline sw_quat sw_quat_mul(sw_quat a, sw_quat b)
{
    return (sw_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline double sw_quat_dot(sw_quat a, sw_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline sw_quat sw_quat_unit(sw_quat q)
{
    const double s = 1.0 / sqrt(sw_quat_dot(q, q));
    return (sw_quat){q.x * s, q.y * s, q.z * s, q.w * s};
}

/* From a to b by the shorter way, normalised. */
static inline sw_quat sw_quat_blend(sw_quat a, sw_quat b, double t)
{
    const double s = 1.0 - t;
    const double u = sw_quat_dot(a, b) < 0.0 ? -t : t;
    return sw_quat_unit(
        (sw_quat){a.x * s + b.x * u, a.y * s + b.y * u, a.z * s + b.z * u, a.w * s + b.w * u});
}

static inline sw_v3 sw_quat_rotate(sw_quat q, sw_v3 v)
{
    const sw_v3 axis = {q.x, q.y, q.z};
    const sw_v3 twice = sw_v3_scale(sw_v3_cross(axis, v), 2.0);
    return sw_v3_add(sw_v3_along(v, twice, q.w), sw_v3_cross(axis, twice));
}

static inline sw_v3 sw_quat_unrotate(sw_quat q, sw_v3 v)
{
    return sw_quat_rotate(sw_quat_inverse(q), v);
}

#endif
