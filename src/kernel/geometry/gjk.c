/* Gilbert, Johnson and Keerthi (1988): a simplex of the two shapes' difference walks towards the
 * origin. */
#include "kernel/geometry/collide.h"
#include "kernel/geometry/triangle.h"

#define TOUCHING 1.0e-7  /* metres */
#define CONVERGED 1.0e-9 /* the share of the distance that a further step could gain */
enum { MOST_STEPS = 32 };

typedef struct corner {
    sw_v3 difference, on_second;
    double weight;
} corner;

typedef struct simplex {
    corner corners[4];
    int count;
    sw_v3 nearest;
    double square; /* of its distance */
} simplex;

/* Takes these corners if their weights are all positive and bring the simplex nearer. */
static void offer(simplex *best, const corner *const *corners, const double *weights, int count)
{
    double total = 0.0;
    for (int i = 0; i < count; i++) {
        if (!(weights[i] > 0.0)) {
            return;
        }
        total += weights[i];
    }
    simplex made = {.count = count};
    for (int i = 0; i < count; i++) {
        made.corners[i] = *corners[i];
        made.corners[i].weight = weights[i] / total;
        made.nearest = sw_v3_along(made.nearest, corners[i]->difference, made.corners[i].weight);
    }
    made.square = sw_v3_dot(made.nearest, made.nearest);
    if (made.square < best->square) {
        *best = made;
    }
}

static void offer_edge(simplex *best, const corner *a, const corner *b)
{
    const sw_v3 along = sw_v3_sub(b->difference, a->difference);
    const double weights[] = {sw_v3_dot(b->difference, along), -sw_v3_dot(a->difference, along)};
    offer(best, (const corner *[]){a, b}, weights, 2);
}

static double volume(sw_v3 a, sw_v3 b, sw_v3 c)
{
    return sw_v3_dot(sw_v3_cross(a, b), c);
}

static void offer_face(simplex *best, const corner *a, const corner *b, const corner *c)
{
    const sw_v3 p = a->difference, q = b->difference, r = c->difference;
    const sw_v3 normal = sw_v3_cross(sw_v3_sub(q, p), sw_v3_sub(r, p));
    const double weights[] = {volume(q, r, normal), volume(r, p, normal), volume(p, q, normal)};
    offer(best, (const corner *[]){a, b, c}, weights, 3);
}

static bool encloses_origin(const simplex *old, sw_v3 d)
{
    const sw_v3 a = old->corners[0].difference, b = old->corners[1].difference,
                c = old->corners[2].difference;
    const double sign = volume(a, b, c);
    return volume(a, b, d) * sign < 0.0 && volume(b, c, d) * sign < 0.0 &&
           volume(c, a, d) * sign < 0.0;
}

/* The nearest of the simplices that have the new corner; the old one if none is nearer. */
static simplex advance(const simplex *old, const corner *added)
{
    simplex best = *old;
    offer(&best, &added, (const double[]){1.0}, 1);
    for (int i = 0; i < old->count; i++) {
        offer_edge(&best, added, &old->corners[i]);
        for (int j = 0; j < i; j++) {
            offer_face(&best, added, &old->corners[i], &old->corners[j]);
        }
    }
    return best;
}

/* What a shape is measured against: a triangle, or else another shape. */
typedef struct second_shape {
    const sw_v3 *corners;
    sw_placed placed;
    sw_v3 origin; /* any point of it */
} second_shape;

static inline corner support(sw_placed placed, const second_shape *second, sw_v3 axis)
{
    const sw_v3 *corners = second->corners;
    sw_v3 highest = corners ? corners[0] : sw_support_inner(second->placed, axis);
    for (int i = 1; corners && i < 3; i++) {
        highest = sw_v3_dot(sw_v3_sub(corners[i], highest), axis) > 0.0 ? corners[i] : highest;
    }
    return (corner){sw_v3_sub(sw_support_inner(placed, sw_v3_negate(axis)), highest), highest, 1.0};
}

static bool find_nearest(sw_placed placed, const second_shape *second, sw_v3 *axis, sw_v3 *nearest)
{
    simplex now = {.nearest = sw_v3_sub(sw_placed_centre(placed), second->origin),
                   .square = INFINITY};
    for (int step = 0; step < MOST_STEPS; step++) {
        const corner added = support(placed, second, sw_v3_unit(now.nearest));
        if (step > 0 &&
            sw_v3_dot(added.difference, now.nearest) >= (1.0 - CONVERGED) * now.square) {
            break;
        }
        if (now.count == 3 && encloses_origin(&now, added.difference)) {
            return false;
        }
        const double before = now.square;
        now = advance(&now, &added);
        if (now.square < TOUCHING * TOUCHING) {
            return false;
        }
        if (!(now.square < before)) {
            break;
        }
    }
    *axis = sw_v3_unit(now.nearest);
    *nearest = (sw_v3){0};
    for (int i = 0; i < now.count; i++) {
        *nearest = sw_v3_along(*nearest, sw_v3_sub(now.corners[i].on_second, second->origin),
                               now.corners[i].weight);
    }
    *nearest = sw_v3_add(*nearest, second->origin);
    return now.count > 0;
}

bool sw_gjk_triangle(sw_placed placed, const sw_v3 *corners, sw_v3 *axis, sw_v3 *nearest)
{
    return find_nearest(placed, &(second_shape){.corners = corners, .origin = corners[0]}, axis,
                        nearest);
}

bool sw_gjk_shapes(const sw_placed shapes[2], sw_v3 *axis, sw_v3 *nearest)
{
    const second_shape second = {.placed = shapes[1], .origin = sw_placed_centre(shapes[1])};
    return sw_v3_distance(sw_placed_centre(shapes[0]), second.origin) > TOUCHING &&
           find_nearest(shapes[0], &second, axis, nearest);
}
