/* ENet's traps, each against a bare endpoint and a stock ENet peer. */
#include "net/transports/enet.h"
#include "kernel/error.h"
#include "net/link.h"
#include "net/transports/enet_peer.h"
#include "tests/net/harbor.h"
#include "tests/net/raw.h"

#define FRAME_NS 10000000
#define TIMEOUT_SECONDS 15

static struct {
    sw_endpoint endpoint;
    sw_link *link; /* the latest */
    size_t opened, closed, received;
    sw_status reason;
    size_t refusals[SW_STATUS_LIMIT];
    const char *why;
} server;

static void on_opened(void *user, sw_link *link)
{
    (void)user;
    server.opened++;
    server.link = link;
    sw_link_trust(link);
}

static void on_received(void *user, sw_link *link, sw_net_channel channel, sw_span bytes)
{
    (void)user, (void)link, (void)channel, (void)bytes;
    server.received++;
}

static void on_closed(void *user, sw_link *link, sw_status reason)
{
    (void)user, (void)link;
    server.closed++;
    server.reason = reason;
}

static void on_refused(void *user, const sw_address *from, sw_status status, const char *why)
{
    (void)user, (void)from;
    server.refusals[status]++;
    server.why = why;
}

static void listen_with(size_t links)
{
    network_start(3, NEARBY);
    memset(&server, 0, sizeof server);
    sw_address address;
    ASSERT_OK(sw_address_resolve(RIG_ADDRESS, &address, &error));
    ASSERT_OK(sw_enet_create(&address, links, TIMEOUT_SECONDS * 1000000000ULL,
                             &server.endpoint.transport, &error));
    const sw_link_hooks hooks = {NULL, on_opened, on_received, on_closed, on_refused};
    ASSERT_OK(sw_endpoint_open(&server.endpoint, hooks, 5000000000ULL, &error));
}

/* `raw` may be NULL. */
static void run(raw_client *raw, double seconds)
{
    for (int i = 0; i < (int)lround(seconds * 1e9 / FRAME_NS); i++) {
        network_advance(FRAME_NS);
        sw_endpoint_service(&server.endpoint, network_now_ns());
        sw_endpoint_flush(&server.endpoint);
        if (raw) {
            raw_service(raw);
        }
    }
}

static raw_client start(uint32_t mtu)
{
    listen_with(8);
    raw_client raw = raw_dial(mtu);
    run(&raw, 0.2);
    ck_assert_uint_eq(server.opened, 1);
    return raw;
}

/* ENet's own record of the raw client, on the server's side. */
static ENetPeer *server_peer(const raw_client *raw)
{
    return ((sw_enet_transport *)server.endpoint.transport)->peers[raw->peer->outgoingPeerID].enet;
}

static void finish(raw_client *raw)
{
    sw_endpoint_close(&server.endpoint, SW_OK);
    raw_close(raw);
}

/* A message that the raw client counts under `tag`. */
static void send_filled(sw_net_channel channel, uint8_t tag, size_t size)
{
    static uint8_t bytes[SW_MAX_MESSAGE_BYTES];
    for (size_t i = 0; i + 1 < size; i += 2) {
        bytes[i] = (uint8_t)(tag << 3 | PB_WT_STRING);
    }
    sw_link_send(server.link, channel, (sw_span){bytes, size});
}

static void note_largest(void *user, int from, int to, uint8_t *bytes, size_t size)
{
    (void)from, (void)to, (void)bytes;
    *(size_t *)user = size > *(size_t *)user ? size : *(size_t *)user;
}

TEST_LOOP(a_snapshot_that_fills_its_room_stays_unreliable_at_any_mtu, 3)
{
    const uint32_t mtu = (const uint32_t[]){576, 1400, 4096}[_i];
    raw_client raw = start(mtu);
    size_t largest = 0;
    network_tap(note_largest, &largest);
    const size_t room = sw_link_room(server.link);
    ck_assert_uint_eq(room, (mtu < SW_MTU ? mtu : SW_MTU) - 28);
    network_cut(raw.host->socket, true);
    send_filled(SW_CHANNEL_SNAPSHOTS, 2, room);
    send_filled(SW_CHANNEL_CONTROL, 3, 10000);
    run(&raw, 0.1);
    network_cut(raw.host->socket, false);
    run(&raw, 3);
    ck_assert(raw.messages[2] == 0 && raw.messages[3] == 1);
    ck_assert_uint_le(largest, SW_MTU);
    send_filled(SW_CHANNEL_SNAPSHOTS, 2, room + 2);
    run(&raw, 0.5);
    ck_assert(raw.messages[2] == 0 && server.reason == SW_LIMIT);
    finish(&raw);
}

TEST(unreliable_fragments_are_turned_away_and_leak_nothing)
{
    raw_client raw = start(1400);
    network_set_conditions((network_conditions){.round_trip_ms = 20, .loss = 0.2});
    static const uint8_t bytes[100000];
    for (int i = 0; i < 40; i++) {
        enet_peer_send(
            raw.peer, SW_CHANNEL_SNAPSHOTS,
            enet_packet_create(bytes, sizeof bytes, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT));
        run(&raw, 0.02);
    }
    raw_send(&raw, "ahoy", 4);
    run(&raw, 3);
    ck_assert_uint_eq(server_peer(&raw)->totalWaitingData, 0);
    ck_assert_uint_eq(server.received, 1);
    ck_assert_str_eq(server.why, "an unreliable packet is in fragments");
    finish(&raw);
}

TEST(no_snapshot_is_dropped_when_latency_rises)
{
    raw_client raw = start(1400);
    for (int i = 0; i < 2000; i++) {
        network_set_conditions((network_conditions){.round_trip_ms = i < 1000 ? 20 : 300});
        send_filled(SW_CHANNEL_SNAPSHOTS, 2, 100);
        send_filled(SW_CHANNEL_CONTROL, 3, 10);
        run(&raw, 0.01);
    }
    run(&raw, 1);
    ck_assert_uint_eq(raw.messages[2], 2000);
    finish(&raw);
}

TEST(a_lost_message_holds_up_no_other_channel)
{
    raw_client raw = start(1400);
    server_peer(&raw)->roundTripTime = 500; /* so that it is not sent again too soon */
    network_cut(raw.host->socket, true);
    send_filled(SW_CHANNEL_CONTENT, 4, 10);
    sw_endpoint_flush(&server.endpoint);
    network_cut(raw.host->socket, false);
    send_filled(SW_CHANNEL_CONTENT, 4, 10);
    send_filled(SW_CHANNEL_CONTROL, 3, 10);
    send_filled(SW_CHANNEL_SNAPSHOTS, 2, 10);
    run(&raw, 0.05);
    ck_assert(raw.messages[2] == 1 && raw.messages[3] == 1 && raw.messages[4] == 0);
    run(&raw, 1);
    ck_assert_uint_eq(raw.messages[4], 2);
    finish(&raw);
}

static void dial_and_vanish(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        raw_client raw = raw_dial(1400);
        raw_close(&raw);
    }
}

TEST(half_open_connections_are_limited_by_address_and_soon_reaped)
{
    listen_with(100);
    network_use_address("192.0.2.1");
    dial_and_vanish(40);
    run(NULL, 0.1);
    ck_assert_uint_eq(server.refusals[SW_RATE_LIMITED], 40 - SW_HANDSHAKES_PER_ADDRESS);
    network_use_address("192.0.2.2");
    raw_client raw = raw_dial(1400);
    run(&raw, 3.1);
    ck_assert_uint_eq(server.opened, 1);
    ck_assert_uint_eq(server.refusals[SW_HANDSHAKE_ABANDONED], SW_HANDSHAKES_PER_ADDRESS);
    finish(&raw);
}

TEST(half_open_connections_give_way_when_there_is_no_room)
{
    listen_with(8);
    dial_and_vanish(8);
    run(NULL, 0.2);
    raw_client raw = raw_dial(1400);
    run(&raw, 0.1);
    ck_assert_uint_eq(server.opened, 1);
    ck_assert_uint_eq(server.refusals[SW_HANDSHAKE_ABANDONED], 1);
    finish(&raw);
}

TEST(the_outgoing_queue_is_bounded)
{
    raw_client raw = start(1400);
    for (int i = 0; i < 100; i++) {
        send_filled(SW_CHANNEL_CONTROL, 3, 100000);
        ck_assert_uint_le(sw_link_state(server.link).queued[SW_CHANNEL_CONTROL],
                          SW_MAX_QUEUED_BYTES + 1024);
    }
    run(NULL, 2.1);
    ck_assert(server.closed == 1 && server.reason == SW_BACKLOG);
    finish(&raw);
}

TEST(a_packet_over_the_limit_is_never_assembled)
{
    raw_client raw = start(1400);
    static const uint8_t bytes[SW_MAX_MESSAGE_BYTES + 1];
    raw_send(&raw, bytes, sizeof bytes);
    run(&raw, 0.5);
    ck_assert(server.received == 0 && server_peer(&raw)->totalWaitingData == 0);
    ck_assert_ptr_nonnull(strstr(server.why, "1 MiB"));
    finish(&raw);
}

TEST(messages_behind_a_gap_cannot_pile_up)
{
    raw_client raw = start(1400);
    raw.peer->channels[0].outgoingReliableSequenceNumber++; /* one that will never come */
    for (int i = 0; i < 3000; i++) {
        raw_send(&raw, "a", 1);
    }
    run(&raw, 0.3);
    const size_t kept = enet_list_size(&server_peer(&raw)->channels[0].incomingReliableCommands);
    ck_assert(kept > 1000 && kept <= 1024);
    finish(&raw);
}

TEST(oversized_and_senseless_datagrams_are_counted_and_never_fatal)
{
    raw_client raw = start(1400);
    static uint8_t bytes[4097];
    memset(bytes, 0x0F, sizeof bytes);
    const int socket = server.endpoint.transport->socket;
    network_inject(raw.host->socket, socket, bytes, 1);
    network_inject(raw.host->socket, socket, bytes, 100);
    network_inject(raw.host->socket, socket, bytes, sizeof bytes);
    raw_send(&raw, "ahoy", 4);
    enet_host_flush(raw.host);
    run(NULL, 0.01);
    ck_assert(server.refusals[SW_MALFORMED] == 3 && server.received == 1);
    ck_assert_ptr_nonnull(strstr(server.why, "4,096 bytes"));
    finish(&raw);
}

TEST(one_service_reads_past_a_batch_of_256_but_not_without_end)
{
    raw_client raw = start(1400);
    const int socket = server.endpoint.transport->socket;
    for (int i = 0; i < 5000; i++) {
        network_inject(raw.host->socket, socket, "x", 1);
    }
    run(NULL, 0.01);
    ck_assert(server.refusals[SW_MALFORMED] > 256 && server.refusals[SW_MALFORMED] < 1000);
    ck_assert(network_readable(socket));
    finish(&raw);
}

TEST(the_socket_holds_a_burst_larger_than_enets_buffer)
{
    raw_client raw = start(1400);
    static const uint8_t bytes[1000];
    for (int i = 0; i < 2000; i++) {
        network_inject(raw.host->socket, server.endpoint.transport->socket, bytes, sizeof bytes);
    }
    run(NULL, 0.1);
    ck_assert_uint_eq(server.refusals[SW_MALFORMED], 2000);
    finish(&raw);
}

TEST_LOOP(a_jump_of_the_wall_clock_drops_nobody_and_stalls_nothing, 4)
{
    test_rig *rig = harbor_rig(NEARBY, false);
    sw_client *client = harbor_join(rig, SW_FOLLOW_WATER, SW_ROLE_ADMIN, 0);
    const sw_query query = sw_query_default(SW_QUERY_STATUS);
    uint64_t ticket;
    ASSERT_OK(sw_client_query(client, &query, &ticket, &error));
    network_cut(sw_client_socket(client), true);
    rig_run(rig, 1.5);
    network_jump_wall_clock((const int64_t[]){31000, -31000, 86400000, -3600000}[_i]);
    rig_run(rig, 0.5);
    network_cut(sw_client_socket(client), false);
    const uint64_t mended = sw_sim_tick(rig->sim);
    const sw_reply reply = rig_wait(rig, client, ticket);
    assert_done(reply);
    ck_assert_uint_le(reply.time.tick - mended, 70);
    rig_run(rig, 20);
    ck_assert(connection_of(client).joins == 1 && connection_of(client).last_loss == SW_OK);
    rig_destroy(rig);
}

TEST(silence_times_out_on_the_callers_clock)
{
    raw_client raw = start(1400);
    run(NULL, TIMEOUT_SECONDS - 0.5);
    ck_assert_uint_eq(server.closed, 0);
    run(NULL, 1);
    ck_assert(server.closed == 1 && server.reason == SW_TIMED_OUT);
    finish(&raw);
}

TEST(packets_sent_just_before_leaving_arrive)
{
    raw_client raw = start(1400);
    raw_send(&raw, "ahoy", 4);
    enet_host_flush(raw.host);
    enet_peer_disconnect_now(raw.peer, 0);
    run(NULL, 0.02);
    ck_assert(server.received == 1 && server.closed == 1 && server.reason == SW_OK);
    finish(&raw);
}

TEST(an_idle_client_costs_little_and_others_coming_and_going_add_nothing)
{
    test_rig *rig = harbor_rig(NETWORK_POOR, true);
    sw_client *client = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0);
    rig_run(rig, 2);
    const network_traffic before = network_traffic_of(sw_client_socket(client));
    const uint64_t start_tick = sw_sim_tick(rig->sim);
    for (int i = 0; i < 30; i++) {
        rig_remove(rig, harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0));
    }
    const network_traffic after = network_traffic_of(sw_client_socket(client));
    const uint64_t bytes = after.bytes_to + after.bytes_from - before.bytes_to - before.bytes_from;
    const uint64_t bits_a_second = 8 * bytes * 60 / (sw_sim_tick(rig->sim) - start_tick);
    ck_assert_uint_le(bits_a_second, 1200); /* a ping of 36 bytes and its answer of 38, each way */
    ck_assert_uint_eq(connection_of(client).bytes_sent, after.bytes_from);
    rig_destroy(rig);
}
