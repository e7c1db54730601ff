/* The client's side of the feed. It keeps what has arrived over a reconnection, and asks for what
 * follows that. */
#include "client/client.h"
#include "kernel/error.h"
#include "kernel/tables/events.h"
#include "net/game_codec.h"

#define WINDOW_BYTES (1U << 20) /* of the wire, that may be on their way or not yet taken */

static sw_status check_allowed(const sw_client *client, sw_error *error)
{
    SW_TRY(sw_requests_check(&client->requests, (sw_requirement){1, "the feed"}, error));
    if (client->connection.role != SW_ROLE_ADMIN) {
        return sw_fail(error, SW_FORBIDDEN, "only an admin may have the feed");
    }
    return SW_OK;
}

sw_status sw_client_feed_start(sw_client *client, sw_error *error)
{
    sw_client_feed *feed = &client->feed;
    if (feed->subscription == 0) {
        return SW_OK;
    }
    SW_TRY(check_allowed(client, error));
    /* A batch may overrun the window, and what is over is not given back. */
    feed->owed = (int64_t)WINDOW_BYTES - (int64_t)feed->held;
    const sw_pb_Subscribe wish = {.subscription = feed->subscription,
                                  .kinds = feed->kinds,
                                  .epoch = feed->received.epoch,
                                  .has_tick = !feed->from_now,
                                  .tick = feed->received.tick,
                                  .index = feed->received.index,
                                  .credit = feed->owed > 0 ? (uint32_t)feed->owed : 0};
    feed->owed -= wish.credit;
    return sw_protocol_send(client, sw_pb_ClientMessage_subscribe_tag, sw_pb_Subscribe_fields,
                            &wish, error);
}

sw_status sw_client_subscribe(sw_client *client, uint64_t kinds, const sw_feed_cursor *from,
                              sw_error *error)
{
    sw_client_feed *feed = &client->feed;
    const bool welcomed = client->link && client->link->trusted;
    SW_TRY(sw_client_check_open(client, error));
    if (welcomed) {
        SW_TRY(check_allowed(client, error));
    }
    feed->subscription++;
    feed->kinds = kinds;
    feed->from_now = !from;
    feed->received = feed->taken = from ? *from : (sw_feed_cursor){0};
    feed->held = feed->inbox.first = feed->inbox.queue.size = 0;
    return welcomed ? sw_client_feed_start(client, error) : SW_OK;
}

void sw_client_feed_give_credit(sw_client *client)
{
    sw_client_feed *feed = &client->feed;
    if (feed->owed >= WINDOW_BYTES / 16 &&
        sw_protocol_send(client, sw_pb_ClientMessage_credit_tag, sw_pb_Credit_fields,
                         &(sw_pb_Credit){(uint32_t)feed->owed}, NULL) == SW_OK) {
        feed->owed = 0;
    }
}

/* Moves the cursor on as soon as all that has arrived is taken. */
static void pass_to(sw_client_feed *feed, sw_feed_cursor place, size_t credit)
{
    sw_inbox_receipt *last = sw_inbox_last_receipt(&feed->inbox);
    if (last) {
        last->after = place;
        last->credit += credit;
        feed->held += credit;
    } else {
        feed->taken = place;
        feed->owed += (int64_t)credit;
    }
    feed->received = place;
    feed->from_now = false;
}

sw_status sw_client_feed_take(sw_client *client, sw_span body, sw_error *error)
{
    sw_client_feed *feed = &client->feed;
    sw_pb_Feed head = sw_pb_Feed_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Feed_fields, &head, error));
    if (feed->subscription == 0 || head.subscription != feed->subscription) {
        return SW_OK;
    }
    if (feed->held > 2 * WINDOW_BYTES) {
        return sw_fail(error, SW_MALFORMED, "the server sent more of the feed than was asked for");
    }
    sw_span rest = body;
    sw_read_event read;
    sw_status status;
    while ((status = sw_event_read_next(&rest, &read, error)) == SW_OK) {
        const sw_feed_cursor after = {read.number ? head.epoch : 0, read.event.tick, read.number,
                                      0};
        if (sw_event_type_of(read.event.kind) && !sw_inbox_add(&feed->inbox, &read.event, after)) {
            return sw_fail_memory(error);
        }
        feed->received = after.epoch ? after : feed->received;
    }
    if (status != SW_NOT_FOUND) {
        return status;
    }
    const bool has_events = sw_message_field(body, sw_pb_Feed_events_tag).bytes != NULL;
    pass_to(feed, (sw_feed_cursor){head.epoch, head.tick, head.index, 0},
            has_events ? body.size : 0);
    return SW_OK;
}

bool sw_client_next_feed_event(sw_client *client, sw_event *event)
{
    sw_client_feed *feed = &client->feed;
    sw_inbox_receipt receipt;
    if (!sw_inbox_take(&feed->inbox, event, &receipt)) {
        return false;
    }
    feed->taken = receipt.after.epoch ? receipt.after : feed->taken;
    feed->held -= receipt.credit;
    feed->owed += (int64_t)receipt.credit;
    return true;
}

void sw_client_feed_cursor(const sw_client *client, sw_feed_cursor *cursor)
{
    *cursor = client->feed.taken;
}
