/* How hulls turn and keep their course. */
#include "tests/body/lofting.h"

/* The rudder is 1.8% of length times draft. The thrust is that of a 9 MW engine. */
#define GEAR                                                                                       \
    ", gyration: [11, 45, 45], propellers: [{at: [-86, -7.3, 0], radius: 3.2, thrust: 1.3e6, "     \
    "top_speed: 17}],"                                                                             \
    " foils: [{at: [-90, -6.5, 0], area: 35.6, span: 8, steer: 35}]"

static tank laden_merchant(double speed)
{
    tank t = tank_with("tick_rate: 20\n" CALM, &merchant, -1.0, GEAR);
    t.state.velocity[0] = (float)speed;
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    return t;
}

/* Steps until the heading has changed by that many degrees more, or the time is up. */
static double turn_by(tank *t, double degrees, double seconds)
{
    double turned = 0.0;
    for (int i = tank_ticks(t, seconds); i > 0 && fabs(turned) < degrees; i--) {
        tank_step(t);
        turned -= t->state.spin[1] * 360.0 / SW_TAU / t->step.settings->tick_rate;
    }
    return turned;
}

/* The limits are those of IMO's resolution MSC.137(76). */
TEST_LOOP(merchant_ship_turns_within_the_imo_limits_and_heels_outward, 2)
{
    const int side = _i ? -1 : 1;
    tank t = laden_merchant(7.5);
    tank_run(&t, 120.0);
    const double speed = tank_speed(&t);
    const sw_v3 start = sw_v3_load(t.state.position);
    t.state.controls.axes[SW_AXIS_RUDDER] = (int8_t)(side * SW_AXIS_FULL);
    ck_assert(side * turn_by(&t, 90.0, 600.0) >= 90.0);
    const double advance = (t.state.position[0] - start.x) / merchant.length;
    const double heel = side * asin(tank_axis(&t, (sw_v3){0, 0, 1}).y) * 360.0 / SW_TAU;
    ck_assert(side * turn_by(&t, 90.0, 600.0) >= 90.0);
    const double diameter = side * (t.state.position[2] - start.z) / merchant.length;
    tank_figure("from %.1f m/s: advance %.2f, tactical diameter %.2f, heel %.2f degrees outward, "
                "then %.1f m/s",
                speed, advance, diameter, heel, tank_speed(&t));
    REQUIRE(advance > 2.5 && advance < 4.5, "the advance is %g", advance);
    REQUIRE(diameter > 2.5 && diameter < 5.0, "the tactical diameter is %g", diameter);
    ck_assert(heel > 0.1);
    tank_close(&t);
}

TEST(rudder_in_the_wash_turns_a_ship_that_barely_moves)
{
    tank t = laden_merchant(1.03);
    t.state.controls.axes[SW_AXIS_RUDDER] = SW_AXIS_FULL;
    const double turned = turn_by(&t, 360.0, 60.0);
    tank_figure("%.1f degrees in a minute", turned);
    ck_assert(turned > 10.0);
    tank_close(&t);

    t = laden_merchant(0.0);
    t.state.controls.axes[SW_AXIS_THROTTLE] = -SW_AXIS_FULL;
    t.state.controls.axes[SW_AXIS_RUDDER] = SW_AXIS_FULL;
    ASSERT_NEAR(turn_by(&t, 360.0, 20.0), 0.0, 0.2);
    tank_close(&t);
}

TEST_LOOP(course_stable_hull_with_no_rudder_runs_straight, 2)
{
    const double length = _i ? 142.0 : wigley.length;
    tank t = _i ? tank_with_destroyer(CALM, length, "") : tank_with(CALM, &wigley, -0.1, "");
    if (!t.model) {
        return;
    }
    const double speed = 0.2 * sqrt(GRAVITY * length);
    t.state.velocity[0] = (float)speed;
    for (int i = tank_ticks(&t, 20.0 * length / speed); i > 0; i--) {
        const sw_v3 bow = tank_axis(&t, (sw_v3){1, 0, 0});
        const double lag = speed - sw_v3_dot(sw_v3_loadf(t.state.velocity), bow);
        sw_v3_storef(sw_v3_scale(bow, 10.0 * t.model->mass * lag), t.load.force);
        tank_step(&t);
    }
    const double off = asin(tank_axis(&t, (sw_v3){1, 0, 0}).z) * 360.0 / SW_TAU;
    tank_figure("%.3f degrees off after 20 lengths", off);
    ASSERT_NEAR(off, 0.0, 1.0);
    tank_close(&t);
}

/* Clarke's regression, over half the density, the speed squared and the length squared or cubed. */
TEST(hull_at_a_drift_angle_lifts_and_turns_away)
{
    tank t = tank_with(CALM, &merchant, -1.0, "");
    t.state.wet = 1;
    sw_v3_storef((sw_v3){5.0, 0.0, 0.1}, t.state.velocity);
    const sw_load lift = tank_force(&t, SW_FORCE_LIFT);
    const double scale = 500.0 * 5.0 * 0.1 * SW_PI * merchant.draft * merchant.draft;
    ASSERT_NEAR(-lift.force[2] / scale, 1.0 + 0.4 * 0.8 * merchant.beam / merchant.draft, 0.2);
    ASSERT_NEAR(lift.torque[1] / (scale * merchant.length),
                0.5 + 2.4 * merchant.draft / merchant.length, 0.2);
    tank_close(&t);
}

/* Its few faces are cut into triangles that are not mirror images. Its deep forefoot steers it once
 * it heels, which magnifies any bias. */
static sw_v3 run_runabout(int rudder, double seconds)
{
    tank t = tank_open(
        CALM, "shapes: [{convex: [[2.6, 0.6, 0], [1, 0.6, 1], [1, 0.6, -1], [-2.4, 0.6, 1],"
              " [-2.4, 0.6, -1], [1.8, -0.3, 0], [0.6, -0.2, 0.8], [0.6, -0.2, -0.8],"
              " [-2.4, -0.2, 0.8], [-2.4, -0.2, -0.8]]}], mass: 600,"
              " center_of_mass: [-0.6, 0, 0], foils: [{at: [-1.6, -0.4, 0], area: 0.3}],"
              " propellers: [{at: [-2.5, -0.45, 0], power: 30000, steer: 30}]");
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    tank_run(&t, 20.0);
    ck_assert(tank_speed(&t) > 12.0);
    t.state.controls.axes[SW_AXIS_RUDDER] = (int8_t)rudder;
    tank_run(&t, seconds);
    const sw_v3 end = sw_v3_load(t.state.position);
    tank_close(&t);
    return end;
}

TEST(planing_hull_with_like_sides_runs_straight_and_turns_alike_both_ways)
{
    ASSERT_NEAR(run_runabout(0, 10.0).z, 0.0, 0.05);
    const sw_v3 port = run_runabout(-SW_AXIS_FULL, 10.0),
                starboard = run_runabout(SW_AXIS_FULL, 10.0);
    ck_assert(fabs(starboard.z) > 10.0);
    ASSERT_NEAR(port.x, starboard.x, 0.05);
    ASSERT_NEAR(port.z, -starboard.z, 0.05);
}
