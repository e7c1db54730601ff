/* Rights across restarts, revocations and kicks, on a server that records. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/client.h"
#include "content/file.h"
#include "replay/file/cursor.h"
#include "replay/rights/entry.h"
#include "replay/verify.h"
#include "sim/access.h"
#include "tests/net/harbor.h"

#define GUNBOAT                                                                                    \
    "water: [{name: ocean, kind: ocean}]\n"                                                        \
    "models:\n"                                                                                    \
    "  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}\n"                                        \
    "  gunboat: {shapes: [{box: [4, 1, 2]}], density: 0.3,\n"                                      \
    "            channels: [{name: fire, kind: button}, {name: winch}]}\n"                         \
    "bodies: [{name: boat, model: gunboat}, {name: other, model: gunboat, at: [30, 0, 0]}]\n"

enum { PLAYER = 42 };
enum { FIRE, WINCH };

/* How a server comes back. */
enum { CRASH, STOP, CRASH_INTO_NEW_FILE, RESTART_KINDS };

static test_rig *rig;
static sw_recorder *recorder;
static const char *path;
static sw_body_id boat, other;
static sw_client *admin;

static sw_record_def record_def(void)
{
    sw_record_def def = sw_record_def_default();
    def.checkpoint_seconds = 1;
    def.offline = true;
    return def;
}

/* As a daemon whose disk keeps up. */
static void run(double seconds)
{
    for (int i = 0; i < seconds * 60; i++) {
        sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
        rig_tick(rig);
    }
}

static sw_reply await(sw_client *client, uint64_t ticket)
{
    for (int i = 0; i < 600; i++) {
        sw_reply reply;
        while (sw_client_next_reply(client, &reply)) {
            if (reply.ticket == ticket) {
                return reply;
            }
        }
        run(0.01);
    }
    ck_abort_msg("request %d got no reply", (int)ticket);
    return (sw_reply){0};
}

static sw_client *connect_with(const char *token)
{
    sw_client_def def = sw_client_def_default();
    def.token = token;
    sw_client *client = rig_add(rig, &def);
    run(0.5);
    return client;
}

static void start(rig_def def)
{
    def.network = NEARBY;
    rig = rig_create(test_world(GUNBOAT), def);
    boat = sw_sim_find_body(rig->sim, "boat");
    other = sw_sim_find_body(rig->sim, "other");
    path = test_scratch_path("run.swr");
    const sw_record_def record = record_def();
    ASSERT_OK(sw_recorder_start(rig->sim, path, &record, &recorder, &error));
    sw_server_record_rights(rig->server, recorder);
    admin = def.match ? NULL : connect_with(NULL);
}

static void stop(void)
{
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    rig_destroy(rig);
}

/* What a crash would leave now, under a new name. */
static const char *copy_durable_file(void)
{
    static int copies;
    for (sw_recorder_health health = {0}; health.durable_tick < sw_sim_tick(rig->sim);
         usleep(500)) {
        sw_recorder_flush(recorder);
        ASSERT_OK(sw_recorder_check(recorder, &health, &error));
    }
    uint8_t *bytes;
    size_t size;
    ASSERT_OK(sw_file_read(path, 1 << 26, &bytes, &size, &error));
    char name[32];
    snprintf(name, sizeof name, "crash%d.swr", ++copies);
    const char *copy = test_scratch_file(name, bytes, size);
    free(bytes);
    return copy;
}

/* A `tick` of 0 is the last. */
static void resume_at(const char *from, const char *into, uint64_t tick)
{
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    const sw_record_def record = record_def();
    sw_resume_def def = sw_resume_def_default();
    def.record = &record;
    def.record_path = into;
    def.from_tick = tick != 0 ? tick : SW_LAST_TICK;
    sw_sim *sim;
    ASSERT_OK(sw_sim_resume(from, &def, &sim, &recorder, &error));
    path = into ? into : from;
    rig_restart(rig, sim);
    sw_server_record_rights(rig->server, recorder);
}

static void resume(const char *from, const char *into)
{
    resume_at(from, into, 0);
}

/* A new file is resumed once more, so that only its first checkpoint can hold the rights. */
static void restart(int kind)
{
    resume(kind == STOP ? path : copy_durable_file(),
           kind == CRASH_INTO_NEW_FILE ? test_scratch_path("new.swr") : NULL);
    if (kind == CRASH_INTO_NEW_FILE) {
        resume(copy_durable_file(), NULL);
    }
    run(3);
}

typedef struct token_text {
    char text[SW_TOKEN_SIZE];
} token_text;

static token_text token_from(sw_token_def def, uint64_t lifetime)
{
    token_text token;
    def.expires = rig_now().unix_seconds + lifetime;
    ASSERT_OK(sw_token_make(rig->key, &def, token.text, &error));
    return token;
}

static token_text boat_token(sw_player_id player, bool reusable, uint64_t lifetime)
{
    sw_token_def def = sw_token_def_default();
    def.player = player;
    def.steers[0] = boat;
    def.reusable = reusable;
    return token_from(def, lifetime);
}

static sw_reply grant(sw_player_id player, sw_body_id body, uint32_t rights)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(admin, player, body, rights, &ticket, &error));
    return await(admin, ticket);
}

static sw_reply kick(sw_client *by, sw_player_id player)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_kick(by, player, &ticket, &error));
    return await(by, ticket);
}

static sw_reply give(sw_client *client, sw_command command)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_command(client, &command, 0, &ticket, &error));
    return await(client, ticket);
}

static sw_command throttle_command(sw_body_id body, int8_t throttle)
{
    sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    command.body = body;
    command.as.controls.axes[SW_AXIS_THROTTLE] = throttle;
    return command;
}

static bool may_steer(sw_client *client, sw_body_id body)
{
    ck_assert_int_eq(connection_of(client).state, SW_CLIENT_JOINED);
    size_t count;
    const sw_body_id *listed = sw_client_steerable(client, &count);
    const bool told = memmem(listed, count * sizeof body, &body, sizeof body);
    ck_assert_int_eq(give(client, throttle_command(body, 0)).error.status,
                     told ? SW_OK : SW_FORBIDDEN);
    return told;
}

static void assert_closed(sw_client *client, sw_status reason)
{
    ASSERT_FAILS(sw_client_update(client, network_now_ns(), &error), reason, "");
}

static int throttle_of(sw_body_id id)
{
    sw_body body;
    ASSERT_OK(sw_sim_body(rig->sim, id, &body, &error));
    return body.state.controls.axes[SW_AXIS_THROTTLE];
}

static int channel_of(sw_body_id id, int channel)
{
    return sw_sim_table(rig->sim).slots[SW_SLOT_OF(id)].extension->gear.channels[channel];
}

TEST_LOOP(players_get_their_boats_back_though_their_tokens_have_expired, RESTART_KINDS)
{
    start((rig_def){.sealed = true});
    sw_client *named = connect_with(boat_token(PLAYER, false, 30).text);
    sw_client *guest = connect_with(token_from(sw_token_def_default(), 30).text);
    const sw_player_id guest_id = connection_of(guest).player;
    assert_done(grant(guest_id, other, SW_GRANT_STEER));
    network_advance(3600 * 1000000000ULL);
    restart(_i);
    ck_assert_uint_eq(connection_of(guest).player, guest_id);
    ck_assert(may_steer(named, boat) && !may_steer(named, other));
    ck_assert(may_steer(guest, other) && !may_steer(guest, boat));
    stop();
}

TEST_LOOP(a_used_token_is_still_used_and_a_revocation_stands_after_a_restart, RESTART_KINDS)
{
    start((rig_def){.sealed = true});
    const token_text token = boat_token(PLAYER, false, 600);
    sw_client *player = connect_with(token.text);
    assert_done(grant(PLAYER, boat, 0));
    restart(_i);
    assert_closed(connect_with(token.text), SW_TOKEN_REUSED);
    ck_assert(!may_steer(player, boat));
    ck_assert(!may_steer(connect_with(boat_token(PLAYER, false, 600).text), boat));
    stop();
}

static bool sees(sw_client *client, sw_body_id id)
{
    sw_drawn_body drawn;
    return sw_replica_body(sw_client_replica(client), id, &drawn);
}

TEST_LOOP(a_sight_and_a_hidden_body_last_over_a_restart, RESTART_KINDS)
{
    start((rig_def){.sealed = true});
    sw_token_def def = sw_token_def_default();
    sw_client *clients[2];
    for (size_t i = 0; i < 2; i++) {
        def.player = PLAYER + i;
        clients[i] = connect_with(token_from(def, 600).text);
    }
    uint64_t ticket;
    ASSERT_OK(sw_client_set_sight(admin, PLAYER, (double[]){35, 0, -1}, 10, NULL, &error));
    ASSERT_OK(sw_client_hide(admin, PLAYER + 1, boat, true, NULL, &error));
    ASSERT_OK(sw_client_hide(admin, PLAYER + 1, other, true, NULL, &error));
    ASSERT_OK(sw_client_hide(admin, PLAYER + 1, boat, false, &ticket, &error));
    assert_done(await(admin, ticket));
    restart(_i);
    ck_assert(!sees(clients[0], boat) && sees(clients[0], other));
    ck_assert(sees(clients[1], boat) && !sees(clients[1], other));
    stop();
}

TEST(a_guest_of_a_server_without_a_key_keeps_its_id_and_its_boat)
{
    start((rig_def){0});
    const sw_client_def def = harbor_def(SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 0);
    sw_client *guest = rig_join(rig, &def);
    assert_done(grant(connection_of(guest).player, boat, SW_GRANT_STEER));
    restart(CRASH);
    ck_assert(may_steer(guest, boat));
    stop();
}

TEST(changes_and_first_joins_are_acknowledged_only_once_they_are_durable)
{
    start((rig_def){.sealed = true});
    assert_done(grant(7, boat, SW_GRANT_STEER));
    uint64_t last;
    ASSERT_OK(sw_client_grant(admin, PLAYER, boat, SW_GRANT_STEER, NULL, &error));
    ASSERT_OK(sw_client_grant(admin, PLAYER, other, 0, NULL, &error));
    ASSERT_OK(sw_client_kick(admin, 7, &last, &error));
    sw_client *joining = rig_add(rig, NULL);
    rig_run(rig, 1); /* the disk gets no further */
    sw_reply reply;
    ck_assert(!sw_client_next_reply(admin, &reply));
    ck_assert_int_eq(connection_of(joining).state, SW_CLIENT_CONNECTING);
    assert_done(await(admin, last));
    run(0.5);
    ck_assert_int_eq(connection_of(joining).state, SW_CLIENT_JOINED);

    sw_server_set_durable(rig->server, false, sw_sim_tick(rig->sim));
    ASSERT_OK(sw_client_grant(admin, PLAYER, boat, 0, &last, &error));
    assert_refused(rig_wait(rig, admin, last), SW_IO, "not durable");
    rig_join(rig, NULL); /* the game goes on */
    stop();
}

TEST_LOOP(a_reusable_token_does_not_give_back_what_was_revoked, 2)
{
    start((rig_def){.sealed = true});
    const token_text token = boat_token(_i == 0 ? PLAYER : 0, true, 600);
    sw_client *first = connect_with(token.text);
    ck_assert(may_steer(first, boat));
    assert_done(grant(connection_of(first).player, boat, 0));
    ck_assert(!may_steer(first, boat) && !may_steer(connect_with(token.text), boat));
    run(11); /* past a pruning */
    restart(CRASH);
    sw_client *last = connect_with(token.text);
    ck_assert(!may_steer(last, boat));
    assert_done(grant(connection_of(last).player, boat, SW_GRANT_STEER));
    ck_assert(may_steer(last, boat));
    stop();
}

TEST(a_revocation_before_the_first_join_holds)
{
    start((rig_def){.sealed = true});
    assert_done(grant(PLAYER, boat, 0));
    run(71); /* longer than a player with nothing is remembered */
    sw_client *player = connect_with(boat_token(PLAYER, false, 600).text);
    ck_assert_ptr_nonnull(strstr(rig->last_log, "was revoked"));
    ck_assert(!may_steer(player, boat));
    stop();
}

TEST_LOOP(controls_and_channels_queued_ahead_end_with_the_grant, 2)
{
    start((rig_def){.sealed = true});
    sw_client *player = connect_with(boat_token(PLAYER, false, 600).text);
    assert_done(grant(PLAYER, other, SW_GRANT_STEER));
    sw_command commands[] = {throttle_command(boat, 100), throttle_command(other, 100),
                             sw_command_default(SW_COMMAND_CHANNELS)};
    commands[2].body = boat;
    commands[2].as.channels = (sw_channel_values){2, {1, 500}};
    uint64_t ticket;
    SW_EACH (sw_command, command, commands, SW_COUNT(commands)) {
        command->tick = sw_sim_tick(rig->sim) + 100;
        ASSERT_OK(sw_client_command(player, command, 0, &ticket, &error));
    }
    run(0.2);
    const bool kicked = _i == 1;
    assert_done(kicked ? kick(admin, PLAYER) : grant(PLAYER, boat, 0));
    assert_refused(await(player, ticket), SW_FORBIDDEN, "lost the right");
    run(2);
    ck_assert(throttle_of(boat) == 0 && channel_of(boat, FIRE) == 0 &&
              channel_of(boat, WINCH) == 0);
    ck_assert_int_eq(throttle_of(other), kicked ? 0 : 100);
    stop();
}

TEST_LOOP(a_kick_removes_a_player_and_its_token_for_good, 4)
{
    start((rig_def){.sealed = true});
    const token_text token = boat_token(_i % 2 ? PLAYER : 0, _i >= 2, 600);
    sw_client *player = connect_with(token.text);
    const sw_player_id id = connection_of(player).player;
    assert_refused(kick(player, connection_of(admin).player), SW_FORBIDDEN, "only an admin");
    assert_refused(kick(admin, connection_of(admin).player), SW_INVALID, "itself");
    assert_refused(kick(admin, 999), SW_NOT_FOUND, "player 999");
    assert_done(kick(admin, id));
    run(1);
    assert_closed(player, SW_KICKED);
    ck_assert_uint_eq(sw_server_statistics(rig->server).clients, 1);
    ASSERT_FAILS(sw_server_check_token(rig->server, token.text, &error), SW_KICKED, "withdrawn");
    restart(CRASH);
    assert_closed(connect_with(token.text), SW_KICKED);
    ASSERT_OK(sw_client_set_token(player, token.text, &error));
    run(3);
    assert_closed(player, SW_KICKED);

    sw_token_def pardon = sw_token_def_default();
    pardon.player = id;
    ck_assert(!may_steer(connect_with(token_from(pardon, 600).text), boat));
    stop();
}

TEST(what_the_game_itself_did_to_a_player_survives_a_crash)
{
    start((rig_def){.sealed = true});
    const token_text token = boat_token(PLAYER, false, 600);
    connect_with(token.text);
    resume(copy_durable_file(), NULL); /* so that no checkpoint follows the changes */
    ASSERT_OK(sw_server_hide(rig->server, PLAYER, other, true, &error));
    ASSERT_OK(sw_server_kick(rig->server, PLAYER, &error));
    run(0.1);
    restart(CRASH);
    assert_closed(connect_with(token.text), SW_KICKED);
    stop();
}

TEST(a_player_that_does_not_hear_of_its_kick_is_turned_away_when_it_returns)
{
    start((rig_def){0});
    sw_client *player = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_PLAYER, PLAYER);
    network_cut(sw_client_socket(player), true);
    assert_done(kick(admin, PLAYER));
    run(6);
    network_cut(sw_client_socket(player), false);
    run(4);
    assert_closed(player, SW_KICKED);
    stop();
}

TEST(a_kick_is_not_sent_to_a_server_that_lacks_it)
{
    start((rig_def){0});
    admin->requests.minor = 0;
    assert_refused(kick(admin, PLAYER), SW_VERSION, "kick: the server is too old");
    stop();
}

TEST(a_second_connection_replaces_the_first_even_on_a_full_server)
{
    start((rig_def){.sealed = true, .max_clients = 2});
    sw_client *first = connect_with(boat_token(PLAYER, false, 600).text);
    sw_client *second = connect_with(boat_token(PLAYER, false, 600).text);
    run(3);
    assert_closed(first, SW_REPLACED);
    ck_assert(may_steer(second, boat) && connection_of(second).joins == 1);
    stop();
}

TEST(connections_with_a_reusable_token_replace_none)
{
    start((rig_def){.sealed = true});
    sw_client *first = connect_with(boat_token(PLAYER, false, 600).text);
    const token_text token = boat_token(PLAYER, true, 600);
    sw_client *second = connect_with(token.text), *third = connect_with(token.text);
    ck_assert(may_steer(first, boat) && may_steer(second, boat) && may_steer(third, boat));
    stop();
}

TEST_LOOP(a_token_admits_only_to_its_own_match, 2)
{
    const char *const names[] = {"", "regatta", "regatta-2"};
    start((rig_def){.sealed = true, .match = names[_i]});
    for (int i = 0; i < 3; i++) {
        sw_token_def def = sw_token_def_default();
        snprintf(def.match, sizeof def.match, "%s", names[i]);
        const token_text token = token_from(def, 600);
        const sw_status wanted = i == _i ? SW_OK : SW_WRONG_MATCH;
        ck_assert_int_eq(sw_client_update(connect_with(token.text), network_now_ns(), NULL),
                         wanted);
        ck_assert_int_eq(sw_server_check_token(rig->server, token.text, NULL), wanted);
    }
    ck_assert_uint_eq(sw_server_statistics(rig->server).clients, 1);
    stop();
}

TEST(the_longest_token_fits_the_hello_of_the_first_release)
{
    const uint8_t key[SW_KEY_SIZE] = {1};
    sw_token_def def = sw_token_def_default(), read = def;
    def.player = SW_MAX_ID;
    def.expires = UINT64_MAX;
    for (size_t i = 0; i < SW_TOKEN_BODIES; i++) {
        def.steers[i] = def.sees[i] = SW_MAX_ID;
    }
    char token[SW_TOKEN_SIZE];
    memset(def.match, 'm', sizeof def.match);
    ASSERT_FAILS(sw_token_make(key, &def, token, &error), SW_LIMIT, "match: ");
    def.match[SW_NAME_SIZE - 1] = '\0';
    ASSERT_OK(sw_token_make(key, &def, token, &error));
    ASSERT_OK(sw_token_verify(key, token, 0, &read, &error));
    ck_assert_str_eq(read.match, def.match);
    sw_token_parts parts;
    ASSERT_OK(sw_token_split(token, &parts, &error));
    ck_assert_uint_le(parts.ticket_size, 256);
}

static sw_client *steer_boat(sw_player_id player, int8_t throttle)
{
    sw_client *client = connect_with(boat_token(player, false, 600).text);
    sw_replica *replica = sw_client_replica(client);
    ASSERT_OK(sw_replica_steer(replica, boat, &(sw_controls){{throttle}}, &error));
    ASSERT_OK(sw_replica_set_channels(replica, boat, (int32_t[]){1, 500}, 2, &error));
    run(1);
    ck_assert(throttle_of(boat) == throttle && channel_of(boat, FIRE) % 2 == 1);
    return client;
}

enum { LEAVES = RESTART_KINDS, FALLS_SILENT, IS_REVOKED, IS_KICKED, IS_REPLACED, ENDINGS };

TEST_LOOP(streamed_controls_are_centred_and_buttons_released_when_their_player_is_gone, ENDINGS)
{
    start((rig_def){.sealed = true});
    assert_done(give(admin, throttle_command(other, 60)));
    sw_client *player = steer_boat(PLAYER, 100);
    if (_i == LEAVES) {
        ASSERT_OK(sw_replica_steer(sw_client_replica(player), boat, &(sw_controls){{90}}, &error));
        run(0.01); /* that change is now queued ahead */
        rig_remove(rig, player);
    } else if (_i == IS_REVOKED || _i == IS_KICKED) {
        assert_done(_i == IS_KICKED ? kick(admin, PLAYER) : grant(PLAYER, boat, SW_GRANT_SEE));
    } else if (_i == IS_REPLACED) {
        connect_with(boat_token(PLAYER, false, 600).text);
    } else {
        network_cut(sw_client_socket(player), true);
        _i == FALLS_SILENT ? run(17) : restart(_i);
    }
    run(1);
    ck_assert(throttle_of(boat) == 0 && channel_of(boat, FIRE) == 2);
    ck_assert(channel_of(boat, WINCH) == 500 && throttle_of(other) == 60);
    stop();
}

TEST_LOOP(controls_given_by_a_command_stay_when_one_who_streamed_before_is_gone, 2)
{
    start((rig_def){.sealed = true});
    sw_client *player = steer_boat(PLAYER, 100);
    network_cut(sw_client_socket(player), true);
    assert_done(give(admin, throttle_command(boat, 60)));
    _i == 0 ? run(17) : restart(CRASH);
    ck_assert(throttle_of(boat) == 60 && channel_of(boat, FIRE) == 2);
    stop();
}

TEST(a_branch_centres_the_streams_of_its_tick_and_undoes_no_later_revocation)
{
    start((rig_def){.sealed = true});
    sw_client *player = steer_boat(PLAYER, 100);
    assert_done(grant(PLAYER, other, SW_GRANT_STEER));
    const uint64_t tick = sw_sim_tick(rig->sim);
    assert_done(grant(PLAYER, boat, 0));
    sw_command removal = sw_command_default(SW_COMMAND_REMOVE);
    removal.body = other;
    assert_done(give(admin, removal));
    run(11);
    resume_at(path, test_scratch_path("branch.swr"), tick);
    ck_assert_int_eq(throttle_of(boat), 100);
    run(3);
    ck_assert_int_eq(throttle_of(boat), 0);
    ck_assert(!may_steer(player, boat) && may_steer(player, other));
    stop();
}

TEST(one_of_a_crew_who_leaves_does_not_centre_the_helm_of_another)
{
    start((rig_def){.sealed = true});
    sw_client *first = connect_with(boat_token(PLAYER, false, 600).text);
    ASSERT_OK(sw_replica_steer(sw_client_replica(first), boat, &(sw_controls){{100}}, &error));
    run(2);
    ASSERT_OK(sw_replica_steer(sw_client_replica(first), boat, NULL, &error));
    steer_boat(PLAYER + 1, 100);
    rig_remove(rig, first);
    for (int i = 0; i < 30; i++) {
        run(0.01);
        ck_assert_int_eq(throttle_of(boat), 100);
    }
    stop();
}

typedef SW_LIST_OF(uint64_t) id_list;

static void add_new_id(id_list *given, sw_reply reply)
{
    assert_done(reply);
    SW_LIST_EACH (const uint64_t, id, *given) {
        ck_assert_uint_ne(*id, reply.id);
    }
    ck_assert(SW_LIST_PUSH(*given, reply.id));
}

static void give_out_ids(id_list *bodies, id_list *joints)
{
    for (int i = 0; i < 3; i++) {
        add_new_id(bodies, give(admin, spawn_crate(100 + 5 * i, 0)));
        sw_command command = sw_command_default(SW_COMMAND_JOIN);
        command.as.joint.bodies[0] = bodies->at[bodies->count - 1];
        add_new_id(joints, give(admin, command));
        if (i == 0) {
            command = sw_command_default(SW_COMMAND_REMOVE);
            command.body = bodies->at[bodies->count - 1];
            assert_done(give(admin, command));
        }
    }
}

TEST(no_id_of_ticks_that_crashes_lost_is_given_again)
{
    start((rig_def){0});
    id_list bodies = {0}, joints = {0};
    for (int crash = 0; crash < 3; crash++) {
        const char *left = copy_durable_file();
        give_out_ids(&bodies, &joints);
        resume(left, crash == 2 ? test_scratch_path("new.swr") : NULL);
        if (crash > 0) {
            resume(path, NULL); /* a start that ends before its first tick */
        }
        run(2);
    }
    restart(STOP); /* from a checkpoint that has the skip */
    give_out_ids(&bodies, &joints);
    run(1);
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(sw_client_replica(admin), bodies.at[bodies.count - 1], &drawn));
    stop();
    sw_recording *recording;
    ASSERT_OK(sw_recording_open(path, &recording, &error));
    const sw_recording_info *info = sw_recording_describe(recording);
    sw_verdict verdict;
    ASSERT_OK(sw_verify(recording,
                        &(sw_verify_def){.from = info->first_tick, .to = info->last_tick}, &verdict,
                        &error));
    ck_assert_uint_eq(verdict.last_tick, info->last_tick);
    sw_recording_close(recording);
    free(bodies.at);
    free(joints.at);
}

TEST(nobody_is_welcomed_until_the_skip_is_durable)
{
    start((rig_def){0});
    resume(copy_durable_file(), NULL);
    sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
    sw_client *client = rig_add(rig, NULL);
    rig_run(rig, 1);
    ck_assert_int_eq(connection_of(client).state, SW_CLIENT_CONNECTING);
    run(0.5);
    ck_assert_int_eq(connection_of(client).state, SW_CLIENT_JOINED);
    stop();
}

TEST(a_skip_changes_no_hash_until_an_id_is_given_and_stops_short_of_the_limit)
{
    sw_sim *sims[2];
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(sw_sim_create(test_world(GUNBOAT), NULL, &sims[i], &error));
    }
    sw_command skip = sw_command_default(SW_COMMAND_SKIP_IDS);
    skip.as.skip = 1 << 24;
    for (int i = 0; i < 1024; i++) {
        ASSERT_OK(sw_sim_command(sims[0], &skip, NULL, &error));
    }
    ASSERT_OK(sw_sim_step(sims[0], &error));
    ASSERT_OK(sw_sim_step(sims[1], &error));
    ck_assert_uint_eq(sw_sim_hash(sims[0]), sw_sim_hash(sims[1]));
    size_t count;
    const sw_result *results = sw_sim_results(sims[0], &count);
    ck_assert(results[1022].error.status == SW_OK && results[1023].error.status == SW_LIMIT);

    const sw_command spawn = spawn_crate(100, 0);
    ASSERT_OK(sw_sim_command(sims[0], &spawn, NULL, &error));
    ASSERT_OK(sw_sim_step(sims[0], &error));
    ck_assert_uint_eq(sw_sim_results(sims[0], &count)->id,
                      ((1023ULL << 24) + 2) << SW_SLOT_BITS | 2);
    sw_sim_destroy(sims[0]);
    sw_sim_destroy(sims[1]);
}

TEST(a_clean_restart_skips_no_id)
{
    start((rig_def){0});
    restart(STOP);
    ck_assert_uint_eq(give(admin, spawn_crate(100, 0)).id, other + 1);
    stop();
}

static void assert_lacks(sw_reader section, const uint8_t *secret, size_t size)
{
    for (size_t i = 0; section.size > 0 && i + 8 <= size; i += 8) {
        sw_writer varint = {0};
        sw_write_varint(&varint, sw_load_uint(secret + i, 8));
        ck_assert_ptr_null(memmem(section.bytes, section.size, secret + i, 8));
        ck_assert_ptr_null(memmem(section.bytes, section.size, varint.bytes, varint.size - 1));
        free(varint.bytes);
    }
}

/* Searches the whole recording for the client's secrets, and gives what it holds of the client. */
static sw_rights_entry search_recording(const char *file, const sw_client *client)
{
    sw_recording *recording;
    sw_cursor cursor;
    sw_rights_entry found = {0}, entry;
    ASSERT_OK(sw_recording_open(file, &recording, &error));
    sw_cursor_init(&cursor, recording);
    ASSERT_OK(sw_cursor_seek(&cursor, sw_recording_describe(recording)->checkpoints, &error));
    while (cursor.entry.kind != SW_CHUNK_END) {
        assert_lacks(cursor.records, rig->key, SW_KEY_SIZE);
        assert_lacks(cursor.records, client->instance, sizeof client->instance);
        if (client->token.ticket_size > 0) {
            assert_lacks(cursor.records, client->token.secret, SW_KEY_SIZE);
            assert_lacks(cursor.records, client->token.ticket + 1, client->token.ticket_size - 1);
        }
        sw_reader section =
            sw_record_section_find(cursor.entry.record.sections, SW_RECORDED_RIGHTS);
        while (sw_reader_has_more(&section)) {
            ASSERT_OK(sw_rights_entry_read(&section, &entry, &error));
            const bool its =
                entry.kind == SW_RIGHTS_CLIENT && entry.player == connection_of(client).player;
            found = its ? entry : found;
        }
        ASSERT_OK(sw_cursor_next(&cursor, &error));
    }
    sw_cursor_free(&cursor);
    sw_recording_close(recording);
    return found;
}

TEST_LOOP(nothing_in_a_recording_lets_a_client_pass_for_another, 2)
{
    start((rig_def){.sealed = _i == 1});
    const token_text token = boat_token(0, false, 600);
    sw_client_def def = sw_client_def_default();
    def.token = _i == 1 ? token.text : NULL;
    sw_client *player = connect_with(def.token);
    run(1);
    const sw_rights_entry recorded = search_recording(copy_durable_file(), player);
    ck_assert_int_eq(recorded.kind, SW_RIGHTS_CLIENT);

    sw_client *reader = rig_add(rig, &def);
    memcpy(reader->instance, recorded.client, sizeof reader->instance);
    run(1);
    ck_assert_uint_ne(connection_of(reader).player, recorded.player);
    ck_assert(connection_of(player).state == SW_CLIENT_JOINED && connection_of(player).joins == 1);
    stop();
}

TEST(a_damaged_entry_is_named_with_its_place)
{
    static const struct {
        uint8_t bytes[8];
        size_t size;
        const char *message;
    } cases[] = {{{SW_RIGHTS_KICKED, 2, 7}, 3, "rights, byte 0: an entry is cut short"},
                 {{SW_RIGHTS_KICKED, 2, 7, 0x80}, 4, "cut short"},
                 {{99, 0}, 2, "99 is not a kind"},
                 {{SW_RIGHTS_KICKED, 0}, 2, "player cannot be 0"},
                 {{SW_RIGHTS_LEFT, 2, 7, 3}, 4, "role cannot be 3"}};
    sw_rights_entry entry;
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        sw_reader section = {.bytes = cases[i].bytes, .size = cases[i].size};
        ASSERT_FAILS(sw_rights_entry_read(&section, &entry, &error), SW_MALFORMED,
                     cases[i].message);
    }
    sw_reader longer = {.bytes = (uint8_t[]){SW_RIGHTS_KICKED, 3, 7, 8, 9}, .size = 5};
    ASSERT_OK(sw_rights_entry_read(&longer, &entry, &error));
    ck_assert(entry.player == 7 && entry.admin == 8 && longer.at == 5);
}
