#include "client/requests.h"

#include <stdio.h>
#include <utlist.h>

#include "client/request.h"
#include "kernel/error.h"
#include "kernel/list.h"
#include "kernel/text.h"
#include "net/query_codec.h"

#define MOST_REQUESTS 262144
#define MOST_WATERS (1U << 20)

/* A query refused for its pace is asked again after a pause, for a few seconds at most. */
#define PAUSE_NS 25000000ULL
#define PAUSE_PER_POINT_NS 20000ULL
#define MOST_RETRIES 50

static void free_request(sw_request *request)
{
    if (request) {
        free(request->answers);
        free(request->details);
        free(request->why);
        free(request);
    }
}

sw_status sw_requests_check(const sw_requests *requests, sw_requirement need, sw_error *error)
{
    return need.minor <= requests->minor
               ? SW_OK
               : sw_fail(error, SW_VERSION, "%s: the server is too old for this; upgrade it",
                         need.what);
}

uint64_t sw_requests_next_ticket(const sw_requests *requests)
{
    return requests->last_ticket + 1;
}

static sw_status create(sw_requests *requests, sw_span payload, uint64_t *ticket,
                        sw_request **request, sw_error *error)
{
    if (requests->count >= MOST_REQUESTS) {
        return sw_fail(error, SW_LIMIT,
                       "the client has the limit of %d requests whose replies are not yet taken",
                       MOST_REQUESTS);
    }
    sw_request *made = malloc(sizeof *made + payload.size);
    if (!made) {
        return sw_fail_memory(error);
    }
    *made = (sw_request){.ticket = ++requests->last_ticket, .size = payload.size};
    if (payload.size > 0) {
        memcpy(made->payload, payload.bytes, payload.size);
    }
    requests->count++;
    if (ticket) {
        *ticket = made->ticket;
    }
    *request = made;
    return SW_OK;
}

sw_status sw_requests_add_message(sw_requests *requests, const sw_writer *message,
                                  sw_request_def def, uint64_t *ticket, sw_error *error)
{
    if (message->size > SW_MAX_PARTED_BYTES) {
        return sw_fail(error, SW_LIMIT, "a command of %zu bytes is over the limit of %u MiB",
                       message->size, SW_MAX_PARTED_BYTES >> 20);
    }
    sw_request *request;
    SW_TRY(create(requests, (sw_span){message->bytes, message->size}, ticket, &request, error));
    request->def = def;
    DL_APPEND(requests->commands, request);
    return SW_OK;
}

sw_status sw_requests_add_query(sw_requests *requests, const sw_query *query, uint64_t *ticket,
                                sw_error *error)
{
    const sw_query_type *type;
    SW_TRY(sw_query_type_need(query->kind, &type, error));
    const size_t count = type->numbers > 0 ? query->count : 0;
    if (count > 0 && !query->numbers) {
        return sw_fail(error, SW_INVALID, "numbers: the query has a count but no items");
    }
    if (count > UINT32_MAX) {
        return sw_fail(error, SW_LIMIT, "the query is over the limit of 2^32 items");
    }
    SW_TRY(sw_name_check(query->name, error));
    const sw_span numbers = {(const uint8_t *)query->numbers,
                             count * type->numbers * sizeof(double)};
    sw_request *request;
    SW_TRY(create(requests, numbers, ticket, &request, error));
    request->query = *query;
    request->query.count = count;
    DL_APPEND(requests->queries, request);
    return SW_OK;
}

void sw_request_conclude(sw_requests *requests, sw_request *request, const sw_error *error)
{
    if (error) {
        request->status = error->status;
        request->why = strdup(error->message);
        request->answer_count = 0;
    }
    DL_APPEND(requests->replied, request);
}

/* Takes a request out of those that were sent, if it is there. */
static sw_request *recall(sw_requests *requests, uint64_t ticket)
{
    sw_request *request;
    HASH_FIND(hh, requests->sent, &ticket, sizeof ticket, request);
    if (request) {
        HASH_DEL(requests->sent, request);
        requests->commands_out -= request->def.prompt;
        requests->queries_out -= request->query.kind != 0;
        requests->points_out -= request->part;
        requests->left_behind -= request->left_behind;
        requests->prompt_left_behind -= request->left_behind && request->def.prompt;
        request->left_behind = false;
    }
    return request;
}

static int compare_tickets(const sw_request *a, const sw_request *b)
{
    return a->ticket < b->ticket ? -1 : 1;
}

/* Puts a query that is not done back in line, ahead of those given after it. */
static void requeue(sw_requests *requests, sw_request *request)
{
    DL_INSERT_INORDER(requests->queries, request, compare_tickets);
}

static void note_water_name(void *user, sw_water_id id, const char *name)
{
    sw_requests *requests = user;
    if (id < MOST_WATERS && SW_RESERVE(requests->water_names, requests->water_capacity, id + 1U)) {
        snprintf(requests->water_names[id], SW_NAME_SIZE, "%s", name);
    }
}

static sw_status read_answer(sw_requests *requests, sw_request *request, sw_span body,
                             sw_error *error)
{
    const sw_query_type *type = sw_query_type_of(request->query.kind);
    sw_answer answer = {.kind = request->query.kind,
                        .count = type->numbers > 0 ? request->part : type->most};
    const size_t used = request->answer_count * type->answer->size;
    const size_t room = answer.count * type->answer->size;
    if (request->answer_count > request->query.count + SW_MAX_JOINTS + SW_MAX_BODIES) {
        return sw_fail(error, SW_MALFORMED, "the server's list has no end");
    }
    if (!SW_RESERVE(request->answers, request->answer_capacity, used + room + 1)) {
        return sw_fail_memory(error);
    }
    if (sw_query_wants_details(&request->query)) {
        if (!SW_RESERVE(request->details, request->detail_capacity,
                        request->answer_count + answer.count + 1)) {
            return sw_fail_memory(error);
        }
        answer.details = request->details + request->answer_count;
    }
    answer.items = memset(request->answers + used, 0, room);
    SW_TRY(sw_answer_read(body, &answer, &(sw_water_namer){requests, note_water_name}, error));
    request->answer_count += answer.count;
    request->cursor = sw_query_lists(type) ? answer.next : 0;
    request->provisional |= answer.provisional;
    request->retries = 0;
    request->time = request->query.time = answer.time;
    request->query.when = SW_WHEN_TIME;
    return SW_OK;
}

static sw_status read_result(sw_request *request, sw_span body, sw_error *error)
{
    sw_pb_Result result = sw_pb_Result_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Result_fields, &result, error));
    request->time.tick = result.tick;
    request->id = result.id;
    return SW_OK;
}

sw_status sw_requests_take(sw_requests *requests, const sw_message *message, sw_error *error)
{
    sw_request *request = recall(requests, message->id);
    if (!request) {
        return sw_fail(error, SW_MALFORMED, "the server replied to a request that was not made");
    }
    const bool asked = request->query.kind != 0;
    sw_status status;
    if (asked != (message->tag == sw_pb_ServerMessage_answer_tag)) {
        status = sw_fail(error, SW_MALFORMED, "the server's reply does not fit the request");
    } else if (asked) {
        status = read_answer(requests, request, message->body, error);
        requests->queries_withheld -= requests->queries_withheld > 0;
    } else {
        status = read_result(request, message->body, error);
    }
    if (status == SW_OK && (request->cursor != 0 || request->answer_count < request->query.count)) {
        requeue(requests, request);
    } else {
        sw_request_conclude(requests, request, status == SW_OK ? NULL : error);
    }
    return status;
}

static void add_notice(sw_requests *requests, const sw_error *refusal)
{
    sw_request *notice = requests->has_notice ? NULL : calloc(1, sizeof *notice);
    if (notice) {
        requests->has_notice = true;
        requests->count++;
        sw_request_conclude(requests, notice, refusal);
    }
}

void sw_requests_refused(sw_requests *requests, uint64_t ticket, const sw_error *refusal,
                         uint64_t now_ns)
{
    if (ticket == 0) {
        add_notice(requests, refusal);
        return;
    }
    sw_request *request = recall(requests, ticket);
    if (!request) {
        return;
    }
    const bool pace = refusal->status == SW_QUERY_LIMITED || refusal->status == SW_RATE_LIMITED;
    if (pace && request->query.kind != 0 && request->retries++ < MOST_RETRIES) {
        requests->queries_withheld = SW_QUERIES_OUT - 1;
        requests->resume_ns = now_ns + PAUSE_NS + request->part * PAUSE_PER_POINT_NS;
        requeue(requests, request);
    } else {
        sw_request_conclude(requests, request, refusal);
    }
}

static void fail_list(sw_requests *requests, sw_request **list, const sw_error *why)
{
    for (sw_request *request = *list, *next; request; request = next) {
        next = request->next;
        sw_request_conclude(requests, request, why);
    }
    *list = NULL;
}

void sw_requests_fail(sw_requests *requests, bool all, const sw_error *why)
{
    sw_request *request = requests->sent;
    HASH_CLEAR(hh, requests->sent);
    for (; request; request = request->hh.next) {
        sw_request_conclude(requests, request, why);
    }
    requests->commands_out = requests->queries_out = requests->points_out = 0;
    requests->left_behind = requests->prompt_left_behind = 0;
    requests->commands_wait = false;
    if (requests->commands) {
        requests->commands->bytes_sent = 0; /* its parts went with the connection */
    }
    if (all) {
        fail_list(requests, &requests->commands, why);
        fail_list(requests, &requests->queries, why);
    }
}

void sw_requests_change_node(sw_requests *requests)
{
    for (sw_request *request = requests->sent; request; request = request->hh.next) {
        request->left_behind = true;
    }
    requests->left_behind = HASH_COUNT(requests->sent);
    requests->prompt_left_behind = requests->commands_out;
    if (requests->commands) {
        requests->commands->bytes_sent = 0;
    }
}

void sw_requests_fail_left_behind(sw_requests *requests, const sw_error *why)
{
    while (requests->left_behind > 0) { /* they are the oldest */
        sw_request_conclude(requests, recall(requests, requests->sent->ticket), why);
    }
}

static void attach_details(sw_request *request)
{
    sw_hit *hits = (sw_hit *)(void *)request->answers;
    for (size_t i = 0; request->details && i < request->answer_count; i++) {
        hits[i].detail = request->details[i].size != 0 ? &request->details[i] : NULL;
    }
}

bool sw_requests_next_reply(sw_requests *requests, sw_reply *reply)
{
    sw_request *request = requests->replied;
    if (!request) {
        return false;
    }
    DL_DELETE(requests->replied, request);
    free_request(requests->taken);
    requests->taken = request;
    requests->count--;
    requests->has_notice &= request->ticket != 0;
    attach_details(request);
    *reply = (sw_reply){.ticket = request->ticket,
                        .time = request->time,
                        .id = request->id,
                        .answers = request->answer_count > 0 ? request->answers : NULL,
                        .count = request->answer_count,
                        .provisional = request->provisional};
    if (request->status != SW_OK) {
        sw_error_set(&reply->error, request->status, "%s",
                     request->why ? request->why : sw_status_description(request->status));
    }
    return true;
}

void sw_requests_free(sw_requests *requests)
{
    sw_requests_fail(requests, true, NULL);
    for (sw_request *request = requests->replied, *next; request; request = next) {
        next = request->next;
        free_request(request);
    }
    free_request(requests->taken);
    free(requests->water_names);
}
