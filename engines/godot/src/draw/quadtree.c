#include "draw/quadtree.h"

#include <stdlib.h>

#define SMALLEST 8.0          /* metres */
#define LEAST_ROOT 32768.0    /* metres */
#define MOST_ROOT 4194304.0   /* metres */
#define HORIZON_SLOPE 1024.0  /* the sea's far edge is within a milliradian of level */
#define SHADOW_REACH 100.0    /* metres */
#define UNKNOWN_HEIGHT 1.0e4F /* where no tile has been sampled */

typedef struct choosing {
    const sw_viewpoint *view;
    const sw_tiles *tiles;
    sw_patches *patches;
    double root;
} choosing;

double sw_quadtree_root(const sw_viewpoint *view)
{
    double root = LEAST_ROOT;
    while (root < HORIZON_SLOPE * view->altitude && root < MOST_ROOT) {
        root *= 2.0;
    }
    return root;
}

static double distance_to(const sw_viewpoint *view, sw_square square)
{
    const sw_v3 eye = view->eye;
    return sw_v3_length((sw_v3){sw_clamp(eye.x, square.x, square.x + square.size) - eye.x,
                                view->altitude,
                                sw_clamp(eye.z, square.z, square.z + square.size) - eye.z});
}

static bool splits(const choosing *c, sw_square square)
{
    return square.size > SMALLEST &&
           (square.size > c->root ||
            distance_to(c->view, square) < c->view->detail * square.size / 2.0);
}

static bool in_sight(const choosing *c, sw_square square)
{
    const sw_viewpoint *view = c->view;
    const sw_kept_tile *tile = sw_tiles_best(c->tiles, square);
    double low = tile ? tile->low : -UNKNOWN_HEIGHT, high = tile ? tile->high : UNKNOWN_HEIGHT;
    if (tile && tile->square.size > sw_patch_tile(square).size) {
        /* It may have missed a whole island or lake between its samples. */
        low = sw_min(low, view->heights[0]);
        high = sw_max(high, view->heights[1]);
    }
    const double margin = view->swell + square.size / 16.0;
    const sw_v3 min = {square.x - view->swell, low - margin, square.z - view->swell};
    const sw_v3 max = {square.x + square.size + view->swell, high + margin,
                       square.z + square.size + view->swell};
    for (int i = 0; i < SW_VIEW_PLANES; i++) {
        const sw_v3 out = view->outward[i];
        const sw_v3 innermost = {out.x > 0.0 ? min.x : max.x, out.y > 0.0 ? min.y : max.y,
                                 out.z > 0.0 ? min.z : max.z};
        if (sw_v3_dot(out, sw_v3_sub(innermost, view->eye)) > view->beyond[i]) {
            return false;
        }
    }
    return true;
}

static uint32_t coarser_edges(const choosing *c, sw_square square)
{
    static const double sides[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    uint32_t edges = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const sw_square parent =
            sw_square_around(square.x + sides[i][0] * square.size,
                             square.z + sides[i][1] * square.size, 2.0 * square.size);
        edges |= (uint32_t)!splits(c, parent) << i;
    }
    return edges;
}

static bool cover(const choosing *c, sw_square square)
{
    const double distance = distance_to(c->view, square);
    const bool seen = in_sight(c, square);
    if (!seen && distance > SHADOW_REACH) {
        return true;
    }
    if (!splits(c, square)) {
        return SW_LIST_PUSH(*c->patches,
                            (sw_patch){square, distance, coarser_edges(c, square), seen});
    }
    const double half = square.size / 2.0;
    for (int i = 0; i < 4; i++) {
        if (!cover(c, (sw_square){square.x + (i & 1) * half, square.z + (i >> 1) * half, half})) {
            return false;
        }
    }
    return true;
}

static int by_distance(const void *a, const void *b)
{
    const double first = ((const sw_patch *)a)->distance, second = ((const sw_patch *)b)->distance;
    return (first > second) - (first < second);
}

bool sw_quadtree_choose(const sw_viewpoint *view, const sw_tiles *tiles, sw_patches *patches)
{
    const choosing c = {view, tiles, patches, sw_quadtree_root(view)};
    patches->count = 0;
    for (int row = -1; row <= 1; row++) {
        for (int column = -1; column <= 1; column++) {
            if (!cover(&c, sw_square_around(view->eye.x + column * c.root,
                                            view->eye.z + row * c.root, c.root))) {
                return false;
            }
        }
    }
    if (patches->count > 0) {
        qsort(patches->at, patches->count, sizeof *patches->at, by_distance);
    }
    return true;
}
