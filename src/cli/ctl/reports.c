/* The verbs that only ask. */
#include "cli/ctl/ctl.h"
#include "cli/output.h"
#include "kernel/error.h"
#include "kernel/labels.h"

static json_t *start_result(const sw_reply *reply)
{
    return json_pack("{sI}", "tick", (json_int_t)reply->time.tick);
}

static json_t *with(json_t *object, json_t *more)
{
    json_object_update_new(object, more);
    return object;
}

static void read_status(ctl_job *job)
{
    job->query.kind = SW_QUERY_STATUS;
}

static sw_status run_status(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    sw_reply reply;
    SW_TRY(cli_remote_ask(client, &job->query, &reply, error));
    const sw_server_status *status = reply.answers;
    *result = json_pack(
        "{sI so si si si si si sI so so sI sI so si so}", "tick", (json_int_t)status->tick, "hash",
        cli_json_hash(status->hash), "tick_rate", status->tick_rate, "bodies", status->bodies,
        "joints", status->joints, "islands", status->islands, "clients", status->clients,
        "late_ticks", (json_int_t)status->late_ticks, "tick_p50_ms",
        cli_json_number(status->tick_p50_ms), "tick_p99_ms", cli_json_number(status->tick_p99_ms),
        "oldest_tick", (json_int_t)status->oldest_tick, "settled_tick",
        (json_int_t)status->settled_tick, "durable_tick",
        status->recording ? json_integer((json_int_t)status->durable_tick) : json_null(),
        "revision", status->revision, "epoch", cli_json_hash(status->epoch));
    return SW_OK;
}

static void read_clients(ctl_job *job)
{
    job->query.kind = SW_QUERY_CLIENTS;
}

static sw_status run_clients(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    sw_reply reply;
    SW_TRY(cli_remote_ask(client, &job->query, &reply, error));
    *result = json_array();
    for (size_t i = 0; i < reply.count; i++) {
        const sw_client_info *info = (const sw_client_info *)reply.answers + i;
        json_t *fields = json_pack("{so ss si sI sI}", "player", cli_json_id(info->player), "role",
                                   sw_label(sw_role_labels, info->role), "round_trip_ms",
                                   info->round_trip_ms, "bytes_sent", (json_int_t)info->bytes_sent,
                                   "bytes_received", (json_int_t)info->bytes_received);
        json_array_append_new(*result, with(start_result(&reply), fields));
    }
    return SW_OK;
}

static void read_body(ctl_job *job)
{
    job->query.kind = SW_QUERY_BODY;
    ctl_body_word(job, &job->query.body);
}

static json_t *list_wet_pontoons(uint64_t bits)
{
    json_t *list = json_array();
    for (int i = 0; i < 64; i++) {
        if (bits >> i & 1) {
            json_array_append_new(list, json_integer(i));
        }
    }
    return list;
}

static json_t *list_forces(const sw_inspection *body)
{
    json_t *list = json_array();
    for (size_t i = 0; i < body->force_count; i++) {
        const sw_named_force *each = &body->forces[i];
        json_array_append_new(list, json_pack("{ss so so}", "kind", each->kind, "force",
                                              cli_json_floats(each->force, 3), "torque",
                                              cli_json_floats(each->torque, 3)));
    }
    return list;
}

static sw_status run_inspect(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    sw_reply reply;
    SW_TRY(cli_remote_ask(client, &job->query, &reply, error));
    const sw_inspection *body = reply.answers;
    const sw_body_state *state = &body->state;
    *result = with(
        start_result(&reply),
        json_pack("{so ss ss ss ss so so so so so so so so so so so so}", "id",
                  cli_json_id(body->id), "name", body->name, "model", body->model, "motion",
                  sw_label(sw_motion_labels, state->motion), "mode",
                  sw_label(sw_mode_labels, state->mode), "position",
                  cli_json_doubles(state->position, 3), "rotation",
                  cli_json_floats(state->rotation, 4), "velocity",
                  cli_json_floats(state->velocity, 3), "spin", cli_json_floats(state->spin, 3),
                  "controls", cli_json_controls(&state->controls), "mass",
                  state->mass > 0.0f ? cli_json_number(state->mass) : json_null(), "gravity_scale",
                  cli_json_number(state->gravity_scale), "carrier", cli_json_id(state->carrier),
                  "submerged", cli_json_number(body->flotation.submerged), "waterline",
                  cli_json_number(body->flotation.waterline), "wet_pontoons",
                  list_wet_pontoons(body->flotation.wet_pontoons), "forces", list_forces(body)));
    if (body->detail && body->detail->interior_count > 0) {
        with(*result, cli_json_flooding(body->detail));
    }
    if (body->detail) {
        with(*result, cli_json_gear(body->detail));
    }
    return SW_OK;
}

static void read_authority(ctl_job *job)
{
    read_body(job);
    if (ctl_has_word(job)) {
        ctl_body_word(job, &job->other);
    }
}

static sw_status ask_about(sw_client *client, sw_query query, sw_body_id id, uint64_t *ticket,
                           sw_error *error)
{
    query.body = id;
    return sw_client_query(client, &query, ticket, error);
}

static sw_status run_authority(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    /* Both questions go in one datagram, so that they are answered for the same tick. */
    uint64_t tickets[2];
    SW_TRY(ask_about(client, job->query, job->query.body, &tickets[0], error));
    if (job->other) {
        SW_TRY(ask_about(client, job->query, job->other, &tickets[1], error));
    }
    sw_reply reply;
    SW_TRY(cli_remote_wait(client, tickets[0], &reply, error));
    const sw_authority first = ((const sw_inspection *)reply.answers)->authority;
    *result = with(start_result(&reply),
                   json_pack("{so ss sb so si}", "id", cli_json_id(job->query.body), "region",
                             first.region, "pinned", first.pinned, "island",
                             cli_json_id(first.island), "joints", first.joint_count));
    if (job->other) {
        SW_TRY(cli_remote_wait(client, tickets[1], &reply, error));
        const sw_authority *second = &((const sw_inspection *)reply.answers)->authority;
        const bool same =
            job->other == job->query.body || (first.island != 0 && first.island == second->island);
        json_object_set_new(*result, "same_island", json_boolean(same));
    }
    return SW_OK;
}

static void read_joints(ctl_job *job)
{
    job->query.kind = SW_QUERY_JOINTS;
    if (ctl_has_word(job)) {
        ctl_body_word(job, &job->query.body);
    }
    job->only_crossing = ctl_option(job, "--crossing") != NULL;
}

static sw_status run_joints(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    sw_reply reply;
    SW_TRY(cli_remote_ask(client, &job->query, &reply, error));
    *result = json_array();
    for (size_t i = 0; i < reply.count; i++) {
        const sw_joint *joint = (const sw_joint *)reply.answers + i;
        if (job->only_crossing && !joint->crosses_islands) {
            continue;
        }
        json_t *fields = json_pack(
            "{so ss s[oo] so so so sb}", "id", cli_json_id(joint->id), "kind",
            sw_label(sw_joint_labels, joint->kind), "between", cli_json_id(joint->bodies[0]),
            cli_json_id(joint->bodies[1]), "length", cli_json_number(joint->length), "angle",
            joint->kind == SW_JOINT_HINGE ? cli_json_number(joint->angle) : json_null(), "force",
            cli_json_number(joint->force), "crosses_islands", joint->crosses_islands);
        json_array_append_new(*result, with(start_result(&reply), fields));
    }
    return SW_OK;
}

/* Every answer says what time it is for, and the wind is the cheapest. */
static void read_seen(ctl_job *job)
{
    job->query.kind = SW_QUERY_WIND;
    job->query.when = SW_WHEN_SEEN;
    job->query.player = ctl_id_word(job, "PLAYER");
}

static sw_status run_seen(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    sw_reply reply;
    SW_TRY(cli_remote_ask(client, &job->query, &reply, error));
    *result = with(start_result(&reply), json_pack("{si}", "fraction", reply.time.fraction));
    return SW_OK;
}

const ctl_verb ctl_report_verbs[] = {
    {"status", "", "The tick, what the world holds, and how the server keeps up", read_status,
     run_status},
    {"clients", "", "Who is connected", read_clients, run_clients},
    {"inspect", "BODY", "A body's state, its forces by kind and its wet pontoons", read_body,
     run_inspect},
    {"authority", "BODY [BODY]", "Its region, island and joints; whether two share an island",
     read_authority, run_authority},
    {"joints", "[BODY] [--crossing]", "List joints", read_joints, run_joints},
    {"seen", "PLAYER", "The tick that a player is seeing", read_seen, run_seen},
    {0}};
