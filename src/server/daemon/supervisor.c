#include "server/daemon/supervisor.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "kernel/error.h"

enum { USUAL_PERIOD_MS = 1000 };

static void *run(void *user)
{
    sw_supervisor *supervisor = user;
    struct pollfd stop = {.fd = supervisor->stop_fd, .events = POLLIN};
    do {
        if (!sw_is_stalled(supervisor->tick_end_ns)) {
            sd_notify(0, "WATCHDOG=1");
        }
    } while (poll(&stop, 1, supervisor->period_ms) <= 0);
    return NULL;
}

sw_status sw_supervisor_start(sw_supervisor *supervisor, sw_error *error)
{
    uint64_t watchdog_us = 0;
    const bool watchdog = sd_watchdog_enabled(0, &watchdog_us) > 0;
    const uint64_t third_ms = watchdog_us / 3000 + 1;
    supervisor->period_ms = third_ms < USUAL_PERIOD_MS ? (int)third_ms : USUAL_PERIOD_MS;
    supervisor->tick_end_ns = sw_now_ns();
    sd_notify(0, "READY=1");
    if (!watchdog) {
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
}
