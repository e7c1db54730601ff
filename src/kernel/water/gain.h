/* How storms and shallows scale the waves' height.
 *
 * The gain belongs to the column that a surface point is carried to, and scales its lift alone.
 * The horizontal shift, and so choppiness x wavenumber x amplitude, stays as the sea has it: no
 * storm or cliff can fold the surface. Shaders repeat this file operation for operation, so it
 * uses only float sums and products. */
#ifndef SW_KERNEL_WATER_GAIN_H
#define SW_KERNEL_WATER_GAIN_H

#include "kernel/water/waves.h"

/* Waves start to fade in a depth of this many times their bound. No trough then goes below three
 * quarters of the depth. */
#define SW_FADE_DEPTHS 1.5f

/* A storm is at full strength out to half its radius: this is 1 / (1 - 0.5^2). */
#define SW_STORM_EDGE 1.33333337f

/* A storm at one time. */
typedef struct sw_disc {
    sw_spot centre;
    float radius;
    float per_square; /* 1 / radius^2 */
    float extra;      /* its gain, less 1 */
} sw_disc;

typedef struct sw_gain {
    float lift;     /* of storm and shore together */
    float shore;    /* 0 to 1 */
    float slope[2]; /* of `lift`, along x and z */
} sw_gain;

static inline float sw_unit_clamp(float t)
{
    t = t > 0.0f ? t : 0.0f;
    return t < 1.0f ? t : 1.0f;
}

static inline float sw_unit_ease(float t)
{
    return t * t * (3.0f - 2.0f * t);
}

static inline float sw_unit_ease_slope(float t)
{
    return 6.0f * t * (1.0f - t);
}

/* 1 / x for x >= 1, by Newton's method from a guess made of its bits. */
static inline float sw_reciprocal(float x)
{
    uint32_t bits;
    float r;
    memcpy(&bits, &x, sizeof bits);
    bits = 0x7EF311C7U - bits;
    memcpy(&r, &bits, sizeof r);
    for (int i = 0; i < 3; i++) {
        r = r * (2.0f - x * r);
    }
    return r;
}

static inline float sw_disc_offset(const sw_disc *disc, const sw_spot *spot, int axis)
{
    return (float)(spot->cell[axis] - disc->centre.cell[axis]) * (float)SW_CELL_SIZE +
           (spot->offset[axis] - disc->centre.offset[axis]);
}

/* Where storms overlap the strongest counts, so their order does not matter. */
static inline sw_gain sw_storm_gain(const sw_disc *discs, uint32_t count, const sw_spot *spot)
{
    sw_gain gain = {1.0f, 1.0f, {0.0f, 0.0f}};
    for (const sw_disc *disc = discs; disc < discs + count; disc++) {
        const float x = sw_disc_offset(disc, spot, 0);
        const float z = sw_disc_offset(disc, spot, 1);
        const float t = sw_unit_clamp((1.0f - (x * x + z * z) * disc->per_square) * SW_STORM_EDGE);
        const float lift = 1.0f + disc->extra * sw_unit_ease(t);
        if (lift > gain.lift) {
            const float fall =
                disc->extra * sw_unit_ease_slope(t) * (-2.0f * SW_STORM_EDGE) * disc->per_square;
            gain = (sw_gain){lift, 1.0f, {fall * x, fall * z}};
        }
    }
    return gain;
}

/* Fades a storm's gain as the water shoals. `per_depth` is 1 / the depth at which waves with no
 * storm start to fade, and `deepening` the depth's slope. */
static inline sw_gain sw_shore_gain(sw_gain storm, float depth, float per_depth,
                                    const float deepening[2])
{
    const float per_lift = storm.lift > 1.0f ? sw_reciprocal(storm.lift) : 1.0f;
    const float t = sw_unit_clamp(depth * per_depth * per_lift);
    const float shore = sw_unit_ease(t);
    const float rise = sw_unit_ease_slope(t);
    const float by_storm = shore - rise * t;
    return (sw_gain){storm.lift * shore,
                     shore,
                     {storm.slope[0] * by_storm + rise * per_depth * deepening[0],
                      storm.slope[1] * by_storm + rise * per_depth * deepening[1]}};
}

#endif
