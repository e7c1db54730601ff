#include "import/shape/compile.h"
#include "import/shape/convex.h"
#include "kernel/dmath.h"
#include "kernel/random.h"
#include "tests/import/shape/support.h"

TEST(box_has_its_volume_centre_and_inertia)
{
    const sw_geometry *box = shape_compile("shapes: [{box: [2, 3, 4], at: [5, 6, 7]}]");
    ck_assert(box->hull_kind == SW_HULL_BOX && box->hull.triangle_count == 12);
    ASSERT_NEAR(box->volume, 24, 1e-12);
    const double inertia[6] = {25 / 12.0, 20 / 12.0, 13 / 12.0, 0, 0, 0};
    for (int i = 0; i < 6; i++) {
        ASSERT_NEAR(box->inertia[i], inertia[i], 1e-12);
        ASSERT_NEAR(box->centroid[i % 3], 5 + i % 3, 1e-12);
    }
}

TEST(turned_box_has_the_turned_inertia)
{
    const sw_geometry *box =
        shape_compile("shapes: [{box: [4, 1, 1], rotation: [0, 0, 0.38268343, 0.92387953]}]");
    ASSERT_NEAR(box->inertia[0], (2 + 17) / 24.0, 1e-6);
    ASSERT_NEAR(box->inertia[3], (2 - 17) / 24.0, 1e-6);
}

TEST(curved_primitives_keep_their_exact_volume)
{
    ASSERT_NEAR(shape_compile("shapes: [{sphere: 2}]")->volume, 32 / 3.0 * SW_PI, 1e-9);
    ASSERT_NEAR(shape_compile("shapes: [{cylinder: {radius: 2, height: 3}}]")->volume, 12 * SW_PI,
                1e-9);
    ASSERT_NEAR(shape_compile("shapes: [{capsule: {radius: 0.5, height: 3}}]")->volume,
                SW_PI * (0.5 + 1 / 6.0), 1e-9);
    ASSERT_NEAR(shape_compile("shapes: [{capsule: {radius: 1, height: 2}}]")->volume,
                4 / 3.0 * SW_PI, 1e-9);
}

/* The wet volume of a round body of radius 1 on its side: a ball, and `straight` of cylinder. */
static double wet_volume(double draft, double ball, double straight)
{
    const double below = 1.0 - draft;
    return ball * SW_PI * draft * draft * (1.0 - draft / 3.0) +
           straight * (acos(below) - below * sqrt(1.0 - below * below));
}

TEST_LOOP(curved_meshes_float_at_the_true_draft_whichever_way_up, 3)
{
    static const char *const shapes[] = {"sphere: 1", "cylinder: {radius: 1, height: 4}",
                                         "capsule: {radius: 1, height: 6}"};
    sw_mesh hull = shape_hull(shape_compile("shapes: [{%s}]", shapes[_i]));
    sw_random random = {1};
    for (int i = 0; i < 300; i++) {
        const double draft = sw_random_between(&random, 0.39, 1.6);
        const sw_v3 up = sw_v3_unit((sw_v3){sw_random_between(&random, -1, 1),
                                            _i == 0 ? sw_random_between(&random, -1, 1) : 0,
                                            sw_random_between(&random, -1, 1)});
        const double volume = wet_volume(draft, _i != 1, _i == 0 ? 0 : 4);
        ASSERT_NEAR(sw_mesh_waterplane(&hull, up, volume).offset + 1.0, draft, 0.005 * draft);
    }
    sw_mesh_free(&hull);
}

/* Round figures put many points almost in the planes of others. */
TEST(a_convex_hull_leaves_out_no_point_that_lies_well_outside_it)
{
    sw_random random = {4};
    for (int trial = 0; trial < 2000; trial++) {
        sw_mesh points = {0};
        for (int i = 0; i < 14; i++) {
            const uint64_t bits = sw_random_next(&random);
            const sw_v3 tenths = {(double)(bits % 11), (double)(bits / 11 % 11),
                                  (double)(bits / 121 % 11)};
            sw_mesh_add_vertex(&points, sw_v3_scale(tenths, 0.1));
        }
        sw_mesh hull = sw_convex_hull(&points, 128, 0.002);
        for (uint32_t t = 0; t < hull.triangle_count; t++) {
            const uint32_t *corners = hull.triangles[t];
            const sw_v3 a = hull.vertices[corners[0]];
            const sw_v3 area = sw_v3_cross(sw_v3_sub(hull.vertices[corners[1]], a),
                                           sw_v3_sub(hull.vertices[corners[2]], a));
            for (uint32_t v = 0; v < points.vertex_count && sw_v3_length(area) > 1e-4; v++) {
                const double outside =
                    sw_v3_dot(sw_v3_unit(area), sw_v3_sub(points.vertices[v], a));
                REQUIRE(outside < 0.011, "trial %d leaves a point %g outside", trial, outside);
            }
        }
        sw_mesh_free(&hull);
        sw_mesh_free(&points);
    }
}

TEST(convex_shape_wraps_its_points)
{
    const sw_geometry *tetrahedron = shape_compile(
        "shapes: [{convex: [[0,0,0], [0.1,0.1,0.1], [1,0,0], [0.5,0,0], [0,2,0], [0,0,3]]}]");
    ASSERT_NEAR(tetrahedron->volume, 1, 1e-12);
    ck_assert(tetrahedron->hull.triangle_count == 4 && tetrahedron->collider_count == 1);
    ck_assert(tetrahedron->colliders[0].kind == SW_COLLIDER_CONVEX);
}

TEST(sensors_and_shapes_that_are_not_buoyant_displace_nothing)
{
    const sw_geometry *geometry = shape_compile("shapes: [{box: 1}, {sphere: 3, sensor: true},"
                                                "{box: 2, at: [0, 5, 0], buoyant: false}]");
    ASSERT_NEAR(geometry->volume, 1, 1e-12);
    ck_assert(geometry->collider_count == 3 && geometry->colliders[1].sensor);
    ck_assert(!geometry->colliders[2].sensor);

    geometry = shape_compile("shapes: [{box: 2, buoyant: false}]");
    ck_assert(geometry->hull_kind == SW_HULL_NONE && geometry->collider_count == 1);
    ASSERT_NEAR(geometry->volume, 8, 1e-12);
    ck_assert(shape_warned("float"));
}

TEST(stated_hull_floats_in_place_of_the_shapes)
{
    const sw_geometry *geometry = shape_compile("shapes: [{sphere: 3}], hull: {box: [1, 2, 3]}");
    ASSERT_NEAR(geometry->volume, 6, 1e-12);
    ck_assert(geometry->collider_count == 1 && geometry->colliders[0].kind == SW_COLLIDER_SPHERE);
    ck_assert(shape_compile("hull: {box: 1}")->collider_count == 1);
}

TEST(box_around_a_visual_mesh_keeps_its_centre)
{
    const char *sheets = "v 10 20 30\nv 14 20 30\nv 10 26 32\nf 1 2 3\n";
    test_scratch_file("visual.obj", sheets, strlen(sheets));
    const sw_geometry *box =
        shape_compile("hull: {box_around: visual.obj, up: z, scale: 0.5, at: [1, 0, 0]}");
    ck_assert(box->hull_kind == SW_HULL_BOX && !shape_warned(""));
    ASSERT_NEAR(box->volume, 6, 1e-9);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(box->centroid), (sw_v3){7, 15.5, -11.5}), 0, 1e-9);
}

TEST(badly_stated_shapes_are_refused_by_name)
{
    static const char *const cases[][2] = {
        {"shapes: [{at: [0, 0, 0]}]", "needs one of box"},
        {"shapes: [{box: 1, sphere: 1}]", "already a box"},
        {"shapes: [{box: 1, scale: 2}]", "scale"},
        {"shapes: [{capsule: {radius: 1, height: 1}}]", "twice the radius"},
        {"shapes: [{box: 1}, {convex: [[0,0,0], [1,1,0], [0,1,1], [1,2,1]]}]", "no volume"},
        {"hull: {box: 1, sensor: true}", "always displaces"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        sw_world *world;
        ASSERT_FAILS(shape_try(&world, &error, "%s", cases[i][0]), SW_INVALID, cases[i][1]);
    }
}

TEST(stored_geometry_that_lies_is_refused)
{
    const sw_geometry sound = *shape_compile("shapes: [{box: 1}]");
    ASSERT_OK(sw_geometry_check(&sound, &error));
    sw_geometry forged = sound;
    forged.hull.triangle_count--;
    ASSERT_FAILS(sw_geometry_check(&forged, &error), SW_MALFORMED, "not closed");
    forged = sound;
    forged.hull.vertex_count--;
    ASSERT_FAILS(sw_geometry_check(&forged, &error), SW_MALFORMED, "missing vertex");
    forged = sound;
    forged.volume = 2;
    ASSERT_FAILS(sw_geometry_check(&forged, &error), SW_MALFORMED, "stated volume");
    forged = sound;
    forged.inertia[3] = 1;
    ASSERT_FAILS(sw_geometry_check(&forged, &error), SW_MALFORMED, "inertia");
    forged = sound;
    forged.hull_kind = SW_HULL_SPHERE;
    ASSERT_FAILS(sw_geometry_check(&forged, &error), SW_MALFORMED, "another kind");
}
