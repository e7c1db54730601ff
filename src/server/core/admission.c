#include "server/core/admission.h"

#include <inttypes.h>
#include <sodium.h>

#include "kernel/labels.h"
#include "net/rates.h"

#define MILLISECOND_NS 1000000

static void set_limits(sw_session *session, uint32_t rate)
{
    const sw_message_rate messages = sw_message_rate_of(session->role);
    session->messages = sw_rate_limit_of(messages.per_second, messages.burst, rate);
    if (session->role == SW_ROLE_ADMIN) {
        session->work = sw_rate_limit_of(250 * MILLISECOND_NS, 8 * MILLISECOND_NS, rate);
    } else {
        session->work = sw_rate_limit_of(20 * MILLISECOND_NS, 4 * MILLISECOND_NS, rate);
    }
}

static sw_status challenge(sw_admission *admission, sw_session *session, const sw_pb_Hello *hello,
                           sw_error *error)
{
    if (hello->ticket.size == 0) {
        return sw_fail(error, SW_TOKEN_REQUIRED,
                       "the server has a key, so it needs a join token; `seaway token` makes them");
    }
    SW_TRY(sw_ticket_open(admission->key, hello->ticket.bytes, hello->ticket.size, &session->ticket,
                          error));
    if (hello->random.size != SW_RANDOM_SIZE) {
        return sw_fail(error, SW_MALFORMED, "random: a hello with a ticket needs %d bytes",
                       SW_RANDOM_SIZE);
    }
    sw_pb_Challenge reply = {.random.size = SW_RANDOM_SIZE};
    randombytes_buf(reply.random.bytes, SW_RANDOM_SIZE);
    sw_session_send(session, 0, sw_pb_ServerMessage_challenge_tag, sw_pb_Challenge_fields, &reply);
    sw_seal_start(&session->link->seal, session->ticket.secret, hello->random.bytes,
                  reply.random.bytes, true);
    return SW_OK;
}

static sw_status check_hello(const sw_session *session, const sw_pb_Hello *hello, sw_error *error)
{
    if ((unsigned)hello->follow > sw_pb_Hello_Follow_BODIES ||
        (unsigned)hello->role > sw_pb_Role_ADMIN) {
        return sw_fail(error, SW_INVALID, "the hello's follow or role is not in the schema");
    }
    if (hello->follow != sw_pb_Hello_Follow_NOTHING &&
        !sw_link_state(session->link).has_all_channels) {
        return sw_fail(error, SW_INVALID, "content and snapshots need %d ENet channels",
                       SW_CHANNEL_COUNT);
    }
    if (hello->player > SW_MAX_ID) {
        return sw_fail(error, SW_LIMIT, "a player's ID must be below 2^53");
    }
    return SW_OK;
}

/* Finds out who the client is, and ends its earlier connection if that lingers. */
static sw_status identify(sw_admission *admission, sw_session *session, const sw_pb_Hello *hello,
                          sw_error *error)
{
    const sw_ticket *ticket = admission->has_key ? &session->ticket : NULL;
    uint8_t instance[SW_INSTANCE_SIZE];
    if (hello->instance.size == sizeof instance) {
        memcpy(instance, hello->instance.bytes, sizeof instance);
    } else {
        randombytes_buf(instance, sizeof instance);
    }
    sw_identity *identity;
    bool first;
    SW_TRY(sw_identities_find(&admission->identities, ticket, instance, session->all->now,
                              &identity, &first, error));
    if (!identity->session && session->all->admitted >= admission->max_clients) {
        if (first) { /* so that its token is not used up */
            sw_identities_forget(&admission->identities, identity);
        }
        return sw_fail(error, SW_SERVER_FULL, "the server has its limit of %u clients",
                       admission->max_clients);
    }
    const bool local = !ticket && sw_link_state(session->link).local;
    const sw_role allowed = ticket ? ticket->def.role : local ? SW_ROLE_ADMIN : SW_ROLE_OBSERVER;
    const sw_player_id named = ticket ? ticket->def.player : local ? hello->player : 0;
    session->role =
        hello->has_role && (sw_role)hello->role < allowed ? (sw_role)hello->role : allowed;
    session->player = named ? named : identity->player;
    if (ticket && first) {
        sw_grants_add_from_token(admission->grants, session);
    }
    if (identity->session) {
        identity->session->identity = NULL;
        sw_link_end(identity->session->link, SW_OK);
    }
    identity->session = session;
    session->identity = identity;
    return SW_OK;
}

enum { MAX_BODIES_IN_VIEW = 4096 }; /* for all but admins */

static void welcome(sw_admission *admission, sw_session *session, const sw_pb_Hello *hello)
{
    sw_link_trust(session->link);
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
    const uint32_t tick_rate = sw_world_tick_rate(sw_sim_world(admission->sim));
    set_limits(session, tick_rate);
    session->all->admitted++;
    admission->joins++;
    const sw_pb_Welcome reply = {.protocol = SW_PROTOCOL_VERSION,
                                 .revision = sw_simulation_revision(),
                                 .epoch = admission->epoch,
                                 .tick = sw_sim_tick(admission->sim),
                                 .tick_rate = tick_rate,
                                 .role = (sw_pb_Role)session->role,
                                 .player = session->player,
                                 .features = sw_pb_Feature_COLLISION_TRIANGLES |
                                             sw_pb_Feature_JOINT_GEAR | sw_pb_Feature_FLOODING |
                                             sw_pb_Feature_CHANNELS | sw_pb_Feature_ID_SKIPS};
    sw_session_send(session, 0, sw_pb_ServerMessage_welcome_tag, sw_pb_Welcome_fields, &reply);
    sw_grants_announce(admission->grants, session);
    if (hello->follow != sw_pb_Hello_Follow_NOTHING) {
        sw_uploads_start(admission->uploads, session);
    }
    sw_logger_write(session->all->logger, SW_LOG_INFO, "client_joined",
                    "player %" PRIu64 " joined from %s as %s", session->player,
                    sw_address_format(&session->link->address).text, sw_role_labels[session->role]);
}

sw_status sw_admission_hello(sw_admission *admission, sw_session *session, sw_span body,
                             sw_error *error)
{
    sw_pb_Hello hello = sw_pb_Hello_init_zero;
    SW_TRY(sw_message_decode(body, sw_pb_Hello_fields, &hello, error));
    if (hello.protocol != SW_PROTOCOL_VERSION) {
        return sw_fail(error, SW_VERSION, "the client speaks protocol %u, and the server %d",
                       hello.protocol, SW_PROTOCOL_VERSION);
    }
    if (admission->has_key && !session->link->seal.on) {
        return challenge(admission, session, &hello, error);
    }
    if (!admission->has_key && hello.ticket.size != 0) {
        return sw_fail(error, SW_INVALID,
                       "the server has no key to check a join token with; connect without one");
    }
    SW_TRY(check_hello(session, &hello, error));
    SW_TRY(identify(admission, session, &hello, error));
    welcome(admission, session, &hello);
    return SW_OK;
}
