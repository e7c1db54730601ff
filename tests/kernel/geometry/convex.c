#include "tests/kernel/geometry/shapes.h"

static sw_v3 corner_of(const sw_convex *convex, const sw_face *face, uint32_t corner)
{
    return convex->vertices[face->corners[corner % face->count]].at;
}

/* Negative if its corners run clockwise. */
static double area_of(const sw_convex *convex, const sw_face *face)
{
    double twice = 0.0;
    for (uint32_t i = 0; i < face->count; i++) {
        twice += sw_v3_dot(sw_v3_cross(corner_of(convex, face, i), corner_of(convex, face, i + 1)),
                           face->normal);
    }
    return 0.5 * twice;
}

static double volume_of(const sw_convex *convex)
{
    double volume = 0.0;
    for (const sw_face *face = convex->faces; face < convex->faces + convex->face_count; face++) {
        volume += area_of(convex, face) * face->offset / 3.0;
    }
    return volume;
}

TEST(box_has_six_sharp_faces_that_enclose_its_volume)
{
    sw_random random = {1};
    for (int round = 0; round < 200; round++) {
        test_shape box;
        make_shape(&random, SW_COLLIDER_BOX, &box);
        const sw_v3 half = sw_v3_loadf(box.collider.size);
        ck_assert_uint_eq(box.convex.face_count, 6);
        for (int i = 0; i < 6; i++) {
            REQUIRE(box.convex.faces[i].count == 4 && box.convex.faces[i].sharp, "face %d", i);
        }
        ASSERT_NEAR(volume_of(&box.convex), 8.0 * half.x * half.y * half.z, 1e-9);
        ASSERT_NEAR(box.convex.thickness, fmin(half.x, fmin(half.y, half.z)), 1e-9);
        ASSERT_NEAR(box.convex.extent, sw_v3_length(half), 1e-9);
        sw_convex_free(&box.convex);
    }
}

/* The sides of a prism meet at 360 / sides degrees, and 60 is the least that is sharp. */
TEST(triangles_in_one_plane_become_one_face_without_their_inner_vertices)
{
    sw_random random = {2};
    for (uint32_t sides = 3; sides <= SW_MAX_FACE_CORNERS; sides++) {
        test_shape prism;
        make_prism(&random, sides, &prism);
        const sw_convex *convex = &prism.convex;
        const sw_v3 size = sw_v3_loadf(prism.collider.size);
        const double cap = 0.5 * sides * size.x * size.x * sin(SW_TAU / sides);
        ck_assert_uint_eq(convex->face_count, sides + 2);
        ASSERT_NEAR(volume_of(convex) / (2.0 * size.y * cap), 1.0, 1e-4);
        uint32_t sharp = 0;
        for (uint32_t i = 0; i < convex->face_count; i++) {
            sharp += convex->faces[i].sharp;
        }
        REQUIRE(sides == 6 || sharp == (sides < 6 ? sides + 2 : 2), "%u are sharp", sharp);
        for (uint32_t i = 0; i < convex->vertex_count; i++) {
            ck_assert_uint_eq(convex->vertices[i].face_count, i < 2 * sides ? 3 : 0);
        }
        sw_convex_free(&prism.convex);
    }
}

TEST(face_with_too_many_corners_keeps_nearly_all_of_its_area)
{
    sw_random random = {3};
    test_shape prism;
    make_prism(&random, MOST_SIDES, &prism);
    const double circle = SW_PI * prism.collider.size[0] * prism.collider.size[0];
    int caps = 0;
    for (uint32_t i = 0; i < prism.convex.face_count; i++) {
        if (prism.convex.faces[i].count > 4) {
            ck_assert_uint_eq(prism.convex.faces[i].count, SW_MAX_FACE_CORNERS);
            ASSERT_NEAR(area_of(&prism.convex, &prism.convex.faces[i]) / circle, 0.99, 0.01);
            caps++;
        }
    }
    ck_assert_int_eq(caps, 2);
    sw_convex_free(&prism.convex);
}

TEST_LOOP(bounds_hold_the_shape_and_the_shape_holds_its_thickness, SHAPE_KIND_COUNT)
{
    sw_random random = {4};
    for (int round = 0; round < 100; round++) {
        test_shape shape;
        make_shape(&random, (sw_collider_kind)_i, &shape);
        const sw_convex *convex = &shape.convex;
        for (int i = 0; i < 50; i++) {
            const sw_v3 local = any_direction(&random);
            const sw_v3 direction = sw_transform_rotate(&shape.transform, local);
            const double reach =
                shape_reach(&shape, direction) - sw_v3_dot(shape.transform.origin, direction);
            const sw_v3 corner = {local.x > 0.0 ? convex->max.x : convex->min.x,
                                  local.y > 0.0 ? convex->max.y : convex->min.y,
                                  local.z > 0.0 ? convex->max.z : convex->min.z};
            const double radius = reach - sw_v3_dot(convex->centre, local);
            REQUIRE(reach <= sw_v3_dot(corner, local) + 1e-9, "it leaves its box");
            REQUIRE(radius <= convex->extent + 1e-9 && radius >= convex->thickness - 1e-6,
                    "%g is not from %g to %g", radius, convex->thickness, convex->extent);
        }
        sw_convex_free(&shape.convex);
    }
}
