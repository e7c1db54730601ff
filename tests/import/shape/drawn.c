/* Which triangles a model collides as. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/geometry/collision_mesh.h"
#include "kernel/geometry/mesh_ray.h"
#include "tests/import/shape/support.h"

static void write_and_free(const char *name, sw_mesh *mesh)
{
    shape_write_obj(name, mesh);
    sw_mesh_free(mesh);
}

/* 8 by 1 by 4 m, with no deck. */
static void write_open_barge(void)
{
    sw_mesh mesh = {0};
    shape_add_box(&mesh, (sw_v3){0, 0, 0}, (sw_v3){8, 1, 4});
    shape_drop_above(&mesh, 0.9);
    write_and_free("barge.obj", &mesh);
}

static void write_sheet(void)
{
    sw_mesh mesh = {0};
    shape_add_quad(&mesh, (sw_v3){0, 0, 0}, (sw_v3){0, 0, 10}, (sw_v3){20, 0, 0});
    write_and_free("sheet.obj", &mesh);
}

/* Of the model's highest triangle there. */
static double height_at(double x, double z)
{
    sw_v3 normal;
    return 100 - sw_ray_mesh(shape_model()->mesh, (sw_v3){x, 100, z}, (sw_v3){0, -1, 0}, &normal);
}

TEST_LOOP(a_hole_has_no_lid, 2)
{
    write_open_barge();
    const sw_geometry *geometry =
        shape_compile(_i ? "hull: {mesh: barge.obj}" : "shapes: [{mesh: barge.obj}]");
    ASSERT_NEAR(geometry->volume, 32, 1e-9);
    ck_assert_uint_eq(shape_model()->mesh->triangle_count, 10);
    ASSERT_NEAR(height_at(3, 1), 0, 0);
}

TEST(triangles_are_turned_scaled_and_placed_but_not_reduced)
{
    sw_mesh mesh = {0};
    shape_add_torus(&mesh, 80, 40);
    write_and_free("m.obj", &mesh);
    /* `up` lays its axis along z, and a quarter turn about y then lays it along x. */
    shape_compile("shapes: [{mesh: m.obj, up: z, scale: [1, 2, 3], at: [10, 20, 30], "
                  "rotation: [0, 1, 0, 1]}]");
    const sw_collision_mesh *built = shape_model()->mesh;
    ck_assert(built->triangle_count == 2 * 80 * 40 && built->vertex_count == 80 * 40);
    for (int axis = 0; axis < 3; axis++) {
        const double half = (const double[]){3, 8, 4}[axis];
        ASSERT_NEAR(built->nodes[0].min[axis], 10 * (axis + 1) - half, 1e-5);
        ASSERT_NEAR(built->nodes[0].max[axis], 10 * (axis + 1) + half, 1e-5);
    }
}

TEST(only_the_colliders_of_solid_meshes_are_replaced)
{
    write_open_barge();
    write_sheet();
    const sw_geometry *geometry = shape_compile(
        "shapes: [{box: 1}, {mesh: barge.obj}, {mesh: barge.obj, sensor: true, at: [0, 9, 0]}, "
        "{convex_around: barge.obj, at: [0, 5, 0]}, {mesh: sheet.obj, at: [0, -2, 0]}], "
        "hull: {mesh: barge.obj, at: [0, 3, 0]}");
    ck_assert_uint_eq(geometry->collider_count, 5);
    ck_assert_uint_eq(shape_model()->mesh->replaced, 1 << 1 | 1 << 4);
    ck_assert_uint_eq(shape_model()->mesh->triangle_count, 10 + 2);
    shape_compile("shapes: [{box: 1}, {convex_around: barge.obj}], hull: {mesh: barge.obj}");
    ck_assert_ptr_null(shape_model()->mesh);
}

TEST(a_sheet_collides_within_a_thin_box_and_displaces_nothing)
{
    write_sheet();
    const sw_geometry *geometry = shape_compile("shapes: [{mesh: sheet.obj, at: [0, 2, 0]}]");
    const sw_model *model = shape_model();
    ck_assert(geometry->hull_kind == SW_HULL_NONE && geometry->collider_count == 1);
    for (int axis = 0; axis < 3; axis++) {
        ASSERT_NEAR(model->min[axis], ((double[]){0, 1.995, 0})[axis], 1e-6);
        ASSERT_NEAR(model->max[axis], ((double[]){20, 2.005, 10})[axis], 1e-6);
    }
    ASSERT_NEAR(height_at(5, 5), 2, 0);
    ck_assert(shape_warned("sheet.obj collides, but displaces no water: the mesh encloses no"));
}

TEST(a_sail_beside_a_hull_collides_and_changes_neither_volume_nor_mass)
{
    write_sheet();
    const sw_geometry *geometry =
        shape_compile("shapes: [{box: 2}, {mesh: sheet.obj, at: [0, 2, 0], buoyant: false}]");
    ASSERT_NEAR(geometry->volume, 8, 1e-9);
    ASSERT_NEAR(shape_model()->mass, 4000, 1e-6);
    ASSERT_NEAR(height_at(5, 5), 2, 0);
    ck_assert(!shape_warned(""));
}

TEST(a_town_with_more_parts_than_a_hull_can_hold_still_collides)
{
    sw_mesh mesh = {0};
    for (int x = 0; x < 80; x += 4) {
        for (int z = 0; z < 80; z += 4) {
            shape_add_box(&mesh, (sw_v3){x, 0, z}, (sw_v3){x + 1, 1 + x / 8.0, z + 1});
        }
    }
    ck_assert_int_eq(shape_compile_mesh(&mesh)->hull_kind, SW_HULL_NONE);
    ck_assert(shape_warned("displaces no water: the shape has too many separate or thin parts"));
    ck_assert_uint_eq(shape_model()->mesh->triangle_count, 400 * 12);
    ASSERT_NEAR(height_at(40.5, 8.25), 6, 0);
    ck_assert(isinf(height_at(42, 10)));
}

TEST(a_step_in_a_large_level_is_not_welded_away)
{
    /* 25 cm is under a thousandth of its size, so a hull would have it closed as a crack. */
    sw_mesh mesh = {0};
    shape_add_quad(&mesh, (sw_v3){0, 0, 0}, (sw_v3){0, 0, 500}, (sw_v3){500, 0, 0});
    shape_add_quad(&mesh, (sw_v3){500, 0.25, 0}, (sw_v3){0, 0, 500}, (sw_v3){500, 0, 0});
    shape_compile_mesh(&mesh);
    ASSERT_NEAR(height_at(499, 100), 0, 1e-9);
    ASSERT_NEAR(height_at(501, 100), 0.25, 1e-9);
}

TEST(a_crack_in_a_deck_is_welded_so_that_its_edge_has_wings)
{
    sw_mesh mesh = {0};
    shape_add_quad(&mesh, (sw_v3){0, 0, 0}, (sw_v3){0, 0, 5}, (sw_v3){5, 0, 0});
    shape_add_quad(&mesh, (sw_v3){5.002, 0, 0}, (sw_v3){0, 0, 5}, (sw_v3){5, 0, 0});
    shape_compile_mesh(&mesh);
    ck_assert_uint_eq(shape_model()->mesh->vertex_count, 6);
}

TEST(a_mesh_of_lines_is_refused)
{
    static const char line[] = "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n";
    test_scratch_file("m.obj", line, strlen(line));
    sw_world *world;
    ASSERT_FAILS(shape_try(&world, &error, "shapes: [{mesh: m.obj}]"), SW_INVALID,
                 "models.m: collision mesh: none of its triangles has any area");
}

TEST(over_a_million_triangles_in_one_model_are_refused_at_the_shape_that_passes_the_limit)
{
    FILE *file = fopen(test_scratch_path("m.obj"), "w");
    fputs("v 0 0 0\nv 1 0 0\nv 0 0 1\n", file);
    for (int i = 0; i < 333334; i++) {
        fputs("f 1 2 3\n", file);
    }
    fclose(file);
    sw_world *world;
    ASSERT_FAILS(shape_try(&world, &error,
                           "shapes: [{mesh: m.obj}, {mesh: m.obj, sensor: true}, {mesh: m.obj}, "
                           "{mesh: m.obj}]"),
                 SW_LIMIT, "shapes[3]: this brings the model to 1000002 triangles");
}

TEST(scenery_gets_no_warning_about_floating)
{
    write_open_barge();
    sw_world *world =
        test_world("models: {a: &m {shapes: [{mesh: barge.obj}]}, b: *m, c: *m, d: *m}\n"
                   "bodies: [{model: a, motion: static}, {model: b}, {model: b, motion: static},\n"
                   "  {model: c, motion: kinematic}, {model: c, motion: static}]");
    ck_assert(strstr(sw_world_warning(world, 0), "models.b: "));
    ck_assert(strstr(sw_world_warning(world, 1), "models.d: "));
    ck_assert_ptr_null(sw_world_warning(world, 2));
    sw_world_destroy(world);
}

TEST(the_coasters_deck_and_hatch_are_where_the_file_has_them)
{
    const char *path = test_data_path("hulls/coaster.obj");
    if (path) {
        shape_compile("shapes: [{mesh: '%s'}]", path);
        ASSERT_NEAR(height_at(0.1, 2.13), 7.0, 0.005);
        ASSERT_NEAR(height_at(-2, 55.1), 8.65, 0.005);
    }
}
