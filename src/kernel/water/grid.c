#include "kernel/water/grid.h"

#include <stdlib.h>

#define CELLS_PER_PIECE 3.0
#define COPIES_PER_PIECE 8 /* in one node, on average; beyond it the cells are made larger */
#define CROWD 12           /* a cell with more pieces gets a node of its own */
#define MAX_DEPTH 5
#define SIEVE_BITS 262144.0
#define SIEVE_BITS_PER_PIECE 256 /* on average; beyond it the sieve is made coarser */

sw_piece sw_piece_make(sw_rect rect, uint32_t basin, uint32_t segment)
{
    sw_piece piece = {.basin = basin, .segment = segment};
    for (int axis = 0; axis < 2; axis++) {
        piece.min[axis] = (float)(rect.min[axis] - fabs(rect.min[axis]) * 0x1p-22 - 1.0e-6);
        piece.max[axis] = (float)(rect.max[axis] + fabs(rect.max[axis]) * 0x1p-22 + 1.0e-6);
    }
    return piece;
}

static sw_rect rect_of(const sw_piece *piece)
{
    return (sw_rect){{piece->min[0], piece->min[1]}, {piece->max[0], piece->max[1]}};
}

/* Inclusive. */
typedef struct cell_span {
    uint32_t first[2], last[2];
} cell_span;

static cell_span cells_under(const sw_grid_node *node, sw_rect rect)
{
    return (cell_span){{sw_grid_index(node, 0, rect.min[0]), sw_grid_index(node, 1, rect.min[1])},
                       {sw_grid_index(node, 0, rect.max[0]), sw_grid_index(node, 1, rect.max[1])}};
}

static size_t count_cells(const sw_grid_node *node)
{
    return (size_t)node->columns * ((size_t)node->last[1] + 1);
}

static size_t count_copies(const sw_grid_node *node, const sw_piece *pieces, size_t count)
{
    size_t copies = 0;
    for (size_t i = 0; i < count; i++) {
        const cell_span s = cells_under(node, rect_of(&pieces[i]));
        copies += (size_t)(s.last[0] - s.first[0] + 1) * (s.last[1] - s.first[1] + 1);
    }
    return copies;
}

/* About `cells` square cells over a rectangle. */
static sw_grid_node lay_out(sw_rect rect, double cells)
{
    const double size[2] = {sw_max(rect.max[0] - rect.min[0], 1.0e-3),
                            sw_max(rect.max[1] - rect.min[1], 1.0e-3)};
    const double side = sqrt(size[0] * size[1] / cells);
    sw_grid_node node = {.origin = {rect.min[0], rect.min[1]}};
    for (int axis = 0; axis < 2; axis++) {
        const double along = sw_clamp(floor(size[axis] / side + 0.5), 1.0, ceil(cells));
        node.per_metre[axis] = along / size[axis];
        node.last[axis] = along - 1.0;
    }
    node.columns = (uint32_t)node.last[0] + 1;
    return node;
}

/* The finest node over the pieces' part of `within` that has at most about `cells` cells and makes
 * no more than `budget` copies. */
static sw_grid_node choose_node(const sw_piece *pieces, size_t count, sw_rect within, double cells,
                                size_t budget)
{
    sw_rect rect = rect_of(pieces);
    for (size_t i = 1; i < count; i++) {
        rect = sw_rect_join(rect, rect_of(&pieces[i]));
    }
    for (int axis = 0; axis < 2; axis++) {
        rect.min[axis] = sw_max(rect.min[axis], within.min[axis]);
        rect.max[axis] = sw_min(rect.max[axis], within.max[axis]);
    }
    sw_grid_node node = lay_out(rect, cells);
    while (cells > 1.0 && count_copies(&node, pieces, count) > budget) {
        cells = sw_max(cells / 4.0, 1.0);
        node = lay_out(rect, cells);
    }
    return node;
}

/* A counting sort into `sorted`, which keeps the pieces' order. `cells` is zeroed. */
static void sort_pieces(const sw_grid_node *node, const sw_piece *pieces, size_t count,
                        sw_grid_cell *cells, sw_piece *sorted)
{
    for (int placing = 0; placing < 2; placing++) {
        for (size_t i = 0; i < count; i++) {
            const cell_span s = cells_under(node, rect_of(&pieces[i]));
            for (uint32_t row = s.first[1]; row <= s.last[1]; row++) {
                for (uint32_t column = s.first[0]; column <= s.last[0]; column++) {
                    sw_grid_cell *cell = &cells[row * node->columns + column];
                    if (placing) {
                        sorted[cell->first + cell->count] = pieces[i];
                    }
                    cell->count++;
                }
            }
        }
        uint32_t first = 0;
        for (size_t i = 0; !placing && i < count_cells(node); i++) {
            const uint32_t size = cells[i].count;
            cells[i] = (sw_grid_cell){first, 0};
            first += size;
        }
    }
}

static sw_rect cell_rect(const sw_grid_node *node, size_t index)
{
    const size_t place[2] = {index % node->columns, index / node->columns};
    sw_rect rect;
    for (int axis = 0; axis < 2; axis++) {
        rect.min[axis] = node->origin[axis] + (double)place[axis] / node->per_metre[axis];
        rect.max[axis] = rect.min[axis] + 1.0 / node->per_metre[axis];
    }
    return rect;
}

static bool add_leaf(sw_grid *grid, const sw_piece *pieces, size_t count, sw_grid_cell *cell)
{
    sw_pieces *all = &grid->pieces;
    if (!SW_LIST_ROOM(*all, count)) {
        return false;
    }
    *cell = (sw_grid_cell){(uint32_t)all->count, (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        all->at[all->count++] = pieces[i];
    }
    return true;
}

/* `spread` is how many copies of a piece, on average, this node and those below it may make. */
static bool add_node(sw_grid *grid, const sw_piece *pieces, size_t count, sw_rect within, int depth,
                     double spread, sw_grid_cell *branch)
{
    const size_t budget = (size_t)(sw_min(spread, COPIES_PER_PIECE) * (double)count);
    sw_grid_node node = choose_node(pieces, count, within, CELLS_PER_PIECE * (double)count, budget);
    const size_t cells = count_cells(&node);
    const size_t copies = count_copies(&node, pieces, count);
    if (depth > 0 && copies * 2 > count * cells) {
        return add_leaf(grid, pieces, count, branch);
    }
    sw_piece *sorted = calloc(copies + 1, sizeof *sorted);
    bool ok = sorted && SW_LIST_ROOM(grid->nodes, 1) && SW_LIST_ROOM(grid->cells, cells);
    if (ok) {
        node.first_cell = (uint32_t)grid->cells.count;
        grid->cells.count += cells;
        *branch = (sw_grid_cell){(uint32_t)grid->nodes.count, SW_GRID_BRANCH};
        grid->nodes.at[grid->nodes.count++] = node;
        sort_pieces(&node, pieces, count, grid->cells.at + node.first_cell, sorted);
    }
    for (size_t i = 0; ok && i < cells; i++) {
        sw_grid_cell cell = grid->cells.at[node.first_cell + i];
        const sw_piece *own = sorted + cell.first;
        ok = cell.count > CROWD && depth < MAX_DEPTH
                 ? add_node(grid, own, cell.count, cell_rect(&node, i), depth + 1,
                            spread * (double)count / (double)copies, &cell)
                 : add_leaf(grid, own, cell.count, &cell);
        grid->cells.at[node.first_cell + i] = cell;
    }
    free(sorted);
    return ok;
}

static bool add_sieve(sw_grid *grid, const sw_piece *pieces, size_t count, sw_rect all)
{
    const sw_grid_node *sieve = &grid->sieve;
    grid->sieve = choose_node(pieces, count, all, SIEVE_BITS, SIEVE_BITS_PER_PIECE * count);
    grid->sieve_bits = calloc(count_cells(sieve) / 64 + 1, sizeof *grid->sieve_bits);
    for (size_t i = 0; grid->sieve_bits && i < count; i++) {
        const cell_span s = cells_under(sieve, rect_of(&pieces[i]));
        for (uint32_t row = s.first[1]; row <= s.last[1]; row++) {
            const uint32_t start = row * sieve->columns;
            for (uint32_t bit = start + s.first[0]; bit <= start + s.last[0]; bit++) {
                grid->sieve_bits[bit / 64] |= 1ULL << bit % 64;
            }
        }
    }
    return grid->sieve_bits != NULL;
}

bool sw_grid_build(const sw_piece *pieces, size_t count, sw_grid *grid)
{
    const sw_rect all = sw_rect_around(0.0, 0.0, INFINITY);
    sw_grid built = {0};
    sw_grid_cell root;
    if (count > 0 && !(add_node(&built, pieces, count, all, 0, 2.0 * COPIES_PER_PIECE, &root) &&
                       add_sieve(&built, pieces, count, all))) {
        sw_grid_free(&built);
        return false;
    }
    *grid = built;
    return true;
}

void sw_grid_free(sw_grid *grid)
{
    free(grid->nodes.at);
    free(grid->cells.at);
    free(grid->sieve_bits);
    free(grid->pieces.at);
}

static bool visit_cell(const sw_grid *grid, sw_grid_cell cell, const sw_rect *rect,
                       sw_piece_visitor *visit, void *user)
{
    if (cell.count != SW_GRID_BRANCH) {
        for (uint32_t i = 0; i < cell.count; i++) {
            const sw_piece *piece = &grid->pieces.at[cell.first + i];
            if (sw_piece_meets(piece, rect) && !visit(piece, user)) {
                return false;
            }
        }
        return true;
    }
    const sw_grid_node *node = &grid->nodes.at[cell.first];
    const cell_span s = cells_under(node, *rect);
    for (uint32_t row = s.first[1]; row <= s.last[1]; row++) {
        for (uint32_t column = s.first[0]; column <= s.last[0]; column++) {
            const size_t index = node->first_cell + row * node->columns + column;
            if (!visit_cell(grid, grid->cells.at[index], rect, visit, user)) {
                return false;
            }
        }
    }
    return true;
}

bool sw_grid_visit(const sw_grid *grid, const sw_rect *rect, sw_piece_visitor *visit, void *user)
{
    return !grid->nodes.at ||
           visit_cell(grid, (sw_grid_cell){0, SW_GRID_BRANCH}, rect, visit, user);
}
