#include "tests/net/wire.h"

#include <stdlib.h>

#include "tests/net/harbor.h"

typedef struct wire_packet {
    uint64_t due_ns, peer;
    bool to_server;
    size_t size;
    uint8_t *bytes;
} wire_packet;

static double uniform(test_wire *wire)
{
    wire->random = wire->random * 6364136223846793005ULL + 1442695040888963407ULL;
    return (double)(wire->random >> 11) / 0x1p53;
}

static void carry(test_wire *wire, wire_packet packet, const void *bytes, bool reliable)
{
    REQUIRE(packet.size <= (wire->max_packet ? wire->max_packet : SW_MAX_PACKET), "too large");
    const bool lost = uniform(wire) < wire->loss;
    if (lost && !reliable) {
        return;
    }
    const double trips = 0.45 + 0.1 * uniform(wire) + lost;
    packet.due_ns = wire->now_ns + (uint64_t)(trips * wire->round_trip_ms * 1e6);
    uint64_t *last = &wire->ends[packet.peer].last_reliable_ns[packet.to_server];
    if (reliable) {
        *last = packet.due_ns = packet.due_ns > *last ? packet.due_ns : *last;
    }
    packet.bytes = malloc(packet.size);
    REQUIRE(packet.bytes && SW_LIST_PUSH(wire->packets, packet), "out of memory");
    memcpy(packet.bytes, bytes, packet.size);
}

static bool to_client(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable)
{
    test_wire *wire = user;
    if (!wire->ends[peer].full) {
        carry(wire, (wire_packet){.peer = peer, .size = size}, bytes, reliable);
    }
    return !wire->ends[peer].full;
}

static bool to_server(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable)
{
    const wire_end *end = user;
    REQUIRE(peer == 0, "a client's server is peer 0");
    const wire_packet packet = {
        .peer = (uint64_t)(end - end->wire->ends), .to_server = true, .size = size};
    carry(end->wire, packet, bytes, reliable);
    return true;
}

static void note_disconnect(void *user, uint64_t peer, sw_status reason)
{
    ((test_wire *)user)->ends[peer].disconnects = reason;
}

static sw_transport_def transport_of(const test_wire *wire, void *user)
{
    sw_transport_def def = sw_transport_def_default();
    def.max_packet = wire->max_packet ? wire->max_packet : def.max_packet;
    def.user = user;
    return def;
}

void wire_serve(test_wire *wire, sw_server_def def)
{
    sw_transport_def transport = transport_of(wire, wire);
    transport.send = to_client;
    transport.disconnect = note_disconnect;
    def.transport = &transport;
    if (!def.loaded_world && !def.resume) {
        def.loaded_world = harbor_world("");
    }
    ASSERT_OK(sw_server_create(&def, &wire->server, &error));
}

sw_client *wire_connect(test_wire *wire, uint64_t peer, sw_role role, sw_player_id player,
                        const char *token)
{
    wire_end *end = &wire->ends[peer];
    end->wire = wire;
    ASSERT_OK(sw_server_connected(wire->server, peer, role, player, &error));
    sw_transport_def transport = transport_of(wire, end);
    transport.send = to_server;
    sw_client_def def = sw_client_def_default();
    def.transport = &transport;
    def.token = token;
    def.player = 99;
    ASSERT_OK(sw_client_create(&def, &end->client, &error));
    return end->client;
}

static void deliver(test_wire *wire)
{
    size_t kept = 0;
    SW_LIST_EACH (const wire_packet, packet, wire->packets) {
        if (packet->due_ns > wire->now_ns) {
            wire->packets.at[kept++] = *packet;
            continue;
        }
        if (packet->to_server) {
            sw_server_received(wire->server, packet->peer, packet->bytes, packet->size);
        } else {
            sw_client_received(wire->ends[packet->peer].client, packet->bytes, packet->size);
        }
        free(packet->bytes);
    }
    wire->packets.count = kept;
}

void wire_run(test_wire *wire, double seconds)
{
    for (long i = 0; i < lround(seconds * 1e9 / WIRE_FRAME_NS); i++) {
        wire->now_ns += WIRE_FRAME_NS;
        deliver(wire);
        if (wire->server) {
            ASSERT_OK(sw_server_update(wire->server, wire->now_ns, &error));
        }
        SW_EACH (const wire_end, end, wire->ends, WIRE_PEERS) {
            if (end->client && !end->frozen) {
                sw_client_update(end->client, wire->now_ns, NULL);
            }
        }
    }
}

sw_reply wire_wait(test_wire *wire, sw_client *client)
{
    sw_reply reply;
    for (int frames = 0; !sw_client_next_reply(client, &reply); frames++) {
        REQUIRE(frames < 3000, "no reply came");
        wire_run(wire, 0.01);
    }
    return reply;
}

void wire_finish(test_wire *wire)
{
    for (size_t i = 0; i < WIRE_PEERS; i++) {
        sw_client_destroy(wire->ends[i].client);
    }
    ASSERT_OK(sw_server_destroy(wire->server, &error));
    SW_LIST_EACH (const wire_packet, packet, wire->packets) {
        free(packet->bytes);
    }
    free(wire->packets.at);
}
