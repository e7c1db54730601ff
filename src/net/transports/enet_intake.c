#include "net/transports/enet_intake.h"

#include <enet/utility.h>

#define NS_A_BYTE 20 /* 50 MB a second */
#define BURST_BYTES 840000

/* A packet may wait if it is larger than a datagram. A peer that is so far behind has its packets
 * handed over at once, for the server's limit on its rate to deal with. */
#define MOST_HELD_BYTES SW_MAX_MESSAGE_BYTES
#define PACKET_CHARGE 256

static void hand_over(sw_enet_transport *transport, const sw_enet_peer *peer,
                      sw_net_channel channel, ENetPacket *packet)
{
    const sw_transport_events *events = &transport->base.events;
    transport->intake_credit -= packet->dataLength > SW_MTU ? (int64_t)packet->dataLength : 0;
    events->received(events->user, (sw_peer_id)(peer - transport->peers), channel, packet->data,
                     packet->dataLength);
    enet_packet_destroy(packet);
}

/* The packets are linked by their `userData`. */
static ENetPacket *take_oldest(sw_enet_peer *peer)
{
    ENetPacket *packet = peer->oldest_held;
    peer->oldest_held = packet->userData;
    peer->held_bytes -= packet->dataLength + PACKET_CHARGE;
    return packet;
}

static bool may_go(const sw_enet_transport *transport, const ENetPacket *packet)
{
    return packet->dataLength <= SW_MTU || transport->intake_credit > 0;
}

void sw_enet_intake_add(sw_enet_transport *transport, sw_enet_peer *peer, sw_net_channel channel,
                        ENetPacket *packet)
{
    if (channel != SW_CHANNEL_CONTROL || !transport->listens ||
        (!peer->oldest_held && may_go(transport, packet))) {
        hand_over(transport, peer, channel, packet);
        return;
    }
    packet->userData = NULL;
    if (peer->oldest_held) {
        peer->newest_held->userData = packet;
    } else {
        peer->oldest_held = packet;
    }
    peer->newest_held = packet;
    peer->held_bytes += packet->dataLength + PACKET_CHARGE;
    transport->any_held = true;
    while (peer->oldest_held && peer->held_bytes > MOST_HELD_BYTES) {
        hand_over(transport, peer, SW_CHANNEL_CONTROL, take_oldest(peer));
    }
}

/* One large packet, and the small ones after it. */
static void take_turn(sw_enet_transport *transport, sw_enet_peer *peer)
{
    do {
        hand_over(transport, peer, SW_CHANNEL_CONTROL, take_oldest(peer));
    } while (peer->oldest_held && peer->oldest_held->dataLength <= SW_MTU);
}

void sw_enet_intake_service(sw_enet_transport *transport, uint64_t now_ns)
{
    const uint64_t elapsed = now_ns > transport->intake_ns ? now_ns - transport->intake_ns : 0;
    const int64_t earned = (int64_t)ENET_MIN(elapsed / NS_A_BYTE, BURST_BYTES);
    const int64_t debt_bound = -(int64_t)SW_MAX_MESSAGE_BYTES;
    transport->intake_ns = now_ns;
    transport->intake_credit =
        ENET_MIN(ENET_MAX(transport->intake_credit, debt_bound) + earned, BURST_BYTES);
    const size_t count = transport->base.peer_count;
    for (size_t passed = 0; transport->any_held && transport->intake_credit > 0;) {
        sw_enet_peer *peer = &transport->peers[transport->next_turn++ % count];
        passed = peer->oldest_held ? 0 : passed + 1;
        if (peer->oldest_held) {
            take_turn(transport, peer);
        }
        transport->any_held = passed < count;
    }
}

void sw_enet_intake_drain(sw_enet_transport *transport, sw_enet_peer *peer)
{
    while (peer->oldest_held) {
        hand_over(transport, peer, SW_CHANNEL_CONTROL, take_oldest(peer));
    }
}

void sw_enet_intake_discard(sw_enet_peer *peer)
{
    while (peer->oldest_held) {
        enet_packet_destroy(take_oldest(peer));
    }
}
