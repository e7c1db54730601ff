/* The ground: one surface for queries, rays and the collider. Each cell is two flat triangles,
 * and beyond the grid its edge heights continue. */
#ifndef SW_KERNEL_WATER_TERRAIN_H
#define SW_KERNEL_WATER_TERRAIN_H

#include <seaway/base.h>

#define SW_CAVE_DEPTH 0.25 /* metres under the terrain, past which a body is in a cave */

/* The first sample lies at (min.x, min.z) and the last at (max.x, max.z); rows advance along z.
 * Cell (c, r) is split along the diagonal from (c + 1, r) to (c, r + 1). */
typedef struct sw_terrain {
    uint32_t columns, rows;
    uint32_t full_scale; /* the sample value at max.y; 0 is at min.y */
    double min[3], max[3];
    uint16_t *samples;
} sw_terrain;

/* World y of the ground, and its upward normal if `normal` is not NULL. */
double sw_terrain_height(const sw_terrain *terrain, double x, double z, float normal[3]);

#endif
