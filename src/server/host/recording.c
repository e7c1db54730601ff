#include <inttypes.h>

#include "replay/recorder.h"
#include "server/host/host.h"

void sw_host_watch_recorder(sw_host *host)
{
    sw_metrics *metrics = &host->metrics;
    if (!host->recorder) {
        return;
    }
    sw_recorder_health now;
    sw_error latest;
    bool replacing;
    const bool healthy = sw_recorder_inspect(host->recorder, &now, &replacing, &latest) == SW_OK;
    if ((metrics->recorder_healthy && !healthy) || now.failures > metrics->recorder.failures) {
        sw_log_to(&host->log, SW_LOG_ERROR, "recorder_failed", "%s; the game goes on%s",
                  latest.message,
                  healthy     ? ""
                  : replacing ? ", in a new file"
                              : ", unrecorded until the disk recovers");
    }
    if (metrics->recording && !metrics->recorder_healthy && healthy) {
        sw_log_to(&host->log, SW_LOG_INFO, "recorder_recovered", "recording again");
    }
    if (now.rotations > metrics->recorder.rotations) {
        sw_log_to(&host->log, SW_LOG_INFO, "recorder_rotated",
                  "the recording goes on in a new file");
    }
    if (now.deleted_parts > metrics->recorder.deleted_parts) {
        sw_log_to(&host->log, SW_LOG_INFO, "recorder_pruned",
                  "old parts of the recording deleted: %" PRIu64,
                  now.deleted_parts - metrics->recorder.deleted_parts);
    }
    metrics->recording = true;
    metrics->recorder_healthy = healthy;
    metrics->recorder = now;
    sw_server_set_durable(host->server, healthy || replacing, now.durable_tick);
}

/* Replies that wait for durability can then be sent before the clients are told to go. */
sw_status sw_host_stop_recorder(sw_host *host, sw_error *error)
{
    sw_error why;
    const uint64_t last_tick = sw_recorder_last_tick(host->recorder);
    const bool finished = sw_recorder_finish(host->recorder, &why) == SW_OK;
    sw_recorder_health health;
    bool replacing;
    sw_error latest;
    sw_recorder_inspect(host->recorder, &health, &replacing, &latest);
    sw_recorder_stop(host->recorder, NULL);
    host->recorder = NULL;
    if (!finished) {
        sw_log_to(&host->log, SW_LOG_ERROR, "recorder_failed", "%s; the recording is unfinished",
                  why.message);
    } else if (health.failures > host->metrics.recorder.failures) {
        sw_log_to(&host->log, SW_LOG_ERROR, "recorder_failed", "%s; the last state is saved",
                  latest.message);
    }
    if (host->server) {
        sw_server_set_durable(host->server, finished,
                              finished ? last_tick : host->metrics.recorder.durable_tick);
    }
    return finished ? SW_OK : sw_fail(error, why.status, "%s", why.message);
}
