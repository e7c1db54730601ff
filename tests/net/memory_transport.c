#include "tests/net/memory_transport.h"

#include <stdlib.h>
#include <utlist.h>

#include "tests/support/test.h"

typedef struct parcel {
    enum { CONNECT, PACKET, DISCONNECT } kind;
    sw_net_channel channel;
    sw_status reason;
    bool by_peer;
    struct parcel *prev, *next;
    size_t size;
    uint8_t bytes[];
} parcel;

typedef struct memory_end {
    sw_transport base;
    struct memory_end *other; /* NULL once it is destroyed */
    parcel *inbox;
    size_t waiting[SW_CHANNEL_COUNT]; /* bytes in the inbox */
    bool connected, local;
} memory_end;

static void post(memory_end *to, parcel head, const uint8_t *bytes)
{
    if (!to) {
        return;
    }
    parcel *made = malloc(sizeof *made + head.size);
    REQUIRE(made, "out of memory");
    *made = head;
    if (head.size > 0) {
        memcpy(made->bytes, bytes, head.size);
    }
    to->waiting[head.channel] += head.size;
    DL_APPEND(to->inbox, made);
}

static bool dial(sw_transport *base, const sw_address *address, sw_peer_id *peer)
{
    (void)address;
    memory_end *end = (memory_end *)base;
    post(end->other, (parcel){.kind = CONNECT}, NULL);
    post(end, (parcel){.kind = end->other ? CONNECT : DISCONNECT, .reason = SW_UNREACHABLE}, NULL);
    end->connected = true;
    *peer = 0;
    return true;
}

static sw_status send_packet(sw_transport *base, sw_peer_id peer, sw_net_channel channel,
                             const uint8_t *bytes, size_t size)
{
    const memory_end *end = (memory_end *)base;
    REQUIRE(peer == 0 && (channel != SW_CHANNEL_SNAPSHOTS || size <= MEMORY_MAX_UNRELIABLE),
            "%zu bytes for peer %zu", size, peer);
    post(end->other, (parcel){.kind = PACKET, .channel = channel, .size = size}, bytes);
    return SW_OK;
}

static sw_peer_state state(const sw_transport *base, sw_peer_id peer)
{
    (void)peer;
    const memory_end *end = (const memory_end *)base;
    sw_peer_state out = {
        .local = end->local, .has_all_channels = true, .max_unreliable = MEMORY_MAX_UNRELIABLE};
    if (end->other) {
        memcpy(out.queued, end->other->waiting, sizeof out.queued);
    }
    return out;
}

static void trust(sw_transport *base, sw_peer_id peer)
{
    (void)base, (void)peer;
}

static void disconnect(sw_transport *base, sw_peer_id peer, sw_status reason, uint64_t linger_ns)
{
    (void)peer, (void)linger_ns;
    memory_end *end = (memory_end *)base;
    post(end->other, (parcel){.kind = DISCONNECT, .reason = reason, .by_peer = true}, NULL);
    post(end, (parcel){.kind = DISCONNECT, .reason = reason}, NULL);
}

static parcel *take(memory_end *end)
{
    parcel *first = end->inbox;
    if (first) {
        DL_DELETE(end->inbox, first);
        end->waiting[first->channel] -= first->size;
    }
    return first;
}

static void service(sw_transport *base, uint64_t now_ns)
{
    (void)now_ns;
    memory_end *end = (memory_end *)base;
    const sw_transport_events *events = &base->events;
    for (parcel *next; (next = take(end)); free(next)) {
        if (next->kind == CONNECT) {
            end->connected = true;
            events->connected(events->user, 0);
        } else if (end->connected && next->kind == PACKET) {
            events->received(events->user, 0, next->channel, next->bytes, next->size);
        } else if (end->connected) {
            end->connected = false;
            events->disconnected(events->user, 0, next->reason, next->by_peer);
        }
    }
}

static void flush(sw_transport *base)
{
    (void)base;
}

static void destroy(sw_transport *base, sw_status reason)
{
    memory_end *end = (memory_end *)base;
    disconnect(base, 0, reason, 0);
    while (end->inbox) {
        free(take(end));
    }
    if (end->other) {
        end->other->other = NULL;
    }
    free(end);
}

void memory_transport_pair(bool local, sw_transport **server, sw_transport **client)
{
    static const sw_transport_ops ops = {dial,       send_packet, state, trust,
                                         disconnect, service,     flush, destroy};
    memory_end *ends[2] = {malloc(sizeof(memory_end)), malloc(sizeof(memory_end))};
    REQUIRE(ends[0] && ends[1], "out of memory");
    for (int i = 0; i < 2; i++) {
        *ends[i] = (memory_end){.base = {.ops = &ops, .peer_count = 1, .socket = -1},
                                .other = ends[!i],
                                .local = local};
    }
    *server = &ends[0]->base;
    *client = &ends[1]->base;
}
