#include "server/daemon/membership.h"

#include <poll.h>

#include "server/commons/commons.h"
#include "server/daemon/stop_signals.h"
#include "server/host/host.h"

#define JOINING_NS (30 * SW_SECOND_NS)

static sw_status load_world(const char *path, sw_world **world, sw_error *error)
{
    SW_TRY(sw_world_load(path, world, error));
    const char *warning;
    for (size_t i = 0; (warning = sw_world_warning(*world, i)); i++) {
        sw_log_line(SW_LOG_WARNING, "world_warning", "%s", warning);
    }
    return SW_OK;
}

static sw_status wait_and_service(sw_node *node, sw_error *error)
{
    struct pollfd broker = {.fd = sw_node_fd(node), .events = POLLIN};
    poll(&broker, 1, SW_NODE_SERVICE_NS / 1000000);
    return sw_node_service(node, sw_now_ns(), error);
}

static sw_status create_node(sw_daemon *daemon, sw_error *error)
{
    const sw_cluster_options *options = &daemon->options.cluster;
    sw_node_def def = {
        .name = options->node[0] ? options->node : "remove-territory",
        .holds = options->removes ? options->removes : options->holds,
        .lease = options->lease,
        .border = options->border,
        .access = daemon->has_key ? sw_digest_access(daemon->key, daemon->options.match) : 0,
        .removes = options->removes != NULL,
        .world_path = daemon->options.server.world,
        .sim = &daemon->options.sim,
        .log = sw_program_log};
    SW_TRY(load_world(def.world_path, &def.world, error));
    sw_broker *broker = NULL;
    const sw_status opened = sw_nats_open(&options->nats, &broker, error);
    if (opened != SW_OK) {
        sw_world_destroy(def.world);
        error->status = opened == SW_IO ? SW_UNREACHABLE : opened;
        return sw_locate(error->status, error, "--cluster");
    }
    return sw_node_create(broker, &def, &daemon->node, error);
}

sw_status sw_membership_remove_territory(sw_daemon *daemon, sw_error *error)
{
    SW_TRY(create_node(daemon, error));
    const uint64_t until_ns = sw_now_ns() + JOINING_NS;
    while (sw_node_state_of(daemon->node) != SW_NODE_LEFT) {
        if (sw_now_ns() > until_ns) {
            return sw_fail(error, SW_UNREACHABLE, "--remove-territory: %s",
                           sw_node_closing_territory(daemon->node) != 0
                               ? "a removal has begun, and ends once every territory has a holder"
                               : "the broker does not answer");
        }
        SW_TRY(wait_and_service(daemon->node, error));
    }
    return SW_OK;
}

sw_status sw_membership_join(sw_daemon *daemon, sw_error *error)
{
    SW_TRY(create_node(daemon, error));
    sw_stop_signals_defer(); /* from now on there may be a lease to give up */
    const uint64_t until_ns = sw_now_ns() + JOINING_NS;
    while (!sw_node_has_next_sim(daemon->node) && !sw_stop_signal_deferred()) {
        SW_TRY(wait_and_service(daemon->node, error));
        if (sw_now_ns() > until_ns && !sw_node_has_next_sim(daemon->node)) {
            return sw_fail(error, SW_UNREACHABLE,
                           "--cluster: the broker has not given the cluster's logs in %llu s",
                           JOINING_NS / SW_SECOND_NS);
        }
    }
    return SW_OK;
}

void sw_membership_leave(sw_daemon *daemon)
{
    sw_node *node = daemon->node;
    if (daemon->server) {
        sw_host_close_books(daemon->server);
    }
    const bool holds = sw_node_self(node)->territory != 0;
    const uint64_t until_ns = sw_now_ns() + (uint64_t)(daemon->options.cluster.lease * 1e9);
    sw_status status = SW_OK;
    for (sw_commons *commons = sw_node_commons(node);
         status == SW_OK && sw_commons_durable_tick(commons) != UINT64_MAX &&
         sw_now_ns() < until_ns;) {
        sw_commons_flush(commons, NULL);
        status = wait_and_service(node, NULL);
    }
    sw_node_leave(node);
    status = sw_node_service(node, sw_now_ns(), NULL);
    while (status == SW_OK && sw_node_state_of(node) != SW_NODE_LEFT && sw_now_ns() < until_ns) {
        status = wait_and_service(node, NULL);
    }
    if (holds && sw_node_state_of(node) != SW_NODE_LEFT) {
        sw_log_line(SW_LOG_WARNING, "drain_failed",
                    "the territory could not be given up, so a standby will take it from its last "
                    "stored tick once the lease has run out");
    }
}
