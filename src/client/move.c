#include "client/move.h"

#include <stdio.h>

#include "client/client.h"
#include "client/replica/driver.h"
#include "kernel/error.h"
#include "net/game_codec.h"

/* A node sends a client that follows bodies something four times a second or more. */
#define SILENCE_NS 1500000000ULL

/* Where there are other nodes to try, one that has not answered by the first of these, or has not
 * welcomed the client by the second, is given up. */
#define UNANSWERED_NS 1200000000ULL
#define ATTEMPT_NS 3000000000ULL
#define LONGEST_MOVE_NS 10000000000ULL

static sw_pb_Node *node_of(sw_client *client, const sw_link *link)
{
    return &client->move.dialled[link - client->endpoint.links];
}

static sw_link *dial(sw_client *client, const sw_pb_Node *node)
{
    const sw_address address = {.ip = node->ip, .port = (uint16_t)node->port};
    sw_link *link = sw_endpoint_connect(&client->endpoint, &address);
    if (link) {
        *node_of(client, link) = *node;
    }
    return link;
}

static void use_link(sw_client *client, sw_link *link)
{
    client->link = link;
    client->move.heard_ns = client->now_ns;
    if (link && client->move.cluster != 0 && client->move.can_dial) {
        const char *url = node_of(client, link)->url;
        snprintf(client->server, sizeof client->server, "%s",
                 url[0] ? url : sw_address_format(&link->address).text);
    }
}

static const sw_pb_Node *next_node(sw_move *move)
{
    if (move->has_target) {
        move->has_target = false;
        return &move->target;
    }
    const size_t turn = move->turn++ % (move->others.nodes_count + 1U);
    return turn < move->others.nodes_count ? &move->others.nodes[turn] : &move->given;
}

/* Another node's feed is another history, so a reader waits for its own node. */
static bool stays(const sw_client *client)
{
    return client->feed.subscription != 0;
}

void sw_move_connect(sw_client *client)
{
    use_link(client, dial(client, stays(client) ? &client->move.given : next_node(&client->move)));
}

static void begin(sw_client *client, const sw_pb_Node *node, bool unasked)
{
    sw_move *move = &client->move;
    if (move->stage == SW_MOVE_NONE && client->replica &&
        client->connection.state == SW_CLIENT_JOINED && (move->link = dial(client, node))) {
        move->stage = SW_MOVE_JOINING;
        move->unasked = unasked;
        move->began_ns = client->now_ns;
    }
}

sw_status sw_move_take(sw_client *client, const sw_message *message, sw_error *error)
{
    sw_move *move = &client->move;
    if (!move->can_dial || move->cluster == 0) {
        return SW_OK;
    }
    if (message->tag == sw_pb_ServerMessage_nodes_tag) {
        sw_pb_Nodes others = sw_pb_Nodes_init_zero;
        SW_TRY(sw_message_decode(message->body, sw_pb_Nodes_fields, &others, error));
        move->others = others;
        move->turn = 0;
        return SW_OK;
    }
    sw_pb_Node node = sw_pb_Node_init_zero;
    SW_TRY(sw_message_decode(message->body, sw_pb_Node_fields, &node, error));
    begin(client, &node, false);
    return SW_OK;
}

static void check(sw_client *client, sw_status status)
{
    if (status != SW_OK) {
        sw_link_end(client->link, status);
    }
}

/* From here on, content, values and the game's messages come from the new node. */
static void arrive(sw_client *client)
{
    const sw_world *world = client->download.world;
    const size_t count = sw_world_item_count(world);
    const sw_pb_Arrive arrival = {count, sw_world_item(world, count - 1)->id};
    client->move.stage = SW_MOVE_FINISHING;
    client->requests.commands_wait = false;
    client->download.stream.size = 0;
    check(client, sw_value_copy_change_node(&client->values, NULL));
    check(client, sw_protocol_send(client, sw_pb_ClientMessage_arrive_tag, sw_pb_Arrive_fields,
                                   &arrival, NULL));
    sw_link_hurry(client->link);
}

static void forget_link(sw_move *move)
{
    if (move->link) {
        sw_link_end(move->link, SW_OK);
    }
    move->link = NULL;
    move->stage = SW_MOVE_NONE;
}

void sw_move_end(sw_client *client, const sw_error *why)
{
    if (client->move.stage == SW_MOVE_DEPARTING) {
        arrive(client);
    }
    sw_requests_fail_left_behind(&client->requests, why);
    forget_link(&client->move);
}

static void change_links(sw_client *client)
{
    sw_move *move = &client->move;
    sw_link *old = client->link;
    /* A command must not overtake one that the old node has yet to get. */
    client->requests.commands_wait = sw_link_state(old).queued[SW_CHANNEL_CONTROL] > 0;
    check(client, sw_protocol_send(client, sw_pb_ClientMessage_depart_tag, sw_pb_Depart_fields,
                                   &(sw_pb_Depart){0}, NULL));
    sw_link_hurry(old);
    use_link(client, move->link);
    move->link = old;
    move->stage = SW_MOVE_DEPARTING;
    client->ending.status = SW_OK;
    client->requests.minor = move->minor;
    sw_requests_change_node(&client->requests);
    sw_meshes_join(&client->meshes, client->download.world, true, false);
    sw_replica_change_node(client->replica);
    check(client, sw_client_feed_start(client, NULL));
}

static sw_status take_welcome(sw_client *client, sw_span body, sw_error *error)
{
    sw_move *move = &client->move;
    sw_pb_Welcome welcome;
    SW_TRY(sw_protocol_read_welcome(client, move->link, body, &welcome, error));
    if (welcome.cluster != move->cluster || welcome.player != client->connection.player ||
        (sw_role)welcome.role != client->connection.role) {
        return sw_fail(error, SW_FORBIDDEN, "the other node takes this client for another");
    }
    sw_link_trust(move->link);
    move->minor = welcome.minor;
    move->stage = SW_MOVE_WAITING;
    return SW_OK;
}

static void take_unreliable(sw_client *client, sw_span packet)
{
    sw_span rest = packet;
    sw_settled settled;
    if (sw_take_message_prefix(&rest) || sw_settled_read(&rest, &settled, NULL) != SW_OK ||
        rest.size == 0) {
        return;
    }
    change_links(client);
    if (client->move.unasked) {
        sw_move_end(client, &(sw_error){SW_TIMED_OUT, "the node stopped answering"});
    }
    sw_protocol_receive(client, SW_CHANNEL_SNAPSHOTS, packet, NULL);
}

static sw_status take_from_new_node(sw_client *client, const sw_message *message, sw_error *error)
{
    sw_link *link = client->move.link;
    if (message->tag == sw_pb_ServerMessage_challenge_tag && !link->trusted) {
        return sw_protocol_take_challenge(client, link, message->body, error);
    }
    if (message->tag == sw_pb_ServerMessage_welcome_tag && !link->trusted) {
        return take_welcome(client, message->body, error);
    }
    return message->tag == sw_pb_ServerMessage_rights_tag && link->trusted
               ? sw_protocol_take(client, message, error)
               : SW_OK;
}

static sw_status take_from_old_node(sw_client *client, const sw_message *message, sw_error *error)
{
    const bool departing = client->move.stage == SW_MOVE_DEPARTING;
    switch (message->tag) {
    case sw_pb_ServerMessage_departed_tag:
        if (departing) {
            arrive(client);
        }
        return SW_OK;
    case sw_pb_ServerMessage_block_tag:
    case sw_pb_ServerMessage_values_tag:
    case sw_pb_ServerMessage_message_tag:
        return departing ? sw_protocol_take(client, message, error) : SW_OK;
    case sw_pb_ServerMessage_result_tag:
    case sw_pb_ServerMessage_answer_tag:
    case sw_pb_ServerMessage_refusal_tag:
        return sw_is_mesh_request(message->id) ? SW_OK : sw_protocol_take(client, message, error);
    default:
        return SW_OK;
    }
}

sw_status sw_move_receive(sw_client *client, sw_net_channel channel, sw_span bytes, sw_error *error)
{
    if (channel == SW_CHANNEL_SNAPSHOTS) {
        if (client->move.stage == SW_MOVE_WAITING) {
            take_unreliable(client, bytes);
        }
        return SW_OK;
    }
    sw_message message;
    SW_TRY(sw_message_open(bytes, &message, error));
    return client->move.stage >= SW_MOVE_DEPARTING ? take_from_old_node(client, &message, error)
                                                   : take_from_new_node(client, &message, error);
}

bool sw_move_replaces_link(sw_client *client, bool may_go_on)
{
    sw_move *move = &client->move;
    if (move->stage == SW_MOVE_WAITING && may_go_on) {
        change_links(client);
        sw_move_end(client, &(sw_error){SW_SHUTDOWN, "the connection to the last node ended"});
        return true;
    }
    if (move->link && move->stage < SW_MOVE_DEPARTING) {
        move->target = *node_of(client, move->link);
        move->has_target = true;
    }
    forget_link(move);
    return false;
}

/* The hello is the first that it sends, once the transport has connected. */
static bool has_stalled(const sw_link *link)
{
    return !link->trusted &&
           link->handshake_ns > (link->bytes_sent == 0 ? UNANSWERED_NS : ATTEMPT_NS);
}

static bool is_over(const sw_client *client)
{
    const sw_move *move = &client->move;
    if (move->stage >= SW_MOVE_DEPARTING) {
        return move->stage == SW_MOVE_FINISHING && client->requests.left_behind == 0;
    }
    return (move->unasked && move->heard_ns > move->began_ns) || has_stalled(move->link) ||
           client->now_ns - move->began_ns > LONGEST_MOVE_NS;
}

void sw_move_update(sw_client *client)
{
    sw_move *move = &client->move;
    if (move->link && is_over(client)) {
        forget_link(move);
    }
    if (!client->link || move->others.nodes_count == 0 || stays(client)) {
        return;
    }
    if (has_stalled(client->link)) {
        sw_link_end(client->link, SW_UNREACHABLE);
    } else if (!move->link && client->def.reconnect && client->replica &&
               client->now_ns - move->heard_ns > SILENCE_NS &&
               client->connection.state == SW_CLIENT_JOINED &&
               client->now_ns - move->began_ns > SILENCE_NS / 4) {
        begin(client, &move->others.nodes[move->turn++ % move->others.nodes_count], true);
    }
}

void sw_move_probe(sw_client *client)
{
    if (client->move.stage == SW_MOVE_WAITING) {
        uint8_t probe[SW_MIN_DATAGRAM];
        sw_link_send(client->move.link, SW_CHANNEL_SNAPSHOTS,
                     (sw_span){probe, sw_replica_write_probe(client->replica, probe)});
    }
}
