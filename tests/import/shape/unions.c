#include <stdio.h>

#include "kernel/dmath.h"
#include "kernel/random.h"
#include "tests/import/shape/support.h"

TEST(ball_inside_a_box_displaces_the_box)
{
    const sw_geometry *geometry = shape_compile("shapes: [{sphere: 0.5}, {box: 1}]");
    ASSERT_NEAR(geometry->volume, 1, 1e-12);
    ck_assert(geometry->hull_kind == SW_HULL_BOX && geometry->collider_count == 2);
}

TEST(half_overlapping_cubes_displace_one_and_a_half)
{
    const sw_geometry *boxes = shape_compile("shapes: [{box: 1}, {box: 1, at: [0.5, 0, 0]}]");
    ASSERT_NEAR(boxes->volume, 1.5, 1e-9);
    ck_assert_uint_eq(boxes->hull.triangle_count, 12);

    sw_mesh cubes = {0};
    shape_add_box(&cubes, (sw_v3){0, 0, 0}, (sw_v3){1, 1, 1});
    shape_write_obj("cube.obj", &cubes);
    ASSERT_NEAR(
        shape_compile("shapes: [{mesh: cube.obj}, {mesh: cube.obj, at: [0.5, 0, 0]}]")->volume, 1.5,
        1e-9);
    shape_add_box(&cubes, (sw_v3){0.5, 0, 0}, (sw_v3){1.5, 1, 1});
    ASSERT_NEAR(shape_compile_mesh(&cubes)->volume, 1.5, 1e-9);
}

TEST(faces_pressed_together_are_not_wetted)
{
    sw_mesh hull = shape_hull(
        shape_compile("shapes: [{box: [2, 0.3, 2]}, {box: [1, 0.7, 1], at: [0.1, 0.5, 0]}]"));
    ASSERT_NEAR(sw_mesh_solid(&hull).area, 8 + 2.4 + 2.8, 1e-5);
    sw_mesh_free(&hull);
}

TEST(overlapping_balls_lose_their_lens)
{
    const double lens = SW_PI / 12 * (4 + 1) * (2 - 1) * (2 - 1);
    const sw_geometry *pair = shape_compile("shapes: [{sphere: 1}, {sphere: 1, at: [1, 0, 0]}]");
    ASSERT_NEAR(pair->volume, 8 / 3.0 * SW_PI - lens, 0.005);
}

TEST(sealed_cavity_displaces_as_solid)
{
    const sw_geometry *chest = shape_compile(
        "shapes: [{box: [1, 3, 3], at: [-1, 0, 0]}, {box: [1, 3, 3], at: [1, 0, 0]},"
        "{box: [3, 1, 3], at: [0, -1, 0]}, {box: [3, 1, 3], at: [0, 1, 0]},"
        "{box: [3, 3, 1], at: [0, 0, -1]}, {box: [3, 3, 1], at: [0, 0, 1]}, {box: 0.5}]");
    ASSERT_NEAR(chest->volume, 27, 1e-9);
}

enum { GRID = 5 };

/* Every block stands on the floor, so that none seals a cavity. */
static void random_block(sw_random *random, int low[3], int high[3], bool filled[GRID][GRID][GRID])
{
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = axis == 1 ? 0 : (int)sw_random_below(random, GRID);
        high[axis] = low[axis] + 1 + (int)sw_random_below(random, (uint32_t)(GRID - low[axis]));
    }
    for (int x = low[0]; x < high[0]; x++) {
        for (int z = low[2]; z < high[2]; z++) {
            memset(filled[x][z], true, (size_t)high[1]);
        }
    }
}

/* Blocks on a grid share faces, edges and corners in every way. Odd seeds put them all in one
 * mesh, turned so that nothing lines up exactly any more. */
TEST_LOOP(blocks_on_a_grid_displace_the_cells_that_they_fill, 4)
{
    sw_random random = {(uint64_t)_i};
    for (int scene = 0; scene < 12; scene++) {
        bool filled[GRID][GRID][GRID] = {0};
        char shapes[2048] = "";
        sw_mesh mesh = {0};
        for (uint32_t n = 2 + sw_random_below(&random, 7); n-- > 0;) {
            int a[3], b[3];
            random_block(&random, a, b, filled);
            shape_add_box(&mesh, sw_v3_scale((sw_v3){a[0], a[1], a[2]}, 0.3),
                          sw_v3_scale((sw_v3){b[0], b[1], b[2]}, 0.3));
            sprintf(shapes + strlen(shapes), "{box: [%g, %g, %g], at: [%g, %g, %g]},",
                    0.3 * (b[0] - a[0]), 0.3 * (b[1] - a[1]), 0.3 * (b[2] - a[2]),
                    0.15 * (b[0] + a[0]), 0.15 * (b[1] + a[1]), 0.15 * (b[2] + a[2]));
        }
        int cells = 0;
        for (int i = 0; i < GRID * GRID * GRID; i++) {
            cells += filled[i / GRID / GRID][i / GRID % GRID][i % GRID];
        }
        sw_mesh_place(&mesh, sw_quat_unit((sw_quat){0.1, 0.7, -0.3, 0.5}), (sw_v3){0});
        const sw_geometry *geometry =
            _i % 2 ? shape_compile_mesh(&mesh) : shape_compile("shapes: [%s]", shapes);
        sw_mesh_free(&mesh);
        REQUIRE(fabs(geometry->volume / (0.027 * cells) - 1) < 1e-5, "%g, not %g, for %s",
                geometry->volume, 0.027 * cells, shapes);
    }
}

static bool holds(const sw_collider *shape, sw_v3 point)
{
    const sw_v3 p =
        sw_quat_unrotate(sw_quat_loadf(shape->rotation), sw_v3_sub(point, sw_v3_loadf(shape->at)));
    const sw_v3 size = sw_v3_loadf(shape->size);
    const double beyond = sw_max(fabs(p.y) - size.y, 0.0);
    if (shape->kind == SW_COLLIDER_BOX) {
        return fabs(p.x) < size.x && beyond == 0.0 && fabs(p.z) < size.z;
    }
    return p.x * p.x + beyond * beyond + p.z * p.z < size.x * size.x &&
           (shape->kind != SW_COLLIDER_CYLINDER || beyond == 0.0);
}

/* Counts the points of a low-discrepancy sequence that lie in any of the exact shapes. */
static double sampled_volume(const sw_geometry *geometry, double reach)
{
    enum { POINTS = 300000 };
    int inside = 0;
    for (int i = 0; i < POINTS; i++) {
        sw_v3 unit = sw_v3_scale((sw_v3){0.8191725134, 0.6710436067, 0.5497004779}, i);
        unit =
            sw_v3_sub(unit, (sw_v3){floor(unit.x) + 0.5, floor(unit.y) + 0.5, floor(unit.z) + 0.5});
        bool held = false;
        for (uint32_t k = 0; k < geometry->collider_count && !held; k++) {
            held = holds(&geometry->colliders[k], sw_v3_scale(unit, 2 * reach));
        }
        inside += held;
    }
    return 8 * reach * reach * reach * inside / POINTS;
}

TEST_LOOP(random_clusters_displace_what_sampling_finds, 8)
{
    static const char *const kinds[] = {"box: [1.6, 0.7, 1.1]", "sphere: 0.7",
                                        "cylinder: {radius: 0.5, height: 1.7}",
                                        "capsule: {radius: 0.4, height: 2}"};
    sw_random random = {(uint64_t)_i};
    char shapes[4000] = "";
    for (int n = 0; n < 2 + 2 * _i; n++) {
        double r[7];
        for (int k = 0; k < 7; k++) {
            r[k] = sw_random_between(&random, -0.8, 0.8);
        }
        sprintf(shapes + strlen(shapes), "{%s, at: [%g, %g, %g], rotation: [%g, %g, %g, %g]},",
                kinds[sw_random_below(&random, 4)], r[0], r[1], r[2], r[3], r[4], r[5], r[6]);
    }
    const sw_geometry *cluster = shape_compile("shapes: [%s]", shapes);
    ASSERT_NEAR(cluster->volume / sampled_volume(cluster, 1.9), 1, 0.005);
    ck_assert(cluster->reduction.volume_error < 0.005F);
}
