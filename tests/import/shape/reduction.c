#include "kernel/bounds.h"
#include "kernel/random.h"
#include "tests/import/shape/support.h"

TEST(reduced_ring_floats_as_its_original_and_reports_how_nearly)
{
    sw_mesh original = {0};
    shape_add_torus(&original, 120, 50);
    shape_write_obj("m.obj", &original);
    const sw_geometry *ring = shape_compile("shapes: [{mesh: m.obj}]");
    ck_assert(ring->hull.triangle_count <= SW_MAX_HULL_TRIANGLES);
    ck_assert(ring->reduction.triangles == 12000 && !shape_warned(""));
    ck_assert(ring->reduction.volume_error > 0.0F && ring->reduction.volume_error < 0.003F);
    ASSERT_NEAR(ring->volume / sw_mesh_solid(&original).volume, 1, 1e-8);

    sw_mesh hull = shape_hull(ring);
    sw_random random = {3};
    for (int i = 0; i < 30; i++) {
        const sw_v3 up = sw_v3_unit(
            (sw_v3){sw_random_between(&random, -1, 1), 1, sw_random_between(&random, -1, 1)});
        const double volume = sw_random_between(&random, 0.2, 0.8) * ring->volume;
        const sw_plane plane = sw_mesh_waterplane(&hull, up, volume);
        const sw_immersion truth = sw_mesh_immerse(&original, plane);
        ASSERT_NEAR(truth.volume / volume, 1, 0.004);
        ASSERT_NEAR(sw_v3_distance(truth.moment, sw_mesh_immerse(&hull, plane).moment) / volume, 0,
                    0.015);
    }
    sw_mesh_free(&hull);
    sw_mesh_free(&original);
}

static sw_mesh scattered_cubes(int count, double side)
{
    sw_mesh mesh = {0};
    for (int i = 0; i < count; i++) {
        const int column = i % 20, row = i / 20;
        shape_add_box(&mesh, (sw_v3){column, 2, row}, (sw_v3){column + side, 2 + side, row + side});
    }
    return mesh;
}

TEST(hundreds_of_fittings_give_way_to_the_hull)
{
    sw_mesh mesh = scattered_cubes(400, 0.05);
    shape_add_box(&mesh, (sw_v3){0, 0, 0}, (sw_v3){20, 1.9, 20});
    ASSERT_NEAR(shape_compile_mesh(&mesh)->volume, 760.05, 0.05);
}

TEST(more_equal_parts_than_a_hull_can_hold_are_refused)
{
    sw_mesh mesh = scattered_cubes(200, 0.5);
    shape_write_obj("m.obj", &mesh);
    sw_mesh_free(&mesh);
    sw_world *world;
    ASSERT_FAILS(shape_try(&world, &error, "hull: {mesh: m.obj}"), SW_LIMIT, "512");
    ASSERT_NEAR(shape_compile("shapes: [{convex_around: m.obj}]")->volume, 19.5 * 9.5 * 0.5, 1e-6);
}

TEST(heap_too_tangled_to_unite_is_resampled_with_a_warning)
{
    /* Overlapping cubes, out of line with each other, that together fill a 4 m one. */
    sw_mesh mesh = {0};
    sw_random random = {5};
    for (int i = 0; i < 1000; i++) {
        const int place[3] = {i % 10, i / 10 % 10, i / 100};
        double low[3];
        for (int k = 0; k < 3; k++) {
            low[k] = sw_clamp(place[k] * 0.4 - sw_random_between(&random, 0.1, 0.5), 0, 3);
        }
        shape_add_box(&mesh, sw_v3_load(low), sw_v3_add(sw_v3_load(low), (sw_v3){1, 1, 1}));
    }
    const sw_geometry *heap = shape_compile_mesh(&mesh);
    ck_assert(shape_warned("resampled"));
    ASSERT_NEAR(heap->volume, 64, 0.1);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(heap->centroid), (sw_v3){2, 2, 2}), 0, 0.01);
}

static bool collides_at(const sw_geometry *geometry, sw_v3 point)
{
    bool inside = false;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        sw_mesh piece = {0};
        sw_mesh_append_stored(&piece, &geometry->colliders[i].mesh);
        inside |= sw_mesh_winding(&piece, point) > 0;
        sw_mesh_free(&piece);
    }
    return inside;
}

TEST(ring_collides_as_pieces_that_leave_its_hole_open)
{
    sw_mesh mesh = {0};
    shape_add_torus(&mesh, 24, 10);
    shape_write_obj("m.obj", &mesh);
    sw_mesh_free(&mesh);
    const sw_geometry *ring = shape_compile(
        "shapes: [{mesh: m.obj}, {sphere: 1, at: [0, 9, 0]}, {box: 1, sensor: true}]");
    ck_assert(ring->collider_count > 4 && ring->collider_count <= SW_MAX_COLLIDERS);
    for (int i = 0; i < 50; i++) {
        const sw_v3 out = {cos(i + 0.1), 0.01, sin(i + 0.1)};
        ck_assert(!collides_at(ring, sw_v3_scale(out, 1.5)));
        ck_assert(collides_at(ring, sw_v3_scale(out, 2.3)));
        ck_assert(collides_at(ring, sw_v3_scale(out, 3.7)));
        ck_assert(!collides_at(ring, sw_v3_scale(out, 4.1)));
    }
}

TEST(open_tub_collides_as_its_floor_and_walls)
{
    const sw_geometry *boxes = shape_compile(
        "shapes: [{box: [6, 0.2, 3]}, {box: [0.2, 1, 3], at: [2.9, 0.5, 0]},"
        "{box: [0.2, 1, 3], at: [-2.9, 0.5, 0]}, {box: [6, 1, 0.2], at: [0, 0.5, 1.4]},"
        "{box: [6, 1, 0.2], at: [0, 0.5, -1.4]}]");
    sw_mesh mesh = shape_hull(boxes);
    const sw_geometry *tub = shape_compile_mesh(&mesh);
    double volume = 0.0;
    for (uint32_t i = 0; i < tub->collider_count; i++) {
        sw_mesh_append_stored(&mesh, &tub->colliders[i].mesh);
        volume += sw_mesh_solid(&mesh).volume;
        sw_mesh_free(&mesh);
    }
    ASSERT_NEAR(volume / tub->volume, 1, 0.01);
    ck_assert_uint_le(tub->collider_count, 8);
}
