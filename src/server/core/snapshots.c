#include "server/core/snapshots.h"

#include "kernel/assert.h"
#include "server/core/moves.h"
#include "sim/access.h"

/* How often the settled tick rides on a snapshot, and how long it waits before it goes alone. */
#define SETTLED_NS 100000000ULL
#define LONE_SETTLED_NS 250000000ULL

sw_status sw_snapshots_start(sw_snapshots *snapshots, sw_session *session, sw_error *error)
{
    if (session->upload.stage != SW_UPLOAD_LIVE || session->ready) {
        return sw_fail(error, SW_MALFORMED, "Ready comes once, after Settled");
    }
    return sw_snapshots_open_view(snapshots, session, error);
}

sw_status sw_snapshots_open_view(sw_snapshots *snapshots, sw_session *session, sw_error *error)
{
    session->ready = true;
    session->snapshot_room = (uint32_t)(sw_link_room(session->link) - SW_SETTLED_SIZE);
    if (session->wants_bodies) {
        SW_TRY(
            sw_view_create(snapshots->replicator, &session->view_options, &session->view, error));
        sw_grants_announce(snapshots->grants, session);
    }
    return SW_OK;
}

sw_status sw_snapshots_input(sw_snapshots *snapshots, sw_session *session, sw_span bytes,
                             sw_error *error)
{
    if (!session->view) {
        return SW_OK; /* it overtook Ready */
    }
    sw_view_controls controls;
    SW_TRY(sw_view_read(session->view, session->all->now.ns, bytes.bytes, bytes.size, &controls,
                        error));
    session->messages.balance -= controls.count / 2; /* each is a command, and is recorded */
    sw_status status = SW_OK;
    for (size_t i = 0; i < controls.count; i++) {
        const sw_status each =
            sw_commands_steer(snapshots->commands, session, &controls.changes[i], error);
        status = each != SW_OK ? each : status;
        sw_moves_note_steering(session, controls.changes[i].body, sw_sim_tick(snapshots->sim));
    }
    return status;
}

void sw_snapshots_write(sw_session *session)
{
    session->snapshot_size = 0;
    if (session->view && !session->link->ending && !session->visitor.withheld) {
        session->snapshot_size =
            (uint32_t)sw_view_write(session->view, session->all->now.ns,
                                    session->packet + SW_SETTLED_SIZE, session->snapshot_room);
    }
}

void sw_snapshots_send(sw_session *session, sw_settled settled)
{
    const uint64_t waited_ns = session->all->now.ns - session->settled_sent_ns;
    const bool due = waited_ns >= (session->snapshot_size > 0 ? SETTLED_NS : LONE_SETTLED_NS);
    if (due) {
        session->settled_sent_ns = session->all->now.ns;
    } else if (session->snapshot_size == 0) {
        return;
    }
    uint8_t prefix[SW_SETTLED_SIZE];
    const size_t prefix_size = sw_settled_write(due ? settled : (sw_settled){0}, prefix);
    SW_ASSERT(prefix_size + session->snapshot_size <= sw_link_room(session->link));
    uint8_t *start = session->packet + SW_SETTLED_SIZE - prefix_size;
    memcpy(start, prefix, prefix_size);
    sw_link_send(session->link, SW_CHANNEL_SNAPSHOTS,
                 (sw_span){start, prefix_size + session->snapshot_size});
}

bool sw_snapshots_prepare(sw_snapshots *snapshots, const sw_sessions *sessions)
{
    sw_error error;
    const sw_status status = sw_replicator_update(snapshots->replicator, &error);
    if (status != SW_OK) {
        sw_logger_count_refusal(sessions->logger, sessions->now.ns, NULL, error.status,
                                error.message);
    }
    return status == SW_OK;
}
