#include "tests/kernel/geometry/shapes.h"

static void start(sw_random *random, sw_collider_kind kind, test_shape *shape)
{
    shape->collider = (sw_collider){.kind = kind};
    for (int i = 0; i < 3; i++) {
        shape->collider.size[i] = (float)exp(sw_random_between(random, log(0.05), log(2.0)));
    }
    sw_v3_storef(any_point(random, 1.0), shape->collider.at);
    sw_quat_storef(any_rotation(random), shape->collider.rotation);
}

static void finish(sw_random *random, test_shape *shape)
{
    sw_frame model = {.origin = any_point(random, 1.0)};
    model.rotation = any_rotation(random);
    shape->frame = (sw_frame){
        sw_frame_to_world(model, sw_v3_loadf(shape->collider.at)),
        sw_quat_mul(model.rotation, sw_quat_unit(sw_quat_loadf(shape->collider.rotation)))};
    shape->transform = sw_transform_of(model);
    shape->placed = (sw_placed){&shape->convex, &shape->transform};
    REQUIRE(sw_convex_build(&shape->collider, &shape->convex), "memory ran out");
}

void make_prism(sw_random *random, uint32_t sides, test_shape *shape)
{
    start(random, SW_COLLIDER_CONVEX, shape);
    const double radius = shape->collider.size[0], half = shape->collider.size[1];
    const uint32_t middle = 2 * sides;
    for (uint32_t i = 0; i < sides; i++) {
        const double x = radius * cos(SW_TAU * i / sides), z = radius * sin(SW_TAU * i / sides);
        const uint32_t low = 2 * i, next = 2 * ((i + 1) % sides), first = 4 * i;
        const uint32_t triangles[4][3] = {{low, low + 1, next + 1},
                                          {low, next + 1, next},
                                          {middle, low, next},
                                          {middle + 1, next + 1, low + 1}};
        sw_v3_storef((sw_v3){x, -half, z}, shape->vertices[low]);
        sw_v3_storef((sw_v3){x, half, z}, shape->vertices[low + 1]);
        memcpy(shape->triangles + first, triangles, sizeof triangles);
    }
    sw_v3_storef((sw_v3){0.0, -half, 0.0}, shape->vertices[middle]);
    sw_v3_storef((sw_v3){0.0, half, 0.0}, shape->vertices[middle + 1]);
    shape->collider.mesh = (sw_trimesh){shape->vertices, middle + 2, shape->triangles, 4 * sides};
    finish(random, shape);
}

void make_shape(sw_random *random, sw_collider_kind kind, test_shape *shape)
{
    if (kind == SW_COLLIDER_CONVEX) {
        make_prism(random, 3 + sw_random_below(random, 10), shape);
    } else {
        start(random, kind, shape);
        finish(random, shape);
    }
}

double shape_reach(const test_shape *shape, sw_v3 direction)
{
    const sw_v3 d = sw_quat_unrotate(shape->frame.rotation, direction);
    const sw_v3 size = sw_v3_loadf(shape->collider.size);
    double reach = sw_v3_dot(shape->frame.origin, direction), furthest = 0.0;
    switch (shape->collider.kind) {
    case SW_COLLIDER_BOX:
        return reach + size.x * fabs(d.x) + size.y * fabs(d.y) + size.z * fabs(d.z);
    case SW_COLLIDER_SPHERE:
        return reach + size.x;
    case SW_COLLIDER_CAPSULE:
        return reach + size.x + size.y * fabs(d.y);
    case SW_COLLIDER_CYLINDER:
        return reach + size.x * hypot(d.x, d.z) + size.y * fabs(d.y);
    default:
        for (uint32_t i = 0; i < shape->collider.mesh.vertex_count; i++) {
            furthest = fmax(furthest, sw_v3_dot(sw_v3_loadf(shape->vertices[i]), d));
        }
        return reach + furthest;
    }
}

static double prism_level(sw_v3 p, sw_v3 size, uint32_t sides)
{
    double level = fabs(p.y) - size.y;
    for (uint32_t i = 0; i < sides; i++) {
        const double angle = SW_TAU * (i + 0.5) / sides;
        level = fmax(level, p.x * cos(angle) + p.z * sin(angle) - size.x * cos(SW_PI / sides));
    }
    return level;
}

double shape_level(const test_shape *shape, sw_v3 point)
{
    const sw_v3 p = sw_frame_to_local(shape->frame, point);
    const sw_v3 size = sw_v3_loadf(shape->collider.size);
    switch (shape->collider.kind) {
    case SW_COLLIDER_BOX:
        return fmax(fabs(p.x) - size.x, fmax(fabs(p.y) - size.y, fabs(p.z) - size.z));
    case SW_COLLIDER_SPHERE:
        return sw_v3_length(p) - size.x;
    case SW_COLLIDER_CAPSULE:
        return hypot(hypot(p.x, p.z), fmax(fabs(p.y) - size.y, 0.0)) - size.x;
    case SW_COLLIDER_CYLINDER:
        return fmax(hypot(p.x, p.z) - size.x, fabs(p.y) - size.y);
    default:
        return prism_level(p, size, shape->collider.mesh.triangle_count / 4);
    }
}
