/* Compact snapshots: dead reckoning, and bodies in a deck's frame. */
#include "client/replica/replica.h"
#include "tests/replication/pair.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

#define POOR ((rig_def){.seed = 5, .network = NETWORK_POOR, .sealed = true})
#define COMPACT ((sw_view_options){.compact = true})

#define BARGE                                                                                      \
    "  barge:\n"                                                                                   \
    "    shapes: [{box: [14, 2, 7]}]\n"                                                            \
    "    mass: 60000\n"                                                                            \
    "    propellers: [{at: [-7, -1, 0], thrust: 30000, steer: 30}]\n"                              \
    "  box: {shapes: [{box: [1, 0.6, 1]}], mass: 50}\n"                                            \
    "bodies:\n"                                                                                    \
    "  - {name: barge, model: barge, at: [0, 0.4, 0], controls: {throttle: 1, rudder: 0.2}}\n"

#define ONE_BOX BARGE "  - {name: box, model: box, at: [2, 1.71, 1]}\n"

/* In two tiers, and with more riders than can run. */
#define FULL_LOAD                                                                                  \
    BARGE "  - {name: box, model: box, at: [-3, 1.71, -1.5], grid: {count: [5, 2, 3], step: "      \
          "[1.5, 0.61, 1.5]}}\n"                                                                   \
          "  - {name: hand, model: person, at: [5, 2.25, -2], carrier: barge, grid: {count: [2, "  \
          "1, 5], step: 1}}\n"

static sw_body_id deck_of(const sw_replica *replica, sw_body_id id)
{
    const sw_known_body *body = sw_body_known(replica, id);
    REQUIRE(body != NULL, "the body is unknown");
    return body->deck;
}

/* Returns the worst error of any drawn position. */
static double watch(witness *w, sw_client *client, double seconds)
{
    double worst = 0.0;
    for (int tick = 0; tick < 60.0 * seconds; tick++) {
        witness_tick(w);
        worst = fmax(worst, witness_check(w, client).worst_error);
    }
    return worst;
}

static void require_no_faults(const witness *w, sw_client *client)
{
    sw_replica_stats stats;
    sw_replica_statistics(sw_client_replica(client), &stats);
    ck_assert_uint_eq(stats.snapshots_malformed, 0);
    ck_assert_uint_eq(sw_server_statistics(w->rig->server).prediction_mismatches, 0);
}

/* The bytes of ten seconds under way, once all lies still. */
static uint64_t voyage_bytes(const char *world)
{
    witness *w = witness_create(world, POOR);
    sw_client *client = witness_join(w, NULL);
    const sw_replica *replica = sw_client_replica(client);
    const sw_body_id barge = witness_find(w, "barge");
    witness_run(w, 5.0);
    const uint64_t before = witness_bytes(client), start = sw_sim_tick(w->rig->sim);
    ck_assert_double_lt(watch(w, client, 10.0), 0.05);
    const uint64_t bytes = witness_bytes(client) - before;
    SW_LIST_EACH (const sw_known_body, body, replica->bodies) {
        const float *velocity = body->state.velocity;
        ck_assert_double_gt(hypotf(velocity[0], velocity[2]), 1.0);
        ck_assert_uint_eq(body->deck, body->id == barge ? 0 : barge);
        REQUIRE(body->id == barge || body->told_tick < start, "%s was sent again", body->name);
    }
    require_no_faults(w, client);
    witness_destroy(w);
    return bytes;
}

/* The two barges move differently, so their own keyframes differ a little. */
TEST(cargo_and_riders_at_rest_on_a_deck_cost_nothing_under_way_in_waves)
{
    const uint64_t one = voyage_bytes(ONE_BOX), forty = voyage_bytes(FULL_LOAD);

    ck_assert_uint_lt(forty, one + one / 8);
    ck_assert_uint_lt(forty * 8 / 10, 10000);
}

TEST(cargo_is_followed_as_it_slides_over_the_side_and_runs_again)
{
    witness *w = witness_create(ONE_BOX, POOR);
    sw_client *client = witness_join(w, NULL);
    const sw_replica *replica = sw_client_replica(client);
    const sw_body_id box = witness_find(w, "box");
    witness_run(w, 2.0);
    ck_assert_uint_eq(deck_of(replica, box), witness_find(w, "barge"));
    witness_push(w, box, 0, 0, 400);
    ck_assert_double_lt(watch(w, client, 6.0), 0.25);
    ck_assert_uint_eq(deck_of(replica, box), 0);
    ck_assert_uint_eq(witness_check(w, client).equal, 2);
    require_no_faults(w, client);
    witness_destroy(w);
}

/* The deck is removed, made static and teleported from under it, or replaced in its slot. */
TEST_LOOP(cargo_stays_where_it_is_when_its_deck_goes, 3)
{
    witness *w = witness_create(ONE_BOX, POOR);
    sw_client *client = witness_join(w, NULL);
    const sw_replica *replica = sw_client_replica(client);
    const sw_body_id box = witness_find(w, "box"), barge = witness_find(w, "barge");
    witness_run(w, 4.0);
    ck_assert_uint_eq(deck_of(replica, box), barge);
    if (_i == 1) {
        sw_command stop = sw_command_default(SW_COMMAND_MOTION);
        stop.body = barge;
        stop.as.motion = SW_MOTION_STATIC;
        witness_command(w, &stop);
        witness_teleport(w, barge, 100, 0.4, 100);
    } else {
        sw_command command = sw_command_default(SW_COMMAND_REMOVE);
        command.body = barge;
        witness_command(w, &command);
    }
    if (_i == 2) {
        witness_tick(w);
        witness_spawn(w, "raft", "other", 100, 0, 100);
    }
    for (int tick = 0; tick < 120; tick++) {
        witness_tick(w);
        sw_drawn_body drawn;
        REQUIRE(sw_replica_body(replica, box, &drawn), "the box is not drawn");
        ASSERT_NEAR(witness_drawn_error(w, replica, &drawn), 0.0, 0.3);
    }
    ck_assert_uint_eq(deck_of(replica, box), 0);
    require_no_faults(w, client);
    witness_destroy(w);
}

TEST_LOOP(cargo_jumps_with_its_deck, 4)
{
    witness *w = witness_create(ONE_BOX, POOR);
    sw_client *client = witness_join(w, NULL);
    const sw_replica *replica = sw_client_replica(client);
    const sw_body_id box = witness_find(w, "box"), barge = witness_find(w, "barge");
    witness_run(w, 4.0 + 0.12 * _i);
    witness_teleport(w, barge, 100, 0.4, 100);
    sw_drawn_body drawn[2];
    for (int tick = 0; tick < 120; tick++) {
        witness_tick(w);
        REQUIRE(sw_replica_body(replica, box, &drawn[0]), "the box is not drawn");
        REQUIRE(sw_replica_body(replica, barge, &drawn[1]), "the barge is not drawn");
        ASSERT_NEAR(sw_v3_distance(sw_v3_load(drawn[0].position), sw_v3_load(drawn[1].position)),
                    2.6, 0.5);
    }
    ck_assert_double_gt(drawn[0].position[0], 90.0);
    ck_assert_uint_eq(deck_of(replica, box), barge);
    require_no_faults(w, client);
    witness_destroy(w);
}

/* Its deck is known only a snapshot later, while the jump has yet to be drawn. */
TEST_LOOP(cargo_that_is_teleported_onto_a_deck_jumps_there, 3)
{
    test_pair *pair =
        pair_create(ONE_BOX "  - {name: far, model: box, at: [0, 0, 90]}\n", 0, COMPACT);
    pair_run(pair, 10 + 2 * _i);
    sw_body barge;
    ASSERT_OK(sw_sim_body(pair->sim, sw_sim_find_body(pair->sim, "barge"), &barge, &error));
    sw_command command = sw_command_default(SW_COMMAND_PLACE);
    command.body = sw_sim_find_body(pair->sim, "far");
    command.as.place.set = SW_PLACE_POSITION;
    command.as.place.teleport = true;
    sw_v3_store(sw_frame_to_world(sw_frame_of(&barge.state), (sw_v3){0, 1.29, 0}),
                command.as.place.position);
    ASSERT_OK(sw_sim_command(pair->sim, &command, NULL, &error));
    for (int tick = 0; tick < 90; tick++) {
        pair_run(pair, 1);
        sw_drawn_body drawn;
        REQUIRE(sw_replica_body(pair->replica, command.body, &drawn), "the box is not drawn");
        REQUIRE(drawn.position[2] < 3.0 || drawn.position[2] > 87.0, "it is drawn on its way");
    }
    ck_assert_uint_eq(deck_of(pair->replica, command.body), barge.id);
    pair_destroy(pair);
}

static double pair_error(const test_pair *pair, sw_body_id id)
{
    sw_body truth;
    sw_drawn_body drawn;
    ASSERT_OK(sw_sim_body(pair->sim, id, &truth, &error));
    REQUIRE(sw_replica_body(pair->replica, id, &drawn), "the body is not drawn");
    return sw_v3_distance(sw_v3_load(drawn.position), sw_v3_load(truth.state.position));
}

TEST(cargo_whose_deck_leaves_the_view_goes_on_in_the_worlds_frame)
{
    test_pair *pair = pair_create(ONE_BOX, 0, COMPACT);
    const sw_body_id box = sw_sim_find_body(pair->sim, "box");
    const sw_body_id barge = sw_sim_find_body(pair->sim, "barge");
    ASSERT_OK(sw_view_show(pair->view, box, true, &error));
    for (int round = 0; round < 3; round++) {
        const bool away = round == 1;
        ASSERT_OK(sw_replica_look_from(pair->replica, (double[]){away ? 5000 : 0, 0, 0}, &error));
        for (int tick = 0; tick < 120; tick++) {
            pair_run(pair, 1);
            ASSERT_NEAR(pair_error(pair, box), 0.0, 0.6); /* it is drawn 150 ms behind */
        }
        ck_assert((sw_body_known(pair->replica, barge) == NULL) == away);
        ck_assert_uint_eq(deck_of(pair->replica, box), away ? 0 : barge);
    }
    ck_assert_uint_eq(sw_view_statistics(pair->view).mismatches, 0);
    pair_destroy(pair);
}

/* A keyframe that stands still is never refreshed, so its loss must be noticed. */
TEST_LOOP(a_body_that_comes_to_rest_is_put_right_whatever_is_lost, 3)
{
    test_pair *pair = pair_create("  quay: {shapes: [{box: [40, 2, 40]}]}\n"
                                  "bodies:\n"
                                  "  - {model: quay, motion: static, at: [0, 5, 0]}\n"
                                  "  - {name: crate, model: crate, at: [0, 7, 0], velocity: [6, "
                                  "0, 2]}\n",
                                  0, COMPACT);
    const sw_body_id crate = sw_sim_find_body(pair->sim, "crate");
    pair->snapshots_lost_in = _i + 1;
    pair->inputs_lost = _i == 1;
    pair_run(pair, 300);
    pair->snapshots_lost_in = 0;
    pair->inputs_lost = false;
    pair_run(pair, 150);
    ASSERT_NEAR(pair_error(pair, crate), 0.0, sqrt(3.0) / 512);
    const uint64_t poses = sw_view_statistics(pair->view).poses;
    pair_run(pair, 180);
    ck_assert_uint_eq(sw_view_statistics(pair->view).poses, poses);
    pair_destroy(pair);
}

#define RAFTED                                                                                     \
    "bodies:\n"                                                                                    \
    "  - {name: a, model: crate, at: [0, 0.3, 0]}\n"                                               \
    "  - {name: b, model: crate, at: [1.5, 0.3, 0]}\n"                                             \
    "joints: [{kind: ball, between: [a, b], at: [0.75, 0.3, 0]}]\n"

/* It can then no longer repeat the steps that keyframes are coded against. */
TEST(a_client_whose_weather_is_late_still_follows_and_recovers)
{
    test_pair *pair = pair_create(RAFTED, 0, COMPACT);
    const sw_body_id a = sw_sim_find_body(pair->sim, "a");
    pair_run(pair, 120);
    ck_assert_uint_eq(sw_view_statistics(pair->view).mismatches, 0);
    sw_command weather = sw_command_default(SW_COMMAND_CHANGE_WATER);
    weather.as.change = (sw_change){SW_CHANGE_WEATHER, .over = 1, .water = "ocean", .sea = "chop"};
    ASSERT_OK(sw_sim_command(pair->sim, &weather, NULL, &error));
    pair->content_stalled = true;
    for (int tick = 0; tick < 360; tick++) {
        pair_run(pair, 1);
        ASSERT_NEAR(pair_error(pair, a), 0.0, 0.6); /* it is drawn 150 ms behind */
    }
    const uint64_t mismatches = sw_view_statistics(pair->view).mismatches;
    ck_assert(mismatches > 0 && mismatches < 10);
    pair->content_stalled = false;
    pair_run(pair, 180);
    sw_drawn_body drawn;
    sw_body truth;
    ASSERT_OK(sw_sim_body(pair->sim, a, &truth, &error));
    for (const uint64_t tick = sw_sim_tick(pair->sim);
         sw_replica_body(pair->replica, a, &drawn) && drawn.tick < tick;) {
        pair_run(pair, 1);
    }
    ASSERT_NEAR(
        sw_v3_distance(sw_v3_load(drawn.body.state.position), sw_v3_load(truth.state.position)),
        0.0, 0.02);
    ck_assert_uint_eq(sw_view_statistics(pair->view).mismatches, mismatches);
    pair_destroy(pair);
}

TEST_LOOP(only_a_client_that_announces_them_and_predicts_gets_compact_snapshots, 3)
{
    test_pair *pair =
        pair_create(RAFTED, 0, (sw_view_options){.compact = _i > 0, .plain = _i == 1});
    pair_run(pair, 30);
    sw_bit_reader reader = {.bytes = pair->snapshot, .size = pair->snapshot_size};
    ck_assert(sw_get_heading(&reader).compact == (_i == 2));
    pair_destroy(pair);
}
