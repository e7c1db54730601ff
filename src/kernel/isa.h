/* The instruction sets that hot loops are built for. Each gives the same bits.
 *
 * A file listed in kernel_simd_sources is compiled once for each set and names its entry points
 * with SW_SIMD(name). Callers declare them with SW_SIMD_DECLARE and pick with SW_SIMD_FOR. */
#ifndef SW_KERNEL_ISA_H
#define SW_KERNEL_ISA_H

typedef enum sw_isa { SW_ISA_BASELINE, SW_ISA_AVX2 } sw_isa;

#ifdef SW_BUILDING_AVX2
#define SW_SIMD(name) name##_avx2
#else
#define SW_SIMD(name) name##_baseline
#endif

#define SW_SIMD_DECLARE(type, name, parameters)                                                    \
    type name##_baseline parameters;                                                               \
    type name##_avx2 parameters

#ifdef __x86_64__
#define SW_SIMD_FOR(isa, name) ((isa) == SW_ISA_AVX2 ? name##_avx2 : name##_baseline)
#else
#define SW_SIMD_FOR(isa, name) ((void)(isa), name##_baseline)
#endif

/* The fastest set that this processor runs. */
static inline sw_isa sw_isa_best(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") ? SW_ISA_AVX2 : SW_ISA_BASELINE;
#else
    return SW_ISA_BASELINE;
#endif
}

#endif
