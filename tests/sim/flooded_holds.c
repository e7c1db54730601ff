/* Floodwater floats the bodies that are in it. */
#include "tests/sim/flooded.h"

/* A floor and four walls around the midship hold, in a hull that is the barge's. */
static sw_sim *hold_with(int tick_rate, const char *keys, double y, const char *guest,
                         const char *placing)
{
    return sim_of("tick_rate: %d\n" CALM "models:\n"
                  "  barge:\n"
                  "    shapes:\n"
                  "    - {box: [5, 0.2, 8], at: [0, -2.1, 0]}\n"
                  "    - {box: [5, 4, 0.2], at: [0, 0, 4.1]}\n"
                  "    - {box: [5, 4, 0.2], at: [0, 0, -4.1]}\n"
                  "    - {box: [0.2, 4, 8], at: [2.6, 0, 0]}\n"
                  "    - {box: [0.2, 4, 8], at: [-2.6, 0, 0]}\n"
                  "    hull: {box: [20, 4, 8]}\n"
                  "    mass: 160000\n"
                  "    center_of_mass: [0, -1, 0]\n"
                  "    interiors: [{" MIDSHIP_HOLD ", %s}]\n"
                  "  guest: {%s}\n"
                  "bodies: [{name: barge, model: barge, at: [0, %g, 0]},"
                  " {name: guest, model: guest, %s}]",
                  tick_rate, keys, guest, y, placing);
}

static sw_flotation flotation_of(const sw_sim *sim, const char *name)
{
    sw_body body;
    ASSERT_OK(sw_sim_body(sim, id_of(sim, name), &body, &error));
    return body.flotation;
}

/* Each way of floating, half under. The hold's 120 m3 stand 1.25 m above the sea. */
TEST_LOOP(a_body_floats_in_a_sealed_hold_and_weighs_on_the_ship, 4 * TICK_RATE_COUNT)
{
    static const struct {
        const char *keys;
        double mass;
    } guests[] = {
        {"shapes: [{box: [1.8, 0.6, 1.8]}], mass: 972", 972},
        {"shapes: [{box: [3, 1, 4]}], mass: 6000", 6000},
        {"shapes: [{sphere: 1}], mass: 2094.4", 2094.4},
        {"shapes: [{box: 1}], column: {}, mass: 3000, density: 0.5", 3000},
    };
    const int kind = _i / TICK_RATE_COUNT;
    sw_sim *sim = hold_with(tick_rates[_i % TICK_RATE_COUNT], "fill: 0.75", 0.25, guests[kind].keys,
                            "at: [0, 1.5, 0]");
    run_seconds(sim, 50.0);
    const double displaced = guests[kind].mass / 1000.0;
    ASSERT_NEAR(2.0 - position_of(sim, "barge").y, (280.0 + displaced) / 160.0, 0.001);
    ASSERT_NEAR(position_on(sim, "guest", "barge").y, -2.0 + (120.0 + displaced) / 40.0, 0.002);
    ASSERT_NEAR(water_in(sim, "barge", 0), 120.0, 1e-6);
    ck_assert_uint_eq(flotation_of(sim, "guest").water, 0);
    sw_sim_destroy(sim);
}

/* Afloat in a hold that is open to the sea, cargo is borne by the sea. */
TEST_LOOP(rising_water_lifts_cargo_off_the_floor, TICK_RATE_COUNT)
{
    sw_sim *sim = hold_with(tick_rates[_i], "holes: [{at: [2, -2, 0], area: 1}]", 0.96,
                            "shapes: [{box: [3, 1, 4]}], mass: 6000", "at: [0, -0.54, 0]");
    run_seconds(sim, 2.0);
    ASSERT_NEAR(position_on(sim, "guest", "barge").y, -1.5, 0.002);
    run_seconds(sim, 70.0);
    ASSERT_NEAR(position_of(sim, "guest").y, 0.0, 0.002);
    ASSERT_NEAR(2.0 - position_of(sim, "barge").y, 4.0 / 3.0, 0.001);
    ASSERT_NEAR(water_in(sim, "barge", 0), 40.0 * 4.0 / 3.0 - 6.0, 0.05);
    sw_sim_destroy(sim);
}

TEST(ore_under_floodwater_weighs_on_the_ship_in_full)
{
    sw_sim *sim = hold_with(60, "fill: 0.5", 0.3, "shapes: [{box: [3, 1, 4]}], mass: 32000",
                            "at: [0, -1.2, 0]");
    run_seconds(sim, 50.0);
    ASSERT_NEAR(position_on(sim, "guest", "barge").y, -1.5, 0.002);
    ASSERT_NEAR(2.0 - position_of(sim, "barge").y, (160.0 + 80.0 + 32.0) / 160.0, 0.001);
    sw_sim_destroy(sim);
}

TEST(a_crate_floats_free_of_an_open_hold_that_has_sunk)
{
    sw_sim *sim = hold_with(60, "open: true, fill: 1", -10.0,
                            "shapes: [{box: [1.8, 0.6, 1.8]}], density: 0.8", "at: [0, -11, 0]");
    sw_command ground = command_for(sim, SW_COMMAND_MOTION, "barge");
    ground.as.motion = SW_MOTION_STATIC;
    give(sim, &ground);
    run_seconds(sim, 40.0);
    ASSERT_NEAR(position_of(sim, "guest").y, 0.3 - 0.8 * 0.6, 0.005);
    sw_sim_destroy(sim);
}

#define PERSON "shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}"

TEST_LOOP(a_person_wades_or_swims_by_the_depth_of_the_floodwater, 2)
{
    sw_sim *sim = hold_with(60, _i ? "fill: 0.75" : "fill: 0.125", _i ? 0.25 : 0.875, PERSON,
                            "at: [0, -0.2, 0]");
    run_seconds(sim, 10.0);
    ck_assert_int_eq(state_of(sim, "guest").mode, _i ? SW_MODE_SWIMMING : SW_MODE_WADING);
    sw_sim_destroy(sim);
}

TEST(a_rider_in_the_hold_gets_wet_as_it_floods)
{
    sw_sim *sim = hold_with(60, "holes: [{at: [2, -2, 0], area: 1}]", 1.0, PERSON,
                            "at: [0, 0.2, 0], carrier: barge");
    run_seconds(sim, 2.0);
    ck_assert_int_eq(state_of(sim, "guest").mode, SW_MODE_LAND);
    run_seconds(sim, 10.0);
    ck_assert_int_eq(state_of(sim, "guest").mode, SW_MODE_WADING);
    ASSERT_NEAR(flotation_of(sim, "guest").waterline, detail_of(sim, "barge").interiors[0].level,
                0.005);
    sw_sim_destroy(sim);
}

TEST(a_point_test_tells_whether_it_is_under_the_floodwater)
{
    sw_sim *sim = hold_with(60, "fill: 0.75", 0.25, PERSON, "at: [0, 0, 50]");
    const sw_time now = {sw_sim_tick(sim), 0};
    for (int above = 0; above < 2; above++) {
        sw_hit hit;
        ASSERT_OK(
            sw_sim_test_point(sim, now, (double[]){1, above ? 1.3 : 1.2, 1}, 0, &hit, &error));
        ck_assert_int_eq(hit.kind, SW_HIT_INTERIOR);
        ck_assert_uint_eq(hit.flags, above ? 0 : SW_SAMPLE_WET);
    }
    sw_sim_destroy(sim);
}
