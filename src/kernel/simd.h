/* Vectors of floats.
 *
 * They have eight lanes whatever the hardware's width, so that sums across lanes keep one order. A
 * file that defines SW_FOR_RUNS has a point or a body of its own in each lane and passes nothing
 * between lanes, so there they are as wide as the instruction set allows. */
#ifndef SW_KERNEL_SIMD_H
#define SW_KERNEL_SIMD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __AVX__
#include <immintrin.h>
#elif defined __wasm_simd128__
#include <wasm_simd128.h>
#endif

#include "kernel/isa.h"

#define SW_LANES 8 /* of stored vectors too */
#ifdef SW_BUILDING_AVX512
#define SW_RUN_LANES 16
#else
#define SW_RUN_LANES 8
#endif
#ifdef SW_FOR_RUNS
#define SW_WIDTH SW_RUN_LANES
#define SW_READS_OF_EIGHT SW_LANES /* by sw_f8_stored */
#else
#define SW_WIDTH SW_LANES
#define SW_READS_OF_EIGHT 1
#endif

/* Whether so many points or bodies are quicker as a run than singly. */
static inline int sw_run_pays(size_t count)
{
    return count >= 6;
}

#define SW_INLINE static inline __attribute__((always_inline))
#define SW_UNROLLED _Pragma("GCC unroll 32")

typedef float sw_f8 __attribute__((vector_size(4 * SW_WIDTH)));
/* Comparisons give all ones or 0. */
typedef int32_t sw_i8 __attribute__((vector_size(4 * SW_WIDTH)));
typedef uint32_t sw_u8 __attribute__((vector_size(4 * SW_WIDTH)));

#ifdef __wasm_simd128__
/* WebAssembly's vectors have four lanes, so each operation is done on both halves. */
typedef float sw_f4 __attribute__((vector_size(16)));
#define SW_LOW(v) ((v128_t)__builtin_shufflevector(v, v, 0, 1, 2, 3))
#define SW_HIGH(v) ((v128_t)__builtin_shufflevector(v, v, 4, 5, 6, 7))
#define SW_JOIN(low, high)                                                                         \
    __builtin_shufflevector((sw_f4)(low), (sw_f4)(high), 0, 1, 2, 3, 4, 5, 6, 7)
#define SW_HALVES(f, v) SW_JOIN(f(SW_LOW(v)), f(SW_HIGH(v)))
#define SW_HALVES_OF_TWO(f, a, b) SW_JOIN(f(SW_LOW(a), SW_LOW(b)), f(SW_HIGH(a), SW_HIGH(b)))
#endif

SW_INLINE sw_f8 sw_f8_splat(float x)
{
#if SW_WIDTH == 16
    return _mm512_set1_ps(x);
#else
    return (sw_f8){x, x, x, x, x, x, x, x};
#endif
}

/* Each lane's number. */
SW_INLINE sw_i8 sw_i8_ordinals(void)
{
#if SW_WIDTH == 16
    return (sw_i8){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#else
    return (sw_i8){0, 1, 2, 3, 4, 5, 6, 7};
#endif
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

/* The second eight are left out where they do not fit. */
SW_INLINE sw_f8 sw_f8_load_eights(const float first[SW_LANES], const float second[SW_LANES])
{
#if SW_WIDTH == 16
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(first)),
                              _mm256_loadu_ps(second), 1);
#else
    (void)second;
    return sw_f8_load(first);
#endif
}

/* The two may be one place, which then gets the first eight. */
SW_INLINE void sw_f8_store_eights(sw_f8 v, float *first, float *second)
{
    memcpy(second, (const char *)&v + sizeof v - SW_LANES * sizeof(float),
           SW_LANES * sizeof(float));
    memcpy(first, &v, SW_LANES * sizeof(float));
}

/* Each lane takes the entry that it names, which must be below SW_WIDTH. */
SW_INLINE sw_u8 sw_u8_look_up(sw_u8 entries, sw_u8 at)
{
#if SW_WIDTH == 16
    return (sw_u8)_mm512_permutexvar_epi32((__m512i)at, (__m512i)entries);
#elif defined __AVX2__
    return (sw_u8)_mm256_permutevar8x32_epi32((__m256i)entries, (__m256i)at);
#else
    sw_u8 found;
    for (int i = 0; i < SW_WIDTH; i++) {
        found[i] = entries[at[i]];
    }
    return found;
#endif
}

/* From two vectors' worth of numbers in pairs, the first of each pair and the second. */
SW_INLINE void sw_f8_unzip(const void *pairs, sw_f8 to[2])
{
    sw_f8 a, b;
    memcpy(&a, pairs, sizeof a);
    memcpy(&b, (const char *)pairs + sizeof a, sizeof b);
#if SW_WIDTH == 16
    to[0] =
        __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    to[1] =
        __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
#else
    to[0] = __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14);
    to[1] = __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15);
#endif
}

/* Eight stored numbers, as often as they fit. */
SW_INLINE sw_u8 sw_u8_repeat(const uint32_t from[SW_LANES])
{
#if SW_WIDTH == 16
    return (sw_u8)_mm512_broadcast_i32x8(_mm256_loadu_si256((const void *)from));
#else
    sw_u8 v;
    memcpy(&v, from, sizeof v);
    return v;
#endif
}

/* A number of eight stored waves or facets; for a run, that of the one at `index` in every lane. */
SW_INLINE sw_f8 sw_f8_stored(const float from[SW_LANES], int index)
{
#ifdef SW_FOR_RUNS
    return sw_f8_splat(from[index]);
#else
    (void)index;
    return sw_f8_load(from);
#endif
}

/* Has lanes that were just stored read back by loads, where the compiler would use shuffles, which
 * take the place of arithmetic. */
SW_INLINE void sw_keep_in_memory(const void *stored)
{
    __asm__ volatile("" : : "r"(stored) : "memory");
}

/* Pass a comparison through this before combining it with others. For WebAssembly, Clang would
 * otherwise narrow them all to 16 bits a lane, and widen the result one lane at a time. */
SW_INLINE sw_i8 sw_i8_wide(sw_i8 mask)
{
#ifdef __wasm_simd128__
    v128_t low = SW_LOW(mask), high = SW_HIGH(mask);
    __asm__("" : "+r"(low), "+r"(high));
    return (sw_i8)SW_JOIN(low, high);
#else
    return mask;
#endif
}

/* a where the mask is set, b elsewhere. */
SW_INLINE sw_f8 sw_f8_select(sw_i8 mask, sw_f8 a, sw_f8 b)
{
    return (sw_f8)((mask & (sw_i8)a) | (~mask & (sw_i8)b));
}

/* Minimum and maximum give b where either is NaN, as the x86 instructions do. */
SW_INLINE sw_f8 sw_f8_min(sw_f8 a, sw_f8 b)
{
#if SW_WIDTH == 16
    return _mm512_min_ps(a, b);
#elif defined __AVX__
    return __builtin_ia32_minps256(a, b);
#elif defined __wasm_simd128__
    return SW_HALVES_OF_TWO(wasm_f32x4_pmin, b, a);
#else
    return sw_f8_select(a < b, a, b);
#endif
}

SW_INLINE sw_f8 sw_f8_max(sw_f8 a, sw_f8 b)
{
#if SW_WIDTH == 16
    return _mm512_max_ps(a, b);
#elif defined __AVX__
    return __builtin_ia32_maxps256(a, b);
#elif defined __wasm_simd128__
    return SW_HALVES_OF_TWO(wasm_f32x4_pmax, b, a);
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
#if SW_WIDTH == 16
    return _mm512_sqrt_ps(v);
#elif defined __AVX__
    return __builtin_ia32_sqrtps256(v);
#elif defined __wasm_simd128__
    return SW_HALVES(wasm_f32x4_sqrt, v);
#else
    for (int i = 0; i < SW_LANES; i++) {
        v[i] = __builtin_sqrtf(v[i]);
    }
    return v;
#endif
}

/* Less the nearest whole number, with ties to even, for |v| < 2^22. The sign of a zero may differ.
 */
SW_INLINE sw_f8 sw_f8_wrap(sw_f8 v)
{
#if SW_WIDTH == 16
    return _mm512_reduce_ps(v, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined SW_BUILDING_AVX512
    return _mm256_reduce_ps(v, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined __AVX__
    return v - _mm256_round_ps(v, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined __wasm_simd128__
    return v - SW_HALVES(wasm_f32x4_nearest, v);
#else
    return v - ((v + 0x1.8p23f) - 0x1.8p23f);
#endif
}

/* A bit for each lane. */
SW_INLINE uint32_t sw_i8_bits(sw_i8 mask)
{
#if SW_WIDTH == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined __AVX__
    return (uint32_t)__builtin_ia32_movmskps256((sw_f8)mask);
#elif defined __wasm_simd128__
    return wasm_i32x4_bitmask(SW_LOW(mask)) | wasm_i32x4_bitmask(SW_HIGH(mask)) << 4;
#else
    const sw_i8 bits = mask & (sw_i8){1, 2, 4, 8, 16, 32, 64, 128};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3] | bits[4] | bits[5] | bits[6] |
                      bits[7]);
#endif
}

SW_INLINE int sw_i8_any(sw_i8 mask)
{
#ifdef __wasm_simd128__
    return wasm_i32x4_bitmask(SW_LOW(mask) | SW_HIGH(mask)) != 0;
#else
    return sw_i8_bits(mask) != 0;
#endif
}

#ifndef SW_FOR_RUNS

#ifdef __wasm_simd128__
/* Whole shuffles, of kinds that a processor has. Clang would move one lane at a time. */
SW_INLINE sw_f4 sw_f4_sums(v128_t a, v128_t b, v128_t c, v128_t d)
{
    const v128_t ab =
        wasm_f32x4_add(wasm_i32x4_shuffle(a, b, 0, 4, 1, 5), wasm_i32x4_shuffle(a, b, 2, 6, 3, 7));
    const v128_t cd =
        wasm_f32x4_add(wasm_i32x4_shuffle(c, d, 0, 4, 1, 5), wasm_i32x4_shuffle(c, d, 2, 6, 3, 7));
    return (sw_f4)wasm_i64x2_shuffle(ab, cd, 0, 2) + (sw_f4)wasm_i64x2_shuffle(ab, cd, 1, 3);
}
#endif

/* The sums of each half of four vectors, as (0 + 2) + (1 + 3): those of the low halves first. */
SW_INLINE sw_f8 sw_f8_half_sums(sw_f8 a, sw_f8 b, sw_f8 c, sw_f8 d)
{
#ifdef __AVX__
    const sw_f8 ab = _mm256_unpacklo_ps(a, b) + _mm256_unpackhi_ps(a, b);
    const sw_f8 cd = _mm256_unpacklo_ps(c, d) + _mm256_unpackhi_ps(c, d);
    return _mm256_shuffle_ps(ab, cd, 0x44) + _mm256_shuffle_ps(ab, cd, 0xEE);
#elif defined __wasm_simd128__
    return SW_JOIN(sw_f4_sums(SW_LOW(a), SW_LOW(b), SW_LOW(c), SW_LOW(d)),
                   sw_f4_sums(SW_HIGH(a), SW_HIGH(b), SW_HIGH(c), SW_HIGH(d)));
#else
#define SW_COLUMN(i)                                                                               \
    ((sw_f8){a[i], b[i], c[i], d[i], a[(i) + 4], b[(i) + 4], c[(i) + 4], d[(i) + 4]})
    return (SW_COLUMN(0) + SW_COLUMN(2)) + (SW_COLUMN(1) + SW_COLUMN(3));
#undef SW_COLUMN
#endif
}

/* Finishes two of those, into the whole sums of eight vectors. */
SW_INLINE sw_f8 sw_f8_join_sums(sw_f8 a, sw_f8 b)
{
#ifdef __AVX__
    return _mm256_blend_ps(a, b, 0xF0) + _mm256_permute2f128_ps(a, b, 0x21);
#elif defined __wasm_simd128__
    return SW_JOIN(SW_LOW(a), SW_LOW(b)) + SW_JOIN(SW_HIGH(a), SW_HIGH(b));
#else
    return (sw_f8){a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]} +
           (sw_f8){a[4], a[5], a[6], a[7], b[4], b[5], b[6], b[7]};
#endif
}

/* Lane j of columns[i] becomes lane i of rows[j]. For rows in memory: its loads do half of the
 * shuffling. */
SW_INLINE void sw_f8_columns(const sw_f8 rows[SW_LANES], sw_f8 columns[SW_LANES])
{
#ifdef __AVX__
#pragma GCC unroll 2
    for (int half = 0; half < SW_LANES; half += 4) {
        sw_f8 r[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            r[i] = _mm256_loadu2_m128((const float *)&rows[i + 4] + half,
                                      (const float *)&rows[i] + half);
        }
        const sw_f8 low[2] = {_mm256_unpacklo_ps(r[0], r[1]), _mm256_unpacklo_ps(r[2], r[3])};
        const sw_f8 high[2] = {_mm256_unpackhi_ps(r[0], r[1]), _mm256_unpackhi_ps(r[2], r[3])};
        columns[half] = _mm256_shuffle_ps(low[0], low[1], 0x44);
        columns[half + 1] = _mm256_shuffle_ps(low[0], low[1], 0xEE);
        columns[half + 2] = _mm256_shuffle_ps(high[0], high[1], 0x44);
        columns[half + 3] = _mm256_shuffle_ps(high[0], high[1], 0xEE);
    }
#else
    for (int i = 0; i < SW_LANES; i++) {
        for (int j = 0; j < SW_LANES; j++) {
            columns[i][j] = rows[j][i];
        }
    }
#endif
}

#endif
#endif
