#include "kernel/water/terrain.h"

#include "kernel/water/relief.h"

double sw_terrain_height(const sw_terrain *terrain, double x, double z, float normal[3])
{
    const sw_relief relief = sw_relief_of(terrain);
    const sw_ground ground = sw_relief_ground(&relief, x, z);
    if (normal) {
        sw_slope_normal(ground.slope[0], ground.slope[1], normal);
    }
    return ground.y;
}

void sw_terrain_vertex(const sw_terrain *terrain, int64_t column, int64_t row, double out[3])
{
    const sw_relief relief = sw_relief_of(terrain);
    const size_t c = (size_t)sw_clamp((double)column, 0.0, relief.last[0]);
    const size_t r = (size_t)sw_clamp((double)row, 0.0, relief.last[1]);
    out[0] = sw_lerp(terrain->min[0], terrain->max[0], (double)column / relief.last[0]);
    out[1] = sw_relief_y(&relief, terrain->samples[r * terrain->columns + c]);
    out[2] = sw_lerp(terrain->min[2], terrain->max[2], (double)row / relief.last[1]);
}
