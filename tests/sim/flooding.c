/* Water runs in and out by the head, and weighs where it lies. */
#include "kernel/dmath.h"
#include "tests/sim/flooded.h"

#define HOLD_FLOOR 40.0 /* m2 */

static sw_sim *barge_with(int tick_rate, const char *interiors, const char *placing)
{
    return sim_of("tick_rate: %d\n" CALM "models: {barge: {" BOX_BARGE ", interiors: [%s]}}\n"
                  "bodies: [{name: barge, model: barge, %s}]",
                  tick_rate, interiors, placing);
}

static sw_v3 up_of(const sw_sim *sim, const char *name)
{
    const sw_body_state state = state_of(sim, name);
    return sw_body_up(&state);
}

static double degrees(double tangent)
{
    return atan(tangent) * 180.0 / SW_PI;
}

/* In a fixed tank, the root of the head falls at a steady rate. */
TEST_LOOP(a_hole_passes_the_orifice_flow_and_slows_as_the_levels_meet, TICK_RATE_COUNT)
{
    sw_sim *sim =
        barge_with(tick_rates[_i], "{" MIDSHIP_HOLD ", holes: [{at: [0, -2, 0], area: 0.5}]}",
                   "at: [0, -1, 0], motion: static");
    run_ticks(sim, 1);
    const double first = water_in(sim, "barge", 0) * tick_rates[_i] / orifice_flow(0.5, 3.0);
    note_figure("first flow over the orifice law's", first);
    ASSERT_NEAR(first, 1.0, 0.001);
    for (int i = 0; i < 5; i++) {
        run_seconds(sim, 20.0);
        const double seconds = (double)sw_sim_tick(sim) / tick_rates[_i];
        const double root = sqrt(3.0) - orifice_flow(0.5, 1.0) * seconds / (2.0 * HOLD_FLOOR);
        ASSERT_NEAR(detail_of(sim, "barge").interiors[0].level, -root * root, 0.001);
    }
    run_seconds(sim, 10.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), 3.0 * HOLD_FLOOR, 1e-4);
    sw_sim_destroy(sim);
}

TEST(a_pinhole_still_fills_a_hold_that_is_nearly_full)
{
    sw_sim *sim =
        barge_with(240, "{" MIDSHIP_HOLD ", fill: 0.75, holes: [{at: [0, -2, 0], area: 0.0001}]}",
                   "at: [0, -2, 0], motion: static");
    run_seconds(sim, 10.0);
    ASSERT_NEAR((water_in(sim, "barge", 0) - 120.0) / (10.0 * orifice_flow(1e-4, 1.0)), 1.0, 0.02);
    sw_sim_destroy(sim);
}

TEST_LOOP(a_hole_as_large_as_the_floor_never_overfills, TICK_RATE_COUNT)
{
    sw_sim *sim =
        barge_with(tick_rates[_i], "{" MIDSHIP_HOLD ", holes: [{at: [0, -2, 0], area: 40}]}",
                   "at: [0, -1, 0], motion: static");
    double before = 0.0;
    for (int tick = ticks_in(sim, 3.0); tick > 0; tick--) {
        run_ticks(sim, 1);
        const double water = water_in(sim, "barge", 0);
        REQUIRE(water >= before && water <= 120.0 + 1e-6, "%.9g m3 follows %.9g", water, before);
        before = water;
    }
    ASSERT_NEAR(before, 120.0, 1e-6);
    sw_sim_destroy(sim);
}

TEST_LOOP(a_barge_with_no_floor_settles_without_shaking, TICK_RATE_COUNT)
{
    sw_sim *sim =
        barge_with(tick_rates[_i], "{" MIDSHIP_HOLD ", holes: [{at: [0, -2, 0], area: 40}]}",
                   "at: [0, 1, 0], spin: [0.2, 0, 0.1]");
    run_seconds(sim, 40.0);
    ASSERT_NEAR(2.0 - position_of(sim, "barge").y, 4.0 / 3.0, 1e-4);
    ASSERT_NEAR(velocity_of(sim, "barge").y, 0.0, 1e-3);
    sw_sim_destroy(sim);
}

TEST(water_runs_out_of_a_hull_that_is_lifted_clear)
{
    sw_sim *sim =
        barge_with(60, "{" MIDSHIP_HOLD ", fill: 0.5, holes: [{at: [0, -1, 4], area: 1}]}",
                   "at: [0, 10, 0], motion: static");
    run_ticks(sim, 1);
    ASSERT_NEAR((80.0 - water_in(sim, "barge", 0)) * 60.0 / orifice_flow(1.0, 1.0), 1.0, 0.001);
    run_seconds(sim, 40.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), HOLD_FLOOR, 1e-3);
    sw_sim_destroy(sim);
}

TEST_LOOP(a_barge_holed_amidships_settles_by_its_lost_buoyancy, TICK_RATE_COUNT)
{
    sw_sim *sim =
        barge_with(tick_rates[_i], "{" MIDSHIP_HOLD ", holes: [{at: [0, -2, 0], area: 0.5}]}",
                   "at: [0, 1, 0]");
    ck_assert_int_eq(count_events_for(sim, 120.0, SW_EVENT_FLOODING), 1);
    const double draft = 2.0 - position_of(sim, "barge").y;
    note_figure("draft, holed amidships", draft);
    ASSERT_NEAR(draft, 160.0 / (15.0 * 8.0), 0.001);
    ASSERT_NEAR(detail_of(sim, "barge").floodwater, 1000.0 * HOLD_FLOOR * draft, 20.0);
    sw_sim_destroy(sim);
}

TEST_LOOP(floodwater_is_as_dense_as_the_water_that_it_came_from, 2)
{
    static const char *const weights[] = {"mass: 200000", "density: 0.25"};
    sw_sim *sim =
        sim_of("water: [{name: brine, kind: ocean, density: 1250}]\n"
               "models: {barge: {shapes: [{box: [20, 4, 8]}], %s, interiors: [{" MIDSHIP_HOLD
               ", holes: [{at: [0, -2, 0], area: 1}]}]}}\n"
               "bodies: [{name: barge, model: barge, at: [0, 1, 0]}]",
               weights[_i]);
    run_seconds(sim, 70.0);
    ASSERT_NEAR(2.0 - position_of(sim, "barge").y, 4.0 / 3.0, 0.001);
    sw_sim_destroy(sim);
}

/* The barge's intact part as strips across the axis along which it inclines. */
typedef struct intact_hull {
    double half_span, breadth;
    double lost_from, lost_breadth; /* the hold runs from there to the positive end */
} intact_hull;

/* Returns the displaced volume, and how far its centre lies to the low side of the barge's. */
static double displace(const intact_hull *hull, double draft, double slope, double *arm)
{
    enum { STRIPS = 800 };
    const double width = 2.0 * hull->half_span / STRIPS;
    double volume = 0.0, moment = 0.0;
    for (int i = 0; i < STRIPS; i++) {
        const double at = (i + 0.5) * width - hull->half_span;
        const double depth = sw_clamp(draft + slope * at, 0.0, 4.0);
        const double breadth = hull->breadth - (at > hull->lost_from ? hull->lost_breadth : 0.0);
        volume += width * breadth * depth;
        moment += width * breadth * depth * (at + slope * (0.5 * depth - 2.0));
    }
    *arm = moment / volume;
    return volume;
}

/* The slope at which the intact part alone bears 160 t, right under the centre of mass. */
static double slope_by_lost_buoyancy(const intact_hull *hull)
{
    double slopes[2] = {0.0, 0.4};
    while (slopes[1] - slopes[0] > 1e-7) {
        const double slope = 0.5 * (slopes[0] + slopes[1]);
        double drafts[2] = {0.0, 4.0}, arm = 0.0;
        while (drafts[1] - drafts[0] > 1e-7) {
            const double draft = 0.5 * (drafts[0] + drafts[1]);
            drafts[displace(hull, draft, slope, &arm) > 160.0] = draft;
        }
        slopes[arm > 0.0] = slope;
    }
    return slopes[0];
}

TEST_LOOP(a_hold_at_one_end_trims_the_barge_by_its_lost_buoyancy, TICK_RATE_COUNT)
{
    sw_sim *sim = barge_with(
        tick_rates[_i], "{min: [5, -2, -4], max: [10, 2, 4], holes: [{at: [7.5, -2, 0], area: 2}]}",
        "at: [0, 1, 0]");
    run_seconds(sim, 100.0);
    const sw_v3 up = up_of(sim, "barge");
    const double expected = degrees(slope_by_lost_buoyancy(&(intact_hull){10.0, 8.0, 5.0, 8.0}));
    note_figure("trim in degrees", degrees(-up.x / up.y));
    note_figure("trim by lost buoyancy", expected);
    ASSERT_NEAR(degrees(-up.x / up.y) / expected, 1.0, 0.005);
    sw_sim_destroy(sim);
}

TEST_LOOP(a_hold_on_one_side_lists_the_barge_by_its_lost_buoyancy, TICK_RATE_COUNT)
{
    sw_sim *sim =
        barge_with(tick_rates[_i],
                   "{min: [-2.5, -2, 0], max: [2.5, 2, 4], holes: [{at: [0, -2, 2], area: 1}]}",
                   "at: [0, 1, 0]");
    run_seconds(sim, 80.0);
    const sw_v3 up = up_of(sim, "barge");
    const double expected = degrees(slope_by_lost_buoyancy(&(intact_hull){4.0, 20.0, 0.0, 5.0}));
    note_figure("list in degrees", degrees(-up.z / up.y));
    note_figure("list by lost buoyancy", expected);
    ASSERT_NEAR(degrees(-up.z / up.y) / expected, 1.0, 0.005);
    sw_sim_destroy(sim);
}

/* An inclining experiment: both carry 180 t, whose centre is 4 cm to starboard while upright. */
TEST_LOOP(a_free_surface_lowers_the_metacentric_height, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of(
        "tick_rate: %d\n" CALM "models:\n"
        "  slack: {" BOX_BARGE ", center_of_mass: [0, 0, 0.045],"
        " interiors: [{" MIDSHIP_HOLD ", fill: 0.125}]}\n"
        "  frozen: {shapes: [{box: [20, 4, 8]}], mass: 180000, center_of_mass: [0, %.9f, 0.04]}\n"
        "bodies: [{name: slack, model: slack, at: [0, 0.875, 0]},"
        " {name: frozen, model: frozen, at: [0, 0.875, 50]}]",
        tick_rates[_i], -1.75 * 20.0 / 180.0);
    run_seconds(sim, 80.0);
    const sw_v3 slack = up_of(sim, "slack"), frozen = up_of(sim, "frozen");
    const double loss = 0.04 * (slack.y / slack.z - frozen.y / frozen.z);
    note_figure("metres of GM lost to the free surface", loss);
    ASSERT_NEAR(loss / (5.0 * 8.0 * 8.0 * 8.0 / 12.0 / 180.0), 1.0, 0.01);
    ASSERT_NEAR(water_in(sim, "slack", 0), 20.0, 1e-6);
    sw_sim_destroy(sim);
}

TEST_LOOP(a_hole_above_the_waterline_floods_only_in_a_sea_that_reaches_it, 3)
{
    static const double amplitudes[] = {0.0, 0.15, 0.5};
    sw_sim *sim = sim_of("seas: {chop: {waves: [{length: 7, amplitude: %g}]}}\n"
                         "water: [{name: ocean, kind: ocean, sea: chop}]\n"
                         "models: {barge: {" BOX_BARGE ", interiors: [{" MIDSHIP_HOLD
                         ", holes: [{at: [0, -0.7, 4], area: 0.05}]}]}}\n"
                         "bodies: [{name: barge, model: barge, at: [0, 1, 0]}]",
                         amplitudes[_i]);
    double expected = 0.0;
    int events = 0;
    for (int tick = 0; tick < 3600; tick++) {
        const sw_body_state state = state_of(sim, "barge");
        const sw_v3 hole = sw_frame_to_world(sw_frame_of(&state), (sw_v3){0, -0.7, 4});
        double surface;
        sw_water_heights(sw_world_water(sw_sim_world(sim)), (sw_time){sw_sim_tick(sim), 0}, 0,
                         (double[]){hole.x, hole.z}, 1, &surface);
        /* Water in a crest is falling away, so it presses by 1 - k y times its depth. */
        const double head = fmax(surface - hole.y, 0.0) * (1.0 - SW_TAU / 7.0 * surface);
        expected += orifice_flow(0.05, head) / 60.0;
        run_ticks(sim, 1);
        events += count_events(sim, SW_EVENT_FLOODING);
    }
    note_figure("m3 in a minute, 0.3 m above the waterline", water_in(sim, "barge", 0));
    note_figure("by the waves' pressure on the hole", expected);
    ck_assert_int_eq(events, amplitudes[_i] > 0.3);
    ASSERT_NEAR(water_in(sim, "barge", 0), expected, 0.1 * expected);
    sw_sim_destroy(sim);
}

#define TWO_HOLDS(first_keys)                                                                      \
    "{name: aft, min: [-5, -2, -4], max: [0, 2, 4], " first_keys "},"                              \
    "{name: fore, min: [0.2, -2, -4], max: [5.2, 2, 4]}"

TEST_LOOP(a_hole_in_a_bulkhead_levels_two_holds_and_loses_nothing, TICK_RATE_COUNT)
{
    sw_sim *sim =
        barge_with(tick_rates[_i], TWO_HOLDS("fill: 0.75, holes: [{at: [0, -1.5, 0], area: 2}]"),
                   "at: [0, -1, 0], motion: static");
    run_ticks(sim, 1);
    ASSERT_NEAR(water_in(sim, "barge", 1) * tick_rates[_i] / orifice_flow(2.0, 2.5), 1.0, 0.005);
    run_seconds(sim, 30.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), 60.0, 1e-4);
    ASSERT_NEAR(water_in(sim, "barge", 1), 60.0, 1e-4);
    sw_sim_destroy(sim);
}

/* Two equal holes in series share the head. */
TEST_LOOP(a_full_double_bottom_passes_the_pressure_of_the_sea_on, TICK_RATE_COUNT)
{
    sw_sim *sim = barge_with(tick_rates[_i],
                             "{min: [-2.5, -2, -4], max: [2.5, -1, 4], fill: 1,"
                             " holes: [{at: [0, -2, 0], area: 0.5}, {at: [1, -1, 0], area: 0.5}]},"
                             "{min: [-2.5, -1, -4], max: [2.5, 2, 4]}",
                             "at: [0, -1, 0], motion: static");
    run_ticks(sim, 1);
    ASSERT_NEAR(water_in(sim, "barge", 1) * tick_rates[_i] / orifice_flow(0.5, 1.0), 1.0, 0.005);
    run_seconds(sim, 130.0);
    ASSERT_NEAR(water_in(sim, "barge", 0), HOLD_FLOOR, 1e-4);
    ASSERT_NEAR(water_in(sim, "barge", 1), 2.0 * HOLD_FLOOR, 1e-3);
    sw_sim_destroy(sim);
}

TEST(water_pours_over_a_gunwale_as_over_a_weir)
{
    sw_sim *sim =
        barge_with(60, "{" MIDSHIP_HOLD ", open: true}", "at: [0, -2.2, 0], motion: static");
    run_ticks(sim, 1);
    const double weir = 2.0 / 3.0 * orifice_flow(2.0 * (5.0 + 8.0) * 0.2, 0.2);
    ASSERT_NEAR(water_in(sim, "barge", 0) * 60.0 / weir, 1.0, 0.001);
    sw_sim_destroy(sim);
}

static sw_sim *dinghy_of(int tick_rate, double mass, const char *open)
{
    return sim_of(
        "tick_rate: %d\n" CALM "models:\n"
        "  dinghy: {shapes: [{box: [4, 1, 2]}], mass: %g, center_of_mass: [0, -0.2, 0],\n"
        "           interiors: [{min: [-1.9, -0.4, -0.9], max: [1.9, 0.5, 0.9], open: %s}]}\n"
        "bodies: [{name: dinghy, model: dinghy, at: [0, %g, 0]}]",
        tick_rate, mass, open, 0.5 - mass / 8000.0);
}

/* Heels it to starboard until that gunwale is 10 cm under, and lets go once it is half full.
 * Returns the heel in degrees at which it first took water, or NaN. */
static double dip_gunwale(sw_sim *sim, bool open)
{
    sw_command hold = command_for(sim, SW_COMMAND_PLACE, "dinghy");
    hold.as.place.set = SW_PLACE_ROTATION | SW_PLACE_SPIN;
    double angle = 0.0, gunwale = 1.0, first_wet = NAN;
    for (int tick = ticks_in(sim, 20.0); tick > 0 && water_in(sim, "dinghy", 0) < 3.0; tick--) {
        angle += gunwale > -0.1 ? 1.0 / ticks_in(sim, 10.0) : 0.0;
        gunwale = position_of(sim, "dinghy").y + 0.5 * cos(angle) - 0.9 * sin(angle);
        sw_quat_storef((sw_quat){sin(0.5 * angle), 0, 0, cos(0.5 * angle)}, hold.as.place.rotation);
        carry_out(sim, &hold);
        if (isnan(first_wet)) {
            const bool wet = water_in(sim, "dinghy", 0) > 0.0;
            REQUIRE(wet == (open && gunwale < 0.0) || fabs(gunwale) < 1e-4,
                    "it is %s with its gunwale at %g", wet ? "wet" : "dry", gunwale);
            first_wet = wet ? angle * 180.0 / SW_PI : NAN;
        }
    }
    ck_assert_double_lt(gunwale, 0.0);
    return first_wet;
}

/* Its hull holds 8 m3, and its interior 6.156, so the rest floats 1,844 kg. */
TEST_LOOP(an_open_boat_swamps_once_its_gunwale_dips_and_sinks_if_denser_than_water, TICK_RATE_COUNT)
{
    sw_sim *sim = dinghy_of(tick_rates[_i], 4000.0, "true");
    ck_assert_int_eq(count_events_for(sim, 5.0, SW_EVENT_FLOODING), 0);
    note_figure("degrees of heel at which it ships water", dip_gunwale(sim, true));
    ck_assert_int_eq(count_events_for(sim, 30.0, SW_EVENT_SUNK), 1);
    ASSERT_NEAR(water_in(sim, "dinghy", 0), 6.156, 1e-5);
    ck_assert_double_lt(position_of(sim, "dinghy").y, -10.0);
    sw_sim_destroy(sim);
}

TEST_LOOP(a_swamped_boat_that_is_lighter_than_water_floats_awash, TICK_RATE_COUNT)
{
    sw_sim *sim = dinghy_of(tick_rates[_i], 1600.0, "true");
    sw_command duck = command_for(sim, SW_COMMAND_PLACE, "dinghy");
    duck.as.place =
        (sw_place){.position = {0, -1, 0}, .set = SW_PLACE_POSITION | SW_PLACE_VELOCITY};
    for (int tick = ticks_in(sim, 3.0); tick > 0; tick--) {
        carry_out(sim, &duck);
    }
    ck_assert_int_eq(count_events_for(sim, 60.0, SW_EVENT_SUNK), 0);
    sw_body body;
    ASSERT_OK(sw_sim_body(sim, duck.body, &body, &error));
    ck_assert_double_gt(water_in(sim, "dinghy", 0), 5.0);
    ASSERT_NEAR(8.0 * body.flotation.submerged, 1.6 + water_in(sim, "dinghy", 0), 0.01);
    sw_sim_destroy(sim);
}

TEST(a_cabin_that_is_not_open_stays_dry_under_water)
{
    sw_sim *sim = dinghy_of(60, 4000.0, "false");
    dip_gunwale(sim, false);
    ASSERT_NEAR(water_in(sim, "dinghy", 0), 0.0, 0.0);
    sw_sim_destroy(sim);
}

TEST(a_boat_reports_each_capsize_once)
{
    sw_sim *sim = dinghy_of(60, 1000.0, "false");
    sw_command roll = command_for(sim, SW_COMMAND_PLACE, "dinghy");
    roll.as.place.set = SW_PLACE_ROTATION;
    static const struct {
        double degrees;
        int events;
    } rolls[] = {{85, 0}, {95, 1}, {85, 0}, {180, 0}, {10, 0}, {170, 1}};
    for (size_t i = 0; i < sizeof rolls / sizeof *rolls; i++) {
        const double half = rolls[i].degrees * SW_PI / 360.0;
        sw_quat_storef((sw_quat){sin(half), 0, 0, cos(half)}, roll.as.place.rotation);
        carry_out(sim, &roll);
        ck_assert_int_eq(count_events(sim, SW_EVENT_CAPSIZED), rolls[i].events);
    }
    sw_sim_destroy(sim);
}

TEST(a_push_moves_the_floodwater_too)
{
    sw_sim *sim = barge_with(60, "{" MIDSHIP_HOLD ", fill: 1}", "at: [0, 500, 0]");
    sw_command push = command_for(sim, SW_COMMAND_IMPULSE, "barge");
    push.as.push.linear[0] = 320000.0F;
    carry_out(sim, &push);
    ASSERT_NEAR(velocity_of(sim, "barge").x, 1.0, 1e-5);
    ASSERT_NEAR(velocity_of(sim, "barge").y, -GRAVITY / 60.0, 1e-6);
    sw_sim_destroy(sim);
}

/* The water outweighs the hull by up to 500 times. */
TEST_LOOP(a_light_tank_that_is_thrown_spinning_comes_to_rest, 4 * TICK_RATE_COUNT)
{
    static const char *const keys[] = {"fill: 0.02", "fill: 0.5",
                                       "holes: [{at: [1, -0.5, 0.5], area: 1}]", "open: true"};
    sw_sim *sim = sim_of("tick_rate: %d\n" CALM "models:\n"
                         "  tank: {shapes: [{box: [2, 1, 1]}], mass: 2,"
                         " interiors: [{min: [-0.9, -0.4, -0.4], max: [1, 0.5, 0.5], %s}]}\n"
                         "bodies: [{name: tank, model: tank, at: [0, 3, 0], velocity: [5, -20, 0],"
                         " spin: [9, 4, -6]}]",
                         tick_rates[_i % TICK_RATE_COUNT], keys[_i / TICK_RATE_COUNT]);
    for (int tick = ticks_in(sim, 90.0); tick > 0; tick--) {
        run_ticks(sim, 1);
        REQUIRE(speed_of(sim, "tank") < 25.0, "it reached %g m/s", speed_of(sim, "tank"));
    }
    ASSERT_NEAR(velocity_of(sim, "tank").y, 0.0, 0.01);
    ASSERT_NEAR(sw_v3_length(sw_v3_loadf(state_of(sim, "tank").spin)), 0.0, 0.02);
    ASSERT_NEAR(position_of(sim, "tank").y, 0.0, 1.0);
    sw_sim_destroy(sim);
}

/* Nothing damps it there, so any fault in the water's inertia would build up. */
TEST_LOOP(a_tank_that_tumbles_through_the_air_gains_no_speed_or_spin, 4 * TICK_RATE_COUNT)
{
    static const double masses[] = {2, 2, 500, 500}, fills[] = {0.3, 1, 0.3, 1};
    const int kind = _i / TICK_RATE_COUNT;
    sw_sim *sim = sim_of("tick_rate: %d\nmodels:\n"
                         "  tank: {shapes: [{box: [4, 1, 2]}], mass: %g,"
                         " interiors: [{min: [0, -0.5, -0.4], max: [2, 0.5, 0.6], fill: %g}]}\n"
                         "bodies: [{name: tank, model: tank, spin: [2, 3, -1]}]",
                         tick_rates[_i % TICK_RATE_COUNT], masses[kind], fills[kind]);
    double fastest = 0.0;
    for (int tick = ticks_in(sim, 60.0); tick > 0; tick--) {
        run_ticks(sim, 1);
        fastest = fmax(fastest, sw_v3_length(sw_v3_loadf(state_of(sim, "tank").spin)));
    }
    ck_assert_double_lt(fastest, 1.2 * sqrt(14.0));
    ASSERT_NEAR(hypot(velocity_of(sim, "tank").x, velocity_of(sim, "tank").z), 0.0, 0.01);
    sw_sim_destroy(sim);
}
