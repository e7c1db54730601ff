#define HASH_NONFATAL_OOM 1
#include <inttypes.h>
#include <sodium.h>

#include "kernel/error.h"
#include "kernel/sized.h"
#include "net/seal.h"
#include "net/transports/custom_peer.h"

#define SMALLEST_PACKET 512
#define PACKETS_PER_SERVICE 512 /* of one peer */

/* An honest peer's reliable packets never fill an inbox. The others get only its first part. */
#define INBOX_BYTES (4 * SW_CUSTOM_WINDOW)
#define UNRELIABLE_INBOX_BYTES (SW_CUSTOM_WINDOW * 3 / 2)

void sw_transport_def_init(sw_transport_def *def, uint32_t size)
{
    const sw_transport_def full = {.size = size, .max_packet = SW_MAX_PACKET};
    sw_sized_give(def, size, &full, sizeof full);
}

sw_custom_peer *sw_custom_find(sw_custom_transport *transport, uint64_t number)
{
    if (!transport->listens) {
        return number < transport->base.peer_count ? &transport->peers[number] : NULL;
    }
    sw_custom_peer *peer;
    HASH_FIND(hh, transport->by_number, &number, sizeof number, peer);
    return peer;
}

sw_status sw_custom_add(sw_transport *base, uint64_t number, sw_role role, sw_player_id player,
                        sw_error *error)
{
    sw_custom_transport *transport = (sw_custom_transport *)base;
    if (sw_custom_find(transport, number)) {
        return sw_fail(error, SW_EXISTS, "peer %" PRIu64 " is connected already", number);
    }
    size_t id = 0;
    while (id < base->peer_count && transport->peers[id].in_use) {
        id++;
    }
    if (id == base->peer_count) {
        return sw_fail(error, SW_SERVER_FULL, "the server has its limit of %zu peers", id);
    }
    sw_custom_peer *peer = &transport->peers[id];
    *peer = (sw_custom_peer){.number = number, .in_use = true, .role = role, .player = player};
    HASH_ADD(hh, transport->by_number, number, sizeof number, peer);
    if (!peer->hh.tbl) {
        peer->in_use = false;
        return sw_fail_memory(error);
    }
    transport->peers_used = id < transport->peers_used ? transport->peers_used : id + 1;
    return SW_OK;
}

void sw_custom_receive(sw_transport *base, uint64_t number, const void *bytes, size_t size)
{
    sw_custom_peer *peer = sw_custom_find((sw_custom_transport *)base, number);
    base->traffic.datagrams_received++;
    base->traffic.bytes_received += size;
    if (!peer || peer->lost || peer->overflowed) {
        return;
    }
    size = size <= SW_MAX_PACKET ? size : 0; /* which is refused in its turn */
    const unsigned kind = size > 0 ? *(const uint8_t *)bytes : SW_PACKET_STATUS;
    const bool reliable = kind != SW_CHANNEL_SNAPSHOTS && kind != SW_PACKET_STATUS;
    if (peer->inbox.size > (reliable ? INBOX_BYTES : UNRELIABLE_INBOX_BYTES)) {
        peer->overflowed = reliable;
        return;
    }
    uint8_t *space = sw_write_space(&peer->inbox, 2 + size);
    peer->overflowed = !space;
    if (space) {
        sw_store_uint(space, size, 2);
        memcpy(space + 2, size > 0 ? bytes : "", size);
    }
}

void sw_custom_lose(sw_transport *base, uint64_t number)
{
    sw_custom_transport *transport = (sw_custom_transport *)base;
    sw_custom_peer *peer = sw_custom_find(transport, number);
    if (peer) {
        peer->lost = true;
        peer->loss = SW_TIMED_OUT;
    }
    if (peer && transport->listens) {
        HASH_DEL(transport->by_number, peer);
    }
}

/* A hook may add to the inbox meanwhile, so each packet is copied out. */
static void read_inbox(sw_custom_transport *transport, sw_custom_peer *peer)
{
    const sw_transport_events *events = &transport->base.events;
    sw_writer *inbox = &peer->inbox;
    size_t at = 0;
    for (size_t i = 0; i < PACKETS_PER_SERVICE && at < inbox->size; i++) {
        uint8_t packet[SW_MAX_PACKET];
        const size_t size = (size_t)sw_load_uint(inbox->bytes + at, 2);
        memcpy(packet, inbox->bytes + at + 2, size);
        at += 2 + size;
        if (size >= SW_CUSTOM_HEADER) {
            sw_custom_take(transport, peer, packet, size);
        } else {
            const sw_address from = sw_custom_address(peer);
            events->refused(events->user, &from, SW_MALFORMED,
                            "a packet is not 3 to 1,200 bytes long");
        }
    }
    if (at > 0) {
        inbox->size -= at;
        memmove(inbox->bytes, inbox->bytes + at, inbox->size);
    }
}

static void serve_peer(sw_custom_transport *transport, sw_peer_id id, uint64_t elapsed_ns)
{
    sw_custom_peer *peer = &transport->peers[id];
    sw_custom_link *link = &peer->link;
    if (link->in_use && !link->announced) {
        link->announced = true;
        transport->base.events.connected(transport->base.events.user, id);
    }
    if (peer->overflowed) {
        free(peer->inbox.bytes);
        peer->inbox = (sw_writer){0};
        peer->overflowed = false;
        if (link->in_use) {
            sw_custom_end(link, SW_RATE_LIMITED, 0);
        }
    }
    read_inbox(transport, peer);
    const bool over = peer->lost && peer->inbox.size == 0;
    if (over && link->in_use) {
        sw_custom_end(link, link->heard ? peer->loss : SW_UNREACHABLE, 0);
        link->gone = true;
    }
    if (link->in_use) {
        sw_custom_age(transport, peer, elapsed_ns);
    }
    if (over) {
        free(peer->inbox.bytes);
        *peer = (sw_custom_peer){.number = id, .in_use = !transport->listens};
    }
}

static void service(sw_transport *base, uint64_t now_ns)
{
    sw_custom_transport *transport = (sw_custom_transport *)base;
    const uint64_t gap = now_ns > transport->now_ns ? now_ns - transport->now_ns : 0;
    transport->now_ns += gap;
    for (sw_peer_id id = 0; id < transport->peers_used; id++) {
        if (transport->peers[id].in_use) {
            serve_peer(transport, id, gap < SW_LONGEST_GAP_NS ? gap : SW_LONGEST_GAP_NS);
        }
    }
}

static bool dial(sw_transport *base, const sw_address *address, sw_peer_id *id)
{
    (void)address;
    sw_custom_transport *transport = (sw_custom_transport *)base;
    sw_custom_peer *peer = transport->peers;
    const sw_custom_peer *end = peer + base->peer_count;
    while (peer < end && peer->link.in_use) {
        peer++;
    }
    if (transport->listens || peer == end) {
        return false;
    }
    peer->lost = false;
    peer->link =
        (sw_custom_link){.in_use = true, .must_open = true, .number = ++transport->last_link};
    *id = (sw_peer_id)peer->number;
    return true;
}

static sw_status send_packet(sw_transport *base, sw_peer_id id, sw_net_channel channel,
                             const uint8_t *bytes, size_t size)
{
    sw_custom_transport *transport = (sw_custom_transport *)base;
    sw_custom_peer *peer = &transport->peers[id];
    if (peer->link.ending) {
        return SW_OK;
    }
    if (channel == SW_CHANNEL_SNAPSHOTS) {
        sw_custom_put(transport, peer, channel, bytes, size);
        return SW_OK;
    }
    if (size > SW_MAX_MESSAGE_BYTES) {
        return SW_LIMIT;
    }
    uint8_t *space = sw_write_space(&peer->link.streams[channel].out, 4 + size);
    if (!space) {
        return SW_NO_MEMORY;
    }
    sw_store_uint(space, size, 4);
    memcpy(space + 4, bytes, size);
    return SW_OK;
}

static sw_peer_state state_of(const sw_transport *base, sw_peer_id id)
{
    const sw_custom_transport *transport = (const sw_custom_transport *)base;
    const sw_custom_peer *peer = &transport->peers[id];
    const sw_custom_link *link = &peer->link;
    return (sw_peer_state){
        .transport = SW_TRANSPORT_CUSTOM,
        .address = sw_custom_address(peer),
        .role = peer->role,
        .player = peer->player,
        .has_all_channels = true,
        .round_trip_ms = (uint32_t)(link->round_trip_ns / 1000000),
        .max_unreliable = transport->def.max_packet - SW_CUSTOM_HEADER,
        .queued = {sw_custom_queued(&link->streams[0]), sw_custom_queued(&link->streams[1])}};
}

static void trust(sw_transport *base, sw_peer_id id)
{
    ((sw_custom_transport *)base)->peers[id].link.trusted = true;
}

static void disconnect(sw_transport *base, sw_peer_id id, sw_status reason, uint64_t linger_ns)
{
    sw_custom_end(&((sw_custom_transport *)base)->peers[id].link, reason, linger_ns);
}

static void flush(sw_transport *base)
{
    sw_custom_transport *transport = (sw_custom_transport *)base;
    for (size_t i = 0; i < transport->peers_used; i++) {
        sw_custom_flush(transport, &transport->peers[i], SW_CUSTOM_WINDOW);
    }
}

static void destroy(sw_transport *base, sw_status reason)
{
    sw_custom_transport *transport = (sw_custom_transport *)base;
    for (size_t i = 0; i < transport->peers_used; i++) {
        sw_custom_peer *peer = &transport->peers[i];
        if (peer->link.in_use) {
            sw_custom_flush(transport, peer, 2 * (size_t)SW_CUSTOM_WINDOW);
            sw_custom_end(&peer->link, reason, 0);
            sw_custom_drop(transport, peer);
        }
    }
    HASH_CLEAR(hh, transport->by_number);
    for (size_t i = 0; i < transport->peers_used; i++) {
        free(transport->peers[i].inbox.bytes);
    }
    free(transport);
}

sw_status sw_custom_create(const sw_transport_def *def, bool listens, size_t peer_count,
                           uint64_t timeout_ns, sw_transport **transport, sw_error *error)
{
    static const sw_transport_ops ops = {dial,    send_packet, state_of, trust, disconnect,
                                         service, flush,       destroy,  NULL};
    sw_transport_def full = sw_transport_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    if (!full.send) {
        return sw_fail(error, SW_INVALID, "transport.send: a transport needs one");
    }
    if (full.max_packet < SMALLEST_PACKET || full.max_packet > SW_MAX_PACKET) {
        return sw_fail(error, SW_INVALID, "transport.max_packet: %u is not from %d to %d",
                       full.max_packet, SMALLEST_PACKET, SW_MAX_PACKET);
    }
    SW_TRY(sw_sodium_start(error));
    sw_custom_transport *made = calloc(1, sizeof *made + peer_count * sizeof *made->peers);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->base = (sw_transport){.ops = &ops, .peer_count = peer_count, .socket = -1};
    made->def = full;
    made->listens = listens;
    made->timeout_ns = timeout_ns;
    made->last_link = (uint16_t)randombytes_random(); /* unlike that of the client before */
    for (; !listens && made->peers_used < peer_count; made->peers_used++) {
        made->peers[made->peers_used] =
            (sw_custom_peer){.number = made->peers_used, .in_use = true};
    }
    *transport = &made->base;
    return SW_OK;
}
