#include "server/core/reports.h"

#include <inttypes.h>
#include <stdio.h>

#include "content/names.h"
#include "server/cluster/members.h"
#include "sim/access.h"
#include "sim/debug_draw.h"
#include "sim/sight.h"
#include "sim/store/bodies.h"

#define JOINTS_SEARCHED_AT_ONCE 4096

_Static_assert(SW_FORCE_KIND_COUNT <= SW_INSPECTED_FORCES, "an inspection holds every force");

static void explain_forces(const sw_reports *reports, sw_body_id id, sw_inspection *out)
{
    sw_load loads[SW_FORCE_KIND_COUNT];
    sw_debug_forces(reports->sim, SW_SLOT_OF(id), loads);
    out->force_count = SW_FORCE_KIND_COUNT;
    for (size_t i = 0; i < SW_FORCE_KIND_COUNT; i++) {
        sw_named_force *force = &out->forces[i];
        snprintf(force->kind, sizeof force->kind, "%s", sw_force_kind_name((sw_force_kind)i));
        memcpy(force->force, loads[i].force, sizeof force->force);
        memcpy(force->torque, loads[i].torque, sizeof force->torque);
    }
}

/* Spawned bodies may share a name, and a command must not fall on the wrong one of them. */
static sw_status find_named(const sw_reports *reports, const sw_sight *sight, const char *name,
                            sw_body_id *id, sw_error *error)
{
    *id = 0;
    const sw_body_table table = sw_sim_table(reports->sim);
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        const sw_slot *other = &table.slots[slot];
        if (other->id == 0 || sw_name_compare(other->name, name) != 0 ||
            !sw_sight_has(sight, other->id)) {
            continue;
        }
        if (*id != 0) {
            return sw_fail(error, SW_INVALID,
                           "bodies %" PRIu64 " and %" PRIu64 " are both named \"%s\"; give an ID",
                           *id, other->id, name);
        }
        *id = other->id;
    }
    return *id != 0 ? SW_OK : sw_fail(error, SW_NOT_FOUND, "no body is named \"%s\"", name);
}

/* One that is out of sight fails just as one that does not exist. */
static sw_status need_body(const sw_reports *reports, const sw_sight *sight, sw_body_id id,
                           sw_body *body, sw_error *error)
{
    return sw_sight_has(sight, id) ? sw_sim_body(reports->sim, id, body, error)
                                   : sw_fail_no_body(error, id);
}

static bool lists_joint(const sw_sight *sight, sw_body_id only, const sw_joint *joint)
{
    return (only == 0 || joint->bodies[0] == only || joint->bodies[1] == only) &&
           sw_sight_has_both(sight, joint->bodies);
}

static sw_status inspect(const sw_reports *reports, const sw_sight *sight, const sw_query *query,
                         sw_inspection_answer *answer, sw_error *error)
{
    sw_inspection *out = &answer->body;
    sw_body_id id = query->body;
    if (id == 0 && query->name[0]) {
        SW_TRY(find_named(reports, sight, query->name, &id, error));
    }
    sw_body body;
    SW_TRY(need_body(reports, sight, id, &body, error));
    SW_TRY(sw_sim_body_detail(reports->sim, &body, &answer->detail, sizeof answer->detail, error));
    *out = (sw_inspection){.id = id, .state = body.state, .flotation = body.flotation};
    SW_TRY(sw_sim_authority(reports->sim, id, &out->authority, error));
    out->authority.joint_count = sw_sight_count_joints(sight, id, out->authority.joint_count);
    out->authority.island = sight ? 0 : out->authority.island; /* it may hold unseen bodies */
    snprintf(out->name, sizeof out->name, "%s", body.name);
    snprintf(out->model, sizeof out->model, "%s",
             sw_world_model_name(sw_sim_world(reports->sim), body.state.model));
    snprintf(answer->node, sizeof answer->node, "%s",
             reports->node ? sw_holder_name(reports->node, reports->sim, id) : "");
    explain_forces(reports, body.id, out);
    return SW_OK;
}

static sw_status list_joints(const sw_reports *reports, sw_body_id only, size_t cursor,
                             sw_answer *answer, sw_error *error)
{
    if (only != 0) {
        sw_body body;
        SW_TRY(need_body(reports, answer->sight, only, &body, error));
    }
    sw_joint *joints = answer->items;
    const size_t most = sw_query_type_of(SW_QUERY_JOINTS)->most;
    for (size_t i = 0; i < JOINTS_SEARCHED_AT_ONCE && answer->count < most; i++) {
        sw_joint *joint = &joints[answer->count];
        if (!sw_sim_next_joint(reports->sim, &cursor, joint)) {
            return SW_OK;
        }
        answer->count += lists_joint(answer->sight, only, joint);
    }
    answer->next = cursor;
    return SW_OK;
}

void sw_reports_note_tick(sw_reports *reports, uint64_t busy_ns, bool late)
{
    const size_t window = SW_TIMED_SECONDS * (size_t)sw_world_tick_rate(sw_sim_world(reports->sim));
    reports->tick_ms[reports->ticks_timed++ % window] = (float)busy_ns * 1e-6f;
    reports->late_ticks += late;
}

static int compare_floats(const void *left, const void *right)
{
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

static sw_server_status describe_server(const sw_reports *reports)
{
    const size_t window = SW_TIMED_SECONDS * (size_t)sw_world_tick_rate(sw_sim_world(reports->sim));
    const size_t timed = reports->ticks_timed < window ? reports->ticks_timed : window;
    float sorted[SW_COUNT(reports->tick_ms)];
    memcpy(sorted, reports->tick_ms, sizeof sorted);
    qsort(sorted, timed, sizeof *sorted, compare_floats);
    const sw_sim_stats stats = sw_sim_statistics(reports->sim);
    return (sw_server_status){.tick = sw_sim_tick(reports->sim),
                              .hash = sw_sim_hash(reports->sim),
                              .epoch = reports->epoch,
                              .settled_tick = reports->announced->tick,
                              .oldest_tick = sw_sim_oldest_tick(reports->sim),
                              .durable_tick = reports->durability->tick,
                              .late_ticks = reports->late_ticks,
                              .tick_p50_ms = sorted[timed / 2],
                              .tick_p99_ms = sorted[timed * 99 / 100],
                              .tick_rate = sw_world_tick_rate(sw_sim_world(reports->sim)),
                              .revision = sw_simulation_revision(),
                              .bodies = sw_sim_share_counts(reports->sim).bodies,
                              .joints = stats.joints,
                              .islands = stats.islands,
                              .clients = reports->sessions->admitted,
                              .recording = reports->durability->recording};
}

static void describe_status(const sw_reports *reports, const sw_sight *sight,
                            sw_status_answer *status)
{
    memset(status, 0, offsetof(sw_status_answer, members));
    status->server = describe_server(reports);
    if (reports->node) {
        memcpy(status->node, sw_node_self(reports->node)->name, sizeof status->node);
        status->mirrors = sw_sim_share_counts(reports->sim).mirrors;
        status->broker_connected = sw_node_statistics(reports->node).connected;
        status->member_count = sight ? 0 : sw_list_members(reports->node, status->members);
    }
}

static size_t list_clients(const sw_reports *reports, sw_client_info *clients)
{
    size_t count = 0;
    for (size_t i = 0; i < reports->sessions->list.count && count < SW_MAX_CLIENTS; i++) {
        const sw_session *session = reports->sessions->list.at[i];
        const sw_link *link = session->link;
        if (link->trusted && !link->ending && session->visitor.stage == SW_VISITOR_HERE) {
            const sw_peer_state peer = sw_link_state(link);
            clients[count++] = (sw_client_info){.player = session->player,
                                                .bytes_sent = link->bytes_sent,
                                                .bytes_received = link->bytes_received,
                                                .role = session->role,
                                                .round_trip_ms = peer.round_trip_ms,
                                                .transport = peer.transport};
        }
    }
    return count;
}

sw_status sw_reports_answer(const sw_reports *reports, const sw_query *query, uint64_t cursor,
                            sw_answer *answer, sw_error *error)
{
    switch (query->kind) {
    case SW_QUERY_BODY:
        answer->count = 1;
        return inspect(reports, answer->sight, query, answer->items, error);
    case SW_QUERY_JOINTS:
        return list_joints(reports, query->body, cursor, answer, error);
    case SW_QUERY_STATUS:
        answer->count = 1;
        describe_status(reports, answer->sight, answer->items);
        return SW_OK;
    case SW_QUERY_CLIENTS:
        answer->count = list_clients(reports, answer->items);
        return SW_OK;
    case SW_QUERY_HEIGHTS: /* with no default, a kind without a case fails the build */
    case SW_QUERY_COLUMNS:
    case SW_QUERY_POINTS:
    case SW_QUERY_DISPLACE:
    case SW_QUERY_IMMERSIONS:
    case SW_QUERY_WATER_RAYS:
    case SW_QUERY_WAVE_BOUNDS:
    case SW_QUERY_WIND:
    case SW_QUERY_RAYS:
    case SW_QUERY_POINT_TESTS:
    case SW_QUERY_SWEEPS:
    case SW_QUERY_OVERLAPS:
    case SW_QUERY_POSES:
    case SW_QUERY_BODIES:
    case SW_QUERY_KIND_END:
        break;
    }
    return sw_fail(error, SW_INVALID, "that kind of query is not a report");
}
