/* The instruction sets that hot loops are built for. Each gives the same bits.
 *
 * A file listed in kernel_simd_sources is compiled once for each set and names its entry points
 * with SW_SIMD(name). Callers declare them with SW_SIMD_DECLARE and pick with SW_SIMD_FOR. */
#ifndef SW_KERNEL_ISA_H
#define SW_KERNEL_ISA_H

/* A processor that runs one also runs those before it. */
typedef enum sw_isa { SW_ISA_BASELINE, SW_ISA_AVX2, SW_ISA_AVX512 } sw_isa;

#if defined SW_BUILDING_AVX512
#define SW_SIMD(name) name##_avx512
#elif defined SW_BUILDING_AVX2
#define SW_SIMD(name) name##_avx2
#else
#define SW_SIMD(name) name##_baseline
#endif

#define SW_SIMD_DECLARE(type, name, parameters)                                                    \
    type name##_baseline parameters;                                                               \
    type name##_avx2 parameters;                                                                   \
    type name##_avx512 parameters

/* The clients that games ship are built SW_WITHOUT_AVX512, which few players' machines have. */
#ifndef __x86_64__
#define SW_SIMD_FOR(isa, name) ((void)(isa), name##_baseline)
#elif defined SW_WITHOUT_AVX512
#define SW_SIMD_FOR(isa, name) ((isa) == SW_ISA_BASELINE ? name##_baseline : name##_avx2)
#else
#define SW_SIMD_FOR(isa, name)                                                                     \
    ((isa) == SW_ISA_AVX512 ? name##_avx512 : (isa) == SW_ISA_AVX2 ? name##_avx2 : name##_baseline)
#endif

/* The fastest set that this processor runs. */
static inline sw_isa sw_isa_best(void)
{
#ifdef __x86_64__
#ifndef SW_WITHOUT_AVX512
    /* VBMI2 is not used, but marks the processors that wide vectors hardly slow down. */
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2")) {
        return SW_ISA_AVX512;
    }
#endif
    return __builtin_cpu_supports("avx2") ? SW_ISA_AVX2 : SW_ISA_BASELINE;
#else
    return SW_ISA_BASELINE;
#endif
}

static inline const char *sw_isa_name(sw_isa isa)
{
    return isa == SW_ISA_AVX512 ? "AVX-512" : isa == SW_ISA_AVX2 ? "AVX2" : "baseline";
}

#endif
