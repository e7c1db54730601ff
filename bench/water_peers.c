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

#define AVX2 __attribute__((target("avx2,fma")))

/* The names that the vector ABI gives libmvec's eight-lane sinf and cosf. */
AVX2 __m256 vector_sinf(__m256 x) __asm__("_ZGVdN8v_sinf");
AVX2 __m256 vector_cosf(__m256 x) __asm__("_ZGVdN8v_cosf");

AVX2 static inline __m256 add_product(__m256 sum, float factor, __m256 v)
{
    return _mm256_fmadd_ps(_mm256_set1_ps(factor), v, sum);
}

AVX2 static inline __m256 angles(const peer_sea *sea, uint32_t i, __m256 u, __m256 v)
{
    return add_product(add_product(_mm256_set1_ps(sea->phase[i]), sea->kx[i], u), sea->kz[i], v);
}

AVX2 static void vector_heights(const peer_sea *sea, int steps, const double *xz, size_t count,
                                double *heights)
{
    for (size_t first = 0; first < count; first += 8) {
        __m256 x = {0};
        __m256 z = {0};
        for (size_t lane = 0; lane < 8; lane++) {
            x[lane] = (float)xz[2 * (first + lane)];
            z[lane] = (float)xz[2 * (first + lane) + 1];
        }
        __m256 u = x;
        __m256 v = z;
        for (int step = 0; step < steps; step++) {
            __m256 next_u = x;
            __m256 next_v = z;
            for (uint32_t i = 0; i < sea->count; i++) {
                const __m256 sine = vector_sinf(angles(sea, i, u, v));
                next_u = add_product(next_u, sea->shift_x[i], sine);
                next_v = add_product(next_v, sea->shift_z[i], sine);
            }
            u = next_u;
            v = next_v;
        }
        __m256 height = {0};
        for (uint32_t i = 0; i < sea->count; i++) {
            height = add_product(height, sea->amplitude[i], vector_cosf(angles(sea, i, u, v)));
        }
        for (size_t lane = 0; lane < 8; lane++) {
            heights[first + lane] = height[lane];
        }
    }
}

peer_heights *peer_vector_heights(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? vector_heights : NULL;
}
#else
peer_heights *peer_vector_heights(void)
{
    return NULL;
}
#endif
