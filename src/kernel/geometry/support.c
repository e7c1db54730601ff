#include "kernel/geometry/support.h"

#define CAP_COSINE 0.7    /* a cylinder shows its cap to directions this near its axis */
#define ACROSS_COSINE 0.1 /* an edge lies across a direction below this */
enum { CAP_CORNERS = 16 };

static const sw_vertex *furthest_vertex(const sw_convex *shape, sw_v3 direction)
{
    const sw_vertex *best = shape->vertices;
    double most = sw_v3_dot(best->at, direction);
    for (uint32_t i = 1; i < shape->vertex_count; i++) {
        const double reach = sw_v3_dot(shape->vertices[i].at, direction);
        best = reach > most ? &shape->vertices[i] : best;
        most = sw_max(reach, most);
    }
    return best;
}

/* The unit vector across a cylinder's axis that goes furthest along the direction. */
static sw_v3 rim_direction(const sw_convex *shape, sw_v3 direction)
{
    const sw_v3 across = sw_v3_along(direction, shape->axis, -sw_v3_dot(direction, shape->axis));
    return sw_v3_dot(across, across) > 1.0e-16 ? sw_v3_unit(across) : sw_v3_across(shape->axis);
}

static sw_v3 curved_support(const sw_convex *shape, sw_v3 direction, double inset)
{
    const bool round = shape->kind == SW_CONVEX_ROUND;
    const double half = round ? shape->half_length : shape->half_length - inset;
    const sw_v3 end =
        sw_v3_along(shape->centre, shape->axis, copysign(half, sw_v3_dot(direction, shape->axis)));
    return sw_v3_along(end, round ? direction : rim_direction(shape, direction),
                       shape->radius - inset);
}

sw_v3 sw_support_point(sw_placed placed, sw_v3 direction)
{
    const sw_convex *shape = placed.shape;
    const sw_v3 local = sw_transform_unrotate(placed.transform, direction);
    return sw_transform_to_world(placed.transform, shape->kind == SW_CONVEX_POLYHEDRON
                                                       ? furthest_vertex(shape, local)->at
                                                       : curved_support(shape, local, 0.0));
}

sw_v3 sw_support_inner(sw_placed placed, sw_v3 direction)
{
    const sw_convex *shape = placed.shape;
    const sw_v3 local = sw_transform_unrotate(placed.transform, direction);
    if (shape->kind != SW_CONVEX_POLYHEDRON) {
        return sw_transform_to_world(placed.transform, curved_support(shape, local, shape->inset));
    }
    sw_v3 best = shape->vertices[0].inner;
    for (uint32_t i = 1; i < shape->vertex_count; i++) {
        if (sw_v3_dot(shape->vertices[i].inner, local) > sw_v3_dot(best, local)) {
            best = shape->vertices[i].inner;
        }
    }
    return sw_transform_to_world(placed.transform, best);
}

void sw_face_feature(sw_placed placed, uint32_t face, sw_feature *feature)
{
    const sw_face *chosen = &placed.shape->faces[face];
    feature->face = (uint16_t)face;
    feature->count = chosen->count;
    feature->normal = sw_transform_rotate(placed.transform, chosen->normal);
    for (uint32_t i = 0; i < chosen->count; i++) {
        feature->points[i] =
            sw_transform_to_world(placed.transform, placed.shape->vertices[chosen->corners[i]].at);
    }
}

static sw_v3 polyhedron_feature(sw_placed placed, sw_v3 direction, sw_feature *feature)
{
    const sw_convex *shape = placed.shape;
    const sw_vertex *vertex = furthest_vertex(shape, direction);
    /* A vertex that is no face's corner lies on some face all the same. */
    const uint32_t count = vertex->face_count > 0 ? vertex->face_count : shape->face_count;
    double best = -INFINITY;
    uint32_t face = SW_NO_FACE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t offer =
            vertex->face_count > 0 ? shape->vertex_faces[vertex->first_face + i] : i;
        const double facing = sw_v3_dot(shape->faces[offer].normal, direction);
        face = facing > best ? offer : face;
        best = sw_max(facing, best);
    }
    const sw_v3 support = sw_transform_to_world(placed.transform, vertex->at);
    feature->count = 1;
    feature->points[0] = support;
    if (face != SW_NO_FACE) {
        sw_face_feature(placed, face, feature);
    }
    return support;
}

/* A polygon within a cylinder's cap, with a corner at the support point. */
static void cap_feature(sw_placed placed, sw_v3 direction, sw_feature *feature)
{
    static const double cosine = 0.92387953251128674, sine = 0.38268343236508977;
    const sw_convex *shape = placed.shape;
    const sw_v3 outward =
        sw_v3_scale(shape->axis, copysign(1.0, sw_v3_dot(direction, shape->axis)));
    const sw_v3 middle = sw_v3_along(shape->centre, outward, shape->half_length);
    sw_v3 spoke = sw_v3_scale(rim_direction(shape, direction), shape->radius);
    feature->count = CAP_CORNERS;
    feature->normal = sw_transform_rotate(placed.transform, outward);
    for (uint32_t i = 0; i < CAP_CORNERS; i++) {
        feature->points[i] = sw_transform_to_world(placed.transform, sw_v3_add(middle, spoke));
        spoke = sw_v3_along(sw_v3_scale(spoke, cosine), sw_v3_cross(outward, spoke), sine);
    }
}

sw_v3 sw_support_feature(sw_placed placed, sw_v3 direction, sw_feature *feature)
{
    const sw_convex *shape = placed.shape;
    const sw_v3 local = sw_transform_unrotate(placed.transform, direction);
    feature->face = SW_NO_FACE;
    if (shape->kind == SW_CONVEX_POLYHEDRON) {
        return polyhedron_feature(placed, local, feature);
    }
    const double along = sw_v3_dot(local, shape->axis);
    if (shape->kind == SW_CONVEX_CYLINDER && fabs(along) > CAP_COSINE) {
        cap_feature(placed, local, feature);
        return feature->points[0];
    }
    const sw_v3 support = curved_support(shape, local, 0.0);
    const sw_v3 other =
        sw_v3_along(support, shape->axis, -copysign(2.0 * shape->half_length, along));
    feature->count = shape->half_length > 0.0 ? 2 : 1;
    feature->points[0] = sw_transform_to_world(placed.transform, support);
    feature->points[1] = sw_transform_to_world(placed.transform, other);
    return feature->points[0];
}

static sw_v3 flattest_edge(const sw_convex *shape, sw_v3 direction)
{
    const sw_vertex *vertex = furthest_vertex(shape, direction);
    sw_v3 best = {0};
    double least = INFINITY;
    for (uint32_t i = 0; i < vertex->face_count; i++) {
        const sw_face *face = &shape->faces[shape->vertex_faces[vertex->first_face + i]];
        uint32_t corner = 0;
        while (&shape->vertices[face->corners[corner]] != vertex) {
            corner++;
        }
        const sw_v3 next = shape->vertices[face->corners[(corner + 1) % face->count]].at;
        const sw_v3 edge = sw_v3_unit(sw_v3_sub(next, vertex->at));
        const double slope = fabs(sw_v3_dot(edge, direction));
        best = slope < least ? edge : best;
        least = sw_min(slope, least);
    }
    return best;
}

sw_v3 sw_support_edge(sw_placed placed, sw_v3 direction)
{
    const sw_convex *shape = placed.shape;
    const sw_v3 local = sw_transform_unrotate(placed.transform, direction);
    const sw_v3 edge = shape->kind == SW_CONVEX_POLYHEDRON ? flattest_edge(shape, local)
                       : shape->half_length > 0.0          ? shape->axis
                                                           : (sw_v3){0};
    return fabs(sw_v3_dot(edge, local)) < ACROSS_COSINE
               ? sw_transform_rotate(placed.transform, edge)
               : (sw_v3){0};
}
