#include "kernel/geometry/manifold.h"

#include <string.h>

#include "kernel/error.h"

#define STEEPEST_FACE 0.2  /* the cosine past which a face is edge on to the normal */
#define PARALLEL_SINE 0.05 /* segments that cross at less than this lie along each other */
#define SAME_NORMAL 0.999  /* cosines within which manifolds merge: always, */
#define SIMILAR_NORMAL 0.9 /* and when the set is full */
#define SAME_POINT 1.0e-4  /* metres */
#define DEPTH_SCALE 0.002  /* a point this far from touching counts half */
enum { MOST_CLIPPED = 2 * SW_MAX_FACE_CORNERS };

/* Moves the best of points[first..count) by `scores` to `first`. False if it is worthless. */
static bool promote(sw_contact_point *points, const double *scores, uint32_t first, uint32_t count)
{
    uint32_t best = first;
    for (uint32_t i = first + 1; i < count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    const sw_contact_point chosen = points[best];
    points[best] = points[first];
    points[first] = chosen;
    return scores[best] > 0.0;
}

/* How far outside the chosen points' outline a point lies, times that side's length; the square of
 * its distance if there is only one. */
static double spread(const sw_contact_point *chosen, uint32_t count, sw_v3 normal, sw_v3 point)
{
    const sw_v3 offset = sw_v3_sub(point, chosen[0].at);
    if (count == 1) {
        return sw_v3_dot(offset, offset) - SAME_POINT * SAME_POINT;
    }
    const sw_v3 base = sw_v3_sub(chosen[1].at, chosen[0].at);
    const double least = SAME_POINT * sw_v3_length(base);
    if (count == 2) {
        return fabs(sw_v3_dot(sw_v3_cross(base, offset), normal)) - least;
    }
    const double winding =
        copysign(1.0, sw_v3_dot(sw_v3_cross(base, sw_v3_sub(chosen[2].at, chosen[0].at)), normal));
    double most = 0.0;
    for (uint32_t i = 0; i < 3; i++) {
        const sw_v3 side = sw_v3_sub(chosen[(i + 1) % 3].at, chosen[i].at);
        const sw_v3 out = sw_v3_cross(sw_v3_sub(point, chosen[i].at), side);
        most = sw_max(most, winding * sw_v3_dot(out, normal));
    }
    return most - least;
}

/* Puts the deepest point first, and then those that are both deep and far from the ones before.
 * All that overlap count as equally deep, since it is their outline that holds a body up: a disc
 * that stood only on the lowest part of its rim would rock its way in. Gives how many are worth
 * keeping. */
static uint32_t reduce(sw_contact_point *points, uint32_t count, sw_v3 normal)
{
    double scores[MOST_CLIPPED];
    if (count == 0) {
        return 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        scores[i] = -points[i].gap;
    }
    promote(points, scores, 0, count);
    if (count <= SW_MANIFOLD_POINTS) {
        return count;
    }
    const double touching = sw_max(points[0].gap, 0.0);
    uint32_t kept = 1;
    for (; kept < SW_MANIFOLD_POINTS; kept++) {
        for (uint32_t i = kept; i < count; i++) {
            const double shallow = 1.0 + sw_max(points[i].gap - touching, 0.0) / DEPTH_SCALE;
            scores[i] = spread(points, kept, normal, points[i].at) / (shallow * shallow);
        }
        if (!promote(points, scores, kept, count)) {
            break;
        }
    }
    return kept;
}

static void keep(sw_contact_point *points, uint32_t count, sw_v3 normal, sw_manifold *manifold)
{
    manifold->normal = normal;
    manifold->count = reduce(points, count, normal);
    memcpy(manifold->points, points, sizeof manifold->points);
}

void sw_manifold_add(sw_manifold *manifold, sw_contact_point point)
{
    sw_contact_point points[SW_MANIFOLD_POINTS + 1];
    memcpy(points, manifold->points, manifold->count * sizeof point);
    points[manifold->count] = point;
    keep(points, manifold->count + 1, manifold->normal, manifold);
}

/* One step of Sutherland and Hodgman (1974): keeps what lies behind a plane. Which side a corner is
 * on cannot be foreseen, so nothing branches on it. */
static inline uint32_t clip_by_plane(const sw_v3 *restrict from, uint32_t count, sw_v3 origin,
                                     sw_v3 outward, sw_v3 *restrict to)
{
    const double offset = sw_v3_dot(origin, outward);
    uint32_t kept = 0;
    uint32_t last = count - 1;
    double before = sw_v3_dot(from[last], outward) - offset;
    for (uint32_t i = 0; i < count && kept + 2 <= MOST_CLIPPED; last = i++) {
        const double now = sw_v3_dot(from[i], outward) - offset;
        to[kept] = sw_v3_lerp(from[last], from[i], before / (before - now));
        kept += (uint32_t)(((before <= 0.0) != (now <= 0.0)) & ((count > 2) | (i == 1)));
        to[kept] = from[i];
        kept += now <= 0.0;
        before = now;
    }
    return kept;
}

/* Clips `incident` to the prism that `face` sweeps along `outward`, which points away from it. */
static uint32_t clip_to_face(const sw_feature *face, const sw_feature *incident, sw_v3 outward,
                             bool on_face, sw_contact_point *points)
{
    sw_v3 buffers[2][MOST_CLIPPED];
    const sw_v3 *polygon = incident->points;
    uint32_t count = incident->count;
    for (uint32_t i = 0, last = face->count - 1; i < face->count && count > 0; last = i++) {
        const sw_v3 side = sw_v3_cross(sw_v3_sub(face->points[i], face->points[last]), outward);
        count = clip_by_plane(polygon, count, face->points[i], side, buffers[i % 2]);
        polygon = buffers[i % 2];
    }
    const sw_v3 rise = sw_v3_scale(face->normal, 1.0 / sw_v3_dot(face->normal, outward));
    for (uint32_t i = 0; i < count; i++) {
        const double gap = sw_v3_dot(sw_v3_sub(polygon[i], face->points[0]), rise);
        points[i] =
            (sw_contact_point){on_face ? sw_v3_along(polygon[i], outward, -gap) : polygon[i], gap};
    }
    return count;
}

/* The share of a segment's length at which it is nearest a point. */
static double share_nearest(const sw_v3 *segment, sw_v3 point)
{
    const sw_v3 along = sw_v3_sub(segment[1], segment[0]);
    const double square = sw_v3_dot(along, along);
    return square > 0.0 ? sw_clamp(sw_v3_dot(sw_v3_sub(point, segment[0]), along) / square, 0, 1)
                        : 0.0;
}

static sw_v3 nearest_on(const sw_v3 *segment, sw_v3 point)
{
    return sw_v3_lerp(segment[0], segment[1], share_nearest(segment, point));
}

void sw_segments_nearest(const sw_v3 first[2], const sw_v3 second[2], sw_v3 nearest[2])
{
    const sw_v3 along = sw_v3_sub(first[1], first[0]);
    const sw_v3 other = sw_v3_sub(second[1], second[0]);
    const sw_v3 across = sw_v3_cross(other, sw_v3_cross(along, other));
    const double rate = sw_v3_dot(along, across);
    const double share =
        rate > 1.0e-24 ? sw_v3_dot(sw_v3_sub(second[0], first[0]), across) / rate : 0.0;
    nearest[1] = nearest_on(second, sw_v3_along(first[0], along, sw_clamp(share, 0.0, 1.0)));
    nearest[0] = nearest_on(first, nearest[1]);
    nearest[1] = nearest_on(second, nearest[0]);
}

/* Segments that lie along each other touch at both ends of their overlap. */
static uint32_t clip_segments(const sw_feature *first, const sw_feature *second, sw_v3 normal,
                              sw_contact_point *points)
{
    if (first->count != 2 || second->count != 2) {
        return 0;
    }
    const sw_v3 *a = first->points, *b = second->points;
    const sw_v3 along = sw_v3_unit(sw_v3_sub(b[1], b[0]));
    if (sw_v3_length(sw_v3_cross(sw_v3_unit(sw_v3_sub(a[1], a[0])), along)) > PARALLEL_SINE ||
        fabs(sw_v3_dot(along, normal)) > STEEPEST_FACE) {
        return 0;
    }
    sw_v3 clipped[2][MOST_CLIPPED];
    uint32_t count = clip_by_plane(a, 2, b[1], along, clipped[0]);
    count = count > 0 ? clip_by_plane(clipped[0], count, b[0], sw_v3_negate(along), clipped[1]) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const sw_v3 at = clipped[1][i];
        points[i] = (sw_contact_point){at, sw_v3_dot(sw_v3_sub(at, nearest_on(b, at)), normal)};
    }
    return count;
}

double sw_manifold_clip(const sw_feature *first, const sw_feature *second, sw_v3 normal,
                        double reach, sw_manifold *manifold)
{
    const double facing[2] = {first->count > 2 ? -sw_v3_dot(first->normal, normal) : 0.0,
                              second->count > 2 ? sw_v3_dot(second->normal, normal) : 0.0};
    sw_contact_point points[MOST_CLIPPED];
    uint32_t count;
    if (sw_max(facing[0], facing[1]) < STEEPEST_FACE) {
        count = clip_segments(first, second, normal, points);
    } else if (facing[1] >= facing[0]) {
        count = clip_to_face(second, first, normal, false, points);
    } else {
        count = clip_to_face(first, second, sw_v3_negate(normal), true, points);
    }
    double least = INFINITY;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        least = sw_min(least, points[i].gap);
        points[kept] = points[i];
        kept += points[i].gap <= reach;
    }
    keep(points, kept, normal, manifold);
    return least;
}

/* The group that a manifold joins, or NULL. */
static sw_manifold_group *group_for(sw_manifold_set *set, const sw_manifold *manifold)
{
    sw_manifold_group *nearest = NULL, *shallowest = set->groups;
    double best = set->count < SW_MAX_MANIFOLDS ? SAME_NORMAL : SIMILAR_NORMAL;
    for (sw_manifold_group *group = set->groups; group < set->groups + set->count; group++) {
        const double cosine = sw_v3_dot(group->normal, manifold->normal);
        nearest = cosine > best ? group : nearest;
        best = sw_max(cosine, best);
        shallowest = group->gap > shallowest->gap ? group : shallowest;
    }
    if (nearest) {
        return nearest;
    }
    if (set->count < SW_MAX_MANIFOLDS) {
        shallowest = &set->groups[set->count++];
    } else if (set->cut++, shallowest->gap <= manifold->points[0].gap) {
        return NULL;
    }
    shallowest->count = 0;
    shallowest->gap = INFINITY;
    return shallowest;
}

void sw_manifold_set_add(sw_manifold_set *set, const sw_manifold *manifold)
{
    sw_manifold_group *group = manifold->count > 0 ? group_for(set, manifold) : NULL;
    if (!group) {
        return;
    }
    if (group->count + SW_MANIFOLD_POINTS > SW_COUNT(group->points)) {
        group->count = reduce(group->points, group->count, group->normal);
    }
    if (group->count == 0 || manifold->points[0].gap < group->gap) {
        group->gap = manifold->points[0].gap;
        group->normal = manifold->normal;
    }
    memcpy(group->points + group->count, manifold->points, sizeof manifold->points);
    group->merged = group->count > 0;
    group->count += manifold->count;
}

const sw_manifold_group *sw_manifold_set_reduce(sw_manifold_set *set, uint32_t index)
{
    sw_manifold_group *group = &set->groups[index];
    if (group->merged) {
        group->count = reduce(group->points, group->count, group->normal);
        group->merged = false;
    }
    return group;
}
