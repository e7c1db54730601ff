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
