/* An upright capsule against one surface. */
#include "kernel/person/surfaces.h"

#include "kernel/geometry/manifold.h"

#define TINY 1.0e-9 /* metres */

/* Whether a point lies over or under a triangle, along its normal. */
static inline bool is_over(const sw_surface *triangle, sw_v3 point)
{
    for (int i = 0; i < 3; i++) {
        const sw_v3 edge = sw_v3_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
        const sw_v3 across = sw_v3_cross(edge, sw_v3_sub(point, triangle->corners[i]));
        if (sw_v3_dot(across, triangle->normal) < 0.0) {
            return false;
        }
    }
    return true;
}

/* Keeps the gap to a segment if it is the least so far. `fallback` is the normal if they cross. */
static void offer_segment(const sw_v3 axis[2], sw_v3 from, sw_v3 to, double radii, sw_v3 fallback,
                          sw_gap *least)
{
    const double top = sw_max(from.y, to.y), most = radii + least->gap;
    if (most <= 0.0 || axis[0].y - top >= most) {
        return;
    }
    sw_v3 nearest[2] = {axis[0]};
    if (top <= axis[0].y) { /* as most are, and then only the foot can be nearest */
        const sw_v3 along = sw_v3_sub(to, from);
        const double share = sw_v3_dot(sw_v3_sub(axis[0], from), along) /
                             sw_max(sw_v3_dot(along, along), TINY * TINY);
        nearest[1] = sw_v3_along(from, along, sw_clamp(share, 0.0, 1.0));
    } else {
        sw_segments_nearest(axis, (const sw_v3[]){from, to}, nearest);
    }
    const sw_v3 apart = sw_v3_sub(nearest[0], nearest[1]);
    if (sw_v3_dot(apart, apart) < most * most) {
        const double distance = sw_v3_length(apart);
        *least =
            (sw_gap){distance - radii,
                     distance > TINY ? sw_v3_scale(apart, 1.0 / distance) : fallback, nearest[1]};
    }
}

static bool triangle_gap(const sw_surface *triangle, const sw_v3 axis[2], double radius,
                         sw_gap *found)
{
    const double within = found->gap;
    double heights[2] = {sw_v3_dot(sw_v3_sub(axis[0], triangle->corners[0]), triangle->normal),
                         sw_v3_dot(sw_v3_sub(axis[1], triangle->corners[0]), triangle->normal)};
    const double side = heights[0] + heights[1] < 0.0 ? -1.0 : 1.0;
    const sw_v3 normal = sw_v3_scale(triangle->normal, side);
    heights[0] *= side;
    heights[1] *= side;
    const int end = heights[1] < heights[0];
    if (heights[end] - radius >= within) {
        return false;
    }
    const bool crosses = heights[end] < 0.0;
    const sw_v3 point = crosses
                            ? sw_v3_lerp(axis[0], axis[1], heights[0] / (heights[0] - heights[1]))
                            : sw_v3_along(axis[end], normal, -heights[end]);
    if (is_over(triangle, point)) {
        *found = (sw_gap){heights[end] - radius, normal, point};
        return true;
    }
    for (int i = 0; i < 3; i++) {
        offer_segment(axis, triangle->corners[i], triangle->corners[(i + 1) % 3], radius, normal,
                      found);
    }
    if (crosses && is_over(triangle, axis[end]) && -heights[end] - radius < found->gap) {
        *found = (sw_gap){-heights[end] - radius, sw_v3_negate(normal),
                          sw_v3_along(axis[end], normal, -heights[end])};
    }
    if (crosses && is_over(triangle, axis[!end]) && heights[!end] - radius < found->gap) {
        *found = (sw_gap){heights[!end] - radius, normal,
                          sw_v3_along(axis[!end], normal, -heights[!end])};
    }
    return found->gap < within;
}

/* Whether the surface is further than that from the capsule's axis along x or z. */
static inline bool is_aside(const sw_surface *surface, sw_v3 foot, double distance)
{
    const sw_v3 *c = surface->corners;
    return sw_min(sw_min(c[0].x, c[1].x), c[2].x) > foot.x + distance ||
           sw_max(sw_max(c[0].x, c[1].x), c[2].x) < foot.x - distance ||
           sw_min(sw_min(c[0].z, c[1].z), c[2].z) > foot.z + distance ||
           sw_max(sw_max(c[0].z, c[1].z), c[2].z) < foot.z - distance;
}

bool sw_surface_gap(const sw_surface *surface, sw_upright capsule, double within, sw_gap *found)
{
    if (is_aside(surface, capsule.foot, sw_max(capsule.radius + surface->radius + within, 0.0))) {
        return false;
    }
    const sw_v3 axis[2] = {capsule.foot,
                           {capsule.foot.x, capsule.foot.y + capsule.length, capsule.foot.z}};
    found->gap = within;
    if (surface->radius == 0.0) {
        return triangle_gap(surface, axis, capsule.radius, found);
    }
    offer_segment(axis, surface->corners[0], surface->corners[1], capsule.radius + surface->radius,
                  surface->normal, found);
    if (found->gap >= within) {
        return false;
    }
    found->point = sw_v3_along(found->point, found->normal, surface->radius);
    return true;
}

/* Keeps where a ball of that radius rests on a segment, if that is the highest so far. */
static bool rest_on_segment(sw_v3 from, sw_v3 to, sw_v3 foot, double radius, sw_rest *highest)
{
    const sw_v3 along = sw_v3_sub(to, from);
    const double square_run = along.x * along.x + along.z * along.z;
    const double across = (foot.x - from.x) * along.z - (foot.z - from.z) * along.x;
    if (sw_max(from.y, to.y) + radius < highest->y ||
        across * across > radius * radius * square_run) {
        return false;
    }
    const double run = sqrt(square_run);
    double share = along.y > 0.0;
    if (run > TINY) {
        const double x = foot.x - from.x, z = foot.z - from.z;
        const double slice = sw_max(radius * radius - across * across / square_run, 0.0);
        const double uphill = sqrt(slice) * along.y / sw_v3_length(along);
        share = sw_clamp(((x * along.x + z * along.z) / run + uphill) / run, 0.0, 1.0);
    }
    const sw_v3 point = sw_v3_along(from, along, share);
    const double x = foot.x - point.x, z = foot.z - point.z;
    const double square = radius * radius - x * x - z * z;
    if (square <= 0.0 || point.y + sqrt(square) < highest->y) {
        return false;
    }
    *highest = (sw_rest){point.y + sqrt(square),
                         sw_v3_scale((sw_v3){x, sqrt(square), z}, 1.0 / radius), point, false};
    return true;
}

bool sw_surface_rest(const sw_surface *surface, sw_upright capsule, double lowest, sw_rest *found)
{
    const sw_v3 *corners = surface->corners, foot = capsule.foot;
    const double radius = capsule.radius + surface->radius;
    if (is_aside(surface, foot, radius)) {
        return false;
    }
    found->y = lowest;
    if (surface->radius > 0.0) {
        if (!rest_on_segment(corners[0], corners[1], foot, radius, found)) {
            return false;
        }
        found->point = sw_v3_along(found->point, found->normal, surface->radius);
        return true;
    }
    const sw_v3 up = surface->normal.y < 0.0 ? sw_v3_negate(surface->normal) : surface->normal;
    if (up.y > 1.0e-6) {
        const double y =
            corners[0].y +
            (radius - up.x * (foot.x - corners[0].x) - up.z * (foot.z - corners[0].z)) / up.y;
        const sw_v3 point = sw_v3_along((sw_v3){foot.x, y, foot.z}, up, -radius);
        if (y < lowest) {
            return false;
        }
        if (is_over(surface, point)) {
            *found = (sw_rest){y, up, point, true};
            return true;
        }
    }
    bool rests = false;
    for (int i = 0; i < 3; i++) {
        rests |= rest_on_segment(corners[i], corners[(i + 1) % 3], foot, radius, found);
    }
    /* Right on a seam, it lies on the face all the same. */
    found->on_face = rests && sw_v3_dot(found->normal, up) > 0.999;
    return rests;
}
