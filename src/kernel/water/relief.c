#include "kernel/water/relief.h"

#include <stdlib.h>

/* Up to this many cells across, a rectangle is bounded by its own samples and not by tiles. */
#define FEW_CELLS 3

/* Inclusive ranges of cells or tiles. */
typedef struct span {
    uint32_t first[2], last[2];
} span;

static const sw_tile no_tile = {UINT16_MAX, 0};

static sw_tile join(sw_tile a, sw_tile b)
{
    return (sw_tile){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static uint32_t tiles_along(const sw_relief *relief, int axis, int level)
{
    return ((relief->cells[axis] - 1) >> (SW_TILE_BITS + level)) + 1;
}

static sw_tile scan_cells(const sw_relief *relief, span cells)
{
    sw_tile all = no_tile;
    for (uint32_t row = cells.first[1]; row <= cells.last[1] + 1; row++) {
        const uint16_t *samples = sw_relief_sample(relief, 0, row);
        for (uint32_t column = cells.first[0]; column <= cells.last[0] + 1; column++) {
            all = join(all, (sw_tile){samples[column], samples[column]});
        }
    }
    return all;
}

static sw_tile scan_tiles(const sw_relief *relief, int level, span cells)
{
    const int bits = SW_TILE_BITS + level;
    const size_t stride = tiles_along(relief, 0, level);
    sw_tile all = no_tile;
    for (uint32_t row = cells.first[1] >> bits; row <= cells.last[1] >> bits; row++) {
        for (uint32_t column = cells.first[0] >> bits; column <= cells.last[0] >> bits; column++) {
            all = join(all, relief->levels[level][row * stride + column]);
        }
    }
    return all;
}

static void fill_level(sw_relief *relief, int level)
{
    const int bits = SW_TILE_BITS + level;
    sw_tile *tile = relief->levels[level];
    for (uint32_t row = 0; row < tiles_along(relief, 1, level); row++) {
        for (uint32_t column = 0; column < tiles_along(relief, 0, level); column++) {
            span cells = {{column << bits, row << bits}, {0}};
            for (int axis = 0; axis < 2; axis++) {
                const uint32_t end = cells.first[axis] + (1U << bits);
                cells.last[axis] = (end < relief->cells[axis] ? end : relief->cells[axis]) - 1;
            }
            *tile++ = level == 0 ? scan_cells(relief, cells) : scan_tiles(relief, level - 1, cells);
        }
    }
}

sw_status sw_relief_build(const sw_terrain *terrain, sw_relief *relief, sw_error *error)
{
    sw_relief built = sw_relief_of(terrain);
    for (int level = 0; level < SW_RELIEF_LEVELS; level++) {
        const size_t count = (size_t)tiles_along(&built, 0, level) * tiles_along(&built, 1, level);
        built.levels[level] = calloc(count, sizeof(sw_tile));
        if (!built.levels[level]) {
            sw_relief_free(&built);
            return sw_fail_memory(error);
        }
        fill_level(&built, level);
    }
    *relief = built;
    return SW_OK;
}

void sw_relief_free(sw_relief *relief)
{
    for (int level = 0; level < SW_RELIEF_LEVELS; level++) {
        free(relief->levels[level]);
    }
}

static sw_tile bound_samples(const sw_relief *relief, sw_rect rect)
{
    span cells;
    uint32_t across = 0;
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t first =
            sw_relief_cell(relief, axis, sw_relief_place(relief, axis, rect.min[axis]));
        const uint32_t last =
            sw_relief_cell(relief, axis, sw_relief_place(relief, axis, rect.max[axis]));
        cells.first[axis] = first;
        cells.last[axis] = last > first ? last : first;
        across = cells.last[axis] - first > across ? cells.last[axis] - first : across;
    }
    if (across < FEW_CELLS) {
        return scan_cells(relief, cells);
    }
    int level = 0;
    while (across >> (SW_TILE_BITS + level) > 1) {
        level++;
    }
    return scan_tiles(relief, level, cells);
}

sw_range sw_relief_range(const sw_relief *relief, sw_rect rect)
{
    const sw_tile tile = bound_samples(relief, rect);
    return (sw_range){sw_relief_y(relief, tile.low), sw_relief_y(relief, tile.high)};
}

double sw_relief_steepest(const sw_relief *relief, sw_rect rect)
{
    const sw_range range = sw_relief_range(relief, rect);
    const double *scale = relief->per_metre;
    return (range.high - range.low) * sqrt(scale[0] * scale[0] + scale[1] * scale[1]);
}
