#include "kernel/visual/ripple_step.h"

#include "kernel/simd.h"

/* Lower ripples become flat, before they fade into denormals, which are many times slower. */
#define FLAT 1e-12f

/* Leapfrog for (d/dt + s)^2 h = c^2 laplacian(h). Damping in this form fades every wavelength
 * alike and slows none, so a rise in s towards the border reflects very little. */
void SW_SIMD(sw_ripple_step)(const sw_ripple_grid *grid)
{
    const size_t stride = grid->stride;
    const float *keeps = grid->keep;
    const float coupling = grid->courant_squared;
    const float own = 2.0f - 4.0f * coupling;
    for (size_t row = 1; row + 1 < grid->side; row++) {
        const float *now = grid->present + row * stride;
        float *next = grid->previous + row * stride;
        const float row_keep = keeps[row];
        for (size_t i = 0; i < stride; i += SW_LANES) {
            const float *at = now + i;
            const sw_f8 around = (sw_f8_load(at - 1) + sw_f8_load(at + 1)) +
                                 (sw_f8_load(at - stride) + sw_f8_load(at + stride));
            const sw_f8 keep = sw_f8_load(keeps + i) * row_keep;
            const sw_f8 height =
                keep * (own * sw_f8_load(at) + coupling * around - keep * sw_f8_load(next + i));
            sw_f8_store((sw_f8)((sw_i8)height & ((sw_i8)(FLAT - sw_f8_abs(height)) >> 31)),
                        next + i);
        }
    }
}
