/* Hulls under way: in waves, at any tick rate, and how they lie. */
#include "tests/body/lofting.h"

#define JET_SKI                                                                                    \
    "shapes: [{convex: [[1.65, 0.6, 0], [1.254, 0.21, 0], [0.495, 0, 0], [-1.65, 0, 0], "          \
    "[-1.65, 0.186, 0.51], [0.165, 0.186, 0.51], [0.99, 0.278, 0.3], [-1.65, 0.6, 0.6], "          \
    "[0.495, 0.6, 0.6], [1.188, 0.6, 0.36], [-1.65, 0.186, -0.51], [0.165, 0.186, -0.51], "        \
    "[0.99, 0.278, -0.3], [-1.65, 0.6, -0.6], [0.495, 0.6, -0.6], [1.188, 0.6, -0.36]]}], "        \
    "mass: 430, center_of_mass: [-0.45, 0.3, 0], "                                                 \
    "propellers: [{at: [-1.6, 0.08, 0], power: 120000, radius: 0.078}]"

#define CRUISER                                                                                    \
    "shapes: [{convex: [[7.5, 2.4, 0], [5.7, 0.84, 0], [2.25, 0, 0], [-7.5, 0, 0], "               \
    "[-7.5, 0.55, 1.9], [0.75, 0.55, 1.9], [4.5, 0.82, 1.1], [-7.5, 2.4, 2.25], "                  \
    "[2.25, 2.4, 2.25], [5.4, 2.4, 1.35], [-7.5, 0.55, -1.9], [0.75, 0.55, -1.9], "                \
    "[4.5, 0.82, -1.1], [-7.5, 2.4, -2.25], [2.25, 2.4, -2.25], [5.4, 2.4, -1.35]]}], "            \
    "mass: 20000, center_of_mass: [-1.8, 1, 0], foils: [{at: [-7.4, -0.4, 0], area: 0.5}], "       \
    "propellers: [{at: [-6.5, -0.5, 0], power: 960000, radius: 0.5}]"

/* The mean over half a minute, at full throttle. */
static double top_speed(int tick_rate, const char *water, const char *model)
{
    tank t =
        tank_in(test_world("tick_rate: %d\n%smodels: {it: {%s}}", tick_rate, water, model), "it");
    t.state.position[1] = -0.3;
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    tank_run(&t, 40.0);
    const sw_v3 start = sw_v3_load(t.state.position);
    tank_run(&t, 30.0);
    const double speed = sw_v3_distance(sw_v3_load(t.state.position), start) / 30.0;
    tank_close(&t);
    return speed;
}

TEST_LOOP(planing_boat_is_as_fast_at_any_tick_rate, 6)
{
    const char *model = _i < 3 ? JET_SKI : CRUISER;
    const double fine = top_speed(240, CALM, model);
    const double coarse = top_speed((const int[]){20, 30, 60}[_i % 3], CALM, model);
    tank_figure("%.2f m/s, for %.2f at 240 Hz", coarse, fine);
    ck_assert(fine > 15.0);
    ASSERT_NEAR(coarse / fine, 1.0, 0.02);
}

TEST(ripples_cost_a_planing_boat_little_and_a_head_sea_much)
{
    const double calm = top_speed(60, CALM, CRUISER);
    const double ripples = top_speed(60, SEA("height: 0.1, direction: 180"), CRUISER) / calm;
    const double sea = top_speed(60, SEA("height: 1.5, direction: 180"), CRUISER) / calm;
    tank_figure("it keeps %.3f of %.1f m/s in ripples, and %.3f in a sea", ripples, calm, sea);
    ASSERT_NEAR(ripples, 1.0, 0.02);
    REQUIRE(sea > 0.5 && sea < 0.9, "it keeps %g of its speed", sea);
}

/* Tank tests of DTMB 5415 give about 0.25 m at full size and Froude 0.28. */
TEST(ship_squats_with_speed_and_lifts_her_bow_past_hull_speed)
{
    double sinkages[3], trims[3];
    for (int i = 0; i < 3; i++) {
        tank t = tank_with_destroyer("tick_rate: 20\n" CALM, 142.0, "");
        if (!t.model) {
            return;
        }
        for (int tick = tank_ticks(&t, 90.0); tick > 0; tick--) {
            t.state.velocity[0] = (float)(0.28 * i * sqrt(GRAVITY * 142.0));
            tank_step(&t);
        }
        sinkages[i] = -sw_body_centre(t.model, &t.state).y;
        trims[i] = asin(tank_axis(&t, (sw_v3){1, 0, 0}).y) * 360.0 / SW_TAU;
        tank_close(&t);
    }
    tank_figure("it sinks %.2f m at Fn 0.28, and trims %.2f degrees at 0.56",
                sinkages[1] - sinkages[0], trims[2] - trims[0]);
    ASSERT_NEAR(sinkages[1] - sinkages[0], 0.25, 0.06);
    ASSERT_NEAR(trims[1] - trims[0], 0.0, 0.2);
    ASSERT_NEAR(trims[2] - trims[0], 1.2, 0.5);
}

/* The first foil is in the wake, and the others are under the keel and out to one side. */
TEST(rudder_behind_a_full_hull_meets_slower_water)
{
    static const char *const foils[] = {", foils: [{at: [-90, -6, 0], area: 9, steer: 10}]",
                                        ", foils: [{at: [-90, -14, 0], area: 9, steer: 10}]",
                                        ", foils: [{at: [-90, -6, 14], area: 9, steer: 10}]"};
    double forces[3];
    for (int i = 0; i < 3; i++) {
        tank t = tank_with(CALM, &merchant, -1.0, foils[i]);
        t.state.velocity[0] = 6.0F;
        t.state.controls.axes[SW_AXIS_RUDDER] = SW_AXIS_FULL;
        forces[i] = tank_force(&t, SW_FORCE_FOIL).force[2];
        tank_close(&t);
    }
    ASSERT_NEAR(1.0 - sqrt(forces[0] / forces[1]), 0.5 * 0.8 - 0.05, 0.03);
    ASSERT_NEAR(forces[2] / forces[1], 1.0, 0.01);
}
