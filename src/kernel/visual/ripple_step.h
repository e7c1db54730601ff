/* One step of the ripples' wave equation. */
#ifndef SW_KERNEL_VISUAL_RIPPLE_STEP_H
#define SW_KERNEL_VISUAL_RIPPLE_STEP_H

#include <stdint.h>

#include "kernel/isa.h"

/* Rows hold `stride` floats, a whole number of vectors, of which `side` are in the window. */
typedef struct sw_ripple_grid {
    float *present, *previous;
    /* The share of its height that sample (c, r) keeps in a step is keep[c] * keep[r]. It is 0 on
     * the window's border and beyond. */
    float *keep;
    uint32_t side, stride;
    float courant_squared;
} sw_ripple_grid;

/* Overwrites `previous` with the next heights. */
SW_SIMD_DECLARE(void, sw_ripple_step, (const sw_ripple_grid *grid));

#endif
