#include "tests/replication/scenes.h"
#include "tests/support/test.h"

TEST(a_thousand_drifting_bodies_cost_16_kbit_and_keep_the_servers_bits_through_new_weather)
{
    const scene_figures figures = scene_measure((scene_def){.seconds = 10, .seed = 1});
    ck_assert_uint_eq(figures.fewest_bodies, 1000);
    ck_assert_double_le(figures.kbit_per_second, 16.0);
    ck_assert_uint_gt(figures.looks, 80000);
    ck_assert_uint_eq(figures.equal, figures.looks);
    ck_assert_uint_gt(figures.checks, 1000);
    ck_assert_uint_eq(figures.mismatches, 0);
}

/* Once as an onlooker, and once at the helm of one of the boats. */
TEST_LOOP(a_jostling_hundred_and_eight_boats_cost_160_kbit_and_are_drawn_within_10_cm, 2)
{
    const scene_figures figures =
        scene_measure((scene_def){.busy = true, .steering = _i == 1, .seconds = 8, .seed = 2});
    ck_assert_uint_ge(figures.fewest_bodies, 1008);
    ck_assert_double_ge(figures.touching, 50.0);
    ck_assert_double_le(figures.kbit_per_second, 160.0);
    ck_assert_double_gt(figures.error_p99, 0.0);
    ck_assert_double_le(figures.error_p99, 0.10);
    ck_assert_double_le(figures.most_behind, 0.2);
    ck_assert_uint_eq(figures.equal, figures.looks);
    ck_assert_uint_eq(figures.false_claims, 0);
    ck_assert_uint_eq(figures.mismatches, 0);
}
