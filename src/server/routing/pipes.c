#include "server/routing/pipes.h"

#include <stdlib.h>

#include "server/cluster/wire.h"
#include "sim/support/clock.h"

#define RESEND_NS (SW_SECOND_NS / 4)
#define LONGEST_SILENCE_NS (60 * SW_SECOND_NS) /* beyond a lease */
#define MOST_WAITING_BYTES (64U << 20)

static uint64_t now_ns(const sw_pipes *pipes)
{
    return sw_node_self(pipes->node)->heard_ns;
}

void sw_pipes_free(sw_pipes *pipes)
{
    SW_EACH (sw_pipe, pipe, &pipes->at[0], SW_COUNT(pipes->at)) {
        free(pipe->outbox.bytes);
    }
    free(pipes->packet.bytes);
}

static void lose(sw_pipes *pipes, sw_pipe *pipe, uint64_t untaken)
{
    pipes->lose(pipes->user, pipe, untaken);
    free(pipe->outbox.bytes);
    *pipe = (sw_pipe){0};
}

static bool leads_to(const sw_pipe *pipe, const sw_peer_node *peer)
{
    return pipe->territory == peer->territory && pipe->term == peer->term;
}

/* Frames are numbered from the clock, so a pipe that is opened again repeats no number. */
sw_pipe *sw_pipe_to(sw_pipes *pipes, const sw_peer_node *peer)
{
    sw_pipe *found = pipes->at;
    for (size_t i = 1; i < SW_COUNT(pipes->at) && found->node != peer->id; i++) {
        sw_pipe *pipe = &pipes->at[i];
        found = pipe->node == peer->id || pipe->seen_ns < found->seen_ns ? pipe : found;
    }
    if (found->node != 0 && (found->node != peer->id || !leads_to(found, peer))) {
        lose(pipes, found, UINT64_MAX);
    }
    if (found->node == 0) {
        *found = (sw_pipe){.node = peer->id, .territory = peer->territory, .term = peer->term};
        memcpy(found->name, peer->name, sizeof found->name);
        found->first = found->next = found->sent = now_ns(pipes);
    }
    found->seen_ns = now_ns(pipes);
    return found;
}

bool sw_pipe_is_open(const sw_pipes *pipes, const sw_pipe *pipe)
{
    const sw_peer_node *peer = sw_node_peer(pipes->node, pipe->node);
    return peer && leads_to(pipe, peer) && !peer->leaving;
}

bool sw_pipe_send(sw_pipe *pipe, const sw_writer *frame)
{
    const size_t before = pipe->outbox.size;
    if (frame->failed || before > MOST_WAITING_BYTES) {
        return false;
    }
    sw_write_span(&pipe->outbox, sw_span_of(frame));
    if (pipe->outbox.failed) {
        pipe->outbox.failed = false;
        pipe->outbox.size = before;
        return false;
    }
    pipe->next++;
    return true;
}

static void acknowledge(const sw_pipes *pipes, sw_pipe *pipe, uint64_t expected)
{
    sw_reader frames = sw_reader_of(sw_span_of(&pipe->outbox));
    for (; pipe->first < expected && expected <= pipe->next; pipe->first++) {
        sw_read_span(&frames);
        pipe->sent_ns = now_ns(pipes);
    }
    sw_drop_front(&pipe->outbox, frames.at);
    pipe->sent_bytes -= pipe->sent_bytes < frames.at ? pipe->sent_bytes : frames.at;
    pipe->sent = pipe->sent > pipe->first ? pipe->sent : pipe->first;
}

static void take_frames(sw_pipes *pipes, sw_pipe *pipe, uint64_t number, sw_reader *frames)
{
    for (; frames->at < frames->size && !frames->failed; number++) {
        sw_reader frame = sw_reader_of(sw_read_span(frames));
        pipe->owes_acknowledgement = true;
        if (!frames->failed && number == pipe->expected) {
            pipe->expected++;
            pipes->take(pipes->user, pipe, &frame);
        }
    }
}

static bool names_server(sw_reader *packet, const sw_peer_node *peer)
{
    const uint64_t territory = sw_read_varint(packet), term = sw_read_varint(packet);
    return territory == peer->territory && term == peer->term;
}

void sw_pipes_hear(sw_pipes *pipes, const sw_peer_node *from, sw_span bytes)
{
    sw_reader packet = sw_reader_of(bytes);
    const sw_peer_node *self = sw_node_self(pipes->node);
    if (from == self || !names_server(&packet, from) || !names_server(&packet, self)) {
        return;
    }
    const bool closes = sw_read_uint(&packet, 1);
    const uint64_t expected = sw_read_varint(&packet), first = sw_read_varint(&packet);
    const uint64_t number = first + sw_read_varint(&packet);
    if (packet.failed) {
        return;
    }
    sw_pipe *pipe = sw_pipe_to(pipes, from);
    acknowledge(pipes, pipe, expected);
    pipe->expected = pipe->expected > first ? pipe->expected : first;
    take_frames(pipes, pipe, number, &packet);
    if (closes) {
        lose(pipes, pipe, expected);
    }
}

static void send_packet(sw_pipes *pipes, sw_pipe *pipe, bool closes)
{
    if (closes || pipe->sent_bytes == 0 || now_ns(pipes) - pipe->sent_ns > RESEND_NS) {
        pipe->sent = pipe->first;
        pipe->sent_bytes = 0;
        pipe->sent_ns = now_ns(pipes);
    }
    if (pipe->sent == pipe->next && !pipe->owes_acknowledgement && !closes) {
        return;
    }
    const sw_peer_node *self = sw_node_self(pipes->node);
    const uint64_t head[] = {
        self->territory, self->term,     pipe->territory, pipe->term,
        closes,          pipe->expected, pipe->first,     pipe->sent - pipe->first};
    sw_writer *packet = &pipes->packet;
    packet->size = 0;
    packet->failed = false;
    for (size_t i = 0; i < SW_COUNT(head); i++) {
        sw_write_varint(packet, head[i]);
    }
    if (pipe->sent < pipe->next) {
        sw_write_bytes(packet, pipe->outbox.bytes + pipe->sent_bytes,
                       pipe->outbox.size - pipe->sent_bytes);
    }
    if (!packet->failed) {
        sw_node_send(pipes->node, pipe->node, sw_span_of(packet));
        pipe->sent = pipe->next;
        pipe->sent_bytes = pipe->outbox.size;
        pipe->owes_acknowledgement = false;
    }
}

/* What is sent meanwhile goes into an outbox of its own. */
static void take_own_frames(sw_pipes *pipes, sw_pipe *pipe)
{
    const sw_writer frames = pipe->outbox;
    pipe->outbox = (sw_writer){.bytes = pipes->packet.bytes, .capacity = pipes->packet.capacity};
    pipes->packet = frames;
    pipe->expected = 0;
    sw_reader reader = sw_reader_of(sw_span_of(&frames));
    take_frames(pipes, pipe, 0, &reader);
}

static bool is_lost(const sw_pipes *pipes, const sw_pipe *pipe, const sw_peer_node *peer)
{
    const sw_peer_node *holder = sw_node_holder(pipes->node, pipe->territory);
    const uint64_t lease_ns = (uint64_t)(sw_node_lease(pipes->node) * SW_SECOND_NS);
    return peer ? !leads_to(pipe, peer)
                : (holder && holder->term > pipe->term) ||
                      now_ns(pipes) - pipe->seen_ns > lease_ns + LONGEST_SILENCE_NS;
}

bool sw_pipes_flush(sw_pipes *pipes)
{
    bool took = false;
    SW_EACH (sw_pipe, pipe, &pipes->at[0], SW_COUNT(pipes->at)) {
        if (pipe->node == 0) {
            continue;
        }
        const sw_peer_node *peer = sw_node_peer(pipes->node, pipe->node);
        if (is_lost(pipes, pipe, peer)) {
            lose(pipes, pipe, UINT64_MAX);
        } else if (peer == sw_node_self(pipes->node)) {
            pipe->seen_ns = now_ns(pipes);
            took = pipe->outbox.size > 0;
            take_own_frames(pipes, pipe);
        } else if (peer) {
            pipe->seen_ns = now_ns(pipes);
            send_packet(pipes, pipe, false);
        }
    }
    return took;
}

void sw_pipes_close(sw_pipes *pipes)
{
    const sw_peer_node *peer;
    for (size_t cursor = 1; (peer = sw_node_next_peer(pipes->node, &cursor));) {
        send_packet(pipes, sw_pipe_to(pipes, peer), true);
    }
}
