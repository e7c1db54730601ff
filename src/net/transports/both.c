#include "net/transports/both.h"

#include <stdlib.h>

#include "kernel/error.h"

typedef struct half {
    sw_transport *transport;
    const sw_transport_events *events; /* of the whole */
    sw_peer_id first_peer;
} half;

typedef struct both {
    sw_transport base;
    half halves[2];
} both;

/* Turns *peer into that transport's own ID. */
static sw_transport *route(const sw_transport *base, sw_peer_id *peer)
{
    const half *halves = ((const both *)base)->halves;
    const half *owner = &halves[*peer >= halves[1].first_peer];
    *peer -= owner->first_peer;
    return owner->transport;
}

static void on_connected(void *user, sw_peer_id peer)
{
    const half *from = user;
    from->events->connected(from->events->user, from->first_peer + peer);
}

static void on_received(void *user, sw_peer_id peer, sw_net_channel channel, uint8_t *bytes,
                        size_t size)
{
    const half *from = user;
    from->events->received(from->events->user, from->first_peer + peer, channel, bytes, size);
}

static void on_disconnected(void *user, sw_peer_id peer, sw_status reason, bool by_peer)
{
    const half *from = user;
    from->events->disconnected(from->events->user, from->first_peer + peer, reason, by_peer);
}

static void on_refused(void *user, const sw_address *address, sw_status status, const char *why)
{
    const half *from = user;
    from->events->refused(from->events->user, address, status, why);
}

static bool dial(sw_transport *base, const sw_address *address, sw_peer_id *peer)
{
    sw_transport *first = ((both *)base)->halves[0].transport;
    return first->ops->connect(first, address, peer);
}

static sw_status send_packet(sw_transport *base, sw_peer_id peer, sw_net_channel channel,
                             const uint8_t *bytes, size_t size)
{
    sw_transport *owner = route(base, &peer);
    return owner->ops->send(owner, peer, channel, bytes, size);
}

static sw_peer_state state_of(const sw_transport *base, sw_peer_id peer)
{
    const sw_transport *owner = route(base, &peer);
    return owner->ops->state(owner, peer);
}

static void hurry(sw_transport *base, sw_peer_id peer)
{
    sw_transport *owner = route(base, &peer);
    if (owner->ops->hurry) {
        owner->ops->hurry(owner, peer);
    }
}

static void trust(sw_transport *base, sw_peer_id peer)
{
    sw_transport *owner = route(base, &peer);
    owner->ops->trust(owner, peer);
}

static void disconnect(sw_transport *base, sw_peer_id peer, sw_status reason, uint64_t linger_ns)
{
    sw_transport *owner = route(base, &peer);
    owner->ops->disconnect(owner, peer, reason, linger_ns);
}

static void service(sw_transport *base, uint64_t now_ns)
{
    for (size_t i = 0; i < 2; i++) {
        sw_transport *each = ((both *)base)->halves[i].transport;
        each->ops->service(each, now_ns);
    }
}

static void flush(sw_transport *base)
{
    base->traffic = (sw_traffic){0};
    for (size_t i = 0; i < 2; i++) {
        sw_transport *each = ((both *)base)->halves[i].transport;
        each->ops->flush(each);
        base->traffic.bytes_sent += each->traffic.bytes_sent;
        base->traffic.bytes_received += each->traffic.bytes_received;
        base->traffic.datagrams_sent += each->traffic.datagrams_sent;
        base->traffic.datagrams_received += each->traffic.datagrams_received;
    }
}

static void destroy(sw_transport *base, sw_status reason)
{
    for (size_t i = 0; i < 2; i++) {
        sw_transport *each = ((both *)base)->halves[i].transport;
        each->ops->destroy(each, reason);
    }
    free(base);
}

sw_status sw_both_create(sw_transport **first, sw_transport *second, sw_error *error)
{
    static const sw_transport_ops ops = {dial,    send_packet, state_of, trust, disconnect,
                                         service, flush,       destroy,  hurry};
    both *made = calloc(1, sizeof *made);
    if (!made) {
        second->ops->destroy(second, SW_SHUTDOWN);
        return sw_fail_memory(error);
    }
    made->base = **first;
    made->base.ops = &ops;
    made->base.peer_count += second->peer_count;
    made->halves[0] = (half){*first, &made->base.events, 0};
    made->halves[1] = (half){second, &made->base.events, (*first)->peer_count};
    for (size_t i = 0; i < 2; i++) {
        made->halves[i].transport->events = (sw_transport_events){
            &made->halves[i], on_connected, on_received, on_disconnected, on_refused};
    }
    *first = &made->base;
    return SW_OK;
}
