#include "server/agones/agones.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/assert.h"
#include "kernel/bounds.h"
#include "kernel/sort.h"
#include "program/log.h"
#include "server/agones/players.h"
#include "server/host/health.h"

#define MILLISECOND_NS 1000000
#define PERIOD_NS SW_SECOND_NS
#define RETRY_NS (SW_SECOND_NS / 4)
/* The sidecar answers before it has changed the state, and loses the change if it restarts. */
#define READY_TAKES_NS (10 * SW_SECOND_NS)
#define SHUTDOWN_TAKES_NS (2 * SW_SECOND_NS)
#define MOST_SHUTDOWNS 3
/* After a stop signal: within the 30 s that Kubernetes gives a pod by default. */
#define PATIENCE_NS (20 * SW_SECOND_NS)

typedef enum request { GAMESERVER, READY, HEALTH, PLAYERS, SHUTDOWN, REQUEST_COUNT } request;

struct sw_agones {
    sw_sidecar *sidecar;
    const _Atomic uint64_t *tick_end_ns;
    pthread_t thread;
    bool started;

    /* The thread's own, and once it has ended, the caller's. */
    sw_gameserver gameserver; /* as it was last seen */
    bool has_seen;            /* the GameServer, ever */
    bool was_watching;
    bool ready_sent; /* but perhaps not heard */
    bool past_ready; /* the GameServer has been seen in Ready or later */
    uint64_t ready_accepted_ns;
    bool failing[REQUEST_COUNT];
    sw_player_report report;
    sw_player_list connected;
    bool report_owed;

    /* Shared. */
    atomic_bool stopping, shut_down, players_changed;
    _Atomic uint32_t allocation_count;
    pthread_mutex_t lock; /* guards the rest */
    sw_allocation allocation;
    sw_player_id players[SW_MAX_CLIENTS];
    size_t player_count;
};

/* Logs the first of a run of failures. True if this is none. */
static bool succeeded(sw_agones *agones, request kind, sw_status status, const sw_error *error)
{
    if (status != SW_OK && !agones->failing[kind]) {
        sw_log_line(SW_LOG_WARNING, "agones_failed", "%s", error->message);
    }
    agones->failing[kind] = status != SW_OK;
    return status == SW_OK;
}

static bool post(sw_agones *agones, request kind, const char *path)
{
    sw_error error;
    return succeeded(agones, kind, sw_sidecar_send(agones->sidecar, "POST", path, "{}", &error),
                     &error);
}

static void take_gameserver(void *user, const json_t *json)
{
    sw_agones *agones = user;
    const sw_gameserver now = sw_gameserver_read(json), *before = &agones->gameserver;
    if (now.state == SW_GAMESERVER_ALLOCATED &&
        (before->state != now.state || strcmp(before->allocated_at, now.allocated_at) != 0)) {
        pthread_mutex_lock(&agones->lock);
        agones->allocation = now.allocation;
        pthread_mutex_unlock(&agones->lock);
        agones->allocation_count++;
    }
    if (now.state == SW_GAMESERVER_SHUTDOWN) {
        agones->shut_down = true;
    }
    /* A process that is restarted may find it Ready, and says so once more. */
    agones->past_ready |=
        now.state > SW_GAMESERVER_READY || (now.state == SW_GAMESERVER_READY && agones->ready_sent);
    agones->report_owed |= !agones->has_seen || now.counter_capacity != before->counter_capacity;
    agones->gameserver = now;
    agones->has_seen = true;
}

/* False if the state is left in doubt. */
static bool refresh(sw_agones *agones)
{
    sw_error error;
    json_t *json;
    const sw_status status = sw_sidecar_get(agones->sidecar, "/gameserver", &json, &error);
    if (succeeded(agones, GAMESERVER, status, &error)) {
        take_gameserver(agones, json);
        json_decref(json);
    }
    return status == SW_OK || status == SW_UNSUPPORTED;
}

/* Ready would put an allocated server back on offer, so call this only with a fresh state. */
static void report_ready(sw_agones *agones)
{
    const uint64_t accepted_ns = agones->ready_accepted_ns;
    if (agones->past_ready ||
        (accepted_ns && (!agones->has_seen || sw_now_ns() < accepted_ns + READY_TAKES_NS))) {
        return;
    }
    agones->ready_sent = true;
    if (post(agones, READY, "/ready")) {
        agones->ready_accepted_ns = sw_now_ns();
        sw_log_line(SW_LOG_INFO, "agones_ready", "reported ready to Agones");
    }
}

/* A watch misses a change that comes just as it opens, so until the allocation the state is also
 * asked for. */
static void report_alive(sw_agones *agones)
{
    const bool watching = sw_sidecar_is_watching(agones->sidecar);
    if ((!watching || agones->allocation_count == 0) && refresh(agones)) {
        report_ready(agones);
    }
    if (agones->past_ready || agones->ready_accepted_ns) {
        post(agones, HEALTH, "/health");
    }
    sw_sidecar_watch(agones->sidecar);
}

static void take_players(sw_agones *agones)
{
    sw_player_list *list = &agones->connected;
    pthread_mutex_lock(&agones->lock);
    const size_t count = agones->player_count;
    memcpy(list->at, agones->players, count * sizeof *list->at);
    pthread_mutex_unlock(&agones->lock);
    qsort(list->at, count, sizeof *list->at, sw_compare_keys);
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (list->count == 0 || list->at[i] != list->at[list->count - 1]) {
            list->at[list->count++] = list->at[i];
        }
    }
    agones->report_owed = true;
}

/* True if there is more to send at once. */
static bool report_players(sw_agones *agones, uint64_t until_ns)
{
    sw_error error;
    const sw_status status =
        sw_player_report_send(&agones->report, agones->sidecar, &agones->gameserver,
                              &agones->connected, until_ns, &error);
    if (status != SW_NOT_READY) {
        agones->report_owed = !succeeded(agones, PLAYERS, status, &error);
    }
    return status == SW_NOT_READY;
}

static void wait_until(sw_agones *agones, uint64_t until_ns)
{
    const uint64_t now_ns = sw_now_ns();
    sw_sidecar_wait(agones->sidecar,
                    until_ns > now_ns ? (int)((until_ns - now_ns) / MILLISECOND_NS) + 1 : 0);
    /* A sidecar that has restarted may have lost the changes that it was batching. */
    const bool watching = sw_sidecar_is_watching(agones->sidecar);
    agones->report_owed |= watching && !agones->was_watching;
    agones->was_watching = watching;
}

static void *run(void *user)
{
    sw_agones *agones = user;
    for (uint64_t due_ns = 0; !agones->stopping;) {
        bool may_report = false;
        if (sw_now_ns() >= due_ns) {
            may_report = !sw_is_stalled(*agones->tick_end_ns);
            if (may_report) {
                report_alive(agones);
            }
            due_ns = sw_now_ns() + PERIOD_NS;
        }
        if (atomic_exchange(&agones->players_changed, false)) {
            take_players(agones);
            may_report |= !agones->failing[PLAYERS];
        }
        if (may_report && agones->report_owed && report_players(agones, due_ns)) {
            due_ns = 0;
        }
        wait_until(agones, due_ns);
    }
    return NULL;
}

static bool is_past_saving(const sw_agones *agones)
{
    return agones->gameserver.state >= SW_GAMESERVER_UNHEALTHY || agones->gameserver.being_deleted;
}

/* A container that exits before the state has changed makes its GameServer Unhealthy. */
static bool has_taken_effect(sw_agones *agones, int (*stop_signals)(void))
{
    const uint64_t until_ns = sw_now_ns() + SHUTDOWN_TAKES_NS;
    while (agones->has_seen && stop_signals() == 0 && !is_past_saving(agones)) {
        if (sw_now_ns() >= until_ns) {
            return false;
        }
        wait_until(agones, sw_now_ns() + RETRY_NS);
        if (!sw_sidecar_is_watching(agones->sidecar) && !is_past_saving(agones)) {
            refresh(agones);
        }
    }
    return true;
}

/* False if it was given up. */
static bool shut_down(sw_agones *agones, int (*stop_signals)(void))
{
    uint64_t give_up_ns = UINT64_MAX;
    for (int accepted = 0;;) {
        if (post(agones, SHUTDOWN, "/shutdown") &&
            (++accepted == MOST_SHUTDOWNS || has_taken_effect(agones, stop_signals))) {
            return true;
        }
        const int signals = stop_signals();
        if (signals > 0 && give_up_ns == UINT64_MAX) {
            give_up_ns = sw_sidecar_has_answered(agones->sidecar) ? sw_now_ns() + PATIENCE_NS : 0;
        }
        if (signals > 1 || sw_now_ns() >= give_up_ns) {
            return accepted > 0;
        }
        wait_until(agones, sw_now_ns() + RETRY_NS);
    }
}

static sw_status read_port(uint16_t *port, sw_error *error)
{
    const char *text = getenv("AGONES_SDK_HTTP_PORT");
    *port = 0;
    if (!text || !*text) {
        return SW_OK;
    }
    char *end;
    const unsigned long value = strtoul(text, &end, 10);
    if (*end || value == 0 || value > UINT16_MAX) {
        return sw_fail(error, SW_INVALID, "AGONES_SDK_HTTP_PORT: \"%s\" is not a port", text);
    }
    *port = (uint16_t)value;
    return SW_OK;
}

static void release(sw_agones *agones)
{
    sw_sidecar_destroy(agones->sidecar);
    sw_player_report_free(&agones->report);
    pthread_mutex_destroy(&agones->lock);
    free(agones->connected.at);
    free(agones);
}

sw_status sw_agones_create(const _Atomic uint64_t *tick_end_ns, sw_agones **agones, sw_error *error)
{
    uint16_t port;
    *agones = NULL;
    SW_TRY(read_port(&port, error));
    if (port == 0) {
        return SW_OK;
    }
    sw_agones *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->tick_end_ns = tick_end_ns;
    pthread_mutex_init(&made->lock, NULL);
    const sw_status status =
        SW_LIST_RESERVE(made->connected, SW_MAX_CLIENTS)
            ? sw_sidecar_create(port, take_gameserver, made, &made->sidecar, error)
            : sw_fail_memory(error);
    if (status != SW_OK) {
        release(made);
        return status;
    }
    *agones = made;
    return SW_OK;
}

sw_status sw_agones_start(sw_agones *agones, sw_error *error)
{
    agones->started = pthread_create(&agones->thread, NULL, run, agones) == 0;
    return agones->started
               ? SW_OK
               : sw_fail(error, SW_LIMIT, "cannot start the thread that reports to Agones");
}

uint32_t sw_agones_allocation_count(const sw_agones *agones)
{
    return agones->allocation_count;
}

sw_allocation sw_agones_allocation(sw_agones *agones)
{
    pthread_mutex_lock(&agones->lock);
    const sw_allocation allocation = agones->allocation;
    pthread_mutex_unlock(&agones->lock);
    return allocation;
}

bool sw_agones_is_shut_down(const sw_agones *agones)
{
    return agones->shut_down;
}

void sw_agones_set_players(sw_agones *agones, const sw_player_id *players, size_t count)
{
    SW_ASSERT(count <= SW_MAX_CLIENTS);
    pthread_mutex_lock(&agones->lock);
    memcpy(agones->players, players, count * sizeof *players);
    agones->player_count = count;
    pthread_mutex_unlock(&agones->lock);
    agones->players_changed = true;
    sw_sidecar_wake(agones->sidecar);
}

void sw_agones_destroy(sw_agones *agones, int (*stop_signals)(void))
{
    if (!agones) {
        return;
    }
    if (agones->started) {
        agones->stopping = true;
        sw_sidecar_wake(agones->sidecar);
        pthread_join(agones->thread, NULL);
        if (shut_down(agones, stop_signals)) {
            sw_log_line(SW_LOG_INFO, "agones_shutdown", "Agones has accepted the shutdown");
        } else {
            sw_log_line(SW_LOG_ERROR, "agones_failed",
                        "stopping on a signal, though Agones has not accepted the shutdown");
        }
    }
    release(agones);
}
