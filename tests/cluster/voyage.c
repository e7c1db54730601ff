#include "tests/cluster/voyage.h"

#include "client/client.h"
#include "tests/support/rig.h"

static void note_visit(voyage *trip, const fleet_node *node, const sw_event *event)
{
    const bool joins = event->kind == SW_EVENT_JOIN;
    REQUIRE(trip->joins + trip->leaves + 1 < sizeof trip->story, "too many visits");
    trip->story[trip->joins + trip->leaves] = joins ? 'j' : 'l';
    *(joins ? &trip->joins : &trip->leaves) += 1;
    *(joins ? &trip->joined_on : &trip->left_on) = node;
    trip->leave_reason = joins ? trip->leave_reason : event->detail->reason;
}

static void listen_to_game(fleet_node *node)
{
    voyage *trip = node->fleet->user;
    size_t count;
    const sw_event *events = sw_server_events(node->server, &count);
    SW_EACH (const sw_event, event, events, count) {
        if (event->kind == SW_EVENT_MESSAGE) {
            ck_assert_uint_eq(sw_load_uint(event->detail->data, 4), trip->messages);
            trip->messages++;
        } else if ((event->kind == SW_EVENT_JOIN || event->kind == SW_EVENT_LEAVE) &&
                   event->detail->player == VOYAGER) {
            note_visit(trip, node, event);
        }
    }
}

void voyage_begin(voyage *trip, fleet_def def)
{
    *trip = (voyage){.fleet = fleet_create(def)};
    trip->fleet->user = trip;
    trip->fleet->stepped = listen_to_game;
    trip->west = fleet_start(trip->fleet, "west", "rest");
    trip->east = fleet_start(trip->fleet, "east", "east");
    fleet_run(trip->fleet, 0.5);
}

const char *voyage_token(const voyage *trip, sw_player_id player, sw_body_id steers,
                         char token[SW_TOKEN_SIZE])
{
    sw_token_def claims = sw_token_def_default();
    claims.role = SW_ROLE_PLAYER;
    claims.player = player;
    claims.steers[0] = steers;
    claims.expires = rig_now().unix_seconds + 5;
    ASSERT_OK(sw_token_make(trip->fleet->key, &claims, token, &error));
    return token;
}

sw_client *voyage_add(fleet_node *node, const char *token)
{
    sw_client_def def = sw_client_def_default();
    def.server = node->address;
    def.token = token;
    def.player = VOYAGER;
    sw_client **place = node->fleet->clients;
    while (*place) {
        place++;
    }
    ASSERT_OK(sw_client_create(&def, place, &error));
    return *place;
}

sw_client *voyage_join(voyage *trip, fleet_node *node)
{
    char token[SW_TOKEN_SIZE];
    const sw_body_id boat = scene_body(trip->fleet, "boat");
    sw_client *client =
        voyage_add(node, trip->fleet->def.sealed ? voyage_token(trip, VOYAGER, boat, token) : NULL);
    WITHIN(trip, 8, sw_replica_ready(sw_client_replica(client)) && sw_client_values_ready(client));
    return client;
}

void voyage_remove(voyage *trip, sw_client *client)
{
    SW_EACH (sw_client *, each, trip->fleet->clients, FLEET_CLIENTS) {
        *each = *each == client ? NULL : *each;
    }
    sw_client_destroy(client);
}

sw_connection connection_of(const sw_client *client)
{
    sw_connection connection;
    sw_client_connection(client, &connection);
    return connection;
}

fleet_node *node_of(const voyage *trip, const sw_client *client)
{
    const bool joined = client->connection.state == SW_CLIENT_JOINED;
    SW_EACH (fleet_node, node, trip->fleet->nodes, joined ? FLEET_NODES : 0) {
        if (node->node && !strcmp(sw_address_format(&client->link->address).text, node->address)) {
            return node;
        }
    }
    return NULL;
}
