/* After each step, every client is brought up to date: its snapshot, and then its values. A tick
 * begins with none of the sessions in the cache, so the workers do both in one pass. */
#include "kernel/prefetch.h"
#include "server/core/state.h"
#include "sim/access.h"

enum { SESSIONS_IN_A_CHUNK = 8, VALUE_VIEW_BYTES = 256 };

typedef struct pass {
    const sw_sessions *sessions;
    uint64_t tick;
    bool snapshots, values; /* false where memory ran out */
} pass;

static void write_chunk(void *user, size_t chunk)
{
    const pass *now = user;
    const size_t left = now->sessions->list.count - chunk * SESSIONS_IN_A_CHUNK;
    const size_t count = left < SESSIONS_IN_A_CHUNK ? left : SESSIONS_IN_A_CHUNK;
    sw_session *const *sessions = &now->sessions->list.at[chunk * SESSIONS_IN_A_CHUNK];
    for (size_t i = 0; i < count; i++) {
        sw_view_prefetch(sessions[i]->view);
        sw_prefetch(sessions[i]->values, 0, VALUE_VIEW_BYTES);
        sw_prefetch(&sessions[i]->link->ending, 0, 1);
        sw_prefetch(&sessions[i]->visitor.withheld, 0, 1);
    }
    for (size_t i = 0; i < count; i++) {
        if (now->snapshots) {
            sw_snapshots_write(sessions[i]);
        }
        if (now->values) {
            sw_value_updates_write(sessions[i], now->tick);
        }
    }
}

void sw_core_update_clients(sw_server *server)
{
    sw_sessions *sessions = &server->sessions;
    pass now = {sessions, sw_sim_tick(server->sim),
                .snapshots = sw_snapshots_prepare(&server->snapshots, sessions)};
    bool any_values = false;
    for (size_t i = 0; i < sessions->list.count; i++) {
        sw_value_updates_start_if_due(&server->audiences, server->sim, sessions->list.at[i]);
        any_values |= sessions->list.at[i]->values != NULL;
    }
    now.values = any_values && sw_audiences_update(&server->audiences);
    sw_sim_parallel(server->sim,
                    (sessions->list.count + SESSIONS_IN_A_CHUNK - 1) / SESSIONS_IN_A_CHUNK,
                    write_chunk, &now);
    for (size_t i = 0; i < sessions->list.count; i++) {
        sw_session *session = sessions->list.at[i];
        if (now.snapshots && session->ready) {
            sw_snapshots_send(session, server->uploads.announced);
        }
        if (session->values && !now.values) {
            sw_link_end(session->link, SW_NO_MEMORY);
        } else if (session->values && session->has_values_to_send) {
            sw_value_updates_send(session);
        }
    }
}
