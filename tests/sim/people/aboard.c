/* A person on a deck that moves. */
#include "tests/sim/people/orders.h"

static const sw_v3 east = {1, 0, 0}, still = {0, 0, 0};

#define LAUNCH                                                                                     \
    "boat: {shapes: [{box: [8, 1, 4]}, {box: [0.2, 2, 4], at: [3.9, 1.5, 0], buoyant: false}],"    \
    " mass: 4000, center_of_mass: [0, 0, 0],"                                                      \
    " propellers: [{at: [-4, -0.6, 0], thrust: 4000, radius: 0.3, steer: 30}]}"

static sw_sim *launch(int tick_rate, const char *water, const char *more)
{
    return sim_of("tick_rate: %d\n%smodels: {" SAILOR ", " LAUNCH
                  ", crate: {shapes: [{box: 0.8}], mass: 30}}\n"
                  "bodies: [{name: boat, model: boat, at: [0, 0.375, 0]}, %s]",
                  tick_rate, water, more);
}

TEST_LOOP(person_on_a_turning_boat_in_a_two_metre_sea_slides_under_10_cm_in_a_minute,
          TICK_RATE_COUNT)
{
    sw_sim *sim = launch(tick_rates[_i], SWELL, MAN_AT("-2, 2.4, 1"));
    sw_command helm = command_for(sim, SW_COMMAND_CONTROLS, "boat");
    helm.as.controls = (sw_controls){{SW_AXIS_FULL, SW_AXIS_FULL / 2}};
    carry_out(sim, &helm);
    run_seconds(sim, 2.0);
    const sw_v3 place = foot_on(sim, "boat");
    double turned = 0.0;
    for (int second = 0; second < 60; second++) {
        run_seconds(sim, 1.0);
        turned += state_of(sim, "boat").spin[1];
        ASSERT_WITHIN(0.001, foot_on(sim, "boat"), place);
        ck_assert_int_eq(state_of(sim, "man").mode, SW_MODE_LAND);
    }
    ck_assert(fabs(turned) > SW_TAU);
    ck_assert_uint_eq(detail_of(sim, "man").deck, id_of(sim, "boat"));
    const sw_v3 bow = sw_quat_rotate(sw_quat_loadf(state_of(sim, "boat").rotation), east);
    ck_assert(sw_v3_dot(bow, sw_quat_rotate(sw_quat_loadf(state_of(sim, "man").rotation), east)) >
              0.9);
    sw_sim_destroy(sim);
}

/* Its weight acts at its foot, 0.8 m above the boat's centre. */
TEST_LOOP(person_sinks_heels_and_trims_a_boat_by_its_weight, TICK_RATE_COUNT)
{
    sw_sim *sim = launch(tick_rates[_i], CALM, MAN_AT("-3, 1.78, 1.5"));
    run_seconds(sim, 20.0);
    const sw_body_state boat = state_of(sim, "boat");
    const sw_v3 up = sw_body_up(&boat);
    const double upsetting = 4080 * (0.5 - 0.1275 / 2) + 80 * 0.8;
    ASSERT_NEAR(0.5 - boat.position[1], 0.1275, 1e-4);
    ASSERT_NEAR(-up.z, 80 * 1.5 / (1000 * 8 * 64 / 12.0 - upsetting), 2e-5);
    ASSERT_NEAR(up.x, 80 * 3 / (1000 * 4 * 512 / 12.0 - upsetting), 1e-5);
    sw_sim_destroy(sim);
}

TEST_LOOP(neither_leaning_on_its_wall_nor_on_its_cargo_drives_a_boat, 2)
{
    sw_sim *sim = launch(60, CALM,
                         _i ? MAN_AT("0, 1.78, 0") ", {name: crate, model: crate, at: [1, 1.28, 0]}"
                            : MAN_AT("0, 1.78, 0"));
    go(sim, east, 30.0);
    ASSERT_NEAR(foot_on(sim, "boat").x, _i ? 2.7 : 3.5, 0.02);
    ck_assert_double_lt(speed_of(sim, "boat"), 0.005);
    ck_assert_double_lt(fabs(position_of(sim, "boat").x), 0.1);
    sw_sim_destroy(sim);
}

TEST_LOOP(person_who_jumps_on_a_fast_deck_comes_down_where_it_left, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels: {" SAILOR ", " LAUNCH "}\nbodies: [{name: boat,"
                         " model: boat, motion: kinematic, velocity: [20, 1, -5]}, {name: man,"
                         " model: sailor, at: [0, 1.4, 0], velocity: [20, 1, -5]}]",
                         tick_rates[_i]);
    run_seconds(sim, 0.5);
    go(sim, (sw_v3){0, 1, 0}, 0.35);
    ASSERT_WITHIN(0.005, foot_on(sim, "boat"), (sw_v3){0, 1.4, 0});
    run_seconds(sim, 1.0);
    ASSERT_WITHIN(0.005, foot_on(sim, "boat"), (sw_v3){0, 0.8, 0});
    sw_sim_destroy(sim);
}

TEST(person_goes_with_a_deck_that_is_teleported_and_falls_when_that_is_removed)
{
    sw_sim *sim = launch(60, CALM, MAN_AT("1, 1.78, 0"));
    run_seconds(sim, 1.0);
    sw_command move = command_for(sim, SW_COMMAND_PLACE, "boat");
    move.as.place =
        (sw_place){.position = {500, 0.375, 0}, .set = SW_PLACE_POSITION, .teleport = true};
    carry_out(sim, &move);
    ASSERT_NEAR(sole_of(sim).x, 501, 0.01);
    ck_assert_uint_eq(slot_of(sim, "man").teleported_tick, sw_sim_tick(sim));
    move.body = id_of(sim, "man");
    move.as.place.position[1] = 1.8;
    carry_out(sim, &move);
    run_seconds(sim, 1.0);
    ASSERT_WITHIN(0.01, foot_on(sim, "boat"), (sw_v3){0, 0.8, 0});
    const sw_command removal = command_for(sim, SW_COMMAND_REMOVE, "boat");
    carry_out(sim, &removal);
    run_seconds(sim, 3.0);
    ck_assert_int_eq(state_of(sim, "man").mode, SW_MODE_SWIMMING);
    sw_sim_destroy(sim);
}

TEST(person_that_boards_rides_through_walls_and_walks_again_when_it_leaves)
{
    sw_sim *sim = launch(60, CALM, MAN_AT("1, 1.78, 0"));
    run_seconds(sim, 1.0);
    sw_command board = command_for(sim, SW_COMMAND_BOARD, "man");
    board.as.carrier = id_of(sim, "boat");
    carry_out(sim, &board);
    go(sim, east, 3.0);
    ASSERT_NEAR(position_on(sim, "man", "boat").x, 4.0, 1e-3);
    ck_assert_uint_eq(detail_of(sim, "man").deck, 0);
    go(sim, (sw_v3){-1, 0, 0}, 2.0);
    board.as.carrier = 0;
    give(sim, &board);
    go(sim, east, 4.0);
    ASSERT_NEAR(foot_on(sim, "boat").x, 3.5, 0.01);
    sw_sim_destroy(sim);
}

TEST_LOOP(swimmer_climbs_onto_a_boat_in_a_sea, TICK_RATE_COUNT)
{
    sw_sim *sim = launch(tick_rates[_i], SWELL, MAN_AT("0, -0.6, -5"));
    run_seconds(sim, 3.0);
    for (int i = 0; detail_of(sim, "man").footing != SW_FOOTING_GROUND; i++) {
        REQUIRE(i < 100, "it is still in the water");
        sw_v3 way = sw_v3_sub(position_of(sim, "boat"), sole_of(sim));
        way.y = 0.0;
        go(sim, sw_v3_add(sw_v3_unit(way), (sw_v3){0, 1, 0}), 0.1);
    }
    run_seconds(sim, 0.5);
    go(sim, still, 3.0);
    ASSERT_NEAR(foot_on(sim, "boat").y, 0.8, 1e-3);
    ck_assert_int_eq(state_of(sim, "man").mode, SW_MODE_LAND);
    sw_sim_destroy(sim);
}

TEST(person_is_dry_in_a_hold_below_the_waterline_until_that_floods)
{
    sw_sim *sim = sim_of(CALM "models: {" SAILOR ", " FERRY "}\n"
                              "bodies: [{name: ship, model: ferry}, " MAN_AT("-6, 2.9, 0") "]",
                         write_ferry(test_scratch_path("ferry.obj")));
    go(sim, east, 7.0);
    go(sim, still, 1.0);
    ASSERT_NEAR(sole_of(sim).y, -1.0, 0.01);
    ck_assert(!state_of(sim, "man").wet);
    sw_command hole = command_for(sim, SW_COMMAND_HOLE, "ship");
    hole.as.hole = (sw_hole_def){.at = {0, -1, 0}, .area = 4};
    carry_out(sim, &hole);
    for (sw_mode mode = SW_MODE_WADING; mode <= SW_MODE_SWIMMING; mode++) {
        for (int i = 0; state_of(sim, "man").mode != mode; i++) {
            REQUIRE(i < 600, "it is still in mode %d", state_of(sim, "man").mode);
            run_seconds(sim, 0.1);
        }
    }
    sw_sim_destroy(sim);
}

TEST(person_in_an_open_boat_keeps_dry_feet)
{
    sw_sim *sim = sim_of(
        CALM "models: {" SAILOR ", boat: {hull: {box: [4, 0.6, 2]}, mass: 2000,"
             " shapes: [{box: [4, 0.05, 2], at: [0, -0.275, 0]}],"
             " interiors: [{min: [-2, -0.25, -1], max: [2, 0.3, 1]}]}}\n"
             "bodies: [{name: boat, model: boat, at: [0, 0.04, 0]}, " MAN_AT("0, 0.7, 0") "]");
    run_seconds(sim, 5.0);
    ck_assert(sole_of(sim).y < -0.2 && !state_of(sim, "man").wet);
    sw_sim_destroy(sim);
}

TEST_LOOP(crowd_that_outweighs_its_raft_settles, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" CALM "models: {" SAILOR
                         ", raft: {shapes: [{box: [4, 0.4, 4]}], mass: 150}}\n"
                         "bodies: [{name: raft, model: raft, at: [0, 0.19, 0]}, {model: sailor,"
                         " at: [-1.5, 1.3, -1.5], grid: {count: [4, 1, 4], step: 1}}]",
                         tick_rates[_i]);
    run_seconds(sim, 15.0);
    ASSERT_NEAR(0.2 - position_of(sim, "raft").y, (150 + 16 * 80) / 16000.0, 1e-3);
    ck_assert_double_lt(top_speed(sim), 0.005);
    sw_sim_destroy(sim);
}

TEST(person_slides_off_a_deck_that_heels_past_its_slope)
{
    sw_sim *sim = sim_of("models: {" SAILOR ", " FLOOR "}\nbodies: [{name: deck, model: floor,"
                         " motion: kinematic, spin: [0.174533, 0, 0]}, " MAN_AT("0, 0.9, 0") "]");
    run_seconds(sim, 4.9);
    ASSERT_WITHIN(0.01, foot_on(sim, "deck"), (sw_v3){0, 0.3, 0});
    run_seconds(sim, 1.1);
    ck_assert(foot_on(sim, "deck").z > 3.0);
    sw_sim_destroy(sim);
}
