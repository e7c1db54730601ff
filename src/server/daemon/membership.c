#include "server/daemon/membership.h"

#include <poll.h>

#include "server/commons/commons.h"
#include "server/daemon/stop_signals.h"
#include "server/host/host.h"

#define JOINING_NS (30 * SW_SECOND_NS)

static sw_status load_world(void *user, sw_world **world, sw_error *error)
{
    const sw_daemon *daemon = user;
    SW_TRY(sw_world_load(daemon->options.server.world, world, error));
    const char *warning;
    for (size_t i = 0; !daemon->node && (warning = sw_world_warning(*world, i)); i++) {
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

sw_status sw_membership_join(sw_daemon *daemon, sw_error *error)
{
    const sw_cluster_options *options = &daemon->options.cluster;
    sw_broker *broker = NULL;
    const sw_status opened = sw_nats_open(&options->nats, &broker, error);
    if (opened != SW_OK) {
        error->status = opened == SW_IO ? SW_UNREACHABLE : opened;
        return sw_locate(error->status, error, "--cluster");
    }
    const sw_node_def def = {
        .name = options->node,
        .holds = options->holds,
        .lease = options->lease,
        .border = options->border,
        .access = daemon->has_key ? sw_digest_access(daemon->key, daemon->options.match) : 0,
        .load_world = load_world,
        .user = daemon,
        .sim = &daemon->options.sim,
        .log = sw_program_log};
    SW_TRY(sw_node_create(broker, &def, &daemon->node, error));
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
