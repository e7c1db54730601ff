#include "net/transports/enet.h"

#include <sodium.h>

#include "kernel/error.h"
#include "net/seal.h"
#include "net/sockets.h"
#include "net/transports/enet_filter.h"
#include "net/transports/enet_intake.h"

#define UDP_IP_HEADERS 28
#define SOCKET_BUFFER_BYTES (4 << 20)
#define SWEEP_NS 50000000ULL

#define ENET_BATCH 256            /* datagrams that one call of enet_host_service reads at most */
#define DATAGRAMS_PER_SERVICE 512 /* and one more for each peer */
#define DATAGRAMS_PER_CALL 8      /* what a call costs in itself */

static sw_peer_id id_of(const sw_enet_transport *transport, const ENetPeer *enet)
{
    return (sw_peer_id)(enet - transport->host->peers);
}

static void refuse(const sw_enet_transport *transport, const sw_address *from, sw_status status,
                   const char *why)
{
    transport->base.events.refused(transport->base.events.user, from, status, why);
}

/* Call once ENet has reset the connection. */
static void retire(sw_enet_transport *transport, sw_enet_peer *peer)
{
    const sw_transport_events *events = &transport->base.events;
    if (peer->announced) {
        sw_enet_intake_drain(transport, peer);
        events->disconnected(events->user, id_of(transport, peer->enet), peer->reason, peer->gone);
    } else {
        refuse(transport, &peer->address, peer->reason, "its connection was left half open");
    }
    *peer = (sw_enet_peer){0};
}

static void close_peer(sw_enet_transport *transport, sw_enet_peer *peer)
{
    if (peer->gone || !peer->announced) {
        enet_peer_reset(peer->enet);
    } else {
        enet_peer_disconnect_now(peer->enet, peer->reason);
    }
    retire(transport, peer);
}

/* ENet takes a peer for a new connection without any event, so such peers begin when first seen. */
static sw_enet_peer *current_peer(sw_enet_transport *transport, ENetPeer *enet)
{
    sw_enet_peer *peer = &transport->peers[id_of(transport, enet)];
    if (!peer->announced && (!peer->enet || peer->connect_id != enet->connectID)) {
        sw_enet_peer_begin(peer, enet);
    }
    return peer;
}

/* Whether ENet may see a request to connect. If every peer is taken, the oldest half-open one
 * gives way, so that requests from forged addresses lock nobody out. */
static bool make_room(sw_enet_transport *transport, sw_address from)
{
    ENetHost *host = transport->host;
    host->peerCount = transport->base.peer_count;
    size_t handshakes = 0;
    bool room = false;
    sw_enet_peer *oldest = NULL;
    for (ENetPeer *enet = host->peers; enet < host->peers + host->peerCount; enet++) {
        if (enet->state == ENET_PEER_STATE_DISCONNECTED) {
            room = true;
            continue;
        }
        sw_enet_peer *peer = current_peer(transport, enet);
        handshakes += !peer->trusted && peer->address.ip == from.ip;
        if (!peer->announced && (!oldest || peer->age_ns > oldest->age_ns)) {
            oldest = peer;
        }
    }
    if (handshakes >= SW_HANDSHAKES_PER_ADDRESS && !sw_address_is_loopback(&from)) {
        refuse(transport, &from, SW_RATE_LIMITED,
               "its address has the limit of 32 unfinished handshakes");
        return false;
    }
    if (!room && !oldest) {
        refuse(transport, &from, SW_SERVER_FULL, "every connection is in use");
        return false;
    }
    if (!room) {
        sw_enet_peer_end(oldest, SW_HANDSHAKE_ABANDONED, 0);
        close_peer(transport, oldest);
    }
    return true;
}

static sw_status status_from_wire(uint32_t number)
{
    return number <= UINT8_MAX ? (sw_status)number : SW_MALFORMED;
}

/* Returns 1 to keep the datagram from ENet. */
static int intercept(ENetHost *host, ENetEvent *event)
{
    (void)event;
    sw_enet_transport *transport = host->peers[0].data; /* a host has no field for its owner */
    const sw_address from = sw_address_from_enet(host->receivedAddress);
    ENetPeer *enet = sw_enet_sender(host);
    sw_enet_peer *peer = enet ? current_peer(transport, enet) : NULL;
    const sw_enet_verdict verdict =
        sw_enet_filter(host, enet, peer && (peer->trusted || peer->dialled));
    if (verdict.fault) {
        refuse(transport, &from, SW_MALFORMED, verdict.fault);
    } else if (peer) {
        peer->silent_ns = 0;
    }
    if (peer && verdict.disconnects && !peer->ending) {
        /* ENet would throw away the packets that came just before. */
        sw_enet_peer_end(
            peer, peer->announced ? status_from_wire(verdict.reason) : SW_HANDSHAKE_ABANDONED, 0);
        peer->gone = true;
        transport->sweep_now = true;
    }
    if (verdict.connects && !(transport->listens && make_room(transport, from))) {
        return 1;
    }
    host->receivedDataLength = verdict.usable;
    return verdict.usable == 0;
}

static void handle(sw_enet_transport *transport, const ENetEvent *event)
{
    const sw_transport_events *events = &transport->base.events;
    const sw_peer_id id = id_of(transport, event->peer);
    sw_enet_peer *peer = &transport->peers[id];
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        current_peer(transport, event->peer)->announced = true;
        sw_enet_peer_tune(peer);
        events->connected(events->user, id);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        ENetPacket *packet = event->packet;
        const sw_net_channel channel = (sw_net_channel)event->channelID;
        if (channel == SW_CHANNEL_SNAPSHOTS || packet->flags & ENET_PACKET_FLAG_RELIABLE) {
            sw_enet_intake_add(transport, peer, channel, packet);
            return;
        }
        if (!peer->ending || peer->gone) {
            refuse(transport, &peer->address, SW_MALFORMED, "a message was not sent as reliable");
        }
        enet_packet_destroy(packet);
    } else if (peer->announced) {
        peer->gone = !peer->ending;
        sw_enet_peer_end(peer, status_from_wire(event->data), 0);
        retire(transport, peer);
    }
}

/* One pass of sending and reading. False once the socket is known to be empty. */
static bool pump(sw_enet_transport *transport, size_t *effort)
{
    ENetHost *host = transport->host;
    const uint32_t before = host->totalReceivedPackets;
    /* Otherwise each arrival and departure sends every other peer a message. */
    host->recalculateBandwidthLimits = 0;
    ENetEvent event;
    sw_socket_clear_error();
    const int result = enet_host_service(host, &event, 0);
    if (result < 0 && sw_socket_last_error().code == 0) {
        refuse(transport, NULL, SW_MALFORMED, "a datagram is over the limit of 4,096 bytes");
    }
    const uint32_t taken = host->totalReceivedPackets - before;
    const bool interrupted = result < 0 || (result > 0 && event.type != ENET_EVENT_TYPE_RECEIVE);
    if (result > 0) {
        handle(transport, &event);
    }
    while (enet_host_check_events(host, &event) > 0) {
        handle(transport, &event);
    }
    *effort += taken + DATAGRAMS_PER_CALL;
    return interrupted || taken >= ENET_BATCH;
}

static void sweep(sw_enet_transport *transport, uint64_t now_ns)
{
    ENetHost *host = transport->host;
    const uint64_t gap = now_ns > transport->swept_ns ? now_ns - transport->swept_ns : 0;
    transport->swept_ns = now_ns;
    transport->sweep_now = false;
    size_t used = 1;
    for (size_t i = 0; i < host->peerCount; i++) {
        ENetPeer *enet = &host->peers[i];
        if (enet->state == ENET_PEER_STATE_DISCONNECTED) {
            continue;
        }
        used = i + 1;
        sw_enet_peer *peer = current_peer(transport, enet);
        if (enet->state == ENET_PEER_STATE_CONNECTED) {
            sw_enet_peer_tune(peer);
        }
        if (sw_enet_peer_age(peer, gap < SW_LONGEST_GAP_NS ? gap : SW_LONGEST_GAP_NS,
                             transport->timeout_ns)) {
            close_peer(transport, peer);
        }
    }
    /* ENet walks every peer several times in each call, used or not. */
    host->peerCount = used;
}

static void service(sw_transport *base, uint64_t now_ns)
{
    sw_enet_transport *transport = (sw_enet_transport *)base;
    size_t effort = 0;
    sw_enet_intake_service(transport, now_ns);
    while (pump(transport, &effort) &&
           effort < DATAGRAMS_PER_SERVICE + transport->host->peerCount) {
    }
    if (transport->sweep_now || now_ns - transport->swept_ns >= SWEEP_NS) {
        sweep(transport, now_ns);
    }
}

static void flush(sw_transport *base)
{
    ENetHost *host = ((sw_enet_transport *)base)->host;
    enet_host_flush(host);
    /* ENet's own counters have 32 bits. */
    sw_traffic *traffic = &base->traffic;
    traffic->datagrams_sent += host->totalSentPackets;
    traffic->datagrams_received += host->totalReceivedPackets;
    traffic->bytes_sent += host->totalSentData + (uint64_t)host->totalSentPackets * UDP_IP_HEADERS;
    traffic->bytes_received +=
        host->totalReceivedData + (uint64_t)host->totalReceivedPackets * UDP_IP_HEADERS;
    host->totalSentData = host->totalSentPackets = 0;
    host->totalReceivedData = host->totalReceivedPackets = 0;
}

static bool dial(sw_transport *base, const sw_address *address, sw_peer_id *id)
{
    sw_enet_transport *transport = (sw_enet_transport *)base;
    transport->host->peerCount = base->peer_count;
    const ENetAddress to = {ENET_HOST_TO_NET_32(address->ip), address->port};
    ENetPeer *enet = enet_host_connect(transport->host, &to, SW_CHANNEL_COUNT, 0);
    if (enet) {
        *id = id_of(transport, enet);
        sw_enet_peer_begin(&transport->peers[*id], enet);
        transport->peers[*id].dialled = transport->peers[*id].announced = true;
    }
    return enet != NULL;
}

static void destroy(sw_transport *base, sw_status reason)
{
    ENetHost *host = ((sw_enet_transport *)base)->host;
    enet_host_flush(host);
    host->peerCount = base->peer_count;
    for (size_t i = 0; i < host->peerCount; i++) {
        sw_enet_intake_discard(&((sw_enet_transport *)base)->peers[i]);
        enet_peer_disconnect_now(&host->peers[i], reason);
    }
    enet_host_destroy(host);
    sw_enet_free_buffers((sw_enet_transport *)base);
    enet_deinitialize();
    free(base);
}

static void configure(sw_enet_transport *transport)
{
    ENetHost *host = transport->host;
    host->mtu = SW_MTU;
    host->maximumPacketSize = SW_MAX_MESSAGE_BYTES;
    host->maximumWaitingData = 2 * SW_MAX_MESSAGE_BYTES;
    host->randomSeed = randombytes_random();
    host->intercept = intercept;
    for (size_t i = 0; i < host->peerCount; i++) {
        host->peers[i].data = transport;
        host->peers[i].mtu = SW_MTU;
    }
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_BROADCAST, 0);
    sw_socket_prepare(transport->base.socket);
}

sw_status sw_enet_create(const sw_address *listen, size_t peer_count, uint64_t timeout_ns,
                         sw_transport **transport, sw_error *error)
{
    static const sw_transport_ops ops = {
        dial,    sw_enet_send, sw_enet_state, sw_enet_trust, sw_enet_disconnect,
        service, flush,        destroy,       sw_enet_hurry};
    SW_TRY(sw_sodium_start(error));
    sw_enet_transport *made = calloc(1, sizeof *made + peer_count * sizeof *made->peers);
    ENetHost *host = NULL;
    const bool started = made && enet_initialize() == 0;
    if (started) {
        host = enet_host_create(
            listen ? &(ENetAddress){ENET_HOST_TO_NET_32(listen->ip), listen->port} : NULL,
            peer_count, SW_CHANNEL_COUNT, 0, 0);
    }
    if (!host) {
        const sw_status status = listen ? sw_fail_to_listen(listen, error)
                                        : sw_fail(error, SW_IO, "cannot open a UDP socket: %s",
                                                  sw_socket_last_error().text);
        if (started) {
            enet_deinitialize();
        }
        free(made);
        return status;
    }
    /* Windows keeps a socket in 64 bits, of which only 32 count. */
    made->base = (sw_transport){.ops = &ops,
                                .peer_count = peer_count,
                                .address = sw_address_from_enet(host->address),
                                .socket = (int)host->socket};
    made->host = host;
    made->listens = listen != NULL;
    made->timeout_ns = timeout_ns;
    configure(made);
    *transport = &made->base;
    return SW_OK;
}
