#include "server/daemon/supervisor.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "program/log.h"
#include "server/daemon/agones.h"

enum { USUAL_PERIOD_MS = 1000 };

static bool tell_agones(sw_supervisor *supervisor, const char *path)
{
    sw_error error;
    const bool heard = sw_agones_post(supervisor->agones_port, path, &error) == SW_OK;
    if (!heard && !supervisor->agones_failing) {
        sw_log_line(SW_LOG_WARNING, "agones_failed", "%s", error.message);
    }
    supervisor->agones_failing = !heard;
    return heard;
}

/* The sidecar may start after the daemon does, so "ready" is repeated until it is heard. */
static void report_alive(sw_supervisor *supervisor)
{
    if (supervisor->watchdog) {
        sd_notify(0, "WATCHDOG=1");
    }
    if (supervisor->agones_port && !supervisor->agones_ready && tell_agones(supervisor, "/ready")) {
        supervisor->agones_ready = true;
        sw_log_line(SW_LOG_INFO, "agones_ready", "reported ready to Agones");
    }
    if (supervisor->agones_ready) {
        tell_agones(supervisor, "/health");
    }
}

static void *run(void *user)
{
    sw_supervisor *supervisor = user;
    struct pollfd stop = {.fd = supervisor->stop_fd, .events = POLLIN};
    do {
        if (!sw_is_stalled(supervisor->tick_end_ns)) {
            report_alive(supervisor);
        }
    } while (poll(&stop, 1, supervisor->period_ms) <= 0);
    return NULL;
}

sw_status sw_supervisor_start(sw_supervisor *supervisor, uint16_t agones_port, sw_error *error)
{
    uint64_t watchdog_us = 0;
    *supervisor = (sw_supervisor){.tick_end_ns = sw_now_ns(),
                                  .agones_port = agones_port,
                                  .watchdog = sd_watchdog_enabled(0, &watchdog_us) > 0,
                                  .period_ms = USUAL_PERIOD_MS};
    const uint64_t third_ms = watchdog_us / 3000 + 1;
    if (supervisor->watchdog && third_ms < USUAL_PERIOD_MS) {
        supervisor->period_ms = (int)third_ms;
    }
    sd_notify(0, "READY=1");
    if (!supervisor->watchdog && !agones_port) {
        return SW_OK;
    }
    supervisor->stop_fd = eventfd(0, EFD_CLOEXEC);
    if (supervisor->stop_fd < 0 ||
        pthread_create(&supervisor->thread, NULL, run, supervisor) != 0) {
        return sw_fail(error, SW_LIMIT, "cannot start the thread that reports to the supervisor");
    }
    supervisor->running = true;
    return SW_OK;
}

void sw_supervisor_announce_stop(const sw_supervisor *supervisor)
{
    if (supervisor->tick_end_ns != 0) {
        sd_notify(0, "STOPPING=1");
    }
}

void sw_supervisor_stop(sw_supervisor *supervisor)
{
    if (!supervisor->running) {
        return;
    }
    eventfd_write(supervisor->stop_fd, 1);
    pthread_join(supervisor->thread, NULL);
    close(supervisor->stop_fd);
    supervisor->running = false;
    if (supervisor->agones_port) {
        tell_agones(supervisor, "/shutdown");
    }
}
