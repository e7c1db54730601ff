#include "kernel/random.h"
#include "tests/import/shape/support.h"

static sw_mesh barge(void)
{
    sw_mesh mesh = {0};
    shape_add_box(&mesh, (sw_v3){0, 0, 0}, (sw_v3){8, 1, 4});
    return mesh;
}

TEST_LOOP(loose_jittered_triangles_facing_any_way_are_welded_and_wound, 3)
{
    const double jitter = (const double[]){1e-7, 1e-5, 1e-3}[_i];
    sw_mesh torus = {0}, soup = {0};
    sw_random random = {7};
    shape_add_torus(&torus, 20, 10);
    for (uint32_t t = 0; t < torus.triangle_count; t++) {
        for (size_t k = 0; k < 3; k++) {
            const sw_v3 noise = {sw_random_between(&random, -1, 1),
                                 sw_random_between(&random, -1, 1),
                                 sw_random_between(&random, -1, 1)};
            sw_mesh_add_vertex(&soup, sw_v3_along(sw_mesh_corner(&torus, t, k), noise, jitter));
        }
        const uint32_t flip = sw_random_below(&random, 2);
        sw_mesh_add_triangle(&soup, 3 * t, 3 * t + 1 + flip, 3 * t + 2 - flip);
    }
    ASSERT_NEAR(shape_compile_mesh(&soup)->volume / sw_mesh_solid(&torus).volume, 1, 1e-7 + jitter);
    ck_assert(!shape_warned(""));
    sw_mesh_free(&torus);
}

TEST_LOOP(inside_out_doubled_and_two_sided_meshes_hold_their_volume, 3)
{
    sw_mesh mesh = barge();
    for (uint32_t t = 0; t < 12; t++) {
        const uint32_t a = mesh.triangles[t][0], b = mesh.triangles[t][1], c = mesh.triangles[t][2];
        if (_i > 0) {
            sw_mesh_add_triangle(&mesh, a, b, c);
        }
        if (_i != 1) {
            sw_mesh_flip_triangle(&mesh, t);
        }
    }
    ASSERT_NEAR(shape_compile_mesh(&mesh)->volume, 32, 1e-9);
    ck_assert(!shape_warned(""));
}

TEST(one_twisted_spot_does_not_turn_a_sound_surface_over)
{
    /* A strip joins two small holes so that the inside of one meets the outside of the other. */
    sw_mesh mesh = {0};
    shape_add_torus(&mesh, 40, 20);
    const double volume = sw_mesh_solid(&mesh).volume;
    const uint32_t a = mesh.triangles[100][0], b = mesh.triangles[100][1];
    const uint32_t c = mesh.triangles[184][0], d = mesh.triangles[184][1];
    sw_mesh_drop_triangle(&mesh, 100);
    sw_mesh_drop_triangle(&mesh, 184);
    sw_mesh_add_triangle(&mesh, a, b, d);
    sw_mesh_add_triangle(&mesh, a, d, c);
    ASSERT_NEAR(shape_compile_mesh(&mesh)->volume / volume, 1, 0.002);
}

TEST(missing_deck_is_capped_with_a_warning)
{
    sw_mesh mesh = barge();
    shape_drop_above(&mesh, 0.9);
    ASSERT_NEAR(shape_compile_mesh(&mesh)->volume, 32, 1e-9);
    ck_assert(shape_warned("m.obj is open along 4 edges, so 1 hole was capped"));
}

TEST(deck_with_sheer_is_capped_from_side_to_side)
{
    /* A trough 2 m wide whose sides rise in a parabola from 1 m amidships to 2 m at the ends. */
    enum { STATIONS = 200 };
    sw_mesh mesh = {0};
    for (uint32_t i = 0; i <= STATIONS; i++) {
        const double x = 10.0 * i / STATIONS - 5, top = 1 + x * x / 25;
        const sw_v3 section[4] = {{x, top, -1}, {x, 0, -1}, {x, 0, 1}, {x, top, 1}};
        for (uint32_t k = 0; k < 4; k++) {
            const uint32_t v = sw_mesh_add_vertex(&mesh, section[k]);
            if (i > 0 && k > 0) {
                sw_mesh_add_triangle(&mesh, v, v - 1, v - 5);
                sw_mesh_add_triangle(&mesh, v, v - 5, v - 4);
            }
            if (i % STATIONS == 0 && k > 1) {
                sw_mesh_add_triangle(&mesh, 4 * i, v - 1, v);
            }
        }
    }
    ASSERT_NEAR(shape_compile_mesh(&mesh)->volume, 20 * (1 + 1 / 3.0), 0.03);
}

TEST(edges_that_end_on_other_edges_are_no_hole)
{
    sw_mesh mesh = barge();
    shape_drop_above(&mesh, 0.9);
    for (int i = 0; i < 4; i++) {
        shape_add_quad(&mesh, (sw_v3){2 * i, 1, 0}, (sw_v3){0, 0, 4}, (sw_v3){2, 0, 0});
    }
    const sw_geometry *geometry = shape_compile_mesh(&mesh);
    ASSERT_NEAR(geometry->volume, 32, 1e-9);
    ck_assert(!shape_warned("") && geometry->hull.triangle_count == 12);
}

TEST(sail_is_left_out_with_a_warning)
{
    sw_mesh mesh = barge();
    shape_add_quad(&mesh, (sw_v3){0, 1, 0}, (sw_v3){8, 0, 0}, (sw_v3){0, 5, 0});
    ASSERT_NEAR(shape_compile_mesh(&mesh)->volume, 32, 1e-9);
    ck_assert(shape_warned("1 open, flat sheet"));
}

TEST(bulkhead_and_inner_shell_change_nothing)
{
    sw_mesh mesh = barge();
    shape_add_box(&mesh, (sw_v3){8, 0, 0}, (sw_v3){10, 1, 4});
    sw_mesh_drop_triangle(&mesh, 12);
    sw_mesh_drop_triangle(&mesh, 13);
    sw_mesh_compact(&mesh);
    shape_add_box(&mesh, (sw_v3){3, 0.2, 1}, (sw_v3){1, 0.8, 2});
    const sw_geometry *geometry = shape_compile_mesh(&mesh);
    ASSERT_NEAR(geometry->volume, 40, 1e-9);
    ck_assert_uint_eq(geometry->hull.triangle_count, 12);
}

TEST(seams_at_bulkheads_are_not_counted_as_holes)
{
    /* Three holds in a row, with one wall between each two. A floor lacks one triangle. */
    sw_mesh mesh = {0};
    for (int i = 0; i < 3; i++) {
        const sw_v3 low = {2 * i, 0, 0}, x = {2, 0, 0}, y = {0, 1, 0}, z = {0, 0, 4};
        shape_add_quad(&mesh, sw_v3_add(low, y), z, x);
        shape_add_quad(&mesh, low, x, z);
        shape_add_quad(&mesh, low, y, x);
        shape_add_quad(&mesh, sw_v3_add(low, z), x, y);
        shape_add_quad(&mesh, low, z, y);
    }
    shape_add_quad(&mesh, (sw_v3){6, 0, 0}, (sw_v3){0, 1, 0}, (sw_v3){0, 0, 4});
    sw_mesh_drop_triangle(&mesh, 3);
    sw_mesh_compact(&mesh);
    shape_compile_mesh(&mesh);
    ck_assert(shape_warned("so 1 hole was capped"));
}

TEST(coaster_has_one_small_hole)
{
    const char *path = test_data_path("hulls/coaster.obj");
    if (path) {
        shape_compile("shapes: [{mesh: '%s'}]", path);
        ck_assert(shape_warned("is open along 6 edges, so 1 hole was capped"));
    }
}

TEST_LOOP(flat_or_scattered_faces_make_no_hull, 2)
{
    sw_mesh mesh = {0};
    for (int i = 0; i < (_i ? 50 : 1); i++) {
        shape_add_quad(&mesh, (sw_v3){i, i % 3, i % 7}, (sw_v3){0.5, 0, 0.1}, (sw_v3){0, 0.5, 0});
    }
    shape_write_obj("m.obj", &mesh);
    sw_mesh_free(&mesh);
    sw_world *world;
    ASSERT_FAILS(shape_try(&world, &error, "hull: {mesh: m.obj}"), SW_INVALID,
                 "m.obj: the mesh encloses no volume");
}
