/* Clients that follow their boats from node to node, and that lose their nodes. */
#include <stdio.h>
#include <stdlib.h>

#include "client/client.h"
#include "kernel/vec.h"
#include "server/core/state.h"
#include "tests/cluster/voyage.h"

#define FLEET_AT(x)                                                                                \
    VOYAGE_MODELS "- {name: boat, model: boat, at: [" #x ", 0.4, 0], values: {flag: 1}}\n"         \
                  "- {name: other, model: boat, at: [-60, 0.4, 90], controls: {throttle: 0.4}}\n"  \
                  "- {name: buoy, model: crate, at: [-700, 0, 0], values: {flag: 2}}\n"            \
                  "- {name: wreck, model: crate, at: [600, 0, 50]}\n"                              \
                  "- {name: tow, model: crate, at: [-66, 0, 90]}\n"                                \
                  "joints: [{kind: rope, between: [other, tow], local_at: [-3, 0, 0],"             \
                  " local_to: [0.5, 0, 0], length: 3, stiffness: 40000}]\n"

enum { WATCHED = 4, MOST_REQUESTS = 4096 };

static const char *const watched[WATCHED] = {"boat", "other", "buoy", "wreck"};

/* A player who steers, fires, talks and shoots at once, and notes what it is shown. */
typedef struct helm {
    voyage *trip;
    sw_client *client;
    sw_body_id ids[WATCHED];
    uint32_t frames;
    sw_v3 places[WATCHED], steps[WATCHED];
    double jolts[WATCHED]; /* the most by which a frame's step differed from the last, in metres */
    uint32_t presses, sent, requests, replies;
    bool replied[MOST_REQUESTS];
    uint32_t greeted[FLEET_NODES], heard[FLEET_NODES]; /* messages from each node */
} helm;

static helm *take_helm(voyage *trip, fleet_node *node)
{
    helm *made = calloc(1, sizeof *made);
    REQUIRE(made, "out of memory");
    made->trip = trip;
    made->client = voyage_join(trip, node);
    for (size_t i = 0; i < WATCHED; i++) {
        made->ids[i] = scene_body(trip->fleet, watched[i]);
    }
    ASSERT_OK(sw_replica_steer(sw_client_replica(made->client), made->ids[0],
                               &(sw_controls){{SW_AXIS_FULL}}, &error));
    fleet_run(trip->fleet, 1.5);
    return made;
}

static void look(helm *player)
{
    const sw_replica *replica = sw_client_replica(player->client);
    for (size_t i = 0; i < WATCHED; i++) {
        sw_drawn_body body;
        REQUIRE(sw_replica_body(replica, player->ids[i], &body), "%s is gone", watched[i]);
        REQUIRE(!(body.flags & SW_DRAWN_TELEPORTED), "%s has jumped", watched[i]);
        REQUIRE(i > 0 || body.flags & SW_DRAWN_STEERED, "the boat is not predicted");
        const sw_v3 place = sw_v3_load(body.position), step = sw_v3_sub(place, player->places[i]);
        if (player->frames > 1) {
            player->jolts[i] =
                sw_max(player->jolts[i], sw_v3_length(sw_v3_sub(step, player->steps[i])));
        }
        player->places[i] = place;
        player->steps[i] = step;
    }
    sw_value value;
    REQUIRE(sw_replica_next_joint(replica, &(size_t){0}, &(sw_drawn_joint){0}), "the rope is gone");
    REQUIRE(sw_client_value(player->client, SW_HOLDER_BODY, player->ids[0], "flag", &value) &&
                sw_client_value(player->client, SW_HOLDER_BODY, player->ids[2], "flag", &value),
            "a value is gone");
    player->frames++;
}

static void take_replies(helm *player)
{
    for (sw_reply reply; sw_client_next_reply(player->client, &reply); player->replies++) {
        REQUIRE(reply.ticket != 0 && reply.ticket < MOST_REQUESTS && !player->replied[reply.ticket],
                "reply %llu: %s", (unsigned long long)reply.ticket, reply.error.message);
        player->replied[reply.ticket] = true;
        REQUIRE(reply.error.status == SW_OK, "%s", reply.error.message);
    }
    for (sw_event message; sw_client_next_message(player->client, &message);) {
        const size_t from = (size_t)(message.detail->name[0] - '0');
        ck_assert_uint_eq(sw_load_uint(message.detail->data, 4), player->heard[from]);
        player->heard[from]++;
    }
}

static void talk(helm *player)
{
    sw_game_message message = {.size = sizeof message};
    message.name = "count";
    message.data = &player->sent;
    message.data_size = 4;
    ASSERT_OK(sw_client_send(player->client, &message, NULL, &error));
    player->sent++;
    const double shot[6] = {player->places[0].x, 5.0, player->places[0].z + 20.0, 0.0, -5.0, 40.0};
    sw_query query = sw_query_default(SW_QUERY_RAYS);
    query.when = SW_WHEN_SEEN;
    query.numbers = shot;
    query.count = 1;
    ASSERT_OK(sw_client_query(player->client, &query, NULL, &error));
    player->requests += 2;
}

static void greet(helm *player, size_t from)
{
    const fleet_node *node = &player->trip->fleet->nodes[from];
    sw_game_message message = {.size = sizeof message};
    message.name = (const char[]){(char)('0' + from), 0};
    message.data = &player->greeted[from];
    message.data_size = 4;
    message.to = player->frames % 3 == 0 ? SW_TO_ALL : SW_TO_PLAYER;
    message.player = VOYAGER;
    if (node->server && sw_node_may_act(node->node)) {
        ASSERT_OK(sw_server_send(node->server, &message, &error));
        player->greeted[from]++;
    }
}

/* It weaves, with the throttle open. */
static void sail(helm *player, bool talks)
{
    sw_replica *replica = sw_client_replica(player->client);
    const sw_controls controls = {{SW_AXIS_FULL, (int8_t)(12.0 * cos(player->frames * 0.05))}};
    const int32_t fire = talks && player->frames % 14 < 7;
    ASSERT_OK(sw_replica_steer(replica, player->ids[0], &controls, &error));
    ASSERT_OK(sw_replica_set_channels(replica, player->ids[0], &fire, 1, &error));
    player->presses += talks && player->frames % 14 == 0;
    if (talks && player->frames % 4 == 0) {
        talk(player);
    }
    for (size_t from = 0; talks && from < 3; from++) {
        greet(player, from);
    }
    fleet_tick(player->trip->fleet);
    look(player);
    take_replies(player);
}

static int throttle_on_holder(const helm *player)
{
    const fleet_node *holder = fleet_holder(player->trip->fleet, player->ids[0]);
    return holder ? sw_sim_table(holder->sim).states[SW_SLOT_OF(player->ids[0])].controls.axes[0]
                  : SW_AXIS_FULL;
}

static void require_nothing_lost(helm *player)
{
    for (int frame = 0; frame < 120; frame++) {
        sail(player, false);
    }
    ck_assert_uint_eq(player->replies, player->requests);
    ck_assert_uint_eq(player->trip->messages, player->sent);
    const sw_sim *holder = fleet_holder(player->trip->fleet, player->ids[0])->sim;
    const sw_slot *boat = &sw_sim_table(holder).slots[SW_SLOT_OF(player->ids[0])];
    ck_assert_uint_eq(boat->extension->gear.channels[0], 2ULL * player->presses);
    for (size_t from = 0; from < 3; from++) {
        ck_assert_uint_eq(player->heard[from], player->greeted[from]);
    }
    ck_assert_uint_eq(connection_of(player->client).joins, 1);
    ck_assert_str_eq(player->trip->story, "j");
}

static void finish(helm *player)
{
    fleet_destroy(player->trip->fleet);
    free(player);
}

/* Gives each body's worst jolt over a passage that ends on that node. */
static void make_passage(const char *world, int run, bool crosses, double jolts[WATCHED])
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = (uint64_t)run,
                                    .world = world,
                                    .broker_latency_ms = 1,
                                    .network = NETWORK_POOR,
                                    .sealed = run % 2 == 0});
    fleet_start(trip.fleet, "spare", NULL);
    helm *player = take_helm(&trip, trip.west);
    const sw_world *own = sw_client_world(player->client);
    for (int frame = 0; frame < 14 * 60; frame++) {
        sail(player, true);
        REQUIRE(throttle_on_holder(player) == SW_AXIS_FULL, "the throttle shut at frame %d", frame);
        REQUIRE(node_of(&trip, player->client) && sw_client_values_ready(player->client) &&
                    sw_replica_ready(sw_client_replica(player->client)),
                "it is not joined at frame %d", frame);
    }
    require_nothing_lost(player);
    ck_assert_ptr_eq(node_of(&trip, player->client), crosses ? trip.east : trip.west);
    ck_assert_ptr_eq(sw_client_world(player->client), own);
    ck_assert_uint_eq(sw_server_sessions(trip.west->server)->admitted, !crosses);
    memcpy(jolts, player->jolts, sizeof player->jolts);
    voyage_remove(&trip, player->client);
    network_set_conditions((network_conditions){0});
    WITHIN(&trip, 17, trip.leaves > 0); /* its goodbye may have been lost */
    ck_assert_str_eq(trip.story, "jl");
    finish(player);
}

static int runs(int sample)
{
    return getenv("SEAWAY_FULL_SIZE") ? 40 : sample;
}

/* A boat that skipped or repeated one tick would jolt by 8 cm. The same passage on one node shows
 * what the link and the waves alone do, though it loses other packets. */
TEST_LOOP(a_steered_boat_crosses_a_border_with_its_client_and_no_jump, runs(2))
{
    double staying[WATCHED], crossing[WATCHED];
    make_passage(FLEET_AT(-350), _i, false, staying);
    make_passage(FLEET_AT(-20), _i, true, crossing);
    for (size_t i = 0; i < WATCHED; i++) {
        if (getenv("SEAWAY_TEST_LOG")) {
            printf("%s: %.1f mm, and %.1f mm\n", watched[i], 1e3 * staying[i], 1e3 * crossing[i]);
        }
        REQUIRE(crossing[i] < sw_max(2.0 * staying[i], 0.01), "%s jolts by %.4f m, not %.4f m",
                watched[i], crossing[i], staying[i]);
    }
}

TEST(a_boat_that_hugs_a_border_does_not_bounce_its_client)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(-15), .sealed = true});
    sw_client *client = voyage_join(&trip, trip.west);
    sw_command place = sw_command_default(SW_COMMAND_PLACE);
    place.body = scene_body(trip.fleet, "boat");
    place.as.place.set = SW_PLACE_POSITION;
    for (int leg = 0; leg < 7; leg++) {
        place.as.place.position[0] = leg % 2 ? -18 : 18;
        ASSERT_OK(sw_server_command(fleet_holder(trip.fleet, place.body)->server, &place, 0, NULL,
                                    &error));
        fleet_run(trip.fleet, 4.0);
        ck_assert_ptr_eq(fleet_holder(trip.fleet, place.body), leg % 2 ? trip.west : trip.east);
        ck_assert_uint_eq(sw_server_statistics(trip.west->server).clients_moved_out, 0);
    }
    WITHIN(&trip, 19, node_of(&trip, client) == trip.east); /* now that it stays there */
    fleet_destroy(trip.fleet);
}

TEST(a_client_that_cannot_move_stays_and_steers)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(200)});
    sw_client *client = voyage_add(trip.west, NULL);
    client->move.can_dial = false;
    const sw_body_id boat = scene_body(trip.fleet, "boat");
    ASSERT_OK(sw_replica_steer(sw_client_replica(client), boat, &(sw_controls){{90}}, &error));
    fleet_run(trip.fleet, 5.0);
    ck_assert_ptr_eq(node_of(&trip, client), trip.west);
    ck_assert_int_eq(sw_sim_table(trip.east->sim).states[SW_SLOT_OF(boat)].controls.axes[0], 90);
    sw_drawn_body body;
    ck_assert(sw_replica_body(sw_client_replica(client), boat, &body));
    ck_assert(body.flags & SW_DRAWN_STEERED);
    fleet_destroy(trip.fleet);
}

TEST(a_client_stays_while_it_cannot_reach_the_other_node)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(200), .sealed = true});
    network_cut(sw_server_socket(trip.east->server), true);
    helm *player = take_helm(&trip, trip.west);
    for (int frame = 0; frame < 5 * 60; frame++) {
        sail(player, true);
    }
    ck_assert_ptr_eq(node_of(&trip, player->client), trip.west);
    network_cut(sw_server_socket(trip.east->server), false);
    for (int frame = 0; node_of(&trip, player->client) != trip.east; frame++) {
        REQUIRE(frame < 12 * 60, "it never moved");
        sail(player, true);
    }
    require_nothing_lost(player);
    finish(player);
}

TEST(a_client_that_moves_as_the_weather_changes_gets_each_item_once)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(200), .network = NETWORK_POOR});
    helm *player = take_helm(&trip, trip.west);
    ck_assert_ptr_eq(node_of(&trip, player->client), trip.west);
    const size_t before = sw_world_item_count(sw_client_world(player->client));
    sw_command wind = sw_command_default(SW_COMMAND_CHANGE_WATER);
    wind.as.change.kind = SW_CHANGE_WIND;
    size_t changes = 0;
    for (int frames_since = 0; frames_since < 60; changes++) {
        REQUIRE(changes < 200, "it never moved");
        wind.as.change.speed = 0.01 * (double)changes;
        ASSERT_OK(sw_server_command(trip.west->server, &wind, 0, NULL, &error));
        for (int i = 0; i < 3; i++, frames_since += node_of(&trip, player->client) == trip.east) {
            sail(player, true);
        }
    }
    require_nothing_lost(player);
    ck_assert_uint_eq(sw_world_item_count(sw_client_world(player->client)), before + changes);
    ck_assert_uint_eq(sw_world_hash(sw_client_world(player->client), before + changes),
                      sw_world_hash(sw_sim_world(trip.east->sim), before + changes));
    finish(player);
}

/* It has the token, but not the secret that tells which client has used it. */
TEST(another_client_cannot_take_a_visit_by_moving)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(200), .sealed = true});
    sw_client *client = voyage_join(&trip, trip.west);
    client->instance[0] ^= 1;
    WITHIN(&trip, 3, sw_server_statistics(trip.east->server).refusals[SW_TOKEN_REUSED] == 1);
    fleet_run(trip.fleet, 1.0);
    ck_assert_ptr_eq(node_of(&trip, client), trip.west);
    ck_assert_uint_eq(connection_of(client).joins, 1);
    fleet_destroy(trip.fleet);
}

TEST(an_arrival_that_is_out_of_turn_ends_the_connection)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(-200), .sealed = true});
    helm *player = take_helm(&trip, trip.west);
    ASSERT_OK(sw_protocol_send(player->client, sw_pb_ClientMessage_arrive_tag, sw_pb_Arrive_fields,
                               &(sw_pb_Arrive){0}, &error));
    WITHIN(&trip, 3, connection_of(player->client).last_loss == SW_MALFORMED);
    finish(player);
}

TEST(a_node_that_is_drained_first_sends_its_clients_away)
{
    voyage trip;
    voyage_begin(
        &trip,
        (fleet_def){.seed = 1, .world = FLEET_AT(100), .sealed = true, .network = NETWORK_POOR});
    const fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    helm *player = take_helm(&trip, trip.east);
    sw_server_shed_clients(trip.east->server);
    for (int frame = 0; sw_server_has_clients_to_shed(trip.east->server); frame++) {
        REQUIRE(frame < 4 * 60, "it took too long");
        sail(player, true);
    }
    ck_assert_ptr_eq(node_of(&trip, player->client), trip.west);
    sw_node_leave(trip.east->node);
    for (int frame = 0; node_of(&trip, player->client) != spare; frame++) {
        REQUIRE(frame < 8 * 60, "it did not follow its boat to the standby");
        sail(player, false);
    }
    require_nothing_lost(player);
    finish(player);
}

/* Its token has expired by then, and may be used only once. */
TEST_LOOP(a_client_whose_node_dies_or_is_cut_off_goes_to_another, 2)
{
    voyage trip;
    voyage_begin(
        &trip,
        (fleet_def){.seed = 1, .world = FLEET_AT(100), .sealed = true, .network = NETWORK_POOR});
    const fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    helm *player = take_helm(&trip, trip.east);
    fleet_run(trip.fleet, 3.0);
    if (_i == 0) {
        fleet_kill(trip.east);
    } else {
        memory_hub_cut(trip.east->broker, true);
    }
    for (int frame = 0; node_of(&trip, player->client) != spare; frame++) {
        REQUIRE(frame < 10 * 60, "it did not come to the standby");
        sail(player, false);
    }
    ASSERT_OK(sw_replica_steer(sw_client_replica(player->client), player->ids[0],
                               &(sw_controls){{-50}}, &error));
    WITHIN(&trip, 1, throttle_on_holder(player) == -50);
    fleet_run(trip.fleet, 17.0);
    ck_assert_str_eq(trip.story, "j");
    finish(player);
}

/* The client gives up on its node, and has a standby to go to or none. */
TEST_LOOP(a_visit_outlasts_a_broker_that_is_away, 4)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(100), .sealed = true});
    const fleet_node *other = _i % 2 ? fleet_start(trip.fleet, "spare", NULL) : trip.west;
    helm *player = take_helm(&trip, trip.east);
    ck_assert(sw_node_is_ready(other->node));
    memory_hub_stop(trip.fleet->hub);
    fleet_run(trip.fleet, _i < 2 ? 9.0 : 40.0);
    ck_assert(!sw_node_is_ready(other->node) && !sw_node_is_ready(trip.east->node));
    memory_hub_restart(trip.fleet->hub);
    fleet_run(trip.fleet, 18.0);
    ck_assert(sw_node_is_ready(other->node));
    ck_assert_ptr_eq(node_of(&trip, player->client), trip.east);
    ck_assert_str_eq(trip.story, "j");
    finish(player);
}

TEST_LOOP(a_boat_is_let_go_of_when_its_client_dies_with_its_node, 2)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(100), .sealed = true});
    fleet_start(trip.fleet, "spare", NULL);
    fleet_node *node = _i == 0 ? trip.east : trip.west;
    if (node == trip.west) {
        network_cut(sw_server_socket(trip.east->server), true);
    }
    helm *player = take_helm(&trip, node);
    ck_assert_ptr_eq(node_of(&trip, player->client), node);
    fleet_kill(node);
    voyage_remove(&trip, player->client);
    fleet_run(trip.fleet, 12.0);
    ck_assert_int_eq(throttle_on_holder(player), SW_AXIS_FULL);
    WITHIN(&trip, 8, throttle_on_holder(player) == 0);
    ck_assert_str_eq(trip.story, "jl");
    finish(player);
}

TEST(a_guest_that_follows_nothing_fails_over_with_its_id)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = FLEET_AT(100), .sealed = true});
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_NOTHING;
    sw_client *client = fleet_join(trip.east, &def);
    const sw_player_id guest = connection_of(client).player;
    fleet_run(trip.fleet, 0.2);
    fleet_kill(trip.east);
    WITHIN(&trip, 6, node_of(&trip, client) == trip.west);
    ck_assert_uint_eq(connection_of(client).player, guest);
    fleet_destroy(trip.fleet);
}

/* A standby closes its server as it takes over. */
TEST(a_client_that_must_connect_again_goes_on_drawing)
{
    voyage trip;
    voyage_begin(&trip,
                 (fleet_def){.seed = 1, .world = FLEET_AT(100), .network = {.round_trip_ms = 60}});
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    network_cut(sw_server_socket(trip.east->server), true);
    helm *player = take_helm(&trip, spare);
    fleet_kill(trip.east);
    for (int frame = 0; frame < 3 * 60; frame++) {
        sail(player, false);
    }
    ck_assert_uint_eq(connection_of(player->client).joins, 2);
    ck_assert_str_eq(trip.story, "j");
    finish(player);
}
