#include "kernel/solver/sparse.h"

#include <string.h>

#define NO_INDEX UINT32_MAX
#define UNROLLED _Pragma("GCC unroll 6")
enum { N = SW_FREEDOMS, MOST_NEIGHBOURS = 24 };

/* Products of blocks that a solution may take: so many for each node, and so many besides. */
enum { WORK_PER_NODE = 24, SPARE_WORK = 1024 };

void sw_sparse_clear(sw_sparse *system)
{
    system->edge_count = 0;
    SW_EACH (sw_node, node, system->nodes, system->node_count) {
        node->waiting = false;
        memset(node->value, 0, sizeof node->value);
    }
}

sw_node *sw_sparse_node(sw_sparse *system, uint32_t index)
{
    sw_node *node = &system->nodes[index];
    if (!node->waiting) {
        *node = (sw_node){.edges = NO_INDEX, .waiting = true};
        for (int i = 0; i < N; i++) {
            node->diagonal[i][i] = 1.0;
        }
    }
    return node;
}

static int side_of(const sw_edge *edge, uint32_t node)
{
    return edge->nodes[1] == node;
}

sw_edge *sw_sparse_edge(sw_sparse *system, uint32_t first, uint32_t second)
{
    sw_node *nodes[2] = {&system->nodes[first], &system->nodes[second]};
    const uint32_t from = nodes[0]->degree <= nodes[1]->degree ? first : second;
    for (uint32_t at = system->nodes[from].edges; at != NO_INDEX;) {
        sw_edge *edge = &system->edges[at];
        if (edge->nodes[!side_of(edge, from)] == first + second - from) {
            return edge;
        }
        at = edge->next[side_of(edge, from)];
    }
    if (system->edge_count == system->edge_limit) {
        return NULL;
    }
    sw_edge *edge = &system->edges[system->edge_count];
    *edge = (sw_edge){.nodes = {first, second}, .next = {nodes[0]->edges, nodes[1]->edges}};
    nodes[0]->edges = nodes[1]->edges = system->edge_count++;
    nodes[0]->degree++;
    nodes[1]->degree++;
    return edge;
}

/* In place, with the inverses of the pivots on the diagonal. No pivot is truly below 1, so holding
 * it there undoes only rounding. */
static void factor(sw_matrix6 m)
{
    UNROLLED
    for (int row = 0; row < N; row++) {
        UNROLLED
        for (int column = 0; column <= row; column++) {
            double rest = m[row][column];
            UNROLLED
            for (int k = 0; k < column; k++) {
                rest -= m[row][k] * m[column][k];
            }
            m[row][column] =
                column < row ? rest * m[column][column] : 1.0 / sqrt(sw_max(rest, 1.0));
        }
    }
}

/* Divides `width` columns by the factor. */
static inline void forward(sw_matrix6 lower, double *restrict values, int width)
{
    UNROLLED
    for (int row = 0; row < N; row++) {
        for (int k = 0; k < row; k++) {
            for (int i = 0; i < width; i++) {
                values[row * width + i] -= lower[row][k] * values[k * width + i];
            }
        }
        for (int i = 0; i < width; i++) {
            values[row * width + i] *= lower[row][row];
        }
    }
}

/* to -= transpose(a) b */
static void subtract_product(double (*restrict to)[N], double (*a)[N], double (*b)[N])
{
    for (int row = 0; row < N; row++) {
        UNROLLED
        for (int k = 0; k < N; k++) {
            UNROLLED
            for (int column = 0; column < N; column++) {
                to[row][column] -= a[k][row] * b[k][column];
            }
        }
    }
}

/* Turns an edge round, so that the node's rows are its rows. */
static void orient(sw_edge *edge, uint32_t node)
{
    if (edge->nodes[0] == node) {
        return;
    }
    const sw_edge old = *edge;
    for (int i = 0; i < N * N; i++) {
        edge->block[i / N][i % N] = old.block[i % N][i / N];
    }
    for (int side = 0; side < 2; side++) {
        edge->nodes[side] = old.nodes[!side];
        edge->next[side] = old.next[!side];
    }
}

/* Leaves in the node's list just the edges to those that still wait, and gives them. */
static uint32_t take_edges(sw_sparse *system, uint32_t index, sw_edge **edges)
{
    uint32_t count = 0;
    uint32_t *tail = &system->nodes[index].edges;
    for (uint32_t at = *tail; at != NO_INDEX;) {
        sw_edge *edge = &system->edges[at];
        const int side = side_of(edge, index);
        const uint32_t next = edge->next[side];
        if (system->nodes[edge->nodes[!side]].waiting) {
            orient(edge, index);
            edges[count++] = edge;
            *tail = at;
            tail = &edge->next[0];
        }
        at = next;
    }
    *tail = NO_INDEX;
    return count;
}

static bool eliminate(sw_sparse *system, uint32_t index)
{
    sw_node *node = &system->nodes[index];
    sw_edge *edges[MOST_NEIGHBOURS];
    const uint32_t count = take_edges(system, index, edges);
    node->waiting = false;
    factor(node->diagonal);
    forward(node->diagonal, node->value, 1);
    for (uint32_t i = 0; i < count; i++) {
        sw_node *other = &system->nodes[edges[i]->nodes[1]];
        forward(node->diagonal, &edges[i]->block[0][0], N);
        subtract_product(other->diagonal, edges[i]->block, edges[i]->block);
        for (int k = 0; k < N * N; k++) {
            other->value[k % N] -= edges[i]->block[k / N][k % N] * node->value[k / N];
        }
        other->degree--;
        for (uint32_t j = 0; j < i; j++) {
            sw_edge *fill = sw_sparse_edge(system, edges[i]->nodes[1], edges[j]->nodes[1]);
            if (!fill) {
                return false;
            }
            const bool same_way = fill->nodes[0] == edges[i]->nodes[1];
            subtract_product(fill->block, edges[same_way ? i : j]->block,
                             edges[same_way ? j : i]->block);
        }
    }
    return true;
}

static void substitute(sw_sparse *system, sw_node *node)
{
    for (uint32_t at = node->edges; at != NO_INDEX; at = system->edges[at].next[0]) {
        const sw_edge *edge = &system->edges[at];
        const double *other = system->nodes[edge->nodes[1]].value;
        for (int k = 0; k < N * N; k++) {
            node->value[k / N] -= edge->block[k / N][k % N] * other[k % N];
        }
    }
    for (int row = N - 1; row >= 0; row--) {
        for (int k = row + 1; k < N; k++) {
            node->value[row] -= node->diagonal[k][row] * node->value[k];
        }
        node->value[row] *= node->diagonal[row][row];
    }
}

bool sw_sparse_solve(sw_sparse *system)
{
    int64_t work = (int64_t)WORK_PER_NODE * system->node_count + SPARE_WORK;
    uint32_t last = NO_INDEX;
    for (uint32_t limit = 2; limit != NO_INDEX;) {
        uint32_t least = NO_INDEX;
        if (limit > MOST_NEIGHBOURS) {
            return false;
        }
        for (uint32_t i = 0; i < system->node_count; i++) {
            sw_node *node = &system->nodes[i];
            if (node->waiting && node->degree <= limit) {
                work -= node->degree * (node->degree + 1) / 2;
                if (work < 0 || !eliminate(system, i)) {
                    return false;
                }
                node->previous = last;
                last = i;
            }
        }
        SW_EACH (const sw_node, node, system->nodes, system->node_count) {
            least = node->waiting && node->degree < least ? node->degree : least;
        }
        limit = least > 2 ? least : 2;
    }
    for (; last != NO_INDEX; last = system->nodes[last].previous) {
        substitute(system, &system->nodes[last]);
    }
    return true;
}
