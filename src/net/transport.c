#include "net/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <string.h>

#include "kernel/error.h"
#include "net/screen.h"

#define UDP_IP_HEADERS 28
#define SOCKET_BUFFER_BYTES (4 << 20)
#define SWEEP_NS 50000000ULL

#define ENET_BATCH 256 /* datagrams that one call of enet_host_service reads at most */
#define DATAGRAMS_PER_SERVICE 512
#define DATAGRAMS_PER_CALL 8 /* what a call costs in itself */

/* Time in which this program was not running, beyond this much, is not the other side's silence. */
#define LONGEST_GAP_NS 250000000ULL

struct sw_transport {
    sw_transport_def def;
    ENetHost *host;
    sw_link *links; /* one for each of the host's peers */
    sw_traffic traffic;
    uint64_t swept_ns;
    bool sweep_now;
};

/* A host has no field for its owner, so every peer's `data` is the transport. */
static sw_transport *owner_of(const ENetHost *host)
{
    return host->peers[0].data;
}

static sw_link *link_of(const sw_transport *transport, const ENetPeer *peer)
{
    return &transport->links[peer - transport->host->peers];
}

static void refuse(const sw_transport *transport, const ENetAddress *from, sw_status status,
                   const char *why)
{
    const sw_transport_hooks *hooks = &transport->def.hooks;
    if (hooks->refused) {
        hooks->refused(hooks->user, from, status, why);
    }
}

/* The peer has been reset. */
static void retire(sw_transport *transport, sw_link *link, sw_status reason)
{
    const sw_transport_hooks *hooks = &transport->def.hooks;
    link->ending = true;
    if (link->announced) {
        hooks->closed(hooks->user, link, reason);
    } else {
        refuse(transport, &link->address, reason, "its connection was left half open");
    }
    sodium_memzero(link, sizeof *link);
}

static void close_link(sw_transport *transport, sw_link *link)
{
    if (link->gone || !link->announced) {
        enet_peer_reset(link->peer);
    } else {
        enet_peer_disconnect_now(link->peer, link->reason);
    }
    retire(transport, link, link->reason);
}

/* ENet takes a peer for a new connection without any event, so such links begin when first seen. */
static sw_link *current_link(sw_transport *transport, ENetPeer *peer)
{
    sw_link *link = link_of(transport, peer);
    if (!link->announced && (!link->peer || link->connect_id != peer->connectID)) {
        sw_link_begin(link, peer);
    }
    return link;
}

/* Whether ENet may see a request to connect. If every peer is taken, the oldest half-open one
 * gives way, so that requests from forged addresses lock nobody out. */
static bool make_room(sw_transport *transport)
{
    ENetHost *host = transport->host;
    host->peerCount = transport->def.link_count;
    size_t handshakes = 0;
    bool room = false;
    sw_link *oldest = NULL;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            room = true;
            continue;
        }
        sw_link *link = current_link(transport, peer);
        handshakes += !link->trusted && peer->address.host == host->receivedAddress.host;
        if (!link->announced && (!oldest || link->age_ns > oldest->age_ns)) {
            oldest = link;
        }
    }
    if (handshakes >= SW_HANDSHAKES_PER_ADDRESS &&
        !sw_address_is_loopback(&host->receivedAddress)) {
        refuse(transport, &host->receivedAddress, SW_RATE_LIMITED,
               "its address has the limit of 32 unfinished handshakes");
        return false;
    }
    if (!room && !oldest) {
        refuse(transport, &host->receivedAddress, SW_SERVER_FULL, "every connection is in use");
        return false;
    }
    if (!room) {
        sw_link_end(oldest, SW_HANDSHAKE_ABANDONED);
        close_link(transport, oldest);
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
    sw_transport *transport = owner_of(host);
    ENetPeer *peer = sw_screen_sender(host);
    sw_link *link = peer ? current_link(transport, peer) : NULL;
    const sw_screening screening = sw_screen(host, peer, link && (link->trusted || link->dialled));
    if (screening.fault) {
        refuse(transport, &host->receivedAddress, SW_MALFORMED, screening.fault);
    } else if (link) {
        link->silent_ns = 0;
    }
    if (link && screening.parts && !link->ending) {
        /* ENet would throw away the packets that came just before. */
        sw_link_end(link,
                    link->announced ? status_from_wire(screening.reason) : SW_HANDSHAKE_ABANDONED);
        link->gone = true;
        transport->sweep_now = true;
    }
    if (screening.connects && !(transport->def.listen && make_room(transport))) {
        return 1;
    }
    host->receivedDataLength = screening.usable;
    return screening.usable == 0;
}

static void deliver(sw_transport *transport, sw_link *link, const ENetEvent *event)
{
    const sw_net_channel channel = (sw_net_channel)event->channelID;
    const bool ordered = channel != SW_CHANNEL_SNAPSHOTS;
    uint8_t *bytes = event->packet->data;
    size_t size = event->packet->dataLength;
    if (link->ending && !link->gone) {
        return;
    }
    if (ordered && !(event->packet->flags & ENET_PACKET_FLAG_RELIABLE)) {
        refuse(transport, &link->address, SW_MALFORMED, "a message was not sent as reliable");
    } else if (sw_seal_open(&link->seal, channel, &bytes, &size)) {
        link->bytes_received += size;
        const sw_transport_hooks *hooks = &transport->def.hooks;
        hooks->received(hooks->user, link, channel, (sw_span){bytes, size});
    } else if (ordered) {
        sw_link_end(link, link->trusted ? SW_MALFORMED : SW_TOKEN_FORGED);
    } else {
        refuse(transport, &link->address, SW_MALFORMED, "a sealed packet was altered or repeated");
    }
}

static void handle(sw_transport *transport, const ENetEvent *event)
{
    sw_link *link = link_of(transport, event->peer);
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        link = current_link(transport, event->peer);
        link->announced = true;
        link->age_ns = 0;
        sw_link_tune(link);
        transport->def.hooks.opened(transport->def.hooks.user, link);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        deliver(transport, link, event);
        enet_packet_destroy(event->packet);
    } else if (link->announced) {
        link->gone = !link->ending;
        retire(transport, link, link->ending ? link->reason : status_from_wire(event->data));
    }
}

/* One pass of sending and reading. False once the socket is known to be empty. */
static bool pump(sw_transport *transport, size_t *effort)
{
    ENetHost *host = transport->host;
    const uint32_t before = host->totalReceivedPackets;
    /* Otherwise each arrival and departure sends every other peer a message. */
    host->recalculateBandwidthLimits = 0;
    ENetEvent event;
    errno = 0;
    const int result = enet_host_service(host, &event, 0);
    if (result < 0 && errno == 0) {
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

static void sweep(sw_transport *transport, uint64_t now_ns)
{
    ENetHost *host = transport->host;
    const uint64_t gap = now_ns > transport->swept_ns ? now_ns - transport->swept_ns : 0;
    transport->swept_ns = now_ns;
    transport->sweep_now = false;
    size_t used = 1;
    for (size_t i = 0; i < host->peerCount; i++) {
        ENetPeer *peer = &host->peers[i];
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            continue;
        }
        used = i + 1;
        sw_link *link = current_link(transport, peer);
        if (peer->state == ENET_PEER_STATE_CONNECTED) {
            sw_link_tune(link);
        }
        if (sw_link_age(link, gap < LONGEST_GAP_NS ? gap : LONGEST_GAP_NS,
                        transport->def.timeout_ns)) {
            close_link(transport, link);
        }
    }
    /* ENet walks every peer several times in each call, used or not. */
    host->peerCount = used;
}

void sw_transport_service(sw_transport *transport, uint64_t now_ns)
{
    size_t effort = 0;
    while (pump(transport, &effort) && effort < DATAGRAMS_PER_SERVICE) {
    }
    if (transport->sweep_now || now_ns - transport->swept_ns >= SWEEP_NS) {
        sweep(transport, now_ns);
    }
}

void sw_transport_flush(sw_transport *transport)
{
    ENetHost *host = transport->host;
    enet_host_flush(host);
    /* ENet's own counters have 32 bits. */
    sw_traffic *traffic = &transport->traffic;
    traffic->datagrams_sent += host->totalSentPackets;
    traffic->datagrams_received += host->totalReceivedPackets;
    traffic->bytes_sent += host->totalSentData + (uint64_t)host->totalSentPackets * UDP_IP_HEADERS;
    traffic->bytes_received +=
        host->totalReceivedData + (uint64_t)host->totalReceivedPackets * UDP_IP_HEADERS;
    host->totalSentData = host->totalSentPackets = 0;
    host->totalReceivedData = host->totalReceivedPackets = 0;
}

static void configure(sw_transport *transport)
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
    fcntl(host->socket, F_SETFD, FD_CLOEXEC);
}

static sw_status fail_socket(const ENetAddress *listen, int cause, sw_error *error)
{
    if (!listen) {
        return sw_fail(error, SW_IO, "cannot open a UDP socket: %s", strerror(cause));
    }
    return sw_fail(error, SW_IO, "cannot listen on %s: %s", sw_address_format(listen).text,
                   strerror(cause));
}

sw_status sw_transport_create(const sw_transport_def *def, sw_transport **transport,
                              sw_error *error)
{
    SW_TRY(sw_sodium_start(error));
    sw_transport *made = calloc(1, sizeof *made);
    sw_link *links = calloc(def->link_count, sizeof *links);
    ENetHost *host = NULL;
    if (made && links && enet_initialize() == 0) {
        host = enet_host_create(def->listen, def->link_count, SW_CHANNEL_COUNT, 0, 0);
    }
    if (!host) {
        const int cause = errno;
        free(made);
        free(links);
        return fail_socket(def->listen, cause, error);
    }
    *made = (sw_transport){.def = *def, .host = host, .links = links};
    made->def.listen = def->listen ? &host->address : NULL;
    configure(made);
    *transport = made;
    return SW_OK;
}

void sw_transport_destroy(sw_transport *transport, sw_status reason)
{
    if (!transport) {
        return;
    }
    ENetHost *host = transport->host;
    enet_host_flush(host);
    host->peerCount = transport->def.link_count;
    for (size_t i = 0; i < host->peerCount; i++) {
        enet_peer_disconnect_now(&host->peers[i], reason);
    }
    enet_host_destroy(host);
    enet_deinitialize();
    sodium_memzero(transport->links, transport->def.link_count * sizeof *transport->links);
    free(transport->links);
    free(transport);
}

int sw_transport_socket(const sw_transport *transport)
{
    return transport->host->socket;
}

ENetAddress sw_transport_address(const sw_transport *transport)
{
    return transport->host->address;
}

sw_link *sw_transport_connect(sw_transport *transport, const ENetAddress *address)
{
    transport->host->peerCount = transport->def.link_count;
    ENetPeer *peer = enet_host_connect(transport->host, address, SW_CHANNEL_COUNT, 0);
    if (!peer) {
        return NULL;
    }
    sw_link *link = link_of(transport, peer);
    sw_link_begin(link, peer);
    link->dialled = link->announced = true;
    return link;
}

sw_traffic sw_transport_traffic(const sw_transport *transport)
{
    return transport->traffic;
}
