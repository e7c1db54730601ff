#include "server/agones/players.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "sim/support/clock.h"

/* The routes of a set of IDs. Each is changed one ID at a time: replacing a whole list would
 * also remove the seats that an allocation holds. */
typedef struct routes {
    const char *get, *get_key;
    const char *add, *remove, *id_key;
} routes;

static const routes list_routes = {"/v1beta1/lists/players", "values",
                                   "/v1beta1/lists/players:addValue",
                                   "/v1beta1/lists/players:removeValue", "value"};
static const routes tracking_routes = {"/alpha/player/connected", "list", "/alpha/player/connect",
                                       "/alpha/player/disconnect", "playerID"};

typedef struct update {
    sw_sidecar *sidecar;
    const sw_player_list *connected;
    uint64_t until_ns;
} update;

static bool contains(const sw_player_list *list, sw_player_id player)
{
    SW_LIST_EACH (const sw_player_id, each, *list) {
        if (*each == player) {
            return true;
        }
    }
    return false;
}

static bool is_listed(const json_t *listed, const char *id)
{
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const char *text = json_string_value(json_array_get(listed, i));
        if (text && strcmp(text, id) == 0) {
            return true;
        }
    }
    return false;
}

static sw_status set_listed(const update *job, const routes *to, const json_t *listed,
                            sw_player_id player, bool wanted, sw_error *error)
{
    char id[24], body[64];
    snprintf(id, sizeof id, "%" PRIu64, player);
    if (is_listed(listed, id) == wanted) {
        return SW_OK;
    }
    snprintf(body, sizeof body, "{\"%s\":\"%s\"}", to->id_key, id);
    SW_TRY(sw_sidecar_send(job->sidecar, "POST", wanted ? to->add : to->remove, body, error));
    return sw_now_ns() < job->until_ns ? SW_OK : sw_fail(error, SW_NOT_READY, "more is to come");
}

/* Departures go first, to make room. */
static sw_status send_changes(const update *job, const routes *to, const json_t *listed,
                              sw_player_list *known, sw_error *error)
{
    for (size_t i = known->count; i-- > 0;) {
        if (!contains(job->connected, known->at[i])) {
            SW_TRY(set_listed(job, to, listed, known->at[i], false, error));
            known->at[i] = known->at[--known->count];
        }
    }
    SW_LIST_EACH (const sw_player_id, each, *job->connected) {
        SW_TRY(set_listed(job, to, listed, *each, true, error));
    }
    return SW_OK;
}

/* What Agones lists is read each time, so a request whose answer was lost does no harm. */
static sw_status send_ids(const update *job, const routes *to, sw_player_list *known,
                          sw_error *error)
{
    SW_LIST_EACH (const sw_player_id, each, *job->connected) {
        if (!contains(known, *each) && !SW_LIST_PUSH(*known, *each)) {
            return sw_fail_memory(error);
        }
    }
    json_t *reply;
    SW_TRY(sw_sidecar_get(job->sidecar, to->get, &reply, error));
    const sw_status status =
        send_changes(job, to, json_object_get(reply, to->get_key), known, error);
    json_decref(reply);
    return status;
}

/* A count above the capacity would be refused, and leave a full server looking less so. */
static sw_status send_count(const update *job, int64_t capacity, sw_error *error)
{
    const int64_t count = (int64_t)job->connected->count;
    char body[64];
    snprintf(body, sizeof body, "{\"count\":\"%" PRId64 "\"}", count < capacity ? count : capacity);
    return sw_sidecar_send(job->sidecar, "PATCH", "/v1beta1/counters/players", body, error);
}

sw_status sw_player_report_send(sw_player_report *report, sw_sidecar *sidecar,
                                const sw_gameserver *gameserver, const sw_player_list *connected,
                                uint64_t until_ns, sw_error *error)
{
    const update job = {sidecar, connected, until_ns};
    /* A failure of one, such as a full list, does not hold up the others. */
    error->status = SW_OK;
    if (gameserver->has_counter) {
        send_count(&job, gameserver->counter_capacity, error);
    }
    if (gameserver->has_list && error->status != SW_UNREACHABLE) {
        send_ids(&job, &list_routes, &report->listed, error);
    }
    if (gameserver->tracks_players && error->status != SW_UNREACHABLE) {
        send_ids(&job, &tracking_routes, &report->tracked, error);
    }
    return error->status;
}

void sw_player_report_free(sw_player_report *report)
{
    free(report->listed.at);
    free(report->tracked.at);
}
