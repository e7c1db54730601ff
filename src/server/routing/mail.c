#include "net/game_codec.h"
#include "server/core/messages.h"
#include "server/routing/state.h"

#define MOVE_NS (25 * SW_SECOND_NS)   /* the longest that one takes */
#define MARKS_NS SW_SECOND_NS         /* for which the old node's word is waited for */
#define OVERLAP_NS (5 * SW_SECOND_NS) /* by which the two nodes may hear of a message apart */
#define MOST_KEPT_BYTES (1U << 20)

void sw_mail_free(sw_mail *mail)
{
    SW_EACH (sw_arrival, arrival, mail->arrivals.at, mail->arrivals.capacity) {
        free(arrival->kept.bytes);
    }
    free(mail->arrivals.at);
    free(mail->movers.at);
    free(mail->encoded.bytes);
}

static sw_span encode(sw_mail *mail, const sw_game_message *message)
{
    return sw_game_message_write(&mail->encoded, 0, sw_pb_ServerMessage_message_tag, message,
                                 (sw_time){0}, NULL) == SW_OK
               ? sw_span_of(&mail->encoded)
               : (sw_span){0};
}

static bool decode(sw_span bytes, sw_read_message *read)
{
    sw_message envelope;
    return sw_message_open(bytes, &envelope, NULL) == SW_OK &&
           sw_game_message_read(envelope.body, read, NULL) == SW_OK &&
           read->message.to != SW_TO_GAME;
}

/* Sends the frame that is written, unless that node has been sent it. */
static bool post(sw_routing *routing, uint64_t node)
{
    const sw_peer_node *peer = sw_node_peer(routing->node, node);
    if (!peer || peer == sw_node_self(routing->node)) {
        return false;
    }
    sw_pipe *pipe = sw_pipe_to(&routing->pipes, peer);
    if (pipe->mail_sent != routing->mail.serial && sw_pipe_send(pipe, &routing->frame)) {
        pipe->mail_sent = routing->mail.serial;
    }
    return pipe->mail_sent == routing->mail.serial;
}

/* Serials follow the clock, so a node's next server repeats none. */
bool sw_routing_post(sw_routing *routing, const sw_game_message *message, sw_stamp *stamp)
{
    sw_mail *mail = &routing->mail;
    const uint64_t now_ns = sw_routing_now(routing);
    mail->serial = mail->serial < now_ns ? now_ns : mail->serial + 1;
    *stamp = (sw_stamp){sw_node_self(routing->node)->id, mail->serial};
    sw_writer *frame = sw_begin_frame(routing, SW_FRAME_MAIL);
    sw_write_varint(frame, mail->serial);
    sw_write_span(frame, encode(mail, message));
    bool posted = false;
    if (message->to != SW_TO_PLAYER) {
        const sw_peer_node *peer;
        for (size_t cursor = 0; (peer = sw_node_next_peer(routing->node, &cursor));) {
            posted |= post(routing, peer->id);
        }
        return posted;
    }
    size_t count;
    const sw_presence *connections = sw_players_find(routing, message->player, &count);
    SW_EACH (const sw_presence, each, connections, count) {
        posted |= post(routing, each->node);
    }
    SW_LIST_EACH (const sw_mover, mover, mail->movers) {
        posted |= mover->player == message->player && count > 0 && post(routing, mover->node);
    }
    return posted;
}

void sw_mail_hear(sw_routing *routing, sw_pipe *from, sw_reader *frame)
{
    const sw_stamp stamp = {from->node, sw_read_varint(frame)};
    sw_read_message read;
    if (decode(sw_read_span(frame), &read)) {
        from->mail_heard = stamp.serial;
        sw_messages_deliver(routing->server, &read.message, stamp, NULL, NULL);
    }
}

static void send_to_others(sw_routing *routing)
{
    const sw_peer_node *peer;
    for (size_t cursor = 1; (peer = sw_node_next_peer(routing->node, &cursor));) {
        sw_pipe_send(sw_pipe_to(&routing->pipes, peer), &routing->frame);
    }
}

sw_status sw_routing_expect(sw_routing *routing, sw_session *session, sw_error *error)
{
    sw_mail *mail = &routing->mail;
    if (!SW_LIST_ROOM(mail->arrivals, 1)) {
        return sw_fail_memory(error);
    }
    sw_arrival *arrival = &mail->arrivals.at[mail->arrivals.count++];
    *arrival = (sw_arrival){.session = session,
                            .kept = sw_writer_emptied(arrival->kept),
                            .moves = session->visitor.stage == SW_VISITOR_ARRIVING};
    if (arrival->moves) {
        sw_write_varint(sw_begin_frame(routing, SW_FRAME_MOVER), session->player);
        send_to_others(routing);
    }
    return SW_OK;
}

void sw_mail_hear_mover(sw_routing *routing, const sw_pipe *from, sw_reader *frame)
{
    const sw_mover mover = {sw_read_varint(frame), from->node, sw_routing_now(routing) + MOVE_NS};
    if (routing->mail.movers.count < (size_t)SW_MAX_NODES * SW_MAX_CLIENTS) {
        (void)SW_LIST_PUSH(routing->mail.movers, mover);
    }
}

static void write_stamp(sw_writer *writer, sw_stamp stamp)
{
    sw_write_uint(writer, stamp.node, 8);
    sw_write_uint(writer, stamp.serial, 8);
}

static sw_stamp read_stamp(sw_reader *reader)
{
    const uint64_t node = sw_read_uint(reader, 8);
    return (sw_stamp){node, sw_read_uint(reader, 8)};
}

void sw_routing_see_off(sw_routing *routing, const sw_session *session)
{
    sw_writer *frame = sw_begin_frame(routing, SW_FRAME_MARKS);
    sw_write_bytes(frame, session->visitor.join.client, sizeof session->visitor.join.client);
    write_stamp(frame, (sw_stamp){sw_node_self(routing->node)->id, routing->mail.serial});
    SW_EACH (const sw_pipe, pipe, &routing->pipes.at[0], SW_COUNT(routing->pipes.at)) {
        if (pipe->mail_heard != 0 && sw_node_peer(routing->node, pipe->node)) {
            write_stamp(frame, (sw_stamp){pipe->node, pipe->mail_heard});
        }
    }
    send_to_others(routing);
}

void sw_mail_hear_marks(sw_routing *routing, sw_reader *frame)
{
    uint64_t client[2];
    sw_read_into(frame, client, sizeof client);
    SW_LIST_EACH (sw_arrival, arrival, routing->mail.arrivals) {
        if (arrival->mark_count > 0 ||
            memcmp(client, arrival->session->visitor.join.client, sizeof client) != 0) {
            continue;
        }
        for (sw_reader marks = *frame;
             marks.at < marks.size && !marks.failed && arrival->mark_count < SW_MAX_NODES;) {
            arrival->marks[arrival->mark_count++] = read_stamp(&marks);
        }
    }
}

static bool has_had(const sw_arrival *arrival, sw_stamp stamp)
{
    SW_EACH (const sw_stamp, mark, arrival->marks, arrival->mark_count) {
        if (mark->node == stamp.node) {
            return stamp.serial <= mark->serial;
        }
    }
    return false;
}

bool sw_routing_intercepts(sw_routing *routing, const sw_session *session,
                           const sw_game_message *message, sw_stamp stamp)
{
    SW_LIST_EACH (sw_arrival, arrival, routing->mail.arrivals) {
        if (arrival->session != session) {
            continue;
        }
        if (arrival->released) {
            return has_had(arrival, stamp);
        }
        if (arrival->kept.size > MOST_KEPT_BYTES || arrival->kept.failed) {
            arrival->kept = sw_writer_emptied(arrival->kept);
            arrival->kept_in_advance = 0;
        }
        write_stamp(&arrival->kept, stamp);
        sw_write_span(&arrival->kept, encode(&routing->mail, message));
        return true;
    }
    return false;
}

/* With no word from the old node, it may have had any that came before it arrived. */
static void release(sw_routing *routing, sw_arrival *arrival)
{
    arrival->released = true;
    sw_reader kept = sw_reader_of(sw_span_of(&arrival->kept));
    kept.at = arrival->mark_count > 0 ? 0 : arrival->kept_in_advance;
    while (kept.at < kept.size && !kept.failed) {
        const sw_stamp stamp = read_stamp(&kept);
        sw_read_message read;
        if (decode(sw_read_span(&kept), &read)) {
            sw_messages_deliver(routing->server, &read.message, stamp, arrival->session, NULL);
        }
    }
}

static void review_arrival(sw_routing *routing, sw_arrival *arrival)
{
    if (arrival->released || !sw_session_is_welcomed(arrival->session) ||
        arrival->session->visitor.stage == SW_VISITOR_ARRIVING) {
        return;
    }
    if (!arrival->moves) {
        release(routing, arrival);
        return;
    }
    if (arrival->arrived_ns == 0) {
        arrival->arrived_ns = sw_routing_now(routing);
        arrival->kept_in_advance = arrival->kept.size;
    }
    if (arrival->mark_count > 0 || sw_routing_now(routing) - arrival->arrived_ns > MARKS_NS) {
        release(routing, arrival);
    }
}

void sw_mail_review(sw_routing *routing)
{
    sw_mail *mail = &routing->mail;
    const uint64_t now_ns = sw_routing_now(routing);
    size_t kept = 0;
    SW_LIST_EACH (sw_arrival, arrival, mail->arrivals) {
        review_arrival(routing, arrival);
        if (!arrival->released || (arrival->moves && now_ns - arrival->arrived_ns < OVERLAP_NS)) {
            SW_LIST_KEEP(mail->arrivals, kept, arrival);
        }
    }
    mail->arrivals.count = kept;
    kept = 0;
    SW_LIST_EACH (const sw_mover, mover, mail->movers) {
        if (now_ns < mover->ends_ns) {
            mail->movers.at[kept++] = *mover;
        }
    }
    mail->movers.count = kept;
}

void sw_mail_forget(sw_mail *mail, const sw_session *session)
{
    size_t kept = 0;
    SW_LIST_EACH (sw_arrival, arrival, mail->arrivals) {
        if (arrival->session != session) {
            SW_LIST_KEEP(mail->arrivals, kept, arrival);
        }
    }
    mail->arrivals.count = kept;
}
