#include "net/transports/websocket_peer.h"

#include <sys/socket.h>

#define PING_NS 100000000ULL
#define OVERDUE_NS 250000000ULL /* beyond the best round trip */
#define JOINING_NS 10000000000ULL
#define CLOSING_NS 2000000000ULL

/* With more than this unsent, a socket is given no snapshot, and then no packet at all. */
#define FRESH_BYTES (2 * (size_t)SW_MAX_PACKET)
#define CROWDED_BYTES (64U << 10)

static void lose(sw_websocket_peer *peer, sw_status status)
{
    sw_custom_lose(&peer->transport->custom->base, peer->custom->number);
    peer->custom->loss = status;
    peer->custom = NULL;
    peer->waiting_ns = 0;
}

/* The status goes as a packet too, so that a client needs nothing from the socket but messages. */
static void close_with(sw_websocket_peer *peer, uint16_t code, sw_status status, const char *why)
{
    if (!peer->custom) {
        return;
    }
    const sw_custom_link *link = &peer->custom->link;
    uint8_t packet[SW_CUSTOM_HEADER + 1] = {SW_PACKET_CLOSE, 0, 0, (uint8_t)status};
    sw_store_uint(packet + 1, link->number, 2);
    sw_frames_put_close(&peer->frames, packet, link->in_use ? sizeof packet : 0, code, status, why);
    lose(peer, status);
}

void sw_websocket_peer_close(sw_websocket_peer *peer, sw_status status, const char *why)
{
    close_with(peer, 0, status, why);
}

static void refuse_with(sw_websocket_peer *peer, uint16_t code, sw_status status, const char *why)
{
    const sw_transport_events *events = &peer->transport->base.events;
    if (peer->custom) {
        events->refused(events->user, &peer->address, status, why);
        close_with(peer, code, status, why);
    }
}

void sw_websocket_peer_refuse(sw_websocket_peer *peer, sw_status status, const char *why)
{
    refuse_with(peer, 0, status, why);
}

static bool send_ping(sw_websocket_peer *peer)
{
    sw_websocket_ping *ping = &peer->ping;
    const uint32_t number = ping->number + 1;
    if (!sw_frames_put(&peer->frames, WSLAY_PING, &number, sizeof number)) {
        return false;
    }
    ping->number = number;
    ping->awaited = true;
    ping->sent_ns = peer->transport->now_ns;
    return true;
}

static void take_pong(sw_websocket_peer *peer, const sw_incoming *pong)
{
    sw_websocket_ping *ping = &peer->ping;
    if (!ping->awaited || pong->size != sizeof ping->number ||
        sw_load_uint(pong->bytes, pong->size) != ping->number) {
        return;
    }
    /* A stall may be a route that has grown longer. If it was not, the next pong corrects this. */
    const uint64_t round_trip_ns = peer->transport->now_ns - ping->sent_ns;
    if (ping->stalled || round_trip_ns < ping->best_ns) {
        ping->best_ns = round_trip_ns;
    }
    ping->awaited = ping->stalled = false;
}

/* A stall lasts until the client has read all that was written before it was noticed. */
static bool is_stalled(sw_websocket_peer *peer)
{
    sw_websocket_ping *ping = &peer->ping;
    if (!ping->awaited || peer->transport->now_ns - ping->sent_ns <= ping->best_ns + OVERDUE_NS) {
        return ping->stalled;
    }
    ping->stalled = ping->stalled || send_ping(peer);
    return true;
}

/* One call of the kernel serves all the packets that fit the queue. */
static size_t unsent(sw_websocket_peer *peer)
{
    if (!peer->measured) {
        peer->unsent = sw_frames_unsent(&peer->frames);
        peer->measured = true;
    }
    return peer->unsent;
}

static bool put_packet(sw_websocket_peer *peer, const uint8_t *packet, size_t size)
{
    if (sw_frames_put(&peer->frames, WSLAY_BINARY_FRAME, packet, size)) {
        return true;
    }
    sw_frames_flush(&peer->frames);
    /* A kernel that is full is offered no more until the next flush. */
    peer->unsent = peer->frames.out_size > 0 ? SIZE_MAX : sw_frames_unsent(&peer->frames);
    return peer->unsent <= CROWDED_BYTES &&
           sw_frames_put(&peer->frames, WSLAY_BINARY_FRAME, packet, size);
}

bool sw_websocket_peer_send(sw_websocket_peer *peer, const uint8_t *packet, size_t size)
{
    if (packet[0] == SW_PACKET_CLOSE) {
        const sw_status status = (sw_status)packet[SW_CUSTOM_HEADER];
        sw_websocket_peer_close(peer, status, sw_status_description(status));
        return true;
    }
    if (packet[0] != SW_CHANNEL_SNAPSHOTS) {
        return unsent(peer) <= CROWDED_BYTES && put_packet(peer, packet, size);
    }
    const bool sent =
        !is_stalled(peer) && unsent(peer) <= FRESH_BYTES && put_packet(peer, packet, size);
    peer->transport->dropped += !sent;
    return sent;
}

void sw_websocket_peer_flush(sw_websocket_peer *peer)
{
    /* A ping waits for something else to send, so that it costs no call of the kernel. */
    if (peer->custom && peer->frames.out_size > 0 && !peer->ping.awaited &&
        peer->transport->now_ns >= peer->ping.sent_ns + PING_NS) {
        send_ping(peer);
    }
    sw_frames_flush(&peer->frames);
    peer->measured = false;
    if (!peer->custom && !peer->shut && peer->frames.out_size == 0) {
        shutdown(peer->frames.fd, SHUT_WR);
        peer->shut = true;
    }
}

static void take_frame(sw_websocket_peer *peer, const sw_incoming *frame)
{
    if (frame->fault) {
        refuse_with(peer, frame->code, SW_MALFORMED, frame->fault);
    } else if (frame->opcode == WSLAY_PING) {
        /* With no room, the client is not reading. */
        if (unsent(peer) <= CROWDED_BYTES) {
            sw_frames_put(&peer->frames, WSLAY_PONG, frame->bytes, frame->size);
        }
    } else if (frame->opcode == WSLAY_PONG) {
        take_pong(peer, frame);
    } else if (frame->opcode == WSLAY_CONNECTION_CLOSE) {
        sw_frames_put_close(&peer->frames, NULL, 0, 0, SW_OK, "the client has left");
        lose(peer, SW_OK);
    } else if (frame->size < SW_CUSTOM_HEADER || frame->bytes[0] > SW_PACKET_CLOSE) {
        sw_websocket_peer_refuse(peer, SW_MALFORMED, "a message is not one of Seaway's packets");
    } else {
        sw_custom_receive(&peer->transport->custom->base, peer->custom->number, frame->bytes,
                          frame->size);
    }
}

bool sw_websocket_peer_read(sw_websocket_peer *peer, size_t bytes)
{
    if (!peer->custom) {
        sw_frames_discard(&peer->frames);
    }
    sw_frames_begin_turn(&peer->frames, bytes);
    for (sw_incoming frame; peer->custom && sw_frames_read(&peer->frames, &frame);) {
        take_frame(peer, &frame);
    }
    if (peer->frames.broken && peer->custom) {
        lose(peer, SW_TIMED_OUT);
    }
    return !peer->frames.broken;
}

bool sw_websocket_peer_age(sw_websocket_peer *peer, uint64_t elapsed_ns)
{
    const sw_websocket_transport *transport = peer->transport;
    peer->waiting_ns = sw_websocket_peer_has_joined(peer) ? 0 : peer->waiting_ns + elapsed_ns;
    if (!peer->custom) {
        return peer->waiting_ns < CLOSING_NS;
    }
    if (peer->waiting_ns >= JOINING_NS) {
        sw_websocket_peer_refuse(peer, SW_HANDSHAKE_ABANDONED,
                                 "a WebSocket was open for 10 s without joining");
    } else if (peer->ping.awaited &&
               transport->now_ns - peer->ping.sent_ns >= 2 * transport->custom->timeout_ns) {
        sw_websocket_peer_refuse(peer, SW_BACKLOG,
                                 "the client does not read its WebSocket, or answer pings");
    }
    return true;
}
