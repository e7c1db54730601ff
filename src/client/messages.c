/* The game's messages, from a client and to it. */
#include "client/client.h"
#include "kernel/error.h"
#include "net/game_codec.h"

#define SECOND_NS 1000000000ULL
#define MOST_UNTAKEN_BYTES (8U << 20)
/* In the link, behind which a large unreliable message is refused. */
#define CROWDED_BYTES (128U << 10)

static const sw_requirement for_messages = {1, "messages"};

/* These bypass the line of requests, so they are held to the server's rate here. */
static sw_status charge_unreliable(sw_client *client, size_t size, sw_error *error)
{
    const bool admin = client->connection.role == SW_ROLE_ADMIN;
    const sw_message_rate rate =
        admin ? (sw_message_rate){client->requests.rate.per_second / 4,
                                  client->requests.rate.burst / 4}
              : (sw_message_rate){SW_GAME_MESSAGES_A_SECOND, SW_GAME_MESSAGE_BURST};
    const uint64_t each_ns = SECOND_NS / rate.per_second;
    const uint64_t start_ns =
        client->unreliable_paid_ns > client->now_ns ? client->unreliable_paid_ns : client->now_ns;
    const uint64_t paid_ns = start_ns + sw_game_messages_in(size) * each_ns;
    if (paid_ns > client->now_ns + rate.burst * each_ns) {
        return sw_fail(error, SW_RATE_LIMITED, SW_GAME_RATE_REFUSAL, (int)rate.per_second);
    }
    client->unreliable_paid_ns = paid_ns;
    return SW_OK;
}

static sw_status send_unreliable(sw_client *client, const sw_game_message *message, sw_time seen,
                                 sw_error *error)
{
    sw_link *link = client->link;
    sw_writer *packet = &client->message;
    if (!link || !link->trusted) {
        return SW_OK; /* as good as lost */
    }
    SW_TRY(sw_requests_check(&client->requests, for_messages, error));
    SW_TRY(charge_unreliable(client, message->data_size, error));
    SW_TRY(sw_game_message_write_unreliable(packet, message, seen, error));
    if (packet->size <= sw_link_room(link)) {
        sw_link_send(link, SW_CHANNEL_SNAPSHOTS, (sw_span){packet->bytes, packet->size});
        return SW_OK;
    }
    if (sw_link_state(link).queued[SW_CHANNEL_CONTROL] > CROWDED_BYTES) {
        return sw_fail(
            error, SW_BACKLOG,
            "the message is too large to go unreliably, and over 128 KiB is on its way already");
    }
    SW_TRY(sw_game_message_write(packet, 0, sw_pb_ClientMessage_send_tag, message, seen, error));
    sw_link_send(link, SW_CHANNEL_CONTROL, (sw_span){packet->bytes, packet->size});
    return SW_OK;
}

sw_status sw_client_send(sw_client *client, const sw_game_message *given, uint64_t *ticket,
                         sw_error *error)
{
    sw_game_message message;
    SW_TRY(sw_client_check_open(client, error));
    SW_TRY(sw_game_message_take(given, &message, error));
    const sw_time seen = client->replica && sw_replica_ready(client->replica)
                             ? sw_replica_render_time(client->replica)
                             : (sw_time){0};
    if (message.unreliable) {
        if (ticket) {
            *ticket = 0;
        }
        return send_unreliable(client, &message, seen, error);
    }
    SW_TRY(sw_game_message_write(&client->message, sw_requests_next_ticket(&client->requests),
                                 sw_pb_ClientMessage_send_tag, &message, seen, error));
    const sw_request_def def = {for_messages, .prompt = true, .hurried = true};
    return sw_requests_add_message(&client->requests, &client->message, def, ticket, error);
}

sw_status sw_client_take_message(sw_client *client, sw_span body, sw_error *error)
{
    sw_read_message read;
    SW_TRY(sw_game_message_read(body, &read, error));
    const sw_event_detail detail = {.size = sizeof detail,
                                    .name = read.message.name,
                                    .data = read.message.data,
                                    .seen = read.time,
                                    .data_size = (uint32_t)read.message.data_size,
                                    .role = SW_ROLE_ADMIN};
    const sw_event event = {SW_EVENT_MESSAGE, .tick = read.time.tick, .detail = &detail};
    if (sw_inbox_bytes(&client->inbox) > MOST_UNTAKEN_BYTES) {
        sw_error why;
        sw_error_set(&why, SW_BACKLOG,
                     "the game's messages are being dropped: %u MiB of them are not yet taken",
                     MOST_UNTAKEN_BYTES >> 20);
        sw_requests_refused(&client->requests, 0, &why, client->now_ns);
        return SW_OK;
    }
    return sw_inbox_add(&client->inbox, &event, (sw_feed_cursor){0}) ? SW_OK
                                                                     : sw_fail_memory(error);
}

bool sw_client_next_message(sw_client *client, sw_event *message)
{
    sw_inbox_receipt unused;
    return sw_inbox_take(&client->inbox, message, &unused);
}
