/* A body's floodwater and damage: one section of its extension. */
#ifndef SW_KERNEL_BODY_FLOOD_STATE_H
#define SW_KERNEL_BODY_FLOOD_STATE_H

#include "kernel/body/traits.h"
#include "kernel/bytes.h"
#include "kernel/vec.h"

/* An interior that is full. Volumes are whole shares of this, because a float would be too coarse
 * to take one tick of a small leak into a large hold. */
#define SW_FULL UINT32_MAX

#define SW_FRESH_WATER 1000.0F /* kg/m3 */

/* All zeroes for a body that is dry and undamaged. Whatever is unused stays zero. */
typedef struct sw_flood {
    uint32_t water[SW_MAX_INTERIORS];
    /* What the bodies in each interior displaced in the last step. The step only reads it. */
    uint32_t displaced[SW_MAX_INTERIORS];
    float density;    /* of all its water, mixed; 0 while there is none */
    uint32_t patched; /* bit i: the model's hole i is closed */
    uint32_t hole_count;
    sw_hole holes[SW_MAX_MADE_HOLES]; /* made by commands */
} sw_flood;

#define SW_FLOOD_MAX_BYTES (13 + 8 * SW_MAX_INTERIORS + 18 * SW_MAX_MADE_HOLES)

/* Holds each interior's stated `fill`. */
sw_flood sw_flood_default(const sw_traits *traits);

bool sw_flood_has_water(const sw_flood *flood);

/* Rounds water up to 1/1,024 of its interior, and leaves out what only the step needs. */
sw_flood sw_flood_rounded(const sw_flood *flood);

/* Writes nothing if all is zero. Returns the bytes written. */
size_t sw_flood_pack(const sw_flood *flood, uint8_t out[SW_FLOOD_MAX_BYTES]);

/* Fails the reader on numbers that are out of range. `flood` must start zeroed. */
void sw_flood_unpack(sw_reader *reader, sw_flood *flood);

/* The nearest whole share to a fraction, which is held between 0 and 1. */
static inline uint32_t sw_share_of(double fraction)
{
    return (uint32_t)(sw_clamp(fraction, 0.0, 1.0) * SW_FULL + 0.5);
}

/* The fraction of an interior that lies under its water's surface. */
static inline double sw_flood_fill(const sw_flood *flood, uint32_t interior)
{
    const double water = flood->water[interior];
    return water > 0.0 ? sw_min((water + flood->displaced[interior]) / SW_FULL, 1.0) : 0.0;
}

#endif
