#include "tests/replication/scenes.h"
#include "tests/support/test.h"

TEST(a_thousand_drifting_bodies_cost_8_kbit_and_keep_the_servers_bits_through_new_weather)
{
    const scene_figures figures = scene_measure((scene_def){.seconds = 10, .seed = 1});
    ck_assert_uint_eq(figures.fewest_bodies, 1000);
    ck_assert_double_le(figures.kbit_per_second, 8.0);
    ck_assert_uint_gt(figures.looks, 80000);
    ck_assert_uint_eq(figures.equal, figures.looks);
    ck_assert_uint_gt(figures.checks, 1000);
    ck_assert_uint_eq(figures.mismatches, 0);
}

static void require_jostling(scene_figures figures, double most_kbit)
{
    ck_assert_double_ge(figures.touching, 50.0);
    ck_assert_double_le(figures.kbit_per_second, most_kbit);
    ck_assert_double_gt(figures.error_p99, 0.0);
    ck_assert_double_le(figures.error_p99, 0.02);
    ck_assert_double_le(figures.corner_error_p99, 0.04);
    ck_assert_double_le(figures.most_behind, 0.2);
    /* The bytes are not saved by leaving contacts out. A few are still on their way. */
    ck_assert_double_ge((double)figures.touches_heard, 0.95 * (double)figures.touches);
    ck_assert_uint_eq(figures.equal, figures.looks);
    ck_assert_uint_eq(figures.false_claims, 0);
    ck_assert_uint_eq(figures.mismatches, 0);
}

TEST(a_jostling_hundred_and_eight_boats_cost_70_kbit_and_are_drawn_within_2_cm)
{
    const scene_figures figures = scene_measure((scene_def){SCENE_BUSY, .seconds = 8, .seed = 2});
    ck_assert_uint_ge(figures.fewest_bodies, 1008);
    require_jostling(figures, 70.0);
}

/* Its inputs go 30 times a second, and its boat's exact state 20. */
TEST(at_the_helm_of_one_of_those_boats_they_cost_110_kbit)
{
    const scene_figures figures =
        scene_measure((scene_def){SCENE_BUSY, .steering = true, .seconds = 8, .seed = 2});
    ck_assert_uint_ge(figures.fewest_bodies, 1008);
    require_jostling(figures, 110.0);
}

TEST(eighty_crates_that_rub_in_a_pen_cost_45_kbit_and_are_drawn_within_2_cm)
{
    const scene_figures figures = scene_measure((scene_def){SCENE_PEN, .seconds = 30, .seed = 2});
    ck_assert_uint_ge(figures.fewest_bodies, 80);
    require_jostling(figures, 45.0);
}
