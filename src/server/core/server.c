#include "server/core/server.h"

#include <sodium.h>

#include "kernel/assert.h"
#include "kernel/text.h"
#include "net/rates.h"
#include "replay/rights/carry.h"
#include "server/cluster/node.h"
#include "server/core/dispatch.h"
#include "server/core/messages.h"
#include "server/core/state.h"
#include "sim/access.h"
#include "sim/support/clock.h"

#define HANDSHAKE_NS (5 * SW_SECOND_NS)
#define GRANT_PRUNING_SECONDS 10

void sw_core_service(sw_server *server, sw_server_time now)
{
    sw_visits_note_time(server, now.ns);
    server->sessions.now = now;
    sw_endpoint_service(&server->endpoint, now.ns);
    sw_uploads_send(&server->uploads, &server->sessions);
    sw_routing_flush(server->routing);
    sw_endpoint_flush(&server->endpoint);
}

static void renew_and_prune(sw_server *server)
{
    for (size_t i = 0; i < server->sessions.list.count; i++) {
        sw_rate_limit_tick(&server->sessions.list.at[i]->messages);
        sw_rate_limit_tick(&server->sessions.list.at[i]->work);
        sw_rate_limit_tick(&server->sessions.list.at[i]->game_messages);
    }
    sw_queries_new_tick(&server->queries);
    sw_identities_prune(&server->admission.identities, server->sessions.now);
    if (sw_sim_tick(server->sim) % (GRANT_PRUNING_SECONDS * server->tick_rate) == 0) {
        for (const sw_visit *visit = server->node ? server->common.commons->agreed.visits : NULL;
             visit; visit = visit->hh.next) {
            sw_grants_note_present(&server->grants, visit->player);
        }
        sw_sights_prune(&server->sights);
        sw_grants_prune(&server->grants);
        sw_streams_prune(&server->streams);
    }
}

static const sw_event *own_events(const sw_server *server, size_t *count)
{
    return server->routing ? sw_routing_own_events(server->routing, count)
                           : sw_sim_events(server->sim, count);
}

static void close_journal(sw_server *server)
{
    size_t count;
    const sw_event *events = own_events(server, &count);
    sw_journal_close_tick(&server->sessions.journal, server->sim, events, count);
    sw_claims_time_presses(&server->sessions, server->sim);
}

static void run_rules_before_step(sw_server *server)
{
    sw_rules_start(server->rules);
    if (server->resumed) {
        server->resumed = false;
        size_t count;
        const sw_event *events = own_events(server, &count);
        sw_rules_raise(server->rules, events, count);
    }
}

static void run_rules_after_step(sw_server *server)
{
    sw_rules_settle(server->rules);
    sw_rules_start(server->rules); /* if they have waited a step for a cluster's values */
    if (!server->closing) {
        size_t count;
        const sw_event *events = sw_journal_events(&server->sessions.journal, &count);
        sw_rules_raise(server->rules, events, count);
    }
}

/* In a cluster a tick is durable once the broker has it, whatever becomes of a recording. */
static void ask_what_is_durable(sw_server *server)
{
    const uint64_t tick = server->node ? sw_node_durable_tick(server->node, server->sim) : 0;
    server->durability.recording |= server->node != NULL;
    server->durability.tick = tick > server->durability.tick ? tick : server->durability.tick;
}

static sw_status step(sw_server *server, sw_error *error)
{
    if (!server->node) {
        return sw_sim_step(server->sim, error);
    }
    sw_common_values_before_step(server);
    sw_node_before_step(server->node);
    sw_routing_before_step(server->routing);
    SW_TRY(sw_sim_step(server->sim, error));
    sw_common_values_after_step(server);
    sw_node_after_step(server->node);
    sw_routing_after_step(server->routing);
    ask_what_is_durable(server);
    return SW_OK;
}

static void serve_waiting_queries(sw_server *server)
{
    if (server->queries.queue.waiting.count > 0) {
        sw_endpoint_flush(&server->endpoint); /* no snapshot waits for them */
    }
    sw_queries_serve_waiting(&server->queries, server->endpoint.transport->traffic.bytes_received);
}

static void warn_of_long_timeline(const sw_server *server)
{
    enum { MANY_ITEMS = 50000 };
    const size_t items = sw_world_item_count(sw_sim_world(server->sim));
    if (items / MANY_ITEMS > server->uploads.latest.item_count / MANY_ITEMS) {
        sw_logger_write(server->sessions.logger, SW_LOG_WARNING, "long_timeline",
                        "the world has %zu items, which the server and each client keep for good; "
                        "change the water less often, or start a new session",
                        items);
    }
}

sw_status sw_core_tick(sw_server *server, sw_server_time now, sw_error *error)
{
    sw_visits_note_time(server, now.ns);
    server->sessions.now = now;
    if (server->node && !server->closing) {
        sw_common_take_news(server);
        sw_visits_update(server);
    }
    if (!server->closing) {
        sw_hitch_release(&server->sessions, sw_sim_tick(server->sim), sw_dispatch_early_request,
                         server);
        sw_endpoint_service(&server->endpoint, now.ns);
    }
    sw_hitch_note_tick(&server->sessions, server->tick_rate);
    if (server->rules && (server->resumed || !sw_common_lacks_values(&server->common))) {
        run_rules_before_step(server);
    }
    sw_streams_before_step(&server->streams);
    SW_TRY(step(server, error));
    close_journal(server);
    /* A recorder has taken these by now, or has a gap and will write a checkpoint. */
    server->rights.changes.size = 0;
    const uint64_t tick = sw_sim_tick(server->sim);
    bool awaited = sw_commands_collect(&server->commands) || server->rights.skip_tick == tick;
    awaited |= sw_game_collect(server);
    warn_of_long_timeline(server);
    awaited |= sw_uploads_note_step(&server->uploads, tick);
    awaited |= sw_moderation_reply(&server->moderation);
    awaited |= sw_feed_tick(&server->feed);
    awaited |= sw_admission_welcome(&server->admission);
    if (awaited && server->def.flush_recorder) {
        server->def.flush_recorder(server->def.user);
    }
    sw_uploads_announce(&server->uploads);
    sw_uploads_send(&server->uploads, &server->sessions);
    sw_commands_reply(&server->commands);
    if (server->rules) {
        run_rules_after_step(server);
    }
    if (!server->closing) {
        sw_messages_reply(&server->sessions, tick);
    }
    sw_core_update_clients(server);
    serve_waiting_queries(server);
    renew_and_prune(server);
    if (server->node) {
        sw_want_mirrors(server);
        sw_moves_tick(server);
        sw_common_flush(server);
    }
    sw_routing_flush(server->routing);
    sw_endpoint_flush(&server->endpoint);
    return SW_OK;
}

static sw_status open_endpoint(sw_server *server, sw_error *error)
{
    SW_TRY(sw_core_open_transports(server, error));
    const sw_link_hooks hooks = sw_dispatch_hooks(server);
    return sw_endpoint_open(&server->endpoint, hooks, HANDSHAKE_NS, error);
}

static sw_status start(sw_server *server, sw_error *error)
{
    sw_core_def *def = &server->def;
    sw_sim *sim = server->sim;
    if (def->max_clients > SW_MAX_CLIENTS) {
        return sw_fail(error, SW_LIMIT, "%u clients are over the limit of %d", def->max_clients,
                       SW_MAX_CLIENTS);
    }
    def->max_clients = def->max_clients ? def->max_clients : SW_MAX_CLIENTS;
    server->logger.sink = def->log;
    SW_TRY(open_endpoint(server, error));
    SW_TRY(server->node ? sw_routing_create(server, &server->routing, error) : SW_OK);
    uint64_t epoch;
    randombytes_buf(&epoch, sizeof epoch);
    server->sessions.logger = &server->logger;
    server->grants = (sw_grants){sim, &server->sessions, &server->rights};
    server->streams = (sw_streams){.sim = sim, .rights = &server->rights};
    SW_TRY(sw_uploads_init(&server->uploads, sw_sim_world(sim), &server->durability, error));
    server->admission = (sw_admission){
        .sim = sim,
        .grants = &server->grants,
        .streams = &server->streams,
        .uploads = &server->uploads,
        .durability = &server->durability,
        .rights = &server->rights,
        .has_key = def->key != NULL,
        .max_clients = def->max_clients,
        .epoch = epoch,
        .clustered = server->node ? server : NULL,
        .identities = {.sim = sim, .rights = &server->rights, .next_guest = sw_first_guest(epoch)}};
    SW_TRY(sw_name_copy(server->admission.match, def->match ? def->match : "", error));
    def->match = server->admission.match;
    if (def->key) {
        def->key = memcpy(server->admission.key, def->key, SW_KEY_SIZE);
    }
    server->commands = (sw_commands){.sim = sim,
                                     .grants = &server->grants,
                                     .streams = &server->streams,
                                     .durability = &server->durability};
    server->moderation = (sw_moderation){.admission = &server->admission,
                                         .commands = &server->commands,
                                         .sights = &server->sights,
                                         .node = server->node};
    server->reports = (sw_reports){.sim = sim,
                                   .node = server->node,
                                   .sessions = &server->sessions,
                                   .durability = &server->durability,
                                   .announced = &server->uploads.announced,
                                   .epoch = epoch};
    server->feed = (sw_feed){.sim = sim,
                             .sessions = &server->sessions,
                             .durability = &server->durability,
                             .epoch = epoch};
    SW_TRY(sw_feed_start(&server->feed, error));
    server->queries.sim = sim;
    server->queries.routing = server->routing;
    server->queries.listings.keeps_all = server->routing != NULL;
    server->queries.reports = &server->reports;
    server->queries.sights = &server->sights;
    server->queries.stopwatch = def->stopwatch;
    server->queries.tick_rate = server->tick_rate;
    sw_queries_new_tick(&server->queries);
    server->audiences = (sw_audiences){.values = sw_sim_values(sim), .rights = &server->rights};
    server->snapshots = (sw_snapshots){sim, &server->grants, &server->commands, NULL};
    SW_TRY(sw_replicator_create(sim, &server->snapshots.replicator, error));
    server->sights.sim = sim;
    server->sights.rights = &server->rights;
    server->sights.replicator = server->snapshots.replicator;
    if (server->node) {
        sw_node_card card = {0};
        memcpy(card.address, server->address.text, sizeof server->address.text);
        sw_node_set_card(server->node, &card);
        sw_common_open(server, sw_node_commons(server->node));
    }
    return SW_OK;
}

sw_status sw_core_create(sw_sim *sim, const sw_core_def *def, sw_server **server, sw_error *error)
{
    sw_server *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->def = *def;
    made->sim = sim;
    made->node = def->node;
    made->resumed = def->node && sw_node_has_resumed(def->node);
    made->tick_rate = sw_world_tick_rate(sw_sim_world(sim));
    const sw_status status = start(made, error);
    if (status != SW_OK) {
        sw_core_destroy(made);
        return status;
    }
    ask_what_is_durable(made);
    *server = made;
    return SW_OK;
}

void sw_core_destroy(sw_server *server)
{
    if (!server) {
        return;
    }
    const sw_status reason = sw_server_match_end(server) ? SW_MATCH_ENDED : SW_SHUTDOWN;
    ask_what_is_durable(server);
    sw_commands_reply(&server->commands);
    free(server->commands.pending.at);
    sw_game_free(&server->game);
    sw_rules_destroy(server->rules);
    sw_moderation_free(&server->moderation);
    for (size_t i = 0; i < server->sessions.list.count; i++) {
        sw_admission_leave(&server->admission, server->sessions.list.at[i], reason);
    }
    sw_sessions_free(&server->sessions);
    sw_common_close(server);
    free(server->visits.present.cells);
    sw_endpoint_close(&server->endpoint, reason);
    sw_routing_destroy(server->routing);
    sw_replicator_destroy(server->snapshots.replicator);
    sodium_memzero(server->admission.key, SW_KEY_SIZE);
    sw_uploads_free(&server->uploads);
    sw_queries_free(&server->queries);
    free(server->streams.settings.at);
    free(server->audiences.owners.at);
    free(server->sights.attachments.at);
    sw_feed_free(&server->feed);
    sw_rights_free(&server->rights);
    if (server->node) {
        sw_node_forget_sim(server->node, server->sim);
    }
    free(server);
}

void sw_server_record_rights(sw_server *server, sw_recorder *recorder)
{
    SW_ASSERT(server->sessions.list.count == 0);
    sw_recorder_share_rights(recorder, &server->rights);
    sw_feed_record(&server->feed, recorder);
    sw_admission_note_restart(&server->admission);
    server->streams.any_ended = true;
    server->durability.has_recorder = true;
}

sw_status sw_server_check_token(const sw_server *server, const char *token, sw_error *error)
{
    return sw_admission_check_token(&server->admission, token, error);
}

const sw_sight *sw_server_sight_of(sw_server *server, const char *token)
{
    return sw_sights_of_player(&server->sights, sw_admission_player_of(&server->admission, token));
}

sw_audience sw_server_audience_of(sw_server *server, const char *token, sw_role role,
                                  sw_body_id body)
{
    const sw_value_holder *holder =
        sw_values_holder(server->audiences.values, sw_holder_key_of(SW_HOLDER_BODY, body));
    if (!holder || !sw_audiences_update(&server->audiences)) {
        return SW_AUDIENCE_ALL;
    }
    return sw_audience_of(&server->audiences, holder,
                          sw_admission_player_of(&server->admission, token), role);
}

const sw_sessions *sw_server_sessions(const sw_server *server)
{
    return &server->sessions;
}

void sw_server_set_durable(sw_server *server, bool healthy, uint64_t tick)
{
    if (!server->node) {
        server->durability.recording = healthy;
        server->durability.tick = tick;
    }
}

void sw_server_report_tick(sw_server *server, uint64_t busy_ns, bool late)
{
    sw_reports_note_tick(&server->reports, busy_ns, late);
}

sw_server_stats sw_server_statistics(const sw_server *server)
{
    const sw_view_stats views = sw_replicator_totals(server->snapshots.replicator);
    sw_server_stats stats = {.clients = server->sessions.admitted,
                             .joins = server->admission.joins,
                             .clients_moved_in = server->visits.moves_in,
                             .clients_moved_out = server->visits.moves_out,
                             .traffic = server->endpoint.transport->traffic,
                             .websocket = sw_core_websocket_statistics(server),
                             .commands = server->commands.total,
                             .queries = server->queries.total,
                             .queries_delayed = server->queries.queue.total,
                             .messages_received = server->sessions.messages_received,
                             .messages_sent = server->sessions.messages_sent,
                             .feed = server->feed.stats,
                             .prediction_mismatches = views.mismatches,
                             .late_controls = views.late_controls,
                             .events_unsent = views.events_dropped};
    if (server->rules) {
        stats.rules = sw_rules_statistics(server->rules);
    }
    if (server->routing) {
        stats.routing = sw_routing_statistics(server->routing);
    }
    memcpy(stats.refusals, server->logger.refusals, sizeof stats.refusals);
    return stats;
}
