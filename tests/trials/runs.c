/* Whole trials, against what holds under any force model: balance, symmetry and closed forms. */
#include <stdio.h>

#include "cli/trials/trials.h"
#include "tests/support/test.h"

#define OCEAN "water: [{name: sea, kind: ocean}]\n"
#define HULL "shapes: [{box: [6, 1.2, 2]}], mass: 5000, center_of_mass: [0, -0.45, 0]"
#define PROPELLER(keys) ", propellers: [{at: [-2.5, -0.45, 0], thrust: 1000" keys "}]"
#define FOILS(steer)                                                                               \
    ", foils: [{at: [0, -1, 0], area: 1.5}, {at: [-3, -0.9, 0], area: 0.6, steer: " #steer "}]"
#define LAUNCH HULL PROPELLER("") FOILS(30)
#define SAIL ", sails: [{at: [0, 2.5, 0], area: 20}]"

/* A column is slowed at 2 per second times its wet share, here a half, wherever it is pushed. */
#define COLUMN(keys)                                                                               \
    "shapes: [{box: 2}], mass: 4000, column: {drag: 2}, "                                          \
    "propellers: [{at: [0, -0.5, 0], thrust: 4000" keys "}], center_of_mass: [0, -0.5, 0]"

#define ASSERT_FAULT(fault, word) ck_assert_str_eq(cli_faults[fault].code, (word))
#define ASSERT_RAN(result) ASSERT_FAULT((result).fault, "")
#define ASSERT_WITHIN(actual, expected, share) ASSERT_NEAR(actual, expected, (share)*fabs(expected))

static cli_boat open_in(const char *water, const char *keys)
{
    sw_world *world = test_world("%smodels: {it: {%s}}\n", water, keys);
    cli_boat boat;
    ASSERT_OK(cli_boat_open(world, "it", NAN, &boat, &error));
    sw_world_destroy(world);
    return boat;
}

static cli_sailing sail(const cli_boat *boat, double wind, double angle, double sheet)
{
    cli_sailing sailing;
    ASSERT_OK(cli_trial_sail(boat, wind, angle, sheet, &sailing, &error));
    return sailing;
}

TEST(it_rests_in_calm_water_of_the_worlds_density)
{
    cli_boat boat = open_in("seas: {gale: {beaufort: 8}}\nwind: {speed: 20}\nwater:\n"
                            "- {name: sea, kind: ocean, sea: gale, density: 1250, level: 9, "
                            "current: [2, 0]}\n",
                            HULL ", hull: {box: [5, 1.2, 2]}");
    ASSERT_RAN(boat);
    ASSERT_NEAR(boat.length, 5.0, 1e-3);
    ASSERT_NEAR(boat.rested.position[1], 0.6 - 5000.0 / 1250.0 / 10.0, 1e-3);
    cli_run run = cli_run_start(&boat);
    while (run.now.time < 10.0) {
        ASSERT_FAULT(cli_run_step(&run), "");
        ASSERT_NEAR(run.now.distance + fabs(run.now.rise), 0.0, 1e-3);
    }
    cli_boat_close(&boat);
}

TEST(length_is_that_of_the_wet_hull)
{
    /* A wedge 2 m long at the keel and 6 m at the deck, 1 m above. Half way up it holds 3 m3. */
    cli_boat boat = open_in(OCEAN, "shapes: [{convex: [[-1, 0, -1], [-1, 0, 1], [1, 0, -1], "
                                   "[1, 0, 1], [-3, 1, -1], [-3, 1, 1], [3, 1, -1], [3, 1, 1]]}]"
                                   ", mass: 3000, center_of_mass: [0, 0.2, 0]");
    ASSERT_NEAR(boat.length, 4.0, 0.01);
    cli_boat_close(&boat);
}

/* The thrust acts at the centre of mass, as the tow does, and no foil lies in its wash. */
TEST_LOOP(resistance_equals_thrust_at_the_steady_speed_at_any_size, 3)
{
    static const double lengths[] = {1.0, 12.0, 300.0};
    const double l = lengths[_i], mass = 5.0 * l * l * l, thrust = 0.003 * 9.81 * mass;
    char keys[512];
    snprintf(keys, sizeof keys,
             "shapes: [{box: [%g, %g, %g]}], mass: %g, center_of_mass: [0, %g, 0], "
             "propellers: [{at: [0, %g, 0], thrust: %g, radius: %g}]",
             l, l / 10.0, l / 10.0, mass, -0.03 * l, -0.03 * l, thrust, 0.01 * l);
    cli_boat boat = open_in(OCEAN, keys);
    const cli_approach approach = cli_trial_speed(&boat, 1.0);
    ASSERT_RAN(approach);
    const cli_tow tow = cli_trial_tow(&boat, approach.speed);
    ASSERT_RAN(tow);
    ASSERT_WITHIN(tow.resistance, thrust, 0.01);
    ASSERT_WITHIN(tow.power, thrust * approach.speed, 0.01);
    ASSERT_WITHIN(tow.froude, approach.speed / sqrt(9.81 * l), 0.01);
    ASSERT_NEAR(tow.trim, approach.trim, 0.05);
    ASSERT_NEAR(approach.pitching, 0.0, 0.05);
    cli_boat_close(&boat);
}

TEST(a_linear_drag_accelerates_and_stops_as_its_exponential_does)
{
    cli_boat boat = open_in("tick_rate: 240\n" OCEAN, COLUMN(""));
    const cli_approach approach = cli_trial_speed(&boat, 1.0);
    ASSERT_WITHIN(approach.speed, 1.0, 0.01);
    const cli_acceleration start = cli_trial_acceleration(&approach, 0.75, NULL);
    ASSERT_WITHIN(start.time, log(4.0), 0.015);
    ASSERT_WITHIN(start.distance, log(4.0) - 0.75, 0.02);
    ASSERT_WITHIN(start.distance_lengths, start.distance / 2.0, 1e-6);
    /* Half the thrust astern: v = 1.5 e^-t - 0.5. */
    const cli_stop stop = cli_trial_stop(&approach, NULL);
    ASSERT_WITHIN(stop.time, log(3.0), 0.015);
    ASSERT_WITHIN(stop.track_reach, 1.0 - 0.5 * log(3.0), 0.02);
    ASSERT_WITHIN(stop.head_reach, stop.track_reach, 0.001);
    ASSERT_NEAR(stop.lateral_deviation, 0.0, 1e-6);
    cli_boat_close(&boat);
}

/* The second boat's rudder is rigged the other way round. */
TEST_LOOP(a_symmetric_boat_turns_alike_to_port_and_starboard, 2)
{
    cli_boat boat = open_in(OCEAN, _i == 0 ? LAUNCH : HULL PROPELLER("") FOILS(-30));
    const cli_approach approach = cli_trial_speed(&boat, 1.0);
    static cli_track track;
    const cli_turn port = cli_trial_turn(&approach, -1.0, NULL);
    const cli_turn starboard = cli_trial_turn(&approach, 1.0, &track);
    ASSERT_RAN(port);
    ASSERT_RAN(starboard);
    ASSERT_NEAR(port.rudder, -30.0, 1e-9);
    ASSERT_WITHIN(port.advance, starboard.advance, 0.02);
    ASSERT_WITHIN(port.tactical_diameter, starboard.tactical_diameter, 0.02);
    ASSERT_WITHIN(port.steady_diameter, starboard.steady_diameter, 0.02);
    ASSERT_NEAR(port.heel, starboard.heel, 0.1);

    /* The last whole circle of the track is as wide as speed and yaw rate say. */
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < track.count; i++) {
        if (track.readings[i].heading > 175.0) {
            least = fmin(least, track.readings[i].x);
            most = fmax(most, track.readings[i].x);
        }
    }
    ASSERT_WITHIN(most - least, starboard.steady_diameter, 0.05);

    const cli_zigzag left = cli_trial_zigzag(&approach, -20.0, NULL);
    const cli_zigzag right = cli_trial_zigzag(&approach, 20.0, NULL);
    ASSERT_RAN(right);
    ASSERT_NEAR(right.rudder, 20.0, 30.0 / SW_AXIS_FULL);
    ck_assert(right.first_overshoot > 0.0);
    ASSERT_NEAR(left.first_overshoot, right.first_overshoot, 0.3);
    ASSERT_WITHIN(left.period, right.period, 0.02);
    cli_boat_close(&boat);
}

TEST(the_rudder_holds_a_lopsided_boat_on_its_course)
{
    cli_boat boat =
        open_in(OCEAN, HULL FOILS(30) ", propellers: [{at: [-2.5, -0.45, 0.1], thrust: 1000}]");
    const cli_approach approach = cli_trial_speed(&boat, 1.0);
    ASSERT_RAN(approach);
    ASSERT_NEAR(approach.run.now.heading, 0.0, 0.5);
    ck_assert(approach.run.now.rudder > 0.0);
    cli_boat_close(&boat);
}

/* A gyration so large that added inertia is nothing beside it: T = 2 pi k / sqrt(g GM). */
TEST(a_barge_rolls_at_the_period_of_its_gm)
{
    cli_boat boat = open_in(OCEAN, "shapes: [{box: [8, 2, 2]}], mass: 16000, "
                                   "center_of_mass: [0, -0.5, 0], gyration: [6, 6, 6]");
    const double gm = 2.0 * 2.0 / 12.0;
    const cli_roll roll = cli_trial_roll(&boat, 3.0, NULL);
    const cli_roll other_way = cli_trial_roll(&boat, -3.0, NULL);
    ASSERT_RAN(roll);
    ASSERT_WITHIN(roll.period, SW_TAU * 6.0 / sqrt(9.81 * gm), 0.02);
    ASSERT_WITHIN(other_way.period, roll.period, 0.002);
    ck_assert(roll.damping_ratio > 0.0);
    ASSERT_WITHIN(other_way.damping_ratio, roll.damping_ratio, 0.05);
    cli_boat_close(&boat);
}

TEST(a_boat_sails_alike_on_either_tack)
{
    cli_boat boat = open_in(OCEAN, HULL FOILS(30) SAIL);
    const cli_sailing port = sail(&boat, 8.0, 70.0, 0.5);
    const cli_sailing starboard = sail(&boat, 8.0, -70.0, 0.5);
    ASSERT_RAN(port);
    ASSERT_WITHIN(starboard.speed, port.speed, 0.01);
    ck_assert(port.heel > 0.5 && port.leeway > 0.0);
    ASSERT_NEAR(starboard.heel, port.heel, 0.1);
    ASSERT_NEAR(starboard.leeway, port.leeway, 0.1);
    ASSERT_NEAR(starboard.rudder, port.rudder, 0.3);
    ASSERT_NEAR(port.vmg, port.speed * cos((70.0 + port.leeway) * CLI_DEGREE), 0.01);
    cli_boat_close(&boat);
}

TEST(no_fixed_sheet_beats_the_best_one)
{
    cli_boat boat = open_in(OCEAN, HULL FOILS(30) SAIL);
    const cli_sailing best = sail(&boat, 8.0, 90.0, NAN);
    ASSERT_RAN(best);
    ASSERT_WITHIN(sail(&boat, 8.0, 90.0, best.sheet).speed, best.speed, 0.01);
    for (int i = 0; i <= 10; i++) {
        const double speed = sail(&boat, 8.0, 90.0, i / 10.0).speed;
        REQUIRE(!(speed > 1.01 * best.speed), "%g m/s on sheet %d/10", speed, i);
    }
    ASSERT_FAULT(sail(&boat, 8.0, 0.0, NAN).fault, "no_headway");
    cli_boat_close(&boat);
}

static cli_fault fault_of(const cli_boat *boat, const char *trial)
{
    if (strcmp(trial, "tow") == 0) {
        return cli_trial_tow(boat, 1.0).fault;
    }
    if (strcmp(trial, "roll") == 0) {
        return cli_trial_roll(boat, 10.0, NULL).fault;
    }
    if (strcmp(trial, "sail") == 0) {
        return sail(boat, 40.0, 90.0, 0.0).fault;
    }
    const cli_approach approach = cli_trial_speed(boat, 1.0);
    if (strcmp(trial, "stop") == 0) {
        return cli_trial_stop(&approach, NULL).fault;
    }
    return strcmp(trial, "turn") == 0 ? cli_trial_turn(&approach, 1.0, NULL).fault
                                      : cli_trial_zigzag(&approach, 20.0, NULL).fault;
}

static const struct {
    const char *keys, *trial, *fault;
} unfit[] = {
    {"shapes: [{box: 1}], mass: 1100", "tow", "sinks"},
    {"shapes: [{box: 1}], float: none", "roll", "sinks"},
    {"shapes: [{box: [8, 4, 1]}]", "roll", "unstable"},
    {HULL, "stop", "no_propeller"},
    {HULL PROPELLER(", control: aux_1"), "stop", "no_propeller"},
    {HULL PROPELLER(", direction: [-1, 0, 0]"), "stop", "no_headway"},
    {HULL ", propellers: [{at: [0, 2, 0], thrust: 1000}]", "turn", "dry_propeller"},
    {HULL ", propellers: [{at: [0, 0, 0], thrust: 1000, radius: 0.5}]", "turn", "no_steering"},
    {COLUMN(", reverse: 0"), "stop", "never_stops"},
    {HULL PROPELLER(""), "turn", "no_steering"},
    {HULL PROPELLER(""), "zigzag", "no_steering"},
    {HULL PROPELLER("") ", foils: [{at: [-3, 3, 0], area: 0.3, steer: 30}]", "turn", "no_steering"},
    {HULL PROPELLER("") ", foils: [{at: [-3, -1, 0], area: 3, steer: 0.01}]", "turn",
     "never_turns"},
    {HULL PROPELLER("") ", foils: [{at: [-3, -1, 0], area: 3, steer: 0.01}]", "zigzag",
     "never_turns"},
    {HULL FOILS(0.01) ", propellers: [{at: [-2.5, -0.45, 0.9], thrust: 1000}]", "turn",
     "off_course"},
    {LAUNCH, "sail", "no_sails"},
    {HULL SAIL, "sail", "no_steering"},
    {"shapes: [{box: [6, 0.6, 2]}], mass: 5000, center_of_mass: [0, 0.4, 0]" FOILS(30) SAIL, "sail",
     "capsizes"},
    {"shapes: [{sphere: 1}]", "roll", "no_righting"},
    {COLUMN(""), "roll", "no_righting"},
};

TEST_LOOP(an_unfit_model_is_told_why, sizeof unfit / sizeof unfit[0])
{
    cli_boat boat = open_in(OCEAN, unfit[_i].keys);
    ASSERT_FAULT(fault_of(&boat, unfit[_i].trial), unfit[_i].fault);
    cli_boat_close(&boat);
}

static cli_fault pull_ever_harder(cli_run *run, void *context)
{
    (void)context;
    run->tow = 10.0 * run->now.time;
    return CLI_FAULT_NONE;
}

TEST(a_run_that_never_settles_is_given_up)
{
    cli_boat boat = open_in(OCEAN, COLUMN(""));
    cli_run run = cli_run_start(&boat);
    const cli_settling settling = {
        .drive = pull_ever_harder, .absolute = {.surge = 1e-3}, .patience = 100.0};
    cli_reading mean;
    ASSERT_FAULT(cli_run_settle(&run, &settling, &mean), "never_settles");
    ASSERT_NEAR(run.now.time, 100.0 * sqrt(2.0 / 9.81), 0.1);
    cli_boat_close(&boat);
}
