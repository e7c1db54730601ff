/* Contacts with the terrain and with beds, with no simulation and no closest-point query. */
#include "content/world.h"
#include "kernel/geometry/sweep.h"
#include "tests/support/test.h"

#define MODELS "models: {crate: {shapes: [{box: 1}]}, ball: {shapes: [{sphere: 0.5}]}}\n"

/* A plane through the origin that rises by 3 in 4 towards +x. */
static uint16_t samples[4] = {0, 100, 0, 100};
static const sw_terrain slope = {2, 2, 100, {-40, -30, -40}, {40, 30, 40}, samples};

static sw_shape_pair pair_with_ground(const sw_world *world, const char *name,
                                      const sw_terrain *terrain)
{
    const sw_model *model;
    ASSERT_OK(sw_world_need_model(world, name, &model, &error));
    const sw_model_pieces *pieces = sw_model_pieces_create(model);
    return (sw_shape_pair){.models = {model},
                           .pieces = {pieces},
                           .masks = {pieces->blocking},
                           .water = sw_world_water(world),
                           .terrain = terrain,
                           .margin = 0.01};
}

static sw_pair_motion falling(sw_v3 from, double speed, double seconds)
{
    return (sw_pair_motion){.frames = {{from, {0, 0, 0, 1}}, {.rotation.w = 1}},
                            .twists = {{.linear.y = -speed}},
                            .duration = seconds};
}

static void finish(sw_world *world, const sw_shape_pair *pair)
{
    sw_model_pieces_destroy((sw_model_pieces *)pair->pieces[0]);
    sw_world_destroy(world);
}

TEST(a_ball_on_a_slope_touches_along_its_normal_at_the_depth_of_its_overlap)
{
    sw_world *world = test_world(MODELS);
    const sw_shape_pair pair = pair_with_ground(world, "ball", &slope);
    const sw_v3 normal = {-0.6, 0.8, 0};
    const sw_pair_motion motion = falling(sw_v3_along((sw_v3){8, 6, 20}, normal, 0.48), 0, 0.02);
    sw_proximity found;
    sw_narrow_phase(&pair, &motion, NULL, 0, &found);
    ck_assert_uint_eq(found.manifolds.count, 1);
    const sw_manifold_group *manifold = sw_manifold_set_reduce(&found.manifolds, 0);
    ASSERT_NEAR(sw_v3_distance(manifold->normal, normal), 0, 1e-6);
    ASSERT_NEAR(manifold->points[0].gap, -0.02, 1e-6);
    finish(world, &pair);
}

TEST(a_crate_on_a_bed_stands_on_its_four_corners)
{
    sw_world *world = test_world(MODELS "water: [{name: sea, kind: ocean, bed: -5}]");
    const sw_shape_pair pair = pair_with_ground(world, "crate", NULL);
    const sw_pair_motion motion = falling((sw_v3){0, -4.496, 0}, 0, 0.02);
    sw_proximity found;
    sw_narrow_phase(&pair, &motion, NULL, 0, &found);
    ck_assert_uint_eq(found.manifolds.count, 1);
    const sw_manifold_group *manifold = sw_manifold_set_reduce(&found.manifolds, 0);
    ck_assert_uint_eq(manifold->count, 4);
    for (int i = 0; i < 4; i++) {
        ASSERT_NEAR(manifold->points[i].gap, 0.004, 1e-6);
        ASSERT_NEAR(fabs(manifold->points[i].at.x) + fabs(manifold->points[i].at.z), 1, 1e-6);
    }
    finish(world, &pair);
}

TEST(a_ball_that_falls_on_a_slope_hits_it_when_its_centre_is_a_radius_away)
{
    sw_world *world = test_world(MODELS);
    const sw_shape_pair pair = pair_with_ground(world, "ball", &slope);
    const sw_pair_motion motion = falling((sw_v3){8, 16, 20}, 100, 1);
    ASSERT_NEAR(sw_time_of_impact(&pair, &motion, NULL, 0, 0.25), (10 - 0.5 / 0.8) / 100, 5e-4);
    const sw_pair_motion short_fall = falling((sw_v3){8, 16, 20}, 9, 1);
    ASSERT_NEAR(sw_time_of_impact(&pair, &short_fall, NULL, 0, 0.25), 1, 0);
    finish(world, &pair);
}
