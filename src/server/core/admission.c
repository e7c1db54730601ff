/* The handshake. Without a key: Hello, Welcome. With one: Hello with a ticket, Challenge, and then
 * Hello and Welcome under seal, by which each side shows that it has the token's secret. */
#include <inttypes.h>
#include <sodium.h>

#include "kernel/labels.h"
#include "server/core/core.h"

#define MILLISECOND_NS 1000000

static void set_limits(const sw_server *server, sw_session *session)
{
    const uint32_t rate = server->tick_rate;
    const sw_message_rate messages = sw_message_rate_of(session->role);
    session->messages = sw_allowance_of(messages.per_second, messages.burst, rate);
    if (session->role == SW_ROLE_ADMIN) {
        session->work = sw_allowance_of(250 * MILLISECOND_NS, 8 * MILLISECOND_NS, rate);
    } else {
        session->work = sw_allowance_of(20 * MILLISECOND_NS, 4 * MILLISECOND_NS, rate);
    }
}

static sw_status challenge(sw_server *server, sw_session *session, const sw_pb_Hello *hello,
                           sw_error *error)
{
    if (hello->ticket.size == 0) {
        return sw_fail(error, SW_TOKEN_REQUIRED,
                       "the server has a key, so it needs a join token; `seaway token` makes them");
    }
    SW_TRY(sw_ticket_open(server->key, hello->ticket.bytes, hello->ticket.size, &session->ticket,
                          error));
    if (hello->random.size != SW_RANDOM_SIZE) {
        return sw_fail(error, SW_MALFORMED, "random: a hello with a ticket needs %d bytes",
                       SW_RANDOM_SIZE);
    }
    sw_pb_Challenge reply = {.random.size = SW_RANDOM_SIZE};
    randombytes_buf(reply.random.bytes, SW_RANDOM_SIZE);
    sw_session_send(server, session, 0, sw_pb_ServerMessage_challenge_tag, sw_pb_Challenge_fields,
                    &reply);
    sw_seal_start(&session->link->seal, session->ticket.secret, hello->random.bytes,
                  reply.random.bytes, true);
    return SW_OK;
}

static sw_status check_wishes(const sw_session *session, const sw_pb_Hello *hello, sw_error *error)
{
    if ((unsigned)hello->follow > sw_pb_Hello_Follow_BODIES ||
        (unsigned)hello->role > sw_pb_Role_ADMIN) {
        return sw_fail(error, SW_INVALID, "the hello's follow or role is not in the schema");
    }
    if (hello->follow != sw_pb_Hello_Follow_NOTHING && !sw_link_has_channels(session->link)) {
        return sw_fail(error, SW_INVALID, "content and snapshots need %d ENet channels",
                       SW_CHANNEL_COUNT);
    }
    if (hello->player > SW_MAX_ID) {
        return sw_fail(error, SW_LIMIT, "a player's ID must be below 2^53");
    }
    return SW_OK;
}

/* Finds out who the client is, and ends its earlier connection if that lingers. */
static sw_status identify(sw_server *server, sw_session *session, const sw_pb_Hello *hello,
                          sw_error *error)
{
    const sw_ticket *ticket = server->def.key ? &session->ticket : NULL;
    uint8_t instance[SW_INSTANCE_SIZE];
    if (hello->instance.size == sizeof instance) {
        memcpy(instance, hello->instance.bytes, sizeof instance);
    } else {
        randombytes_buf(instance, sizeof instance);
    }
    sw_visit *visit;
    bool first;
    SW_TRY(sw_ledger_enter(&server->ledger, ticket, instance, server->now, &visit, &first, error));
    if (!visit->session && server->stats.clients >= server->def.max_clients) {
        if (first) { /* so that its token is not used up */
            sw_ledger_forget(&server->ledger, visit);
        }
        return sw_fail(error, SW_SERVER_FULL, "the server has its limit of %u clients",
                       server->def.max_clients);
    }
    const bool local = !ticket && sw_address_is_loopback(&session->link->address);
    const sw_role allowed = ticket ? ticket->def.role : local ? SW_ROLE_ADMIN : SW_ROLE_OBSERVER;
    const sw_player_id named = ticket ? ticket->def.player : local ? hello->player : 0;
    session->role =
        hello->has_role && (sw_role)hello->role < allowed ? (sw_role)hello->role : allowed;
    session->player = named ? named : visit->player;
    if (ticket && first) {
        sw_grants_from_token(server, session);
    }
    if (visit->session) {
        visit->session->visit = NULL;
        sw_link_end(visit->session->link, SW_OK);
    }
    visit->session = session;
    session->visit = visit;
    return SW_OK;
}

enum { MAX_BODIES_IN_VIEW = 4096 }; /* for all but admins */

static void welcome(sw_server *server, sw_session *session, const sw_pb_Hello *hello)
{
    session->link->trusted = true;
    session->wants_bodies = hello->follow == sw_pb_Hello_Follow_BODIES;
    session->view_options =
        (sw_view_options){.plain = hello->plain || hello->revision != sw_simulation_revision(),
                          .touches = hello->extensions & sw_pb_Extension_TOUCHES,
                          .joint_updates = hello->extensions & sw_pb_Extension_JOINT_UPDATES,
                          .floodwater = hello->extensions & sw_pb_Extension_FLOODWATER,
                          .gear = hello->extensions & sw_pb_Extension_GEAR,
                          .radius = hello->radius,
                          .budget = hello->budget,
                          .max_predicted = hello->max_predicted,
                          .max_in_view = session->role == SW_ROLE_ADMIN ? 0 : MAX_BODIES_IN_VIEW};
    set_limits(server, session);
    server->stats.clients++;
    server->stats.joins++;
    const sw_pb_Welcome reply = {.protocol = SW_PROTOCOL_VERSION,
                                 .revision = sw_simulation_revision(),
                                 .epoch = server->epoch,
                                 .tick = sw_sim_tick(server->sim),
                                 .tick_rate = server->tick_rate,
                                 .role = (sw_pb_Role)session->role,
                                 .player = session->player,
                                 .features = sw_pb_Feature_COLLISION_TRIANGLES |
                                             sw_pb_Feature_JOINT_GEAR | sw_pb_Feature_FLOODING |
                                             sw_pb_Feature_CHANNELS};
    sw_session_send(server, session, 0, sw_pb_ServerMessage_welcome_tag, sw_pb_Welcome_fields,
                    &reply);
    sw_grants_announce(server, session);
    if (hello->follow != sw_pb_Hello_Follow_NOTHING) {
        sw_feed_start(server, session);
    }
    sw_server_log(server, SW_LOG_INFO, "client_joined", "player %" PRIu64 " joined from %s as %s",
                  session->player, sw_address_format(&session->link->address).text,
                  sw_role_labels[session->role]);
}

sw_status sw_admission_hello(sw_server *server, sw_session *session, sw_span body, sw_error *error)
{
    sw_pb_Hello hello = sw_pb_Hello_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Hello_fields, &hello, error));
    if (hello.protocol != SW_PROTOCOL_VERSION) {
        return sw_fail(error, SW_VERSION, "the client speaks protocol %u, and the server %d",
                       hello.protocol, SW_PROTOCOL_VERSION);
    }
    if (server->def.key && !session->link->seal.on) {
        return challenge(server, session, &hello, error);
    }
    if (!server->def.key && hello.ticket.size != 0) {
        return sw_fail(error, SW_INVALID,
                       "the server has no key to check a join token with; connect without one");
    }
    SW_TRY(check_wishes(session, &hello, error));
    SW_TRY(identify(server, session, &hello, error));
    welcome(server, session, &hello);
    return SW_OK;
}
