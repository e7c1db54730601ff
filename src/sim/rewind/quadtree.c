#include "sim/rewind/quadtree.h"

#include <stdlib.h>

#include "kernel/assert.h"

#define ROOT 1
#define ROOT_HALF 1048576.0F /* metres; floats hold each centre exactly, down to the least node */
#define LEAST_HALF 4.0F
#define BUCKET 3 /* entries that a node takes before it grows a child for one */

bool sw_quadtree_reset(sw_quadtree *tree)
{
    tree->spare_entry = tree->spare_node = 0;
    if (!SW_LIST_RESIZE(tree->entries, 1) || !SW_LIST_RESIZE(tree->nodes, ROOT + 1)) {
        return false;
    }
    tree->nodes.at[ROOT] = (sw_quad_node){.half = ROOT_HALF};
    return true;
}

void sw_quadtree_free(sw_quadtree *tree)
{
    free(tree->entries.at);
    free(tree->nodes.at);
}

static unsigned quarter_of(const sw_quad_node *node, float x, float z)
{
    return (unsigned)(x >= node->x) | (unsigned)(z >= node->z) << 1;
}

/* 0 if memory ran out. */
static uint32_t add_child(sw_quadtree *tree, uint32_t parent, unsigned quarter)
{
    uint32_t child = tree->spare_node;
    if (child != 0) {
        tree->spare_node = tree->nodes.at[child].parent;
    } else if (SW_LIST_ROOM(tree->nodes, 1)) {
        child = (uint32_t)tree->nodes.count++;
    } else {
        return 0;
    }
    sw_quad_node *above = &tree->nodes.at[parent];
    const float half = above->half / 2.0F;
    tree->nodes.at[child] =
        (sw_quad_node){above->x + (quarter & 1 ? half : -half),
                       above->z + (quarter & 2 ? half : -half), half, .parent = parent};
    above->children[quarter] = child;
    return child;
}

/* Every search looks at the root, which therefore takes what lies outside it. */
static uint32_t find_home(sw_quadtree *tree, const sw_quad_entry *entry)
{
    const float x = entry->centre[0], z = entry->centre[2];
    uint32_t at = ROOT;
    while (at != 0 && fabsf(x) <= ROOT_HALF && fabsf(z) <= ROOT_HALF) {
        sw_quad_node *node = &tree->nodes.at[at];
        node->reach = entry->radius > node->reach ? entry->radius : node->reach;
        const unsigned quarter = quarter_of(node, x, z);
        const uint32_t child = node->children[quarter];
        if (node->half <= LEAST_HALF || entry->radius > node->half ||
            (child == 0 && node->count < BUCKET)) {
            break;
        }
        at = child != 0 ? child : add_child(tree, at, quarter);
    }
    return at;
}

uint32_t sw_quadtree_add(sw_quadtree *tree, sw_quad_entry entry)
{
    entry.node = find_home(tree, &entry);
    uint32_t number = tree->spare_entry;
    if (entry.node == 0 || (number == 0 && !SW_LIST_ROOM(tree->entries, 1))) {
        return 0;
    }
    if (number != 0) {
        tree->spare_entry = tree->entries.at[number].next;
    } else {
        number = (uint32_t)tree->entries.count++;
    }
    sw_quad_node *node = &tree->nodes.at[entry.node];
    entry.previous = 0;
    entry.next = node->first;
    tree->entries.at[entry.next].previous = number;
    tree->entries.at[number] = entry;
    node->first = number;
    node->count++;
    return number;
}

static bool is_empty(const sw_quad_node *node)
{
    return (node->first | node->children[0] | node->children[1] | node->children[2] |
            node->children[3]) == 0;
}

void sw_quadtree_remove(sw_quadtree *tree, uint32_t number)
{
    sw_quad_entry *entry = &tree->entries.at[number];
    uint32_t at = entry->node;
    sw_quad_node *node = &tree->nodes.at[at];
    SW_ASSERT(number != 0 && node->count > 0);
    *(entry->previous != 0 ? &tree->entries.at[entry->previous].next : &node->first) = entry->next;
    tree->entries.at[entry->next].previous = entry->previous;
    node->count--;
    entry->next = tree->spare_entry;
    tree->spare_entry = number;
    while (at != ROOT && is_empty(node)) {
        const uint32_t parent = node->parent;
        sw_quad_node *above = &tree->nodes.at[parent];
        above->children[quarter_of(above, node->x, node->z)] = 0;
        node->parent = tree->spare_node;
        tree->spare_node = at;
        at = parent;
        node = above;
    }
}

/* Seen from above, a segment and a square are apart along x, along z or across the segment. */
static bool may_cross(const sw_quad_node *node, const sw_quad_search *search)
{
    const double side = (double)node->half + node->reach + search->radius;
    const double run_x = 0.5 * search->length * search->ray.direction.x;
    const double run_z = 0.5 * search->length * search->ray.direction.z;
    const double x = search->ray.origin.x + run_x - node->x;
    const double z = search->ray.origin.z + run_z - node->z;
    return fabs(x) <= side + fabs(run_x) && fabs(z) <= side + fabs(run_z) &&
           fabs(x * run_z - z * run_x) <= side * (fabs(run_x) + fabs(run_z));
}

/* The walk is depth first, and needs no stack because each node knows its parent. */
static uint32_t next_node(const sw_quadtree *tree, const sw_quad_search *search, uint32_t at)
{
    const unsigned nearest =
        (unsigned)(search->ray.direction.x < 0.0) | (unsigned)(search->ray.direction.z < 0.0) << 1;
    const sw_quad_node *nodes = tree->nodes.at;
    for (unsigned turn = 0;;) {
        const sw_quad_node *node = &nodes[at];
        for (; turn < 4; turn++) {
            const uint32_t child = node->children[turn ^ nearest];
            if (child != 0 && may_cross(&nodes[child], search)) {
                for (int i = 0; i < 4; i++) {
                    __builtin_prefetch(&nodes[nodes[child].children[i]]);
                }
                return child;
            }
        }
        if (at == ROOT) {
            return 0;
        }
        at = node->parent;
        turn = (quarter_of(&nodes[at], node->x, node->z) ^ nearest) + 1;
    }
}

uint32_t sw_quadtree_next(const sw_quadtree *tree, const sw_quad_search *search, uint32_t after)
{
    const sw_quad_entry *entries = tree->entries.at;
    uint32_t node = after != 0 ? entries[after].node : ROOT;
    uint32_t number = after != 0 ? entries[after].next : tree->nodes.at[ROOT].first;
    while (node != 0) {
        for (; number != 0; number = entries[number].next) {
            const sw_quad_entry *entry = &entries[number];
            if (entry->first_tick <= search->tick && search->tick <= entry->last_tick &&
                sw_trace_ray_nears(search->ray, search->length, sw_v3_loadf(entry->centre),
                                   entry->radius + search->radius)) {
                return number;
            }
        }
        node = next_node(tree, search, node);
        number = tree->nodes.at[node].first;
    }
    return 0;
}
