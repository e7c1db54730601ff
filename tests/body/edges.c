/* Hulls that reach past the edge of their water. */
#include "tests/body/tank.h"

#define STRIP(keys, from, to)                                                                      \
    "{kind: lake, " keys ", outline: [[-100, " #from "], [100, " #from "], [100, " #to "], "       \
    "[-100, " #to "]]}"
#define CANAL STRIP("name: canal", -5.25, 5.25)

/* It is 10 m wide in the water, and draws 2 m. */
#define FERRY                                                                                      \
    "shapes: [{box: [60, 5, 10]}, {box: [60, 0.3, %g], at: [0, 2.6, 0]}], mass: 1200000, "         \
    "center_of_mass: [0, 0, 0]"

static void assert_rests_at(tank *t, double y)
{
    t->state.position[1] = y;
    tank_run(t, 20);
    ASSERT_NEAR(t->state.position[1], y, 0.002);
    ASSERT_NEAR(hypot(t->state.position[0], t->state.position[2]), 0, 0.01);
    ASSERT_NEAR(tank_tilt(t), 0, 0.02);
    tank_close(t);
}

TEST_LOOP(deck_that_overhangs_the_edge_costs_no_lift, 8)
{
    static const char *const waters[] = {
        "water: [" CANAL "]\n", "water: [" STRIP("name: basin", -5.25, 90) "]\n",
        "water: [" CANAL ", {name: sea, kind: ocean, level: -3}]\n",
        "water: [" CANAL ", " STRIP("name: lock, level: 2", 5.5, 30) "]\n"};
    tank t = tank_open(waters[_i % 4], FERRY, _i / 4 ? 30.0 : 14.0);
    assert_rests_at(&t, 0.5);
}

TEST(flared_side_is_lifted_by_its_wet_part)
{
    /* A prism that is 4 + 2 y wide, and draws 1 m. */
    tank t = tank_open("water: [" STRIP("name: canal", -3.1, 3.1) "]\n",
                       "shapes: [{convex: [[-10, 0, -2], [-10, 0, 2], [10, 0, -2], [10, 0, 2], "
                       "[-10, 3, -5], [-10, 3, 5], [10, 3, -5], [10, 3, 5]]}], mass: 100000");
    assert_rests_at(&t, -1);
}

TEST(canal_between_the_samples_still_lifts)
{
    tank t = tank_open("water: [" STRIP("name: canal", -0.7, 0.7) "]\n",
                       "shapes: [{box: [40, 3, 1]}, {box: [40, 0.2, 30], at: [0, 1.5, 0]}], "
                       "mass: 80000, center_of_mass: [0, -1, 0]");
    assert_rests_at(&t, -0.5);
}

TEST_LOOP(small_floats_lose_nothing_to_an_overhang, 3)
{
    static const char *const floats[] = {
        "mass: 36", "density: 0.4, float: column",
        "mass: 26.18, pontoons: [{at: [2, 0, 0], radius: 0.2}, {at: [-2, 0, 0], radius: 0.2}]"};
    double heights[2];
    for (int narrow = 0; narrow < 2; narrow++) {
        tank t = tank_open(narrow ? "water: [" STRIP("name: canal", -0.25, 0.25) "]\n" : CALM,
                           "shapes: [{box: [0.6, 0.3, 0.4]}, {box: [0.6, 0.02, 1.5], at: [0, 0.15, "
                           "0]}], center_of_mass: [0, -0.1, 0], %s",
                           floats[_i]);
        tank_run(&t, 10);
        heights[narrow] = t.state.position[1];
        tank_close(&t);
    }
    ASSERT_NEAR(heights[1], heights[0], 1e-6);
    ASSERT_NEAR(heights[1], 0, 0.15);
}

TEST(lift_ends_exactly_at_the_edge)
{
    tank t = tank_open("water: [" STRIP("name: basin", -90, 0) "]\n",
                       "shapes: [{box: [12, 1, 3]}], density: 0.5");
    const double weight = t.model->mass * GRAVITY;
    for (int i = 0; i <= 28; i++) {
        const double beyond = 0.1 * i + 0.03;
        t.state.position[2] = beyond - 1.5;
        const sw_load pressure = tank_force(&t, SW_FORCE_PRESSURE);
        const double share = 1 - beyond / 3;
        ASSERT_NEAR(pressure.force[1] / weight, share, 0.002);
        ASSERT_NEAR(pressure.torque[0] / weight, share * beyond / 2, 0.002);
    }
    tank_close(&t);
}
