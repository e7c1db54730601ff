/* Sends requests, in parts if need be, no faster than a server allows. */
#include <utlist.h>

#include "client/request.h"
#include "net/query_codec.h"

/* What may be awaiting a reply, and waiting in the link. */
#define COMMANDS_OUT 256
#define POINTS_OUT (2 * (size_t)SW_MAX_QUERY_POINTS)
#define QUEUED_BYTES (128U << 10)

/* A longer message goes in parts. */
#define WHOLE_MESSAGE_BYTES (SW_MAX_MESSAGE_BYTES - 64)
#define PART_BYTES (64U << 10)

/* Requests take three quarters of the server's limit and half its burst; inputs need the rest. */
#define PACED_SECOND_NS 1333333333ULL

static uint64_t time_to_earn(const sw_requests *requests, uint32_t messages)
{
    return messages * PACED_SECOND_NS / requests->rate.per_second;
}

static void send_paced(sw_requests *requests, sw_link *link, sw_span message)
{
    sw_link_send(link, SW_CHANNEL_CONTROL, message);
    requests->paid_ns += time_to_earn(requests, sw_messages_in(message.size));
}

static void send_request(sw_requests *requests, sw_request *request, sw_link *link, sw_span message)
{
    send_paced(requests, link, message);
    if (request->query.when == SW_WHEN_CLAIMED || request->query.when == SW_WHEN_SEEN ||
        request->def.hurried) {
        sw_link_hurry(link);
    }
    HASH_ADD(hh, requests->sent, ticket, sizeof request->ticket, request);
}

static void send_next_part(sw_requests *requests, sw_request *request, sw_link *link,
                           sw_writer *scratch)
{
    const sw_query_type *type = sw_query_type_of(request->query.kind);
    sw_query part = request->query;
    if (type->numbers > 0) {
        part.numbers = request->payload + request->answer_count * type->numbers;
        part.count -= request->answer_count;
        part.count = part.count < type->most ? part.count : type->most;
    }
    sw_error error;
    if (sw_requests_check(requests, sw_query_requirement(&part), &error) != SW_OK ||
        sw_query_write(scratch, request->ticket, &part, request->cursor, &error) != SW_OK) {
        sw_request_conclude(requests, request, &error);
        return;
    }
    send_request(requests, request, link, (sw_span){scratch->bytes, scratch->size});
    request->part = part.count;
    requests->queries_out++;
    requests->points_out += part.count;
}

/* Sends the command that is first in line, or its next part if it is too long for one packet. */
static void send_first_command(sw_requests *requests, sw_link *link, sw_writer *scratch)
{
    sw_request *request = requests->commands;
    sw_error refusal;
    if (sw_requests_check(requests, request->def.need, &refusal) != SW_OK) {
        DL_DELETE(requests->commands, request);
        sw_request_conclude(requests, request, &refusal);
        return;
    }
    const size_t left = request->size - request->bytes_sent;
    sw_span message = {(const uint8_t *)request->payload + request->bytes_sent, left};
    if (request->size > WHOLE_MESSAGE_BYTES) {
        const bool last = left <= PART_BYTES;
        sw_span data = {message.bytes, last ? left : PART_BYTES};
        const sw_pb_Part part = {request->size, request->bytes_sent, sw_span_encoder(&data)};
        const sw_status status =
            sw_message_write(scratch, last ? request->ticket : 0, sw_pb_ClientMessage_part_tag,
                             sw_pb_Part_fields, &part, NULL);
        if (status != SW_OK) {
            sw_link_end(link, status);
            return;
        }
        message = (sw_span){scratch->bytes, scratch->size};
        if (!last) {
            request->bytes_sent += data.size;
            send_paced(requests, link, message);
            return;
        }
    }
    DL_DELETE(requests->commands, request);
    send_request(requests, request, link, message);
    requests->commands_out += request->def.prompt;
}

static bool may_send(const sw_requests *requests, const sw_link *link, uint64_t now_ns)
{
    return !link->ending && sw_link_state(link).queued[SW_CHANNEL_CONTROL] < QUEUED_BYTES &&
           requests->paid_ns < now_ns + time_to_earn(requests, requests->rate.burst / 2);
}

bool sw_requests_spend(sw_requests *requests, const sw_link *link, uint64_t now_ns,
                       uint32_t messages)
{
    const bool allowed = may_send(requests, link, now_ns);
    requests->paid_ns += allowed ? time_to_earn(requests, messages) : 0;
    return allowed;
}

void sw_requests_send(sw_requests *requests, sw_link *link, uint64_t now_ns, sw_writer *scratch)
{
    requests->paid_ns = requests->paid_ns > now_ns ? requests->paid_ns : now_ns;
    while (requests->commands && !requests->commands_wait && requests->prompt_left_behind == 0 &&
           may_send(requests, link, now_ns) && requests->commands_out < COMMANDS_OUT) {
        send_first_command(requests, link, scratch);
    }
    while (requests->queries && may_send(requests, link, now_ns) && now_ns >= requests->resume_ns &&
           requests->queries_out + requests->queries_withheld < SW_QUERIES_OUT &&
           requests->points_out < POINTS_OUT) {
        sw_request *request = requests->queries;
        DL_DELETE(requests->queries, request);
        send_next_part(requests, request, link, scratch);
    }
}
