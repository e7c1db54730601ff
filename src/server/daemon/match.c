#include "server/daemon/match.h"

#include <inttypes.h>
#include <poll.h>
#include <string.h>

#include "kernel/bounds.h"
#include "server/daemon/daemon.h"
#include "server/daemon/stop_signals.h"
#include "server/host/host.h"

enum { AWAIT_POLL_MS = 20, USUAL_EMPTY_SECONDS = 300 };

static void log_allocation(const sw_daemon *daemon, const sw_allocation *allocation)
{
    const char *name = daemon->options.match;
    sw_log_line(SW_LOG_INFO, "allocated", "Agones has allocated %s%s%s%s", allocation->server,
                *name ? " to the match \"" : ", with no name for the match", name,
                *name ? "\"" : "");
}

static void stop_after(sw_daemon *daemon, uint64_t ticks)
{
    daemon->match.ending = true;
    if (daemon->options.ticks - daemon->ticks_run > ticks) {
        daemon->options.ticks = daemon->ticks_run + ticks;
    }
}

static bool stop_if_shut_down(sw_daemon *daemon)
{
    const bool shut_down = daemon->agones && sw_agones_is_shut_down(daemon->agones);
    if (shut_down) {
        sw_log_line(SW_LOG_INFO, "stopping", "stopping, as Agones has shut the GameServer down");
        stop_after(daemon, 0);
    }
    return shut_down;
}

/* The UDP socket is not read meanwhile, so a client that hears of the allocation before this
 * process does is answered a little later, and not refused. */
sw_status sw_match_await(sw_daemon *daemon, sw_error *error)
{
    sw_stop_signals_defer();
    SW_TRY(sw_daemon_announce(daemon, error));
    sw_log_line(SW_LOG_INFO, "awaiting_allocation", "the match starts when Agones allocates it");
    while (sw_agones_allocation_count(daemon->agones) == 0) {
        if (sw_stop_signal_deferred() || stop_if_shut_down(daemon)) {
            return SW_OK;
        }
        daemon->supervisor.tick_end_ns = sw_now_ns();
        sw_host_idle(daemon->server);
        poll(&(struct pollfd){.fd = sw_host_http_fd(daemon->server), .events = POLLIN}, 1,
             AWAIT_POLL_MS);
    }
    daemon->match.allocations = sw_agones_allocation_count(daemon->agones);
    const sw_allocation allocation = sw_agones_allocation(daemon->agones);
    if (allocation.fault.status != SW_OK) {
        return sw_fail(error, SW_INVALID, "%s", allocation.fault.message);
    }
    memcpy(daemon->options.match, *allocation.match ? allocation.match : allocation.server,
           SW_NAME_SIZE);
    if (!*daemon->options.match) {
        return sw_fail(error, SW_INVALID, "neither the allocation nor the GameServer has a name");
    }
    log_allocation(daemon, &allocation);
    return sw_daemon_begin_match(daemon, allocation.server, error);
}

/* For a server that is running already. Only the first allocation can name it. */
static void take_allocation(sw_daemon *daemon)
{
    sw_match *match = &daemon->match;
    const bool first = match->allocations == 0;
    match->allocations = sw_agones_allocation_count(daemon->agones);
    match->empty_ticks = 0;
    const sw_allocation allocation = sw_agones_allocation(daemon->agones);
    char *name = daemon->options.match;
    if (first && !*name && allocation.fault.status != SW_OK) {
        match->failure = allocation.fault;
        stop_after(daemon, 0);
        return;
    }
    if (first && !*name) {
        sw_server_name_match(daemon->server, memcpy(name, allocation.match, SW_NAME_SIZE));
    } else if (*allocation.match && strcmp(allocation.match, name) != 0) {
        sw_log_line(SW_LOG_WARNING, "allocation_warning",
                    "the allocation names the match \"%s\", but a match cannot be renamed, so its "
                    "tokens are refused",
                    allocation.match);
    }
    log_allocation(daemon, &allocation);
}

static void count_players(sw_daemon *daemon)
{
    sw_match *match = &daemon->match;
    const sw_server_stats *stats = &sw_host_metrics(daemon->server)->server;
    if (stats->joins == match->joins && stats->clients == match->clients) {
        return;
    }
    match->joins = stats->joins;
    match->clients = stats->clients;
    sw_player_id players[SW_MAX_CLIENTS];
    match->players = sw_server_list_players(daemon->server, players);
    if (daemon->agones) {
        sw_agones_set_players(daemon->agones, players, match->players);
    }
}

/* 0 for no limit. A server that Agones still offers has no match to end. */
static uint32_t empty_seconds(const sw_daemon *daemon)
{
    const uint32_t given = daemon->options.empty_seconds;
    if (daemon->agones && daemon->match.allocations == 0) {
        return 0;
    }
    return given != UINT32_MAX ? given : daemon->agones ? USUAL_EMPTY_SECONDS : 0;
}

static void end_if_empty(sw_daemon *daemon, uint32_t tick_rate)
{
    sw_match *match = &daemon->match;
    const uint32_t seconds = empty_seconds(daemon);
    match->empty_ticks = match->players > 0 ? 0 : match->empty_ticks + 1;
    if (seconds > 0 && match->empty_ticks >= (uint64_t)seconds * tick_rate) {
        char reason[64];
        snprintf(reason, sizeof reason, "it has had no player for %" PRIu32 " s", seconds);
        sw_server_end_match(daemon->server, reason);
    }
}

void sw_match_after_tick(sw_daemon *daemon)
{
    sw_match *match = &daemon->match;
    count_players(daemon);
    if (match->ending || stop_if_shut_down(daemon)) {
        return;
    }
    if (daemon->agones && sw_agones_allocation_count(daemon->agones) != match->allocations) {
        take_allocation(daemon);
    }
    const uint32_t tick_rate = sw_world_tick_rate(sw_sim_world(daemon->sim));
    end_if_empty(daemon, tick_rate);
    if (sw_server_match_end(daemon->server)) {
        /* Time for the last messages and values to cross a lossy link. */
        stop_after(daemon, match->clients > 0 ? tick_rate : 1);
    }
}
