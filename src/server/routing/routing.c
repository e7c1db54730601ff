#include "kernel/text.h"
#include "server/routing/state.h"

sw_writer *sw_begin_frame(sw_routing *routing, sw_frame_kind kind)
{
    routing->frame = sw_writer_emptied(routing->frame);
    sw_write_uint(&routing->frame, kind, 1);
    return &routing->frame;
}

void sw_write_time(sw_writer *writer, sw_time time)
{
    sw_write_varint(writer, time.tick);
    sw_write_uint(writer, time.fraction, 2);
}

sw_time sw_read_time(sw_reader *reader)
{
    const uint64_t tick = sw_read_varint(reader);
    reader->failed |= tick > SW_MAX_TICK;
    return (sw_time){tick, (uint16_t)sw_read_uint(reader, 2)};
}

void sw_write_error(sw_writer *writer, const sw_error *error)
{
    sw_write_uint(writer, error->status, 1);
    sw_write_text(writer, error->status != SW_OK ? error->message : "");
}

void sw_read_error(sw_reader *reader, sw_error *error)
{
    const uint64_t status = sw_read_uint(reader, 1);
    sw_read_text(reader, error->message, sizeof error->message);
    sw_text_mend(error->message);
    reader->failed |= status >= SW_STATUS_LIMIT;
    error->status = reader->failed ? SW_MALFORMED : (sw_status)status;
}

/* One that cannot be read is dropped, and its sender stops waiting in time. */
static void take_frame(void *user, sw_pipe *from, sw_reader *frame)
{
    sw_routing *routing = user;
    switch (sw_read_uint(frame, 1)) {
    case SW_FRAME_CALL:
        sw_tasks_hear_call(routing, from, frame);
        break;
    case SW_FRAME_CANCEL:
        sw_tasks_hear_cancel(routing, from, frame);
        break;
    case SW_FRAME_RESULT:
        sw_calls_hear_result(routing, from, frame);
        break;
    case SW_FRAME_REDIRECT:
        sw_calls_hear_redirect(routing, from, frame);
        break;
    case SW_FRAME_INQUIRY:
        sw_inquiries_hear(routing, from, frame);
        break;
    case SW_FRAME_ANSWER:
        sw_gather_hear_answer(routing, from, frame);
        break;
    case SW_FRAME_MAIL:
        sw_mail_hear(routing, from, frame);
        break;
    case SW_FRAME_MOVER:
        sw_mail_hear_mover(routing, from, frame);
        break;
    case SW_FRAME_MARKS:
        sw_mail_hear_marks(routing, frame);
        break;
    default:
        break;
    }
}

static void lose_pipe(void *user, const sw_pipe *pipe, uint64_t untaken)
{
    sw_routing *routing = user;
    sw_calls_lose(routing, pipe, untaken);
    sw_tasks_lose(&routing->tasks, pipe);
    sw_gather_lose(routing, pipe);
}

static void hear(void *user, const sw_peer_node *from, sw_span bytes)
{
    sw_pipes_hear(&((sw_routing *)user)->pipes, from, bytes);
}

/* True if a client has been replied to. */
static bool work(sw_routing *routing)
{
    if (routing->calls.due) {
        sw_calls_dispatch(routing);
    }
    if (routing->tasks.due) {
        sw_tasks_review(routing);
    }
    sw_tasks_answer(routing);
    if (!sw_node_may_act(routing->node)) {
        return false;
    }
    sw_inquiries_answer(routing);
    return sw_gather_finish(routing);
}

/* What a server sends itself is answered in a second turn, and heard in a third. */
static bool flush(sw_routing *routing)
{
    bool replied = false, more = !routing->closed;
    for (int turn = 0; more && turn < 3; turn++) {
        replied |= work(routing);
        more = sw_pipes_flush(&routing->pipes);
    }
    return replied;
}

void sw_routing_flush(sw_routing *routing)
{
    if (routing) {
        sw_mail_review(routing);
        flush(routing);
    }
}

/* A node that is being drained takes no more steps, so it sends back all that waits for one. */
static void serviced(void *user)
{
    sw_routing *routing = user;
    const sw_node_state state = sw_node_state_of(routing->node);
    routing->tasks.due |= state >= SW_NODE_LEAVING;
    if (flush(routing)) {
        sw_endpoint_flush(&routing->server->endpoint);
    }
    if (state == SW_NODE_LEFT && !routing->closed) {
        routing->closed = true;
        sw_pipes_close(&routing->pipes);
    }
}

sw_status sw_routing_create(sw_server *server, sw_routing **routing, sw_error *error)
{
    sw_routing *made = *routing = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->server = server;
    made->node = made->pipes.node = server->node;
    made->sim = server->sim;
    made->pipes.user = made;
    made->pipes.take = take_frame;
    made->pipes.lose = lose_pipe;
    sw_node_set_listener(made->node, &(sw_node_listener){made, hear, serviced});
    return SW_OK;
}

void sw_routing_destroy(sw_routing *routing)
{
    if (!routing) {
        return;
    }
    sw_node_set_listener(routing->node, NULL);
    sw_pipes_free(&routing->pipes);
    sw_calls_free(&routing->calls);
    sw_tasks_free(&routing->tasks);
    sw_gather_free(&routing->gather);
    sw_mail_free(&routing->mail);
    sw_own_events_free(&routing->events);
    free(routing->players.at);
    free(routing->players.clients.at);
    free(routing->frame.bytes);
    free(routing->steering.cells);
    free(routing->new_joints.cells);
    free(routing->new_joint_bodies.at);
    free(routing->mirrored.at);
    free(routing);
}

void sw_routing_forget(sw_routing *routing, const sw_session *session)
{
    if (!routing) {
        return;
    }
    SW_LIST_EACH (sw_call, call, routing->calls) {
        call->session = call->session != session ? call->session : NULL;
    }
    SW_LIST_EACH (sw_gathering, gathering, routing->gather.gatherings) {
        sw_asking *asking = &gathering->asking;
        asking->session = asking->session != session ? asking->session : NULL;
    }
    sw_mail_forget(&routing->mail, session);
}

void sw_routing_before_step(sw_routing *routing)
{
    sw_route_commands(routing);
    sw_calls_dispatch(routing);
    sw_pipes_flush(&routing->pipes);
    sw_calls_conclude(routing);
    sw_tasks_give(routing);
}

void sw_routing_after_step(sw_routing *routing)
{
    sw_tasks_collect(routing);
}

sw_routing_stats sw_routing_statistics(const sw_routing *routing)
{
    return (sw_routing_stats){routing->calls.count, routing->calls.forwarded, routing->calls.failed,
                              routing->gather.last_serial};
}
