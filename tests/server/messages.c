/* Messages, input channels, and commands in a player's name. */
#include <stdio.h>

#include "client/client.h"
#include "kernel/list.h"
#include "net/game_codec.h"
#include "tests/net/harbor.h"
#include "tests/net/raw.h"

#define GUNBOAT                                                                                    \
    "seas: {swell: {waves: [{length: 20, amplitude: 0.4}]}}\n"                                     \
    "water: [{name: ocean, kind: ocean, sea: swell}]\n"                                            \
    "models:\n"                                                                                    \
    "  gunboat: {shapes: [{box: [4, 1, 2]}], density: 0.3,\n"                                      \
    "            channels: [{name: fire, kind: button}, {name: aim, kind: angle}, {name: "         \
    "port}],\n"                                                                                    \
    "            propellers: [{at: [-2, -0.4, 0], thrust: 2000, control: port}]}\n"                \
    "bodies: [{name: boat, model: gunboat}]\n"

enum { ANN = 42, BOB = 43 };
enum { FIRE, AIM, PORT };

static test_rig *rig;
static sw_client *game, *ann, *bob;
static sw_body_id boat;
static char bulk[SW_MAX_MESSAGE_DATA + 1];

static void start(network_conditions network, bool sealed)
{
    rig =
        rig_create(test_world(GUNBOAT), (rig_def){.seed = 3, .network = network, .sealed = sealed});
    boat = sw_sim_find_body(rig->sim, "boat");
    game = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 1);
    ann = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, ANN);
    bob = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_PLAYER, BOB);
    ASSERT_OK(sw_client_subscribe(
        game, SW_EVENT_BIT(SW_EVENT_MESSAGE) | SW_EVENT_BIT(SW_EVENT_INPUT), NULL, &error));
    ASSERT_OK(sw_server_grant(rig->server, ANN, boat, SW_GRANT_STEER, &error));
    rig_run(rig, 2);
    for (size_t i = 0; i < sizeof bulk; i++) {
        bulk[i] = (char)(i * 7);
    }
}

#define MESSAGE(...) (&(sw_game_message){sizeof(sw_game_message), __VA_ARGS__})

static sw_reply tell(sw_client *client, const sw_game_message *message)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_send(client, message, &ticket, &error));
    return rig_wait(rig, client, ticket);
}

static size_t take_messages(sw_client *client)
{
    size_t count = 0;
    for (sw_event message; sw_client_next_message(client, &message);) {
        count++;
    }
    return count;
}

static sw_event await_event(void)
{
    sw_event event;
    for (int i = 0; !sw_client_next_feed_event(game, &event); i++) {
        REQUIRE(i < 600, "no event came");
        rig_tick(rig);
    }
    return event;
}

static sw_reply ask_at(sw_client *asker, sw_time time)
{
    sw_query ray = sw_query_default(SW_QUERY_RAYS);
    ray.numbers = (const double[]){0, 5, 0, 0, -5, 0};
    ray.count = 1;
    ray.when = SW_WHEN_CLAIMED;
    ray.time = time;
    ray.player = ANN;
    return rig_query(rig, asker, &ray);
}

TEST_LOOP(reliable_messages_of_any_size_arrive_whole_and_in_order_both_ways, 2)
{
    start(ROUGH, _i);
    const size_t sizes[] = {0, 1, 1500, SW_MAX_MESSAGE_DATA, 3};
    for (size_t i = 0; i < SW_COUNT(sizes); i++) {
        ASSERT_OK(sw_client_send(ann, MESSAGE(.name = "up", .data = bulk, .data_size = sizes[i]),
                                 NULL, &error));
        ASSERT_OK(sw_client_send(
            game, MESSAGE(SW_TO_PLAYER, ANN, .name = "down", .data = bulk, .data_size = sizes[i]),
            NULL, &error));
    }
    rig_run(rig, 5);
    for (size_t i = 0; i < 2 * SW_COUNT(sizes); i++) {
        sw_event event;
        ck_assert(i % 2 ? sw_client_next_message(ann, &event)
                        : sw_client_next_feed_event(game, &event));
        const sw_event_detail *got = event.detail;
        ck_assert_str_eq(got->name, i % 2 ? "down" : "up");
        ck_assert_uint_eq(got->player, i % 2 ? 0 : ANN);
        ck_assert_uint_eq(got->data_size, sizes[i / 2]);
        ck_assert(memcmp(got->data, bulk, got->data_size) == 0 &&
                  ((const char *)got->data)[got->data_size] == 0);
    }
    ck_assert_uint_eq(take_messages(ann) + take_messages(bob) + take_messages(game), 0);
    rig_destroy(rig);
}

TEST_LOOP(small_unreliable_messages_may_be_lost_but_never_repeat_and_large_ones_all_arrive, 4)
{
    start(ROUGH, _i % 2);
    const size_t size = _i < 2 ? 256 : 3000, sent = _i < 2 ? 200 : 40;
    for (size_t i = 0; i < sent; i++) {
        bulk[0] = (char)i;
        ASSERT_OK(sw_client_send(
            ann, MESSAGE(.name = "aim", .data = bulk, .data_size = size, .unreliable = true), NULL,
            &error));
        ASSERT_OK(sw_server_send(
            rig->server,
            MESSAGE(SW_TO_ALL, .name = "aim", .data = bulk, .data_size = size, .unreliable = true),
            &error));
        rig_run(rig, _i < 2 ? 0.02 : 0.1);
    }
    rig_run(rig, 3);
    for (int way = 0; way < 2; way++) {
        bool seen[256] = {0};
        size_t count = 0;
        for (sw_event event;
             way ? sw_client_next_message(bob, &event) : sw_client_next_feed_event(game, &event);
             count++) {
            const uint8_t number = *(const uint8_t *)event.detail->data;
            REQUIRE(!seen[number] && event.detail->data_size == size, "%d came twice, or cut",
                    number);
            seen[number] = true;
        }
        REQUIRE(_i < 2 ? count > 170 && count < sent : count == sent, "%zu of %zu came", count,
                sent);
    }
    rig_destroy(rig);
}

TEST(the_game_reaches_a_player_a_team_or_all)
{
    start(NEARBY, false);
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value = (sw_value){SW_HOLDER_PLAYER, SW_VALUE_TEXT, ANN, "team", .text = "red"};
    assert_done(rig_command(rig, game, &command));
    command.as.set_value = (sw_value){SW_HOLDER_PLAYER, SW_VALUE_NUMBER, BOB, "team", .number = 2};
    assert_done(rig_command(rig, game, &command));
    const struct {
        sw_game_message *message;
        size_t ann, bob;
    } cases[] = {{MESSAGE(SW_TO_PLAYER, BOB, .name = "a"), 0, 1},
                 {MESSAGE(SW_TO_TEAM, .team = "red", .name = "a"), 1, 0},
                 {MESSAGE(SW_TO_TEAM, .team = "2", .name = "a"), 0, 1},
                 {MESSAGE(SW_TO_TEAM, .team = "2nd", .name = "a"), 0, 0},
                 {MESSAGE(SW_TO_ALL, .name = "a"), 1, 1}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        assert_done(tell(game, cases[i].message));
        rig_run(rig, 0.1);
        REQUIRE(take_messages(ann) == cases[i].ann && take_messages(bob) == cases[i].bob,
                "case %zu", i);
    }
    rig_destroy(rig);
}

TEST(players_reach_only_the_game_and_only_in_their_own_name)
{
    start(NEARBY, true);
    sw_client *observer = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 7);
    assert_refused(tell(ann, MESSAGE(SW_TO_PLAYER, BOB, .name = "a")), SW_FORBIDDEN,
                   "send to players");
    assert_refused(tell(ann, MESSAGE(SW_TO_ALL, .name = "a")), SW_FORBIDDEN, "send to players");
    assert_refused(tell(ann, MESSAGE(SW_TO_GAME, BOB, .name = "a")), SW_FORBIDDEN,
                   "another's name");
    assert_refused(tell(observer, MESSAGE(.name = "a")), SW_FORBIDDEN, "observer");
    ASSERT_OK(
        sw_client_send(ann, MESSAGE(SW_TO_ALL, .name = "a", .unreliable = true), NULL, &error));
    assert_refused(rig_wait(rig, ann, 0), SW_FORBIDDEN, "send to players");
    ck_assert_uint_eq(take_messages(bob), 0);

    const uint64_t tick = tell(game, MESSAGE(SW_TO_GAME, BOB, .name = "a")).time.tick;
    const sw_event first = await_event();
    ck_assert(first.tick == tick && first.detail->player == BOB &&
              first.detail->role == SW_ROLE_ADMIN);
    rig_destroy(rig);
}

TEST(each_limit_of_a_message_has_its_refusal)
{
    start(NEARBY, false);
    const sw_game_message *too_long = MESSAGE(.name = "a", .data = bulk, .data_size = sizeof bulk);
    ASSERT_FAILS(sw_client_send(ann, too_long, NULL, &error), SW_LIMIT, "16385 bytes");
    ASSERT_FAILS(sw_client_send(ann, MESSAGE(.name = ""), NULL, &error), SW_INVALID, "name");
    ASSERT_FAILS(sw_client_send(ann, MESSAGE(.name = "a\nb"), NULL, &error), SW_INVALID, "name");
    assert_refused(tell(game, MESSAGE(SW_TO_PLAYER, 99, .name = "a")), SW_NOT_FOUND,
                   "99 is not connected");

    size_t refused = 0;
    for (int i = 0; i < 250; i++) {
        ASSERT_OK(sw_client_send(bob, MESSAGE(.name = "a"), NULL, &error));
        refused += sw_client_send(ann, MESSAGE(.name = "a", .unreliable = true), NULL, NULL) ==
                   SW_RATE_LIMITED;
    }
    ck_assert_uint_eq(refused, 10);
    rig_run(rig, 1);
    ck_assert_uint_eq(refusals_of(rig, SW_RATE_LIMITED), 10);
    assert_done(tell(bob, MESSAGE(.name = "a")));

    const sw_game_message *large =
        MESSAGE(SW_TO_PLAYER, BOB, .name = "a", .data = bulk, .data_size = SW_MAX_MESSAGE_DATA);
    size_t taken = 0;
    while (taken < 100 && sw_server_send(rig->server, large, NULL) == SW_OK) {
        taken++;
    }
    ck_assert_uint_gt(taken, 56);
    ASSERT_FAILS(sw_server_send(rig->server, large, &error), SW_BACKLOG, "1 MiB");
    rig_run(rig, 2);
    ck_assert_uint_eq(take_messages(bob), taken);

    /* The server holds a client that is not this library to the same. */
    raw_client raw = raw_join(rig, SW_ROLE_PLAYER);
    sw_span data = {(const uint8_t *)bulk, sizeof bulk};
    raw_say(&raw, 1, sw_pb_ClientMessage_send_tag, sw_pb_GameMessage_fields,
            &(sw_pb_GameMessage){"a", .data = sw_span_encoder(&data)});
    raw_run(rig, &raw, 0.3);
    ck_assert_uint_eq(raw.refusals[SW_LIMIT], 1);
    size_t count;
    const sw_player_id guest = sw_server_clients(rig->server, &count)[3].player;
    ASSERT_FAILS(sw_server_send(rig->server, MESSAGE(SW_TO_PLAYER, guest, .name = "a"), &error),
                 SW_VERSION, "takes no messages");
    raw_say(&raw, 0, sw_pb_ClientMessage_subscribe_tag, sw_pb_Subscribe_fields,
            &(sw_pb_Subscribe){.credit = 1000});
    raw_run(rig, &raw, 0.3);
    ck_assert(raw.disconnected && raw.reason == SW_FORBIDDEN);
    raw_close(&raw);
    rig_destroy(rig);
}

TEST(a_server_that_lacks_a_feature_is_refused_by_name)
{
    start(NEARBY, false);
    game->requests.minor = 0;
    assert_refused(tell(game, MESSAGE(.name = "a")), SW_VERSION, "messages: the server is too old");
    ASSERT_FAILS(sw_client_send(game, MESSAGE(.name = "a", .unreliable = true), NULL, &error),
                 SW_VERSION, "messages");
    ASSERT_FAILS(sw_client_subscribe(game, 0, NULL, &error), SW_VERSION, "feed");
    const sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    uint64_t ticket;
    ASSERT_OK(sw_client_command(game, &command, SW_AS_PLAYER, &ticket, &error));
    assert_refused(rig_wait(rig, game, ticket), SW_VERSION, "player's name");
    rig_destroy(rig);
}

TEST(the_time_that_a_message_saw_is_good_for_the_games_claim_a_moment_later)
{
    start((network_conditions){.round_trip_ms = 150}, true);
    const sw_time saw = sw_replica_render_time(sw_client_replica(ann));
    ASSERT_OK(sw_client_send(ann, MESSAGE(.name = "fire"), NULL, &error));
    const sw_time seen = await_event().detail->seen;
    ck_assert(seen.tick == saw.tick && seen.fraction == saw.fraction);
    rig_run(rig, 0.1);
    assert_done(ask_at(game, seen));
    assert_refused(ask_at(game, (sw_time){seen.tick, seen.fraction ^ 1}), SW_OUT_OF_WINDOW,
                   "round trip");
    assert_refused(ask_at(ann, seen), SW_OUT_OF_WINDOW, "round trip");
    rig_destroy(rig);
}

TEST_LOOP(a_time_that_latency_cannot_account_for_is_clamped_and_no_shot_is_judged_at_it, 2)
{
    start((network_conditions){.round_trip_ms = 150}, false);
    const sw_time claimed = {.tick = _i ? 1 : 1000000};
    ASSERT_OK(sw_game_message_write(&ann->message, 0, sw_pb_ClientMessage_send_tag,
                                    MESSAGE(.name = "fire"), claimed, &error));
    sw_link_send(ann->link, SW_CHANNEL_CONTROL, (sw_span){ann->message.bytes, ann->message.size});
    const sw_event event = await_event();
    /* The round trip, 200 ms of drawing delay and 50 ms of slack. */
    ASSERT_NEAR((double)(event.tick - 1 - event.detail->seen.tick), _i ? 0.4 * 60 : 0, _i ? 3 : 0);
    assert_refused(ask_at(game, event.detail->seen), SW_OUT_OF_WINDOW, "only the nearest");
    rig_destroy(rig);
}

TEST(every_press_reaches_the_game_with_the_time_that_the_player_saw_despite_loss)
{
    start(NETWORK_POOR, true);
    sw_replica *replica = sw_client_replica(ann);
    ASSERT_OK(sw_replica_steer(replica, boat, &(sw_controls){0}, &error));
    enum { SHOTS = 60 };
    sw_time saw[SHOTS] = {0};
    for (int i = 0; i < 10 * SHOTS; i++) {
        const int32_t values[] = {[FIRE] = i % 10 == 5, [AIM] = 10 * (i + 1), [PORT] = 50 * i};
        if (values[FIRE]) {
            saw[i / 10] = sw_replica_render_time(replica);
        }
        ASSERT_OK(sw_replica_set_channels(replica, boat, values, 3, &error));
        rig_tick(rig);
    }
    rig_run(rig, 2);
    uint32_t presses = 0;
    int32_t aim = 0;
    for (sw_event event; sw_client_next_feed_event(game, &event);) {
        const sw_event_detail *input = event.detail;
        REQUIRE(event.body == boat && input->player == ANN && input->channel != PORT, "channel %u",
                input->channel);
        ck_assert_str_eq(input->name, input->channel == FIRE ? "fire" : "aim");
        aim = input->channel == AIM ? input->value : aim;
        if (input->presses > 0) {
            REQUIRE(input->seen.tick == saw[presses].tick &&
                        input->seen.fraction == saw[presses].fraction,
                    "press %u saw tick %d, not %d", presses, (int)input->seen.tick,
                    (int)saw[presses].tick);
            presses += input->presses;
        }
    }
    ck_assert_uint_eq(presses, SHOTS);
    ck_assert_int_eq(aim, 100 * SHOTS);
    rig_destroy(rig);
}

static uint64_t give_aim(sw_client *client, int32_t aim, uint64_t source, uint32_t flags,
                         uint64_t tick)
{
    sw_command command = sw_command_default(SW_COMMAND_CHANNELS);
    command.body = boat;
    command.source = source;
    command.tick = tick;
    command.as.channels = (sw_channel_values){2, {SW_CHANNEL_KEEP, aim}};
    uint64_t ticket;
    ASSERT_OK(sw_client_command(client, &command, flags, &ticket, &error));
    return ticket;
}

TEST(only_an_admin_that_asks_gives_a_command_in_a_players_name)
{
    start(NEARBY, true);
    assert_done(rig_wait(rig, game, give_aim(game, 1, BOB, SW_AS_PLAYER, 0)));
    ck_assert_uint_eq(await_event().detail->player, BOB);
    assert_done(rig_wait(rig, game, give_aim(game, 2, BOB, 0, 0)));
    ck_assert_uint_eq(await_event().detail->player, 1);
    assert_done(rig_wait(rig, ann, give_aim(ann, 3, BOB, 0, 0)));
    ck_assert_uint_eq(await_event().detail->player, ANN);
    assert_refused(rig_wait(rig, ann, give_aim(ann, 4, BOB, SW_AS_PLAYER, 0)), SW_FORBIDDEN,
                   "player's name");
    assert_refused(rig_wait(rig, game, give_aim(game, 4, 0, SW_AS_PLAYER, 0)), SW_INVALID,
                   "source");
    rig_destroy(rig);
}

TEST_LOOP(a_kick_or_a_revocation_refuses_what_waits_in_that_players_name, 2)
{
    start(NEARBY, false);
    const uint64_t later = sw_sim_tick(rig->sim) + 60;
    const uint64_t hers = give_aim(game, 1, ANN, SW_AS_PLAYER, later);
    const uint64_t own = give_aim(game, 2, ANN, 0, later);
    rig_run(rig, 0.2);
    ASSERT_OK(_i ? sw_server_kick(rig->server, ANN, &error)
                 : sw_server_grant(rig->server, ANN, boat, 0, &error));
    assert_refused(rig_wait(rig, game, hers), SW_FORBIDDEN, "player 42 lost the right");
    assert_done(rig_wait(rig, game, own));
    assert_done(rig_wait(rig, game, give_aim(game, 3, ANN, SW_AS_PLAYER, 0)));
    rig_destroy(rig);
}
