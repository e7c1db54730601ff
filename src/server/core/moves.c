#include "server/core/moves.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#include "server/core/state.h"
#include "sim/share/anywhere.h"

/* All in seconds. A client follows its boat once that has been on another node for the first of
 * these and is well past the border, or has been there for the second. */
#define CLEAR_SECONDS 1.0
#define LINGERING_SECONDS 20.0
#define CLEAR_METRES 25.0

#define REVIEW_SECONDS 0.25
#define BEHIND_SECONDS 0.5
#define STEERED_TOGETHER_SECONDS                                                                   \
    30.0                        /* bodies last steered this close in time are all its boats        \
                                 */
#define FIRST_RETRY_SECONDS 4.0 /* after an offer that it has not taken; it doubles */
#define MOST_DOUBLINGS 4
#define LONGEST_STAGE_SECONDS 20.0 /* of a move */

static uint64_t ticks_in(const sw_server *server, double seconds)
{
    return (uint64_t)ceil(seconds * server->tick_rate);
}

static void enter(const sw_server *server, sw_visitor *visitor, sw_visitor_stage stage)
{
    visitor->stage = stage;
    visitor->stage_tick = sw_sim_tick(server->sim);
}

void sw_moves_note_steering(sw_session *session, sw_body_id body, uint64_t tick)
{
    sw_recent_body *recent = session->visitor.steered;
    size_t at = 0;
    while (at < SW_MAX_STEERED - 1 && recent[at].id != body) {
        at++;
    }
    memmove(recent + 1, recent, at * sizeof *recent);
    recent[0] = (sw_recent_body){body, tick};
}

/* False if this client cannot reach that node. No name is looked up. */
static bool address_for(const sw_session *session, const sw_peer_node *peer, sw_pb_Node *node)
{
    *node = (sw_pb_Node){0};
    const sw_transport_kind transport = sw_link_state(session->link).transport;
    const bool near = sw_address_is_loopback(&session->link->address);
    if (peer->leaving || transport == SW_TRANSPORT_CUSTOM) {
        return false;
    }
    if (transport == SW_TRANSPORT_WEBSOCKET) {
        snprintf(node->url, sizeof node->url, "%s", peer->card.websocket);
        return node->url[0] != '\0' && (near || strncmp(node->url, "ws://127.", 9) != 0);
    }
    char host[SW_HOST_SIZE];
    sw_address address = {0};
    struct in_addr ip;
    if (sw_address_split(peer->card.address, host, &address.port, NULL) != SW_OK ||
        inet_pton(AF_INET, host, &ip) != 1) {
        return false;
    }
    node->ip = address.ip = ntohl(ip.s_addr);
    node->port = address.port;
    return address.ip != 0 && address.port != 0 && (near || !sw_address_is_loopback(&address));
}

/* It has fallen silent, or has stopped stepping. */
static bool is_behind(const sw_server *server, const sw_peer_node *peer)
{
    return peer->tick + ticks_in(server, BEHIND_SECONDS) < sw_sim_tick(server->sim);
}

/* Each client has its own order, so that those of a node that dies spread over the rest. */
static sw_pb_Nodes others_for(const sw_server *server, const sw_session *session)
{
    sw_pb_Nodes others = {0};
    uint64_t ranks[SW_COUNT(others.nodes)];
    const sw_peer_node *peer;
    for (size_t cursor = 0; (peer = sw_node_next_peer(server->node, &cursor));) {
        sw_pb_Node node;
        if (peer == sw_node_self(server->node) || !address_for(session, peer, &node)) {
            continue;
        }
        /* A standby comes after a holder, since it closes its server as it takes over. */
        const uint64_t rank = sw_key_mix(session->visitor.connection, peer->id) >> 2 |
                              (uint64_t)(peer->territory == 0) << 62 |
                              (uint64_t)is_behind(server, peer) << 63;
        size_t at = others.nodes_count;
        others.nodes_count = (pb_size_t)(at < SW_COUNT(ranks) ? at + 1 : at);
        for (; at > 0 && ranks[at - 1] > rank; at--) {
            if (at < SW_COUNT(ranks)) {
                ranks[at] = ranks[at - 1];
                others.nodes[at] = others.nodes[at - 1];
            }
        }
        if (at < SW_COUNT(ranks)) {
            ranks[at] = rank;
            others.nodes[at] = node;
        }
    }
    return others;
}

static uint64_t hash_of_peers(const sw_server *server)
{
    uint64_t sum = 0;
    const sw_peer_node *peer;
    for (size_t cursor = 0; (peer = sw_node_next_peer(server->node, &cursor));) {
        const uint64_t seed =
            peer->id + 4ULL * peer->territory + 2ULL * is_behind(server, peer) + peer->leaving;
        sum += XXH3_64bits_withSeed(peer->card.address, strlen(peer->card.address), seed) +
               XXH3_64bits_withSeed(peer->card.websocket, strlen(peer->card.websocket), ~seed);
    }
    return sum | 1;
}

typedef struct boats {
    sw_body_id first;
    bool any_here;
} boats;

static void consider(const sw_server *server, const sw_session *session, sw_body_id body,
                     boats *found)
{
    if (sw_sim_has_body(server->sim, body) &&
        sw_grants_check_steering(&server->grants, session, body, NULL) == SW_OK) {
        found->first = found->first ? found->first : body;
        found->any_here |= sw_sim_holds(server->sim, body);
    }
}

/* Those that it has steered lately, or else those that it may. */
static boats boats_of(const sw_server *server, const sw_session *session)
{
    boats found = {0};
    const sw_recent_body *recent = session->visitor.steered;
    SW_EACH (const sw_recent_body, each, recent, SW_MAX_STEERED) {
        if (each->tick + ticks_in(server, STEERED_TOGETHER_SECONDS) >= recent->tick) {
            consider(server, session, each->id, &found);
        }
    }
    const sw_holder *holder =
        found.first ? NULL : sw_rights_holder(&server->rights, session->player);
    for (size_t i = 0; holder && i < holder->grants.count; i++) {
        if (holder->grants.at[i].allowed & SW_MAY_STEER) {
            consider(server, session, holder->grants.at[i].body, &found);
        }
    }
    return found;
}

static bool is_clear_of_here(const sw_server *server, sw_body_id body)
{
    const sw_territory here = sw_node_self(server->node)->territory;
    const double *at = sw_sim_table(server->sim).states[SW_SLOT_OF(body)].position;
    for (int i = 0; here != 0 && i < 9; i++) {
        const int across = i % 3 - 1, along = i / 3 - 1;
        const double point[3] = {at[0] + CLEAR_METRES * across, at[1],
                                 at[2] + CLEAR_METRES * along};
        if (sw_node_territory_at(server->node, point) == here) {
            return false;
        }
    }
    return true;
}

/* False if it should stay. */
static bool choose_node(const sw_server *server, sw_session *session, sw_pb_Node *node)
{
    sw_visitor *visitor = &session->visitor;
    const uint64_t tick = sw_sim_tick(server->sim);
    const boats found = boats_of(server, session);
    const bool away = found.first != 0 && !found.any_here;
    visitor->away_tick = !away ? 0 : visitor->away_tick ? visitor->away_tick : tick;
    const sw_peer_node *holder =
        away ? sw_node_holder(server->node, sw_sim_holder(server->sim, found.first)) : NULL;
    const bool reachable = holder && holder != sw_node_self(server->node) &&
                           !is_behind(server, holder) && address_for(session, holder, node);
    if (server->visits.shedding && !reachable) {
        const sw_pb_Nodes others = others_for(server, session);
        *node = others.nodes[0];
        return others.nodes_count > 0;
    }
    return reachable &&
           (server->visits.shedding ||
            tick >= visitor->away_tick + ticks_in(server, is_clear_of_here(server, found.first)
                                                              ? CLEAR_SECONDS
                                                              : LINGERING_SECONDS));
}

/* A feed is one node's, so its reader stays. */
static void review(const sw_server *server, sw_session *session, uint64_t peers_hash)
{
    sw_visitor *visitor = &session->visitor;
    if (visitor->nodes_hash != peers_hash) {
        visitor->nodes_hash = peers_hash;
        visitor->offer_tick = visitor->offers = 0;
        const sw_pb_Nodes others = others_for(server, session);
        sw_session_send(session, 0, sw_pb_ServerMessage_nodes_tag, sw_pb_Nodes_fields, &others);
    }
    const uint64_t tick = sw_sim_tick(server->sim);
    sw_pb_Node node;
    if (session->view && !session->feed.subscribed && choose_node(server, session, &node) &&
        tick >= visitor->offer_tick) {
        visitor->offer_tick = tick + (ticks_in(server, FIRST_RETRY_SECONDS) << visitor->offers);
        visitor->offers += visitor->offers < MOST_DOUBLINGS;
        sw_session_send(session, 0, sw_pb_ServerMessage_move_tag, sw_pb_Node_fields, &node);
    }
}

sw_status sw_moves_expect(sw_server *server, sw_session *session, const sw_pb_Hello *hello,
                          sw_error *error)
{
    SW_TRY(sw_snapshots_open_view(&server->snapshots, session, error));
    SW_TRY(sw_routing_expect(server->routing, session, error));
    sw_view_expect_delay(session->view); /* a request may have waited for the move */
    for (size_t i = hello->steers_count; i-- > 0;) {
        sw_moves_note_steering(session, hello->steers[i], sw_sim_tick(server->sim));
        if (session->role == SW_ROLE_ADMIN) {
            SW_TRY(sw_commands_note_steered(&server->commands, session, hello->steers[i], error));
        }
    }
    return SW_OK;
}

static sw_status arrive(sw_server *server, sw_session *session, sw_span body, sw_error *error)
{
    sw_pb_Arrive arrival = sw_pb_Arrive_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Arrive_fields, &arrival, error));
    SW_TRY(
        sw_uploads_go_on(&server->uploads, session, arrival.item_count, arrival.last_item, error));
    enter(server, &session->visitor, SW_VISITOR_HERE);
    sw_visits_claim(server, session);
    server->visits.moves_in++;
    sw_logger_write(&server->logger, SW_LOG_INFO, "client_arrived",
                    "player %" PRIu64 " has moved here from %s", session->player,
                    sw_address_format(&session->link->address).text);
    return SW_OK;
}

/* Its requests that wait for a tick need it to be here until they are taken. */
static void finish_departure(sw_server *server, sw_session *session)
{
    if (!session->identity || session->early.queue.size > 0) {
        return;
    }
    sw_session_send(session, 0, sw_pb_ServerMessage_departed_tag, sw_pb_Departed_fields,
                    &(sw_pb_Departed){0});
    sw_link_hurry(session->link);
    enter(server, &session->visitor, SW_VISITOR_DEPARTED);
    sw_routing_see_off(server->routing, session);
    sw_admission_leave(&server->admission, session, SW_OK);
    sw_session_stop_sending(session);
    server->visits.moves_out++;
    sw_logger_write(&server->logger, SW_LOG_INFO, "client_moved",
                    "player %" PRIu64 " has moved to another node", session->player);
}

sw_status sw_moves_take(sw_server *server, sw_session *session, const sw_message *message,
                        sw_error *error)
{
    sw_visitor *visitor = &session->visitor;
    const bool arrives = message->tag == sw_pb_ClientMessage_arrive_tag;
    if (!server->node || !session->identity ||
        visitor->stage != (arrives ? SW_VISITOR_ARRIVING : SW_VISITOR_HERE)) {
        return sw_fail(error, SW_MALFORMED, "Depart and Arrive come once, in a move between nodes");
    }
    if (arrives) {
        return arrive(server, session, message->body, error);
    }
    enter(server, visitor, SW_VISITOR_DEPARTING);
    sw_streams_hand_over(&server->streams, session);
    finish_departure(server, session);
    return SW_OK;
}

void sw_moves_tick(sw_server *server)
{
    const uint64_t tick = sw_sim_tick(server->sim), period = ticks_in(server, REVIEW_SECONDS);
    sw_node_card card = sw_node_self(server->node)->card;
    card.clients = server->sessions.admitted;
    sw_node_set_card(server->node, &card);
    uint64_t peers_hash = 0;
    for (size_t i = 0; i < server->sessions.list.count; i++) {
        sw_session *session = server->sessions.list.at[i];
        const sw_visitor *visitor = &session->visitor;
        if (visitor->stage == SW_VISITOR_DEPARTING) {
            finish_departure(server, session);
        } else if (visitor->stage != SW_VISITOR_HERE) {
            if (tick > visitor->stage_tick + ticks_in(server, LONGEST_STAGE_SECONDS) &&
                (visitor->stage != SW_VISITOR_DEPARTED || session->commands_waiting == 0)) {
                sw_link_end(session->link, SW_TIMED_OUT);
            }
        } else if (visitor->can_move && session->identity &&
                   (server->visits.shedding || visitor->nodes_hash == 0 ||
                    (tick + visitor->connection / 2) % period == 0)) {
            peers_hash = peers_hash ? peers_hash : hash_of_peers(server);
            review(server, session, peers_hash);
        }
    }
}

/* Its card loses its addresses, which also makes each client due another offer. */
void sw_server_shed_clients(sw_server *server)
{
    server->visits.shedding = true;
    sw_node_set_card(server->node, &(sw_node_card){0});
}

bool sw_server_has_clients_to_shed(const sw_server *server)
{
    for (size_t i = 0; i < server->sessions.list.count; i++) {
        const sw_session *session = server->sessions.list.at[i];
        const bool may_move = session->visitor.can_move && session->view &&
                              !session->feed.subscribed &&
                              others_for(server, session).nodes_count > 0;
        if (!session->link->ending &&
            (may_move || session->visitor.stage >= SW_VISITOR_DEPARTING)) {
            return true;
        }
    }
    return false;
}
