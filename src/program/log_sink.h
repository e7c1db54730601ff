/* Where lines of a log go: to a game's hook, or to a program's own log. */
#ifndef SW_PROGRAM_LOG_SINK_H
#define SW_PROGRAM_LOG_SINK_H

#include <seaway/server.h>

#include "kernel/error.h"

typedef struct sw_log_sink {
    void *user;
    /* May be NULL. The text is printable UTF-8. */
    void (*write)(void *user, sw_log_level level, const char *event, const char *text);
} sw_log_sink;

/* `event` is a fixed identifier for scripts to match. The message may hold any bytes. */
void sw_log_to(const sw_log_sink *sink, sw_log_level level, const char *event, const char *format,
               ...) SW_PRINTF(4, 5);

/* Logs what the last step did that an operator should know of. */
void sw_log_events(const sw_log_sink *sink, const sw_sim *sim);

#endif
