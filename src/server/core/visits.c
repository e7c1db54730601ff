#include "server/core/visits.h"

#include <inttypes.h>
#include <sodium.h>

#include "server/core/state.h"
#include "sim/support/clock.h"

/* A visit with no connection ends after as long as a silent connection does. */
#define ADRIFT_SECONDS 15

/* A server that is not served for so long has stood still, and learns as soon of who gave up. */
#define STANDSTILL_NS SW_SECOND_NS

static const sw_peer_node *staying_holder(const sw_node *node, sw_territory territory)
{
    const sw_peer_node *holder = sw_node_holder(node, territory);
    return holder && !holder->leaving ? holder : NULL;
}

/* The holder of that territory, so that one game hears of both ends of a visit. Failing that, a
 * node that holds any, since rules can do little on a standby. */
static const sw_peer_node *announcer(const sw_node *node, sw_territory home)
{
    const sw_peer_node *self = sw_node_self(node);
    const sw_peer_node *chosen = staying_holder(node, home);
    if (!chosen && self->territory != 0) {
        return self;
    }
    for (uint64_t left = sw_node_territories(node); !chosen && left != 0; left &= left - 1) {
        chosen = staying_holder(node, (sw_territory)__builtin_ctzll(left));
    }
    return chosen ? chosen : self;
}

void sw_visits_claim(sw_server *server, sw_session *session)
{
    sw_commons *commons = server->common.commons;
    sw_visitor *visitor = &session->visitor;
    const sw_visit *rival = sw_agreed_rival(&commons->agreed, &visitor->join);
    const sw_peer_node *chosen = announcer(server->node, rival ? rival->home : 0);
    visitor->batch = sw_commons_propose(
        commons, &(sw_amendment){SW_AMEND_JOIN, sw_sim_tick(server->sim), visitor->join,
                                 visitor->connection, chosen->id, .home = chosen->territory});
}

static void propose_leave(sw_server *server, const sw_visit *visit, uint64_t connection,
                          sw_status reason)
{
    sw_commons_propose(server->common.commons,
                       &(sw_amendment){SW_AMEND_LEAVE, sw_sim_tick(server->sim),
                                       sw_visit_entry(visit, SW_RIGHTS_LEFT, reason), connection,
                                       .announcer = announcer(server->node, visit->home)->id});
}

void sw_visits_note_time(sw_server *server, uint64_t now_ns)
{
    if (server->sessions.now.ns != 0 && now_ns > server->sessions.now.ns + STANDSTILL_NS) {
        server->visits.woke_ns = now_ns;
    }
}

/* A server that closes leaves its clients to go to another node. One that stood still leaves them
 * to come back, since the silence was its own. */
void sw_visits_leave(sw_server *server, sw_session *session, sw_status reason)
{
    const sw_visitor *visitor = &session->visitor;
    const sw_visit *visit = sw_agreed_visit(&server->common.commons->agreed, visitor->join.client);
    const bool stood_still = reason == SW_TIMED_OUT && server->visits.woke_ns != 0 &&
                             server->sessions.now.ns < server->visits.woke_ns + STANDSTILL_NS;
    if (visit && visitor->stage == SW_VISITOR_HERE && reason != SW_SHUTDOWN && !stood_still) {
        propose_leave(server, visit, visitor->connection, reason);
    }
}

/* The commons know the client already, and any kick will reach this node too. */
static sw_status take_mover(sw_server *server, sw_session *session, const sw_pb_Hello *hello,
                            sw_error *error)
{
    sw_visitor *visitor = &session->visitor;
    const sw_identity *known = sw_rights_identity(&server->rights, visitor->join.client);
    if (hello->follow != sw_pb_Hello_Follow_BODIES) {
        return sw_fail(error, SW_INVALID, "only a client that follows bodies can move");
    }
    if (!known || !(known->flags & SW_IS_CONNECTED) || known->player != visitor->join.player ||
        (known->session && known->session->visitor.stage == SW_VISITOR_HERE)) {
        return sw_fail(error, SW_NOT_FOUND, "the client is not on another node of this cluster");
    }
    visitor->stage = SW_VISITOR_ARRIVING;
    SW_TRY(sw_admission_seat(&server->admission, session, hello, &visitor->join, error));
    return sw_moves_expect(server, session, hello, error);
}

/* A client has done with one before it comes back, and must not gather them. */
static void end_departed(const sw_server *server, const uint64_t client[2])
{
    for (size_t i = 0; i < server->sessions.list.count; i++) {
        const sw_session *each = server->sessions.list.at[i];
        if (each->visitor.stage == SW_VISITOR_DEPARTED &&
            memcmp(each->visitor.join.client, client, sizeof each->visitor.join.client) == 0) {
            sw_link_end(each->link, SW_OK);
        }
    }
}

sw_status sw_visits_hello(sw_server *server, sw_session *session, const sw_pb_Hello *hello,
                          const sw_rights_entry *join, sw_error *error)
{
    sw_visitor *visitor = &session->visitor;
    if (visitor->connection != 0) {
        return sw_fail(error, SW_MALFORMED, "send nothing between a hello and its welcome");
    }
    if (server->visits.shedding) {
        return sw_fail(error, SW_SHUTDOWN, "this node is being drained; join another");
    }
    end_departed(server, join->client);
    *visitor = (sw_visitor){.stage_tick = sw_sim_tick(server->sim),
                            .join = *join,
                            .can_move = hello->can_move,
                            .withheld = true};
    randombytes_buf(&visitor->connection, sizeof visitor->connection);
    visitor->connection |= 1;
    if (hello->moving) {
        return take_mover(server, session, hello, error);
    }
    SW_TRY(sw_admission_check_room(&server->admission, join, server->visits.joining, error));
    SW_TRY(sw_routing_expect(server->routing, session, error));
    visitor->hello = malloc(sizeof *hello);
    if (!visitor->hello) {
        return sw_fail_memory(error);
    }
    *visitor->hello = *hello;
    visitor->stage = SW_VISITOR_JOINING;
    server->visits.joining++;
    sw_visits_claim(server, session);
    return SW_OK;
}

/* Why the commons do not have the client on this connection. */
static sw_status explain(const sw_agreed *agreed, const sw_visitor *visitor, sw_error *error)
{
    SW_TRY(sw_agreed_judge(agreed, &visitor->join, error));
    if (sw_agreed_rival(agreed, &visitor->join)) {
        return sw_fail(error, SW_REPLACED, "player %" PRIu64 " has connected again from elsewhere",
                       visitor->join.player);
    }
    return sw_fail(error, SW_TIMED_OUT, "the cluster no longer has the client on this connection");
}

/* A token's grants are given at each join, in case the node that first took it died meanwhile. */
static sw_status conclude_join(sw_server *server, sw_session *session, const sw_visit *visit,
                               sw_error *error)
{
    sw_visitor *visitor = &session->visitor;
    if (!visit || visit->connection != visitor->connection) {
        return explain(&server->common.commons->agreed, visitor, error);
    }
    visitor->join.player = visit->player;
    /* It may have forgotten an identity that the commons still have. */
    if (!sw_rights_identity(&server->rights, visit->client)) {
        SW_TRY(sw_rights_apply(&server->rights, &visitor->join, sw_sim_tick(server->sim), error));
    }
    visitor->stage = SW_VISITOR_HERE;
    return sw_admission_seat(&server->admission, session, visitor->hello, &visitor->join, error);
}

static void review(sw_server *server, sw_session *session)
{
    const sw_agreed *agreed = &server->common.commons->agreed;
    sw_visitor *visitor = &session->visitor;
    const sw_visit *visit = sw_agreed_visit(agreed, visitor->join.client);
    sw_error why;
    if (visitor->stage == SW_VISITOR_JOINING) {
        if (conclude_join(server, session, visit, &why) != SW_OK) {
            sw_session_kick(session, &why);
        }
        free(visitor->hello);
        visitor->hello = NULL;
        return;
    }
    const bool elsewhere =
        visit && visitor->stage == SW_VISITOR_HERE && visit->connection != visitor->connection;
    if (!session->identity || (visit && !elsewhere && !(session->identity->flags & SW_IS_KICKED))) {
        return;
    }
    if (elsewhere && visitor->can_move) {
        sw_streams_hand_over(&server->streams, session);
    }
    sw_admission_leave(&server->admission, session, explain(agreed, visitor, &why));
    sw_session_kick(session, &why);
}

static bool has_connection(const sw_server *server, const sw_visit *visit)
{
    if (visit->node != server->common.commons->node) {
        return sw_node_peer(server->node, visit->node) != NULL;
    }
    const sw_identity *identity = sw_rights_identity(&server->rights, visit->client);
    return identity && identity->session;
}

/* Any node may end one. The first in the log counts. */
static void end_visits_adrift(sw_server *server)
{
    const bool connected = sw_node_statistics(server->node).connected;
    for (sw_visit *visit = server->common.commons->agreed.visits; visit; visit = visit->hh.next) {
        visit->adrift = !connected || has_connection(server, visit) ? 0 : visit->adrift + 1;
        if (visit->adrift > ADRIFT_SECONDS) {
            visit->adrift = 0;
            propose_leave(server, visit, visit->connection, SW_TIMED_OUT);
        }
    }
}

static bool is_present(const sw_server *server, sw_player_id player)
{
    return sw_keymap_get(&server->visits.present, player) != SW_NONE;
}

/* A client's own node lets go of what it steered, unless that has died. The rest of a crew keeps
 * what it steers. */
static void let_go_for_the_absent(sw_server *server)
{
    const sw_agreed *agreed = &server->common.commons->agreed;
    sw_keymap_clear(&server->visits.present);
    for (const sw_visit *visit = agreed->visits; visit; visit = visit->hh.next) {
        if (!sw_keymap_put(&server->visits.present, visit->player, 0)) {
            return;
        }
    }
    for (const sw_streamed_body *body = agreed->rights.streamed; body; body = body->hh.next) {
        const size_t count = sw_sim_holds(server->sim, body->id) ? body->streams.count : 0;
        uint64_t crewed = 0;
        SW_EACH (const sw_stream, stream, body->streams.at, count) {
            crewed |= is_present(server, stream->player) ? stream->inputs : 0;
        }
        SW_EACH (const sw_stream, stream, body->streams.at, count) {
            if (stream->inputs != 0 && !is_present(server, stream->player)) {
                sw_streams_let_go(&server->streams, stream->player, body->id,
                                  stream->inputs & ~crewed);
            }
        }
    }
}

void sw_visits_update(sw_server *server)
{
    const sw_commons *commons = server->common.commons;
    sw_visits *visits = &server->visits;
    const bool new_second = sw_sim_tick(server->sim) % server->tick_rate == 0;
    if (new_second) {
        end_visits_adrift(server);
        let_go_for_the_absent(server);
    }
    if (!new_second && visits->joining == 0 &&
        visits->reviewed_serial == commons->agreed.visits_serial) {
        return;
    }
    visits->reviewed_serial = commons->agreed.visits_serial;
    visits->joining = 0;
    for (size_t i = 0; i < server->sessions.list.count; i++) {
        sw_session *session = server->sessions.list.at[i];
        if (session->visitor.connection == 0 || session->link->ending) {
            continue;
        }
        if (session->visitor.batch <= commons->heard_serial) {
            review(server, session);
        } else {
            visits->joining += session->visitor.stage == SW_VISITOR_JOINING;
        }
    }
}
