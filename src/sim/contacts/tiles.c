#include "sim/contacts/tiles.h"

#include "content/world.h"
#include "kernel/water/probe.h"

/* Tiles are about this many metres wide: a boat lies on few, and each is quick to build. */
#define TILE_WIDTH 8.0
#define MIN_TILE_CELLS 4
#define MAX_GRID_INDEX 1.0e9

static double spacing(const sw_terrain *terrain, int axis)
{
    return (terrain->max[axis] - terrain->min[axis]) /
           ((axis == 0 ? terrain->columns : terrain->rows) - 1);
}

static int32_t cell_at(const sw_terrain *terrain, int axis, double coordinate)
{
    const double cell = floor((coordinate - terrain->min[axis]) / spacing(terrain, axis));
    return (int32_t)sw_clamp(cell, -MAX_GRID_INDEX, MAX_GRID_INDEX);
}

static int32_t round_down(int32_t index, int32_t step)
{
    return index - (index % step + step) % step;
}

sw_tile_walk sw_tiles_under(const sw_world *world, sw_v3 min, sw_v3 max)
{
    const sw_terrain *terrain = sw_world_terrain(world);
    const double wanted = TILE_WIDTH / sw_min(spacing(terrain, 0), spacing(terrain, 2));
    const int32_t cells = (int32_t)sw_clamp(wanted, MIN_TILE_CELLS, SW_MAX_TILE_CELLS);
    sw_tile_walk walk = {.world = world,
                         .bottom = min.y,
                         .top = max.y,
                         .columns = {cell_at(terrain, 0, min.x), cell_at(terrain, 0, max.x) + 1},
                         .rows = {cell_at(terrain, 2, min.z), cell_at(terrain, 2, max.z) + 1}};
    walk.next =
        (sw_tile){round_down(walk.columns[0], cells), round_down(walk.rows[0], cells), cells};
    return walk;
}

/* The box around the grid points from one corner to another. */
static void measure(const sw_terrain *terrain, const int32_t columns[2], const int32_t rows[2],
                    sw_v3 *min, sw_v3 *max)
{
    *min = (sw_v3){INFINITY, INFINITY, INFINITY};
    *max = sw_v3_scale(*min, -1.0);
    for (int32_t row = rows[0]; row <= rows[1]; row++) {
        for (int32_t column = columns[0]; column <= columns[1]; column++) {
            double vertex[3];
            sw_terrain_vertex(terrain, column, row, vertex);
            *min = sw_v3_min(*min, sw_v3_load(vertex));
            *max = sw_v3_max(*max, sw_v3_load(vertex));
        }
    }
}

static void overlap(const int32_t range[2], int32_t first, int32_t cells, int32_t out[2])
{
    out[0] = range[0] > first ? range[0] : first;
    out[1] = range[1] < first + cells ? range[1] : first + cells;
}

static bool passes_through_box(const sw_tile_walk *walk, sw_tile tile)
{
    const sw_terrain *terrain = sw_world_terrain(walk->world);
    double middle[3];
    sw_terrain_vertex(terrain, tile.column + tile.cells / 2, tile.row + tile.cells / 2, middle);
    const double radius = 0.5 * (tile.cells + 1) * (spacing(terrain, 0) + spacing(terrain, 2));
    if (sw_ground_ceiling(sw_world_water(walk->world), middle[0], middle[2], radius) <
        walk->bottom) {
        return false;
    }
    int32_t columns[2];
    int32_t rows[2];
    overlap(walk->columns, tile.column, tile.cells, columns);
    overlap(walk->rows, tile.row, tile.cells, rows);
    sw_v3 min;
    sw_v3 max;
    measure(terrain, columns, rows, &min, &max);
    return max.y >= walk->bottom && min.y <= walk->top;
}

bool sw_next_tile(sw_tile_walk *walk, sw_tile *tile)
{
    while (walk->next.row < walk->rows[1]) {
        *tile = walk->next;
        walk->next.column += tile->cells;
        if (walk->next.column >= walk->columns[1]) {
            walk->next.column = round_down(walk->columns[0], tile->cells);
            walk->next.row += tile->cells;
        }
        if (passes_through_box(walk, *tile)) {
            return true;
        }
    }
    return false;
}

sw_solid sw_tile_solid(const sw_terrain *terrain, sw_tile tile)
{
    const int32_t columns[2] = {tile.column, tile.column + tile.cells};
    const int32_t rows[2] = {tile.row, tile.row + tile.cells};
    sw_v3 min;
    sw_v3 max;
    measure(terrain, columns, rows, &min, &max);
    return (sw_solid){.kind = SW_SOLID_TILE,
                      .tile = tile,
                      .frame = {sw_v3_lerp(min, max, 0.5), {0.0, 0.0, 0.0, 1.0}},
                      .radius = (float)(0.5 * sw_v3_distance(min, max))};
}
