/* Rights across restarts, revocations and kicks, on a server that records. */
#include <stdlib.h>

#include "client/client.h"
#include "content/file.h"
#include "replay/file/cursor.h"
#include "replay/rights/entry.h"
#include "tests/server/recorded.h"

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
    resume(crash_copy(recorder, rig->sim, path),
           NULL); /* so that no checkpoint follows the changes */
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
    const sw_rights_entry recorded = search_recording(crash_copy(recorder, rig->sim, path), player);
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
