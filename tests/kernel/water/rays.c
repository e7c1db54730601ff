#include <stdio.h>

#include "tests/kernel/water/random_world.h"

#define TOLERANCE 2e-3
#define STRIDE 0.01

static sw_hit cast(const sw_world *world, uint64_t tick, const double ends[6])
{
    sw_hit hit;
    sw_water_raycast(sw_world_water(world), at_tick(tick), 0, ends, 1, &hit);
    return hit;
}

static double length_of(const double ends[6])
{
    return hypot(hypot(ends[3] - ends[0], ends[5] - ends[2]), ends[4] - ends[1]);
}

static void point_along(const double ends[6], double distance, double point[3])
{
    const double t = distance / length_of(ends);
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = ends[axis] + (ends[axis + 3] - ends[axis]) * t;
    }
}

/* Steep, shallow and level rays, from either side. One in three is aimed to graze the surface. */
static void aim(const sw_world *world, uint64_t tick, sw_random *random, double x, double z,
                double ends[6])
{
    const double heading = sw_random_between(random, 0, 2.0 * M_PI);
    double way[3] = {cos(heading), pow(sw_random_between(random, -1.1, 1.1), 5), sin(heading)};
    const sw_sample there = column_at(world, tick, x, z);
    double y = there.water ? there.height : 0.0;
    if (sw_random_below(random, 3) == 0) {
        way[1] = -(way[0] * there.normal[0] + way[2] * there.normal[2]) / there.normal[1];
        y += sw_random_between(random, -0.006, 0.006);
    } else {
        y += sw_random_between(random, -1, 1);
    }
    for (int end = 0; end < 2; end++) {
        const double reach = sw_random_between(random, 0.5, 8) * (2 * end - 1);
        ends[3 * end] = x + way[0] * reach;
        ends[3 * end + 1] = y + way[1] * reach;
        ends[3 * end + 2] = z + way[2] * reach;
    }
}

/* The deepest that the ray goes through the reference surface before that distance. No surface at
 * the steepness bound is steeper than `slope`, which lets the march stride where it is far off. */
static double deepest_crossing(const reference *sea, const double ends[6], double distance)
{
    double slope = 0.0;
    for (size_t i = 0; i < sea->count; i++) {
        slope += 5.0 * sea->waves[i].k * sea->waves[i].amplitude;
    }
    double rest[2] = {ends[0], ends[2]};
    const double side = copysign(1.0, ends[1] - reference_height(sea, ends[0], ends[2], rest));
    double deepest = 0.0;
    for (double along = 0.0; along <= distance;) {
        double point[3];
        point_along(ends, along, point);
        const double gap = side * (point[1] - reference_height(sea, point[0], point[2], rest));
        deepest = fmax(deepest, -gap);
        along += fmax(STRIDE, gap / (slope + 1.0));
    }
    return deepest;
}

TEST_LOOP(rays_agree_with_a_dense_march_in_double_precision, 4)
{
    static const char *const seas[] = {G2, SWELL,
                                       "{height: 3, period: 6, choppiness: 10, count: 8}",
                                       ("{choppiness: 1, waves: [{length: 30, amplitude: 1.9}, "
                                        "{length: 2, amplitude: 0.127, direction: 30}]}")};
    static reference sea;
    sw_world *world = ocean_world(seas[_i]);
    sw_random random = {(uint64_t)_i};
    const int rays = test_size(300, 25000);
    int hits = 0;
    double worst[2] = {0.0, 0.0};
    for (int i = 0; i < rays; i++) {
        const uint64_t tick = sw_random_below(&random, 1U << 31);
        const double x = sw_random_between(&random, -9e5, 9e5);
        double ends[6];
        aim(world, tick, &random, x, -x / 3.0, ends);
        reference_start(&sea, ends[0], ends[2]);
        reference_add(&sea, find_sea(world, "sea"), 1.0, at_tick(tick));
        const sw_hit hit = cast(world, tick, ends);
        if (hit.kind == SW_HIT_WATER) {
            const double *at = hit.position;
            worst[0] =
                fmax(worst[0],
                     fabs(at[1] - reference_height(&sea, at[0], at[2], (double[]){at[0], at[2]})));
            hits++;
        }
        worst[1] =
            fmax(worst[1], deepest_crossing(&sea, ends, hit.kind ? hit.distance : length_of(ends)));
        REQUIRE(worst[0] <= TOLERANCE && worst[1] <= TOLERANCE, "ray %d: off by %g, missed %g", i,
                worst[0], worst[1]);
    }
    ck_assert(hits > rays / 4 && hits < rays);
    if (test_size(0, 1)) {
        printf("%d rays, %d hits: off by %.3f mm, deepest miss %.3f mm\n", rays, hits,
               worst[0] * 1e3, worst[1] * 1e3);
        fflush(stdout);
    }
    sw_world_destroy(world);
}

/* Marches over the topmost surface and the ground. A gap that changes sign by a leap is a wall,
 * and after one the march starts afresh. */
static void require_no_earlier_crossing(const sw_world *world, uint64_t tick, const double ends[6],
                                        double distance, int seed)
{
    static double xz[2 * 4000];
    static double heights[4000];
    static double ys[4000];
    const size_t count = (size_t)fmin(distance / STRIDE, 4000);
    for (size_t i = 0; i < count; i++) {
        double point[3];
        point_along(ends, (double)i * STRIDE, point);
        xz[2 * i] = point[0];
        xz[2 * i + 1] = point[2];
        ys[i] = point[1];
    }
    sw_water_heights(sw_world_water(world), at_tick(tick), 0, xz, count, heights);
    const sw_terrain *terrain = sw_world_terrain(world);
    double side = 0.0;
    for (size_t i = 0; i < count; i++) {
        const double gap = ys[i] - heights[i];
        const bool joined =
            i > 1 && fabs(heights[i] - 2.0 * heights[i - 1] + heights[i - 2]) < 1e-3;
        side = joined ? side : 0.0;
        REQUIRE(!(side * gap < -TOLERANCE), "world %d: missed the water at %g, %g", seed, xz[2 * i],
                xz[2 * i + 1]);
        side = fabs(gap) > TOLERANCE ? copysign(1.0, gap) : side;
        REQUIRE(!terrain || (ys[i] - sw_terrain_height(terrain, xz[2 * i], xz[2 * i + 1], NULL)) *
                                    (ys[0] - sw_terrain_height(terrain, xz[0], xz[1], NULL)) >=
                                0.0,
                "world %d: missed the ground", seed);
    }
}

TEST(rays_find_the_first_crossing_among_shores_rivers_and_blends)
{
    int hits[SW_HIT_TERRAIN + 1] = {0};
    for (int seed = 0; seed < test_size(16, 500); seed++) {
        sw_random random = {(uint64_t)seed};
        sw_world *world = random_world((uint64_t)seed, seed % 4 < 2 ? WORLD_SMOOTH : 0);
        for (int i = 0; i < test_size(100, 200); i++) {
            const uint64_t tick = sw_random_below(&random, RANDOM_TICKS);
            const double x = sw_random_between(&random, -120, 120);
            double ends[6];
            aim(world, tick, &random, x, sw_random_between(&random, -120, 120), ends);
            const sw_hit hit = cast(world, tick, ends);
            const double *at = hit.position;
            if (hit.kind == SW_HIT_TERRAIN) {
                ASSERT_NEAR(sw_terrain_height(sw_world_terrain(world), at[0], at[2], NULL), at[1],
                            1e-5);
            } else if (hit.kind == SW_HIT_WATER &&
                       !(fabs(height_at(world, tick, at[0], at[2]) - at[1]) <= TOLERANCE)) {
                /* Under another water, or under the roof of a cave. */
                ck_assert(height_at(world, tick, at[0], at[2]) > at[1]);
            }
            hits[hit.kind]++;
            require_no_earlier_crossing(world, tick, ends,
                                        hit.kind ? hit.distance : length_of(ends), seed);
        }
        sw_world_destroy(world);
    }
    ck_assert(hits[SW_HIT_NOTHING] > 100 && hits[SW_HIT_WATER] > 500 && hits[SW_HIT_TERRAIN] > 10);
}

TEST(a_level_ray_that_grazes_a_crest_hits_it)
{
    sw_world *world = ocean_world(W1);
    const sw_hit hit = cast(world, 0, (double[]){5, 0.998, 0, 5000, 0.998, 0});
    ck_assert(hit.kind == SW_HIT_WATER && hit.water == 1);
    ASSERT_NEAR(hit.position[0], 20.0 - acos(0.998) * 10.0 / M_PI, 2e-3);
    ASSERT_NEAR(hit.distance, hit.position[0] - 5.0, 1e-9);
    ASSERT_NEAR(hit.normal[0], -0.1 * M_PI * sin(acos(0.998)), 1e-3);
    ck_assert(cast(world, 0, (double[]){5, 1.002, 0, 5000, 1.002, 0}).kind == SW_HIT_NOTHING);
    sw_world_destroy(world);
}

TEST(a_ray_that_starts_on_the_surface_hits_it_there)
{
    sw_world *world = ocean_world(W1);
    const sw_hit hit = cast(world, 0, (double[]){0, 1.0002, 0, 0, 9, 0});
    ck_assert(hit.kind == SW_HIT_WATER && hit.distance == 0.0);
    ck_assert(cast(world, 0, (double[]){0, 1.002, 0, 0, 9, 0}).kind == SW_HIT_NOTHING);
    sw_world_destroy(world);
}

TEST(a_ray_meets_stacked_surfaces_in_order_and_no_walls)
{
    sw_world *world =
        test_world("water: [{name: sea, kind: ocean}, {name: duct, kind: pool, level: 20, bed: 18, "
                   "outline: [[-2, -90], [2, -90], [2, 90], [-2, 90]]}]");
    ASSERT_NEAR(cast(world, 0, (double[]){0, 50, 0, 0, -50, 0}).position[1], 20.0, 1e-6);
    ASSERT_NEAR(cast(world, 0, (double[]){0, -50, 0, 0, 50, 0}).position[1], 0.0, 1e-6);
    ASSERT_NEAR(cast(world, 0, (double[]){-9e5, 21, 0, 9e5, 19, 0}).position[0], 0.0, 1e-2);
    ASSERT_NEAR(cast(world, 0, (double[]){9, 1e8, 0, 9, -1e8, 0}).position[1], 0.0, 1e-6);
    ck_assert(cast(world, 0, (double[]){-9, 19, 0, 9, 19, 0}).kind == SW_HIT_NOTHING);
    ck_assert(cast(world, 0, (double[]){0, 5, 0, 0, 5, 0}).kind == SW_HIT_NOTHING);
    ck_assert(cast(world, 0, (double[]){NAN, 5, 0, 0, -5, 0}).kind == SW_HIT_NOTHING);
    sw_hit hit;
    const sw_water *water = sw_world_water(world);
    sw_water_raycast(water, at_tick(0), sw_water_find(water, "sea"),
                     (double[]){0, 50, 0, 0, -50, 0}, 1, &hit);
    ASSERT_NEAR(hit.distance, 50.0, 1e-6);
    sw_world_destroy(world);
}

static double spikes(double x, double z)
{
    return 20.0 * sin(x * 12.9 + z * 7.7);
}

TEST(long_rays_meet_rough_ground_on_and_beyond_the_grid)
{
    sw_world *world = test_world("%s", test_terrain(spikes));
    const sw_terrain *terrain = sw_world_terrain(world);
    sw_random random = {8};
    for (int i = 0; i < 300; i++) {
        double ends[6];
        for (int n = 0; n < 6; n++) {
            ends[n] = n % 3 == 1 ? sw_random_between(&random, 18, 21)
                                 : sw_random_between(&random, -400, 400);
        }
        ends[1] = 20.1;
        ends[5] = i % 5 ? ends[5] : ends[2];
        const sw_hit hit = cast(world, 0, ends);
        for (int step = 0; step * 0.05 < (hit.kind ? hit.distance : length_of(ends)); step++) {
            double point[3];
            point_along(ends, step * 0.05, point);
            REQUIRE(point[1] >= sw_terrain_height(terrain, point[0], point[2], NULL), "ray %d", i);
        }
        if (hit.kind) {
            ASSERT_NEAR(sw_terrain_height(terrain, hit.position[0], hit.position[2], NULL),
                        hit.position[1], 1e-5);
        }
    }
    sw_world_destroy(world);
}
