/* Eight structs that lie anywhere, as vectors with a lane for each. */
#ifndef SW_KERNEL_COLUMNS_H
#define SW_KERNEL_COLUMNS_H

#include "kernel/four_lanes.h"

/* Doubles take two vectors: lanes 0 to 3, and 4 to 7. */
typedef double sw_d4 __attribute__((vector_size(32)));

/* In each half, lane j of to[i] becomes lane i of from[j]. */
SW_INLINE void sw_f8_transpose_halves(const sw_f8 from[4], sw_f8 to[4])
{
    const sw_f8 a = __builtin_shufflevector(from[0], from[1], 0, 8, 1, 9, 4, 12, 5, 13);
    const sw_f8 b = __builtin_shufflevector(from[2], from[3], 0, 8, 1, 9, 4, 12, 5, 13);
    const sw_f8 c = __builtin_shufflevector(from[0], from[1], 2, 10, 3, 11, 6, 14, 7, 15);
    const sw_f8 d = __builtin_shufflevector(from[2], from[3], 2, 10, 3, 11, 6, 14, 7, 15);
    to[0] = __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
    to[1] = __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
    to[2] = __builtin_shufflevector(c, d, 0, 1, 8, 9, 4, 5, 12, 13);
    to[3] = __builtin_shufflevector(c, d, 2, 3, 10, 11, 6, 7, 14, 15);
}

/* The four 32-bit members from `offset` on. */
SW_INLINE void sw_columns_load(const void *const structs[SW_LANES], size_t offset, sw_f8 to[4])
{
    sw_f8 rows[4];
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        sw_f4 low, high;
        memcpy(&low, (const char *)structs[i] + offset, sizeof low);
        memcpy(&high, (const char *)structs[i + 4] + offset, sizeof high);
#ifdef __AVX__
        rows[i] = _mm256_set_m128(high, low);
#else
        rows[i] = (sw_f8){low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]};
#endif
    }
    sw_f8_transpose_halves(rows, to);
}

SW_INLINE void sw_columns_store(const sw_f8 from[4], void *const structs[SW_LANES], size_t offset)
{
    sw_f8 rows[4];
    sw_f8_transpose_halves(from, rows);
    SW_UNROLLED
    for (int i = 0; i < 4; i++) {
        const sw_f4 low = __builtin_shufflevector(rows[i], rows[i], 0, 1, 2, 3);
        const sw_f4 high = __builtin_shufflevector(rows[i], rows[i], 4, 5, 6, 7);
        memcpy((char *)structs[i] + offset, &low, sizeof low);
        memcpy((char *)structs[i + 4] + offset, &high, sizeof high);
    }
}

/* Three doubles. The eight bytes after them are read too. */
SW_INLINE void sw_columns_load_point(const void *const structs[SW_LANES], size_t offset,
                                     sw_d4 to[3][2])
{
    SW_UNROLLED
    for (int half = 0; half < 2; half++) {
        sw_d4 rows[4];
        SW_UNROLLED
        for (int i = 0; i < 4; i++) {
            memcpy(&rows[i], (const char *)structs[4 * half + i] + offset, sizeof *rows);
        }
        const sw_d4 a = __builtin_shufflevector(rows[0], rows[1], 0, 4, 2, 6);
        const sw_d4 b = __builtin_shufflevector(rows[2], rows[3], 0, 4, 2, 6);
        const sw_d4 c = __builtin_shufflevector(rows[0], rows[1], 1, 5, 3, 7);
        const sw_d4 d = __builtin_shufflevector(rows[2], rows[3], 1, 5, 3, 7);
        to[0][half] = __builtin_shufflevector(a, b, 0, 1, 4, 5);
        to[1][half] = __builtin_shufflevector(c, d, 0, 1, 4, 5);
        to[2][half] = __builtin_shufflevector(a, b, 2, 3, 6, 7);
    }
}

/* As sw_f4_whole. */
SW_INLINE sw_u8 sw_f8_whole(sw_f8 v)
{
    return (sw_u8)(v + 0x1.8p23F) - 0x4B400000U;
}

/* The lanes are taken as signed. */
SW_INLINE sw_f8 sw_f8_of(sw_u8 v)
{
    return __builtin_convertvector((sw_i8)v, sw_f8);
}

SW_INLINE sw_f4 sw_f8_half(sw_f8 v, int half)
{
    return half ? __builtin_shufflevector(v, v, 4, 5, 6, 7)
                : __builtin_shufflevector(v, v, 0, 1, 2, 3);
}

SW_INLINE sw_d4 sw_d4_of_floats(sw_f8 v, int half)
{
#ifdef __AVX__
    return _mm256_cvtps_pd(sw_f8_half(v, half));
#else
    return __builtin_convertvector(sw_f8_half(v, half), sw_d4);
#endif
}

/* The lanes are taken as signed. */
SW_INLINE sw_d4 sw_d4_of_whole(sw_u8 v, int half)
{
#ifdef __AVX__
    return _mm256_cvtepi32_pd((__m128i)sw_f8_half((sw_f8)v, half));
#else
    return __builtin_convertvector((sw_i4)sw_f8_half((sw_f8)v, half), sw_d4);
#endif
}

SW_INLINE sw_f8 sw_f8_of_doubles(sw_d4 first, sw_d4 second)
{
    const sw_f4 low = __builtin_convertvector(first, sw_f4);
    const sw_f4 high = __builtin_convertvector(second, sw_f4);
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
}

#endif
