/* <seaway/server.h>, as a game uses it. */
#include "tests/net/harbor.h"
#include "tests/net/wire.h"

static test_wire wire;

static struct {
    uint64_t ticks;
    sw_result results[8];
    size_t result_count;
} seen;

static void on_tick(void *user, sw_server *server)
{
    ck_assert(user == &seen);
    seen.ticks++;
    size_t count;
    const sw_result *results = sw_server_results(server, &count);
    for (size_t i = 0; i < count; i++) {
        seen.results[seen.result_count++ % 8] = results[i];
    }
    ASSERT_FAILS(sw_server_update(server, 0, &error), SW_INVALID, "its own hook");
    ASSERT_FAILS(sw_server_destroy(server, &error), SW_INVALID, "its own hook");
}

static const sw_sim *serve(const char *record, const char *resume)
{
    memset(&seen, 0, sizeof seen);
    wire = (test_wire){.round_trip_ms = 150, .loss = 0.05};
    sw_server_def def = sw_server_def_default();
    def.record = record;
    def.resume = resume;
    def.user = &seen;
    def.on_tick = on_tick;
    wire_serve(&wire, def);
    return sw_server_sim(wire.server);
}

static uint64_t give(sw_command command, uint32_t flags)
{
    uint64_t ticket;
    ASSERT_OK(sw_server_command(wire.server, &command, flags, &ticket, &error));
    return ticket;
}

TEST(a_long_frame_runs_every_tick_that_is_due_and_a_stall_a_quarter_of_a_second)
{
    const sw_sim *sim = serve(NULL, NULL);
    const uint64_t start = 5000000000;
    ASSERT_OK(sw_server_update(wire.server, start, &error));
    ck_assert_uint_eq(sw_server_deadline(wire.server), start + 16666666);
    sw_command command = spawn_crate(5, 5);
    command.tick = 3;
    const uint64_t ticket = give(command, 0);
    ASSERT_OK(sw_server_update(wire.server, start + 100000000, &error));
    ck_assert(seen.ticks == 6 && sw_sim_tick(sim) == 6 && seen.result_count == 1);
    ck_assert(seen.results[0].ticket == ticket && seen.results[0].tick == 3);
    ASSERT_OK(sw_sim_body(sim, seen.results[0].id, &(sw_body){0}, &error));
    ASSERT_OK(sw_server_update(wire.server, start + 60000000000, &error));
    ck_assert_uint_eq(seen.ticks, 6 + 16);
    ASSERT_OK(sw_server_service(wire.server, start + 61000000000, &error));
    ASSERT_OK(sw_server_tick(wire.server, start + 61000000000, &error));
    sw_server_totals totals;
    sw_server_read_totals(wire.server, &totals);
    ck_assert(totals.ticks == 23 && totals.slipped_ns > 59000000000);
    wire_finish(&wire);
}

TEST(each_of_the_games_commands_has_one_result_and_no_clients_command_has)
{
    const sw_sim *sim = serve(NULL, NULL);
    sw_client *admin = wire_connect(&wire, 0, SW_ROLE_ADMIN, 1, NULL);
    wire_connect(&wire, 1, SW_ROLE_PLAYER, 2, NULL);
    wire_run(&wire, 2);
    sw_command command = spawn_crate(5, 5);
    ASSERT_OK(sw_client_command(admin, &command, 0, NULL, &error));
    ASSERT_FAILS(sw_server_command(wire.server, &command, SW_DURABLE, NULL, &error), SW_NOT_READY,
                 "not recording");
    command.source = 2;
    command.tick = sw_sim_tick(sim) + 30;
    const uint64_t cancelled = give(command, 0);
    command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = 12345;
    const uint64_t refused = give(command, 0);
    ASSERT_OK(sw_server_kick(wire.server, 2, &error));
    wire_run(&wire, 1);
    ck_assert_uint_eq(seen.result_count, 2);
    ck_assert(seen.results[0].ticket == refused && seen.results[0].error.status == SW_NOT_FOUND);
    ck_assert(seen.results[1].ticket == cancelled && seen.results[1].error.status == SW_FORBIDDEN);
    wire_finish(&wire);
}

TEST(neither_the_game_nor_an_admin_gives_what_is_seaways_own)
{
    serve(NULL, NULL);
    sw_client *admin = wire_connect(&wire, 0, SW_ROLE_ADMIN, 1, NULL);
    sw_command own[] = {sw_command_default(SW_COMMAND_SKIP_IDS),
                        sw_command_default(SW_COMMAND_PARCEL), spawn_crate(5, 5)};
    own[1].as.content.bytes = (const uint8_t *)"x";
    own[1].as.content.size = 1;
    own[2].as.spawn.id = 1 << 20;
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        ASSERT_FAILS(sw_server_command(wire.server, &own[i], 0, NULL, &error), SW_INVALID,
                     "only the server");
        ASSERT_OK(sw_client_command(admin, &own[i], 0, NULL, &error));
        wire_run(&wire, 0.5);
        sw_reply reply;
        ck_assert(sw_client_next_reply(admin, &reply));
        ck_assert_msg(strstr(reply.error.message, "only the server"), "%s", reply.error.message);
    }
    wire_finish(&wire);
}

TEST(the_game_asks_what_a_player_saw_and_a_claim_is_judged_by_its_latency)
{
    const sw_sim *sim = serve(NULL, NULL);
    wire_connect(&wire, 0, SW_ROLE_PLAYER, 5, NULL);
    wire_run(&wire, 4);
    sw_query query = sw_query_default(SW_QUERY_RAYS);
    query.numbers = (double[]){0, 20, 0, 0, -20, 0};
    query.count = 1;
    query.details = true;
    query.when = SW_WHEN_SEEN;
    sw_reply reply;
    ASSERT_FAILS(sw_server_query(wire.server, &query, &reply, &error), SW_INVALID, "player");
    query.player = 5;
    ASSERT_OK(sw_server_query(wire.server, &query, &reply, &error));
    ck_assert(reply.time.tick < sw_sim_tick(sim) && reply.time.tick + 30 > sw_sim_tick(sim));
    sw_hit direct;
    ASSERT_OK(
        sw_sim_raycast(sim, reply.time, query.numbers, query.numbers + 3, 0, &direct, &error));
    const sw_hit *hit = reply.answers;
    ck_assert(hit->detail && hit->body == direct.body && hit->position[1] == direct.position[1]);
    query.when = SW_WHEN_CLAIMED;
    query.time = reply.time;
    ASSERT_OK(sw_server_query(wire.server, &query, &reply, &error));
    query.time.tick = sw_sim_tick(sim) - 59;
    ASSERT_FAILS(sw_server_query(wire.server, &query, &reply, &error), SW_OUT_OF_WINDOW,
                 "player 5");
    ck_assert(!reply.answers && reply.count == 0);
    wire_finish(&wire);
}

TEST(destroying_sends_durable_replies_and_a_resume_has_the_state_and_the_grants)
{
    const char *path = test_scratch_path("run.swr");
    const sw_sim *sim = serve(path, NULL);
    const sw_body_id boat = sw_sim_find_body(sim, "first");
    sw_client *admin = wire_connect(&wire, 0, SW_ROLE_ADMIN, 1, NULL);
    give(spawn_crate(9, 9), SW_DURABLE);
    wire_run(&wire, 2);
    while (seen.result_count == 0) { /* for the disk */
        wire_run(&wire, 0.01);
    }
    ck_assert_int_eq(seen.results[0].error.status, SW_OK);
    sw_reply reply;
    const sw_query status = sw_query_default(SW_QUERY_STATUS);
    ASSERT_OK(sw_server_query(wire.server, &status, &reply, &error));
    ck_assert_uint_ge(((const sw_server_status *)reply.answers)->durable_tick,
                      seen.results[0].tick);

    ASSERT_OK(sw_server_grant(wire.server, 5, boat, SW_GRANT_STEER, &error));
    sw_command command = spawn_crate(5, 5);
    strcpy(command.as.spawn.name, "last");
    ASSERT_OK(sw_client_command(admin, &command, SW_DURABLE, NULL, &error));
    while (sw_sim_find_body(sim, "last") == 0) {
        wire_run(&wire, 0.01);
    }
    const uint64_t hash = sw_sim_hash(sim);
    ASSERT_OK(sw_server_destroy(wire.server, &error));
    wire.server = NULL;
    assert_done(wire_wait(&wire, admin));
    wire_finish(&wire);

    ck_assert_uint_eq(sw_sim_hash(serve(NULL, path)), hash);
    const sw_client *player = wire_connect(&wire, 0, SW_ROLE_PLAYER, 5, NULL);
    while (connection_of(player).state != SW_CLIENT_JOINED) {
        wire_run(&wire, 0.01);
    }
    size_t count;
    const sw_body_id *steered = sw_client_steerable(player, &count);
    ck_assert(count == 1 && steered[0] == boat);
    wire_finish(&wire);
}

TEST(two_servers_in_one_process_share_nothing)
{
    static test_wire wires[2];
    for (int i = 0; i < 2; i++) {
        sw_server_def def = sw_server_def_default();
        def.record = test_scratch_path(i ? "b.swr" : "a.swr");
        def.http = "127.0.0.1:0";
        wire_serve(&wires[i], def);
        wire_connect(&wires[i], 0, SW_ROLE_PLAYER, 1, NULL);
    }
    ck_assert_str_ne(sw_server_http_address(wires[0].server),
                     sw_server_http_address(wires[1].server));
    for (int frame = 0; frame < 200; frame++) {
        wire_run(&wires[frame % 2], 0.01);
    }
    const sw_sim *second = sw_server_sim(wires[1].server);
    ck_assert_uint_eq(sw_sim_hash(sw_server_sim(wires[0].server)), sw_sim_hash(second));
    wire_finish(&wires[0]);
    wire_run(&wires[1], 3);
    ck_assert_int_eq(connection_of(wires[1].ends[0].client).state, SW_CLIENT_JOINED);
    ck_assert_uint_eq(sw_sim_tick(second), 239);
    wire_finish(&wires[1]);
}

TEST(a_def_that_makes_no_sense_is_refused_by_name)
{
    sw_server *server;
    sw_server_def def = sw_server_def_default();
    ASSERT_FAILS(sw_server_create(&def, &server, &error), SW_INVALID, "one of `world`");
    def.loaded_world = harbor_world("");
    def.from_tick = 5;
    ASSERT_FAILS(sw_server_create(&def, &server, &error), SW_INVALID, "from_tick");
    def = sw_server_def_default();
    def.loaded_world = harbor_world("");
    const sw_transport_def transport = sw_transport_def_default();
    def.transport = &transport;
    ASSERT_FAILS(sw_server_create(&def, &server, &error), SW_INVALID, "transport.send");
}
