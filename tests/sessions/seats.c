/* The clients. Seat i is player i + 1. */
#include <inttypes.h>
#include <stdlib.h>

#include "kernel/labels.h"
#include "tests/sessions/checks/checks.h"

enum { MOST_WAITING = 64 };

typedef struct request {
    uint64_t ticket; /* 0 once it has had its reply */
    question asked;  /* of kind 0 unless it is a query */
} request;

typedef struct seat {
    sw_client *client;
    sw_client_def def;
    double frame, next_frame; /* seconds */
    double cut_until, frozen_until;
    sw_body_id steered;
    request waiting[MOST_WAITING];
} seat;

static seat seats[SEATS];

static seat *seat_of(const part_keys *keys)
{
    const double index = key_number(keys, "client", -1);
    return index >= 0 && index < SEATS ? &seats[(int)index] : NULL;
}

sw_client *seat_client(const part_keys *keys)
{
    return seat_of(keys) ? seat_of(keys)->client : NULL;
}

static sw_connection connection_of(const sw_client *client)
{
    sw_connection connection;
    sw_client_connection(client, &connection);
    return connection;
}

static request *find_request(seat *at, uint64_t ticket)
{
    for (request *each = at->waiting; each < at->waiting + MOST_WAITING; each++) {
        if (each->ticket == ticket) {
            return each;
        }
    }
    fail(ticket ? DISAGREED : INVALID, "no request waits for the reply with ticket %" PRIu64,
         ticket);
}

void seats_expect_reply(const part_keys *keys, uint64_t ticket)
{
    *find_request(seat_of(keys), 0) = (request){.ticket = ticket};
}

static void leave(game *g, seat *at)
{
    if (at->client) {
        rig_remove(&g->rig, at->client);
    }
    *at = (seat){.def = at->def, .frame = at->frame};
}

/* A whole server judges tokens by the real date. */
static void sit(game *g, seat *at)
{
    leave(g, at);
    char token[SW_TOKEN_SIZE];
    sw_token_def claims = sw_token_def_default();
    claims.role = at->def.role;
    claims.player = at->def.player;
    claims.expires = UINT32_MAX;
    MUST(FAILED_CALL, sw_token_make(g->rig.key, &claims, token, &error));
    sw_client_def def = at->def;
    def.token = g->rig.def.sealed ? token : NULL;
    at->client = rig_add(&g->rig, &def);
}

static void connect_seat(game *g, seat *at, const part_keys *keys)
{
    sw_client_def *def = &at->def;
    *def = sw_client_def_default();
    def->follow = SW_FOLLOW_BODIES;
    def->reconnect = true;
    def->timeout_ms = 2000;
    def->player = (sw_player_id)(at - seats) + 1;
    def->role = (sw_role)key_choice(keys, "role", sw_role_labels);
    def->plain = key_number(keys, "plain", 0) != 0;
    def->max_predicted = (uint32_t)key_number(keys, "predicted", 0);
    def->budget = (uint32_t)key_number(keys, "budget", 0);
    def->radius = key_number(keys, "radius", 0);
    at->frame = 1.0 / key_number(keys, "frames", 60);
    sit(g, at);
}

static void release(seat *at)
{
    if (at->steered != 0) {
        sw_replica_steer(sw_client_replica(at->client), at->steered, NULL, NULL);
    }
    at->steered = 0;
}

static void steer(game *g, seat *at, const part_keys *keys)
{
    const sw_body_id body = key_body(g, keys, "body");
    const sw_controls controls = key_controls(keys);
    if (body != at->steered) {
        release(at);
    }
    sw_replica *replica = sw_client_replica(at->client);
    if (sw_server_grant(g->rig.server, at->def.player, body, SW_GRANT_STEER, NULL) == SW_OK &&
        sw_replica_steer(replica, body, &controls, NULL) == SW_OK) {
        int32_t values[SW_MAX_CHANNELS];
        at->steered = body;
        sw_replica_set_channels(replica, body, values, (uint32_t)key_channels(keys, values), NULL);
    }
}

static void ask(game *g, seat *at, const part_keys *keys)
{
    request *made = find_request(at, 0);
    *made = (request){0};
    question_make(g, keys, &made->asked);
    if (sw_client_query(at->client, &made->asked.query, &made->ticket, NULL) != SW_OK) {
        made->ticket = 0;
    }
}

static void send_message(seat *at, const part_keys *keys)
{
    const sw_game_message message = {sizeof message, .name = "fire", .data = "!", .data_size = 1};
    uint64_t ticket;
    if (sw_client_send(at->client, &message, &ticket, NULL) == SW_OK) {
        seats_expect_reply(keys, ticket);
    }
}

static void look(game *g, seat *at, sw_body_id id)
{
    sw_body body;
    if (sw_sim_body(g->rig.sim, id, &body, NULL) == SW_OK) {
        sw_replica_look_from(sw_client_replica(at->client), body.state.position, NULL);
    }
}

static bool act_in_seat(game *g, seat *at, const char *verb, const part_keys *keys)
{
    sw_server *server = g->rig.server;
    const sw_player_id player = at->def.player;
    if (strcmp(verb, "steer") == 0) {
        steer(g, at, keys);
    } else if (strcmp(verb, "release") == 0) {
        release(at);
    } else if (strcmp(verb, "ask") == 0) {
        ask(g, at, keys);
    } else if (strcmp(verb, "send") == 0) {
        send_message(at, keys);
    } else if (strcmp(verb, "look") == 0) {
        look(g, at, key_body(g, keys, "near"));
    } else if (strcmp(verb, "cut") == 0 || strcmp(verb, "freeze") == 0) {
        *(verb[0] == 'c' ? &at->cut_until : &at->frozen_until) =
            g->seconds + key_number(keys, "seconds", 1);
    } else if (strcmp(verb, "hide") == 0) {
        sw_server_hide(server, player, key_body(g, keys, "body"), true, NULL);
    } else if (strcmp(verb, "sight") == 0) {
        sw_server_set_sight(server, player, NULL, key_number(keys, "range", 0), NULL);
    } else if (strcmp(verb, "kick") == 0) {
        sw_server_kick(server, player, NULL);
    } else if (strcmp(verb, "leave") == 0) {
        leave(g, at);
    } else {
        return false;
    }
    return true;
}

bool seats_act(game *g, const char *verb, const part_keys *keys)
{
    static const char verbs[] = " steer release ask send look cut freeze hide sight kick leave ";
    seat *at = seat_of(keys);
    if (strcmp(verb, "link") == 0) {
        network_set_conditions(
            (network_conditions){key_number(keys, "round_trip", 0), key_number(keys, "jitter", 0),
                                 key_number(keys, "loss", 0), key_number(keys, "duplication", 0),
                                 key_number(keys, "reordering", 0)});
        note(FEATURE_LOSS, key_number(keys, "loss", 0) > 0);
        return true;
    }
    if (at && strcmp(verb, "connect") == 0) {
        connect_seat(g, at, keys);
        return true;
    }
    return at && at->client ? act_in_seat(g, at, verb, keys) : strstr(verbs, verb) != NULL;
}

static void take_replies(game *g, seat *at)
{
    for (sw_reply reply; sw_client_next_reply(at->client, &reply);) {
        if (reply.ticket == 0) {
            continue;
        }
        request *answered = find_request(at, reply.ticket);
        answered->ticket = 0;
        if (answered->asked.query.kind != 0 && reply.error.status == SW_OK &&
            is_of_this_server(g, at->client)) {
            check_answer(g, &answered->asked, &reply, at->def.role == SW_ROLE_ADMIN);
        }
    }
    for (sw_event message; sw_client_next_message(at->client, &message);) {
    }
}

void seats_update(game *g)
{
    for (seat *at = seats; at < seats + SEATS; at++) {
        if (!at->client) {
            continue;
        }
        network_cut(sw_client_socket(at->client), g->seconds < at->cut_until);
        if (g->seconds >= at->next_frame && g->seconds >= at->frozen_until) {
            at->next_frame = fmax(at->next_frame + at->frame, g->seconds);
            sw_client_update(at->client, network_now_ns(), NULL);
            take_replies(g, at);
            check_frame(g, at->client);
        }
    }
}

bool seats_are_taken(void)
{
    bool any = false;
    for (const seat *at = seats; at < seats + SEATS; at++) {
        any |= at->client != NULL;
    }
    return any;
}

static void show_all(game *g, seat *at)
{
    const sw_v3 viewpoint = choose_viewpoint(g);
    const double from[3] = {viewpoint.x, viewpoint.y, viewpoint.z};
    sw_replica_look_from(sw_client_replica(at->client), from, NULL);
    sw_server_set_sight(g->rig.server, at->def.player, from, 0.0, NULL);
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(g->rig.sim, &cursor, &body);) {
        sw_server_hide(g->rig.server, at->def.player, body.id, false, NULL);
    }
}

void seats_mend(game *g)
{
    network_set_conditions((network_conditions){.round_trip_ms = 60, .jitter_ms = 10});
    for (seat *at = seats; at < seats + SEATS; at++) {
        if (at->client) {
            at->cut_until = at->frozen_until = 0.0;
            release(at);
            show_all(g, at);
        }
    }
}

/* Only one that was kicked, or that has never joined, may have given up. */
bool seats_are_ready(game *g, bool last_chance)
{
    bool all = true;
    for (seat *at = seats; at < seats + SEATS; at++) {
        if (!at->client) {
            continue;
        }
        const sw_connection connection = connection_of(at->client);
        if (connection.state == SW_CLIENT_CLOSED &&
            (connection.joins == 0 || connection.last_loss == SW_KICKED)) {
            sit(g, at);
            show_all(g, at);
        }
        size_t waiting = 0;
        for (size_t i = 0; i < MOST_WAITING; i++) {
            waiting += at->waiting[i].ticket != 0;
        }
        const bool ready = connection.state == SW_CLIENT_JOINED && waiting == 0 &&
                           is_of_this_server(g, at->client) &&
                           sw_replica_ready(sw_client_replica(at->client));
        if (!ready && last_chance) {
            fail(DISAGREED, "client %d is stuck in state %d after %s, and waits for %zu replies",
                 (int)(at - seats), connection.state, sw_status_name(connection.last_loss),
                 waiting);
        }
        all &= ready;
    }
    return all;
}

void seats_empty(game *g)
{
    for (seat *at = seats; at < seats + SEATS; at++) {
        leave(g, at);
    }
}
