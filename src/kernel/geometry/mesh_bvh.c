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

/* Each node that is too large for a leaf goes through the three passes in the middle. */
typedef enum stage { BOXING, SPANNING, COUNTING, SPLITTING, FITTING, ORDERING, DONE } stage;

typedef struct open_node {
    uint32_t index;
    int depth;
} open_node;

struct sw_bvh_builder {
    sw_collision_mesh *mesh;
    boxed_triangle *items;
    sw_mesh_triangle *ordered;
    stage stage;
    uint32_t at, end;                     /* what is left of the stage */
    open_node open[SW_MAX_BVH_DEPTH + 2]; /* the last is being split */
    int open_count;
    /* Of that node. */
    box centres, boxes[BINS];
    uint32_t counts[BINS];
    binning bins;
    int cut;
    uint32_t front; /* the end of the first child's triangles */
};

/* Slices the axis along which the centres spread most, so that the first and the last bin each
 * get a triangle. False if the centres coincide. */
static bool choose_bins(const box *centres, binning *bins)
{
    double widest = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        const double spread = (double)centres->max[axis] - centres->min[axis];
        if (spread > widest) {
            widest = spread;
            *bins = (binning){axis, centres->min[axis], (BINS - 0.001) / spread};
        }
    }
    return widest > 0.0;
}

/* The first bin of the second child. */
static int cheapest_cut(const box boxes[BINS], const uint32_t counts[BINS])
{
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

static void box_triangles(sw_bvh_builder *b, uint32_t first, uint32_t end)
{
    const sw_collision_mesh *mesh = b->mesh;
    for (uint32_t t = first; t < end; t++) {
        b->items[t] = (boxed_triangle){empty_box, t};
        for (int k = 0; k < 3; k++) {
            const float *corner = mesh->vertices[mesh->triangles[t].corners[k]];
            include(&b->items[t].around, corner, corner);
        }
    }
}

static void span_centres(sw_bvh_builder *b, uint32_t first, uint32_t end)
{
    box centres = b->centres;
    for (const boxed_triangle *item = b->items + first; item < b->items + end; item++) {
        const float centre[3] = {twice_centre(item, 0), twice_centre(item, 1),
                                 twice_centre(item, 2)};
        include(&centres, centre, centre);
    }
    b->centres = centres;
}

static void fill_bins(sw_bvh_builder *b, uint32_t first, uint32_t end)
{
    for (const boxed_triangle *item = b->items + first; item < b->items + end; item++) {
        const int bin = bin_of(&b->bins, item);
        include(&b->boxes[bin], item->around.min, item->around.max);
        b->counts[bin]++;
    }
}

/* Moves the first child's triangles to the front. */
static void split(sw_bvh_builder *b, uint32_t first, uint32_t end)
{
    boxed_triangle *items = b->items;
    const binning bins = b->bins;
    const int cut = b->cut;
    uint32_t front = b->front;
    for (uint32_t i = first; i < end; i++) {
        const boxed_triangle item = items[i];
        items[i] = items[front];
        items[front] = item;
        front += bin_of(&bins, &item) < cut;
    }
    b->front = front;
}

/* From the last node back, as children come after their parent. */
static void fit_nodes(sw_bvh_builder *b, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        sw_mesh_node *node = &b->mesh->nodes[b->mesh->node_count - 1 - i];
        box around = empty_box;
        for (uint32_t k = node->first; k < node->first + node->count; k++) {
            include(&around, b->items[k].around.min, b->items[k].around.max);
        }
        for (uint32_t k = node->first; node->count == 0 && k < node->first + 2; k++) {
            include(&around, b->mesh->nodes[k].min, b->mesh->nodes[k].max);
        }
        memcpy(node->min, around.min, sizeof node->min);
        memcpy(node->max, around.max, sizeof node->max);
    }
}

static void order_triangles(sw_bvh_builder *b, uint32_t first, uint32_t end)
{
    for (uint32_t t = first; t < end; t++) {
        b->ordered[t] = b->mesh->triangles[b->items[t].triangle];
    }
}

static void begin(sw_bvh_builder *b, stage next, uint32_t first, uint32_t count)
{
    b->stage = next;
    b->at = first;
    b->end = first + count;
}

static sw_mesh_node *node_in_hand(const sw_bvh_builder *b)
{
    return &b->mesh->nodes[b->open[b->open_count - 1].index];
}

static void take_next_node(sw_bvh_builder *b)
{
    while (b->open_count > 0 && node_in_hand(b)->count <= LEAF_TRIANGLES) {
        b->open_count--;
    }
    if (b->open_count == 0) {
        begin(b, FITTING, 0, b->mesh->node_count);
    } else {
        b->centres = empty_box;
        begin(b, SPANNING, node_in_hand(b)->first, node_in_hand(b)->count);
    }
}

/* The first child gets so many of the node's triangles. */
static void give_children(sw_bvh_builder *b, uint32_t count)
{
    sw_collision_mesh *mesh = b->mesh;
    sw_mesh_node *node = node_in_hand(b);
    const uint32_t child = mesh->node_count;
    const int depth = b->open[b->open_count - 1].depth + 1;
    mesh->nodes[child] = (sw_mesh_node){.first = node->first, .count = count};
    mesh->nodes[child + 1] =
        (sw_mesh_node){.first = node->first + count, .count = node->count - count};
    mesh->node_count += 2;
    *node = (sw_mesh_node){.first = child};
    b->open[b->open_count - 1] = (open_node){child + 1, depth};
    b->open[b->open_count++] = (open_node){child, depth};
    take_next_node(b);
}

static void end_spanning(sw_bvh_builder *b)
{
    const sw_mesh_node *node = node_in_hand(b);
    /* Halving always reaches the leaves in the levels that are left, whatever the triangles. */
    const int levels = SW_MAX_BVH_DEPTH - 2 - b->open[b->open_count - 1].depth;
    if (node->count > (uint64_t)LEAF_TRIANGLES << levels || !choose_bins(&b->centres, &b->bins)) {
        give_children(b, node->count / 2);
        return;
    }
    for (int bin = 0; bin < BINS; bin++) {
        b->boxes[bin] = empty_box;
        b->counts[bin] = 0;
    }
    begin(b, COUNTING, node->first, node->count);
}

static void end_counting(sw_bvh_builder *b)
{
    b->cut = cheapest_cut(b->boxes, b->counts);
    b->front = node_in_hand(b)->first;
    begin(b, SPLITTING, b->front, node_in_hand(b)->count);
}

static void end_splitting(sw_bvh_builder *b)
{
    give_children(b, b->front - node_in_hand(b)->first);
}

static void end_fitting(sw_bvh_builder *b)
{
    begin(b, ORDERING, 0, b->mesh->triangle_count);
}

static void end_ordering(sw_bvh_builder *b)
{
    sw_collision_mesh *mesh = b->mesh;
    sw_mesh_triangle *unordered = mesh->triangles;
    mesh->triangles = b->ordered;
    b->ordered = unordered;
    sw_mesh_node *fitted = realloc(mesh->nodes, mesh->node_count * sizeof *fitted);
    mesh->nodes = fitted ? fitted : mesh->nodes;
    b->stage = DONE;
}

bool sw_bvh_builder_run(sw_bvh_builder *builder, size_t *work)
{
    static const struct {
        void (*run)(sw_bvh_builder *b, uint32_t first, uint32_t end);
        void (*end)(sw_bvh_builder *b);
    } stages[DONE] = {{box_triangles, take_next_node}, {span_centres, end_spanning},
                      {fill_bins, end_counting},       {split, end_splitting},
                      {fit_nodes, end_fitting},        {order_triangles, end_ordering}};
    while (builder->stage != DONE && *work > 0) {
        const uint32_t count =
            builder->end - builder->at < *work ? builder->end - builder->at : (uint32_t)*work;
        stages[builder->stage].run(builder, builder->at, builder->at + count);
        builder->at += count;
        *work -= count;
        if (builder->at == builder->end) {
            stages[builder->stage].end(builder);
        }
    }
    return builder->stage == DONE;
}

sw_bvh_builder *sw_bvh_builder_create(sw_collision_mesh *mesh)
{
    const size_t count = mesh->triangle_count;
    sw_bvh_builder *b = calloc(1, sizeof *b);
    if (!b) {
        return NULL;
    }
    *b = (sw_bvh_builder){.mesh = mesh,
                          .items = malloc(count * sizeof *b->items),
                          .ordered = malloc(count * sizeof *b->ordered),
                          .open_count = 1};
    mesh->nodes = malloc(2 * count * sizeof *mesh->nodes);
    if (!b->items || !b->ordered || !mesh->nodes) {
        sw_bvh_builder_destroy(b);
        return NULL;
    }
    mesh->nodes[0] = (sw_mesh_node){.count = mesh->triangle_count};
    mesh->node_count = 1;
    begin(b, BOXING, 0, mesh->triangle_count);
    return b;
}

void sw_bvh_builder_destroy(sw_bvh_builder *builder)
{
    if (builder) {
        free(builder->items);
        free(builder->ordered);
        free(builder);
    }
}
