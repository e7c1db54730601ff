/* A loose quadtree (Ulrich, 2000) of balls, each of which counts for a run of ticks. It covers the
 * whole world, so it never needs rebuilding or balancing. */
#ifndef SW_SIM_REWIND_QUADTREE_H
#define SW_SIM_REWIND_QUADTREE_H

#include "kernel/geometry/trace.h"
#include "kernel/list.h"

typedef struct sw_quad_entry {
    float centre[3], radius;
    uint64_t first_tick, last_tick;
    uint32_t slot;
    uint32_t later;                /* the owner's, to chain entries with */
    uint32_t node, previous, next; /* the tree's */
} sw_quad_entry;

typedef struct sw_quad_node {
    float x, z, half; /* of the square that holds its entries' centres */
    float reach;      /* the greatest radius that it, or a node under it, has held */
    uint32_t parent, children[4];
    uint32_t first, count; /* of its entries */
} sw_quad_node;

/* Entries and nodes are numbered from 1, and 0 is none. Starts zeroed. */
typedef struct sw_quadtree {
    SW_LIST_OF(sw_quad_entry) entries;
    SW_LIST_OF(sw_quad_node) nodes;
    uint32_t spare_entry, spare_node; /* chains of those that were removed */
} sw_quadtree;

/* Empties it, and is needed before the first entry. False if memory ran out. */
bool sw_quadtree_reset(sw_quadtree *tree);
void sw_quadtree_free(sw_quadtree *tree);

/* Gives the entry's number, or 0 if memory ran out. */
uint32_t sw_quadtree_add(sw_quadtree *tree, sw_quad_entry entry);
void sw_quadtree_remove(sw_quadtree *tree, uint32_t number);

typedef struct sw_quad_search {
    sw_trace_ray ray;
    double length, radius; /* the length may shrink between calls */
    uint64_t tick;
} sw_quad_search;

/* The next entry that counts at the tick and lies within the radius of the ray, or 0. Start with
 * `after` at 0. Those near the ray's origin tend to come first. */
uint32_t sw_quadtree_next(const sw_quadtree *tree, const sw_quad_search *search, uint32_t after);

#endif
