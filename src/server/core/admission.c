#include "server/core/admission.h"

#include <inttypes.h>
#include <sodium.h>

#include "kernel/assert.h"
#include "kernel/labels.h"
#include "net/rates.h"
#include "server/core/state.h"

#define MILLISECOND_NS 1000000
#define LONGEST_WAIT_NS 2000000000ULL /* of a welcome, for the recorder */

static void set_limits(sw_session *session, uint32_t rate)
{
    const sw_message_rate messages = sw_message_rate_of(session->role);
    session->messages = sw_rate_limit_of(messages.per_second, messages.burst, rate);
    session->game_messages =
        sw_rate_limit_of(SW_GAME_MESSAGES_A_SECOND, SW_GAME_MESSAGE_BURST, rate);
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
    SW_TRY(sw_token_check_match(&session->ticket.def, admission->match, error));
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
        (unsigned)hello->role > sw_pb_Role_ADMIN ||
        (unsigned)hello->values > sw_pb_Hello_Values_ALL_VALUES) {
        return sw_fail(error, SW_INVALID,
                       "the hello's follow, role or values is not in the schema");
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

static void record_departure(sw_admission *admission, const sw_identity *identity, sw_status reason)
{
    const sw_rights_entry entry = {.kind = SW_RIGHTS_LEFT,
                                   .player = identity->player,
                                   .role = identity->role,
                                   .client = {identity->client[0], identity->client[1]},
                                   .status = (uint8_t)reason};
    sw_rights_change(admission->rights, &entry, sw_sim_tick(admission->sim), NULL);
}

void sw_admission_leave(sw_admission *admission, sw_session *session, sw_status reason)
{
    if (!session->identity) {
        return;
    }
    SW_ASSERT(session->all->admitted > 0 && session->identity->session == session);
    session->all->admitted--;
    sw_streams_end_session(admission->streams, session);
    if (admission->clustered) {
        sw_visits_leave(admission->clustered, session, reason);
    } else {
        record_departure(admission, session->identity, reason);
    }
    if (!admission->clustered && sw_session_is_welcomed(session)) {
        sw_journal_add_leave(&session->all->journal, session->player, session->role, reason);
    }
    session->identity->session = NULL;
    session->identity = NULL;
    if (session->visitor.stage != SW_VISITOR_HERE) {
        return;
    }
    sw_logger_write(session->all->logger, SW_LOG_INFO, "client_left", "player %" PRIu64 " left%s%s",
                    session->player, reason == SW_OK ? "" : ": ",
                    reason == SW_OK ? "" : sw_status_name(reason));
}

void sw_admission_note_restart(sw_admission *admission)
{
    for (const sw_identity *each = admission->rights->identities; each; each = each->hh.next) {
        if (each->flags & SW_IS_CONNECTED) {
            record_departure(admission, each, SW_SHUTDOWN);
            sw_journal_add_leave(&admission->grants->sessions->journal, each->player, each->role,
                                 SW_SHUTDOWN);
        }
    }
}

/* The connection that a join takes the place of, other than one of the same client. */
static sw_session *find_rival(const sw_sessions *sessions, const sw_rights_entry *join,
                              const sw_identity *known)
{
    for (size_t i = 0; !(join->flags & SW_IS_REUSABLE) && i < sessions->list.count; i++) {
        const sw_identity *other = sessions->list.at[i]->identity;
        if (other && other != known && other->player == join->player &&
            !(other->flags & SW_IS_REUSABLE)) {
            return sessions->list.at[i];
        }
    }
    return NULL;
}

sw_status sw_admission_check_room(const sw_admission *admission, const sw_rights_entry *join,
                                  uint32_t others, sw_error *error)
{
    const sw_sessions *sessions = admission->grants->sessions;
    const sw_identity *known = sw_rights_identity(admission->rights, join->client);
    if (sessions->admitted + others >= admission->max_clients && !(known && known->session) &&
        !find_rival(sessions, join, known)) {
        return sw_fail(error, SW_SERVER_FULL, "the server has its limit of %u clients",
                       admission->max_clients);
    }
    return SW_OK;
}

/* Ends the connections that a join replaces, or finds the server full. */
static sw_status make_room(sw_admission *admission, const sw_sessions *sessions,
                           const sw_rights_entry *join, const sw_identity *known, sw_error *error)
{
    SW_TRY(sw_admission_check_room(admission, join, 0, error));
    sw_session *earlier = known ? known->session : NULL;
    sw_session *rival = find_rival(sessions, join, known);
    if (earlier) {
        sw_admission_leave(admission, earlier, SW_REPLACED);
        sw_link_end(earlier->link, SW_OK);
    }
    if (rival) {
        sw_error why;
        sw_error_set(&why, SW_REPLACED, "player %" PRIu64 " has connected again from elsewhere",
                     join->player);
        sw_admission_leave(admission, rival, SW_REPLACED);
        sw_session_kick(rival, &why);
    }
    return SW_OK;
}

/* A crash must not forget that a token was used, nor that IDs were skipped before any is given. */
static void hold_welcome(const sw_admission *admission, sw_session *session, bool spends_token)
{
    const uint64_t skip_tick = admission->rights->skip_tick;
    if (admission->durability->recording &&
        (spends_token || skip_tick > admission->durability->tick)) {
        session->welcome_tick = spends_token ? sw_sim_tick(admission->sim) + 1 : skip_tick;
        session->welcome_by_ns = session->all->now.ns + LONGEST_WAIT_NS;
    }
}

/* Finds out who the client is. */
static sw_status identify(sw_admission *admission, sw_session *session, const sw_pb_Hello *hello,
                          sw_rights_entry *join, sw_error *error)
{
    const sw_ticket *ticket = admission->has_key ? &session->ticket : NULL;
    uint8_t instance[SW_INSTANCE_SIZE];
    if (hello->instance.size == sizeof instance) {
        memcpy(instance, hello->instance.bytes, sizeof instance);
    } else {
        randombytes_buf(instance, sizeof instance);
    }
    SW_TRY(sw_identities_recognise(&admission->identities, ticket, instance, session->all->now,
                                   join, error));
    const sw_peer_state peer = sw_link_state(session->link);
    const sw_role allowed = ticket ? ticket->def.role : peer.local ? SW_ROLE_ADMIN : peer.role;
    const sw_player_id named = ticket       ? ticket->def.player
                               : peer.local ? hello->player
                                            : peer.player;
    join->role = hello->has_role && (sw_role)hello->role < allowed ? (sw_role)hello->role : allowed;
    /* Sight follows what the client is allowed, so asking to be an observer gains nothing. */
    if (allowed == SW_ROLE_PLAYER && !session->sight &&
        !(session->sight = calloc(1, sizeof *session->sight))) {
        return sw_fail_memory(error);
    }
    if (named) {
        join->player = named;
        join->flags &= ~(uint64_t)SW_IS_GUEST;
    }
    return SW_OK;
}

static void attach(sw_admission *admission, sw_session *session, const sw_rights_entry *join,
                   bool takes_grants)
{
    session->role = (sw_role)join->role;
    session->player = join->player;
    session->identity = sw_rights_identity(admission->rights, join->client);
    session->identity->session = session;
    if (admission->has_key && takes_grants) {
        sw_grants_add_from_token(admission->grants, session);
    }
}

static sw_status record_join(sw_admission *admission, sw_session *session,
                             const sw_rights_entry *join, sw_error *error)
{
    const sw_identity *known = sw_rights_identity(admission->rights, join->client);
    SW_TRY(make_room(admission, session->all, join, known, error));
    SW_TRY(sw_rights_change(admission->rights, join, sw_sim_tick(admission->sim), error));
    attach(admission, session, join, !known);
    hold_welcome(admission, session, admission->has_key && !known && !session->ticket.def.reusable);
    return SW_OK;
}

enum { MAX_BODIES_IN_VIEW = 4096 }; /* for all but admins */

static void admit(sw_admission *admission, sw_session *session, const sw_pb_Hello *hello)
{
    sw_link_trust(session->link);
    session->wants_content = hello->follow != sw_pb_Hello_Follow_NOTHING;
    session->wants_bodies = hello->follow == sw_pb_Hello_Follow_BODIES;
    session->wants_values = hello->values;
    session->takes_messages = hello->takes_messages;
    session->view_options =
        (sw_view_options){.plain = hello->plain || hello->revision != sw_simulation_revision(),
                          .touches = hello->extensions & sw_pb_Extension_TOUCHES,
                          .joint_updates = hello->extensions & sw_pb_Extension_JOINT_UPDATES,
                          .joint_detail = hello->extensions & sw_pb_Extension_JOINT_DETAIL,
                          .floodwater = hello->extensions & sw_pb_Extension_FLOODWATER,
                          .gear = hello->extensions & sw_pb_Extension_GEAR,
                          .compact = hello->extensions & sw_pb_Extension_COMPACT,
                          .people = hello->extensions & sw_pb_Extension_PEOPLE,
                          .sight = session->sight,
                          .radius = hello->radius,
                          .budget = hello->budget,
                          .max_predicted = hello->max_predicted,
                          .max_in_view = session->role == SW_ROLE_ADMIN ? 0 : MAX_BODIES_IN_VIEW};
    set_limits(session, sw_world_tick_rate(sw_sim_world(admission->sim)));
    session->all->admitted++;
    if (session->visitor.stage != SW_VISITOR_HERE) {
        return;
    }
    admission->joins++;
    const bool websocket = sw_link_state(session->link).transport == SW_TRANSPORT_WEBSOCKET;
    sw_logger_write(session->all->logger, SW_LOG_INFO, "client_joined",
                    "player %" PRIu64 " joined from %s as %s%s", session->player,
                    sw_address_format(&session->link->address).text, sw_role_labels[session->role],
                    websocket ? ", by WebSocket" : "");
}

static void welcome(sw_admission *admission, sw_session *session)
{
    const uint32_t tick_rate = sw_world_tick_rate(sw_sim_world(admission->sim));
    const sw_pb_Welcome reply = {
        .protocol = SW_PROTOCOL_VERSION,
        .revision = sw_simulation_revision(),
        .epoch = admission->epoch,
        .tick = sw_sim_tick(admission->sim),
        .tick_rate = tick_rate,
        .role = (sw_pb_Role)session->role,
        .player = session->player,
        .cluster = admission->clustered ? admission->clustered->common.commons->agreed.cluster : 0,
        .minor = SW_PROTOCOL_MINOR};
    sw_session_send(session, 0, sw_pb_ServerMessage_welcome_tag, sw_pb_Welcome_fields, &reply);
    if (!admission->clustered) {
        sw_journal_add_join(&session->all->journal, session->player, session->role);
    }
    sw_grants_announce(admission->grants, session);
    if (session->wants_content && session->visitor.stage == SW_VISITOR_HERE) {
        sw_uploads_start(admission->uploads, session);
    }
}

sw_status sw_admission_seat(sw_admission *admission, sw_session *session, const sw_pb_Hello *hello,
                            const sw_rights_entry *join, sw_error *error)
{
    SW_TRY(make_room(admission, session->all, join,
                     sw_rights_identity(admission->rights, join->client), error));
    attach(admission, session, join, !hello->moving);
    admit(admission, session, hello);
    welcome(admission, session);
    return SW_OK;
}

bool sw_admission_welcome(sw_admission *admission)
{
    const sw_sessions *sessions = admission->grants->sessions;
    const sw_durability *durability = admission->durability;
    bool any_left = false, urgent = false;
    for (size_t i = 0; admission->welcomes_wait && i < sessions->list.count; i++) {
        sw_session *session = sessions->list.at[i];
        if (!session->identity || session->welcome_tick == 0) {
            continue;
        }
        if (durability->recording && durability->tick < session->welcome_tick &&
            sessions->now.ns < session->welcome_by_ns) {
            any_left = true;
            urgent |= session->welcome_tick == sw_sim_tick(admission->sim);
        } else {
            session->welcome_tick = 0;
            welcome(admission, session);
        }
    }
    admission->welcomes_wait = any_left;
    return urgent;
}

sw_status sw_admission_check_token(const sw_admission *admission, const char *token,
                                   sw_error *error)
{
    sw_token_parts parts;
    sw_ticket ticket;
    SW_TRY(sw_token_split(token, &parts, error));
    SW_TRY(sw_ticket_open(admission->key, parts.ticket, parts.ticket_size, &ticket, error));
    SW_TRY(sw_token_check_match(&ticket.def, admission->match, error));
    return sw_identities_check_withdrawal(&admission->identities, &ticket, error);
}

sw_player_id sw_admission_player_of(const sw_admission *admission, const char *token)
{
    sw_token_parts parts;
    sw_ticket ticket;
    if (sw_token_split(token, &parts, NULL) != SW_OK ||
        sw_ticket_open(admission->key, parts.ticket, parts.ticket_size, &ticket, NULL) != SW_OK) {
        return 0;
    }
    return sw_identities_player_of(&admission->identities, &ticket);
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
    sw_rights_entry join;
    SW_TRY(identify(admission, session, &hello, &join, error));
    if (admission->clustered) {
        return sw_visits_hello(admission->clustered, session, &hello, &join, error);
    }
    if (hello.moving) {
        return sw_fail(error, SW_INVALID, "the client is moving, but this server is in no cluster");
    }
    SW_TRY(record_join(admission, session, &join, error));
    admit(admission, session, &hello);
    if (session->welcome_tick == 0) {
        welcome(admission, session);
    } else {
        admission->welcomes_wait = true;
    }
    return SW_OK;
}
