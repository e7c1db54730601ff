#include "draw/noise.h"

#include "kernel/vec.h"

#define SINUSOIDS 72
#define TURN 6.283185307179586

/* Sinusoids that fit the texture a whole number of times, and whose sum has a deviation of 1. */
typedef struct band {
    struct {
        uint32_t per_column, per_row, phase;
        float parts[3]; /* its amplitude, and the parts of that along x and z */
    } waves[SINUSOIDS];
} band;

/* Park and Miller's minimal standard generator. */
static double next_random(uint64_t *seed)
{
    *seed = *seed * 16807 % 2147483647;
    return (double)*seed / 2147483647.0;
}

static void choose_band(band *to, uint64_t seed, double fewest, double most, double fall)
{
    double variance = 0.0;
    for (int i = 0; i < SINUSOIDS; i++) {
        const double cycles = fewest * pow(most / fewest, (double)i / SINUSOIDS);
        const double angle = TURN * next_random(&seed), amplitude = pow(cycles, -fall);
        to->waves[i].per_column = (uint32_t)lround(cycles * cos(angle));
        to->waves[i].per_row = (uint32_t)lround(cycles * sin(angle));
        to->waves[i].phase = (uint32_t)lround(SW_NOISE_SIDE * next_random(&seed));
        sw_v3_storef(sw_v3_scale((sw_v3){1.0, cos(angle), sin(angle)}, amplitude),
                     to->waves[i].parts);
        variance += amplitude * amplitude / 2.0;
    }
    for (int i = 0; i < 3 * SINUSOIDS; i++) {
        to->waves[i / 3].parts[i % 3] /= (float)sqrt(variance);
    }
}

static void sum_row(const band *from, int part, uint32_t row, const float *sine, float *sums)
{
    for (int i = 0; i < SINUSOIDS; i++) {
        const uint32_t start = from->waves[i].per_row * row + from->waves[i].phase;
        for (uint32_t column = 0; column < SW_NOISE_SIDE; column++) {
            const uint32_t turn = (start + from->waves[i].per_column * column) % SW_NOISE_SIDE;
            sums[column] += from->waves[i].parts[part] * sine[turn];
        }
    }
}

static uint8_t to_byte(double value)
{
    return (uint8_t)lround(sw_clamp(value, 0.0, 255.0));
}

void sw_noise_paint(uint8_t (*texels)[4])
{
    band wavelets, web, clouds;
    choose_band(&wavelets, 4711, 3.0, 40.0, 0.15);
    choose_band(&web, 90210, 5.0, 50.0, 0.55);
    choose_band(&clouds, 31337, 1.5, 60.0, 0.75);
    float sine[SW_NOISE_SIDE];
    for (int i = 0; i < SW_NOISE_SIDE; i++) {
        sine[i] = (float)sin(TURN * i / SW_NOISE_SIDE);
    }
    for (uint32_t row = 0; row < SW_NOISE_SIDE; row++) {
        float sums[4][SW_NOISE_SIDE] = {0};
        sum_row(&wavelets, 1, row, sine, sums[0]);
        sum_row(&wavelets, 2, row, sine, sums[1]);
        sum_row(&web, 0, row, sine, sums[2]);
        sum_row(&clouds, 0, row, sine, sums[3]);
        for (uint32_t column = 0; column < SW_NOISE_SIDE; column++) {
            uint8_t *texel = texels[row * SW_NOISE_SIDE + column];
            texel[0] = to_byte(127.5 + 50.0 * sums[0][column]);
            texel[1] = to_byte(127.5 + 50.0 * sums[1][column]);
            texel[2] = to_byte(255.0 * expf(-fabsf(sums[2][column])));
            texel[3] = to_byte(127.5 + 40.0 * sums[3][column]);
        }
    }
}
