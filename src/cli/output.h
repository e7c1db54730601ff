/* What the subcommands print: JSON lines for scripts, tables for people. */
#ifndef SW_CLI_OUTPUT_H
#define SW_CLI_OUTPUT_H

#include <seaway/body.h>
#include <seaway/world.h>
#include <stdio.h>

#include "program/json.h"

json_t *cli_json_id(uint64_t id);     /* null for 0 */
json_t *cli_json_hash(uint64_t hash); /* 16 hex digits */

/* Prints one line and releases `object`. */
void cli_print_json(json_t *object);

/* RFC 4180. A spreadsheet would run text that starts as a formula does, unless a quote leads. */
void cli_print_csv_text(const char *text);

/* The body lines of simulate, watch and export. A table gets its heading before its first line.
 * A body's `detail` adds to its JSON, if it has water, a hole or gear. */
typedef struct cli_body_lines {
    bool json;
    bool started;
    bool reconstructed;             /* marks the lines */
    const struct sw_values *values; /* may be NULL */
} cli_body_lines;

void cli_print_body(cli_body_lines *lines, uint64_t tick, const sw_body *body);

/* A progress line on standard error, shown only on a terminal and only once work has lasted. */
typedef struct cli_progress {
    const char *what;
    uint64_t next_ns;
    bool shown;
} cli_progress;

void cli_progress_show(cli_progress *progress, uint64_t done, uint64_t total);
void cli_progress_clear(cli_progress *progress);

/* For scripts or for people. `result` is an object, or an array of objects with the same keys. */
void cli_print_result(json_t *result, bool json);

/* The event lines of simulate and watch. */
typedef struct cli_event_lines {
    bool json;
    const sw_world *world; /* names the waters */
    const void *source;
    const char *(*name_of)(const void *source, sw_body_id id); /* "" for one that is gone */
    bool reconstructed;                                        /* marks the lines */
} cli_event_lines;

json_t *cli_json_event(const cli_event_lines *lines, const sw_event *event);
void cli_print_events(const cli_event_lines *lines, const sw_event *events, size_t count);

/* For --help. */
void cli_print_event_kinds(FILE *out, const void *values);

#endif
