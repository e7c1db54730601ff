#include "kernel/solver/sparse.h"

#include "kernel/random.h"
#include "tests/support/test.h"

enum { N = SW_FREEDOMS, NODES = 36, SIZE = N * NODES, EDGES = NODES * NODES / 2 };

/* One system, held in both forms. The dense one's last column is its right-hand side. */
static sw_node nodes[NODES];
static sw_edge edges[EDGES];
static sw_sparse sparse = {nodes, edges, NODES, 0, EDGES};
static double dense[SIZE][SIZE + 1];

static void clear(void)
{
    sw_sparse_clear(&sparse);
    memset(dense, 0, sizeof dense);
    for (int i = 0; i < SIZE; i++) {
        dense[i][i] = 1.0;
    }
}

/* Adds the square of a random row between two nodes, and a random load on each. */
static void add_row(sw_random *random, const uint32_t pair[2], double weight)
{
    double row[2][N];
    for (int i = 0; i < 2 * N; i++) {
        row[i / N][i % N] = sqrt(weight) * sw_random_between(random, -1.0, 1.0);
    }
    for (int side = 0; side < 2; side++) {
        sw_node *node = sw_sparse_node(&sparse, pair[side]);
        for (uint32_t i = 0; i < N; i++) {
            const double load = sw_random_between(random, -1.0, 1.0);
            node->value[i] += load;
            dense[N * pair[side] + i][SIZE] += load;
            for (uint32_t k = 0; k <= i; k++) {
                node->diagonal[i][k] += row[side][i] * row[side][k];
            }
            for (uint32_t k = 0; k < 2 * N; k++) {
                dense[N * pair[side] + i][N * pair[k / N] + k % N] +=
                    row[side][i] * row[k / N][k % N];
            }
        }
    }
    sw_edge *edge = sw_sparse_edge(&sparse, pair[0], pair[1]);
    REQUIRE(edge, "there is no room for an edge");
    const int first = edge->nodes[0] != pair[0];
    for (int i = 0; i < N * N; i++) {
        edge->block[i / N][i % N] += row[first][i / N] * row[!first][i % N];
    }
}

/* Three rows, which name the nodes in both orders. */
static void join(sw_random *random, uint32_t a, uint32_t b, double weight)
{
    for (int i = 0; i < 3; i++) {
        add_row(random, (const uint32_t[]){i % 2 ? a : b, i % 2 ? b : a}, weight);
    }
}

/* Gauss-Jordan elimination, which needs no pivoting as the matrix is positive definite. */
static void solve_dense(void)
{
    for (int pivot = 0; pivot < SIZE; pivot++) {
        for (int row = 0; row < SIZE; row++) {
            const double factor = row == pivot ? 0.0 : dense[row][pivot] / dense[pivot][pivot];
            for (int column = pivot; factor != 0.0 && column <= SIZE; column++) {
                dense[row][column] -= factor * dense[pivot][column];
            }
        }
    }
}

enum { CHAIN, RING, STAR, TREE, GRID, TREE_WITH_LOOPS, SCATTERED_PAIRS, GRAPH_COUNT };

static void join_graph(sw_random *random, int graph, double weight)
{
    for (uint32_t i = 1; i < NODES; i++) {
        if (graph == CHAIN || graph == RING || (graph == GRID && i % 6 != 0) ||
            (graph == SCATTERED_PAIRS && i % 5 == 1)) {
            join(random, i, i - 1, weight);
        }
        if (graph == STAR || (graph == RING && i == NODES - 1)) {
            join(random, i, 0, weight);
        }
        if (graph == GRID && i >= 6) {
            join(random, i, i - 6, weight);
        }
        if (graph == TREE || graph == TREE_WITH_LOOPS) {
            join(random, i, sw_random_below(random, i), weight);
        }
        if (graph == TREE_WITH_LOOPS && i % 2 == 0) {
            join(random, i, sw_random_below(random, i), weight);
        }
    }
}

/* Rounding grows with the weight, which is about the condition number. Each system reuses the
 * memory of the one before. */
TEST_LOOP(solution_is_that_of_a_dense_solve, GRAPH_COUNT)
{
    static const double weights[] = {1e-3, 1.0, 1e4, 1e8};
    sw_random random = {(uint64_t)_i};
    for (int round = 0; round < 4; round++) {
        clear();
        join_graph(&random, _i, weights[round]);
        ck_assert(sw_sparse_solve(&sparse));
        solve_dense();
        for (int i = 0; i < SIZE; i++) {
            ASSERT_NEAR(nodes[i / N].value[i % N], dense[i][SIZE] / dense[i][i],
                        1e-13 * (1.0 + weights[round]));
        }
    }
}

TEST(tree_is_solved_with_no_room_for_fill)
{
    sw_random random = {1};
    clear();
    join_graph(&random, STAR, 1.0);
    ck_assert_uint_eq(sparse.edge_count, NODES - 1);
    sparse.edge_limit = sparse.edge_count;
    const bool solved = sw_sparse_solve(&sparse);
    sparse.edge_limit = EDGES;
    ck_assert(solved);
}

TEST(ring_with_no_room_for_fill_is_refused)
{
    sw_random random = {1};
    clear();
    join_graph(&random, RING, 1.0);
    sparse.edge_limit = sparse.edge_count;
    const bool solved = sw_sparse_solve(&sparse);
    sparse.edge_limit = EDGES;
    ck_assert(!solved);
}

TEST(system_in_which_all_nodes_are_joined_is_refused)
{
    sw_random random = {1};
    clear();
    for (uint32_t a = 0; a < NODES; a++) {
        for (uint32_t b = 0; b < a; b++) {
            join(&random, a, b, 1.0);
        }
    }
    ck_assert(!sw_sparse_solve(&sparse));
}
