/* Tokens, rights and common values across nodes. */
#include <stdio.h>

#include "server/core/state.h"
#include "sim/share/anywhere.h"
#include "tests/cluster/voyage.h"

#define HARBOUR                                                                                    \
    "values: {round: 1}\n" VOYAGE_MODELS "- {name: boat, model: boat, at: [3000, 0.4, 0]}\n"       \
    "- {name: near, model: crate, at: [3600, 0, 0], values: {gold: 3}}\n"                          \
    "- {name: far, model: crate, at: [3000, 0, 4000]}\n"                                           \
    "- {name: home, model: crate, at: [-400, 0, 0]}\n"

static void begin(voyage *trip, uint64_t seed)
{
    voyage_begin(trip, (fleet_def){.seed = seed,
                                   .world = HARBOUR,
                                   .broker_latency_ms = 4,
                                   .sealed = true,
                                   .network = {.round_trip_ms = 20}});
}

static sw_client *join_admin(fleet_node *node)
{
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_NOTHING;
    return fleet_join(node, &def);
}

static bool draws(const voyage *trip, sw_client *client, const char *name)
{
    sw_drawn_body body;
    return sw_replica_body(sw_client_replica(client), scene_body(trip->fleet, name), &body);
}

static bool is_closed(const sw_client *client)
{
    return connection_of(client).state == SW_CLIENT_CLOSED;
}

static sw_status grant(voyage *trip, sw_client *admin, sw_body_id body, uint32_t rights)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(admin, VOYAGER, body, rights, &ticket, &error));
    return fleet_wait(trip->fleet, admin, ticket).error.status;
}

static uint32_t allowed_on(const fleet_node *node, sw_body_id body)
{
    return sw_rights_grant(&node->server->rights, VOYAGER, body).allowed;
}

TEST(a_client_on_any_node_has_all_in_view_when_it_is_ready)
{
    voyage trip;
    begin(&trip, 1);
    ck_assert(!sw_sim_has_body(trip.west->sim, scene_body(trip.fleet, "boat")));
    sw_client *client = voyage_join(&trip, trip.west);
    ck_assert_ptr_eq(node_of(&trip, client), trip.west);
    ck_assert(draws(&trip, client, "boat") && draws(&trip, client, "near"));
    ck_assert(!draws(&trip, client, "far") && !draws(&trip, client, "home"));
    sw_value gold;
    ck_assert(
        sw_client_value(client, SW_HOLDER_BODY, scene_body(trip.fleet, "near"), "gold", &gold));
    ASSERT_OK(sw_server_grant(trip.east->server, VOYAGER, scene_body(trip.fleet, "home"),
                              SW_GRANT_SEE, &error));
    WITHIN(&trip, 3, node_of(&trip, client) == trip.east);
    fleet_run(trip.fleet, 2.0);
    ck_assert(draws(&trip, client, "home") && draws(&trip, client, "near"));
    ck_assert_str_eq(trip.story, "j");
    fleet_destroy(trip.fleet);
}

/* Its mirror goes and comes again, under one ID, as the client looks away and back. */
TEST(a_body_that_comes_back_is_drawn_and_predicted_again)
{
    voyage trip;
    begin(&trip, 1);
    sw_client *client = fleet_join(trip.west, NULL);
    sw_replica *replica = sw_client_replica(client);
    const sw_body_id near = scene_body(trip.fleet, "near");
    for (int round = 0; round < 2; round++) {
        ASSERT_OK(sw_replica_look_from(replica, (double[3]){3500, 0, 0}, &error));
        sw_drawn_body body;
        WITHIN(&trip, 3, sw_replica_body(replica, near, &body) && body.flags & SW_DRAWN_EXACT);
        sw_value gold;
        ck_assert(sw_client_value(client, SW_HOLDER_BODY, near, "gold", &gold));
        ASSERT_OK(sw_replica_look_from(replica, (double[3]){-500, 0, 0}, &error));
        WITHIN(&trip, 5, !sw_sim_has_body(trip.west->sim, near));
        ck_assert(!draws(&trip, client, "near"));
    }
    ck_assert_uint_eq(sw_server_statistics(trip.west->server).prediction_mismatches, 0);
    fleet_destroy(trip.fleet);
}

/* It is teleported out of every circle and back, at first sooner than a snapshot can tell of it. */
TEST(a_mirror_that_is_lost_in_view_comes_back)
{
    voyage trip;
    voyage_begin(&trip,
                 (fleet_def){.seed = 1, .world = HARBOUR, .lease = 8, .network = NETWORK_POOR});
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    sw_client *client = fleet_join(spare, NULL);
    sw_replica *replica = sw_client_replica(client);
    const sw_body_id near = scene_body(trip.fleet, "near");
    ASSERT_OK(sw_replica_look_from(replica, (double[3]){3500, 0, 0}, &error));
    WITHIN(&trip, 4, draws(&trip, client, "near"));
    sw_command place = sw_command_default(SW_COMMAND_PLACE);
    place.body = near;
    place.as.place.set = SW_PLACE_POSITION;
    place.as.place.teleport = true;
    for (unsigned ticks_away = 1; ticks_away < 60; ticks_away *= 3) {
        for (int back = 0; back < 2; back++) {
            place.as.place.position[0] = 3600;
            place.as.place.position[2] = back ? ticks_away : 4900;
            ASSERT_OK(sw_server_command(trip.east->server, &place, 0, NULL, &error));
            WITHIN(&trip, 1, sw_sim_has_body(spare->sim, near) == back);
            fleet_run(trip.fleet, back ? 1.5 : ticks_away / 60.0);
        }
        sw_drawn_body body;
        sw_value gold;
        ck_assert(sw_replica_body(replica, near, &body));
        ASSERT_NEAR(body.position[2], ticks_away, 1.5);
        ck_assert(sw_client_value(client, SW_HOLDER_BODY, near, "gold", &gold));
    }
    ck_assert_uint_eq(sw_server_statistics(spare->server).prediction_mismatches, 0);
    fleet_destroy(trip.fleet);
}

TEST_LOOP(a_single_use_token_admits_one_of_two_who_race_to_two_nodes, 4)
{
    voyage trip;
    begin(&trip, (uint64_t)_i);
    memory_hub_set_latency((_i % 2 ? trip.west : trip.east)->broker, 30000000, 0);
    char token[SW_TOKEN_SIZE];
    voyage_token(&trip, _i < 2 ? VOYAGER : 0, 0, token);
    sw_client *one = voyage_add(trip.west, token), *other = voyage_add(trip.east, token);
    fleet_run(trip.fleet, 1.0);
    ck_assert_int_eq(connection_of(_i % 2 ? other : one).state, SW_CLIENT_JOINED);
    ck_assert_int_eq(connection_of(_i % 2 ? one : other).last_loss, SW_TOKEN_REUSED);
    ck_assert_uint_eq(trip.joins, _i < 2);
    sw_client *late = voyage_add(fleet_start(trip.fleet, "late", NULL), token);
    WITHIN(&trip, 1, connection_of(late).last_loss == SW_TOKEN_REUSED);
    fleet_destroy(trip.fleet);
}

TEST(a_player_who_joins_another_node_replaces_its_first_client)
{
    voyage trip;
    begin(&trip, 1);
    char token[SW_TOKEN_SIZE];
    sw_client *first = voyage_add(trip.west, voyage_token(&trip, VOYAGER, 0, token));
    WITHIN(&trip, 1, node_of(&trip, first));
    sw_client *second = voyage_add(trip.east, voyage_token(&trip, VOYAGER, 0, token));
    WITHIN(&trip, 1, node_of(&trip, second) && is_closed(first));
    ck_assert_int_eq(connection_of(first).last_loss, SW_REPLACED);
    voyage_remove(&trip, second);
    fleet_run(trip.fleet, 0.5);
    ck_assert_str_eq(trip.story, "jljl");
    ck_assert_ptr_eq(trip.left_on, trip.west);
    fleet_destroy(trip.fleet);
}

static unsigned count_present(voyage *trip, sw_client *reader)
{
    ASSERT_OK(sw_client_subscribe(reader, SW_EVENT_BIT(SW_EVENT_JOIN), NULL, &error));
    fleet_run(trip->fleet, 0.3);
    unsigned count = 0;
    for (sw_event event; sw_client_next_feed_event(reader, &event);) {
        count +=
            event.kind == SW_EVENT_JOIN && event.detail->present && event.detail->player == VOYAGER;
    }
    return count;
}

TEST(every_feed_lists_who_is_in_the_cluster_and_its_reader_stays)
{
    voyage trip;
    begin(&trip, 1);
    sw_client *readers[] = {join_admin(trip.west), join_admin(trip.east)};
    sw_client *client = voyage_join(&trip, trip.west);
    ck_assert(count_present(&trip, readers[0]) == 1 && count_present(&trip, readers[1]) == 1);
    WITHIN(&trip, 3, node_of(&trip, client) == trip.east);
    voyage_remove(&trip, client);
    WITHIN(&trip, 1, trip.leaves == 1);
    ck_assert(count_present(&trip, readers[0]) == 0 && count_present(&trip, readers[1]) == 0);
    fleet_kill(trip.east);
    fleet_run(trip.fleet, 7.0);
    ck_assert_int_eq(connection_of(readers[1]).state, SW_CLIENT_CONNECTING);
    fleet_destroy(trip.fleet);
}

TEST(a_kick_holds_on_every_node)
{
    voyage trip;
    begin(&trip, 1);
    char token[SW_TOKEN_SIZE];
    sw_client *client = voyage_add(trip.east, voyage_token(&trip, VOYAGER, 0, token));
    sw_client *admin = join_admin(trip.west);
    uint64_t ticket;
    ASSERT_OK(sw_client_kick(admin, VOYAGER, &ticket, &error));
    ck_assert_int_eq(fleet_wait(trip.fleet, admin, ticket).error.status, SW_OK);
    fleet_kill(trip.west);
    WITHIN(&trip, 1, is_closed(client));
    ck_assert_int_eq(connection_of(client).last_loss, SW_KICKED);
    sw_client *again = voyage_add(fleet_start(trip.fleet, "late", NULL), token);
    WITHIN(&trip, 3, connection_of(again).last_loss == SW_KICKED);
    ck_assert_str_eq(trip.story, "jl");
    ck_assert_int_eq(trip.leave_reason, SW_KICKED);
    fleet_destroy(trip.fleet);
}

TEST(a_grant_lasts_while_its_body_is_on_any_node)
{
    voyage trip;
    begin(&trip, 1);
    const sw_body_id far = scene_body(trip.fleet, "far"), near = scene_body(trip.fleet, "near");
    sw_client *admin = join_admin(trip.west);
    ck_assert_int_eq(grant(&trip, admin, far, SW_GRANT_STEER), SW_OK);
    ck_assert_int_eq(grant(&trip, admin, near + (5 << SW_SLOT_BITS), SW_GRANT_SEE), SW_NOT_FOUND);
    ASSERT_OK(sw_server_grant(trip.west->server, VOYAGER, near, SW_GRANT_SEE, &error));
    ASSERT_OK(sw_server_hide(trip.west->server, 9, far, true, &error));
    ASSERT_OK(sw_server_hide(trip.west->server, 9, near, true, &error));
    ASSERT_OK(sw_server_set_sight(trip.west->server, 9, NULL, 77, &error));
    sw_command removal = sw_command_default(SW_COMMAND_REMOVE);
    removal.body = near;
    ASSERT_OK(sw_server_command(trip.east->server, &removal, 0, NULL, &error));
    fleet_run(trip.fleet, 31.0);
    fleet_start(trip.fleet, "late", NULL);
    fleet_run(trip.fleet, 0.2);
    SW_EACH (const fleet_node, node, trip.fleet->nodes, 3) {
        const sw_holder *other = sw_rights_holder(&node->server->rights, 9);
        ck_assert_uint_eq(allowed_on(node, far), SW_MAY_STEER);
        ck_assert_uint_eq(allowed_on(node, near), 0);
        ck_assert(sw_holder_hides(other, far) && !sw_holder_hides(other, near));
        ck_assert_uint_eq(other->sight.range, 77 * SW_SIGHT_STEPS);
    }
    fleet_destroy(trip.fleet);
}

TEST(a_revocation_on_one_node_reaches_a_client_on_another)
{
    voyage trip;
    begin(&trip, 1);
    const sw_body_id boat = scene_body(trip.fleet, "boat");
    sw_client *client = voyage_join(&trip, trip.east), *admin = join_admin(trip.west);
    ASSERT_OK(sw_replica_steer(sw_client_replica(client), boat, &(sw_controls){{100}}, &error));
    WITHIN(&trip, 1, sw_sim_table(trip.east->sim).states[SW_SLOT_OF(boat)].controls.axes[0] == 100);
    ck_assert_int_eq(grant(&trip, admin, boat, 0), SW_OK);
    fleet_run(trip.fleet, 0.2);
    size_t count;
    sw_client_steerable(client, &count);
    ck_assert_uint_eq(count, 0);
    ck_assert_int_eq(sw_sim_table(trip.east->sim).states[SW_SLOT_OF(boat)].controls.axes[0], 0);
    fleet_destroy(trip.fleet);
}

static sw_command setting(sw_player_id player, const char *name, double number)
{
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value =
        (sw_value){player ? SW_HOLDER_PLAYER : SW_HOLDER_WORLD,
                   number != 0 ? SW_VALUE_NUMBER : SW_VALUE_NONE, player, .number = number};
    snprintf(command.as.set_value.name, SW_NAME_SIZE, "%s", name);
    return command;
}

static double number_on(const fleet_node *node, sw_player_id player, const char *name)
{
    sw_value value;
    sw_sim_value(node->sim, player ? SW_HOLDER_PLAYER : SW_HOLDER_WORLD, player, name, &value);
    return value.number;
}

static void change_at_random(const fleet_node *node, sw_random *random)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", ""};
    static char text[3000];
    const uint64_t draw = sw_random_next(random);
    const char *name = names[draw % SW_COUNT(names)];
    sw_command command = setting(draw >> 8 & 3, name, name[0] ? (double)(draw >> 16 & 7) : 0);
    if (command.as.set_value.number > 4) {
        snprintf(text, sizeof text, "%2900u", (unsigned)(draw >> 32));
        command.as.set_value.type = SW_VALUE_TEXT;
        command.as.set_value.text = text;
    }
    command.as.set_value.audience = draw >> 24 & 1 ? SW_AUDIENCE_SERVER : SW_AUDIENCE_SAME;
    ASSERT_OK(sw_server_command(node->server, &command, 0, NULL, &error));
    const sw_body_id body = (1 << SW_SLOT_BITS) + (draw >> 26 & 3);
    ASSERT_OK(sw_server_grant(node->server, VOYAGER, body, draw >> 28 & 3, &error));
    ASSERT_OK(sw_server_hide(node->server, VOYAGER, body, draw >> 30 & 1, &error));
}

TEST_LOOP(nodes_that_change_the_same_things_at_once_come_to_agree, 3)
{
    voyage trip;
    voyage_begin(
        &trip,
        (fleet_def){.seed = (uint64_t)_i, .world = HARBOUR, .lease = 6, .broker_latency_ms = 10});
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    sw_random random = {(uint64_t)_i};
    for (int tick = 0; tick < 400; tick++) {
        memory_hub_cut(spare->broker, tick > 100 && tick < 300 + 40 * _i);
        SW_EACH (const fleet_node, node, trip.fleet->nodes, tick < 320 ? 3 : 2) {
            change_at_random(node, &random);
        }
        fleet_tick(trip.fleet);
    }
    fleet_start(trip.fleet, "late", NULL);
    fleet_run(trip.fleet, 1.5);
    const sw_agreed *agreed = &sw_node_commons(trip.west->node)->agreed;
    ck_assert_uint_gt(sw_node_commons(trip.west->node)->whole_bytes, 0);
    SW_EACH (const fleet_node, node, trip.fleet->nodes, 4) {
        const sw_values *values = sw_sim_values(node->sim);
        const sw_value_holder *gold = sw_values_holder(
            values, sw_holder_key_of(SW_HOLDER_BODY, scene_body(trip.fleet, "near")));
        REQUIRE(values->digest - (gold ? gold->values[0].digest : 0) == agreed->values.digest,
                "%s has other values", node->name);
        for (sw_body_id body = 1 << SW_SLOT_BITS; SW_SLOT_OF(body) < 4; body++) {
            ck_assert_uint_eq(allowed_on(node, body),
                              sw_rights_grant(&agreed->rights, VOYAGER, body).allowed);
            ck_assert(sw_holder_hides(sw_rights_holder(&node->server->rights, VOYAGER), body) ==
                      sw_holder_hides(sw_rights_holder(&agreed->rights, VOYAGER), body));
        }
    }
    fleet_destroy(trip.fleet);
}

/* As rules do: the echo of an earlier write must not take a later one back. */
TEST(a_node_that_counts_in_a_value_loses_no_count)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = HARBOUR, .broker_latency_ms = 40});
    ASSERT_NEAR(number_on(trip.east, 0, "round"), 1, 0);
    for (int tick = 1; tick <= 60; tick++) {
        const sw_command count = setting(0, "round", number_on(trip.east, 0, "round") + 1);
        const sw_command other = setting(0, "other", tick);
        ASSERT_OK(sw_server_command(trip.east->server, &count, 0, NULL, &error));
        ASSERT_OK(sw_server_command(trip.west->server, &other, 0, NULL, &error));
        const uint64_t before = sw_sim_tick(trip.east->sim);
        WITHIN(&trip, 1, sw_sim_tick(trip.east->sim) > before);
    }
    fleet_run(trip.fleet, 0.5);
    ASSERT_NEAR(number_on(trip.west, 0, "round"), 61, 0);
    ASSERT_NEAR(number_on(trip.east, 0, "other"), 60, 0);
    fleet_destroy(trip.fleet);
}

TEST(a_durable_value_outlives_every_node)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = 1, .world = HARBOUR, .lease = 2});
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    sw_client *admin = join_admin(spare);
    memory_hub_cut(spare->broker, true);
    const sw_command command = setting(VOYAGER, "gold", 12);
    uint64_t ticket;
    ASSERT_OK(sw_client_command(admin, &command, SW_DURABLE, &ticket, &error));
    fleet_run(trip.fleet, 0.5);
    ck_assert(!sw_client_next_reply(admin, &(sw_reply){0}));
    memory_hub_cut(spare->broker, false);
    ck_assert_int_eq(fleet_wait(trip.fleet, admin, ticket).error.status, SW_OK);
    SW_EACH (fleet_node, node, trip.fleet->nodes, 3) {
        fleet_kill(node);
    }
    const fleet_node *later = fleet_start(trip.fleet, "later", "rest");
    WITHIN(&trip, 5, number_on(later, VOYAGER, "gold") == 12);
    ASSERT_NEAR(number_on(later, 0, "round"), 1, 0);
    fleet_destroy(trip.fleet);
}

TEST(a_visit_whose_node_and_client_are_both_gone_ends_once)
{
    voyage trip;
    begin(&trip, 1);
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    char token[SW_TOKEN_SIZE];
    sw_client *client = voyage_add(spare, voyage_token(&trip, VOYAGER, 0, token));
    WITHIN(&trip, 1, node_of(&trip, client) && trip.joins == 1);
    ck_assert_ptr_eq(trip.joined_on, trip.west); /* and not on the standby */
    fleet_kill(spare);
    voyage_remove(&trip, client);
    fleet_run(trip.fleet, 14.0);
    ck_assert_str_eq(trip.story, "j");
    fleet_run(trip.fleet, 6.0);
    ck_assert_str_eq(trip.story, "jl");
    ck_assert_ptr_eq(trip.left_on, trip.west);
    ck_assert_int_eq(trip.leave_reason, SW_TIMED_OUT);
    fleet_destroy(trip.fleet);
}
