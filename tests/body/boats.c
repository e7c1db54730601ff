/* Propellers, foils and sails, and the boats of examples/demo.yaml. */
#include "tests/body/tank.h"

#define DEGREE (SW_PI / 180)
#define OFFSHORE_Z 2000.0 /* well clear of the island */

/* The example's wind blows towards -x, so a heading of 0 is straight into it. */
static tank launch(const char *model, bool calm)
{
    sw_world *world = NULL;
    ASSERT_OK(sw_world_load(test_source_path("examples/demo.yaml"), &world, &error));
    if (calm) {
        const sw_change still = {.kind = SW_CHANGE_WEATHER, .water = "ocean"};
        ASSERT_OK(sw_world_add_change(world, &still, &error));
        ASSERT_OK(sw_world_commit(world, &error));
    }
    tank t = tank_in(world, model);
    t.state.position[2] = OFFSHORE_Z;
    return t;
}

static double heading(const tank *t)
{
    const sw_v3 bow = tank_axis(t, (sw_v3){1, 0, 0});
    return atan2(bow.z, bow.x);
}

/* Steers that heading. Returns the greatest tilt. */
static double steer(tank *t, double degrees, double seconds)
{
    double tilt = 0;
    for (int i = tank_ticks(t, seconds); i > 0; i--) {
        const double error = remainder(degrees * DEGREE - heading(t), SW_TAU);
        t->state.controls.axes[SW_AXIS_RUDDER] =
            (int8_t)(SW_AXIS_FULL * sw_clamp(2 * error + t->state.spin[1], -1, 1));
        tank_step(t);
        tilt = fmax(tilt, tank_tilt(t));
    }
    return tilt;
}

TEST(propeller_pushes_only_when_wet)
{
    tank t = tank_open(CALM, "shapes: [{box: 1}], mass: 1e6, "
                             "propellers: [{at: [0, -2, 0], thrust: 1000, control: aux_1}]");
    static const double cases[][3] = {
        {0, 127, 1000}, {0, -128, -500}, {0, 0, 0}, {2, 127, 500}, {2.2, 127, 0}};
    for (int i = 0; i < 5; i++) {
        t.state.wet = 1;
        t.state.position[1] = cases[i][0];
        t.state.controls.axes[SW_AXIS_AUX_1] = (int8_t)cases[i][1];
        const sw_load push = tank_force(&t, SW_FORCE_PROPELLER);
        ASSERT_NEAR(push.force[0], cases[i][2], 0.01);
        ASSERT_NEAR(push.torque[2], 2 * cases[i][2], 0.02);
        t.state.wet = 0;
        ASSERT_NEAR(tank_force(&t, SW_FORCE_PROPELLER).force[0], cases[i][2], 0.01);
    }
    tank_close(&t);
}

TEST(propeller_with_a_quarter_of_its_thrust_astern_has_half_its_top_speed_there)
{
    tank t = tank_open(CALM, "shapes: [{box: 1}], mass: 1e8, propellers: "
                             "[{at: [0, -3, 0], thrust: 1000, top_speed: 8, reverse: 0.25}]");
    t.state.controls.axes[SW_AXIS_THROTTLE] = -SW_AXIS_FULL;
    t.state.velocity[0] = -3.0F;
    ASSERT_NEAR(tank_force(&t, SW_FORCE_PROPELLER).force[0], -250 * (1 - 3.0 / 4), 0.5);
    tank_close(&t);
}

/* Lifting-line theory: 2 pi A / (A + 2) for each radian, at aspect ratio A. */
TEST(foil_lifts_as_a_wing_at_small_angles)
{
    tank t = tank_open(CALM, "shapes: [{box: 1}], mass: 1e8, "
                             "foils: [{at: [0, -3, 0], area: 1, span: 2}]");
    sw_v3_storef((sw_v3){5, 0, 0.1}, t.state.velocity);
    const double lift = 0.5 * 1000 * 25 * SW_TAU * 4 / 6 * 0.02;
    ASSERT_NEAR(-tank_force(&t, SW_FORCE_FOIL).force[2], lift, 0.01 * lift);
    tank_close(&t);
}

TEST(motor_boat_planes_and_holds_its_course)
{
    tank t = launch("motor_boat", true);
    tank_run(&t, 15);
    const double at_rest = t.report.flotation.submerged;
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    tank_run(&t, 30);
    tank_figure("%.1f m/s, displacing %.0f%% of its weight, trim %.1f", tank_speed(&t),
                100 * t.report.flotation.submerged / at_rest, tank_tilt(&t));
    ck_assert(t.state.velocity[0] > 9 && t.report.flotation.submerged < 0.7 * at_rest);
    ASSERT_NEAR(heading(&t), 0, 3 * DEGREE);
    ASSERT_NEAR(tank_spin(&t), 0, 0.01);
    t.state.controls.axes[SW_AXIS_THROTTLE] = -SW_AXIS_FULL;
    steer(&t, 0, 2 + 5); /* its engine takes 2 s from full ahead to full astern */
    ck_assert(sw_v3_dot(sw_v3_loadf(t.state.velocity), tank_axis(&t, (sw_v3){1, 0, 0})) < -0.5);
    tank_close(&t);
}

TEST_LOOP(motor_boat_turns_hard_either_way_in_a_sea_and_stays_upright, 2)
{
    tank t = launch("motor_boat", false);
    t.state.controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL;
    double tilt = steer(&t, 180.0 * _i, 60);
    t.state.controls.axes[SW_AXIS_RUDDER] = _i ? SW_AXIS_FULL : -SW_AXIS_FULL;
    double turned = 0;
    for (int i = tank_ticks(&t, 60); i > 0; i--) {
        tank_step(&t);
        turned -= t.state.spin[1] / 60;
        tilt = fmax(tilt, tank_tilt(&t));
    }
    tank_figure("%.0f degrees a second, greatest tilt %.0f", turned / DEGREE / 60, tilt);
    ck_assert((_i ? turned : -turned) > 2 * SW_TAU && tilt < 45);
    tank_close(&t);
}

TEST_LOOP(sailing_boat_beats_to_windward_on_both_tacks, 5)
{
    tank t = launch("sailing_boat", _i == 0);
    t.step.tick = 1000 * (uint64_t)_i;
    tank_turn(&t, (sw_v3){0, 1, 0}, -50);
    double tilt = steer(&t, 50, 60);
    const sw_v3 tacked = sw_v3_load(t.state.position);
    tilt = fmax(tilt, steer(&t, -50, 60));
    tank_figure("%.0f m and %.0f m to windward, greatest tilt %.0f", tacked.x,
                t.state.position[0] - tacked.x, tilt);
    ck_assert(tacked.x > 40 && tacked.z > OFFSHORE_Z + 40);
    ck_assert(t.state.position[0] > tacked.x + 40 && t.state.position[2] < tacked.z - 40);
    ck_assert(tilt > 5 && tilt < 45);
    tank_close(&t);
}

TEST(sail_drives_only_when_trimmed_for_the_course)
{
    static const struct {
        double heading;
        int8_t sheet;
        double least, most;
    } courses[] = {{0, 0, -1, 0}, {50, 127, -1, 0}, {90, 50, 2, 8}, {180, 127, 1.5, 8}};
    for (int i = 0; i < 4; i++) {
        tank t = launch("sailing_boat", true);
        tank_turn(&t, (sw_v3){0, 1, 0}, -courses[i].heading);
        t.state.controls.axes[SW_AXIS_SHEET] = courses[i].sheet;
        steer(&t, courses[i].heading, courses[i].most > 0 ? 30 : 3);
        const double way =
            sw_v3_dot(sw_v3_loadf(t.state.velocity), tank_axis(&t, (sw_v3){1, 0, 0}));
        REQUIRE(way > courses[i].least && way < courses[i].most, "%g m/s at %g degrees", way,
                courses[i].heading);
        tank_close(&t);
    }
}

TEST_LOOP(capsized_boat_rights_itself_in_a_sea, 2)
{
    tank t = launch(_i ? "sailing_boat" : "motor_boat", false);
    tank_turn(&t, (sw_v3){1, 0, 0}, 150);
    tank_run(&t, 30);
    ck_assert(tank_tilt(&t) < 35);
    tank_close(&t);
}

TEST(example_swimmer_crosses_the_sea)
{
    tank t = launch("swimmer", false);
    t.state.controls.axes[SW_AXIS_MOVE_Z] = SW_AXIS_FULL;
    tank_run(&t, 30);
    ck_assert_int_eq(t.state.mode, SW_MODE_SWIMMING);
    ASSERT_NEAR(t.state.position[2] - OFFSHORE_Z, 45, 4);
    tank_close(&t);
}
