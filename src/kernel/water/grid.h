/* Which basins may lie at a column: a grid whose crowded cells hold finer grids, so that a lookup
 * costs the same however many there are and however they cluster. */
#ifndef SW_KERNEL_WATER_GRID_H
#define SW_KERNEL_WATER_GRID_H

#include "kernel/list.h"
#include "kernel/water/common.h"

/* A basin, or one segment of its path. */
typedef struct sw_piece {
    float min[2], max[2]; /* rounded outwards; infinite for water with no edge */
    uint32_t basin;       /* its ID */
    uint32_t segment;
} sw_piece;

typedef SW_LIST_OF(sw_piece) sw_pieces;

typedef struct sw_grid_node {
    double origin[2], per_metre[2], last[2];
    uint32_t columns, first_cell;
} sw_grid_node;

#define SW_GRID_BRANCH UINT32_MAX

typedef struct sw_grid_cell {
    uint32_t first; /* of its pieces, or the index of its node */
    uint32_t count; /* or SW_GRID_BRANCH */
} sw_grid_cell;

typedef struct sw_grid {
    SW_LIST_OF(sw_grid_node) nodes; /* the root is first; none if there are no pieces */
    SW_LIST_OF(sw_grid_cell) cells;
    sw_pieces pieces; /* copies, by cell, in the order given */
    /* A finer grid of bits, set where a piece lies. It is small enough to stay in the cache, and
     * spares most empty columns a look at the rest. */
    sw_grid_node sieve;
    uint64_t *sieve_bits;
} sw_grid;

sw_piece sw_piece_make(sw_rect rect, uint32_t basin, uint32_t segment);

static inline bool sw_piece_holds(const sw_piece *piece, float x, float z)
{
    /* Products in place of four comparisons, whose branches could not be predicted. */
    const float across = (x - piece->min[0]) * (piece->max[0] - x);
    const float along = (z - piece->min[1]) * (piece->max[1] - z);
    return (across < along ? across : along) >= 0.0f;
}

static inline bool sw_piece_meets(const sw_piece *piece, const sw_rect *rect)
{
    return rect->max[0] >= piece->min[0] && rect->min[0] <= piece->max[0] &&
           rect->max[1] >= piece->min[1] && rect->min[1] <= piece->max[1];
}

/* The pieces are finite. False if memory ran out. */
bool sw_grid_build(const sw_piece *pieces, size_t count, sw_grid *grid);
void sw_grid_free(sw_grid *grid);

static inline uint32_t sw_grid_index(const sw_grid_node *node, int axis, double coordinate)
{
    return (uint32_t)(int32_t)sw_clamp((coordinate - node->origin[axis]) * node->per_metre[axis],
                                       0.0, node->last[axis]);
}

static inline const sw_grid_cell *sw_grid_cell_at(const sw_grid *grid, const sw_grid_node *node,
                                                  double x, double z)
{
    return &grid->cells.at[node->first_cell + sw_grid_index(node, 1, z) * node->columns +
                           sw_grid_index(node, 0, x)];
}

/* False only where no piece holds the column. For a grid that has pieces. */
static inline bool sw_grid_may_hold(const sw_grid *grid, double x, double z)
{
    const uint32_t bit =
        sw_grid_index(&grid->sieve, 1, z) * grid->sieve.columns + sw_grid_index(&grid->sieve, 0, x);
    return grid->sieve_bits[bit / 64] >> bit % 64 & 1;
}

/* The leaf that a column falls in. */
static inline sw_grid_cell sw_grid_at(const sw_grid *grid, double x, double z)
{
    sw_grid_cell cell = {0, grid->nodes.at ? SW_GRID_BRANCH : 0};
    while (cell.count == SW_GRID_BRANCH) {
        cell = *sw_grid_cell_at(grid, &grid->nodes.at[cell.first], x, z);
    }
    return cell;
}

/* Returns false to stop. */
typedef bool sw_piece_visitor(const sw_piece *piece, void *user);

/* Visits each piece that meets the rectangle, perhaps more than once. False if it was stopped. */
bool sw_grid_visit(const sw_grid *grid, const sw_rect *rect, sw_piece_visitor *visit, void *user);

#endif
