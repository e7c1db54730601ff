/* A shape that slides over a surface must not catch on the edges between its triangles. So a
 * triangle pushes along its own normal, on what lies over it, unless the shape is nearest to an
 * edge or corner that truly stands out of the surface. */
#include "kernel/geometry/triangle.h"

#define FLAT_SINE 1.0e-3 /* an edge at which the surface falls away by less is flat */
#define CONE_SINE 0.02   /* by which an axis may lean over a neighbour and still be the edge's */
#define FACE_PREFERENCE 2.0e-4 /* metres by which an edge's axis must beat the face's */
#define AGREEMENT 5.0e-4       /* metres within which two measures of a gap agree */
#define DOUBTFUL_DEPTH 0.01    /* metres by which a face may overstate an overlap unquestioned */
#define SAME_PLACE 0.1         /* metres: twice as deep as a corner can sink unseen */

void sw_triangles_begin(sw_surface_query *query)
{
    static const sw_v3 axes[3] = {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
    double low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = sw_v3_dot(sw_support_point(query->placed, sw_v3_negate(axes[i])), axes[i]);
        high[i] = sw_v3_dot(sw_support_point(query->placed, axes[i]), axes[i]);
    }
    query->min = sw_v3_load(low);
    query->max = sw_v3_load(high);
    query->centre = sw_placed_centre(query->placed);
    query->edge_contact_count = query->doubtful_face_count = 0;
}

static void note_distance(sw_surface_query *query, double distance)
{
    query->clearance = sw_min(query->clearance, distance);
}

/* The triangle as a face that looks along `normal`. */
static void face_of(const sw_triangle *triangle, sw_v3 normal, bool flipped, sw_feature *face)
{
    face->count = 3;
    face->normal = normal;
    face->points[0] = triangle->corners[0];
    face->points[1] = triangle->corners[flipped ? 2 : 1];
    face->points[2] = triangle->corners[flipped ? 1 : 2];
}

static bool is_ridge(const sw_triangle *triangle, int edge, sw_v3 normal)
{
    const sw_v3 wing = sw_v3_sub(triangle->wings[edge], triangle->corners[edge]);
    const double drop = -sw_v3_dot(wing, normal);
    return !triangle->has_wing[edge] ||
           (drop > 0.0 && drop * drop > FLAT_SINE * FLAT_SINE * sw_v3_dot(wing, wing));
}

static bool has_ridge(const sw_triangle *triangle, sw_v3 normal)
{
    return is_ridge(triangle, 0, normal) || is_ridge(triangle, 1, normal) ||
           is_ridge(triangle, 2, normal);
}

/* Whether a neighbour at that point of the triangle's rim rises in front of it along the axis. */
static bool is_hidden(const sw_triangle *triangle, sw_v3 point, sw_v3 axis)
{
    for (int i = 0; i < 3; i++) {
        const sw_v3 along =
            sw_v3_unit(sw_v3_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]));
        const sw_v3 off = sw_v3_cross(sw_v3_sub(point, triangle->corners[i]), along);
        const sw_v3 wing = sw_v3_sub(triangle->wings[i], point);
        if (triangle->has_wing[i] && sw_v3_dot(off, off) < 1.0e-12 &&
            sw_v3_dot(wing, axis) > CONE_SINE * sw_v3_length(sw_v3_cross(wing, along))) {
            return true;
        }
    }
    return false;
}

static double separation_along(sw_placed placed, const sw_v3 *corners, sw_v3 axis)
{
    const sw_v3 lowest = sw_support_point(placed, sw_v3_negate(axis));
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        least = sw_min(least, sw_v3_dot(sw_v3_sub(lowest, corners[i]), axis));
    }
    return least;
}

static void defer(sw_surface_query *query, const sw_manifold *manifold)
{
    uint32_t at = query->edge_contact_count;
    query->edge_contact_count += at < SW_MAX_EDGE_CONTACTS;
    for (; at > 0 && manifold->points[0].gap < query->edge_contacts[at - 1].points[0].gap; at--) {
        if (at < SW_MAX_EDGE_CONTACTS) {
            query->edge_contacts[at] = query->edge_contacts[at - 1];
        }
    }
    if (at < SW_MAX_EDGE_CONTACTS) {
        query->edge_contacts[at] = *manifold;
    }
}

typedef struct rim_axis {
    sw_v3 normal, point;
    double separation;
} rim_axis;

/* For a shape sunk past its inset: the face of its own that it would leave by soonest. */
static rim_axis shallowest_face(sw_placed placed, const sw_triangle *triangle)
{
    rim_axis best = {.separation = -INFINITY};
    for (uint32_t i = 0; i < placed.shape->face_count; i++) {
        const sw_face *face = &placed.shape->faces[i];
        const sw_v3 outward = sw_transform_rotate(placed.transform, face->normal);
        rim_axis offer = {sw_v3_negate(outward), triangle->corners[0], INFINITY};
        for (int j = 0; j < 3; j++) {
            const sw_v3 corner = sw_v3_sub(triangle->corners[j], placed.transform->origin);
            const double height = sw_v3_dot(corner, outward) - face->offset;
            offer.point = height < offer.separation ? triangle->corners[j] : offer.point;
            offer.separation = sw_min(offer.separation, height);
        }
        best = offer.separation > best.separation ? offer : best;
    }
    return best;
}

static rim_axis find_rim_axis(sw_placed placed, const sw_triangle *triangle)
{
    rim_axis found;
    if (sw_gjk_triangle(placed, triangle->corners, &found.normal, &found.point)) {
        found.separation = separation_along(placed, triangle->corners, found.normal);
        return found;
    }
    const rim_axis face = shallowest_face(placed, triangle);
    if (!sw_gjk_sunk_triangle(placed, triangle->corners, &found.normal, &found.point)) {
        return face;
    }
    found.separation = separation_along(placed, triangle->corners, found.normal);
    return found.separation > face.separation + FACE_PREFERENCE ? found : face;
}

/* Finds a ridge that the shape lies beyond but for a seam's depth, as a crate on a deck lies beyond
 * the top of a bulkhead under it. The axis is in the triangle's plane. */
static bool grazes(sw_placed placed, const sw_triangle *triangle, sw_v3 front, sw_v3 normal,
                   rim_axis *found)
{
    for (int i = 0; i < 3; i++) {
        if (is_ridge(triangle, i, normal)) {
            const sw_v3 edge = sw_v3_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
            found->normal = sw_v3_unit(sw_v3_cross(edge, front));
            found->separation = separation_along(placed, triangle->corners, found->normal);
            if (found->separation > -SW_SEAM_DEPTH) {
                return true;
            }
        }
    }
    return false;
}

static void touch_rim(sw_surface_query *query, const sw_triangle *triangle, sw_v3 front,
                      const rim_axis *rim)
{
    const bool flipped = sw_v3_dot(front, rim->normal) < 0.0;
    sw_feature own, face;
    sw_manifold manifold;
    sw_support_feature(query->placed, sw_v3_negate(rim->normal), &own);
    face_of(triangle, flipped ? sw_v3_negate(front) : front, flipped, &face);
    if (sw_manifold_clip(&own, &face, rim->normal, query->reach, &manifold) >
        rim->separation + AGREEMENT) {
        sw_manifold_add(&manifold,
                        (sw_contact_point){sw_v3_along(rim->point, rim->normal, rim->separation),
                                           rim->separation});
    }
    if (manifold.count > 0) {
        defer(query, &manifold);
    }
}

/* A plank that lies across the top of a wall reaches far behind the wall's plane. A triangle that
 * it barely meets must not push it all that way, if a neighbour's edge turns out to bear it. */
static void touch_face(sw_surface_query *query, const sw_triangle *triangle,
                       const sw_manifold *manifold, sw_contact_point overlap)
{
    if (manifold->count == 0 || manifold->points[0].gap > overlap.gap - DOUBTFUL_DEPTH ||
        query->doubtful_face_count == SW_MAX_DOUBTFUL_FACES) {
        sw_manifold_set_add(query->manifolds, manifold);
        return;
    }
    const sw_v3 *corners = triangle->corners;
    query->doubtful_faces[query->doubtful_face_count++] =
        (sw_doubtful_face){{corners[0], corners[1], corners[2]}, overlap, *manifold};
}

void sw_triangles_add(sw_surface_query *query, const sw_triangle *triangle)
{
    const sw_v3 *corners = triangle->corners;
    const sw_v3 front = sw_v3_unit(sw_triangle_cross(corners));
    const bool behind = sw_v3_dot(sw_v3_sub(query->centre, corners[0]), front) < 0.0;
    const bool flipped = behind && !triangle->one_sided;
    const sw_v3 normal = flipped ? sw_v3_negate(front) : front;
    sw_feature own, face;
    const sw_v3 lowest = sw_support_feature(query->placed, sw_v3_negate(normal), &own);
    const double height = sw_v3_dot(sw_v3_sub(lowest, corners[0]), normal);
    if (height > query->reach) {
        note_distance(query, height);
        return;
    }
    sw_manifold manifold;
    face_of(triangle, normal, flipped, &face);
    const double gap = sw_manifold_clip(&own, &face, normal, query->reach, &manifold);
    const bool in_front = flipped || !behind;
    const bool glides = height + sw_min(sw_v3_dot(normal, query->travel), 0.0) >= -SW_SEAM_DEPTH &&
                        (gap <= height + SW_SEAM_DEPTH || own.count < 3);
    rim_axis past = {0};
    const bool grazing =
        manifold.count > 0 && grazes(query->placed, triangle, front, normal, &past);
    if (in_front && !grazing && height >= -0.5 * query->placed.shape->thickness &&
        (gap <= height + FACE_PREFERENCE || glides || !has_ridge(triangle, normal))) {
        note_distance(query, height);
        sw_manifold_set_add(query->manifolds, &manifold);
        return;
    }
    rim_axis rim = find_rim_axis(query->placed, triangle);
    if (grazing && past.separation > rim.separation) {
        rim = (rim_axis){past.normal, rim.point, past.separation};
    }
    const double separation = sw_max(rim.separation, height);
    note_distance(query, separation);
    if (separation > query->reach) {
        return;
    }
    if (rim.separation > height + FACE_PREFERENCE && !is_hidden(triangle, rim.point, rim.normal) &&
        (!triangle->one_sided || rim.normal.y > 0.0)) {
        touch_rim(query, triangle, front, &rim);
    } else if (in_front && grazing) {
        if (rim.separation <= height + FACE_PREFERENCE) {
            defer(query, &manifold);
        }
    } else if (in_front && (separation < 0.0 || gap >= separation - SW_SEAM_DEPTH)) {
        touch_face(query, triangle, &manifold, (sw_contact_point){rim.point, separation});
    }
}

/* Whether a manifold keeps the whole shape in front of a plane that has this contact behind it. */
static bool is_shielded(const sw_surface_query *query, const sw_manifold *contact)
{
    const sw_manifold_set *set = query->manifolds;
    for (const sw_manifold_group *group = set->groups; group < set->groups + set->count; group++) {
        if (group->gap > contact->points[0].gap + FACE_PREFERENCE ||
            sw_v3_dot(group->normal, contact->normal) > 0.999) {
            continue;
        }
        const sw_v3 lowest = sw_support_point(query->placed, sw_v3_negate(group->normal));
        bool behind = true;
        for (uint32_t i = 0; i < contact->count; i++) {
            const sw_contact_point *point = &contact->points[i];
            const sw_v3 on_surface = sw_v3_along(point->at, contact->normal, -point->gap);
            behind &=
                sw_v3_dot(sw_v3_sub(lowest, on_surface), group->normal) >= group->gap - AGREEMENT;
        }
        if (behind) {
            return true;
        }
    }
    return false;
}

/* Whether a far shallower contact with an edge stands for this triangle too: it takes the shape off
 * that as well, or it is at the corner by which the two overlap. */
static bool is_overruled(const sw_surface_query *query, const sw_doubtful_face *face)
{
    for (uint32_t i = 0; i < query->edge_contact_count; i++) {
        const sw_manifold *edge = &query->edge_contacts[i];
        const sw_contact_point *point = &edge->points[0];
        if (point->gap > face->manifold.points[0].gap + DOUBTFUL_DEPTH &&
            (separation_along(query->placed, face->corners, edge->normal) >
                 point->gap - SW_SEAM_DEPTH ||
             (face->overlap.gap > -SAME_PLACE &&
              sw_v3_distance(face->overlap.at, point->at) < SAME_PLACE))) {
            return true;
        }
    }
    return false;
}

void sw_triangles_end(sw_surface_query *query)
{
    for (uint32_t i = 0; i < query->doubtful_face_count; i++) {
        if (!is_overruled(query, &query->doubtful_faces[i])) {
            sw_manifold_set_add(query->manifolds, &query->doubtful_faces[i].manifold);
        }
    }
    for (uint32_t i = 0; i < query->edge_contact_count; i++) {
        if (!is_shielded(query, &query->edge_contacts[i])) {
            sw_manifold_set_add(query->manifolds, &query->edge_contacts[i]);
        }
    }
}
