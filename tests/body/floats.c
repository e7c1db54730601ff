/* Pontoons and columns. */
#include "tests/body/tank.h"

#define RAFT                                                                                       \
    "shapes: [{box: [3, 0.3, 3]}], mass: 260, pontoons: ["                                         \
    "{at: [%g, 0, 1], radius: 0.4}, {at: [%g, 0, 1], radius: 0.4}, "                               \
    "{at: [%g, 0, -1], radius: 0.4}, {at: [%g, 0, -1], radius: 0.4}]"

TEST(one_pontoon_bobs_and_never_rolls)
{
    tank t = tank_open(TWO_METRE_SEA, "shapes: [{box: 0.5}], mass: 100, pontoons: [{radius: 0.4}]");
    double low = 0;
    double high = 0;
    for (int i = tank_ticks(&t, 30); i > 0; i--) {
        tank_step(&t);
        low = fmin(low, t.state.position[1]);
        high = fmax(high, t.state.position[1]);
        ASSERT_NEAR(tank_spin(&t), 0, 0);
    }
    ck_assert(high - low > 1 && high - low < 4);
    tank_close(&t);
}

TEST_LOOP(tipped_raft_rights_itself_and_stops_rolling, 2)
{
    const double x = _i ? 3 : 1;
    tank t = tank_open(CALM, RAFT, x, -x, x, -x);
    tank_turn(&t, (sw_v3){1, 0, 0}, 40);
    ck_assert_uint_eq(sw_step_flotation(&t.step, t.model, &t.state).wet_pontoons, 0x3);
    tank_run(&t, 15);
    ASSERT_NEAR(tank_tilt(&t), 0, 0.01);
    ASSERT_NEAR(tank_spin(&t), 0, 1e-3);
    const double draft = 0.4 - t.state.position[1];
    ASSERT_NEAR(4 * SW_PI * draft * draft * (0.4 - draft / 3), 0.260, 1e-4);
    ck_assert_uint_eq(t.report.flotation.wet_pontoons, 0xF);
    tank_close(&t);
}

TEST(coefficient_scales_a_pontoons_lift_and_is_one_when_unset)
{
    tank t = tank_open(CALM, "mass: 50, pontoons: [{radius: 0.5}, {radius: 0.5, coefficient: 2}]");
    t.state.position[1] = -10;
    ASSERT_NEAR(tank_force(&t, SW_FORCE_PRESSURE).force[1], 3 * 1000 * GRAVITY * SW_PI / 6, 0.1);
    tank_close(&t);
}

TEST(all_64_pontoons_report_whether_they_are_wet)
{
    char list[2000] = "";
    for (int i = 0; i < 64; i++) {
        strncat(list, i % 3 ? "{radius: 1, at: [0, 5, 0]}," : "{radius: 1},", 30);
    }
    tank t = tank_open(CALM, "pontoons: [%s]", list);
    ck_assert(sw_step_flotation(&t.step, t.model, &t.state).wet_pontoons == 0x9249249249249249);
    tank_close(&t);
}

TEST_LOOP(presets_and_columns_ride_at_their_density, 3)
{
    static const char *const keys[] = {"pontoon_preset: sphere", "pontoon_preset: raft",
                                       "float: column"};
    tank t = tank_open(CALM, "shapes: [{box: [1, 1, 1]}], density: 0.3, %s", keys[_i]);
    tank_run(&t, 30);
    ASSERT_NEAR(t.report.flotation.submerged, 0.3, 1e-3);
    ASSERT_NEAR(t.model->mass, 300, 1e-3);
    ASSERT_NEAR(tank_tilt(&t), 0, 1e-3);
    tank_close(&t);
}

TEST_LOOP(column_nears_the_flow_exponentially_at_any_tick_rate, 4)
{
    static const int rates[] = {20, 30, 60, 240};
    tank t =
        tank_in(test_world("tick_rate: %d\nwater: [{name: sea, kind: ocean, current: [2, 0]}]\n"
                           "models: {it: {shapes: [{box: 1}], density: 1, column: {drag: 2}}}",
                           rates[_i]),
                "it");
    t.state.position[1] = -10;
    tank_run(&t, 1);
    ASSERT_NEAR(t.state.velocity[0], 1.72933, 2e-5);
    tank_close(&t);
}

TEST(column_follows_the_sea_and_feels_no_torque)
{
    tank t = tank_open(TWO_METRE_SEA, "shapes: [{box: [1, 1, 1]}], float: column");
    tank_turn(&t, (sw_v3){1, 0, 1}, 20);
    tank_run(&t, 5);
    for (int i = tank_ticks(&t, 20); i > 0; i--) {
        tank_step(&t);
        ASSERT_NEAR(t.state.position[1], tank_water(&t).height, 0.05);
    }
    ASSERT_NEAR(tank_tilt(&t), 20, 1e-4);
    tank_close(&t);
}

TEST(very_light_column_settles_at_the_slowest_tick)
{
    tank t = tank_open("tick_rate: 20\n" CALM, "shapes: [{box: 1}], mass: 1, float: column");
    t.state.position[1] = 1.5;
    tank_run(&t, 10);
    ASSERT_NEAR(0.5 - t.state.position[1], 0.001, 1e-5);
    tank_close(&t);
}
