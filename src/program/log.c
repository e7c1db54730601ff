#include "program/log.h"

#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "kernel/text.h"

#define NO_TICK UINT64_MAX

/* Escaping at most doubles a mended message, so a line fits in one atomic write to a pipe. */
enum { MESSAGE_SIZE = 1536, LINE_SIZE = PIPE_BUF };

static struct {
    _Atomic sw_log_level least;
    atomic_bool json;
    _Atomic uint64_t tick, dropped;
} state = {.least = SW_LOG_WARNING, .tick = NO_TICK};

typedef struct entry {
    char time[40];
    const char *level, *event;
    uint64_t tick;
    char message[MESSAGE_SIZE];
} entry;

const char *const sw_log_levels[] = {"debug", "info", "warning", "error", NULL};

void sw_log_configure(sw_log_level least, bool json)
{
    state.least = least;
    state.json = json;
}

void sw_log_set_tick(uint64_t tick)
{
    state.tick = tick;
}

uint64_t sw_log_dropped(void)
{
    return state.dropped;
}

static void stamp(entry *line)
{
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &utc);
    const size_t length = strftime(line->time, sizeof line->time, "%Y-%m-%dT%H:%M:%S", &utc);
    snprintf(line->time + length, sizeof line->time - length, ".%03dZ",
             (int)(now.tv_nsec / 1000000));
}

static size_t as_json(const entry *line, char out[LINE_SIZE])
{
    json_t *tick = line->tick == NO_TICK ? NULL : json_integer((json_int_t)line->tick);
    json_t *object = json_pack("{ss ss ss so* ss}", "time", line->time, "level", line->level,
                               "event", line->event, "tick", tick, "message", line->message);
    const size_t length = json_dumpb(object, out, LINE_SIZE - 1, JSON_COMPACT);
    json_decref(object);
    return length < LINE_SIZE ? length : 0;
}

static size_t as_text(const entry *line, char out[LINE_SIZE])
{
    char tick[32] = "";
    if (line->tick != NO_TICK) {
        snprintf(tick, sizeof tick, "tick %" PRIu64 ": ", line->tick);
    }
    return (size_t)snprintf(out, LINE_SIZE, "%s %s: %s%s", line->time, line->level, tick,
                            line->message);
}

static bool has_room(void)
{
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    return poll(&output, 1, 0) != 0;
}

void sw_log_line(sw_log_level level, const char *event, const char *format, ...)
{
    if (level < state.least) {
        return;
    }
    entry line = {.level = sw_log_levels[level], .event = event, .tick = state.tick};
    stamp(&line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    sw_text_mend(line.message);

    char out[LINE_SIZE];
    size_t length = state.json ? as_json(&line, out) : as_text(&line, out);
    out[length++] = '\n';
    const bool may_write = length > 1 && (line.tick == NO_TICK || has_room());
    if (!may_write || write(STDERR_FILENO, out, length) != (ssize_t)length) {
        state.dropped++;
    }
}

static void write_line(void *user, sw_log_level level, const char *event, const char *text)
{
    (void)user;
    sw_log_line(level, event, "%s", text);
}

const sw_log_sink sw_program_log = {NULL, write_line};
