#include "net/link.h"

#include <enet/utility.h>

#define PING_MS 1000
#define HALF_OPEN_NS 3000000000ULL
#define HANDSHAKE_NS 5000000000ULL
#define LINGER_NS 2000000000ULL

/* ENet doubles its wait after each loss, without end, so after an outage it would stay silent for
 * as long again. */
#define LONGEST_WAIT_MS 1000U

/* What a queued packet is charged beyond its bytes: ENet walks its queue at every service. */
#define PACKET_CHARGE 256

static void release(ENetPacket *packet)
{
    size_t *queued = packet->userData;
    *queued -= packet->dataLength + PACKET_CHARGE;
}

static size_t reliable_bytes(const sw_link *link)
{
    return link->queued[SW_CHANNEL_CONTROL] + link->queued[SW_CHANNEL_CONTENT];
}

static sw_status enqueue(sw_link *link, sw_net_channel channel, sw_span bytes)
{
    const bool reliable = channel != SW_CHANNEL_SNAPSHOTS;
    if (!reliable && bytes.size > sw_link_room(link)) {
        return SW_LIMIT; /* ENet would make it reliable, and say nothing */
    }
    if (reliable_bytes(link) + bytes.size > SW_MAX_QUEUED_BYTES) {
        return SW_BACKLOG;
    }
    ENetPacket *packet =
        enet_packet_create(NULL, bytes.size + sw_seal_overhead(&link->seal, channel),
                           reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (!packet) {
        return SW_NO_MEMORY;
    }
    sw_seal_close(&link->seal, channel, bytes.bytes, bytes.size, packet->data);
    link->queued[channel] += packet->dataLength + PACKET_CHARGE;
    packet->userData = &link->queued[channel];
    packet->freeCallback = release;
    if (enet_peer_send(link->peer, (enet_uint8)channel, packet) != 0) {
        enet_packet_destroy(packet);
        return SW_LIMIT;
    }
    link->bytes_sent += bytes.size;
    return SW_OK;
}

void sw_link_send(sw_link *link, sw_net_channel channel, sw_span bytes)
{
    if (link->ending || link->peer->state != ENET_PEER_STATE_CONNECTED) {
        return;
    }
    const sw_status status = enqueue(link, channel, bytes);
    if (status != SW_OK) {
        sw_link_end(link, status);
    }
}

size_t sw_link_room(const sw_link *link)
{
    return link->peer->mtu - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment) -
           sw_seal_overhead(&link->seal, SW_CHANNEL_SNAPSHOTS);
}

uint32_t sw_link_round_trip_ms(const sw_link *link)
{
    return ENET_MIN(link->peer->roundTripTime, LONGEST_WAIT_MS);
}

bool sw_link_has_channels(const sw_link *link)
{
    return link->peer->channelCount >= SW_CHANNEL_COUNT;
}

void sw_link_end(sw_link *link, sw_status reason)
{
    if (!link->ending) {
        link->ending = true;
        link->reason = reason;
    }
}

void sw_link_begin(sw_link *link, ENetPeer *peer)
{
    *link = (sw_link){.peer = peer, .address = peer->address, .connect_id = peer->connectID};
    /* ENet's time-outs run on the wall clock, which may jump. */
    enet_peer_timeout(peer, 0, UINT32_MAX, UINT32_MAX);
}

void sw_link_tune(sw_link *link)
{
    ENetPeer *peer = link->peer;
    peer->mtu = ENET_MIN(peer->mtu, SW_MTU);
    /* The throttle drops snapshots whenever latency rises; their own budget does that job. */
    peer->packetThrottleDeceleration = 0;
    enet_peer_ping_interval(peer, PING_MS);
}

static void bound_waits(ENetPeer *peer)
{
    /* A frozen program or a jump of the wall clock gives absurd samples. */
    peer->roundTripTime = ENET_MIN(peer->roundTripTime, LONGEST_WAIT_MS);
    peer->roundTripTimeVariance = ENET_MIN(peer->roundTripTimeVariance, LONGEST_WAIT_MS / 4);
    for (ENetListIterator at = enet_list_begin(&peer->sentReliableCommands);
         at != enet_list_end(&peer->sentReliableCommands); at = enet_list_next(at)) {
        ENetOutgoingCommand *sent = (ENetOutgoingCommand *)at;
        sent->roundTripTimeout = ENET_MIN(sent->roundTripTimeout, LONGEST_WAIT_MS);
    }
    peer->nextTimeout = peer->host->serviceTime;
}

bool sw_link_age(sw_link *link, uint64_t elapsed_ns, uint64_t timeout_ns)
{
    ENetPeer *peer = link->peer;
    bound_waits(peer);
    link->age_ns += elapsed_ns;
    link->silent_ns += elapsed_ns;
    link->deaf_ns =
        peer->lastReceiveTime == link->last_acknowledged ? link->deaf_ns + elapsed_ns : 0;
    link->last_acknowledged = peer->lastReceiveTime;
    if (link->ending) {
        link->ending_ns += elapsed_ns;
        return link->gone || reliable_bytes(link) == 0 || link->ending_ns >= LINGER_NS;
    }
    const uint64_t deadline_ns = link->dialled     ? 2 * timeout_ns
                                 : link->announced ? HANDSHAKE_NS
                                                   : HALF_OPEN_NS;
    if (!link->trusted && link->age_ns >= deadline_ns) {
        sw_link_end(link, SW_HANDSHAKE_ABANDONED);
    } else if (link->silent_ns >= timeout_ns) {
        sw_link_end(link,
                    peer->state == ENET_PEER_STATE_CONNECTING ? SW_UNREACHABLE : SW_TIMED_OUT);
    } else if (link->deaf_ns >= 2 * timeout_ns) { /* it talks, but acknowledges nothing */
        sw_link_end(link, SW_BACKLOG);
    }
    return link->ending;
}
