#include <stdio.h>

#include "client/client.h"
#include "server/core/session.h"
#include "sim/access.h"
#include "tests/net/harbor.h"
#include "tests/net/raw.h"

static test_rig *poor_rig(void)
{
    return harbor_rig(NETWORK_POOR, false);
}

static sw_client *add_player(test_rig *rig, sw_player_id player)
{
    return harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, player);
}

static void give(test_rig *rig, sw_value value)
{
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value = value;
    ASSERT_OK(sw_sim_command(rig->sim, &command, NULL, &error));
}

static void set(test_rig *rig, sw_holder_kind holder, uint64_t id, const char *name, double number,
                sw_audience audience)
{
    sw_value value = {holder, SW_VALUE_NUMBER, id, .number = number, .audience = audience};
    snprintf(value.name, sizeof value.name, "%s", name);
    give(rig, value);
}

static double number_at(const sw_client *client, sw_holder_kind holder, uint64_t id,
                        const char *name)
{
    sw_value value;
    return sw_client_value(client, holder, id, name, &value) ? value.number : -1.0;
}

/* The first letters of the names that the client has. */
static void assert_has(const sw_client *client, sw_holder_kind holder, uint64_t id,
                       const char *wanted)
{
    char letters[SW_MAX_VALUES + 1] = "";
    sw_value value;
    for (size_t cursor = 0, i = 0; sw_client_next_value(client, holder, id, &cursor, &value);) {
        letters[i++] = value.name[0];
    }
    ck_assert_str_eq(letters, wanted);
}

static void grant(test_rig *rig, sw_client *admin, sw_player_id player, sw_body_id body,
                  uint32_t rights)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(admin, player, body, rights, &ticket, &error));
    assert_done(rig_wait(rig, admin, ticket));
}

static sw_client *add_admin(test_rig *rig)
{
    sw_client_def def = harbor_def(SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    def.values = SW_VALUES_ALL;
    return rig_join(rig, &def);
}

static bool has_all(const test_rig *rig, const sw_client *client)
{
    return client->values.copy.digest == sw_sim_values(rig->sim)->digest;
}

TEST(teams_grants_and_audiences_give_and_withdraw_values)
{
    test_rig *rig = poor_rig();
    const sw_body_id boat = sw_sim_find_body(rig->sim, "first");
    sw_client *admin = add_admin(rig);
    sw_client *players[3] = {add_player(rig, 1), add_player(rig, 2), add_player(rig, 3)};
    const sw_holder_kind kinds[] = {SW_HOLDER_BODY, SW_HOLDER_PLAYER};
    for (int i = 0; i < 2; i++) {
        set(rig, kinds[i], i ? 1 : boat, "all", 1, SW_AUDIENCE_SAME);
        set(rig, kinds[i], i ? 1 : boat, "mates", 1, SW_AUDIENCE_TEAM);
        set(rig, kinds[i], i ? 1 : boat, "own", 1, SW_AUDIENCE_OWNER);
        set(rig, kinds[i], i ? 1 : boat, "secret", 1, SW_AUDIENCE_SERVER);
    }
    /* What each player has of the boat, and then of player 1, after each step below. */
    static const char *const expected[][6] = {
        {"a", "a", "a", "amo", "a", "a"},           {"amo", "a", "a", "amo", "a", "a"},
        {"amo", "am", "a", "amot", "amt", "at"},    {"amo", "a", "am", "amot", "at", "amt"},
        {"amot", "amt", "at", "amot", "at", "amt"}, {"at", "amt", "at", "amot", "at", "amt"},
        {"st", "mst", "st", "amot", "at", "amt"}};
    for (int step = 0; step < 7; step++) {
        if (step == 1 || step == 5) {
            grant(rig, admin, 1, boat, step == 1 ? SW_GRANT_STEER : SW_GRANT_SEE);
        } else if (step == 2 || step == 3) {
            set(rig, SW_HOLDER_PLAYER, 1, "team", step, SW_AUDIENCE_SAME);
            set(rig, SW_HOLDER_PLAYER, 2, "team", 2, SW_AUDIENCE_SAME);
            set(rig, SW_HOLDER_PLAYER, 3, "team", 3, SW_AUDIENCE_SERVER);
        } else if (step == 4) {
            set(rig, SW_HOLDER_BODY, boat, "team", 2, SW_AUDIENCE_SAME);
        } else if (step == 6) {
            set(rig, SW_HOLDER_BODY, boat, "all", 1, SW_AUDIENCE_OWNER);
            set(rig, SW_HOLDER_BODY, boat, "secret", 1, SW_AUDIENCE_ALL);
        }
        rig_run(rig, 1.5);
        for (int i = 0; i < 3; i++) {
            assert_has(players[i], SW_HOLDER_BODY, boat, expected[step][i]);
            assert_has(players[i], SW_HOLDER_PLAYER, 1, expected[step][3 + i]);
        }
        ck_assert(has_all(rig, admin));
    }
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value = (sw_value){SW_HOLDER_PLAYER, SW_VALUE_TEXT, 1, "team", .text = "red"};
    assert_refused(rig_command(rig, players[0], &command), SW_FORBIDDEN, "admin");
    assert_done(rig_command(rig, admin, &command));

    sw_client_def greedy = harbor_def(SW_FOLLOW_NOTHING, SW_ROLE_PLAYER, 9);
    greedy.values = SW_VALUES_ALL;
    const sw_client *refused = rig_add(rig, &greedy);
    rig_run(rig, 3);
    ck_assert_int_eq(connection_of(refused).last_loss, SW_FORBIDDEN);
    rig_destroy(rig);
}

TEST(a_bodys_values_come_and_go_with_it_and_change_at_the_render_time)
{
    test_rig *rig = poor_rig();
    const sw_body_id boat = sw_sim_find_body(rig->sim, "first");
    set(rig, SW_HOLDER_BODY, boat, "health", 100, SW_AUDIENCE_ALL);
    sw_client *client = add_player(rig, 1);
    sw_replica *replica = sw_client_replica(client);
    for (int round = 0; round < 6; round++) {
        const double place[3] = {round % 2 ? 5000 : 0};
        ASSERT_OK(sw_replica_look_from(replica, place, &error));
        int apart = 0;
        for (int i = 0; i < 120; i++) {
            rig_tick(rig);
            sw_drawn_body drawn;
            apart += sw_replica_body(replica, boat, &drawn) !=
                     (number_at(client, SW_HOLDER_BODY, boat, "health") == 100);
        }
        ck_assert_int_le(apart, 30);
        assert_has(client, SW_HOLDER_BODY, boat, round % 2 ? "" : "h");
    }
    ASSERT_OK(sw_replica_look_from(replica, (double[3]){0}, &error));
    rig_run(rig, 1.5);
    int seen = 0, on_time = 0;
    const uint64_t first = sw_sim_tick(rig->sim) + 1;
    for (int i = 0; i < 660; i++) {
        if (i % 20 == 0 && i < 600) {
            set(rig, SW_HOLDER_BODY, boat, "health", i, SW_AUDIENCE_SAME);
        }
        const uint64_t before = sw_replica_render_time(replica).tick;
        rig_tick(rig);
        size_t count;
        const sw_value *changes = sw_client_value_changes(client, &count);
        SW_EACH (const sw_value, change, changes, count) {
            ck_assert(change->number == 20 * seen++ && change->id == boat);
            ck_assert_uint_eq(change->tick, first + (uint64_t)change->number);
            ck_assert_uint_le(change->tick, sw_replica_render_time(replica).tick);
            on_time += change->tick > before;
        }
    }
    ck_assert_int_eq(seen, 30);
    ck_assert_int_ge(on_time, 24); /* all but those that were lost on the way */
    rig_destroy(rig);
}

static uint64_t bytes_to(const test_rig *rig, sw_player_id player)
{
    const sw_sessions *sessions = sw_server_sessions(rig->server);
    size_t i = 0;
    while (sessions->list.at[i]->player != player) {
        i++;
    }
    return sessions->list.at[i]->link->bytes_sent;
}

static sw_client *add_reader(test_rig *rig, sw_player_id player)
{
    sw_client_def def = harbor_def(SW_FOLLOW_NOTHING, SW_ROLE_PLAYER, player);
    def.values = SW_VALUES_IN_VIEW;
    return rig_join(rig, &def);
}

TEST(only_a_change_that_a_client_may_see_costs_it_bytes)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    add_reader(rig, 1);
    raw_client old = raw_join(rig, SW_ROLE_ADMIN);
    memset(old.messages, 0, sizeof old.messages);
    set(rig, SW_HOLDER_PLAYER, 2, "score", 1, SW_AUDIENCE_ALL);
    set(rig, SW_HOLDER_PLAYER, 2, "lives", 3, SW_AUDIENCE_ALL);
    raw_run(rig, &old, 1);
    const uint64_t before = bytes_to(rig, 1);
    for (int i = 0; i < 60; i++) {
        set(rig, SW_HOLDER_PLAYER, 2, "score", 1, SW_AUDIENCE_ALL);
        set(rig, SW_HOLDER_PLAYER, 2, "gold", i, SW_AUDIENCE_OWNER);
        set(rig, SW_HOLDER_PLAYER, 2, "team", i, SW_AUDIENCE_TEAM);
        raw_run(rig, &old, 1 / 60.0);
    }
    ck_assert_uint_eq(bytes_to(rig, 1), before);
    set(rig, SW_HOLDER_PLAYER, 2, "score", 2, SW_AUDIENCE_ALL);
    raw_run(rig, &old, 1);
    ck_assert_uint_gt(bytes_to(rig, 1), before);
    ck_assert_uint_le(bytes_to(rig, 1), before + 36);
    ck_assert_uint_eq(old.messages[sw_pb_ServerMessage_values_tag], 0);
    raw_close(&old);
    rig_destroy(rig);
}

TEST(restless_values_are_coalesced_and_delay_no_other)
{
    test_rig *rig = poor_rig();
    sw_client *client = add_reader(rig, 1000);
    uint64_t before = 0;
    for (int tick = 0; tick < 600; tick++) {
        for (uint64_t player = 1; player <= 200; player++) {
            set(rig, SW_HOLDER_PLAYER, player, "heat", tick, SW_AUDIENCE_ALL);
        }
        if (tick % 100 == 0) {
            set(rig, SW_HOLDER_WORLD, 0, "round", tick, SW_AUDIENCE_ALL);
        } else if (tick % 100 == 50) {
            ck_assert(number_at(client, SW_HOLDER_WORLD, 0, "round") == tick - 50);
        }
        before = tick == 300 ? bytes_to(rig, 1000) : before;
        rig_tick(rig);
    }
    /* Every change would be 360 KB a second. */
    ck_assert_uint_le(bytes_to(rig, 1000) - before, 5 * 16500);
    for (uint64_t player = 1; player <= 200; player++) {
        ck_assert(number_at(client, SW_HOLDER_PLAYER, player, "heat") > 510);
    }
    rig_run(rig, 2);
    ck_assert(has_all(rig, client));
    rig_destroy(rig);
}

TEST(a_set_larger_than_the_backlog_limit_arrives_whole_while_it_changes)
{
    test_rig *rig = poor_rig();
    static char text[SW_MAX_VALUE_TEXT + 1];
    memset(text, 'x', SW_MAX_VALUE_TEXT);
    for (int i = 0; i < 1100; i++) {
        sw_value value = {SW_HOLDER_PLAYER, SW_VALUE_TEXT, 1 + (uint64_t)i / 256, .text = text};
        snprintf(value.name, sizeof value.name, "%d", i);
        give(rig, value);
    }
    sw_client *client = add_admin(rig);
    int tick = 0;
    for (; !sw_client_values_ready(client); tick++) {
        REQUIRE(tick < 60 * 200, "it has only %zu bytes", client->values.copy.bytes);
        set(rig, SW_HOLDER_PLAYER, 1, "0", tick, SW_AUDIENCE_ALL);
        set(rig, SW_HOLDER_WORLD, 0, "clock", tick, SW_AUDIENCE_ALL);
        rig_tick(rig);
        REQUIRE(number_at(client, SW_HOLDER_WORLD, 0, "clock") > tick - 300, "tick %d", tick);
    }
    ck_assert_uint_eq(client->values.copy.bytes, sw_sim_values(rig->sim)->bytes);
    rig_run(rig, 3);
    ck_assert(has_all(rig, client));
    ck_assert_uint_eq(connection_of(client).joins, 1);
    rig_destroy(rig);
}

TEST(a_reconnection_reports_just_what_changed_meanwhile)
{
    test_rig *rig = poor_rig();
    sw_client *client = add_player(rig, 1);
    set(rig, SW_HOLDER_WORLD, 0, "kept", 1, SW_AUDIENCE_ALL);
    set(rig, SW_HOLDER_WORLD, 0, "gone", 1, SW_AUDIENCE_ALL);
    set(rig, SW_HOLDER_PLAYER, 1, "score", 1, SW_AUDIENCE_OWNER);
    rig_run(rig, 2);
    network_cut(sw_client_socket(client), true);
    give(rig, (sw_value){.name = "gone"});
    give(rig, (sw_value){SW_HOLDER_PLAYER, SW_VALUE_TEXT, 1, "score", .text = "many"});
    rig_run(rig, 8);
    ck_assert(!sw_client_values_ready(client));
    assert_has(client, SW_HOLDER_WORLD, 0, "gk");
    network_cut(sw_client_socket(client), false);
    char told[100] = "";
    for (int tick = 0; !sw_client_values_ready(client); tick++) {
        REQUIRE(tick < 1200, "it never came back");
        rig_tick(rig);
        size_t count;
        const sw_value *changes = sw_client_value_changes(client, &count);
        SW_EACH (const sw_value, change, changes, count) {
            snprintf(told + strlen(told), 30, "%.9s=%.9s;", change->name, change->text);
        }
    }
    ck_assert_str_eq(told, "score=many;gone=;");
    ck_assert(has_all(rig, client));
    rig_destroy(rig);
}
