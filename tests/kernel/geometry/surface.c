/* Convex shapes against a mesh's triangles. */
#include "kernel/geometry/surface.h"

#include "kernel/error.h"
#include "kernel/geometry/narrow_phase.h"
#include "tests/kernel/geometry/shapes.h"

enum { PANELS = 8 };

/* In the plane x = 0, of square panels of 2 m, with its top along the z axis. */
static sw_collision_mesh *build_wall(void)
{
    float vertices[2 * PANELS + 2][3] = {0};
    uint32_t triangles[2 * PANELS][3];
    for (uint32_t i = 0; i < 2 * PANELS + 2; i++) {
        vertices[i][1] = i % 2 ? -2.0F : 0.0F;
        vertices[i][2] = (float)(i - i % 2) - PANELS;
    }
    for (uint32_t i = 0; i < 2 * PANELS; i++) {
        memcpy(triangles[i], (uint32_t[]){i, i + 1, i + 2}, sizeof triangles[i]);
    }
    sw_collision_mesh *mesh;
    const sw_trimesh source = {vertices, 2 * PANELS + 2, triangles, 2 * PANELS};
    ASSERT_OK(sw_collision_mesh_create(&source, 1, &mesh, &error));
    return mesh;
}

/* Lays the shape across the wall's top on one of its long edges, or on its side, and sinks it by
 * `depth`, near the seam between two panels. False if it would stand too steeply. */
static bool lay_across(sw_random *random, test_shape *shape, double depth)
{
    const sw_v3 along = sw_quat_rotate(shape->frame.rotation, (sw_v3){0.0, 1.0, 0.0});
    const sw_v3 up = sw_v3_unit((sw_v3){-along.y * along.x, along.x * along.x, 0.0});
    const sw_v3 end = sw_support_point(shape->placed, sw_v3_unit(sw_v3_along(along, up, -1.0e4)));
    const double back = sw_random_between(random, 0.5, 1.5) * shape->collider.size[1];
    const sw_v3 target =
        sw_v3_along((sw_v3){.z = sw_random_between(random, -0.05, 0.05)}, up, -depth);
    shape->transform.origin =
        sw_v3_add(shape->transform.origin, sw_v3_sub(target, sw_v3_along(end, along, -back)));
    return fabs(along.x) > 0.3;
}

static const sw_collider_kind kinds[] = {SW_COLLIDER_BOX, SW_COLLIDER_CAPSULE, SW_COLLIDER_CYLINDER,
                                         SW_COLLIDER_CONVEX};

/* Each triangle is judged alone, so a corner that has sunk some centimetres is misjudged in a rare
 * pose. */
TEST_LOOP(a_shape_across_a_walls_top_is_pushed_by_about_as_much_as_it_has_sunk, SW_COUNT(kinds))
{
    sw_collision_mesh *wall = build_wall();
    sw_random random = {7};
    int tried = 0, misjudged = 0;
    for (int round = 0; round < 2000; round++) {
        test_shape shape;
        make_shape(&random, kinds[_i], &shape);
        const double depth =
            sw_random_between(&random, 0.01, 1.0) * sw_allowed_overlap(shape.convex.thickness);
        if (lay_across(&random, &shape, depth)) {
            sw_manifold_set set = {0};
            sw_surface_query query = {
                .placed = shape.placed, .reach = 0.005, .clearance = 0.005, .manifolds = &set};
            sw_collide_mesh(&query, wall);
            double gap = INFINITY;
            for (uint32_t i = 0; i < set.count; i++) {
                gap = fmin(gap, set.groups[i].gap);
            }
            misjudged += gap >= 0.0 || gap < -2.0 * depth - 0.02;
            tried++;
        }
        sw_convex_free(&shape.convex);
    }
    REQUIRE(tried > 1000 && misjudged <= 1, "%d of %d are misjudged", misjudged, tried);
    sw_collision_mesh_destroy(wall);
}
