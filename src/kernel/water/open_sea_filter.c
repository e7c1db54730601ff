/* Picks out the columns in the open sea, and prefetches for the rest. In a large level most of a
 * query's time is spent waiting for memory, so the loops here are short and free of branches, which
 * lets the waits of many columns overlap. */
#include "kernel/prefetch.h"
#include "kernel/water/open_sea.h"

/* Tiles of this level are small enough to follow a coast, and few enough to stay in the cache. */
#define COAST_LEVEL 2

typedef struct places {
    double x[SW_SAMPLER_COLUMNS], z[SW_SAMPLER_COLUMNS];
    size_t count;
} places;

/* Whether any of some pieces holds a column; if so, `holder` is the index of one. */
static inline bool find_holder(const sw_piece *pieces, size_t first, size_t end, float x, float z,
                               size_t *holder)
{
    size_t found = 0;
    for (size_t i = first; i < end; i++) {
        const size_t mask = (size_t)0 - sw_piece_holds(&pieces[i], x, z);
        found = ((i + 1) & mask) | (found & ~mask);
    }
    *holder = found - 1;
    return found > 0;
}

/* Functions that only fetch must be inlined, or the compiler drops them as having no effect. */
SW_INLINE void fetch_basins(const sw_water *water, const size_t *holders, size_t count)
{
    const sw_piece *pieces = water->grid.pieces.at;
    for (size_t i = 0; i < count; i++) {
        sw_prefetch(&water->basins.at[pieces[holders[i]].basin - 1], 0, 4 * SW_CACHE_LINE);
    }
    for (size_t i = 0; i < count; i++) {
        const sw_basin *basin = &water->basins.at[pieces[holders[i]].basin - 1];
        if (basin->has_path) {
            sw_prefetch(&basin->river.stations[pieces[holders[i]].segment], 0, 2 * SW_CACHE_LINE);
            sw_prefetch(basin->river.reaches, 0, 1 * SW_CACHE_LINE);
        } else if (basin->outline.corners) {
            sw_prefetch(basin->outline.corners, 0, 5 * SW_CACHE_LINE);
        }
    }
}

/* Finds the columns that a piece in the grid holds. */
static sw_column_mask filter_by_grid(const sw_water *water, const places *at)
{
    const sw_grid *grid = &water->grid;
    sw_grid_cell cells[SW_SAMPLER_COLUMNS];
    sw_column_mask occupied = 0;
    for (size_t i = 0; i < at->count; i++) {
        occupied |= (sw_column_mask)sw_grid_may_hold(grid, at->x[i], at->z[i]) << i;
    }
    for (sw_column_mask left = occupied; left; left &= left - 1) {
        const size_t i = sw_column_mask_first(left);
        cells[i] = *sw_grid_cell_at(grid, grid->nodes.at, at->x[i], at->z[i]);
    }
    for (sw_column_mask left = occupied; left; left &= left - 1) {
        const size_t i = sw_column_mask_first(left);
        if (cells[i].count == SW_GRID_BRANCH) {
            cells[i] = sw_grid_at(grid, at->x[i], at->z[i]);
        }
        sw_prefetch(grid->pieces.at + cells[i].first, 0, 2 * SW_CACHE_LINE);
    }
    size_t holders[SW_SAMPLER_COLUMNS];
    size_t holder_count = 0;
    sw_column_mask held = 0;
    for (; occupied; occupied &= occupied - 1) {
        const size_t i = sw_column_mask_first(occupied);
        const bool found =
            find_holder(grid->pieces.at, cells[i].first, cells[i].first + cells[i].count,
                        (float)at->x[i], (float)at->z[i], &holders[holder_count]);
        held |= (sw_column_mask)found << i;
        holder_count += found;
    }
    fetch_basins(water, holders, holder_count);
    return held;
}

/* Narrows `chosen` to the columns in deep water. */
static sw_column_mask filter_by_ground(const sw_open_sea *open, const places *at,
                                       sw_column_mask chosen, bool beds)
{
    const sw_relief *relief = &open->water->relief;
    const uint16_t *samples[SW_SAMPLER_COLUMNS];
    uint16_t highest[SW_SAMPLER_COLUMNS];
    for (size_t i = 0; i < at->count; i++) {
        const uint32_t column = sw_relief_cell(relief, 0, sw_relief_place(relief, 0, at->x[i]));
        const uint32_t row = sw_relief_cell(relief, 1, sw_relief_place(relief, 1, at->z[i]));
        samples[i] = sw_relief_sample(relief, column, row);
        highest[i] = sw_relief_tile(relief, COAST_LEVEL, column, row).high;
    }
    sw_column_mask unsure = 0;
    for (size_t i = 0; i < at->count; i++) {
        unsure |= (sw_column_mask) !(sw_relief_y(relief, highest[i]) < open->deep) << i;
    }
    const sw_column_mask all = sw_column_mask_all(at->count);
    for (sw_column_mask left = beds ? all : all & (unsure | ~chosen); left; left &= left - 1) {
        /* These are read once, and should not push the grid out of the cache. */
        __builtin_prefetch(samples[sw_column_mask_first(left)], 0, 0);
        __builtin_prefetch(samples[sw_column_mask_first(left)] + relief->cells[0] + 1, 0, 0);
    }
    for (sw_column_mask left = chosen & unsure; left; left &= left - 1) {
        const size_t i = sw_column_mask_first(left);
        chosen ^= (sw_column_mask) !(sw_relief_ground(relief, at->x[i], at->z[i]).y < open->deep)
                  << i;
    }
    return chosen;
}

/* Narrows `chosen` to the columns in no storm, and in no basin that is not yet in the grid. */
static sw_column_mask filter_by_storms(const sw_open_sea *open, const places *at,
                                       sw_column_mask chosen)
{
    const sw_water *water = open->water;
    for (sw_column_mask left = chosen; left; left &= left - 1) {
        const size_t i = sw_column_mask_first(left);
        const sw_spot spot = sw_spot_at(at->x[i], at->z[i]);
        size_t holder;
        const bool busy = sw_storm_gain(open->discs, open->disc_count, &spot).lift > 1.0f ||
                          find_holder(water->pieces.at, water->gridded, water->pieces.count,
                                      (float)at->x[i], (float)at->z[i], &holder);
        chosen ^= (sw_column_mask)busy << i;
    }
    return chosen;
}

static sw_column_mask find_in_world(const double *x, const double *z, size_t stride, size_t count)
{
    sw_column_mask chosen = sw_column_mask_all(count);
    for (size_t i = 0; i < count; i++) {
        if (__builtin_expect(!sw_in_world(x[i * stride], z[i * stride]), 0)) {
            chosen &= ~(1U << i);
        }
    }
    return chosen;
}

sw_column_mask sw_open_sea_filter(const sw_open_sea *open, const double *x, const double *z,
                                  size_t stride, size_t count, bool beds)
{
    const sw_water *water = open->water;
    const bool more = open->disc_count > 0 || water->gridded < water->pieces.count;
    sw_column_mask chosen = find_in_world(x, z, stride, count);
    if (!water->grid.nodes.at && !water->relief.samples && !more) {
        return open->ocean ? chosen : 0;
    }
    places at;
    at.count = count;
    for (size_t i = 0; i < count; i++) {
        at.x[i] = chosen >> i & 1 ? x[i * stride] : 0.0;
        at.z[i] = chosen >> i & 1 ? z[i * stride] : 0.0;
    }
    chosen = open->ocean ? chosen : 0;
    if (water->grid.nodes.at) {
        chosen &= ~filter_by_grid(water, &at);
    }
    if (water->relief.samples) {
        chosen = filter_by_ground(open, &at, chosen, beds);
    }
    return more ? filter_by_storms(open, &at, chosen) : chosen;
}
