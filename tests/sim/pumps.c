/* Bilge pumps and ballast tanks. */
#include "tests/sim/flooded.h"

static sw_sim *fixed_hold(const char *keys, double y)
{
    return sim_of(CALM "models: {barge: {" BOX_BARGE ", interiors: [{" MIDSHIP_HOLD ", %s}]}}\n"
                       "bodies: [{name: barge, model: barge, at: [0, %g, 0], motion: static}]",
                  keys, y);
}

TEST(a_pump_follows_its_control_and_stops_when_dry)
{
    sw_sim *sim = fixed_hold("fill: 0.125, pumps: [{rate: 1.27}]", 1.0);
    set_axis(sim, "barge", SW_AXIS_AUX_1, -SW_AXIS_FULL);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), 20.0, 1e-6);
    set_axis(sim, "barge", SW_AXIS_AUX_1, 50);
    run_seconds(sim, 10.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), 15.0, 1e-4);
    run_seconds(sim, 31.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), 0.0, 0.0);
    sw_sim_destroy(sim);
}

TEST(a_pump_leaves_the_water_below_its_intake)
{
    sw_sim *sim =
        fixed_hold("fill: 0.125, pumps: [{rate: 1, at: [2, -1.8, 0], control: sheet}]", 1.0);
    set_axis(sim, "barge", SW_AXIS_SHEET, SW_AXIS_FULL);
    run_seconds(sim, 20.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), 0.2 * 40.0, 1e-4);
    sw_sim_destroy(sim);
}

TEST(a_pump_holds_a_leak_at_the_head_where_their_flows_match)
{
    sw_sim *sim = fixed_hold("holes: [{at: [0, -2, 0], area: 1}], pumps: [{rate: 2}]", 1.0);
    set_axis(sim, "barge", SW_AXIS_AUX_1, SW_AXIS_FULL);
    ck_assert_int_eq(count_events_for(sim, 200.0, SW_EVENT_FLOODING), 1);
    ASSERT_NEAR(orifice_flow(1.0, -detail_of(sim, "barge").interiors[0].level), 2.0, 0.002);
    sw_sim_destroy(sim);
}

TEST_LOOP(a_pump_that_outruns_a_leak_does_not_report_it_over_and_over, 2)
{
    sw_sim *sim =
        fixed_hold(_i ? "holes: [{at: [0, -2, 0], area: 0.1}], pumps: [{rate: 2, at: [1, -2, 0]}]"
                      : "holes: [{at: [0, -2, 0], area: 0.1}], pumps: [{rate: 2}]",
                   1.0);
    set_axis(sim, "barge", SW_AXIS_AUX_1, SW_AXIS_FULL);
    ck_assert_int_le(count_events_for(sim, 5.0, SW_EVENT_FLOODING), 1);
    ASSERT_NEAR(water_in(sim, "barge", 0), 0.0, orifice_flow(0.1, 1.0) / 59.0);
    sw_sim_destroy(sim);
}

TEST_LOOP(a_pump_weakens_with_its_lift, 3)
{
    static const double lifts[] = {0.0, 30.0, 50.0}, shares[] = {1.0, 0.25, 0.0};
    sw_sim *sim = fixed_hold("fill: 0.5, ballast: {rate: 1, max_head: 40}", -lifts[_i]);
    set_axis(sim, "barge", SW_AXIS_AUX_2, -SW_AXIS_FULL);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(80.0 - water_in(sim, "barge", 0), shares[_i], 0.001);
    sw_sim_destroy(sim);
}

TEST(a_ballast_tank_takes_nothing_out_of_the_water)
{
    sw_sim *sim = fixed_hold("ballast: {rate: 1}", 2.5);
    set_axis(sim, "barge", SW_AXIS_AUX_2, SW_AXIS_FULL);
    run_seconds(sim, 1.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), 0.0, 0.0);
    sw_sim_destroy(sim);
}

/* It displaces 180 t and weighs 162, so it is neutral with 18 of its tank's 24 m3. */
TEST_LOOP(a_submarine_dives_hovers_and_surfaces, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of(
        "tick_rate: %d\n" CALM "models:\n"
        "  sub: {shapes: [{box: [20, 3, 3]}], mass: 162000, center_of_mass: [0, -0.5, 0],\n"
        "        interiors: [{min: [-4, -1.5, -1.5], max: [4, -0.5, 1.5], ballast: {rate: 2}}]}\n"
        "bodies: [{name: sub, model: sub, at: [0, -1.2, 0]}]",
        tick_rates[_i]);
    set_axis(sim, "sub", SW_AXIS_AUX_2, SW_AXIS_FULL);
    ck_assert_int_eq(count_events_for(sim, 5.0, SW_EVENT_FLOODING), 0);
    ck_assert_int_eq(count_events_for(sim, 30.0, SW_EVENT_SUNK), 0);
    ASSERT_NEAR(water_in(sim, "sub", 0), 24.0, 0.0);
    ck_assert_double_lt(position_of(sim, "sub").y, -10.0);

    set_axis(sim, "sub", SW_AXIS_AUX_2, -SW_AXIS_FULL);
    run_seconds(sim, 3.0);
    set_axis(sim, "sub", SW_AXIS_AUX_2, 0);
    run_seconds(sim, 200.0);
    ASSERT_NEAR(water_in(sim, "sub", 0), 18.0, 1e-4);
    ASSERT_NEAR(velocity_of(sim, "sub").y, 0.0, 0.1);

    set_axis(sim, "sub", SW_AXIS_AUX_2, -SW_AXIS_FULL);
    run_seconds(sim, 150.0);
    ASSERT_NEAR(water_in(sim, "sub", 0), 0.0, 0.0);
    ASSERT_NEAR(position_of(sim, "sub").y, -1.2, 0.01);
    sw_sim_destroy(sim);
}
