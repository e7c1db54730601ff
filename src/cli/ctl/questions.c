/* The verbs that only ask: those of the table of queries, and a few of their own. */
#include <string.h>

#include "cli/ctl/ctl.h"
#include "cli/output.h"
#include "cli/schema_json.h"
#include "kernel/tables/queries.h"

static json_t *start_result(const sw_reply *reply)
{
    json_t *result = json_pack("{sI}", "tick", (json_int_t)reply->time.tick);
    if (reply->time.fraction != 0) {
        json_object_set_new(result, "fraction", json_integer(reply->time.fraction));
    }
    return result;
}

/* Drops all that is not known of the past. */
static void keep_pose_only(const sw_inspection *body, json_t *object)
{
    const char *key;
    json_t *value;
    void *spare;
    json_object_foreach_safe(object, spare, key, value)
    {
        if (!sw_schema_find(&sw_body_pose_schema, key) && strcmp(key, "tick") != 0 &&
            strcmp(key, "fraction") != 0) {
            json_object_del(object, key);
        }
    }
    json_object_set_new(object, "disabled", json_boolean(body->state.motion == SW_MOTION_DISABLED));
}

static void amend_status(const sw_status_answer *status, json_t *object)
{
    if (!status->server.recording) {
        json_object_set_new(object, "durable_tick", json_null());
    }
    if (!status->node[0]) {
        return;
    }
    json_t *nodes = json_array();
    for (uint32_t i = 0; i < status->member_count; i++) {
        json_array_append_new(nodes,
                              cli_json_add(json_object(), &sw_member_schema, &status->members[i]));
    }
    json_object_update_new(
        object,
        json_pack("{ss si ss so}", "node", status->node, "mirrors", status->mirrors, "broker",
                  status->broker_connected ? "connected" : "disconnected", "nodes", nodes));
}

/* Adds what depends on another field. False if the answer is not wanted. */
static bool amend(const ctl_job *job, const void *answer, json_t *object)
{
    if (job->query.kind == SW_QUERY_STATUS) {
        amend_status(answer, object);
    } else if (job->query.kind == SW_QUERY_BODY && ((const sw_inspection *)answer)->pose_only) {
        keep_pose_only(answer, object);
    } else if (job->query.kind == SW_QUERY_BODY && ((const sw_inspection *)answer)->detail) {
        const sw_body_detail *detail = ((const sw_inspection *)answer)->detail;
        if (detail->interior_count > 0) {
            cli_json_add(object, &sw_flooding_schema, detail);
        }
        cli_json_add_gear(object, detail);
    } else if (job->query.kind == SW_QUERY_JOINTS) {
        const sw_joint *joint = answer;
        if (joint->kind != SW_JOINT_HINGE) {
            json_object_set_new(object, "angle", json_null());
        }
        return joint->crosses_islands || !job->only_crossing;
    }
    return true;
}

static sw_status run_query(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    const sw_query_type *type = sw_query_type_of(job->query.kind);
    sw_reply reply;
    SW_TRY(cli_remote_ask(client, &job->query, &reply, error));
    json_t *list = json_array();
    for (size_t i = 0; i < reply.count; i++) {
        const void *answer = (const char *)reply.answers + i * type->answer->size;
        json_t *object = cli_json_add(start_result(&reply), type->answer, answer);
        if (amend(job, answer, object)) {
            json_array_append(list, object);
        }
        json_decref(object);
    }
    *result = json_incref(type->most > 1 ? list : json_array_get(list, 0));
    json_decref(list);
    const bool body_now = job->query.kind == SW_QUERY_BODY && job->query.when == SW_WHEN_LATEST &&
                          job->query.ago == 0;
    return body_now ? ctl_add_body_values(client, *result, error) : SW_OK;
}

static sw_status run_authority(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    /* Both questions go in one datagram, so that they are answered for the same tick. */
    uint64_t tickets[2];
    sw_query second_query = job->query;
    second_query.body = job->other;
    SW_TRY(sw_client_query(client, &job->query, &tickets[0], error));
    if (job->other) {
        SW_TRY(sw_client_query(client, &second_query, &tickets[1], error));
    }
    sw_reply reply;
    SW_TRY(cli_remote_wait(client, tickets[0], &reply, error));
    const sw_authority first = ((const sw_inspection *)reply.answers)->authority;
    *result =
        json_pack("{sI so ss sb so si}", "tick", (json_int_t)reply.time.tick, "id",
                  cli_json_id(job->query.body), "region", first.region, "pinned", first.pinned,
                  "island", cli_json_id(first.island), "joints", first.joint_count);
    const char *node = ((const sw_inspection_answer *)reply.answers)->node;
    if (*result && node[0]) {
        json_object_set_new(*result, "node", json_string(node));
    }
    if (job->other) {
        SW_TRY(cli_remote_wait(client, tickets[1], &reply, error));
        const sw_authority *second = &((const sw_inspection *)reply.answers)->authority;
        const bool same =
            job->other == job->query.body || (first.island != 0 && first.island == second->island);
        json_object_set_new(*result, "same_island", json_boolean(same));
    }
    return SW_OK;
}

/* Every answer says what time it is for, and the wind is the cheapest. */
static sw_status run_seen(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    sw_reply reply;
    job->query.when = SW_WHEN_SEEN;
    SW_TRY(cli_remote_ask(client, &job->query, &reply, error));
    *result =
        json_pack("{sI si}", "tick", (json_int_t)reply.time.tick, "fraction", reply.time.fraction);
    return SW_OK;
}

static sw_status check_time(void *job, uint64_t given, sw_error *error)
{
    (void)job;
    return (given & 3) == 3 ? sw_fail(error, SW_INVALID, "takes --ago or --tick, not both") : SW_OK;
}

static const sw_field time_rows[] = {
    {SW_MEMBER(ctl_job, query.ago, U64), .max = SW_MAX_TICK, .flag = "[--ago N]",
     .help = "N ticks before the latest, within the rewind window"},
    {SW_MEMBER(ctl_job, query.time.tick, U64), .max = SW_MAX_TICK, .flag = "[--tick T]",
     .if_set = {offsetof(ctl_job, query.when), SW_WHEN_TIME}, .help = "At that tick"},
    {SW_MEMBER(ctl_job, query.time.fraction, U16), .max = UINT16_MAX, .flag = "[--fraction F]",
     .help = "Add F parts of a tick, 0 to 65535"},
};

static const sw_field authority_rows[] = {
    {SW_MEMBER(ctl_job, query.body, BODY), .flag = "BODY"},
    {SW_MEMBER(ctl_job, other, BODY), .flag = "[BODY]"},
};
static const sw_field joints_rows[] = {
    {SW_MEMBER(ctl_job, query.body, BODY), .flag = "[BODY]"},
    {SW_MEMBER(ctl_job, only_crossing, BOOL), .flag = "[--crossing]",
     .help = "Only those that cross islands"},
};
static const sw_field seen_rows[] = {{SW_MEMBER(ctl_job, query.player, ID), .flag = "PLAYER"}};

// clang-format off
static const ctl_verb own_verbs[] = {
    {{"authority", "Its region, node, island and joints; whether two share an island"},
     .query = SW_QUERY_BODY, .parts = {CTL_ROWS(authority_rows)}, .run = run_authority},
    {{"joints", "List joints"},
     .query = SW_QUERY_JOINTS, .parts = {CTL_ROWS(joints_rows)}, .run = run_query},
    {{"seen", "The tick that a player is seeing"},
     .query = SW_QUERY_WIND, .parts = {CTL_ROWS(seen_rows)}, .run = run_seen},
};
// clang-format on

bool ctl_add_questions(ctl_verbs *verbs)
{
    bool added = true;
    for (sw_query_kind kind = SW_QUERY_HEIGHTS; kind < SW_QUERY_KIND_END; kind++) {
        const sw_query_type *type = sw_query_type_of(kind);
        const sw_schema subject = {sizeof(sw_query), &type->subject, type->subject.key != NULL,
                                   NULL};
        ctl_verb verb = {type->verb, .query = kind, .parts = {{subject, offsetof(ctl_job, query)}},
                         .run = run_query};
        if (kind == SW_QUERY_BODY || type->scope == SW_SCOPE_REWIND) {
            verb.parts[1].schema = (sw_schema){SW_SCHEMA(ctl_job, time_rows), check_time};
        }
        added &= !type->verb.name || SW_LIST_PUSH(*verbs, verb);
    }
    for (size_t i = 0; i < SW_COUNT(own_verbs); i++) {
        added &= SW_LIST_PUSH(*verbs, own_verbs[i]);
    }
    return added;
}
