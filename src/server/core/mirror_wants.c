/* What clients see and steer may be on other nodes, so it is asked for as mirrors. */
#include "server/core/state.h"
#include "sim/share/anywhere.h"

#define WANT_SECONDS 0.25

/* A new view waits this long at most for the bodies that it looks from, and then for
 * those around them. So a client is not told that it has all when it has only one node's. */
#define BODIES_SECONDS 1.0

/* True if the simulation has it, or it is known to be gone. */
static bool want_body(const sw_server *server, sw_body_id body)
{
    if (!sw_sim_may_have_body(server->sim, body)) {
        return true;
    }
    sw_node_want_body(server->node, body); /* also its own, which may be handed over */
    return sw_sim_has_body(server->sim, body);
}

static bool want_bodies(const sw_server *server, const sw_session *session)
{
    bool all = true;
    const sw_holder *holder = sw_rights_holder(&server->rights, session->player);
    for (size_t i = 0; holder && i < holder->grants.count; i++) {
        all &= !holder->grants.at[i].allowed || want_body(server, holder->grants.at[i].body);
    }
    SW_EACH (const sw_body_id, body, session->steered, SW_MAX_STEERED) {
        all &= want_body(server, *body);
    }
    if (session->wants_one_holder && sw_holder_key_kind(session->holder) == SW_HOLDER_BODY) {
        all &= want_body(server, sw_holder_key_id(session->holder));
    }
    if (session->wants_values == sw_pb_Hello_Values_ALL_VALUES) {
        sw_node_want_body(server->node, SW_EVERY_HOLDER);
        all &= sw_sim_tick(server->sim) >=
               session->visitor.wanted_tick + sw_node_circle_ticks(server->node);
    }
    return all;
}

static void want_circle(void *node, const double centre[2], double radius)
{
    sw_node_want_circle(node, (const double[3]){centre[0], 0.0, centre[1]}, radius);
}

static uint64_t ticks_in(const sw_server *server, double seconds)
{
    return (uint64_t)ceil(seconds * server->tick_rate);
}

static void want(const sw_server *server, sw_session *session)
{
    sw_visitor *visitor = &session->visitor;
    const uint64_t tick = sw_sim_tick(server->sim);
    visitor->wanted_tick = visitor->wanted_tick ? visitor->wanted_tick : tick;
    const bool placed = want_bodies(server, session) ||
                        tick >= visitor->wanted_tick + ticks_in(server, BODIES_SECONDS);
    const bool looks = session->view && (placed || !visitor->withheld) &&
                       sw_view_circles(session->view, want_circle, server->node);
    if (looks && visitor->opens_tick == 0) {
        visitor->opens_tick = tick + sw_node_circle_ticks(server->node);
    }
    if (session->wants_bodies ? looks && tick >= visitor->opens_tick : placed) {
        visitor->withheld = false;
    }
}

void sw_want_mirrors(sw_server *server)
{
    const uint64_t period = ticks_in(server, WANT_SECONDS);
    for (size_t i = 0; i < server->sessions.list.count; i++) {
        sw_session *session = server->sessions.list.at[i];
        const bool due = (sw_sim_tick(server->sim) + session->visitor.connection / 2) % period == 0;
        if (session->identity && (due || session->visitor.withheld)) {
            want(server, session);
        }
    }
}
