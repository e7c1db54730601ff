/* One repeating texture for all small detail: the slopes of wavelets in red and green, a web of
 * foam in blue, and clouds in alpha. It is for looks alone, and is that of web/sea/noise.js. */
#ifndef SW_GODOT_DRAW_NOISE_H
#define SW_GODOT_DRAW_NOISE_H

#include <stdint.h>

#define SW_NOISE_SIDE 256

/* Writes SW_NOISE_SIDE squared texels. */
void sw_noise_paint(uint8_t (*texels)[4]);

#endif
