#include "net/transports/custom_peer.h"

#include <stdlib.h>

#define PING_NS 250000000ULL
#define LONGEST_ROUND_TRIP_NS 1000000000ULL
#define OPENS_A_SECOND 8
#define STATUS_SIZE 12

static sw_peer_id id_of(const sw_custom_transport *transport, const sw_custom_peer *peer)
{
    return (sw_peer_id)(peer - transport->peers);
}

bool sw_custom_put(sw_custom_transport *transport, sw_custom_peer *peer, unsigned kind,
                   const uint8_t *bytes, size_t size)
{
    uint8_t packet[SW_MAX_PACKET];
    packet[0] = (uint8_t)kind;
    sw_store_uint(packet + 1, peer->link.number, 2);
    memcpy(packet + SW_CUSTOM_HEADER, bytes, size);
    size += SW_CUSTOM_HEADER;
    const bool reliable = kind != SW_CHANNEL_SNAPSHOTS && kind != SW_PACKET_STATUS;
    if (peer->lost ||
        !transport->def.send(transport->def.user, peer->number, packet, size, reliable)) {
        return false;
    }
    transport->base.traffic.datagrams_sent++;
    transport->base.traffic.bytes_sent += size;
    return true;
}

static void send_status(sw_custom_transport *transport, sw_custom_peer *peer)
{
    sw_custom_link *link = &peer->link;
    uint16_t ping = 0;
    if (transport->now_ns >= link->next_ping_ns) {
        link->next_ping_ns = transport->now_ns + PING_NS;
        ping = link->last_ping = (uint16_t)(link->last_ping % UINT16_MAX + 1);
        link->pings[ping % SW_CUSTOM_PINGS].number = ping;
        link->pings[ping % SW_CUSTOM_PINGS].sent_ns = transport->now_ns;
    } else if (!link->status_due) {
        return;
    }
    uint8_t status[STATUS_SIZE];
    sw_store_uint(status, link->streams[SW_CHANNEL_CONTROL].received, 4);
    sw_store_uint(status + 4, link->streams[SW_CHANNEL_CONTENT].received, 4);
    sw_store_uint(status + 8, ping, 2);
    sw_store_uint(status + 10, link->pong, 2);
    link->pong = 0;
    link->status_due = !sw_custom_put(transport, peer, SW_PACKET_STATUS, status, sizeof status);
}

static void discard_front(sw_writer *writer, size_t size)
{
    if (size > 0) {
        writer->size -= size;
        memmove(writer->bytes, writer->bytes + size, writer->size);
    }
}

/* False if some is left. */
static bool send_stream(sw_custom_transport *transport, sw_custom_peer *peer, unsigned channel,
                        size_t window)
{
    sw_custom_stream *streams = peer->link.streams, *stream = &streams[channel];
    const size_t most = transport->def.max_packet - SW_CUSTOM_HEADER;
    size_t in_flight = (size_t)(streams[0].sent - streams[0].acknowledged) +
                       (streams[1].sent - streams[1].acknowledged);
    while (stream->out_at < stream->out.size && in_flight + most <= window) {
        const size_t left = stream->out.size - stream->out_at, size = left < most ? left : most;
        if (!sw_custom_put(transport, peer, channel, stream->out.bytes + stream->out_at, size)) {
            break;
        }
        stream->out_at += size;
        stream->sent += (uint32_t)size;
        in_flight += size;
    }
    if (2 * stream->out_at >= stream->out.size) {
        discard_front(&stream->out, stream->out_at);
        stream->out_at = 0;
    }
    return stream->out.size == 0;
}

void sw_custom_flush(sw_custom_transport *transport, sw_custom_peer *peer, size_t window)
{
    sw_custom_link *link = &peer->link;
    if (!link->in_use || link->gone ||
        (link->must_open &&
         !sw_custom_put(transport, peer, SW_PACKET_OPEN, &(uint8_t){SW_CUSTOM_VERSION}, 1))) {
        return;
    }
    link->must_open = false;
    send_status(transport, peer);
    if (send_stream(transport, peer, SW_CHANNEL_CONTROL, window)) {
        send_stream(transport, peer, SW_CHANNEL_CONTENT, window);
    }
}

void sw_custom_end(sw_custom_link *link, sw_status reason, uint64_t linger_ns)
{
    if (!link->ending) {
        link->ending = true;
        link->reason = reason;
        link->linger_ns = linger_ns;
    }
}

void sw_custom_drop(sw_custom_transport *transport, sw_custom_peer *peer)
{
    sw_custom_link *link = &peer->link;
    if (!link->gone && !link->must_open) {
        sw_custom_put(transport, peer, SW_PACKET_CLOSE, &(uint8_t){(uint8_t)link->reason}, 1);
    }
    for (size_t i = 0; i < SW_CHANNEL_SNAPSHOTS; i++) {
        free(link->streams[i].out.bytes);
        free(link->streams[i].in.bytes);
    }
    *link = (sw_custom_link){0};
}

static void close_link(sw_custom_transport *transport, sw_custom_peer *peer)
{
    const sw_transport_events *events = &transport->base.events;
    peer->kicked |= peer->link.reason == SW_KICKED && transport->listens;
    events->disconnected(events->user, id_of(transport, peer), peer->link.reason, peer->link.gone);
    sw_custom_drop(transport, peer);
}

void sw_custom_age(sw_custom_transport *transport, sw_custom_peer *peer, uint64_t elapsed_ns)
{
    sw_custom_link *link = &peer->link;
    const bool waiting =
        sw_custom_queued(&link->streams[0]) + sw_custom_queued(&link->streams[1]) > 0;
    link->silent_ns += elapsed_ns;
    link->stuck_ns = waiting ? link->stuck_ns + elapsed_ns : 0;
    if (link->silent_ns >= transport->timeout_ns) {
        sw_custom_end(link, link->heard ? SW_TIMED_OUT : SW_UNREACHABLE, 0);
    } else if (link->stuck_ns >= 2 * transport->timeout_ns) {
        sw_custom_end(link, SW_BACKLOG, 0);
    }
    if (link->ending && waiting && !link->gone && link->linger_ns > elapsed_ns) {
        link->linger_ns -= elapsed_ns;
    } else if (link->ending) {
        const sw_status reason = link->reason;
        close_link(transport, peer);
        if (transport->def.disconnect && !peer->lost) {
            transport->def.disconnect(transport->def.user, peer->number, reason);
        }
    }
}

static void refuse(sw_custom_transport *transport, const sw_custom_peer *peer, sw_status status,
                   const char *why)
{
    const sw_address from = sw_custom_address(peer);
    transport->base.events.refused(transport->base.events.user, &from, status, why);
}

static void take_open(sw_custom_transport *transport, sw_custom_peer *peer, uint16_t number,
                      uint8_t version)
{
    sw_custom_link *link = &peer->link;
    if (link->in_use) { /* the client has given it up */
        sw_custom_end(link, SW_OK, 0);
        link->gone = true;
        close_link(transport, peer);
    }
    if (transport->now_ns >= peer->opens_until_ns) {
        peer->opens_until_ns = transport->now_ns + 1000000000ULL;
        peer->opens = 0;
    }
    *link = (sw_custom_link){.in_use = true, .announced = true, .heard = true, .number = number};
    link->reason = ++peer->opens > OPENS_A_SECOND ? SW_RATE_LIMITED
                   : version != SW_CUSTOM_VERSION ? SW_VERSION
                   : peer->kicked                 ? SW_KICKED
                                                  : SW_OK;
    if (link->reason == SW_OK) {
        transport->base.events.connected(transport->base.events.user, id_of(transport, peer));
    } else {
        refuse(transport, peer, link->reason, sw_status_description(link->reason));
        sw_custom_drop(transport, peer);
    }
}

static void take_status(const sw_custom_transport *transport, sw_custom_link *link,
                        const uint8_t *status)
{
    for (size_t i = 0; i < SW_CHANNEL_SNAPSHOTS; i++) {
        sw_custom_stream *stream = &link->streams[i];
        const uint32_t more = (uint32_t)sw_load_uint(status + 4 * i, 4) - stream->acknowledged;
        if (more > 0 && more <= stream->sent - stream->acknowledged) {
            stream->acknowledged += more;
            link->stuck_ns = 0;
        }
    }
    const uint16_t ping = (uint16_t)sw_load_uint(status + 8, 2);
    const uint16_t pong = (uint16_t)sw_load_uint(status + 10, 2);
    if (ping != 0) {
        link->pong = ping;
        link->status_due = true;
    }
    if (pong != 0 && link->pings[pong % SW_CUSTOM_PINGS].number == pong) {
        link->pings[pong % SW_CUSTOM_PINGS].number = 0;
        uint64_t sample = transport->now_ns - link->pings[pong % SW_CUSTOM_PINGS].sent_ns;
        sample = sample < LONGEST_ROUND_TRIP_NS ? sample : LONGEST_ROUND_TRIP_NS;
        link->round_trip_ns = link->round_trip_ns ? (7 * link->round_trip_ns + sample) / 8 : sample;
    }
}

static void take_stream(sw_custom_transport *transport, sw_custom_peer *peer,
                        sw_net_channel channel, const uint8_t *bytes, size_t size)
{
    const sw_transport_events *events = &transport->base.events;
    sw_custom_link *link = &peer->link;
    sw_writer *in = &link->streams[channel].in;
    link->streams[channel].received += (uint32_t)size;
    link->status_due = true;
    if (link->ending) {
        return;
    }
    sw_write_bytes(in, bytes, size);
    if (in->failed) {
        sw_custom_end(link, SW_NO_MEMORY, 0);
    }
    size_t at = 0;
    while (!link->ending && in->size - at >= 4) {
        const size_t length = (size_t)sw_load_uint(in->bytes + at, 4);
        const bool trusted = link->trusted || !transport->listens;
        if (length > (trusted ? SW_MAX_MESSAGE_BYTES : SW_UNTRUSTED_MESSAGE_BYTES)) {
            sw_custom_end(link, SW_MALFORMED, 0);
        } else if (in->size - at - 4 >= length) {
            events->received(events->user, id_of(transport, peer), channel, in->bytes + at + 4,
                             length);
            at += 4 + length;
        } else {
            break;
        }
    }
    discard_front(in, at);
}

void sw_custom_take(sw_custom_transport *transport, sw_custom_peer *peer, uint8_t *packet,
                    size_t size)
{
    const sw_transport_events *events = &transport->base.events;
    sw_custom_link *link = &peer->link;
    const unsigned kind = packet[0];
    const uint16_t number = (uint16_t)sw_load_uint(packet + 1, 2);
    uint8_t *body = packet + SW_CUSTOM_HEADER;
    size -= SW_CUSTOM_HEADER;
    if (kind == SW_PACKET_OPEN && size >= 1 && transport->listens) {
        take_open(transport, peer, number, body[0]);
        return;
    }
    if (!link->announced || link->gone || number != link->number) {
        return; /* it is late, for a link that is over */
    }
    link->heard = true;
    link->silent_ns = 0;
    if (kind < SW_CHANNEL_SNAPSHOTS) {
        take_stream(transport, peer, (sw_net_channel)kind, body, size);
    } else if (kind == SW_CHANNEL_SNAPSHOTS) {
        /* Before the handshake is done, it can only have overtaken that. */
        if (link->trusted && !link->ending) {
            events->received(events->user, id_of(transport, peer), SW_CHANNEL_SNAPSHOTS, body,
                             size);
        }
    } else if (kind == SW_PACKET_STATUS && size >= STATUS_SIZE) {
        take_status(transport, link, body);
    } else if (kind == SW_PACKET_CLOSE && size >= 1) {
        sw_custom_end(link, (sw_status)body[0], 0);
        link->gone = true;
    } else {
        refuse(transport, peer, SW_MALFORMED, "a packet is too short, or of no known kind");
    }
}
