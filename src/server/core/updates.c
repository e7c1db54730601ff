/* After each step, every client is brought up to date: its sight, its snapshot, and then its
 * values. A tick begins with none of the sessions in the cache, so the workers do all three in one
 * pass. */
#include "kernel/prefetch.h"
#include "server/core/state.h"
#include "sim/access.h"

enum { SESSIONS_IN_A_CHUNK = 8, VALUE_VIEW_BYTES = 256 };

typedef struct pass {
    sw_server *server;
    bool snapshots, values; /* false where memory ran out */
} pass;

static void write_chunk(void *user, size_t chunk)
{
    const pass *now = user;
    sw_server *server = now->server;
    const size_t left = server->sessions.list.count - chunk * SESSIONS_IN_A_CHUNK;
    const size_t count = left < SESSIONS_IN_A_CHUNK ? left : SESSIONS_IN_A_CHUNK;
    sw_session *const *sessions = &server->sessions.list.at[chunk * SESSIONS_IN_A_CHUNK];
    for (size_t i = 0; i < count; i++) {
        sw_prefetch(sessions[i], 0, offsetof(sw_session, index) + SW_CACHE_LINE - 1);
        sw_prefetch(&sessions[i]->visitor.withheld, 0, 1);
    }
    for (size_t i = 0; i < count; i++) {
        sw_view_prefetch(sessions[i]->view);
        sw_prefetch(sessions[i]->values, 0, VALUE_VIEW_BYTES);
        sw_prefetch(&sessions[i]->link->ending, 0, 1);
    }
    for (size_t i = 0; i < count; i++) {
        sw_sights_renew(&server->sights, sessions[i]);
        if (now->snapshots) {
            sw_snapshots_write(sessions[i]);
        }
        if (now->values) {
            sw_value_updates_write(&server->audiences, server->sim, sessions[i]);
        }
    }
}

void sw_core_update_clients(sw_server *server)
{
    sw_sessions *sessions = &server->sessions;
    pass now = {server, .snapshots = sw_snapshots_prepare(&server->snapshots, sessions)};
    sw_sights_prepare(&server->sights);
    now.values = sw_audiences_update(&server->audiences);
    sw_sim_parallel(server->sim,
                    (sessions->list.count + SESSIONS_IN_A_CHUNK - 1) / SESSIONS_IN_A_CHUNK,
                    write_chunk, &now);
    for (size_t i = 0; i < sessions->list.count; i++) {
        sw_session *session = sessions->list.at[i];
        if (now.snapshots && session->ready) {
            sw_snapshots_send(session, server->uploads.announced);
        }
        if (!now.values && session->values) {
            sw_link_end(session->link, SW_NO_MEMORY);
        } else if (now.values && session->has_values_to_send) {
            sw_value_updates_send(session);
        }
    }
}
