#include "net/transports/enet_peer.h"

#include <enet/utility.h>
#include <string.h>

#include "kernel/assert.h"

#define PING_MS 1000
#define HALF_OPEN_NS 3000000000ULL
#define HALF_OPEN_WAIT_MS 500U /* a client cannot tell that its half of the opening was lost */

/* ENet doubles its wait after each loss, without end, so after an outage it would stay silent for
 * as long again. */
#define LONGEST_WAIT_MS 1000U

/* A hurried packet goes again after this long, and then after twice as long, and so on. */
#define HURRIED_WAIT_MS 25U
#define MOST_HURRIED_BYTES 16384U

/* What a queued packet is charged beyond its bytes: ENet walks its queue at every service. */
#define PACKET_CHARGE 256

static void release(ENetPacket *packet)
{
    size_t *queued = packet->userData;
    SW_ASSERT(*queued >= packet->dataLength + PACKET_CHARGE);
    *queued -= packet->dataLength + PACKET_CHARGE;
}

/* A snapshot is too large for malloc's quick lists, and each that it had to find room for would
 * slow the many small blocks that ENet asks for. So their memory is kept. */
#define LEAST_BUFFERED_BYTES 512

struct sw_enet_buffer {
    sw_enet_buffer *next;
    sw_enet_transport *owner;
    uint8_t bytes[SW_MTU];
};

static void release_buffer(ENetPacket *packet)
{
    sw_enet_buffer *buffer = (void *)(packet->data - offsetof(sw_enet_buffer, bytes));
    release(packet);
    buffer->next = buffer->owner->spare_buffers;
    buffer->owner->spare_buffers = buffer;
}

static ENetPacket *create_packet(sw_enet_transport *transport, const uint8_t *bytes, size_t size,
                                 bool reliable)
{
    const uint32_t flags = reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED;
    const bool buffered = !reliable && size >= LEAST_BUFFERED_BYTES;
    if (buffered && !transport->spare_buffers) {
        transport->spare_buffers = enet_malloc(sizeof(sw_enet_buffer));
        if (!transport->spare_buffers) {
            return NULL;
        }
        *transport->spare_buffers = (sw_enet_buffer){.owner = transport};
    }
    sw_enet_buffer *buffer = transport->spare_buffers;
    ENetPacket *packet = buffered ? enet_packet_create(memcpy(buffer->bytes, bytes, size), size,
                                                       flags | ENET_PACKET_FLAG_NO_ALLOCATE)
                                  : enet_packet_create(bytes, size, flags);
    if (packet) {
        transport->spare_buffers = buffered ? buffer->next : buffer;
        packet->freeCallback = buffered ? release_buffer : release;
    }
    return packet;
}

void sw_enet_free_buffers(sw_enet_transport *transport)
{
    while (transport->spare_buffers) {
        sw_enet_buffer *buffer = transport->spare_buffers;
        transport->spare_buffers = buffer->next;
        enet_free(buffer);
    }
}

sw_status sw_enet_send(sw_transport *base, sw_peer_id id, sw_net_channel channel,
                       const uint8_t *bytes, size_t size)
{
    sw_enet_peer *peer = &((sw_enet_transport *)base)->peers[id];
    if (peer->ending || peer->enet->state != ENET_PEER_STATE_CONNECTED) {
        return SW_OK;
    }
    const bool reliable = channel != SW_CHANNEL_SNAPSHOTS;
    /* ENet would make a larger one reliable, and say nothing. */
    SW_ASSERT(reliable || size <= sw_enet_state(base, id).max_unreliable);
    ENetPacket *packet = create_packet((sw_enet_transport *)base, bytes, size, reliable);
    if (!packet) {
        return SW_NO_MEMORY;
    }
    peer->queued[channel] += size + PACKET_CHARGE;
    packet->userData = &peer->queued[channel];
    if (enet_peer_send(peer->enet, (enet_uint8)channel, packet) != 0) {
        enet_packet_destroy(packet);
        return SW_LIMIT;
    }
    return SW_OK;
}

sw_peer_state sw_enet_state(const sw_transport *base, sw_peer_id id)
{
    const sw_enet_peer *peer = &((const sw_enet_transport *)base)->peers[id];
    const ENetPeer *enet = peer->enet;
    sw_peer_state state = {.address = peer->address,
                           .local = sw_address_is_loopback(&peer->address),
                           .has_all_channels = enet->channelCount >= SW_CHANNEL_COUNT,
                           .round_trip_ms = ENET_MIN(enet->roundTripTime, LONGEST_WAIT_MS),
                           .max_unreliable = enet->mtu - sizeof(ENetProtocolHeader) -
                                             sizeof(ENetProtocolSendFragment)};
    memcpy(state.queued, peer->queued, sizeof state.queued);
    return state;
}

void sw_enet_peer_end(sw_enet_peer *peer, sw_status reason, uint64_t linger_ns)
{
    if (!peer->ending) {
        peer->ending = true;
        peer->reason = reason;
        peer->linger_ns = linger_ns;
    }
}

void sw_enet_disconnect(sw_transport *base, sw_peer_id id, sw_status reason, uint64_t linger_ns)
{
    sw_enet_peer_end(&((sw_enet_transport *)base)->peers[id], reason, linger_ns);
}

void sw_enet_trust(sw_transport *base, sw_peer_id id)
{
    ((sw_enet_transport *)base)->peers[id].trusted = true;
}

void sw_enet_peer_begin(sw_enet_peer *peer, ENetPeer *enet)
{
    *peer = (sw_enet_peer){.enet = enet,
                           .address = sw_address_from_enet(enet->address),
                           .connect_id = enet->connectID};
    /* ENet's time-outs run on the wall clock, which may jump. */
    enet_peer_timeout(enet, 0, UINT32_MAX, UINT32_MAX);
}

void sw_enet_peer_tune(sw_enet_peer *peer)
{
    peer->enet->mtu = ENET_MIN(peer->enet->mtu, SW_MTU);
    /* The throttle drops snapshots whenever latency rises; their own budget does that job. */
    peer->enet->packetThrottleDeceleration = 0;
    enet_peer_ping_interval(peer->enet, PING_MS);
}

static void shorten_waits(ENetPeer *peer, uint32_t most_ms)
{
    for (ENetListIterator at = enet_list_begin(&peer->sentReliableCommands);
         at != enet_list_end(&peer->sentReliableCommands); at = enet_list_next(at)) {
        ENetOutgoingCommand *sent = (ENetOutgoingCommand *)at;
        sent->roundTripTimeout = ENET_MIN(sent->roundTripTimeout, most_ms);
    }
    peer->nextTimeout = peer->host->serviceTime;
}

void sw_enet_hurry(sw_transport *base, sw_peer_id id)
{
    sw_enet_peer *peer = &((sw_enet_transport *)base)->peers[id];
    if (peer->queued[SW_CHANNEL_CONTROL] <= MOST_HURRIED_BYTES) {
        shorten_waits(peer->enet, HURRIED_WAIT_MS);
    }
}

static void bound_waits(ENetPeer *peer)
{
    /* A frozen program or a jump of the wall clock gives absurd samples. */
    peer->roundTripTime = ENET_MIN(peer->roundTripTime, LONGEST_WAIT_MS);
    peer->roundTripTimeVariance = ENET_MIN(peer->roundTripTimeVariance, LONGEST_WAIT_MS / 4);
    shorten_waits(peer, LONGEST_WAIT_MS);
}

bool sw_enet_peer_age(sw_enet_peer *peer, uint64_t elapsed_ns, uint64_t timeout_ns)
{
    ENetPeer *enet = peer->enet;
    bound_waits(enet);
    if (!peer->announced) {
        shorten_waits(enet, HALF_OPEN_WAIT_MS);
    }
    peer->age_ns += elapsed_ns;
    peer->silent_ns += elapsed_ns;
    peer->unacknowledged_ns =
        enet->lastReceiveTime == peer->last_acknowledged ? peer->unacknowledged_ns + elapsed_ns : 0;
    peer->last_acknowledged = enet->lastReceiveTime;
    if (peer->ending) {
        peer->linger_ns -= ENET_MIN(elapsed_ns, peer->linger_ns);
        return peer->linger_ns == 0 ||
               peer->queued[SW_CHANNEL_CONTROL] + peer->queued[SW_CHANNEL_CONTENT] == 0;
    }
    if (!peer->announced && peer->age_ns >= HALF_OPEN_NS) {
        sw_enet_peer_end(peer, SW_HANDSHAKE_ABANDONED, 0);
    } else if (peer->silent_ns >= timeout_ns) {
        sw_enet_peer_end(
            peer, enet->state == ENET_PEER_STATE_CONNECTING ? SW_UNREACHABLE : SW_TIMED_OUT, 0);
    } else if (peer->unacknowledged_ns >= 2 * timeout_ns) { /* though it is not silent */
        sw_enet_peer_end(peer, SW_BACKLOG, 0);
    }
    return peer->ending;
}
