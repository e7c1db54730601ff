#include "tests/net/raw.h"

#include <arpa/inet.h>

#include "kernel/error.h"
#include "net/address.h"
#include "net/query_codec.h"
#include "tests/support/test.h"

raw_client raw_dial(uint32_t mtu)
{
    raw_client raw = {.host = enet_host_create(NULL, 1, 3, 0, 0)};
    REQUIRE(raw.host, "no host");
    raw.host->peers[0].mtu = mtu;
    sw_address address;
    ASSERT_OK(sw_address_resolve(RIG_ADDRESS, &address, &error));
    raw.peer = enet_host_connect(raw.host, &(ENetAddress){htonl(address.ip), address.port}, 3, 0);
    enet_host_flush(raw.host);
    return raw;
}

raw_client raw_connect(test_rig *rig)
{
    raw_client raw = raw_dial(ENET_HOST_DEFAULT_MTU);
    raw_run(rig, &raw, 0.5);
    ck_assert(raw.connected);
    return raw;
}

raw_client raw_join(test_rig *rig, sw_role role)
{
    raw_client raw = raw_connect(rig);
    const sw_pb_Hello hello = {.protocol = 1, .has_role = true, .role = (sw_pb_Role)role};
    raw_say(&raw, 0, sw_pb_ClientMessage_hello_tag, sw_pb_Hello_fields, &hello);
    raw_run(rig, &raw, 0.5);
    ck_assert_uint_eq(raw.messages[sw_pb_ServerMessage_welcome_tag], 1);
    return raw;
}

void raw_send(raw_client *raw, const void *bytes, size_t size)
{
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE);
    if (enet_peer_send(raw->peer, 0, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

void raw_say(raw_client *raw, uint64_t id, uint32_t tag, const pb_msgdesc_t *fields,
             const void *body)
{
    sw_writer writer = {0};
    ASSERT_OK(sw_message_write(&writer, id, tag, fields, body, &error));
    raw_send(raw, writer.bytes, writer.size);
    free(writer.bytes);
}

void raw_ask(raw_client *raw, uint64_t id, const sw_query *query)
{
    sw_writer writer = {0};
    ASSERT_OK(sw_query_write(&writer, id, query, 0, &error));
    raw_send(raw, writer.bytes, writer.size);
    free(writer.bytes);
}

static void note_message(raw_client *raw, const ENetPacket *packet)
{
    sw_message message;
    if (sw_message_open((sw_span){packet->data, packet->dataLength}, &message, NULL) != SW_OK) {
        return;
    }
    raw->messages[message.tag % SW_COUNT(raw->messages)]++;
    if (message.tag == sw_pb_ServerMessage_triangles_tag && raw->triangles) {
        const sw_span data = sw_message_field(message.body, sw_pb_Triangles_data_tag);
        sw_write_bytes(raw->triangles, data.bytes, data.size);
    }
    sw_pb_Refusal refusal = sw_pb_Refusal_init_zero;
    if (message.tag == sw_pb_ServerMessage_refusal_tag &&
        sw_message_decode(message.body, sw_pb_Refusal_fields, &refusal, NULL) == SW_OK) {
        raw->refusals[refusal.status % SW_STATUS_LIMIT]++;
        raw->last_refusal = refusal;
    }
}

void raw_service(raw_client *raw)
{
    ENetEvent event;
    while (enet_host_service(raw->host, &event, 0) > 0) {
        raw->connected |= event.type == ENET_EVENT_TYPE_CONNECT;
        if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            raw->disconnected = true;
            raw->reason = (sw_status)event.data;
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            note_message(raw, event.packet);
            enet_packet_destroy(event.packet);
        }
    }
}

void raw_run(test_rig *rig, raw_client *raw, double seconds)
{
    for (int i = 0; i < (int)(seconds * 60); i++) {
        raw_service(raw);
        rig_tick(rig);
    }
    raw_service(raw);
}

void raw_close(raw_client *raw)
{
    enet_host_destroy(raw->host);
}
