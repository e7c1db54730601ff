/* A sparse symmetric system with a node of six unknowns for each body: the identity, plus squares.
 * It is solved by Cholesky's method, least connected nodes first, so that chains, stacks and trees
 * cost in proportion to their size. */
#ifndef SW_KERNEL_SOLVER_SPARSE_H
#define SW_KERNEL_SOLVER_SPARSE_H

#include "kernel/body/inertia.h"
#include "kernel/list.h"

typedef double sw_matrix6[SW_FREEDOMS][SW_FREEDOMS];

typedef struct sw_node {
    sw_matrix6 diagonal;       /* its lower half */
    double value[SW_FREEDOMS]; /* the right-hand side, and then the solution */
    uint32_t edges;            /* the first of a list */
    uint32_t degree;
    uint32_t previous; /* the node that was eliminated before it */
    bool waiting;      /* it has terms, and is not yet eliminated */
} sw_node;

typedef struct sw_edge {
    sw_matrix6 block; /* the first node's rows, and the second's columns */
    uint32_t nodes[2];
    uint32_t next[2]; /* in each node's list */
} sw_edge;

typedef struct sw_sparse {
    sw_node *nodes;
    sw_edge *edges;
    uint32_t node_count, edge_count, edge_limit;
} sw_sparse;

void sw_sparse_clear(sw_sparse *system);

/* Readies a node for terms. */
sw_node *sw_sparse_node(sw_sparse *system, uint32_t index);

/* The edge between two nodes, which is made if need be. NULL if there is no room. */
sw_edge *sw_sparse_edge(sw_sparse *system, uint32_t first, uint32_t second);

/* False if the nodes are too densely connected to be worth it. */
bool sw_sparse_solve(sw_sparse *system);

#endif
