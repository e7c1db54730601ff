#include "tests/cluster/rig.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/rig.h"

#define PATIENCE_SECONDS 60
#define STEPS_IN_A_QUARTER 8 /* the most that a node takes, when it is catching up */

static void keep_warning(void *user, sw_log_level level, const char *event, const char *text)
{
    fleet_node *node = user;
    if (getenv("SEAWAY_TEST_LOG") && level >= SW_LOG_INFO) {
        printf("%8.3f %s: %s: %s\n", (double)network_now_ns() / 1e9, node->name, event, text);
        fflush(stdout);
    }
    if (level >= SW_LOG_WARNING) {
        snprintf(node->last_log, sizeof node->last_log, "%s", text);
    }
}

test_fleet *fleet_create(fleet_def def)
{
    test_fleet *fleet = calloc(1, sizeof *fleet);
    REQUIRE(fleet, "out of memory");
    fleet->def = def;
    fleet->def.lease = def.lease > 0.0 ? def.lease : 1.0;
    fleet->def.border = def.border > 0.0 ? def.border : SW_DEFAULT_BORDER;
    for (size_t i = 0; i < SW_KEY_SIZE; i++) {
        fleet->key[i] = (uint8_t)(i + 1);
    }
    network_start(def.seed, def.network);
    fleet->hub = memory_hub_create(def.seed);
    memory_hub_advance(fleet->hub, network_now_ns());
    sw_world *world = test_world("%s", def.world);
    fleet->tick_rate = sw_world_tick_rate(world);
    sw_world_destroy(world);
    return fleet;
}

static void close_server(fleet_node *node)
{
    if (node->server && node->fleet->closing) {
        node->fleet->closing(node);
    }
    sw_core_destroy(node->server);
    sw_sim_destroy(node->sim);
    node->server = NULL;
    node->sim = NULL;
}

static void end_node(fleet_node *node)
{
    close_server(node);
    sw_node_destroy(node->node);
    node->node = NULL;
    node->broker = NULL;
}

void fleet_kill(fleet_node *node)
{
    if (node->server) {
        network_cut(sw_server_socket(node->server), true);
    }
    memory_hub_cut(node->broker, true);
    end_node(node);
}

void fleet_destroy(test_fleet *fleet)
{
    for (size_t i = 0; i < FLEET_CLIENTS; i++) {
        sw_client_destroy(fleet->clients[i]);
    }
    for (size_t i = 0; i < FLEET_NODES; i++) {
        end_node(&fleet->nodes[i]);
    }
    memory_hub_destroy(fleet->hub);
    free(fleet);
}

fleet_node *fleet_add(test_fleet *fleet, const char *name, const char *holds, const char *world)
{
    int place = 0;
    while (place < FLEET_NODES && fleet->nodes[place].node) {
        place++;
    }
    REQUIRE(place < FLEET_NODES, "the fleet is full");
    fleet_node *node = &fleet->nodes[place];
    *node = (fleet_node){.fleet = fleet, .world = world ? world : fleet->def.world};
    snprintf(node->name, sizeof node->name, "%s", name);
    snprintf(node->address, sizeof node->address, "127.0.0.1:%d", 7447 + place);
    node->broker = memory_hub_connect(fleet->hub);
    memory_hub_set_latency(node->broker, (uint64_t)(fleet->def.broker_latency_ms * 1e6), 0);
    const sw_node_def def = {.name = name,
                             .holds = holds,
                             .lease = fleet->def.lease,
                             .border = fleet->def.border,
                             .removes = fleet->removing,
                             .world = test_world("%s", node->world),
                             .world_path =
                                 fleet->world_path ? fleet->world_path : "worlds/ocean.yaml",
                             .revision = fleet->revision,
                             .log = {node, keep_warning}};
    ASSERT_OK(sw_node_create(node->broker, &def, &node->node, &error));
    return node;
}

static void tick_patiently(test_fleet *fleet, uint32_t waited, const char *what)
{
    REQUIRE(waited < PATIENCE_SECONDS * fleet->tick_rate, "waited in vain for %s", what);
    fleet_tick(fleet);
}

fleet_node *fleet_start(test_fleet *fleet, const char *name, const char *holds)
{
    fleet_node *node = fleet_add(fleet, name, holds, NULL);
    for (uint32_t waited = 0; !node->server || (sw_sim_territory(node->sim) != 0 &&
                                                sw_sim_share_counts(node->sim).vacancies == 0);
         waited++) {
        tick_patiently(fleet, waited, name);
    }
    return node;
}

static void open_server(fleet_node *node)
{
    close_server(node);
    ASSERT_OK(sw_node_take_sim(node->node, &node->sim, &error));
    const sw_core_def def = {.listen = node->address,
                             .key = node->fleet->def.sealed ? node->fleet->key : NULL,
                             .node = node->node,
                             .log = {node, keep_warning}};
    ASSERT_OK(sw_core_create(node->sim, &def, &node->server, &error));
    ASSERT_OK(sw_server_load_rules(node->server, NULL, &error));
    if (node->fleet->opened) {
        node->fleet->opened(node);
    }
}

static void run_node(fleet_node *node)
{
    if (sw_node_service(node->node, network_now_ns(), &node->failure) != SW_OK) {
        REQUIRE(node->may_fail, "%s: %s", node->name, node->failure.message);
        end_node(node);
        return;
    }
    if (sw_node_has_next_sim(node->node)) {
        open_server(node);
    }
    if (!sw_node_may_act(node->node)) {
        return;
    }
    do {
        sw_core_service(node->server, rig_now());
    } while (network_readable(sw_server_socket(node->server)));
    for (int i = 0; i < STEPS_IN_A_QUARTER && sw_node_deadline(node->node) <= network_now_ns() &&
                    node->busy_until_ns <= network_now_ns();
         i++) {
        node->busy_until_ns = network_now_ns() + node->step_ns;
        ASSERT_OK(sw_core_tick(node->server, rig_now(), &error));
        if (node->fleet->stepped) {
            node->fleet->stepped(node);
        }
    }
}

void fleet_tick(test_fleet *fleet)
{
    for (int quarter = 1; quarter <= 4; quarter++) {
        network_advance((250000000U + fleet->tick_rate / 2) / fleet->tick_rate);
        memory_hub_advance(fleet->hub, network_now_ns());
        for (size_t i = 0; quarter == 2 && i < FLEET_CLIENTS; i++) {
            if (fleet->clients[i]) {
                sw_client_update(fleet->clients[i], network_now_ns(), NULL);
            }
        }
        for (size_t i = 0; i < FLEET_NODES; i++) {
            if (fleet->nodes[i].node && !fleet->nodes[i].paused) {
                run_node(&fleet->nodes[i]);
            }
        }
    }
}

void fleet_run(test_fleet *fleet, double seconds)
{
    for (uint32_t i = 0; i + 0.5 < seconds * fleet->tick_rate; i++) {
        fleet_tick(fleet);
    }
}

void fleet_drain(fleet_node *node)
{
    if (node->server) {
        sw_server_shed_clients(node->server);
    }
    for (uint32_t waited = 0; node->server && sw_server_has_clients_to_shed(node->server);
         waited++) {
        tick_patiently(node->fleet, waited, "clients to move");
    }
    sw_node_leave(node->node);
    for (uint32_t waited = 0; sw_node_state_of(node->node) != SW_NODE_LEFT; waited++) {
        tick_patiently(node->fleet, waited, "a drain");
    }
    end_node(node);
}

fleet_node *fleet_holder(test_fleet *fleet, sw_body_id body)
{
    fleet_node *holder = NULL;
    for (size_t i = 0; i < FLEET_NODES; i++) {
        fleet_node *node = &fleet->nodes[i];
        sw_body found;
        if (node->node && !node->paused && sw_node_may_act(node->node) &&
            sw_sim_holds(node->sim, body) && sw_sim_body(node->sim, body, &found, NULL) == SW_OK) {
            REQUIRE(!holder, "%s and %s both hold body %llu", holder->name, node->name,
                    (unsigned long long)body);
            holder = node;
        }
    }
    return holder;
}

sw_client *fleet_join(fleet_node *node, const sw_client_def *def)
{
    test_fleet *fleet = node->fleet;
    sw_client_def full = def ? *def : sw_client_def_default();
    full.server = node->address;
    char token[SW_TOKEN_SIZE];
    if (fleet->def.sealed && !full.token) {
        sw_token_def claims = sw_token_def_default();
        claims.role = full.role;
        claims.player = full.player;
        claims.expires = rig_now().unix_seconds + 86400;
        ASSERT_OK(sw_token_make(fleet->key, &claims, token, &error));
        full.token = token;
    }
    size_t place = 0;
    while (place < FLEET_CLIENTS && fleet->clients[place]) {
        place++;
    }
    REQUIRE(place < FLEET_CLIENTS, "the fleet has too many clients");
    ASSERT_OK(sw_client_create(&full, &fleet->clients[place], &error));
    sw_client *client = fleet->clients[place];
    sw_connection connection = {0};
    for (uint32_t waited = 0; connection.state != SW_CLIENT_JOINED; waited++) {
        tick_patiently(fleet, waited, "a client to join");
        sw_client_connection(client, &connection);
        if (connection.state == SW_CLIENT_CLOSED) {
            ASSERT_OK(sw_client_update(client, network_now_ns(), &error));
        }
    }
    return client;
}

sw_reply fleet_wait(test_fleet *fleet, sw_client *client, uint64_t ticket)
{
    for (uint32_t waited = 0;; waited++) {
        sw_reply reply;
        while (sw_client_next_reply(client, &reply)) {
            if (reply.ticket == ticket) {
                return reply;
            }
        }
        tick_patiently(fleet, waited, "a reply");
    }
}

sw_reply fleet_command(test_fleet *fleet, sw_client *client, const sw_command *command)
{
    uint64_t ticket = 0;
    ASSERT_OK(sw_client_command(client, command, 0, &ticket, &error));
    return fleet_wait(fleet, client, ticket);
}

sw_reply fleet_query(test_fleet *fleet, sw_client *client, const sw_query *query)
{
    uint64_t ticket = 0;
    ASSERT_OK(sw_client_query(client, query, &ticket, &error));
    return fleet_wait(fleet, client, ticket);
}
