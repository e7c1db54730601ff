/* Channels that a client sets, and what clients have of a body's gear. */
#include "kernel/random.h"
#include "net/snapshot/input.h"
#include "tests/replication/pair.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

/* It goes on the harbour's list of models. */
#define YAWL                                                                                       \
    "  yawl:\n"                                                                                    \
    "    shapes: [{box: [8, 1.6, 3]}]\n"                                                           \
    "    mass: 9000\n"                                                                             \
    "    center_of_mass: [0, -0.7, 0]\n"                                                           \
    "    channels: [{name: engine}, {name: pod, kind: angle}, {name: fire, kind: button},"         \
    " {name: main}]\n"                                                                             \
    "    propellers: [{at: [-4, -1.2, 0], power: 20000, spool: 3, control: engine,"                \
    " steer_control: pod, steer_time: 9}]\n"                                                       \
    "    foils: [{at: [-4, -1.2, 0], area: 0.3, steer: 30, control: main, steer_time: 10}]\n"      \
    "    sails: [{at: [0, 4, 0], area: 20, hoist: {control: main, time: 6}}]\n"                    \
    "bodies: [{name: boat, model: yawl, at: [0, 0.4, 0]}]\n"

enum { ENGINE, POD, FIRE, MAIN, CHANNELS };
enum { PLAYER = 7 };

typedef struct voyage {
    witness *w;
    sw_client *client;
    sw_replica *replica;
    sw_body_id boat;
} voyage;

static int32_t true_count(const voyage *v)
{
    return true_detail(v->w->rig->sim, v->boat).channels[FIRE].value;
}

static sw_command channels_command(sw_body_id boat, sw_channel_values values)
{
    sw_command command = sw_command_default(SW_COMMAND_CHANNELS);
    command.body = boat;
    command.as.channels = values;
    return command;
}

static sw_client *join_player(witness *w, uint64_t player)
{
    sw_client_def def = sw_client_def_default();
    def.role = SW_ROLE_PLAYER;
    def.player = player;
    return witness_join(w, &def);
}

/* A player who has been given the boat, and steers it. */
static voyage set_out(network_conditions network)
{
    voyage v = {.w = witness_create(YAWL, (rig_def){.seed = 5, .network = network})};
    v.boat = witness_find(v.w, "boat");
    sw_client *admin = rig_join(v.w->rig, NULL);
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(admin, PLAYER, v.boat, SW_GRANT_STEER, &ticket, &error));
    ck_assert_int_eq(rig_wait(v.w->rig, admin, ticket).error.status, SW_OK);
    rig_remove(v.w->rig, admin);
    v.client = join_player(v.w, PLAYER);
    v.replica = sw_client_replica(v.client);
    ASSERT_OK(sw_replica_steer(v.replica, v.boat, &(sw_controls){0}, &error));
    witness_run(v.w, 3.0);
    return v;
}

static void hold(voyage *v, int32_t engine, int32_t pod, int32_t fire, int32_t main_sail)
{
    const int32_t values[CHANNELS] = {engine, pod, fire, main_sail};
    ASSERT_OK(sw_replica_set_channels(v->replica, v->boat, values, CHANNELS, &error));
}

static void tap(voyage *v)
{
    hold(v, 0, 0, 1, 0);
    hold(v, 0, 0, 0, 0);
}

static sw_replica_stats stats_of(const sw_replica *replica)
{
    sw_replica_stats stats;
    sw_replica_statistics(replica, &stats);
    return stats;
}

/* The button changes up to three times between updates, while an angle changes in each. */
TEST_LOOP(presses_are_never_lost_or_doubled_over_a_lossy_link, 3)
{
    static const double losses[] = {0.05, 0.1, 0.2};
    voyage v = set_out((network_conditions){.round_trip_ms = 150,
                                            .jitter_ms = 40,
                                            .loss = losses[_i],
                                            .duplication = 0.05,
                                            .reordering = 0.05});
    const sw_replica *watcher = sw_client_replica(witness_join(v.w, NULL));
    sw_random random = {11};
    int32_t down = 0, made = 0, served = 0, count = 0;
    for (int tick = 0; tick < 1380; tick++) {
        const bool busy = tick < 1200 && sw_random_below(&random, 4) == 0;
        for (uint64_t flips = busy ? 1 + sw_random_below(&random, 3) : 0; flips > 0; flips--) {
            down = !down;
            made += down;
            hold(&v, 0, tick, down, 0);
        }
        hold(&v, 0, tick, down, 0);
        witness_tick(v.w);
        served += sw_button_presses(count, true_count(&v));
        count = true_count(&v);
        REQUIRE(served <= made, "%d presses became %d", made, served);
    }
    ck_assert_int_gt(made, 250);
    ck_assert_int_eq(served, made);
    ck_assert_int_eq(count % 2, down);
    sw_drawn_body drawn;
    ck_assert_int_eq(drawn_detail(watcher, v.boat, &drawn).channels[FIRE].value, count);
    ck_assert_uint_gt(stats_of(v.replica).snapshots_lost, 10);
    witness_destroy(v.w);
}

TEST_LOOP(presses_made_in_a_blackout_arrive_after_it_even_if_the_helm_is_let_go, 2)
{
    voyage v = set_out(NETWORK_POOR);
    network_cut(sw_client_socket(v.client), true);
    for (int tick = 0; tick < 100; tick++) {
        tap(&v);
        witness_tick(v.w);
    }
    hold(&v, 0, 77, 1, 0);
    if (_i) {
        ASSERT_OK(sw_replica_steer(v.replica, v.boat, NULL, &error));
    }
    witness_run(v.w, 0.2);
    ck_assert_int_eq(true_count(&v), 0);
    network_cut(sw_client_socket(v.client), false);
    witness_run(v.w, 3.0);
    ck_assert_int_eq(true_count(&v), _i ? 202 : 201);
    ck_assert_int_eq(true_detail(v.w->rig->sim, v.boat).channels[POD].value, 77);
    witness_destroy(v.w);
}

TEST(a_press_adds_to_those_that_others_made)
{
    voyage v = set_out(NETWORK_POOR);
    tap(&v);
    witness_run(v.w, 1.0);
    const sw_command others =
        channels_command(v.boat, (sw_channel_values){3, {SW_CHANNEL_KEEP, SW_CHANNEL_KEEP, 10}});
    witness_command(v.w, &others);
    witness_run(v.w, 1.0);
    tap(&v);
    witness_run(v.w, 1.0);
    ck_assert_int_eq(true_count(&v), 12);
    witness_destroy(v.w);
}

TEST(an_own_boat_and_its_gear_are_predicted_to_the_servers_bits)
{
    enum { TICKS = 600, KEPT = 64 };
    voyage v = set_out((network_conditions){.round_trip_ms = 150, .jitter_ms = 20});
    const sw_sim *sim = v.w->rig->sim;
    struct {
        sw_drawn_body drawn;
        float throttle, sail, pod;
    } predicted[KEPT] = {0};
    int compared = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        hold(&v, tick % 300 < 200 ? 30001 : -9, 37 * tick, tick % 7 == 0, tick < 400 ? 32767 : 0);
        witness_tick(v.w);
        sw_drawn_body drawn;
        const sw_body_detail seen = drawn_detail(v.replica, v.boat, &drawn);
        REQUIRE(drawn.flags & SW_DRAWN_STEERED && drawn.tick > sw_sim_tick(sim), "it is not ahead");
        predicted[drawn.tick % KEPT].drawn = drawn;
        predicted[drawn.tick % KEPT].throttle = seen.throttles[0];
        predicted[drawn.tick % KEPT].sail = seen.sails[0];
        predicted[drawn.tick % KEPT].pod = seen.propeller_angles[0];

        const uint64_t now = sw_sim_tick(sim);
        if (predicted[now % KEPT].drawn.tick == now) {
            const sw_body_detail truth = true_detail(sim, v.boat);
            REQUIRE(witness_same_bits(&witness_body(v.w, v.boat, now)->state,
                                      &predicted[now % KEPT].drawn.body.state),
                    "they differ at %d", tick);
            ASSERT_NEAR(predicted[now % KEPT].throttle, truth.throttles[0], 0);
            ASSERT_NEAR(predicted[now % KEPT].sail, truth.sails[0], 0);
            ASSERT_NEAR(predicted[now % KEPT].pod, truth.propeller_angles[0], 0);
            compared++;
        }
    }
    ck_assert_int_gt(compared, TICKS - 30);
    ASSERT_NEAR(true_detail(sim, v.boat).sails[0], 1.0 - 200.0 / 360.0, 0.03);
    witness_destroy(v.w);
}

TEST(a_watcher_predicts_spooling_steering_and_hoisting_from_one_record)
{
    witness *w = witness_create(YAWL, (rig_def){.seed = 5, .network = NETWORK_POOR});
    sw_client *client = witness_join(w, NULL);
    const sw_command order =
        channels_command(witness_find(w, "boat"), (sw_channel_values){4, {32767, 999, 0, 32767}});
    witness_command(w, &order);
    const uint64_t ordered = sw_sim_tick(w->rig->sim);
    witness_run(w, 1.0);
    int exact = 0;
    for (int tick = 0; tick < 300; tick++) {
        witness_tick(w);
        REQUIRE(witness_check(w, client).false_claims == 0, "a state was wrongly called exact");
        sw_drawn_body drawn;
        const sw_body_detail seen = drawn_detail(sw_client_replica(client), order.body, &drawn);
        const double seconds = (double)(drawn.tick - ordered) / 60.0;
        ASSERT_NEAR(seen.throttles[0], fmin(seconds / 3.0, 1.0), 1e-6);
        ASSERT_NEAR(seen.sails[0], seconds / 6.0, 1e-6);
        ASSERT_NEAR(seen.foil_angles[0], 3.0 * seconds, 1e-4);
        exact += (drawn.flags & SW_DRAWN_EXACT) != 0;
    }
    ck_assert_int_gt(exact, 200);
    ck_assert_uint_gt(stats_of(sw_client_replica(client)).checks, 20);
    ck_assert_uint_eq(stats_of(sw_client_replica(client)).mismatches, 0);
    witness_destroy(w);
}

TEST(a_plain_client_sees_the_channels_and_the_gear_come_to_rest)
{
    witness *w = witness_create(YAWL, (rig_def){.seed = 5, .network = NETWORK_POOR});
    sw_client_def def = sw_client_def_default();
    def.plain = true;
    const sw_replica *replica = sw_client_replica(witness_join(w, &def));
    const sw_command order =
        channels_command(witness_find(w, "boat"), (sw_channel_values){4, {-32767, 999, 3, 10000}});
    witness_command(w, &order);
    witness_run(w, 4.0);
    sw_drawn_body drawn;
    const sw_body_detail seen = drawn_detail(replica, order.body, &drawn);
    ck_assert(seen.channels[POD].value == 999 && seen.channels[FIRE].value == 3);
    ASSERT_NEAR(seen.throttles[0], -1, 0);
    ASSERT_NEAR(seen.sails[0], 10000.0 / 32767, 0.004);
    ASSERT_NEAR(seen.foil_angles[0], 30 * 10000.0 / 32767, 30 * 0.004);
    ASSERT_NEAR(seen.propeller_angles[0], 360 * 999.0 / 65536, 180 * 0.004);
    witness_destroy(w);
}

TEST(only_a_player_who_may_steer_sets_channels)
{
    voyage v = set_out(NETWORK_POOR);
    sw_client *stranger = join_player(v.w, PLAYER + 1);
    const sw_command press = channels_command(v.boat, (sw_channel_values){3, {0, 0, 1}});
    ck_assert_int_eq(rig_command(v.w->rig, stranger, &press).error.status, SW_FORBIDDEN);
    ck_assert_int_eq(true_count(&v), 0);
    ck_assert_int_eq(rig_command(v.w->rig, v.client, &press).error.status, SW_OK);
    ck_assert_int_eq(true_count(&v), 1);

    const int32_t values[CHANNELS + 1] = {40000};
    ASSERT_FAILS(sw_replica_set_channels(sw_client_replica(stranger), v.boat, values, 1, &error),
                 SW_INVALID, "call sw_replica_steer first");
    ASSERT_FAILS(sw_replica_set_channels(v.replica, v.boat, values, 1, &error), SW_INVALID,
                 "\"engine\" is 40000");
    ASSERT_FAILS(sw_replica_set_channels(v.replica, v.boat, values, CHANNELS + 1, &error),
                 SW_INVALID, "5 were given");
    ASSERT_FAILS(sw_replica_set_channels(v.replica, v.boat, NULL, 1, &error), SW_INVALID, "values");
    witness_destroy(v.w);
}

TEST(a_client_that_does_not_announce_gear_gets_poses_and_none_of_it)
{
    test_pair *pair = pair_create(YAWL, 0, (sw_view_options){.floodwater = true});
    const sw_command order =
        channels_command(sw_sim_find_body(pair->sim, "boat"), (sw_channel_values){1, {32767}});
    ASSERT_OK(sw_sim_command(pair->sim, &order, NULL, &error));
    pair_run(pair, 600);
    sw_drawn_body drawn;
    ck_assert_int_eq(drawn_detail(pair->replica, order.body, &drawn).channels[ENGINE].value, 0);
    ck_assert(!(drawn.flags & SW_DRAWN_PREDICTED));
    ck_assert_double_gt(hypot(drawn.position[0], drawn.position[2]), 5.0);
    ck_assert_uint_eq(stats_of(pair->replica).mismatches, 0);
    pair_destroy(pair);
}

TEST_LOOP(an_input_keeps_its_channels_and_drops_its_oldest_changes_to_fit, 2)
{
    const uint32_t channels = _i ? SW_MAX_CHANNELS : 3;
    sw_input input = {.first_change = 65530, .change_count = SW_MAX_CONTROL_CHANGES}, read;
    for (uint32_t i = 0; i < input.change_count; i++) {
        input.changes[i] = (sw_control_change){.body = 9, .tick = 100 + i};
        for (uint32_t k = i % 2; k < channels; k++) {
            input.changes[i].channels.given |= 1ULL << k;
            input.changes[i].channels.values[k] = (uint16_t)(k == 1 ? 65535 : 1000 * i + k);
        }
    }
    uint8_t datagram[SW_MIN_DATAGRAM];
    ASSERT_OK(sw_input_decode(datagram, sw_input_encode(&input, datagram), &read, &error));
    const uint32_t dropped = input.change_count - read.change_count;
    ck_assert(read.change_count > 0 && (dropped > 0) == _i);
    ck_assert_uint_eq(read.first_change, (uint16_t)(input.first_change + dropped));
    ck_assert_mem_eq(read.changes, input.changes + dropped,
                     read.change_count * sizeof *read.changes);
}
