/* Eight-lane vectors, whatever the hardware's width, so that sums keep one order. */
#ifndef SW_KERNEL_SIMD_H
#define SW_KERNEL_SIMD_H

#include <stdint.h>
#include <string.h>
#ifdef __AVX__
#include <immintrin.h>
#endif

#include "kernel/isa.h"

#define SW_LANES 8
#define SW_INLINE static inline __attribute__((always_inline))

typedef float sw_f8 __attribute__((vector_size(32)));
typedef float sw_f4 __attribute__((vector_size(16)));
typedef int32_t sw_i8 __attribute__((vector_size(32))); /* comparisons give all ones or 0 */
typedef uint32_t sw_u8 __attribute__((vector_size(32)));

SW_INLINE sw_f8 sw_f8_splat(float x)
{
    return (sw_f8){x, x, x, x, x, x, x, x};
}

SW_INLINE sw_f8 sw_f8_load(const float *from)
{
    sw_f8 v;
    memcpy(&v, from, sizeof v);
    return v;
}

SW_INLINE void sw_f8_store(sw_f8 v, float *to)
{
    memcpy(to, &v, sizeof v);
}

SW_INLINE sw_u8 sw_u8_load(const uint32_t *from)
{
    sw_u8 v;
    memcpy(&v, from, sizeof v);
    return v;
}

/* a where the mask is set, b elsewhere. */
SW_INLINE sw_f8 sw_f8_select(sw_i8 mask, sw_f8 a, sw_f8 b)
{
    return (sw_f8)((mask & (sw_i8)a) | (~mask & (sw_i8)b));
}

/* Minimum and maximum give b where either is NaN, as the x86 instructions do. */
SW_INLINE sw_f8 sw_f8_min(sw_f8 a, sw_f8 b)
{
#ifdef __AVX__
    return __builtin_ia32_minps256(a, b);
#else
    return sw_f8_select(a < b, a, b);
#endif
}

SW_INLINE sw_f8 sw_f8_max(sw_f8 a, sw_f8 b)
{
#ifdef __AVX__
    return __builtin_ia32_maxps256(a, b);
#else
    return sw_f8_select(a > b, a, b);
#endif
}

SW_INLINE sw_f8 sw_f8_abs(sw_f8 v)
{
    return (sw_f8)((sw_i8)v & INT32_MAX);
}

SW_INLINE sw_f8 sw_f8_sqrt(sw_f8 v)
{
#ifdef __AVX__
    return __builtin_ia32_sqrtps256(v);
#else
    for (int i = 0; i < SW_LANES; i++) {
        v[i] = __builtin_sqrtf(v[i]);
    }
    return v;
#endif
}

SW_INLINE int sw_i8_any(sw_i8 mask)
{
#ifdef __AVX__
    return __builtin_ia32_movmskps256((sw_f8)mask) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3] | mask[4] | mask[5] | mask[6] | mask[7]) != 0;
#endif
}

SW_INLINE float sw_f8_sum(sw_f8 v)
{
    return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

/* The sums of four vectors, each as ((0 + 2) + (1 + 3)) + ((4 + 6) + (5 + 7)). */
SW_INLINE sw_f4 sw_f8_sums(sw_f8 a, sw_f8 b, sw_f8 c, sw_f8 d)
{
#ifdef __AVX__
    const sw_f8 ab = _mm256_unpacklo_ps(a, b) + _mm256_unpackhi_ps(a, b);
    const sw_f8 cd = _mm256_unpacklo_ps(c, d) + _mm256_unpackhi_ps(c, d);
    const sw_f8 all = _mm256_shuffle_ps(ab, cd, 0x44) + _mm256_shuffle_ps(ab, cd, 0xEE);
    return _mm256_castps256_ps128(all) + _mm256_extractf128_ps(all, 1);
#else
#define SW_COLUMN(i) ((sw_f4){a[i], b[i], c[i], d[i]})
    return ((SW_COLUMN(0) + SW_COLUMN(2)) + (SW_COLUMN(1) + SW_COLUMN(3))) +
           ((SW_COLUMN(4) + SW_COLUMN(6)) + (SW_COLUMN(5) + SW_COLUMN(7)));
#undef SW_COLUMN
#endif
}

#endif
