/* The signals that stop the daemon, and what they do before and after its event loop has them. */
#ifndef SW_SERVER_DAEMON_STOP_SIGNALS_H
#define SW_SERVER_DAEMON_STOP_SIGNALS_H

#include <stdbool.h>

enum { SW_STOP_SIGNAL_COUNT = 3 };
extern const int sw_stop_signals[SW_STOP_SIGNAL_COUNT];

/* False for a SIGHUP that the process was started to ignore, as by nohup. */
bool sw_stop_signal_is_wanted(int number);

/* From now on each ends the process at once with status 0, even as process 1. */
void sw_stop_signals_catch(void);

/* Takes one back from the event loop. */
void sw_stop_signal_catch(int number);

/* From now on there may be a recording to finish, so each is only noted. */
void sw_stop_signals_defer(void);

/* For those that the event loop takes. */
void sw_stop_signal_note(int number);

/* How many have been noted. */
int sw_stop_signal_count(void);

/* The last one noted, or 0. */
int sw_stop_signal_deferred(void);

#endif
