/* Rays and points against bodies that collide as triangles. */
#include <stdio.h>

#include "tests/sim/scene.h"

enum { NO_TOP = 1 << 3, NO_BOTTOM = 1 << 2 };

/* Adds a box to m.obj. Bit 2 axis + side of `missing` leaves a face out. Opposite faces are wound
 * the same way, so half of them face inwards. */
static void add_box(sw_v3 min, sw_v3 max, unsigned missing)
{
    FILE *file = fopen(test_scratch_path("m.obj"), "a");
    for (int i = 0; i < 8; i++) {
        fprintf(file, "v %g %g %g\n", (i & 1 ? max : min).x, (i & 2 ? max : min).y,
                (i & 4 ? max : min).z);
    }
    for (int face = 0; face < 6; face++) {
        const int first = (face % 2 << face / 2) - 8;
        const int u = 1 << (face / 2 + 1) % 3, v = 1 << (face / 2 + 2) % 3;
        if (!(missing >> face & 1)) {
            fprintf(file, "f %d %d %d %d\n", first, first + u, first + u + v, first + v);
        }
    }
    fclose(file);
}

static sw_sim *start(const char *more_shapes)
{
    return sim_of("models: {m: {shapes: [{mesh: m.obj}%s]}}\nbodies: [{model: m, motion: static}]",
                  more_shapes);
}

/* That a ray along a unit direction hits the body so far away, with a normal that points along the
 * ray (1) or back at it (-1). */
static void assert_hit(const sw_sim *sim, sw_v3 from, sw_v3 direction, double distance, int facing)
{
    double ends[2][3];
    sw_v3_store(from, ends[0]);
    sw_v3_store(sw_v3_along(from, direction, 100), ends[1]);
    sw_hit hit;
    ASSERT_OK(sw_sim_raycast(sim, (sw_time){0}, ends[0], ends[1], 0, &hit, &error));
    ck_assert_int_eq(hit.kind, SW_HIT_BODY);
    ASSERT_NEAR(hit.distance, distance, 1e-6);
    ASSERT_NEAR(sw_v3_dot(sw_v3_loadf(hit.normal), direction), facing, 1e-6);
}

static bool holds(const sw_sim *sim, double x, double y, double z)
{
    sw_hit hit;
    ASSERT_OK(sw_sim_test_point(sim, (sw_time){0}, (double[]){x, y, z}, 0, &hit, &error));
    return hit.kind == SW_HIT_BODY;
}

static const sw_v3 up = {0, 1, 0}, down = {0, -1, 0}, east = {1, 0, 0};

TEST(a_ray_goes_down_an_open_hatch_to_the_floor_of_the_hold)
{
    add_box((sw_v3){0, 0, 0}, (sw_v3){8, 3, 4}, NO_TOP);
    sw_sim *sim = start("");
    assert_hit(sim, (sw_v3){3, 10, 1}, down, 10, -1);
    assert_hit(sim, (sw_v3){3, -2, 1}, up, 2, -1);
    assert_hit(sim, (sw_v3){3, 1, 1}, east, 5, -1);
    ck_assert(!holds(sim, 3, 1, 1));
    sw_sim_destroy(sim);
}

TEST(a_point_under_a_pier_with_no_underside_is_not_in_it)
{
    add_box((sw_v3){0, 0, 0}, (sw_v3){8, 3, 4}, NO_BOTTOM);
    sw_sim *sim = start("");
    assert_hit(sim, (sw_v3){3, 1, 1}, up, 2, -1);
    ck_assert(!holds(sim, 3, 1, 1));
    sw_sim_destroy(sim);
}

TEST(a_ray_from_inside_hits_where_it_leaves_parts_that_overlap)
{
    add_box((sw_v3){0, 0, 0}, (sw_v3){4, 3, 4}, 0);
    add_box((sw_v3){2, 0.5, 0.5}, (sw_v3){7, 2, 3}, 0);
    sw_sim *sim = start(", {box: 2, at: [7.5, 1, 1]}");
    assert_hit(sim, (sw_v3){1, 1, 1.25}, east, 7.5, 1);
    assert_hit(sim, (sw_v3){3, 1, 1.25}, down, 1, 1);
    assert_hit(sim, (sw_v3){-1, 1, 1.25}, east, 1, -1);
    assert_hit(sim, (sw_v3){8, 5, 1.25}, down, 3, -1);
    ck_assert(holds(sim, 1, 1, 1) && holds(sim, 3, 1, 1) && holds(sim, 5, 1, 1) &&
              holds(sim, 8, 1, 1));
    ck_assert(!holds(sim, 5, 2.01, 1) && !holds(sim, -0.01, 1, 1));
    sw_sim_destroy(sim);
}

TEST(a_sheet_is_hit_even_beyond_the_bounds_of_the_solid)
{
    add_box((sw_v3){-2, -2, -2}, (sw_v3){2, 2, 2}, 0);
    FILE *file = fopen(test_scratch_path("m.obj"), "a");
    fputs("v 30 20 0\nv 30 20 2\nv 32 20 0\nf -1 -2 -3\n", file);
    fclose(file);
    sw_sim *sim = start("");
    assert_hit(sim, (sw_v3){30.5, 25, 0.5}, down, 5, -1);
    assert_hit(sim, (sw_v3){30.5, 19, 0.5}, up, 1, -1);
    ck_assert(!holds(sim, 30.5, 19.999, 0.5));
    sw_sim_destroy(sim);
}
