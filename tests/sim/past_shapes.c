/* Sweeps and overlaps, against distance functions and searches by brute force. */

#include "content/world.h"
#include "kernel/body/model.h"
#include "kernel/random.h"
#include "tests/sim/scene.h"

static sw_hit sweep(const sw_sim *sim, sw_v3 from, sw_v3 to, double radius)
{
    sw_hit hit;
    ASSERT_OK(sw_sim_sweep(sim, (sw_time){0}, (double[]){from.x, from.y, from.z},
                           (double[]){to.x, to.y, to.z}, (float)radius, 0, &hit, &error));
    return hit;
}

static bool overlaps(const sw_sim *sim, sw_volume volume, sw_v3 at, sw_hit *hit)
{
    size_t count;
    sw_v3_store(at, volume.at);
    ASSERT_OK(sw_sim_overlap(sim, (sw_time){0}, &volume, 0, hit, 1, &count, &error));
    return count > 0;
}

static sw_v3 random_point(sw_random *random, double reach)
{
    const double x = sw_random_between(random, -reach, reach);
    const double y = sw_random_between(random, -reach, reach);
    return (sw_v3){x, y, sw_random_between(random, -reach, reach)};
}

/* Exact distances from outside each shape; 0 inside. */
static double to_box(sw_v3 p)
{
    const sw_v3 out = {fabs(p.x) - 1.0, fabs(p.y) - 0.25, fabs(p.z) - 0.5};
    return sw_v3_length(sw_v3_max(out, (sw_v3){0}));
}

static double to_capsule(sw_v3 p)
{
    return sw_max(hypot(hypot(p.x, p.z), sw_max(fabs(p.y) - 0.5, 0.0)) - 0.5, 0.0);
}

static double to_cylinder(sw_v3 p)
{
    return hypot(sw_max(hypot(p.x, p.z) - 0.5, 0.0), sw_max(fabs(p.y) - 1.0, 0.0));
}

static double to_box_and_ball(sw_v3 p)
{
    return sw_min(to_box(p), sw_max(sw_v3_distance(p, (sw_v3){0.5, 0.5, 0.0}) - 0.5, 0.0));
}

static const struct {
    const char *shapes;
    double (*distance)(sw_v3 p);
} targets[] = {
    {"{capsule: {radius: 0.5, height: 2}}, {sphere: 2, sensor: true}", to_capsule},
    {"{cylinder: {radius: 0.5, height: 2}}", to_cylinder},
    {"{box: [2, 0.5, 1]}, {sphere: 0.5, at: [0.5, 0.5, 0]}", to_box_and_ball},
    {"{convex: [[1, 0.25, 0.5], [1, 0.25, -0.5], [1, -0.25, 0.5], [1, -0.25, -0.5],"
     " [-1, 0.25, 0.5], [-1, 0.25, -0.5], [-1, -0.25, 0.5], [-1, -0.25, -0.5]]}",
     to_box},
    {"{mesh: box.obj}", to_box},
};

static sw_sim *target_sim(int target, sw_frame *frame)
{
    static const char box[] = "v -1 -.25 -.5\nv 1 -.25 -.5\nv -1 .25 -.5\nv 1 .25 -.5\n"
                              "v -1 -.25 .5\nv 1 -.25 .5\nv -1 .25 .5\nv 1 .25 .5\n"
                              "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    test_scratch_file("box.obj", box, sizeof box - 1);
    sw_sim *sim = sim_of("models: {m: {shapes: [%s], mass: 1}}\nbodies: [{name: a, model: m,"
                         " at: [900000, 5, 0], rotation: [0.1, 0.5, -0.3, 0.8]}]",
                         targets[target].shapes);
    sw_body_pose pose;
    ASSERT_OK(sw_sim_body_pose(sim, (sw_time){0}, id_of(sim, "a"), &pose, &error));
    *frame = (sw_frame){sw_v3_load(pose.position), sw_quat_unit(sw_quat_loadf(pose.rotation))};
    return sim;
}

TEST_LOOP(a_sweep_stops_where_the_distance_first_equals_its_radius, 5)
{
    sw_frame frame;
    sw_sim *sim = target_sim(_i, &frame);
    double (*distance)(sw_v3) = targets[_i].distance;
    sw_random random = {(uint64_t)_i};
    int travelled = 0, missed = 0;
    for (int i = 0; i < 1000; i++) {
        const sw_v3 from = random_point(&random, 3.0), to = random_point(&random, 2.0);
        const double radius = (float)sw_random_between(&random, 0.01, 1.0);
        const sw_hit hit =
            sweep(sim, sw_frame_to_world(frame, from), sw_frame_to_world(frame, to), radius);
        const sw_v3 end =
            hit.body ? sw_v3_along(from, sw_v3_unit(sw_v3_sub(to, from)), hit.distance) : to;
        missed += hit.body == 0;
        if (hit.body != 0 && hit.distance == 0.0) {
            REQUIRE(distance(from) < radius + 1.0e-5, "sweep %d touches nothing at its start", i);
            continue;
        }
        for (int step = 0; step <= 100; step++) {
            REQUIRE(distance(sw_v3_lerp(from, end, step / 100.0)) > radius - 1.0e-5,
                    "sweep %d passed a touch", i);
        }
        if (hit.body != 0) {
            const sw_v3 point = sw_v3_load(hit.position);
            const sw_v3 centre = sw_v3_along(point, sw_v3_loadf(hit.normal), radius);
            ASSERT_NEAR(distance(end), radius, 1.0e-5);
            ASSERT_NEAR(distance(sw_frame_to_local(frame, point)), 0.0, 1.0e-5);
            ASSERT_NEAR(sw_v3_distance(sw_frame_to_local(frame, centre), end), 0.0, 1.0e-5);
            travelled++;
        }
    }
    ck_assert(travelled > 150 && missed > 150);
    sw_sim_destroy(sim);
}

/* The core is sampled on a grid, so the true gap is at most `spacing` below the least sample. */
TEST_LOOP(an_overlap_has_the_gap_that_sampling_its_core_finds, 5)
{
    sw_frame frame;
    sw_sim *sim = target_sim(_i, &frame);
    sw_random random = {(uint64_t)_i};
    int found = 0;
    for (int i = 0; i < 300; i++) {
        const sw_v3 at = sw_frame_to_world(frame, random_point(&random, 1.8));
        const sw_v3 axis = random_point(&random, 1.0);
        const sw_quat turn = sw_quat_unit((sw_quat){axis.x, axis.y, axis.z, 0.5});
        static const sw_volume volumes[] = {{.radius = 0.75F},
                                            {.radius = 0.5F, .height = 2.0F},
                                            {.box = {0.5F, 1.0F, 0.25F}},
                                            {.box = {0.5F, 1.0F, 0.25F}, .radius = 0.25F}};
        static const int cells[][3] = {{0, 0, 0}, {0, 16, 0}, {8, 16, 4}, {8, 16, 4}};
        sw_volume volume = volumes[i % 4];
        sw_quat_storef(turn, volume.rotation);
        const int *n = cells[i % 4];
        const double spacing = i % 4 == 0 ? 0.0 : 0.055;
        double least = INFINITY;
        for (int k = 0; k < (n[0] + 1) * (n[1] + 1) * (n[2] + 1); k++) {
            const int column = k / (n[0] + 1), layer = column / (n[1] + 1);
            const sw_v3 cell = {k % (n[0] + 1) - 0.5 * n[0], column % (n[1] + 1) - 0.5 * n[1],
                                layer - 0.5 * n[2]};
            const sw_v3 point = sw_frame_to_world((sw_frame){at, turn}, sw_v3_scale(cell, 0.0625));
            least = sw_min(least, targets[_i].distance(sw_frame_to_local(frame, point)));
        }
        sw_hit hit;
        if (!overlaps(sim, volume, at, &hit)) {
            REQUIRE(least > volume.radius, "volume %d was missed", i);
            continue;
        }
        found++;
        REQUIRE(hit.distance <= volume.radius + 1.0e-5 && hit.distance <= least + 1.0e-5 &&
                    hit.distance >= least - spacing - 1.0e-5,
                "volume %d has a gap of %g, and its samples %g", i, hit.distance, least);
        ASSERT_NEAR(targets[_i].distance(sw_frame_to_local(frame, sw_v3_load(hit.position))), 0.0,
                    1.0e-5);
    }
    ck_assert(found > 40 && found < 260);
    sw_sim_destroy(sim);
}

TEST(an_overlap_counts_all_that_it_finds_and_refuses_a_bad_volume)
{
    sw_sim *sim = sim_of("models: {" CRATE "}\nbodies: [{model: crate, at: [-10, 0, -10],"
                         " grid: {count: [11, 1, 11], step: [2, 1, 2]}}]");
    const sw_time now = {0};
    sw_volume volume = {.radius = 2.2F}; /* the nearest corners are at 2.12 */
    sw_hit hits[3] = {0};
    size_t count;
    ASSERT_OK(sw_sim_overlap(sim, now, &volume, 0, hits, 2, &count, &error));
    ck_assert(count == 9 && hits[1].body != 0 && hits[2].body == 0);
    ASSERT_OK(sw_sim_overlap(sim, now, &volume, hits[0].body, NULL, 0, &count, &error));
    ck_assert_uint_eq(count, 8);
    ASSERT_FAILS(sw_sim_overlap(sim, (sw_time){1, 0}, &volume, 0, hits, 3, &count, &error),
                 SW_OUT_OF_WINDOW, "tick 1");
    static const struct {
        sw_volume volume;
        const char *why;
    } bad[] = {{{.radius = 0.0F}, "a radius or a box"},
               {{.radius = NAN}, "radius"},
               {{.box = {1.0F, -1.0F, 1.0F}}, "box"},
               {{.radius = 1.0F, .height = 1.5F}, "twice its radius"},
               {{.radius = 1.0F, .rotation = {INFINITY}}, "rotation"}};
    for (size_t i = 0; i < 5; i++) {
        ASSERT_FAILS(sw_sim_overlap(sim, now, &bad[i].volume, 0, hits, 3, &count, &error),
                     SW_INVALID, bad[i].why);
    }
    sw_sim_destroy(sim);
}

static double hills(double u, double v)
{
    return 0.5 + 0.25 * sin(9.0 * u) + 0.2 * cos(13.0 * v + 4.0 * u);
}

static double ground_at(const sw_sim *sim, double x, double z)
{
    return sw_terrain_height(sw_world_terrain(sw_sim_world(sim)), x, z, NULL);
}

static double water_at(const sw_sim *sim, double x, double z)
{
    double height;
    sw_water_heights(sw_world_water(sw_sim_world(sim)), (sw_time){0}, 0, (double[]){x, z}, 1,
                     &height);
    return height;
}

/* The distance to the nearest of some points of a surface, within a radius across the ground. */
static double to_surface(const sw_sim *sim, double (*height)(const sw_sim *, double, double),
                         sw_v3 centre, double radius)
{
    double least = INFINITY;
    for (int i = -8; i <= 8; i++) {
        for (int j = -8; j <= 8; j++) {
            const double x = centre.x + radius * i / 8.0, z = centre.z + radius * j / 8.0;
            least = sw_min(least, sw_v3_distance(centre, (sw_v3){x, height(sim, x, z), z}));
        }
    }
    return least;
}

/* Hills, to beyond the edges of their grid; and a swell, from above and from below. */
TEST_LOOP(a_sweep_touches_the_ground_and_the_waves_and_passes_through_neither, 3)
{
    write_heightmap("hills.r16", 17, hills);
    sw_sim *sim =
        _i == 0 ? sim_of("terrain: {heightmap: hills.r16, min: [-15, -3, -15], max: [15, 3, 15]}")
                : sim_of(SWELL);
    double (*height)(const sw_sim *, double, double) = _i == 0 ? ground_at : water_at;
    const double side = _i == 2 ? -1.0 : 1.0, tolerance = _i == 0 ? 1.0e-5 : 2.0e-3;
    sw_random random = {(uint64_t)_i};
    int hits = 0;
    for (int i = 0; i < 60; i++) {
        sw_v3 from = random_point(&random, 25.0), to = random_point(&random, 25.0);
        from.y = side * 6.0;
        to.y = side * sw_random_between(&random, -3.0, 3.0);
        const double radius = (float)sw_random_between(&random, 0.05, 2.0);
        const sw_hit hit = sweep(sim, from, to, radius);
        const sw_v3 end =
            hit.kind ? sw_v3_along(from, sw_v3_unit(sw_v3_sub(to, from)), hit.distance) : to;
        for (int step = 8; step <= 20; step++) {
            const double gap =
                to_surface(sim, height, sw_v3_lerp(from, end, step / 20.0), radius / 2.0);
            REQUIRE(gap > radius - tolerance, "sweep %d sank by %g", i, radius - gap);
        }
        if (hit.kind != SW_HIT_NOTHING) {
            hits++;
            ck_assert_int_eq(hit.kind, _i == 0 ? SW_HIT_TERRAIN : SW_HIT_WATER);
            ASSERT_NEAR(hit.position[1], height(sim, hit.position[0], hit.position[2]), tolerance);
            ASSERT_NEAR(sw_v3_distance(sw_v3_load(hit.position), end), radius, tolerance);
        }
    }
    ck_assert(hits > 20 && hits < 60);
    sw_sim_destroy(sim);
}

TEST(a_sweep_takes_the_first_of_water_and_bodies_and_may_start_in_touch)
{
    sw_sim *sim = sim_of(CALM "models: {" CRATE "}\nbodies: [{model: crate}]");
    sw_hit hit = sweep(sim, (sw_v3){1.1, 5.0, 0.0}, (sw_v3){1.1, -5.0, 0.0}, 1.0);
    ck_assert_int_eq(hit.kind, SW_HIT_BODY);
    ASSERT_NEAR(hit.distance, 4.5 - 0.8, 1.0e-5);
    hit = sweep(sim, (sw_v3){1.46, 5.0, 0.0}, (sw_v3){1.46, -5.0, 0.0}, 1.0);
    ck_assert_int_eq(hit.kind, SW_HIT_WATER);
    ASSERT_NEAR(hit.distance, 4.0, 1.0e-5);
    hit = sweep(sim, (sw_v3){9.0, 0.5, 0.0}, (sw_v3){20.0, 9.0, 0.0}, 1.0);
    ck_assert(hit.kind == SW_HIT_WATER && hit.distance == 0.0);
    ck_assert_int_eq(sweep(sim, (sw_v3){9.0, 1.01, 0.0}, (sw_v3){99.0, 1.01, 0.0}, 1.0).kind,
                     SW_HIT_NOTHING);
    ASSERT_FAILS(
        sw_sim_sweep(sim, (sw_time){0}, hit.position, hit.position, -1.0F, 0, &hit, &error),
        SW_INVALID, "radius");
    sw_sim_destroy(sim);
}
