/* What a client has of bodies that others disturb. */
#include "client/replica/replica.h"
#include "kernel/error.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

#define POOR ((rig_def){.seed = 5, .network = NETWORK_POOR})

static const char three_crates[] =
    "bodies: [{name: crate, model: crate, at: [0, 0, 0], grid: {count: [3, 1, 1], step: 20}}]\n";

static sw_drawn_body drawn_body(sw_client *client, sw_body_id id)
{
    sw_drawn_body drawn;
    REQUIRE(sw_replica_body(sw_client_replica(client), id, &drawn), "the body is not in view");
    return drawn;
}

static sw_replica_stats stats_of(sw_client *client)
{
    sw_replica_stats stats;
    sw_replica_statistics(sw_client_replica(client), &stats);
    return stats;
}

/* Runs on, and requires that nothing is wrongly called exact. */
static witness_audit run_honestly(witness *w, sw_client *client, int ticks)
{
    witness_audit audit = {0};
    double worst = 0.0;
    for (int tick = 0; tick < ticks; tick++) {
        witness_tick(w);
        audit = witness_check(w, client);
        REQUIRE(audit.false_claims == 0, "a state was wrongly called exact");
        worst = fmax(worst, audit.worst_error);
    }
    audit.worst_error = worst;
    return audit;
}

TEST(one_push_is_sent_as_an_exact_state)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client *client = witness_join(w, NULL);
    witness_run(w, 1.0);
    witness_push(w, witness_find(w, "crate-2"), 1000, 0, 0);
    for (int tick = 0; tick < 25; tick++) {
        ck_assert_uint_eq(run_honestly(w, client, 1).predicted, 3);
    }
    ck_assert_uint_eq(witness_check(w, client).equal, 3);
    witness_destroy(w);
}

TEST(a_restless_body_goes_as_poses_and_is_exact_again_half_a_second_after)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client *client = witness_join(w, NULL);
    const sw_body_id crate = witness_find(w, "crate-2");
    for (int push = 0; push < 20; push++) {
        witness_push(w, crate, 50, 0, 50);
        ck_assert_double_lt(run_honestly(w, client, 6).worst_error, 0.05);
    }
    run_honestly(w, client, 18);
    ck_assert(!(drawn_body(client, crate).flags & SW_DRAWN_PREDICTED));
    ck_assert_uint_eq(witness_check(w, client).equal, 2);
    ck_assert_uint_eq(run_honestly(w, client, 50).equal, 3);
    witness_destroy(w);
}

TEST(a_checksum_finds_one_wrong_bit_and_heals_it)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client *client = witness_join(w, NULL);
    sw_known_body *body = sw_body_known(sw_client_replica(client), witness_find(w, "crate-1"));
    body->state.position[0] = nextafter(body->state.position[0] + 1e-9, INFINITY);
    witness_tick(w);
    ck_assert_uint_eq(witness_check(w, client).equal, 2);
    witness_run(w, 2.0);
    ck_assert_uint_eq(witness_check(w, client).equal, 3);
    ck_assert_uint_eq(stats_of(client).mismatches, 1);
    witness_destroy(w);
}

TEST(a_correction_is_smoothed)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client *client = witness_join(w, NULL);
    const sw_body_id crate = witness_find(w, "crate-1");
    witness_run(w, 1.0);
    network_cut(sw_client_socket(client), true);
    witness_push(w, crate, 4000, 0, 0);
    witness_run(w, 0.5);
    network_cut(sw_client_socket(client), false);
    double worst_error = 0.0;
    double longest_step = 0.0;
    for (int tick = 0; tick < 90; tick++) {
        const sw_drawn_body before = drawn_body(client, crate);
        worst_error = fmax(worst_error, run_honestly(w, client, 1).worst_error);
        const sw_drawn_body after = drawn_body(client, crate);
        longest_step = fmax(
            longest_step, sw_v3_distance(sw_v3_load(before.position), sw_v3_load(after.position)));
        ck_assert(!(after.flags & SW_DRAWN_TELEPORTED));
    }
    ck_assert_double_gt(worst_error, 0.8);
    ck_assert_double_lt(longest_step, worst_error / 4.0);
    ck_assert_double_lt(witness_check(w, client).worst_error, 0.001);
    witness_destroy(w);
}

/* For a client that predicts, and for a plain one. */
TEST_LOOP(a_teleport_is_not_smoothed, 2)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client_def def = sw_client_def_default();
    def.plain = _i == 1;
    sw_client *client = witness_join(w, &def);
    const sw_body_id crate = witness_find(w, "crate-1");
    witness_run(w, 1.0);
    witness_teleport(w, crate, 0, 0, 8);
    int jumps = 0;
    for (int tick = 0; tick < 60; tick++) {
        const double before = drawn_body(client, crate).position[2];
        run_honestly(w, client, 1);
        const sw_drawn_body after = drawn_body(client, crate);
        const bool jumped = after.flags & SW_DRAWN_TELEPORTED;
        ASSERT_NEAR(after.position[2] - before, jumped ? 8.0 : 0.0, jumped ? 1.5 : 0.1);
        jumps += jumped;
    }
    ck_assert_int_eq(jumps, 1);
    witness_destroy(w);
}

TEST(a_plain_client_predicts_nothing_and_has_poses_and_velocities)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client_def def = sw_client_def_default();
    def.plain = true;
    sw_client *client = witness_join(w, &def);
    witness_run(w, 2.0);
    const witness_audit audit = run_honestly(w, client, 180);
    ck_assert_uint_eq(audit.bodies, 3);
    ck_assert_uint_eq(audit.predicted, 0);
    ck_assert_double_lt(audit.worst_error, 0.02);
    const sw_drawn_body drawn = drawn_body(client, witness_find(w, "crate-3"));
    const sw_body *truth = witness_body(w, drawn.body.id, drawn.tick);
    ck_assert_str_eq(drawn.body.name, "crate-3");
    ck_assert_uint_eq(drawn.body.state.model, truth->state.model);
    ASSERT_NEAR(drawn.body.state.velocity[1], truth->state.velocity[1], 0.05);
    ASSERT_NEAR(drawn.body.flotation.submerged, truth->flotation.submerged, 0.05);
    ASSERT_NEAR(fabs(sw_quat_dot(sw_quat_loadf(drawn.body.state.rotation),
                                 sw_quat_loadf(truth->state.rotation))),
                1.0, 1e-4);
    witness_destroy(w);
}

TEST(a_client_that_caps_its_predictions_predicts_the_nearest)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client_def def = sw_client_def_default();
    def.max_predicted = 2;
    sw_client *client = witness_join(w, &def);
    const witness_audit audit = run_honestly(w, client, 60);
    ck_assert_uint_eq(audit.bodies, 3);
    ck_assert_uint_eq(audit.predicted, 2);
    ck_assert(!(drawn_body(client, witness_find(w, "crate-3")).flags & SW_DRAWN_PREDICTED));

    ASSERT_OK(sw_replica_look_from(sw_client_replica(client), (double[]){60, 0, 0}, &error));
    ck_assert_uint_eq(run_honestly(w, client, 120).equal, 2);
    ck_assert(!(drawn_body(client, witness_find(w, "crate-1")).flags & SW_DRAWN_PREDICTED));
    witness_destroy(w);
}

static const char crewed_raft[] =
    "bodies:\n"
    "  - {name: early, model: person, at: [1, 1.3, 1], carrier: raft}\n"
    "  - {name: raft, model: raft, at: [0, 0.1, 0]}\n"
    "  - {name: late, model: person, at: [-2, 1.3, 0], carrier: raft}\n";

TEST(a_raft_and_its_riders_are_predicted_together)
{
    witness *w = witness_create(crewed_raft, POOR);
    sw_client *client = witness_join(w, NULL);
    ck_assert_uint_eq(run_honestly(w, client, 120).equal, 3);
    witness_push(w, witness_find(w, "raft"), 3000, 0, 0);
    ck_assert_uint_eq(run_honestly(w, client, 120).equal, 3);
    ck_assert_uint_eq(stats_of(client).mismatches, 0);
    witness_destroy(w);
}

TEST(a_rider_is_drawn_in_its_decks_frame_while_the_deck_is_corrected)
{
    witness *w =
        witness_create(crewed_raft, (rig_def){.seed = 5, .network = {150, 20, .loss = 0.3}});
    sw_client *client = witness_join(w, NULL);
    const sw_body_id raft = witness_find(w, "raft");
    for (int tick = 0; tick < 300; tick++) {
        witness_push(w, raft, tick / 20 % 2 ? 1500.0F : -1500.0F, 0, 0);
        run_honestly(w, client, 1);
        const sw_drawn_body deck = drawn_body(client, raft);
        const sw_drawn_body rider = drawn_body(client, witness_find(w, "early"));
        const sw_v3 aboard =
            sw_quat_unrotate(sw_quat_loadf(deck.rotation),
                             sw_v3_sub(sw_v3_load(rider.position), sw_v3_load(deck.position)));
        ASSERT_NEAR(sw_v3_distance(aboard, (sw_v3){1.0, 1.2, 1.0}), 0.0, 1e-3);
    }
    witness_destroy(w);
}

TEST(a_late_joiner_and_a_reconnector_have_what_a_veteran_has)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client_def def = sw_client_def_default();
    def.reconnect = true;
    def.timeout_ms = 2000;
    sw_client *clients[3] = {witness_join(w, NULL), witness_join(w, &def)};
    network_cut(sw_client_socket(clients[1]), true);
    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = witness_find(w, "crate-1");
    witness_command(w, &command);
    command = sw_command_default(SW_COMMAND_CHANGE_WATER);
    command.as.change = (sw_change){SW_CHANGE_WEATHER, .over = 20, .water = "ocean", .sea = "chop"};
    witness_command(w, &command);
    witness_run(w, 0.5);
    witness_spawn(w, "buoy", "marker", 5, 1, 5);
    witness_spawn(w, "raft", "", -30, 1, 5);
    witness_run(w, 4.0);
    network_cut(sw_client_socket(clients[1]), false);
    clients[2] = witness_join(w, NULL);
    witness_run(w, 6.0);

    sw_connection connection;
    sw_client_connection(clients[1], &connection);
    ck_assert_uint_eq(connection.joins, 2);
    for (size_t i = 0; i < SW_COUNT(clients); i++) {
        const witness_audit audit = witness_check(w, clients[i]);
        ck_assert_uint_eq(audit.bodies, 4);
        ck_assert_uint_eq(audit.equal, 4);
        ck_assert_uint_eq(sw_replica_find_body(sw_client_replica(clients[i]), "marker"),
                          witness_find(w, "marker"));
    }
    witness_destroy(w);
}

TEST(a_new_epoch_resets_the_clock_and_the_bodies)
{
    witness *w = witness_create(three_crates, POOR);
    sw_client_def def = sw_client_def_default();
    def.reconnect = true;
    def.timeout_ms = 2000;
    sw_client *client = witness_join(w, &def);
    witness_run(w, 20.0);
    sw_sim *sim;
    ASSERT_OK(sw_sim_create(witness_world("bodies: [{model: buoy}]\n"), NULL, &sim, &error));
    rig_restart(w->rig, sim);
    witness_run(w, 8.0);
    ASSERT_NEAR(witness_ticks(sw_replica_server_time(sw_client_replica(client))), 479.5, 1.0);
    const witness_audit audit = witness_check(w, client);
    ck_assert_uint_eq(audit.bodies, 1);
    ck_assert_uint_eq(audit.equal, 1);
    witness_destroy(w);
}
