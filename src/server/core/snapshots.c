/* The unreliable channel: marks and snapshots out, inputs in. */
#include "server/core/core.h"

/* How often a mark rides on a snapshot, and how long it waits for one before it goes alone. */
#define MARK_NS 100000000ULL
#define LONE_MARK_NS 250000000ULL

sw_status sw_snapshots_start(sw_server *server, sw_session *session, sw_error *error)
{
    if (session->feed.stage != SW_FEED_LIVE || session->ready) {
        return sw_fail(error, SW_MALFORMED, "Ready comes once, after Settled");
    }
    session->ready = true;
    if (session->wants_bodies) {
        SW_TRY(sw_view_create(server->replicator, &session->view_options, &session->view, error));
        sw_grants_announce(server, session);
    }
    return SW_OK;
}

sw_status sw_snapshots_input(sw_server *server, sw_session *session, sw_span bytes, sw_error *error)
{
    if (!session->view) {
        return SW_OK; /* it overtook Ready */
    }
    sw_view_controls controls;
    controls.count = 0;
    SW_TRY(sw_view_read(session->view, server->now.ns, bytes.bytes, bytes.size, &controls, error));
    session->messages.balance -= controls.count / 2; /* each is a command, and is recorded */
    sw_status status = SW_OK;
    for (size_t i = 0; i < controls.count; i++) {
        const sw_status each = sw_commands_steer(server, session, &controls.changes[i], error);
        status = each != SW_OK ? each : status;
    }
    return status;
}

static void write_snapshot(void *user, size_t index)
{
    const sw_server *server = user;
    sw_session *session = server->sessions[index];
    session->snapshot_size = 0;
    if (session->view && !session->link->ending) {
        session->snapshot_size =
            sw_view_write(session->view, server->now.ns, session->packet + SW_SETTLED_SIZE,
                          sw_link_room(session->link) - SW_SETTLED_SIZE);
    }
}

static void send_packet(const sw_server *server, sw_session *session)
{
    const uint64_t unmarked_ns = server->now.ns - session->marked_ns;
    const bool marked = unmarked_ns >= (session->snapshot_size > 0 ? MARK_NS : LONE_MARK_NS);
    if (marked) {
        session->marked_ns = server->now.ns;
    } else if (session->snapshot_size == 0) {
        return;
    }
    uint8_t mark[SW_SETTLED_SIZE];
    const size_t mark_size = sw_settled_write(marked ? server->announced : (sw_settled){0}, mark);
    uint8_t *start = session->packet + SW_SETTLED_SIZE - mark_size;
    memcpy(start, mark, mark_size);
    sw_link_send(session->link, SW_CHANNEL_SNAPSHOTS,
                 (sw_span){start, mark_size + session->snapshot_size});
}

void sw_snapshots_send(sw_server *server)
{
    sw_error error;
    if (sw_replicator_update(server->replicator, &error) != SW_OK) {
        sw_server_count_refusal(server, NULL, error.status, error.message);
        return;
    }
    sw_sim_parallel(server->sim, server->session_count, write_snapshot, server);
    for (size_t i = 0; i < server->session_count; i++) {
        if (server->sessions[i]->ready) {
            send_packet(server, server->sessions[i]);
        }
    }
}
