/* Vectors and rotations, eight at a time. */
#ifndef SW_KERNEL_BODY_LANES_H
#define SW_KERNEL_BODY_LANES_H

#include "kernel/simd.h"
#include "kernel/vec.h"

typedef struct sw_vec8 {
    sw_f8 x, y, z;
} sw_vec8;

typedef struct sw_quat8 {
    sw_vec8 v;
    sw_f8 w;
} sw_quat8;

/* The rows of a rotation into the world: so the world's axes, as the body sees them. */
typedef struct sw_frame8 {
    sw_vec8 x, y, z;
} sw_frame8;

/* A mask of one lane. */
SW_INLINE sw_i8 sw_i8_lane(int lane)
{
    return sw_i8_ordinals() == lane;
}

/* `v` where the mask is set, 0 elsewhere. */
SW_INLINE sw_f8 sw_f8_where(sw_i8 mask, sw_f8 v)
{
    return (sw_f8)(mask & (sw_i8)v);
}

SW_INLINE sw_f8 sw_f8_at_least(sw_f8 v, float low)
{
    return sw_f8_max(v, sw_f8_splat(low));
}

SW_INLINE sw_f8 sw_f8_within(sw_f8 v, float low, float high)
{
    return sw_f8_min(sw_f8_at_least(v, low), sw_f8_splat(high));
}

#ifndef SW_FOR_RUNS
/* The largest lane, in all of them. */
SW_INLINE sw_f8 sw_f8_largest(sw_f8 v)
{
    v = sw_f8_max(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
    v = sw_f8_max(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
    return sw_f8_max(v, __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6));
}

/* Exchanges lanes for vectors: lane j of vector i becomes lane i of vector j. */
SW_INLINE void sw_f8_transpose(sw_f8 v[SW_LANES])
{
    sw_f8 pairs[SW_LANES];
    sw_f8 fours[SW_LANES];
    SW_UNROLLED
    for (int i = 0; i < SW_LANES; i += 2) {
        pairs[i] = __builtin_shufflevector(v[i], v[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[i + 1] = __builtin_shufflevector(v[i], v[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    SW_UNROLLED
    for (int i = 0; i < SW_LANES; i += 2) {
        const int from = (i & 4) + (i & 2) / 2;
        fours[i] = __builtin_shufflevector(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        fours[i + 1] =
            __builtin_shufflevector(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        v[i] = __builtin_shufflevector(fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        v[i + 4] = __builtin_shufflevector(fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* Lane i is the sum of the lanes of vector i. */
SW_INLINE sw_f8 sw_f8_sum_each(const sw_f8 v[SW_LANES])
{
    sw_f8 pairs[4];
    sw_f8 fours[2];
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        pairs[i] = __builtin_shufflevector(v[2 * i], v[2 * i + 1], 0, 2, 8, 10, 4, 6, 12, 14) +
                   __builtin_shufflevector(v[2 * i], v[2 * i + 1], 1, 3, 9, 11, 5, 7, 13, 15);
    }
    SW_UNROLLED
    for (int i = 0; i < 2; i++) {
        const sw_f8 a = pairs[2 * i];
        const sw_f8 b = pairs[2 * i + 1];
        fours[i] = __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
                   __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
    }
    return __builtin_shufflevector(fours[0], fours[1], 0, 1, 2, 3, 8, 9, 10, 11) +
           __builtin_shufflevector(fours[0], fours[1], 4, 5, 6, 7, 12, 13, 14, 15);
}

SW_INLINE sw_vec8 sw_vec8_load(const float from[3][SW_LANES])
{
    return (sw_vec8){sw_f8_load(from[0]), sw_f8_load(from[1]), sw_f8_load(from[2])};
}

SW_INLINE void sw_vec8_store(sw_vec8 v, float to[3][SW_LANES])
{
    sw_f8_store(v.x, to[0]);
    sw_f8_store(v.y, to[1]);
    sw_f8_store(v.z, to[2]);
}
#endif

/* As sw_f8_stored. */
SW_INLINE sw_vec8 sw_vec8_stored(const float from[3][SW_LANES], int index)
{
    return (sw_vec8){sw_f8_stored(from[0], index), sw_f8_stored(from[1], index),
                     sw_f8_stored(from[2], index)};
}

/* One lane of vectors that are laid out for sw_vec8_load. */
static inline sw_v3 sw_lane_load(const float from[3][SW_LANES], uint32_t lane)
{
    return (sw_v3){from[0][lane], from[1][lane], from[2][lane]};
}

static inline void sw_lane_store(float to[3][SW_LANES], uint32_t lane, sw_v3 v)
{
    to[0][lane] = (float)v.x;
    to[1][lane] = (float)v.y;
    to[2][lane] = (float)v.z;
}

SW_INLINE sw_vec8 sw_vec8_splat(sw_v3 v)
{
    return (sw_vec8){sw_f8_splat((float)v.x), sw_f8_splat((float)v.y), sw_f8_splat((float)v.z)};
}

SW_INLINE sw_v3 sw_vec8_lane(const sw_vec8 *v, int lane)
{
    return (sw_v3){v->x[lane], v->y[lane], v->z[lane]};
}

/* One lane's vector in all of them. */
SW_INLINE sw_vec8 sw_vec8_spread(const sw_vec8 *v, int lane)
{
    return (sw_vec8){sw_f8_splat(v->x[lane]), sw_f8_splat(v->y[lane]), sw_f8_splat(v->z[lane])};
}

SW_INLINE void sw_vec8_get(const sw_vec8 *v, int lane, float out[3])
{
    out[0] = v->x[lane];
    out[1] = v->y[lane];
    out[2] = v->z[lane];
}

SW_INLINE void sw_vec8_set(sw_vec8 *v, int lane, const float value[3])
{
    v->x[lane] = value[0];
    v->y[lane] = value[1];
    v->z[lane] = value[2];
}

SW_INLINE sw_vec8 sw_vec8_add(sw_vec8 a, sw_vec8 b)
{
    return (sw_vec8){a.x + b.x, a.y + b.y, a.z + b.z};
}

SW_INLINE sw_vec8 sw_vec8_sub(sw_vec8 a, sw_vec8 b)
{
    return (sw_vec8){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* Component by component. */
SW_INLINE sw_vec8 sw_vec8_mul(sw_vec8 a, sw_vec8 b)
{
    return (sw_vec8){a.x * b.x, a.y * b.y, a.z * b.z};
}

SW_INLINE sw_vec8 sw_vec8_scale(sw_vec8 v, sw_f8 s)
{
    return (sw_vec8){v.x * s, v.y * s, v.z * s};
}

/* a + b s */
SW_INLINE sw_vec8 sw_vec8_along(sw_vec8 a, sw_vec8 b, sw_f8 s)
{
    return sw_vec8_add(a, sw_vec8_scale(b, s));
}

SW_INLINE sw_f8 sw_vec8_dot(sw_vec8 a, sw_vec8 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SW_INLINE sw_f8 sw_vec8_length(sw_vec8 v)
{
    return sw_f8_sqrt(sw_vec8_dot(v, v));
}

SW_INLINE sw_vec8 sw_vec8_cross(sw_vec8 a, sw_vec8 b)
{
    return (sw_vec8){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

SW_INLINE sw_vec8 sw_vec8_select(sw_i8 mask, sw_vec8 a, sw_vec8 b)
{
    return (sw_vec8){sw_f8_select(mask, a.x, b.x), sw_f8_select(mask, a.y, b.y),
                     sw_f8_select(mask, a.z, b.z)};
}

/* The rotation b, then a. */
SW_INLINE sw_quat8 sw_quat8_mul(sw_quat8 a, sw_quat8 b)
{
    const sw_vec8 v = sw_vec8_along(sw_vec8_along(sw_vec8_cross(a.v, b.v), b.v, a.w), a.v, b.w);
    return (sw_quat8){v, a.w * b.w - sw_vec8_dot(a.v, b.v)};
}

SW_INLINE sw_vec8 sw_quat8_rotate(sw_quat8 q, sw_vec8 v)
{
    const sw_vec8 once = sw_vec8_cross(q.v, v);
    const sw_vec8 twice = sw_vec8_add(once, once);
    return sw_vec8_add(sw_vec8_along(v, twice, q.w), sw_vec8_cross(q.v, twice));
}

SW_INLINE sw_frame8 sw_frame8_of(sw_quat8 q)
{
    const sw_vec8 v = q.v;
    const sw_vec8 t = sw_vec8_add(v, v);
    return (sw_frame8){
        {1.0F - (t.y * v.y + t.z * v.z), t.x * v.y - t.z * q.w, t.x * v.z + t.y * q.w},
        {t.x * v.y + t.z * q.w, 1.0F - (t.x * v.x + t.z * v.z), t.y * v.z - t.x * q.w},
        {t.x * v.z - t.y * q.w, t.y * v.z + t.x * q.w, 1.0F - (t.x * v.x + t.y * v.y)},
    };
}

SW_INLINE sw_vec8 sw_frame8_to_world(const sw_frame8 *frame, sw_vec8 v)
{
    return (sw_vec8){sw_vec8_dot(frame->x, v), sw_vec8_dot(frame->y, v), sw_vec8_dot(frame->z, v)};
}

SW_INLINE sw_vec8 sw_frame8_to_body(const sw_frame8 *frame, sw_vec8 v)
{
    return sw_vec8_along(sw_vec8_along(sw_vec8_scale(frame->x, v.x), frame->y, v.y), frame->z, v.z);
}

#endif
