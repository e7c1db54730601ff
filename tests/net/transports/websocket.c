/* Who a WebSocket's client is, and what becomes of one that misbehaves. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "net/transports/websocket_peer.h"
#include "server/core/state.h"
#include "tests/net/web.h"

static const uint8_t key[SW_KEY_SIZE] = {1, 2, 3};
static const uint8_t zeroes[2 * SW_MAX_PACKET];

static sw_server_stats stats(void)
{
    return sw_server_statistics(web.server);
}

static sw_body_id body_named(const char *name)
{
    return sw_sim_find_body(sw_server_sim(web.server), name);
}

static const sw_websocket_peer *server_side(size_t place)
{
    return ((const sw_websocket_transport *)web.server->websocket)->peers[place];
}

static uint64_t snapshots_in(const web_page *page, double seconds)
{
    const uint64_t before = page->snapshots;
    web_run(seconds);
    return page->snapshots - before;
}

/* Fills a packet of channel 2 at each frame. */
static void chatter(double seconds)
{
    sw_game_message message = {sizeof message, .name = "chat"};
    message.to = SW_TO_ALL;
    message.unreliable = true;
    message.data = zeroes;
    message.data_size = 900;
    for (long i = 0; i < lround(100 * seconds); i++) {
        ASSERT_OK(sw_server_send(web.server, &message, &error));
        web_run(0.01);
        sw_event event;
        for (size_t k = 0; k < web.page_count; k++) {
            while (sw_client_next_message(web.pages[k].client, &event)) {
            }
        }
    }
}

TEST(a_page_from_loopback_is_a_guest_player_within_its_sight_whatever_it_asks_for)
{
    web_serve(sw_server_def_default());
    const web_page *page = web_join(NULL);
    const sw_connection first = web_connection(page), second = web_connection(web_join(NULL));
    ck_assert(first.role == SW_ROLE_PLAYER && first.player > 1ULL << 52);
    ck_assert(second.player > 1ULL << 52 && second.player != first.player);

    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = body_named("near");
    ASSERT_OK(sw_client_command(page->client, &command, 0, NULL, &error));
    ck_assert_int_eq(web_reply(page).error.status, SW_FORBIDDEN);
    sw_query query = sw_query_default(SW_QUERY_BODY);
    for (int far = 0; far < 2; far++) {
        query.body = body_named(far ? "far" : "near");
        ASSERT_OK(sw_client_query(page->client, &query, NULL, &error));
        ck_assert_int_eq(web_reply(page).error.status, far ? SW_NOT_FOUND : SW_OK);
    }

    size_t count;
    const sw_client_info *players = sw_server_clients(web.server, &count);
    ck_assert(count == 2 && players[0].transport == SW_TRANSPORT_WEBSOCKET);
    ck_assert_uint_eq(stats().websocket.clients, 2);
    ck_assert(strstr(web.log, "from 127.0.0.1:") && strstr(web.log, "as player, by WebSocket"));
    int prompt = 0;
    getsockopt(server_side(0)->frames.fd, IPPROTO_TCP, TCP_NODELAY, &prompt,
               &(socklen_t){sizeof prompt});
    ck_assert(prompt);
    web_finish();
}

TEST(a_guest_steers_with_no_allocation_and_has_its_boat_after_a_restart)
{
    sw_server_def def = sw_server_def_default();
    def.record = test_scratch_path("run.swr");
    web_serve(def);
    web_page *page = web_join(NULL);
    const sw_player_id player = web_connection(page).player;
    const sw_body_id boat = body_named("near");
    ASSERT_OK(sw_server_grant(web.server, player, boat, SW_GRANT_STEER, &error));
    ASSERT_OK(sw_server_destroy(web.server, &error));
    web.server = NULL;
    web_expect_close(page, 1001, "shutdown: ");
    ck_assert_int_eq(web_connection(page).last_loss, SW_SHUTDOWN);

    def.resume = def.record;
    def.record = NULL;
    web_serve(def);
    web_reopen(page);
    for (int i = 0; web_connection(page).joins < 2; i++) {
        REQUIRE(i < 20000, "it does not join again\n%s", web.log);
        web_run(0.01);
    }
    web_run(1);
    ck_assert_uint_eq(web_connection(page).player, player);
    for (int i = 0; i < 1500; i++) {
        web.allocations = i == 1200 ? 0 : web.allocations;
        const sw_controls controls = {{60, (int8_t)(i < 1400 ? i % 100 : -7)}};
        ASSERT_OK(sw_replica_steer(sw_client_replica(page->client), boat, &controls, &error));
        web_run(0.01);
    }
    ck_assert_uint_eq(web.allocations, 0);
    sw_body body;
    ASSERT_OK(sw_sim_body(sw_server_sim(web.server), boat, &body, &error));
    ck_assert_int_eq(body.state.controls.axes[1], -7);
    ck_assert(stats().prediction_mismatches == 0 && stats().websocket.dropped == 0);
    web_finish();
}

TEST(with_a_key_the_token_decides_and_a_bad_one_is_refused_by_name)
{
    sw_server_def def = sw_server_def_default();
    def.key = key;
    def.max_clients = 2;
    web_serve(def);
    char token[SW_TOKEN_SIZE];
    sw_token_def holder = sw_token_def_default();
    holder.expires = 1000;
    ASSERT_OK(sw_token_make(key, &holder, token, &error));
    web_expect_close(web_connect(token), 4000 + SW_TOKEN_EXPIRED, "token_expired: ");
    holder.expires = (uint64_t)time(NULL) + 3600;
    ASSERT_OK(sw_token_make(zeroes, &holder, token, &error));
    web_page *forger = web_connect(token);
    web_expect_close(forger, 4000 + SW_TOKEN_FORGED, "token_forged: ");
    ASSERT_FAILS(sw_client_update(forger->client, web.now_ns, &error), SW_TOKEN_FORGED, "key");
    web_expect_close(web_connect(NULL), 4000 + SW_TOKEN_REQUIRED, "token_required: ");

    holder.player = 42;
    ASSERT_OK(sw_token_make(key, &holder, token, &error));
    web_page *player = web_join(token);
    ck_assert(web_connection(player).player == 42 && web_connection(player).role == SW_ROLE_PLAYER);
    web_expect_close(web_connect(token), 4000 + SW_TOKEN_REUSED, "token_reused: ");
    holder.player = 0;
    holder.role = SW_ROLE_ADMIN;
    holder.reusable = true;
    ASSERT_OK(sw_token_make(key, &holder, token, &error));
    const web_page *admin = web_join(token);
    web_expect_close(web_connect(token), 4000 + SW_SERVER_FULL, "server_full: ");
    ASSERT_OK(sw_client_kick(admin->client, 42, NULL, &error));
    web_expect_close(player, 4000 + SW_KICKED, "kicked: ");
    ck_assert(stats().refusals[SW_TOKEN_FORGED] == 1 && stats().refusals[SW_SERVER_FULL] == 1);
    web_finish();
}

static const struct {
    unsigned code;
    const char *why;
    struct {
        unsigned head;
        size_t size;
    } frames[2];
    uint8_t raw[16]; /* in place of those */
} faults[] = {
    {1002, "not masked", .raw = {FIN | BINARY, 4, 4, 0, 0, 1}},
    {1003, "is text", {{FIN | TEXT, 4}}, {0}},
    {1009, "over the limit of 1,200", {{FIN | BINARY, 1201}}, {0}},
    {1009, "over the limit of 1,200", {{BINARY, 1000}, {FIN, 201}}, {0}},
    {1009, "over the limit", .raw = {FIN | BINARY, 255, 127, 255, 255, 255, 255, 255, 255, 255}},
    {1002, "shortest form", .raw = {FIN | BINARY, 254, 0, 4}},
    {1002, "unknown opcode", {{FIN | 3, 4}}, {0}},
    {1002, "unknown opcode", {{FIN | 11, 4}}, {0}},
    {1002, "reserved bit", {{FIN | 0x40 | BINARY, 4}}, {0}},
    {1002, "continues no message", {{FIN, 4}}, {0}},
    {1002, "among the fragments", {{BINARY, 4}, {FIN | BINARY, 4}}, {0}},
    {1002, "control frame is in fragments", {{PING, 4}}, {0}},
    {1002, "over 125 bytes", {{FIN | PING, 126}}, {0}},
    {1002, "half a code", {{FIN | CLOSE, 1}}, {0}},
    {1002, "not one of Seaway's packets", {{FIN | BINARY, 2}}, {0}},
    {1002, "not one of Seaway's packets", .raw = {FIN | BINARY, 0x83, 0, 0, 0, 0, 6}},
};

TEST(each_malformed_frame_is_refused_by_name_and_harms_no_other_client)
{
    web_serve(sw_server_def_default());
    const web_page *bystander = web_join(NULL);
    for (size_t i = 0; i < 2 * SW_COUNT(faults); i++) {
        const size_t which = i / 2;
        web_page *page = i % 2 ? web_join(NULL) : web_open();
        web.log[0] = '\0';
        if (faults[which].raw[0]) {
            web_write(page, faults[which].raw, sizeof faults[which].raw);
        }
        for (size_t k = 0; k < 2 && faults[which].frames[k].size > 0; k++) {
            web_send(page, faults[which].frames[k].head, zeroes, faults[which].frames[k].size);
        }
        web_expect_close(page, faults[which].code, faults[which].why);
        ck_assert(strncmp(page->close_reason, "malformed: ", 11) == 0);
        ck_assert_uint_eq(stats().refusals[SW_MALFORMED], i + 1);
        ck_assert(i > 0 || strstr(web.log, "malformed: a frame is not masked"));
        if (page->client) {
            ck_assert_int_eq(web_connection(page).last_loss, SW_MALFORMED);
            sw_client_destroy(page->client);
            page->client = NULL;
        }
        shutdown(page->fd, SHUT_WR);
        WEB_RUN_UNTIL(stats().websocket.sockets == 1);
    }
    ck_assert(web_connection(bystander).last_loss == SW_OK && stats().clients == 1);
    web_finish();
}

TEST(a_packet_may_come_in_fragments_a_byte_at_a_time_with_a_ping_between)
{
    web_serve(sw_server_def_default());
    web_page *page = web_open();
    static const uint8_t hello[] = {0, 7, 0, 4, 0, 0, 0, 0x12, 2, 0x08, 1};
    uint8_t stream[128];
    size_t size = web_frame(stream, FIN | BINARY, (uint8_t[]){4, 7, 0, 1}, 4);
    size += web_frame(stream + size, BINARY, hello, 5);
    size += web_frame(stream + size, FIN | PING, "ahoy", 4);
    size += web_frame(stream + size, 0, NULL, 0);
    size += web_frame(stream + size, FIN, hello + 5, sizeof hello - 5);
    for (size_t i = 0; i < size; i++) {
        web_write(page, stream + i, 1);
        web_run(0.01);
    }
    WEB_RUN_UNTIL(stats().clients == 1);
    ck_assert_str_eq(page->last_pong, "ahoy");
    web_send(page, FIN | CLOSE, (uint8_t[]){0x03, 0xE9}, 2); /* as a tab that is closed */
    web_expect_close(page, 1000, "ok");
    ck_assert(stats().clients == 0 && strstr(web.log, " left\n") && !strstr(web.log, "refused"));
    web_finish();
}

TEST(a_stalled_socket_is_written_no_stale_snapshots_and_recovers)
{
    web_serve(sw_server_def_default());
    web_page *page = web_join(NULL);
    const web_page *other = web_join(NULL);
    chatter(1);
    ck_assert_uint_eq(stats().websocket.dropped, 0);

    page->deaf = true;
    const uint64_t heard = page->snapshots, others = other->snapshots;
    chatter(10);
    ck_assert_uint_ge(other->snapshots - others, 1000);
    /* Of 900 kB, it is sent what came in the 0.35 s until the stall showed, and then only statuses.
     */
    int unread;
    ioctl(page->fd, FIONREAD, &unread);
    ck_assert_uint_lt((size_t)unread + sw_frames_unsent(&server_side(0)->frames), 45000);
    ck_assert_uint_gt(stats().websocket.dropped, 950);

    page->deaf = false;
    WEB_RUN_UNTIL(!server_side(0)->ping.stalled);
    ck_assert_uint_lt(page->snapshots - heard, 60);
    const uint64_t dropped = stats().websocket.dropped, resumed = page->snapshots;
    chatter(1);
    ck_assert(stats().websocket.dropped == dropped && page->snapshots >= resumed + 100);
    ck_assert_int_eq(web_connection(page).last_loss, SW_OK);
    web_finish();
}

TEST(a_link_that_is_too_slow_is_kept_busy_and_never_falls_far_behind)
{
    web_serve(sw_server_def_default());
    web_page *page = web_join(NULL);
    page->most_read = 300; /* 30 kB/s, of the 95 that are offered */
    int most_unread = 0;
    const uint64_t before = stats().traffic.bytes_sent;
    for (int i = 0; i < 200; i++) {
        chatter(0.1);
        int unread;
        ioctl(page->fd, FIONREAD, &unread);
        most_unread = unread > most_unread ? unread : most_unread;
    }
    ck_assert_int_lt(most_unread, 45000);
    ck_assert_uint_gt(stats().traffic.bytes_sent - before, 20 * 25000);
    ck_assert_int_eq(web_connection(page).last_loss, SW_OK);
    web_finish();
}

TEST(a_route_that_grows_longer_is_no_lasting_stall)
{
    web_serve(sw_server_def_default());
    web_page *page = web_join(NULL);
    web_run(1);
    const uint64_t usual = snapshots_in(page, 4);
    page->pong_delay_ns = 700000000;
    web_run(2);
    const uint64_t dropped = stats().websocket.dropped;
    ck_assert(usual > 10 && snapshots_in(page, 4) > usual / 2);
    ck_assert(dropped > 0 && stats().websocket.dropped == dropped);
    web_finish();
}

TEST_LOOP(a_reader_that_never_reads_is_refused_for_its_backlog, 2)
{
    web_serve(sw_server_def_default());
    web_page *page = web_join(NULL);
    const web_page *other = web_join(NULL);
    page->deaf = true;
    sw_game_message message = {sizeof message, .name = "chat"};
    message.to = SW_TO_PLAYER;
    message.player = web_connection(page).player;
    message.data = zeroes;
    message.data_size = sizeof zeroes;
    const uint64_t began_ns = web.now_ns;
    while (stats().clients == 2) {
        ck_assert_uint_lt(web.now_ns - began_ns, 31000000000);
        if (_i == 1) { /* reliable bytes pile up too */
            sw_server_send(web.server, &message, NULL);
        }
        web_run(0.01);
        REQUIRE(!server_side(0) || sw_frames_unsent(&server_side(0)->frames) < 100000, "too much");
    }
    ck_assert(stats().refusals[SW_BACKLOG] >= 1 && strstr(web.log, " left: backlog"));
    ck_assert(web_connection(other).last_loss == SW_OK && snapshots_in(other, 1) > 2);
    page->deaf = false;
    web_expect_close(page, 4000 + SW_BACKLOG, "backlog: ");
    ck_assert_int_eq(web_connection(page).last_loss, SW_BACKLOG);
    web_finish();
}

TEST(a_message_and_an_answer_far_larger_than_a_packet_arrive_whole)
{
    web_serve(sw_server_def_default());
    const web_page *page = web_join(NULL);
    static double places[2 * 4096];
    for (size_t i = 0; i < SW_COUNT(places); i++) {
        places[i] = (double)i / 16;
    }
    sw_query query = sw_query_default(SW_QUERY_HEIGHTS);
    query.numbers = places;
    query.count = SW_COUNT(places) / 2;
    ASSERT_OK(sw_client_query(page->client, &query, NULL, &error));
    const sw_reply reply = web_reply(page);
    query.when = SW_WHEN_TIME;
    query.time = reply.time;
    sw_reply direct;
    ASSERT_OK(sw_server_query(web.server, &query, &direct, &error));
    ck_assert(reply.error.status == SW_OK && reply.count == query.count);
    ck_assert_mem_eq(reply.answers, direct.answers, query.count * sizeof(double));
    web_finish();
}

TEST(a_flood_is_read_a_bounded_part_at_a_time_and_meets_the_rate_limit)
{
    web_serve(sw_server_def_default());
    const web_page *page = web_join(NULL);
    const uint16_t link = server_side(0)->custom->link.number;
    static uint8_t flood[60000];
    size_t size = 0;
    while (size + 10 <= sizeof flood) {
        size += web_frame(flood + size, FIN | BINARY,
                          (uint8_t[]){2, (uint8_t)link, (uint8_t)(link >> 8), 0xFF}, 4);
    }
    const uint64_t before = stats().traffic.datagrams_received;
    web_write(page, flood, size);
    ASSERT_OK(sw_server_service(web.server, web.now_ns, &error));
    ck_assert_uint_lt(stats().traffic.datagrams_received - before, 512);
    WEB_RUN_UNTIL(strstr(web.log, " left: rate_limited"));
    ck_assert_int_eq(web_connection(page).last_loss, SW_RATE_LIMITED);
    web_finish();
}

TEST(idle_sockets_give_way_to_players_and_are_closed_in_the_end)
{
    sw_server_def def = sw_server_def_default();
    def.max_clients = 2;
    web_serve(def);
    const web_page *early = web_join(NULL);
    web_page *slow = web_open();
    web_page *oldest = web_open_from("127.0.0.2");
    for (int i = 0; i < 300; i++) {
        web_page *idle = web_open_from("127.0.0.2");
        idle->deaf = true;
        web_write(idle, (uint8_t[]){FIN | BINARY}, (size_t)i % 2); /* half a header */
    }
    ck_assert_uint_eq(stats().websocket.sockets, 2 + 256);
    web_expect_close(oldest, 4000 + SW_HANDSHAKE_ABANDONED, "its place was needed");
    ck_assert(!slow->ended); /* though it is older, as another address was to blame */
    const web_page *late = web_join(NULL);
    web_page *last = web_open_from("127.0.0.2");
    web_expect_close(last, 4000 + SW_HANDSHAKE_ABANDONED, "10 s without joining");
    WEB_RUN_UNTIL(stats().websocket.sockets == 2);
    ck_assert(web_connection(early).last_loss == SW_OK && web_connection(late).last_loss == SW_OK);
    web_finish();
}

TEST(a_client_that_falls_silent_or_is_cut_off_times_out)
{
    web_serve(sw_server_def_default());
    web_page *cut = web_join(NULL), *silent = web_join(NULL);
    shutdown(cut->fd, SHUT_RDWR);
    web_run(0.1);
    ck_assert(stats().clients == 1 && strstr(web.log, " left: timed_out"));
    sw_client *client = silent->client;
    silent->client = NULL;
    web_expect_close(silent, 4000 + SW_TIMED_OUT, "timed_out: ");
    silent->client = client;
    web_finish();
}
