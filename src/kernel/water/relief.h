/* The terrain prepared for queries: its scales, and a pyramid of its lowest and highest samples. */
#ifndef SW_KERNEL_WATER_RELIEF_H
#define SW_KERNEL_WATER_RELIEF_H

#include "kernel/water/common.h"
#include "kernel/water/terrain.h"

/* A tile of the pyramid's level n is 2^(SW_TILE_BITS + n) cells across. */
#define SW_TILE_BITS 3
#define SW_RELIEF_LEVELS 12

typedef struct sw_tile {
    uint16_t low, high;
} sw_tile;

typedef struct sw_relief {
    const uint16_t *samples; /* NULL if the world has no terrain */
    uint32_t cells[2];       /* along x and z; there is one more sample than cells */
    double origin[2], per_metre[2], last[2];
    double base, per_sample;
    sw_tile *levels[SW_RELIEF_LEVELS];
} sw_relief;

typedef struct sw_ground {
    double y;
    double slope[2];
} sw_ground;

/* Without the pyramid, which is enough for sw_relief_ground. */
static inline sw_relief sw_relief_of(const sw_terrain *terrain)
{
    const double columns = terrain->columns - 1;
    const double rows = terrain->rows - 1;
    return (sw_relief){.samples = terrain->samples,
                       .cells = {terrain->columns - 1, terrain->rows - 1},
                       .origin = {terrain->min[0], terrain->min[2]},
                       .per_metre = {columns / (terrain->max[0] - terrain->min[0]),
                                     rows / (terrain->max[2] - terrain->min[2])},
                       .last = {columns, rows},
                       .base = terrain->min[1],
                       .per_sample = (terrain->max[1] - terrain->min[1]) / terrain->full_scale};
}

sw_status sw_relief_build(const sw_terrain *terrain, sw_relief *relief, sw_error *error);
void sw_relief_free(sw_relief *relief);

/* Bounds on the ground within a rectangle. */
sw_range sw_relief_range(const sw_relief *relief, sw_rect rect);

/* A bound on the ground's slope within a rectangle. */
double sw_relief_steepest(const sw_relief *relief, sw_rect rect);

static inline double sw_relief_y(const sw_relief *relief, double sample)
{
    return relief->base + sample * relief->per_sample;
}

/* A coordinate in cells, which may lie outside the grid. */
static inline double sw_relief_place(const sw_relief *relief, int axis, double coordinate)
{
    return (coordinate - relief->origin[axis]) * relief->per_metre[axis];
}

/* The cell that a place lies in, or the nearest. */
static inline uint32_t sw_relief_cell(const sw_relief *relief, int axis, double place)
{
    return (uint32_t)(int32_t)sw_clamp(place, 0.0, relief->last[axis] - 1.0);
}

static inline const uint16_t *sw_relief_sample(const sw_relief *relief, uint32_t column,
                                               uint32_t row)
{
    return relief->samples + (size_t)row * (relief->cells[0] + 1) + column;
}

/* Beyond the grid, its edge heights continue. */
static inline double sw_relief_height(const sw_relief *relief, int64_t column, int64_t row)
{
    const uint32_t c = (uint32_t)sw_clamp((double)column, 0.0, relief->last[0]);
    const uint32_t r = (uint32_t)sw_clamp((double)row, 0.0, relief->last[1]);
    return sw_relief_y(relief, *sw_relief_sample(relief, c, r));
}

static inline sw_v3 sw_relief_point(const sw_relief *relief, int64_t column, int64_t row)
{
    return (sw_v3){relief->origin[0] + (double)column / relief->per_metre[0],
                   sw_relief_height(relief, column, row),
                   relief->origin[1] + (double)row / relief->per_metre[1]};
}

/* The cell that a coordinate lies in, even outside the grid. */
static inline int64_t sw_relief_cell_at(const sw_relief *relief, int axis, double coordinate)
{
    return (int64_t)floor(sw_clamp(sw_relief_place(relief, axis, coordinate), -1.0e9, 1.0e9));
}

/* The tile that holds a cell. */
static inline sw_tile sw_relief_tile(const sw_relief *relief, int level, uint32_t column,
                                     uint32_t row)
{
    const int bits = SW_TILE_BITS + level;
    const size_t stride = ((relief->cells[0] - 1) >> bits) + 1;
    return relief->levels[level][(row >> bits) * stride + (column >> bits)];
}

static inline sw_ground sw_relief_ground(const sw_relief *relief, double x, double z)
{
    const double gx = sw_relief_place(relief, 0, x);
    const double gz = sw_relief_place(relief, 1, z);
    const uint32_t column = sw_relief_cell(relief, 0, gx);
    const uint32_t row = sw_relief_cell(relief, 1, gz);
    const double u = sw_clamp(gx - column, 0.0, 1.0);
    const double v = sw_clamp(gz - row, 0.0, 1.0);
    const uint16_t *near = sw_relief_sample(relief, column, row);
    const uint16_t *far = sw_relief_sample(relief, column, row + 1);

    /* The far triangle is the near one's plane plus a twist; this form needs no branch. */
    const int twist = (u + v > 1.0) * (far[1] - far[0] - near[1] + near[0]);
    const int along_x = near[1] - near[0] + twist;
    const int along_z = far[0] - near[0] + twist;
    const double scale_x = gx >= 0.0 && gx <= relief->last[0] ? relief->per_metre[0] : 0.0;
    const double scale_z = gz >= 0.0 && gz <= relief->last[1] ? relief->per_metre[1] : 0.0;
    return (sw_ground){
        sw_relief_y(relief, (near[0] - twist) + along_x * u + along_z * v),
        {along_x * relief->per_sample * scale_x, along_z * relief->per_sample * scale_z}};
}

#endif
