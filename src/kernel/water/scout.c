/* A quick look at many columns before they are surveyed. It changes no answer. */
#include "kernel/water/open_sea.h"

/* Tiles of this level are small enough to follow a coast, and few enough to stay in the cache. */
#define COAST_LEVEL 1

static inline bool is_deep(const sw_relief *relief, const sw_open_sea *open, double x, double z)
{
    const uint32_t column = sw_relief_cell(relief, 0, sw_relief_place(relief, 0, x));
    const uint32_t row = sw_relief_cell(relief, 1, sw_relief_place(relief, 1, z));
    if (open->ocean &&
        sw_relief_y(relief, sw_relief_tile(relief, COAST_LEVEL, column, row).high) < open->deep) {
        return true;
    }
    __builtin_prefetch(sw_relief_sample(relief, column, row));
    __builtin_prefetch(sw_relief_sample(relief, column, row + 1));
    return false;
}

static inline void fetch_lines(const void *start, size_t lines)
{
    for (size_t i = 0; i < lines; i++) {
        __builtin_prefetch((const char *)start + 64 * i);
    }
}

/* The last of some pieces that holds a column, or NULL. */
static inline const sw_piece *last_holder(const sw_piece *pieces, size_t first, size_t end,
                                          double x, double z)
{
    const sw_piece *found = NULL;
    for (size_t i = first; i < end; i++) {
        found = sw_piece_holds(&pieces[i], (float)x, (float)z) ? &pieces[i] : found;
    }
    return found;
}

/* Finds the columns that a piece holds. Each loop reads what the one before fetched. */
static sw_choice scout_grid(const sw_water *water, const double *x, const double *z, size_t stride,
                            size_t count)
{
    const sw_grid *grid = &water->grid;
    sw_grid_cell cells[SW_SURVEY_COLUMNS];
    const sw_piece *holders[SW_SURVEY_COLUMNS];
    sw_choice held = 0;
    size_t holder_count = 0;
    for (size_t i = 0; i < count; i++) {
        cells[i] = *sw_grid_cell_at(grid, grid->nodes, x[i * stride], z[i * stride]);
    }
    for (size_t i = 0; i < count; i++) {
        if (cells[i].count == SW_GRID_BRANCH) {
            cells[i] = sw_grid_at(grid, x[i * stride], z[i * stride]);
        }
        fetch_lines(grid->pieces.items + cells[i].first, 2);
    }
    for (size_t i = 0; i < count; i++) {
        const sw_piece *piece = holders[holder_count] =
            last_holder(grid->pieces.items, cells[i].first, cells[i].first + cells[i].count,
                        x[i * stride], z[i * stride]);
        held |= (uint32_t)(piece != NULL) << i;
        holder_count += piece != NULL;
    }
    for (size_t i = 0; i < holder_count; i++) {
        fetch_lines(&water->basins[holders[i]->basin - 1], 4);
    }
    for (size_t i = 0; i < holder_count; i++) {
        const sw_basin *basin = &water->basins[holders[i]->basin - 1];
        if (basin->has_path) {
            fetch_lines(&basin->river.stations[holders[i]->segment], 2);
            fetch_lines(basin->river.reaches, 1);
        } else if (basin->outline.corners) {
            fetch_lines(basin->outline.corners, 5);
        }
    }
    return held;
}

sw_choice sw_scout(const sw_open_sea *open, const double *x, const double *z, size_t stride,
                   size_t count)
{
    const sw_water *water = open->water;
    sw_choice found = 0;
    for (size_t i = 0; i < count; i++) {
        found |= (uint32_t)sw_in_world(x[i * stride], z[i * stride]) << i;
    }
    for (size_t i = 0; water->relief.samples && i < count; i++) {
        found &= ~((uint32_t)!is_deep(&water->relief, open, x[i * stride], z[i * stride]) << i);
    }
    if (water->grid.nodes) {
        found &= ~scout_grid(water, x, z, stride, count);
    }
    if (!open->ocean) {
        return 0;
    }
    for (size_t i = 0; (open->disc_count > 0 || water->gridded < water->pieces.count) && i < count;
         i++) {
        if (found >> i & 1) {
            const sw_spot spot = sw_spot_at(x[i * stride], z[i * stride]);
            const bool busy = sw_storm_gain(open->discs, open->disc_count, &spot).lift > 1.0f ||
                              last_holder(water->pieces.items, water->gridded, water->pieces.count,
                                          x[i * stride], z[i * stride]);
            found &= ~((uint32_t)busy << i);
        }
    }
    return found;
}
