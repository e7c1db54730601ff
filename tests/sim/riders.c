#include "kernel/body/model.h"
#include "tests/sim/scene.h"

#define PERSON "person: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80}"

static sw_v3 place_on_deck(const sw_sim *sim)
{
    const sw_body_state deck = state_of(sim, "deck");
    return sw_frame_to_local(sw_frame_of(&deck), position_of(sim, "rider"));
}

TEST(rider_sinks_the_barge_by_its_weight_and_takes_its_authority)
{
    sw_sim *sim =
        sim_of(CALM "models: {" BARGE ", " PERSON "}\n"
                    "regions: [{name: sky, min: [-9, 1, -9], max: [9, 9, 9]}]\n"
                    "bodies: [{name: rider, model: person, at: [0, 1.775, 0], carrier: deck},"
                    " {name: deck, model: barge, at: [0, 0.375, 0]}]");
    run_ticks(sim, 1200);
    ASSERT_NEAR(0.5 - position_of(sim, "deck").y, 0.1275, 0.001);
    const sw_authority rider = authority_of(sim, "rider");
    ck_assert_str_eq(rider.region, "grid:0,0");
    ck_assert_uint_eq(authority_of(sim, "rider").island, authority_of(sim, "deck").island);
    ck_assert_uint_eq(slot_of(sim, "deck").disturbed_tick, 0);
    sw_sim_destroy(sim);
}

TEST(rider_stays_put_on_a_turning_deck_and_leaves_with_its_velocity)
{
    sw_sim *sim = sim_of("models: {" BARGE ", " PERSON "}\n"
                         "bodies: [{name: deck, model: barge, at: [0, 0, 0], motion: kinematic,"
                         " velocity: [10, 0, 0], spin: [0, 0.174533, 0]},"
                         " {name: rider, model: person, at: [3, 1.5, 0]}]");
    sw_command board = command_for(sim, SW_COMMAND_BOARD, "rider");
    board.as.carrier = id_of(sim, "deck");
    carry_out(sim, &board);
    run_ticks(sim, 3600);
    ASSERT_NEAR(sw_v3_distance(place_on_deck(sim), (sw_v3){3.0, 1.5, 0.0}), 0.0, 0.02);
    const sw_v3 lever = sw_v3_sub(position_of(sim, "rider"), position_of(sim, "deck"));
    board.as.carrier = 0;
    carry_out(sim, &board);
    ASSERT_NEAR(state_of(sim, "rider").velocity[0], 10.0 + 0.174533 * lever.z, 0.01);
    ASSERT_NEAR(state_of(sim, "rider").velocity[2], -0.174533 * lever.x, 0.01);
    ck_assert_uint_eq(slot_of(sim, "deck").disturbed_tick, sw_sim_tick(sim));
    sw_sim_destroy(sim);
}

TEST(carrier_and_riders_are_disturbed_together)
{
    sw_sim *sim = sim_of(CALM "models: {" BARGE ", " PERSON "}\n"
                              "bodies: [{name: deck, model: barge, at: [0, 0.375, 0]},"
                              " {name: mate, model: person, at: [1, 1.775, 0], carrier: deck},"
                              " {name: rider, model: person, at: [0, 1.775, 0], carrier: deck}]");
    sw_command move = command_for(sim, SW_COMMAND_PLACE, "rider");
    move.as.place = (sw_place){.position = {-2.0, 1.775, 1.0}, .set = SW_PLACE_POSITION};
    carry_out(sim, &move);
    run_ticks(sim, 5);
    ck_assert_uint_eq(slot_of(sim, "mate").disturbed_tick, 1);
    move.body = id_of(sim, "deck");
    move.as.place.position[0] = 500.0;
    move.as.place.teleport = true;
    carry_out(sim, &move);
    ck_assert_uint_eq(slot_of(sim, "mate").teleported_tick, 7);
    ASSERT_NEAR(sw_v3_distance(place_on_deck(sim), (sw_v3){-2.0, 1.4, 1.0}), 0.0, 1.0e-4);
    const sw_command removal = command_for(sim, SW_COMMAND_REMOVE, "deck");
    carry_out(sim, &removal);
    ck_assert_uint_eq(state_of(sim, "mate").carrier, 0);
    ck_assert_uint_eq(slot_of(sim, "mate").disturbed_tick, 8);
    sw_sim_destroy(sim);
}
