#include <inttypes.h>
#include <stdio.h>

#include "server/core/core.h"
#include "sim/debug_draw.h"

#define JOINTS_SEARCHED_AT_ONCE 4096

_Static_assert(SW_FORCE_KIND_COUNT <= SW_INSPECTED_FORCES, "an inspection holds every force");

static void explain_forces(const sw_server *server, sw_body_id id, sw_inspection *out)
{
    sw_load loads[SW_FORCE_KIND_COUNT];
    sw_debug_forces(server->sim, SW_SLOT_OF(id), loads);
    out->force_count = SW_FORCE_KIND_COUNT;
    for (size_t i = 0; i < SW_FORCE_KIND_COUNT; i++) {
        sw_named_force *force = &out->forces[i];
        snprintf(force->kind, sizeof force->kind, "%s", sw_force_kind_name((sw_force_kind)i));
        memcpy(force->force, loads[i].force, sizeof force->force);
        memcpy(force->torque, loads[i].torque, sizeof force->torque);
    }
}

/* Spawned bodies may share a name, and a command must not fall on the wrong one of them. */
static sw_status find_named(const sw_server *server, const char *name, sw_body_id *id,
                            sw_error *error)
{
    *id = sw_sim_find_body(server->sim, name);
    if (*id == 0) {
        return sw_fail(error, SW_NOT_FOUND, "no body is named \"%s\"", name);
    }
    const sw_body_table table = sw_sim_table(server->sim);
    for (uint32_t slot = SW_SLOT_OF(*id) + 1; slot < table.slot_count; slot++) {
        const sw_slot *other = &table.slots[slot];
        if (other->id != 0 && strcmp(other->name, name) == 0) {
            return sw_fail(error, SW_INVALID,
                           "bodies %" PRIu64 " and %" PRIu64 " are both named \"%s\"; give an ID",
                           *id, other->id, name);
        }
    }
    return SW_OK;
}

static sw_status inspect(const sw_server *server, const sw_query *query,
                         sw_inspection_answer *answer, sw_error *error)
{
    sw_inspection *out = &answer->body;
    sw_body_id id = query->body;
    if (id == 0 && query->name[0]) {
        SW_TRY(find_named(server, query->name, &id, error));
    }
    sw_body body;
    SW_TRY(sw_sim_body(server->sim, id, &body, error));
    SW_TRY(sw_sim_body_detail(server->sim, &body, &answer->detail, sizeof answer->detail, error));
    *out = (sw_inspection){.id = id, .state = body.state, .flotation = body.flotation};
    SW_TRY(sw_sim_authority(server->sim, id, &out->authority, error));
    snprintf(out->name, sizeof out->name, "%s", body.name);
    snprintf(out->model, sizeof out->model, "%s",
             sw_world_model_name(server->world, body.state.model));
    explain_forces(server, body.id, out);
    return SW_OK;
}

static sw_status list_joints(const sw_server *server, sw_body_id only, size_t cursor,
                             sw_answer *answer, sw_error *error)
{
    if (only != 0) {
        sw_body body;
        SW_TRY(sw_sim_body(server->sim, only, &body, error));
    }
    sw_joint *joints = answer->items;
    const size_t most = sw_query_shape_of(SW_QUERY_JOINTS).most;
    for (size_t i = 0; i < JOINTS_SEARCHED_AT_ONCE && answer->count < most; i++) {
        sw_joint *joint = &joints[answer->count];
        if (!sw_sim_next_joint(server->sim, &cursor, joint)) {
            return SW_OK;
        }
        answer->count += only == 0 || joint->bodies[0] == only || joint->bodies[1] == only;
    }
    answer->next = cursor;
    return SW_OK;
}

void sw_server_report_tick(sw_server *server, uint64_t busy_ns, bool late)
{
    const size_t window = SW_TIMED_SECONDS * (size_t)server->tick_rate;
    server->tick_ms[server->ticks_timed++ % window] = (float)busy_ns * 1e-6f;
    server->late_ticks += late;
}

static int compare_floats(const void *left, const void *right)
{
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

static sw_server_status describe_server(const sw_server *server)
{
    const size_t window = SW_TIMED_SECONDS * (size_t)server->tick_rate;
    const size_t timed = server->ticks_timed < window ? server->ticks_timed : window;
    float sorted[SW_COUNT(server->tick_ms)];
    memcpy(sorted, server->tick_ms, sizeof sorted);
    qsort(sorted, timed, sizeof *sorted, compare_floats);
    const sw_sim_stats stats = sw_sim_statistics(server->sim);
    return (sw_server_status){.tick = sw_sim_tick(server->sim),
                              .hash = sw_sim_hash(server->sim),
                              .epoch = server->epoch,
                              .settled_tick = server->announced.tick,
                              .oldest_tick = sw_sim_oldest_tick(server->sim),
                              .durable_tick = server->durable_tick,
                              .late_ticks = server->late_ticks,
                              .tick_p50_ms = sorted[timed / 2],
                              .tick_p99_ms = sorted[timed * 99 / 100],
                              .tick_rate = server->tick_rate,
                              .revision = sw_simulation_revision(),
                              .bodies = stats.bodies,
                              .joints = stats.joints,
                              .islands = stats.islands,
                              .clients = server->stats.clients,
                              .recording = server->recording};
}

static size_t list_clients(const sw_server *server, sw_client_info *clients)
{
    size_t count = 0;
    for (size_t i = 0; i < server->session_count && count < SW_MAX_CLIENTS; i++) {
        const sw_session *session = server->sessions[i];
        const sw_link *link = session->link;
        if (link->trusted && !link->ending) {
            clients[count++] = (sw_client_info){.player = session->player,
                                                .bytes_sent = link->bytes_sent,
                                                .bytes_received = link->bytes_received,
                                                .role = session->role,
                                                .round_trip_ms = sw_link_round_trip_ms(link)};
        }
    }
    return count;
}

sw_status sw_report(const sw_server *server, const sw_query *query, uint64_t cursor,
                    sw_answer *answer, sw_error *error)
{
    switch (query->kind) {
    case SW_QUERY_BODY:
        answer->count = 1;
        return inspect(server, query, answer->items, error);
    case SW_QUERY_JOINTS:
        return list_joints(server, query->body, cursor, answer, error);
    case SW_QUERY_STATUS:
        answer->count = 1;
        *(sw_server_status *)answer->items = describe_server(server);
        return SW_OK;
    default:
        answer->count = list_clients(server, answer->items);
        return SW_OK;
    }
}
