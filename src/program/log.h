/* The program's log, on standard error, as text or as JSON lines. Any thread may write to it. */
#ifndef SW_PROGRAM_LOG_H
#define SW_PROGRAM_LOG_H

#include "program/log_sink.h"

/* The names of the levels; ends with NULL. */
extern const char *const sw_log_levels[];

/* Until this is called, warnings and errors are written, as text. */
void sw_log_configure(sw_log_level least, bool json);

/* Stamps later lines with this tick. */
void sw_log_set_tick(uint64_t tick);

/* `event` is a fixed identifier for scripts to match, such as "client_joined". The message may hold
 * any bytes. Once a tick is set, a line that would have to wait for a reader is dropped. */
void sw_log_line(sw_log_level level, const char *event, const char *format, ...) SW_PRINTF(3, 4);

uint64_t sw_log_dropped(void);

extern const sw_log_sink sw_program_log;

#endif
