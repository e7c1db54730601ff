#include "bench/water_peers.h"

#include <math.h>

#include "kernel/dmath.h"

static double phase_at(const sw_wave_def *wave, double seconds)
{
    return fmod(wave->phase * SW_TAU / 360.0 - sqrt(9.81 * SW_TAU / wave->length) * seconds,
                SW_TAU);
}

peer_sea peer_sea_at(const sw_sea_def *def, double seconds)
{
    peer_sea sea = {.count = def->wave_count};
    for (uint32_t i = 0; i < sea.count; i++) {
        const sw_wave_def *wave = &def->waves[i];
        const double dx = cos(wave->direction * SW_TAU / 360.0);
        const double dz = sin(wave->direction * SW_TAU / 360.0);
        sea.kx[i] = (float)(dx * SW_TAU / wave->length);
        sea.kz[i] = (float)(dz * SW_TAU / wave->length);
        sea.phase[i] = (float)phase_at(wave, seconds);
        sea.shift_x[i] = (float)(dx * wave->choppiness * wave->amplitude);
        sea.shift_z[i] = (float)(dz * wave->choppiness * wave->amplitude);
        sea.amplitude[i] = (float)wave->amplitude;
    }
    return sea;
}

double peer_exact_height(const sw_sea_def *def, double seconds, double x, double z)
{
    double rest[2] = {x, z};
    double height = 0.0;
    for (double moved = 1.0; moved > 1.0e-7;) {
        double next[2] = {x, z};
        height = 0.0;
        for (const sw_wave_def *wave = def->waves; wave < def->waves + def->wave_count; wave++) {
            const double dx = cos(wave->direction * SW_TAU / 360.0);
            const double dz = sin(wave->direction * SW_TAU / 360.0);
            const double angle =
                (dx * rest[0] + dz * rest[1]) * SW_TAU / wave->length + phase_at(wave, seconds);
            next[0] += wave->choppiness * wave->amplitude * dx * sin(angle);
            next[1] += wave->choppiness * wave->amplitude * dz * sin(angle);
            height += wave->amplitude * cos(angle);
        }
        moved = hypot(next[0] - rest[0], next[1] - rest[1]);
        rest[0] = next[0];
        rest[1] = next[1];
    }
    return height;
}

void peer_scalar_heights(const peer_sea *sea, int steps, const double *xz, size_t count,
                         double *heights)
{
    for (size_t point = 0; point < count; point++) {
        float u = (float)xz[2 * point];
        float v = (float)xz[2 * point + 1];
        for (int step = 0; step < steps; step++) {
            float next_u = (float)xz[2 * point];
            float next_v = (float)xz[2 * point + 1];
            for (uint32_t i = 0; i < sea->count; i++) {
                const float sine = sinf(sea->kx[i] * u + sea->kz[i] * v + sea->phase[i]);
                next_u += sea->shift_x[i] * sine;
                next_v += sea->shift_z[i] * sine;
            }
            u = next_u;
            v = next_v;
        }
        float height = 0.0f;
        for (uint32_t i = 0; i < sea->count; i++) {
            height += sea->amplitude[i] * cosf(sea->kx[i] * u + sea->kz[i] * v + sea->phase[i]);
        }
        heights[point] = height;
    }
}

#ifdef __x86_64__
#include <immintrin.h>

/* One peer for each vector width, with a point in each lane. `abi` is the letter by which the
 * vector ABI names libmvec's functions for that instruction set. */
#define VECTOR_PEER(lanes, vector, prefix, abi, isa)                                               \
    __attribute__((target(isa)))                                                                   \
    vector sinf_##lanes(vector x) __asm__("_ZGV" abi "N" #lanes "v_sinf");                         \
    __attribute__((target(isa)))                                                                   \
    vector cosf_##lanes(vector x) __asm__("_ZGV" abi "N" #lanes "v_cosf");                         \
                                                                                                   \
    __attribute__((target(isa))) static inline vector add_product_##lanes(vector sum,              \
                                                                          float factor, vector v)  \
    {                                                                                              \
        return prefix##_fmadd_ps(prefix##_set1_ps(factor), v, sum);                                \
    }                                                                                              \
                                                                                                   \
    __attribute__((target(isa))) static inline vector angles_##lanes(                              \
        const peer_sea *sea, uint32_t i, vector u, vector v)                                       \
    {                                                                                              \
        const vector along_x =                                                                     \
            add_product_##lanes(prefix##_set1_ps(sea->phase[i]), sea->kx[i], u);                   \
        return add_product_##lanes(along_x, sea->kz[i], v);                                        \
    }                                                                                              \
                                                                                                   \
    __attribute__((target(isa))) static void heights_##lanes(                                      \
        const peer_sea *sea, int steps, const double *xz, size_t count, double *heights)           \
    {                                                                                              \
        for (size_t first = 0; first < count; first += (lanes)) {                                  \
            vector x = {0}, z = {0}, height = {0};                                                 \
            for (size_t lane = 0; lane < (lanes); lane++) {                                        \
                x[lane] = (float)xz[2 * (first + lane)];                                           \
                z[lane] = (float)xz[2 * (first + lane) + 1];                                       \
            }                                                                                      \
            vector u = x, v = z;                                                                   \
            for (int step = 0; step < steps; step++) {                                             \
                vector next_u = x, next_v = z;                                                     \
                for (uint32_t i = 0; i < sea->count; i++) {                                        \
                    const vector sine = sinf_##lanes(angles_##lanes(sea, i, u, v));                \
                    next_u = add_product_##lanes(next_u, sea->shift_x[i], sine);                   \
                    next_v = add_product_##lanes(next_v, sea->shift_z[i], sine);                   \
                }                                                                                  \
                u = next_u;                                                                        \
                v = next_v;                                                                        \
            }                                                                                      \
            for (uint32_t i = 0; i < sea->count; i++) {                                            \
                const vector cosine = cosf_##lanes(angles_##lanes(sea, i, u, v));                  \
                height = add_product_##lanes(height, sea->amplitude[i], cosine);                   \
            }                                                                                      \
            for (size_t lane = 0; lane < (lanes); lane++) {                                        \
                heights[first + lane] = height[lane];                                              \
            }                                                                                      \
        }                                                                                          \
    }

VECTOR_PEER(8, __m256, _mm256, "d", "avx2,fma")
VECTOR_PEER(16, __m512, _mm512, "e", "avx512f")

peer_heights *peer_vector_heights(sw_isa isa)
{
    if (isa == SW_ISA_AVX512) {
        return heights_16;
    }
    return isa == SW_ISA_AVX2 && __builtin_cpu_supports("fma") ? heights_8 : NULL;
}
#else
peer_heights *peer_vector_heights(sw_isa isa)
{
    (void)isa;
    return NULL;
}
#endif
