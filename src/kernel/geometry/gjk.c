/* Gilbert, Johnson and Keerthi (1988): a simplex of the two shapes' difference walks towards the
 * origin. */
#include "kernel/geometry/collide.h"
#include "kernel/geometry/solid.h"
#include "kernel/geometry/triangle.h"
#include "kernel/list.h"
#include "kernel/simd.h"

#define TOUCHING 1.0e-7  /* metres */
#define CONVERGED 1.0e-9 /* the share of the distance that a further step could gain */
enum { MOST_STEPS = 32 };

/* A sunk shape is shrunk by this share of its half thickness, up to so many metres. */
#define DEEP_SHARE 0.9
#define MOST_DEEP_INSET 0.1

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

/* The corner of a pair's difference that lies furthest against a unit axis. */
typedef corner support_of(const void *first, const void *second, sw_v3 axis);

/* The origin's weights in the tetrahedron that a new corner makes around it. */
static void enclose(simplex *now, const corner *added)
{
    const sw_v3 a = now->corners[0].difference, b = now->corners[1].difference,
                c = now->corners[2].difference, d = added->difference;
    const double weights[4] = {-volume(b, c, d), -volume(c, a, d), -volume(a, b, d),
                               volume(a, b, c)};
    now->corners[now->count++] = *added;
    for (int i = 0; i < 4; i++) {
        now->corners[i].weight = weights[i] / (weights[0] + weights[1] + weights[2] + weights[3]);
    }
}

/* Starts from a rough `nearest`. False if the two overlap. */
SW_INLINE bool walk(support_of *support, const void *first, const void *second, simplex *now)
{
    for (int step = 0; step < MOST_STEPS; step++) {
        const corner added = support(first, second, sw_v3_unit(now->nearest));
        if (step > 0 &&
            sw_v3_dot(added.difference, now->nearest) >= (1.0 - CONVERGED) * now->square) {
            break;
        }
        if (now->count == 3 && encloses_origin(now, added.difference)) {
            enclose(now, &added);
            return false;
        }
        const double before = now->square;
        *now = advance(now, &added);
        if (now->square < TOUCHING * TOUCHING) {
            return false;
        }
        if (!(now->square < before)) {
            break;
        }
    }
    return true;
}

/* It is summed about a point nearby, for precision. */
static sw_v3 point_on_second(const simplex *now, sw_v3 about)
{
    sw_v3 sum = {0};
    for (int i = 0; i < now->count; i++) {
        sum = sw_v3_along(sum, sw_v3_sub(now->corners[i].on_second, about), now->corners[i].weight);
    }
    return sw_v3_add(sum, about);
}

static corner against_triangle(sw_v3 lowest, const sw_v3 *corners, sw_v3 axis)
{
    sw_v3 highest = corners[0];
    for (int i = 1; i < 3; i++) {
        highest = sw_v3_dot(sw_v3_sub(corners[i], highest), axis) > 0.0 ? corners[i] : highest;
    }
    return (corner){sw_v3_sub(lowest, highest), highest, 1.0};
}

SW_INLINE bool walk_to_triangle(support_of *support, sw_placed placed, const sw_v3 *corners,
                                sw_v3 *axis, sw_v3 *nearest)
{
    simplex now = {.nearest = sw_v3_sub(sw_placed_centre(placed), corners[0]), .square = INFINITY};
    if (!walk(support, &placed, corners, &now)) {
        return false;
    }
    *axis = sw_v3_unit(now.nearest);
    *nearest = point_on_second(&now, corners[0]);
    return now.count > 0;
}

static corner support_triangle(const void *placed, const void *triangle, sw_v3 axis)
{
    return against_triangle(sw_support_inner(*(const sw_placed *)placed, sw_v3_negate(axis)),
                            triangle, axis);
}

bool sw_gjk_triangle(sw_placed placed, const sw_v3 *corners, sw_v3 *axis, sw_v3 *nearest)
{
    return walk_to_triangle(support_triangle, placed, corners, axis, nearest);
}

/* A polyhedron's corners go on as its inset moves them, which is exact for a box. */
static sw_v3 deep_support(sw_placed placed, sw_v3 direction)
{
    sw_convex core = *placed.shape;
    core.inset = sw_min(DEEP_SHARE * core.thickness, MOST_DEEP_INSET);
    if (core.kind != SW_CONVEX_POLYHEDRON) {
        return sw_support_inner((sw_placed){&core, placed.transform}, direction);
    }
    const sw_v3 local = sw_transform_unrotate(placed.transform, direction);
    const double share = core.inset / placed.shape->inset;
    sw_v3 best = core.centre;
    SW_EACH (const sw_vertex, vertex, core.vertices, core.vertex_count) {
        const sw_v3 at = sw_v3_lerp(vertex->at, vertex->inner, share);
        best = vertex->face_count > 0 && sw_v3_dot(sw_v3_sub(at, best), local) > 0.0 ? at : best;
    }
    return sw_transform_to_world(placed.transform, best);
}

static corner support_sunk_triangle(const void *placed, const void *triangle, sw_v3 axis)
{
    return against_triangle(deep_support(*(const sw_placed *)placed, sw_v3_negate(axis)), triangle,
                            axis);
}

bool sw_gjk_sunk_triangle(sw_placed placed, const sw_v3 *corners, sw_v3 *axis, sw_v3 *nearest)
{
    return placed.shape->kind != SW_CONVEX_ROUND &&
           walk_to_triangle(support_sunk_triangle, placed, corners, axis, nearest);
}

static corner support_shapes(const void *first, const void *second, sw_v3 axis)
{
    const sw_v3 highest = sw_support_inner(*(const sw_placed *)second, axis);
    const sw_v3 lowest = sw_support_inner(*(const sw_placed *)first, sw_v3_negate(axis));
    return (corner){sw_v3_sub(lowest, highest), highest, 1.0};
}

bool sw_gjk_shapes(const sw_placed shapes[2], sw_v3 *axis, sw_v3 *nearest)
{
    const sw_v3 about = sw_placed_centre(shapes[1]);
    simplex now = {.nearest = sw_v3_sub(sw_placed_centre(shapes[0]), about), .square = INFINITY};
    if (sw_v3_length(now.nearest) <= TOUCHING ||
        !walk(support_shapes, &shapes[0], &shapes[1], &now)) {
        return false;
    }
    *axis = sw_v3_unit(now.nearest);
    *nearest = point_on_second(&now, about);
    return now.count > 0;
}

static corner support_solids(const void *first, const void *second, sw_v3 axis)
{
    const sw_v3 highest = sw_solid_support(second, axis);
    return (corner){sw_v3_sub(sw_solid_support(first, sw_v3_negate(axis)), highest), highest, 1.0};
}

double sw_gjk_solids(const sw_solid *first, const sw_solid *second, sw_v3 *axis, sw_v3 *nearest)
{
    const sw_v3 about =
        second->kind == SW_CORE_TRIANGLE ? second->corners[0] : second->transform.origin;
    simplex now = {.nearest = sw_v3_sub(first->transform.origin, about), .square = INFINITY};
    const bool apart = walk(support_solids, first, second, &now);
    *axis = apart ? sw_v3_unit(now.nearest) : (sw_v3){0};
    *nearest = point_on_second(&now, about);
    return apart ? sqrt(now.square) : 0.0;
}
