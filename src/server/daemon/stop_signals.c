#include "server/daemon/stop_signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "program/options.h"

const int sw_stop_signals[SW_STOP_SIGNAL_COUNT] = {SIGINT, SIGTERM, SIGHUP};

static atomic_bool deferring;
static atomic_int deferred, count;

void sw_stop_signal_note(int number)
{
    deferred = number;
    count++;
}

int sw_stop_signal_count(void)
{
    return count;
}

static void on_early_signal(int number)
{
    if (!deferring) {
        _exit(SW_EXIT_DONE);
    }
    sw_stop_signal_note(number);
}

bool sw_stop_signal_is_wanted(int number)
{
    struct sigaction now;
    return number != SIGHUP || sigaction(number, NULL, &now) != 0 || now.sa_handler != SIG_IGN;
}

void sw_stop_signal_catch(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = on_early_signal, .sa_flags = SA_RESTART},
              NULL);
}

void sw_stop_signals_catch(void)
{
    sigset_t caught;
    sigemptyset(&caught);
    for (int i = 0; i < SW_STOP_SIGNAL_COUNT; i++) {
        if (sw_stop_signal_is_wanted(sw_stop_signals[i])) {
            sw_stop_signal_catch(sw_stop_signals[i]);
            sigaddset(&caught, sw_stop_signals[i]);
        }
    }
    /* Process 1 loses a signal that comes while its libraries load, unless that is blocked. */
    sigprocmask(SIG_UNBLOCK, &caught, NULL);
}

void sw_stop_signals_defer(void)
{
    deferring = true;
}

int sw_stop_signal_deferred(void)
{
    return deferred;
}
