#include "net/link.h"

#include <sodium.h>

#include "kernel/assert.h"
#include "kernel/error.h"

#define LINGER_NS 2000000000ULL
#define HANDSHAKE_CHECK_NS 50000000ULL

static sw_transport *transport_of(const sw_link *link)
{
    SW_ASSERT(link->endpoint);
    return link->endpoint->transport;
}

static sw_peer_id peer_of(const sw_link *link)
{
    return (sw_peer_id)(link - link->endpoint->links);
}

void sw_link_hurry(sw_link *link)
{
    link->hurried = link->endpoint->any_hurried = link->endpoint->transport->ops->hurry != NULL;
}

sw_peer_state sw_link_state(const sw_link *link)
{
    return transport_of(link)->ops->state(transport_of(link), peer_of(link));
}

size_t sw_link_room(const sw_link *link)
{
    return sw_link_state(link).max_unreliable - sw_seal_overhead(&link->seal, SW_CHANNEL_SNAPSHOTS);
}

void sw_link_trust(sw_link *link)
{
    link->trusted = true;
    transport_of(link)->ops->trust(transport_of(link), peer_of(link));
}

static void end_within(sw_link *link, sw_status reason, uint64_t linger_ns)
{
    if (!link->ending) {
        link->ending = true;
        transport_of(link)->ops->disconnect(transport_of(link), peer_of(link), reason, linger_ns);
    }
}

void sw_link_end(sw_link *link, sw_status reason)
{
    end_within(link, reason, LINGER_NS);
}

static sw_status enqueue(sw_link *link, sw_net_channel channel, sw_span bytes)
{
    const sw_peer_state state = sw_link_state(link);
    const size_t size = bytes.size + sw_seal_overhead(&link->seal, channel);
    if (channel == SW_CHANNEL_SNAPSHOTS && size > state.max_unreliable) {
        return SW_LIMIT;
    }
    if (state.queued[SW_CHANNEL_CONTROL] + state.queued[SW_CHANNEL_CONTENT] + bytes.size >
        SW_MAX_QUEUED_BYTES) {
        return SW_BACKLOG;
    }
    const uint8_t *packet = bytes.bytes;
    if (link->seal.on) {
        sw_writer *sealed = &link->endpoint->sealed;
        *sealed = (sw_writer){.bytes = sealed->bytes, .capacity = sealed->capacity};
        if (!sw_write_space(sealed, size)) {
            return SW_NO_MEMORY;
        }
        sw_seal_close(&link->seal, channel, bytes.bytes, bytes.size, sealed->bytes);
        packet = sealed->bytes;
    }
    SW_TRY(transport_of(link)->ops->send(transport_of(link), peer_of(link), channel, packet, size));
    link->bytes_sent += bytes.size;
    return SW_OK;
}

void sw_link_send(sw_link *link, sw_net_channel channel, sw_span bytes)
{
    const sw_status status = link->ending ? SW_OK : enqueue(link, channel, bytes);
    if (status != SW_OK) {
        sw_link_end(link, status);
    }
}

static sw_link *begin_link(sw_endpoint *endpoint, sw_peer_id peer)
{
    SW_ASSERT(peer < endpoint->transport->peer_count);
    sw_link *link = &endpoint->links[peer];
    link->endpoint = endpoint;
    link->address = sw_link_state(link).address;
    link->handshake_ns = 0;
    endpoint->links_used = peer < endpoint->links_used ? endpoint->links_used : peer + 1;
    return link;
}

static void on_connected(void *user, sw_peer_id peer)
{
    sw_endpoint *endpoint = user;
    endpoint->hooks.opened(endpoint->hooks.user, begin_link(endpoint, peer));
}

static void on_refused(void *user, const sw_address *from, sw_status status, const char *why)
{
    const sw_link_hooks *hooks = &((sw_endpoint *)user)->hooks;
    if (hooks->refused) {
        hooks->refused(hooks->user, from, status, why);
    }
}

static void on_received(void *user, sw_peer_id peer, sw_net_channel channel, uint8_t *bytes,
                        size_t size)
{
    sw_endpoint *endpoint = user;
    sw_link *link = &endpoint->links[peer];
    SW_ASSERT(link->endpoint && channel < SW_CHANNEL_COUNT);
    if (link->ending) {
        return;
    }
    if (sw_seal_open(&link->seal, channel, &bytes, &size)) {
        link->bytes_received += size;
        endpoint->hooks.received(endpoint->hooks.user, link, channel, (sw_span){bytes, size});
    } else if (channel != SW_CHANNEL_SNAPSHOTS) {
        sw_link_end(link, link->trusted ? SW_MALFORMED : SW_TOKEN_FORGED);
    } else {
        on_refused(user, &link->address, SW_MALFORMED, "a sealed packet was altered or repeated");
    }
}

static void on_disconnected(void *user, sw_peer_id peer, sw_status reason, bool by_peer)
{
    sw_endpoint *endpoint = user;
    sw_link *link = &endpoint->links[peer];
    SW_ASSERT(link->endpoint);
    link->ending = true;
    link->ended_by_peer = by_peer;
    endpoint->hooks.closed(endpoint->hooks.user, link, reason);
    sodium_memzero(link, sizeof *link);
}

sw_status sw_endpoint_open(sw_endpoint *endpoint, sw_link_hooks hooks, uint64_t handshake_limit_ns,
                           sw_error *error)
{
    sw_transport *transport = endpoint->transport;
    endpoint->hooks = hooks;
    endpoint->handshake_limit_ns = handshake_limit_ns;
    endpoint->links = calloc(transport->peer_count, sizeof(sw_link));
    transport->events =
        (sw_transport_events){endpoint, on_connected, on_received, on_disconnected, on_refused};
    return endpoint->links ? sw_sodium_start(error) : sw_fail_memory(error);
}

void sw_endpoint_close(sw_endpoint *endpoint, sw_status reason)
{
    if (endpoint->transport) {
        endpoint->transport->ops->destroy(endpoint->transport, reason);
    }
    if (endpoint->links) {
        sodium_memzero(endpoint->links, endpoint->links_used * sizeof(sw_link));
    }
    free(endpoint->links);
    free(endpoint->sealed.bytes);
}

sw_link *sw_endpoint_connect(sw_endpoint *endpoint, const sw_address *address)
{
    sw_transport *transport = endpoint->transport;
    sw_peer_id peer;
    return transport->ops->connect(transport, address, &peer) ? begin_link(endpoint, peer) : NULL;
}

static void end_overdue_handshakes(sw_endpoint *endpoint, uint64_t elapsed_ns)
{
    for (size_t i = 0; i < endpoint->links_used; i++) {
        sw_link *link = &endpoint->links[i];
        if (link->endpoint && !link->trusted) {
            link->handshake_ns += elapsed_ns < SW_LONGEST_GAP_NS ? elapsed_ns : SW_LONGEST_GAP_NS;
            if (link->handshake_ns >= endpoint->handshake_limit_ns) {
                end_within(link, SW_HANDSHAKE_ABANDONED, 0);
            }
        }
    }
}

void sw_endpoint_service(sw_endpoint *endpoint, uint64_t now_ns)
{
    endpoint->transport->ops->service(endpoint->transport, now_ns);
    if (now_ns >= endpoint->checked_ns + HANDSHAKE_CHECK_NS) {
        end_overdue_handshakes(endpoint, now_ns - endpoint->checked_ns);
        endpoint->checked_ns = now_ns;
    }
}

void sw_endpoint_flush(sw_endpoint *endpoint)
{
    sw_transport *transport = endpoint->transport;
    transport->ops->flush(transport);
    for (sw_peer_id peer = 0; endpoint->any_hurried && peer < endpoint->links_used; peer++) {
        sw_link *link = &endpoint->links[peer];
        if (link->endpoint && link->hurried) {
            link->hurried = false;
            transport->ops->hurry(transport, peer);
        }
    }
    endpoint->any_hurried = false;
}
