/* Top down, by the binned surface area heuristic (Wald, "On fast construction of SAH-based
 * bounding volume hierarchies", 2007). */
#include "kernel/geometry/collision_mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAF_TRIANGLES = 4, BINS = 8 };

typedef struct box {
    float min[3], max[3];
} box;

static const box empty_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

typedef struct boxed_triangle {
    box around;
    uint32_t triangle;
} boxed_triangle;

/* Equal slices along one axis, which sort triangles by their centres. */
typedef struct binning {
    int axis;
    double start, scale;
} binning;

static inline void include(box *outer, const float min[3], const float max[3])
{
    for (int axis = 0; axis < 3; axis++) {
        outer->min[axis] = min[axis] < outer->min[axis] ? min[axis] : outer->min[axis];
        outer->max[axis] = max[axis] > outer->max[axis] ? max[axis] : outer->max[axis];
    }
}

static double half_area(const box *b)
{
    const double x = b->max[0] - b->min[0], y = b->max[1] - b->min[1], z = b->max[2] - b->min[2];
    return x * y + y * z + z * x;
}

static inline float twice_centre(const boxed_triangle *item, int axis)
{
    return item->around.min[axis] + item->around.max[axis];
}

static inline int bin_of(const binning *bins, const boxed_triangle *item)
{
    return (int)((twice_centre(item, bins->axis) - bins->start) * bins->scale);
}

/* Slices the axis along which the centres spread most, so that the first and the last bin each
 * get a triangle. False if the centres coincide. */
static bool choose_bins(const boxed_triangle *items, uint32_t count, binning *bins)
{
    box centres = empty_box;
    for (const boxed_triangle *item = items; item < items + count; item++) {
        const float centre[3] = {twice_centre(item, 0), twice_centre(item, 1),
                                 twice_centre(item, 2)};
        include(&centres, centre, centre);
    }
    double widest = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        const double spread = (double)centres.max[axis] - centres.min[axis];
        if (spread > widest) {
            widest = spread;
            *bins = (binning){axis, centres.min[axis], (BINS - 0.001) / spread};
        }
    }
    return widest > 0.0;
}

/* The first bin of the second child. */
static int cheapest_cut(const boxed_triangle *items, uint32_t count, const binning *bins)
{
    box boxes[BINS];
    uint32_t counts[BINS] = {0};
    for (int bin = 0; bin < BINS; bin++) {
        boxes[bin] = empty_box;
    }
    for (const boxed_triangle *item = items; item < items + count; item++) {
        const int bin = bin_of(bins, item);
        include(&boxes[bin], item->around.min, item->around.max);
        counts[bin]++;
    }
    double costs[BINS];
    box below = empty_box, above = empty_box;
    for (uint32_t cut = 1, held = 0; cut < BINS; cut++) {
        include(&below, boxes[cut - 1].min, boxes[cut - 1].max);
        held += counts[cut - 1];
        costs[cut] = half_area(&below) * held;
    }
    int best = BINS - 1;
    uint32_t held = 0;
    for (int cut = BINS - 1; cut > 0; cut--) {
        include(&above, boxes[cut].min, boxes[cut].max);
        held += counts[cut];
        costs[cut] += half_area(&above) * held;
        best = costs[cut] < costs[best] ? cut : best;
    }
    return best;
}

/* Moves the first child's triangles to the front, and counts them. */
static uint32_t split(boxed_triangle *items, uint32_t count, int depth)
{
    /* Halving always reaches the leaves in the levels that are left, whatever the triangles. */
    const bool must_halve = count > (uint64_t)LEAF_TRIANGLES << (SW_MAX_BVH_DEPTH - 2 - depth);
    binning bins = {0};
    if (must_halve || !choose_bins(items, count, &bins)) {
        return count / 2;
    }
    const int cut = cheapest_cut(items, count, &bins);
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const boxed_triangle item = items[i];
        items[i] = items[front];
        items[front] = item;
        front += bin_of(&bins, &item) < cut;
    }
    return front;
}

/* Turns a node that holds a run of triangles into a subtree, and gives the box around it. */
static box grow(sw_collision_mesh *mesh, boxed_triangle *items, sw_mesh_node *node, int depth)
{
    const uint32_t first = node->first, count = node->count;
    box around = empty_box;
    if (count <= LEAF_TRIANGLES) {
        for (uint32_t i = first; i < first + count; i++) {
            include(&around, items[i].around.min, items[i].around.max);
        }
    } else {
        const uint32_t front = split(items + first, count, depth);
        sw_mesh_node *children = &mesh->nodes[mesh->node_count];
        *node = (sw_mesh_node){.first = mesh->node_count};
        mesh->node_count += 2;
        children[0] = (sw_mesh_node){.first = first, .count = front};
        children[1] = (sw_mesh_node){.first = first + front, .count = count - front};
        for (int i = 0; i < 2; i++) {
            const box child = grow(mesh, items, &children[i], depth + 1);
            include(&around, child.min, child.max);
        }
    }
    memcpy(node->min, around.min, sizeof node->min);
    memcpy(node->max, around.max, sizeof node->max);
    return around;
}

static void build(sw_collision_mesh *mesh, boxed_triangle *items, sw_mesh_triangle *ordered)
{
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        items[t] = (boxed_triangle){empty_box, t};
        for (int k = 0; k < 3; k++) {
            const float *corner = mesh->vertices[mesh->triangles[t].corners[k]];
            include(&items[t].around, corner, corner);
        }
    }
    mesh->nodes[0] = (sw_mesh_node){.count = mesh->triangle_count};
    mesh->node_count = 1;
    grow(mesh, items, mesh->nodes, 0);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        ordered[t] = mesh->triangles[items[t].triangle];
    }
}

bool sw_mesh_bvh_build(sw_collision_mesh *mesh)
{
    const size_t count = mesh->triangle_count;
    boxed_triangle *items = calloc(count, sizeof *items);
    sw_mesh_triangle *ordered = calloc(count, sizeof *ordered);
    mesh->nodes = calloc(2 * count, sizeof *mesh->nodes);
    if (!items || !ordered || !mesh->nodes) {
        free(items);
        free(ordered);
        return false;
    }
    build(mesh, items, ordered);
    free(items);
    free(mesh->triangles);
    mesh->triangles = ordered;
    sw_mesh_node *fitted = realloc(mesh->nodes, mesh->node_count * sizeof *fitted);
    mesh->nodes = fitted ? fitted : mesh->nodes;
    return true;
}
