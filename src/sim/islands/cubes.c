#include "sim/islands/cubes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A cube is filed by its centre, at the first level whose cells are as wide as it is. */
#define FINEST_CELL 2.0
#define CELL_BITS 24

static double cell_size(unsigned level)
{
    return FINEST_CELL * (double)(1U << 2 * level);
}

static unsigned level_for(float half)
{
    unsigned level = 0;
    while (level + 1 < SW_CUBE_LEVELS && cell_size(level) < 2.0 * half) {
        level++;
    }
    return level;
}

/* Offset to be positive anywhere near the world, so that truncation rounds down. */
static uint64_t cell_along(double coordinate, unsigned level)
{
    const double index = coordinate / cell_size(level) + (double)(1U << (CELL_BITS - 1));
    return index > 0.0 ? (uint64_t)index : 0;
}

static uint64_t cell_key(unsigned level, uint64_t column, uint64_t row)
{
    return ((uint64_t)level << CELL_BITS | column) << CELL_BITS | row;
}

static uint32_t *bucket_of(const sw_cube_grid *grid, uint64_t cell)
{
    return &grid->buckets.at[(cell * 0x9E3779B97F4A7C15ULL >> 40) & (grid->buckets.count - 1)];
}

static void insert_node(sw_cube_grid *grid, uint32_t index)
{
    sw_cube_node *node = &grid->nodes.at[index];
    uint32_t *head = bucket_of(grid, node->cell);
    node->previous = SW_NONE;
    node->next = *head;
    if (*head != SW_NONE) {
        grid->nodes.at[*head].previous = index;
    }
    *head = index;
}

static void remove_node(sw_cube_grid *grid, uint32_t index)
{
    const sw_cube_node node = grid->nodes.at[index];
    if (node.next != SW_NONE) {
        grid->nodes.at[node.next].previous = node.previous;
    }
    *(node.previous != SW_NONE ? &grid->nodes.at[node.previous].next : bucket_of(grid, node.cell)) =
        node.next;
}

bool sw_cube_grid_extend(sw_cube_grid *grid, size_t count)
{
    if (!SW_LIST_RESIZE(grid->cubes, count) || !SW_LIST_RESIZE(grid->nodes, count) ||
        !SW_LIST_RESERVE(grid->found, count)) {
        return false;
    }
    if (grid->buckets.count >= 2 * count) {
        return true;
    }
    size_t size = 64;
    while (size < 2 * count) {
        size *= 2;
    }
    if (!SW_LIST_RESIZE(grid->buckets, size)) {
        return false;
    }
    memset(grid->buckets.at, 0xFF, size * sizeof(uint32_t));
    for (uint32_t index = 0; index < count; index++) {
        if (grid->cubes.at[index].half > 0.0f) {
            insert_node(grid, index);
        }
    }
    return true;
}

void sw_cube_grid_insert(sw_cube_grid *grid, uint32_t index, sw_cube cube)
{
    if (grid->cubes.at[index].half > 0.0f) {
        grid->population[level_for(grid->cubes.at[index].half)]--;
        remove_node(grid, index);
    }
    grid->cubes.at[index] = cube;
    if (cube.half > 0.0f) {
        const unsigned level = level_for(cube.half);
        grid->population[level]++;
        grid->widest[level] = cube.half > grid->widest[level] ? cube.half : grid->widest[level];
        grid->nodes.at[index].cell =
            cell_key(level, cell_along(cube.center[0], level), cell_along(cube.center[2], level));
        insert_node(grid, index);
    }
}

static void consider(sw_cube_grid *grid, const sw_cube *a, uint32_t other)
{
    const sw_cube *b = &grid->cubes.at[other];
    const double reach = (double)a->half + b->half;
    if (fabs((double)a->center[0] - b->center[0]) <= reach &&
        fabs((double)a->center[2] - b->center[2]) <= reach &&
        fabs((double)a->center[1] - b->center[1]) <= reach) {
        grid->found.at[grid->found.count++] = other;
    }
}

static void search_cell(sw_cube_grid *grid, const sw_cube *cube, uint64_t cell)
{
    for (uint32_t at = *bucket_of(grid, cell); at != SW_NONE; at = grid->nodes.at[at].next) {
        if (grid->nodes.at[at].cell == cell) {
            consider(grid, cube, at);
        }
    }
}

static void search_level(sw_cube_grid *grid, const sw_cube *cube, unsigned level)
{
    const double reach = (double)cube->half + grid->widest[level];
    const uint64_t columns[2] = {cell_along(cube->center[0] - reach, level),
                                 cell_along(cube->center[0] + reach, level)};
    const uint64_t rows[2] = {cell_along(cube->center[2] - reach, level),
                              cell_along(cube->center[2] + reach, level)};
    if ((columns[1] - columns[0] + 1) * (rows[1] - rows[0] + 1) > grid->cubes.count) {
        /* A huge cube among small ones covers more cells than there are cubes. */
        for (uint32_t other = 0; other < grid->cubes.count; other++) {
            if (grid->cubes.at[other].half > 0.0f &&
                grid->nodes.at[other].cell >> 2 * CELL_BITS == level) {
                consider(grid, cube, other);
            }
        }
        return;
    }
    for (uint64_t column = columns[0]; column <= columns[1]; column++) {
        for (uint64_t row = rows[0]; row <= rows[1]; row++) {
            search_cell(grid, cube, cell_key(level, column, row));
        }
    }
}

void sw_cube_grid_search(sw_cube_grid *grid, const sw_cube *cube)
{
    grid->found.count = 0;
    for (unsigned level = 0; level < SW_CUBE_LEVELS; level++) {
        if (grid->population[level] > 0) {
            search_level(grid, cube, level);
        }
    }
}

void sw_cube_grid_free(sw_cube_grid *grid)
{
    free(grid->cubes.at);
    free(grid->nodes.at);
    free(grid->buckets.at);
    free(grid->found.at);
}
