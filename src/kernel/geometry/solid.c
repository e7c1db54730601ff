#include "kernel/geometry/solid.h"

sw_solid sw_solid_of_collider(const sw_collider *collider)
{
    const sw_frame frame = {sw_v3_loadf(collider->at), sw_quat_loadf(collider->rotation)};
    const sw_v3 size = sw_v3_loadf(collider->size);
    sw_solid solid = {SW_CORE_BOX, sw_transform_of(frame), .half = size};
    if (collider->kind == SW_COLLIDER_SPHERE || collider->kind == SW_COLLIDER_CAPSULE) {
        solid.half = (sw_v3){0.0, collider->kind == SW_COLLIDER_CAPSULE ? size.y : 0.0, 0.0};
        solid.radius = size.x;
    } else if (collider->kind == SW_COLLIDER_CYLINDER) {
        solid.kind = SW_CORE_CYLINDER;
    } else if (collider->kind == SW_COLLIDER_CONVEX) {
        solid.kind = SW_CORE_HULL;
        solid.hull = &collider->mesh;
    }
    return solid;
}

static sw_v3 further(sw_v3 a, sw_v3 b, sw_v3 direction)
{
    return sw_v3_dot(sw_v3_sub(b, a), direction) > 0.0 ? b : a;
}

sw_v3 sw_solid_support(const sw_solid *solid, sw_v3 direction)
{
    if (solid->kind == SW_CORE_TRIANGLE) {
        return further(further(solid->corners[0], solid->corners[1], direction), solid->corners[2],
                       direction);
    }
    const sw_v3 local = sw_transform_unrotate(&solid->transform, direction);
    const sw_v3 half = solid->half;
    sw_v3 point = {copysign(half.x, local.x), copysign(half.y, local.y), copysign(half.z, local.z)};
    if (solid->kind == SW_CORE_CYLINDER) {
        const sw_v3 rim = sw_v3_scale(sw_v3_unit((sw_v3){local.x, 0.0, local.z}), half.x);
        point = (sw_v3){rim.x, point.y, rim.z};
    } else if (solid->kind == SW_CORE_HULL) {
        for (uint32_t i = 0; i < solid->hull->vertex_count; i++) {
            const sw_v3 vertex = sw_v3_loadf(solid->hull->vertices[i]);
            point = i == 0 ? vertex : further(point, vertex, local);
        }
    }
    return sw_transform_to_world(&solid->transform, point);
}
