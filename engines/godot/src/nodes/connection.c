/* A SeawayClient's connection, and its frame. */
#include <xxhash.h>

#include "client/client.h"
#include "kernel/text.h"
#include "nodes/body.h"

static void enter_state(sw_client_node *node, sw_client_state state)
{
    if (node->connection.state != state) {
        node->connection.state = state;
        gd_emit(node->instance.object, "state_changed", gd_int(state));
    }
}

static void tell_why(sw_client_node *node, const char *signal)
{
    sw_text_mend(node->why.message);
    gd_emit(node->instance.object, signal, gd_text(sw_status_name(node->why.status)),
            gd_text(node->why.message));
}

static void fail(sw_client_node *node, const sw_error *why)
{
    node->why = *why;
    enter_state(node, SW_CLIENT_CLOSED);
    tell_why(node, "failed");
    gd_error("SeawayClient could not %s \"%s\": %s",
             node->connection.joins > 0 ? "stay on" : "join", GD_TEXT(node->server),
             node->why.message);
}

/* A token belongs to the client that first joined with it, which a server knows by its instance.
 * A change of scene frees that client, so the next one with its server and token stands in for it.
 * These are the last few that have left. */
typedef struct departure {
    uint64_t key; /* 0 for none */
    uint8_t instance[sizeof((sw_client *)0)->instance];
} departure;

static departure departures[32];

static uint64_t departure_key(const sw_client *client)
{
    const uint64_t server = (uint64_t)client->move.given.ip << 16 | client->move.given.port;
    return XXH64(client->token.ticket, client->token.ticket_size, server) | 1;
}

static void remember_instance(const sw_client *client)
{
    if (client && client->token.ticket_size > 0 && client->ending.status != SW_TOKEN_REUSED) {
        memmove(departures + 1, departures, sizeof departures - sizeof *departures);
        departures[0].key = departure_key(client);
        memcpy(departures[0].instance, client->instance, sizeof client->instance);
    }
}

/* Each is handed on once, so two clients at a time are never taken for one. */
static void inherit_instance(sw_client *client)
{
    const uint64_t key = departure_key(client);
    SW_EACH (departure, left, departures, SW_COUNT(departures)) {
        if (left->key == key) {
            memcpy(client->instance, left->instance, sizeof client->instance);
            left->key = 0;
            return;
        }
    }
}

void sw_client_node_close(sw_client_node *node)
{
    sw_bodies_clear(node);
    sw_requests_abandon(node);
    remember_instance(node->client);
    sw_client_destroy(node->client);
    node->refusal.message[0] = 0;
    node->client = NULL;
    node->connection = (sw_connection){.state = node->connection.state};
    node->content = (sw_engine_content){0};
    node->outdated = node->stalled = false;
    node->updated_ns = 0;
}

static void start_over(sw_client_node *node, bool wanted)
{
    node->wanted = wanted;
    node->outdated = true;
    if (node->spawning) {
        return;
    }
    sw_client_node_close(node);
    if (wanted) {
        node->why.status = SW_OK;
    }
    enter_state(node, wanted ? SW_CLIENT_CONNECTING : SW_CLIENT_CLOSED);
    gd_call(gd_self(node), "set_process_internal", gd_bool(wanted));
}

void sw_client_node_join(sw_client_node *node)
{
    start_over(node, true);
}

void sw_client_node_leave(sw_client_node *node)
{
    start_over(node, false);
}

/* What is pasted, or read from a file, often ends with a line break. */
#define TRIMMED(text) GD_TEXT(gd_call((text), "strip_edges"))

void sw_client_node_renew_token(sw_client_node *node)
{
    sw_error error;
    if (!node->wanted || (node->client && sw_client_set_token(node->client, TRIMMED(node->token),
                                                              &error) == SW_OK)) {
        return;
    }
    if (!node->client || !sw_client_node_joined(node)) {
        sw_client_node_join(node);
    } else if (gd_to_bool(node->token)) {
        gd_error("SeawayClient keeps its old token: %s", error.message);
    }
}

static sw_status take_number(const char *name, gd_value value, double least, double most,
                             double *number, sw_error *error)
{
    *number = gd_to_float(value);
    return *number >= least && *number <= most
               ? SW_OK
               : sw_fail(error, SW_INVALID, "%s is %.15g, and must be from %.15g to %.15g", name,
                         *number, least, most);
}

static sw_status create(sw_client_node *node, sw_error *error)
{
    sw_client_def def = sw_client_def_default();
    double role, player, timeout, budget, max_predicted;
    SW_TRY(take_number("role", node->role, SW_ROLE_OBSERVER, SW_ROLE_ADMIN, &role, error));
    SW_TRY(take_number("player", node->player, 0, (double)SW_MAX_ID, &player, error));
    SW_TRY(take_number("timeout", node->timeout, 2, 3600, &timeout, error));
    SW_TRY(take_number("radius", node->radius, 0, 4 * SW_MAX_DISTANCE, &def.radius, error));
    SW_TRY(take_number("budget", node->budget, 0, UINT32_MAX, &budget, error));
    SW_TRY(take_number("max_predicted", node->max_predicted, 0, UINT32_MAX, &max_predicted, error));
    def.server = TRIMMED(node->server);
    def.token = TRIMMED(node->token);
    def.role = (sw_role)role;
    def.player = (sw_player_id)player;
    def.timeout_ms = (uint32_t)(1000 * timeout);
    def.reconnect = gd_to_bool(node->reconnect);
    def.plain = gd_to_bool(node->plain);
    def.budget = (uint32_t)budget;
    def.max_predicted = (uint32_t)max_predicted;
    SW_TRY(sw_client_create(&def, &node->client, error));
    inherit_instance(node->client);
    return SW_OK;
}

sw_status sw_client_node_open(sw_client_node *node, sw_error *error)
{
    if (!node->client && node->connection.state == SW_CLIENT_CONNECTING) {
        sw_error why;
        if (create(node, &why) != SW_OK) {
            fail(node, &why);
        }
    }
    if (node->client) {
        return SW_OK;
    }
    return node->wanted ? sw_fail(error, node->why.status, "%s", node->why.message)
                        : sw_fail(error, SW_NOT_READY, "the client is closed; call join() first");
}

/* A game's first frames compile its shaders, which can outlast the timeout. The library does not
 * try a first connection again, so that would pass for a wrong address. */
static void update_client(sw_client_node *node)
{
    sw_client *client = node->client;
    const uint64_t now_ns =
        1000 * (uint64_t)gd_to_int(gd_call(gd_singleton("Time"), "get_ticks_usec"));
    /* A server waits only seconds for a handshake, however long this client's own timeout is. */
    node->stalled |= node->updated_ns > 0 && now_ns - node->updated_ns > 1000000000ULL;
    node->updated_ns = now_ns;
    const sw_status status = sw_client_update(client, now_ns, NULL);
    const bool silent =
        status == SW_UNREACHABLE || status == SW_TIMED_OUT || status == SW_HANDSHAKE_ABANDONED;
    if (silent && node->stalled && client->connection.joins == 0 &&
        node->connection.state != SW_CLIENT_CLOSED) {
        client->connection.state = SW_CLIENT_CONNECTING;
        node->stalled = false;
    }
}

static void follow_state(sw_client_node *node)
{
    const sw_error *ending = &node->client->ending;
    const sw_client_state before = node->connection.state;
    sw_engine_connection(node->client, &node->connection);
    const sw_client_state now = node->connection.state;
    node->connection.state = before;
    if (now == before) {
        return;
    }
    if (now == SW_CLIENT_CLOSED) {
        fail(node, ending);
        return;
    }
    enter_state(node, now);
    if (now == SW_CLIENT_JOINED) {
        node->why.status = SW_OK;
    } else if (before == SW_CLIENT_JOINED && ending->status != SW_OK) {
        node->why = *ending;
        tell_why(node, "connection_lost");
        gd_warning("SeawayClient is joining again: %s", node->why.message);
    }
}

static void look_from_camera(sw_client_node *node)
{
    float camera[4][3];
    if (gd_to_bool(node->look_from_camera) && sw_camera_transform(gd_self(node), camera)) {
        const double eye[3] = {camera[3][0] + node->shift.x, camera[3][1],
                               camera[3][2] + node->shift.z};
        (void)sw_replica_look_from(sw_client_replica(node->client), eye, NULL);
    }
}

void sw_client_node_update(sw_client_node *node)
{
    if (sw_client_node_open(node, NULL) != SW_OK) {
        return;
    }
    const bool was_joined = sw_client_node_joined(node);
    look_from_camera(node);
    update_client(node);
    follow_state(node);
    if (sw_client_node_joined(node)) {
        if (sw_engine_content_changed(&node->content, node->client)) {
            node->content_changes++;
            gd_emit(node->instance.object, "world_changed");
        }
        node->spawning = true;
        sw_origin_follow(node);
        sw_bodies_update(node);
        node->spawning = false;
    }
    if (node->outdated) {
        start_over(node, node->wanted);
        return;
    }
    if (sw_client_node_joined(node) && !was_joined) {
        gd_emit(node->instance.object, "joined");
    }
    sw_game_tell(node);
    sw_requests_take_replies(node);
}
