#include "tests/support/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE_SECONDS 120

static void require_ok(sw_status status, const sw_error *error)
{
    if (status != SW_OK) {
        fprintf(stderr, "rig: %s: %s\n", sw_status_name(status), error->message);
        abort();
    }
}

static uint32_t tick_rate(const test_rig *rig)
{
    return sw_world_tick_rate(sw_sim_world(rig->sim));
}

static void keep_warning(void *user, sw_log_level level, const char *event, const char *text)
{
    (void)event;
    test_rig *rig = user;
    if (level == SW_LOG_WARNING) {
        snprintf(rig->last_log, sizeof rig->last_log, "%s", text);
    }
}

static void start_server(test_rig *rig)
{
    const sw_core_def def = {.listen = RIG_ADDRESS,
                             .key = rig->def.sealed ? rig->key : NULL,
                             .match = rig->def.match,
                             .stopwatch = rig->def.stopwatch,
                             .max_clients = rig->def.max_clients,
                             .log = {rig, keep_warning}};
    sw_error error;
    require_ok(sw_core_create(rig->sim, &def, &rig->server, &error), &error);
    rig->tick_ns = network_now_ns();
}

test_rig *rig_create(sw_world *world, rig_def def)
{
    test_rig *rig = calloc(1, sizeof *rig);
    if (!rig) {
        abort();
    }
    rig->def = def;
    for (size_t i = 0; i < SW_KEY_SIZE; i++) {
        rig->key[i] = (uint8_t)(i + 1);
    }
    network_start(def.seed, def.network);
    sw_sim_def sim = sw_sim_def_default();
    sim.threads = def.threads ? def.threads : 1;
    sw_error error;
    require_ok(sw_sim_create(world, &sim, &rig->sim, &error), &error);
    start_server(rig);
    return rig;
}

void rig_destroy(test_rig *rig)
{
    for (size_t i = 0; i < rig->client_count; i++) {
        sw_client_destroy(rig->clients[i]);
    }
    sw_core_destroy(rig->server);
    sw_sim_destroy(rig->sim);
    free(rig);
}

void rig_restart(test_rig *rig, sw_sim *sim)
{
    sw_core_destroy(rig->server);
    sw_sim_destroy(rig->sim);
    rig->sim = sim;
    start_server(rig);
}

sw_server_time rig_now(void)
{
    return (sw_server_time){network_now_ns(), RIG_UNIX_START + network_now_ns() / 1000000000U};
}

sw_client *rig_add(test_rig *rig, const sw_client_def *def)
{
    sw_client_def full = def ? *def : sw_client_def_default();
    full.server = RIG_ADDRESS;
    sw_error error;
    char token[SW_TOKEN_SIZE];
    if (rig->def.sealed && !full.token) {
        sw_token_def claims = sw_token_def_default();
        claims.role = full.role;
        claims.player = full.player;
        claims.expires = rig_now().unix_seconds + 86400;
        require_ok(sw_token_make(rig->key, &claims, token, &error), &error);
        full.token = token;
    }
    size_t index = 0;
    while (index < rig->client_count && rig->clients[index]) {
        index++;
    }
    if (index == SW_MAX_CLIENTS) {
        abort();
    }
    rig->client_count += index == rig->client_count;
    rig->frozen[index] = false;
    require_ok(sw_client_create(&full, &rig->clients[index], &error), &error);
    return rig->clients[index];
}

static void tick_patiently(test_rig *rig, uint32_t ticks_waited)
{
    if (ticks_waited > PATIENCE_SECONDS * tick_rate(rig)) {
        fprintf(stderr, "rig: waited %d s in vain; %s\n", PATIENCE_SECONDS, rig->last_log);
        abort();
    }
    rig_tick(rig);
}

sw_client *rig_join(test_rig *rig, const sw_client_def *def)
{
    sw_client *client = rig_add(rig, def);
    sw_connection connection = {0};
    for (uint32_t ticks = 0; connection.state != SW_CLIENT_JOINED; ticks++) {
        tick_patiently(rig, ticks);
        sw_client_connection(client, &connection);
        if (connection.state == SW_CLIENT_CLOSED) {
            sw_error error;
            require_ok(sw_client_update(client, network_now_ns(), &error), &error);
        }
    }
    return client;
}

void rig_remove(test_rig *rig, sw_client *client)
{
    for (size_t i = 0; i < rig->client_count; i++) {
        if (rig->clients[i] == client) {
            rig->clients[i] = NULL;
        }
    }
    sw_client_destroy(client);
}

static void update_clients(test_rig *rig)
{
    for (size_t i = 0; i < rig->client_count; i++) {
        if (rig->clients[i] && !rig->frozen[i]) {
            sw_client_update(rig->clients[i], network_now_ns(), NULL);
        }
    }
}

void rig_tick(test_rig *rig)
{
    const uint64_t quarter_ns = (250000000U + tick_rate(rig) / 2) / tick_rate(rig);
    for (int quarter = 1; quarter <= 4; quarter++) {
        network_advance(quarter_ns);
        if (quarter == 2) {
            update_clients(rig);
        }
        while (!rig->server_frozen && network_readable(sw_server_socket(rig->server))) {
            sw_core_service(rig->server, rig_now());
        }
    }
    if (!rig->server_frozen) {
        sw_error error;
        require_ok(sw_core_tick(rig->server, rig_now(), &error), &error);
        rig->tick_ns = network_now_ns();
    }
}

void rig_run(test_rig *rig, double seconds)
{
    for (uint32_t i = 0; i + 0.5 < seconds * tick_rate(rig); i++) {
        rig_tick(rig);
    }
}

sw_reply rig_wait(test_rig *rig, sw_client *client, uint64_t ticket)
{
    for (uint32_t ticks = 0;; ticks++) {
        sw_reply reply;
        while (sw_client_next_reply(client, &reply)) {
            if (reply.ticket == ticket) {
                return reply;
            }
        }
        tick_patiently(rig, ticks);
    }
}

sw_reply rig_command(test_rig *rig, sw_client *client, const sw_command *command)
{
    uint64_t ticket = 0;
    sw_error error;
    require_ok(sw_client_command(client, command, 0, &ticket, &error), &error);
    return rig_wait(rig, client, ticket);
}

sw_reply rig_query(test_rig *rig, sw_client *client, const sw_query *query)
{
    uint64_t ticket = 0;
    sw_error error;
    require_ok(sw_client_query(client, query, &ticket, &error), &error);
    return rig_wait(rig, client, ticket);
}
