/* Vectors of four lanes, which every processor has: room for one position or one quaternion. */
#ifndef SW_KERNEL_FOUR_LANES_H
#define SW_KERNEL_FOUR_LANES_H

#include "kernel/simd.h"

typedef float sw_f4 __attribute__((vector_size(16)));
typedef int32_t sw_i4 __attribute__((vector_size(16)));
typedef uint32_t sw_u4 __attribute__((vector_size(16)));

SW_INLINE sw_f4 sw_f4_load(const float *from)
{
    sw_f4 v;
    memcpy(&v, from, sizeof v);
    return v;
}

SW_INLINE sw_u4 sw_u4_load(const int32_t *from)
{
    sw_u4 v;
    memcpy(&v, from, sizeof v);
    return v;
}

/* The lanes are taken as signed. */
SW_INLINE sw_f4 sw_f4_of(sw_u4 v)
{
    return __builtin_convertvector((sw_i4)v, sw_f4);
}

/* The nearest whole numbers, for lanes within 2^22 either way. Any other gives some number. */
SW_INLINE sw_u4 sw_f4_whole(sw_f4 v)
{
    return (sw_u4)(v + 0x1.8p23F) - 0x4B400000U; /* the bits of that constant */
}

/* (0 + 2) + (1 + 3), in every lane. */
SW_INLINE sw_f4 sw_f4_total(sw_f4 v)
{
    const sw_f4 pairs = v + __builtin_shufflevector(v, v, 2, 3, 0, 1);
    return pairs + __builtin_shufflevector(pairs, pairs, 1, 0, 3, 2);
}

SW_INLINE float sw_f4_sum(sw_f4 v)
{
    return sw_f4_total(v)[0];
}

#endif
