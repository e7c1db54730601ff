/* The event lines of simulate and watch. */
#ifndef SW_CLI_EVENTS_H
#define SW_CLI_EVENTS_H

#include <seaway/body.h>
#include <seaway/world.h>
#include <stdio.h>

typedef struct cli_event_lines {
    bool json;
    const sw_world *world; /* names the waters */
    const void *source;
    const char *(*name_of)(const void *source, sw_body_id id); /* "" for one that is gone */
} cli_event_lines;

void cli_print_events(const cli_event_lines *lines, const sw_event *events, size_t count);

/* For --help. */
void cli_print_event_kinds(FILE *out);

#endif
