/* A node's life: joining, standing by, holding a territory, and losing or leaving it. */
#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>

#include "kernel/text.h"
#include "server/cluster/state.h"

/* For which a node that joins listens for the others, and for their clock. */
#define LISTENING_NS (SW_SECOND_NS / 5)

bool sw_node_has_listened(const sw_node *node)
{
    return node->charter.was_empty || node->now_ns - node->listening_ns >= LISTENING_NS;
}

sw_status sw_node_load_world(sw_node *node, sw_error *error)
{
    return node->world ? SW_OK : sw_founding_make_world(&node->founding, &node->world, error);
}

sw_status sw_node_adopt_settings(sw_node *node, const sw_world *world, sw_error *error)
{
    const sw_settings *settings = sw_world_settings(world);
    free(node->settings.regions);
    node->settings = *settings;
    node->settings.regions = calloc(settings->region_count + 1, sizeof *settings->regions);
    if (!node->settings.regions) {
        return sw_fail_memory(error);
    }
    for (uint32_t i = 0; i < settings->region_count; i++) {
        node->settings.regions[i] = settings->regions[i];
    }
    node->clock.rate = settings->tick_rate;
    node->regions.count = 0;
    return node->holds
               ? sw_locate(sw_regions_parse(&node->settings, node->holds, &node->regions, error),
                           error, "%s", sw_node_regions_flag(node))
               : SW_OK;
}

static sw_status start(sw_node *node, const sw_node_def *def, sw_error *error)
{
    SW_TRY(sw_founding_start(&node->founding, def->world, def->world_path, error));
    if (sodium_init() < 0) {
        return sw_fail(error, SW_IO, "there is no source of random numbers");
    }
    node->def = *def;
    node->def.name = node->def.holds = node->def.world_path = NULL;
    node->def.world = NULL;
    node->def.revision = def->revision != 0 ? def->revision : sw_simulation_revision();
    node->sim_def = def->sim ? *def->sim : sw_sim_def_default();
    node->border.mirroring.border = def->border;
    node->stats.connected = true;
    sw_peer_node *self = &node->roster.peers[0];
    self->id = sw_random_id();
    self->access = def->access;
    self->border = def->border;
    SW_TRY(sw_locate(sw_name_copy(self->name, def->name, error), error, "--node"));
    if (def->holds) {
        node->holds = strdup(def->holds);
        SW_TRY(node->holds ? SW_OK : sw_fail_memory(error));
    }
    sw_node_listen(node);
    node->broker->follow(node->broker, SW_CHARTER_LOG);
    sw_commons_open(&node->commons, node->broker, self->id, def->log);
    return SW_OK;
}

sw_status sw_node_create(sw_broker *broker, const sw_node_def *def, sw_node **node, sw_error *error)
{
    sw_node *made = calloc(1, sizeof *made);
    if (!made) {
        broker->destroy(broker);
        sw_world_destroy(def->world);
        return sw_fail_memory(error);
    }
    made->broker = broker;
    const sw_status status = start(made, def, error);
    if (status != SW_OK) {
        sw_node_destroy(made);
        return status;
    }
    *node = made;
    return SW_OK;
}

void sw_node_destroy(sw_node *node)
{
    if (!node) {
        return;
    }
    sw_watch_end(node);
    node->broker->destroy(node->broker);
    sw_revival_free(&node->next);
    sw_world_destroy(node->world);
    sw_founding_free(&node->founding);
    sw_charter_free(&node->charter);
    sw_ledger_free(&node->ledger);
    sw_post_free(&node->post);
    sw_border_free(&node->border);
    sw_departures_free(&node->departures);
    sw_intake_free(&node->intake);
    sw_commons_free(&node->commons);
    free(node->settings.regions);
    free(node->holds);
    free(node->regions.at);
    free(node->message.bytes);
    free(node->scratch.bytes);
    free(node);
}

static void describe_self(sw_node *node)
{
    sw_peer_node *self = &node->roster.peers[0];
    const sw_share_counts counts = sw_sim_share_counts(node->sim);
    self->tick = sw_sim_tick(node->sim);
    self->bodies = counts.bodies;
    self->mirrors = counts.mirrors;
    self->vacancies = counts.vacancies;
    self->bodies_given = node->stats.bodies_given;
    self->bodies_received = node->intake.bodies;
    self->bytes_sent = node->stats.bytes_sent;
    self->bytes_received = node->stats.bytes_received;
    const sw_world *world = sw_sim_world(node->sim);
    if (node->rules_edition != sw_world_script(world)->edition) {
        node->rules_edition = sw_world_script(world)->edition;
        self->rules = sw_digest_rules(world);
    }
}

/* The caller's simulation is no longer the node's. */
static void change_part(sw_node *node, sw_node_state state, sw_territory territory, uint64_t term)
{
    if (node->sim) {
        sw_sim_set_tap(node->sim, NULL);
    }
    node->sim = NULL;
    node->state = state;
    node->roster.peers[0].territory = territory;
    node->roster.peers[0].term = term;
    sw_revival_free(&node->next);
    sw_ledger_free(&node->ledger);
    sw_post_free(&node->post);
}

void sw_node_hold(sw_node *node, const sw_ledger *ledger, sw_revival *revival,
                  const sw_ledger_head *before)
{
    change_part(node, node->state == SW_NODE_LEAVING ? SW_NODE_LEAVING : SW_NODE_HOLDING,
                ledger->territory, ledger->term);
    node->ledger = *ledger;
    node->ledger.records_tick = ledger->stored_tick;
    node->roster.terms[ledger->territory] = ledger->term;
    node->next = *revival;
    node->post = revival->post;
    node->next.post = (sw_post){0};
    *revival = (sw_revival){0};
    node->stats.terms++;
    const char *name = sw_node_territory_name(node, ledger->territory);
    if (before->term == 0) {
        sw_log_to(&node->def.log, SW_LOG_INFO, "territory_taken", "holding \"%s\", which is new",
                  name);
    } else {
        sw_log_to(&node->def.log, before->released ? SW_LOG_INFO : SW_LOG_WARNING,
                  "territory_taken", "holding \"%s\" from tick %" PRIu64 ", as node \"%s\" %s",
                  name, ledger->stored_tick, before->holder,
                  before->released ? "gave it up" : "let its lease run out");
    }
}

static sw_status stand_by(sw_node *node, sw_error *error)
{
    change_part(node, SW_NODE_STANDING_BY, 0, 0);
    SW_TRY(sw_revive(node, 0, (sw_span){0}, &node->next, error));
    return sw_node_load_world(node, error); /* so that a takeover need not wait for it */
}

static void tell_listener(const sw_node *node)
{
    if (node->sim && node->listener.serviced) {
        node->listener.serviced(node->listener.user);
    }
}

static void finish_leaving(sw_node *node)
{
    node->state = SW_NODE_LEFT;
    tell_listener(node);
    sw_roster_sign_off(node);
}

static sw_status hear_of_ledger(sw_node *node, const sw_heard *heard, sw_error *error)
{
    const bool kept = sw_ledger_hear(node, heard);
    if (!kept) {
        sw_log_to(&node->def.log, SW_LOG_ERROR, "territory_lost",
                  "another node has taken \"%s\", as this one's lease ran out",
                  sw_node_territory_name(node, node->ledger.territory));
    }
    if (node->state == SW_NODE_LEAVING && (!kept || node->ledger.releasing)) {
        sw_post_service(node);
        finish_leaving(node);
        return SW_OK;
    }
    return kept ? SW_OK : stand_by(node, error);
}

static void hear_of_broker(sw_node *node, const sw_heard *heard)
{
    if (heard->kind == SW_HEARD_TROUBLE) {
        sw_log_to(&node->def.log, SW_LOG_ERROR, "broker_trouble", "%s", heard->name);
        return;
    }
    const bool connected = node->stats.connected = heard->kind == SW_HEARD_CONNECTED;
    sw_log_to(&node->def.log, connected ? SW_LOG_INFO : SW_LOG_WARNING,
              connected ? "broker_connected" : "broker_lost", "%s", heard->name);
    node->listening_ns = node->now_ns;
    sw_watch_note_reconnection(node);
}

static sw_status hear(sw_node *node, const sw_heard *heard, sw_error *error)
{
    if (heard->kind == SW_HEARD_MESSAGE) {
        sw_node_hear_message(node, heard->bytes);
    } else if (heard->kind >= SW_HEARD_CONNECTED) {
        hear_of_broker(node, heard);
    } else if (strcmp(heard->name, SW_CHARTER_LOG) == 0) {
        return sw_charter_hear(node, heard, error);
    } else if (strcmp(heard->name, SW_COMMONS_LOG) == 0) {
        return sw_commons_hear(&node->commons, heard, error);
    } else if (node->ledger.appending && strcmp(heard->name, node->ledger.name) == 0) {
        return hear_of_ledger(node, heard, error);
    } else {
        return sw_watch_hear(node, heard, error);
    }
    return SW_OK;
}

static void check_lease(sw_node *node)
{
    const sw_ledger *ledger = &node->ledger;
    const bool is_good = node->now_ns < ledger->lease_ends_ns &&
                         node->roster.terms[ledger->territory] == ledger->term;
    const char *name = sw_node_territory_name(node, ledger->territory);
    if (node->state == SW_NODE_HOLDING && !is_good) {
        node->state = SW_NODE_CUT_OFF;
        sw_log_to(
            &node->def.log, SW_LOG_ERROR, "lease_expired",
            "the lease on \"%s\" could not be renewed for %g s, so this node stops until it is",
            name, node->def.lease);
    } else if (node->state == SW_NODE_CUT_OFF && is_good) {
        node->state = SW_NODE_HOLDING;
        sw_log_to(&node->def.log, SW_LOG_INFO, "lease_renewed", "holding \"%s\" again", name);
    }
}

static sw_status seek_territory(sw_node *node, sw_error *error)
{
    const sw_charter *charter = &node->charter;
    if (node->def.removes) {
        node->state = sw_node_is_closed(node, node->home) ? SW_NODE_LEFT : node->state;
        return SW_OK;
    }
    if (node->founding.id == 0 || !charter->current || !node->commons.ready ||
        sw_edition_is_outdated(node) ||
        (node->state == SW_NODE_JOINING && !sw_node_has_listened(node))) {
        return SW_OK;
    }
    SW_TRY(sw_watch_service(node, error));
    return node->state == SW_NODE_JOINING && !sw_watch_awaits_home(node) && node->watch.claimed == 0
               ? stand_by(node, error)
               : SW_OK;
}

static sw_status serve(sw_node *node, sw_error *error)
{
    check_lease(node);
    sw_heard heard;
    while (node->state != SW_NODE_LEFT && node->broker->next(node->broker, &heard)) {
        SW_TRY(hear(node, &heard, error));
    }
    if (node->state == SW_NODE_LEFT) {
        return SW_OK;
    }
    check_lease(node);
    SW_TRY(sw_compare_nodes(node, error));
    SW_TRY(sw_charter_service(node, error));
    if (sw_node_is_closed(node, node->ledger.territory) && node->state != SW_NODE_LEAVING) {
        SW_TRY(node->ledger.appending ? SW_OK : stand_by(node, error));
    } else if (node->ledger.territory != 0) {
        SW_TRY(sw_ledger_service(node, error));
    } else if (node->state != SW_NODE_LEAVING) {
        SW_TRY(seek_territory(node, error));
    } else if (node->watch.claimed == 0) {
        finish_leaving(node);
    }
    sw_roster_service(node);
    if (!sw_node_may_act(node)) { /* its server's ticks would */
        sw_commons_flush(&node->commons, NULL);
    }
    sw_post_service(node);
    tell_listener(node);
    return sw_node_may_act(node) ? sw_border_service(node, error) : SW_OK;
}

static sw_status note_outcome(sw_node *node, sw_status status, sw_error *error)
{
    node->failure.status = status;
    return status == SW_OK ? SW_OK : sw_fail(error, status, "%s", node->failure.message);
}

sw_status sw_node_service(sw_node *node, uint64_t now_ns, sw_error *error)
{
    node->now_ns = now_ns > node->now_ns ? now_ns : node->now_ns;
    const sw_status before = node->failure.status;
    return note_outcome(node, before == SW_OK ? serve(node, &node->failure) : before, error);
}

int sw_node_fd(const sw_node *node)
{
    return node->broker->fd;
}

double sw_node_lease(const sw_node *node)
{
    return node->def.lease;
}

sw_node_state sw_node_state_of(const sw_node *node)
{
    return node->state;
}

bool sw_node_may_act(const sw_node *node)
{
    return node->sim && node->failure.status == SW_OK &&
           (node->state == SW_NODE_HOLDING || node->state == SW_NODE_STANDING_BY);
}

bool sw_node_is_ready(const sw_node *node)
{
    return sw_node_may_act(node) &&
           (node->state == SW_NODE_HOLDING || sw_node_deadline(node) != UINT64_MAX);
}

bool sw_node_has_next_sim(const sw_node *node)
{
    return node->next.sim != NULL;
}

sw_status sw_node_take_sim(sw_node *node, sw_sim **sim, sw_error *error)
{
    if (!node->next.sim) {
        return sw_fail(error, SW_NOT_READY, "the node has no new simulation");
    }
    *sim = node->sim = node->next.sim;
    node->next.sim = NULL;
    node->resumed = node->next.restored;
    sw_charter_restart(&node->charter, node->next.additions);
    sw_border_restart(node);
    if (node->ledger.territory != 0) {
        sw_clock_start(&node->clock, sw_sim_tick(*sim), node->now_ns);
        sw_ledger_follow(node, !node->resumed);
    }
    node->rules_edition = UINT32_MAX;
    describe_self(node);
    node->roster.beat_due = true;
    return SW_OK;
}

bool sw_node_world_was_edited(const sw_node *node)
{
    return node->founding.file_differs;
}

bool sw_node_has_resumed(const sw_node *node)
{
    return node->resumed;
}

void sw_node_forget_sim(sw_node *node, const sw_sim *sim)
{
    node->sim = node->sim != sim ? node->sim : NULL;
}

uint64_t sw_node_deadline(const sw_node *node)
{
    return sw_node_may_act(node) && sw_sim_tick(node->sim) < node->charter.horizon
               ? sw_clock_deadline(&node->clock, sw_sim_tick(node->sim) + 1, node->now_ns)
               : UINT64_MAX;
}

static sw_status prepare_step(sw_node *node, sw_error *error)
{
    SW_TRY(sw_charter_before_step(node, error));
    if (node->ledger.territory != 0) {
        sw_clock_note_step(&node->clock, sw_sim_tick(node->sim) + 1, node->now_ns);
        SW_TRY(sw_post_before_step(node, error));
    }
    return sw_border_before_step(node, error);
}

void sw_node_before_step(sw_node *node)
{
    SW_ASSERT(sw_node_deadline(node) != UINT64_MAX);
    node->failure.status = prepare_step(node, &node->failure);
}

/* A parcel that was checked can fail only for want of memory, and then it is half carried out. */
static sw_status check_results(const sw_node *node, sw_error *error)
{
    size_t count;
    const sw_result *results = sw_sim_results(node->sim, &count);
    for (size_t i = 0; i < count; i++) {
        if (results[i].error.status == SW_NO_MEMORY) {
            return sw_fail_memory(error);
        }
    }
    return SW_OK;
}

static sw_status finish_step(sw_node *node, sw_error *error)
{
    SW_TRY(check_results(node, error));
    sw_charter_after_step(node);
    describe_self(node);
    if (node->ledger.territory == 0) {
        return SW_OK;
    }
    sw_ledger_note_step(node);
    SW_TRY(sw_post_after_step(node, error));
    SW_TRY(sw_node_is_closed(node, node->ledger.territory) ? SW_OK
                                                           : sw_ledger_service(node, error));
    return sw_border_after_step(node, error);
}

void sw_node_after_step(sw_node *node)
{
    if (node->failure.status == SW_OK) {
        node->failure.status = finish_step(node, &node->failure);
    }
}

uint64_t sw_node_durable_tick(const sw_node *node, const sw_sim *sim)
{
    const uint64_t own = node->ledger.territory != 0 ? node->ledger.stored_tick : sw_sim_tick(sim);
    const uint64_t common = sw_commons_durable_tick(&node->commons);
    return sim != node->sim ? 0 : common < own ? common : own;
}

void sw_node_leave(sw_node *node)
{
    if (node->state != SW_NODE_LEFT) {
        node->state = SW_NODE_LEAVING;
        node->roster.peers[0].leaving = node->roster.beat_due = true;
    }
}

uint64_t sw_node_lag_of(const sw_node *node, const sw_peer_node *peer)
{
    const uint64_t then = sw_clock_tick(&node->clock, peer->heard_ns);
    return then > peer->tick ? then - peer->tick : 0;
}

sw_node_stats sw_node_statistics(const sw_node *node)
{
    sw_node_stats stats = node->stats;
    const uint64_t now = sw_clock_tick(&node->clock, node->now_ns), tick = sw_node_self(node)->tick;
    stats.ticks_behind = now > tick ? now - tick : 0;
    stats.slipped_ns = node->clock.slipped_ns;
    stats.bytes_stored += node->commons.bytes_stored;
    stats.bodies_received = node->intake.bodies;
    stats.late_handovers = node->intake.late;
    return stats;
}
