#include "cli/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/schema_json.h"
#include "cli/values.h"
#include "kernel/tables/queries.h"
#include "sim/support/clock.h"

json_t *cli_json_id(uint64_t id)
{
    return id ? json_integer((json_int_t)id) : json_null();
}

json_t *cli_json_hash(uint64_t hash)
{
    return json_sprintf("%016" PRIx64, hash);
}

void cli_print_json(json_t *object)
{
    json_dumpf(object, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(object);
}

void cli_print_csv_text(const char *text)
{
    fputs(text[0] && strchr("=+-@\t\r\n", text[0]) ? "\"'" : "\"", stdout);
    for (; *text; text++) {
        if (*text == '"') {
            putchar('"');
        }
        putchar(*text);
    }
    putchar('"');
}

void cli_print_body(cli_body_lines *lines, uint64_t tick, const sw_body *body)
{
    const sw_body_state *state = &body->state;
    json_t *values = cli_json_body_values(lines->values, body->id);
    if (lines->json) {
        json_t *line = json_pack(
            "{sI sI ss so so so so so}", "tick", (json_int_t)tick, "id", (json_int_t)body->id,
            "name", body->name, "position", sw_json_doubles(state->position, 3), "rotation",
            sw_json_floats(state->rotation, 4), "velocity", sw_json_floats(state->velocity, 3),
            "spin", sw_json_floats(state->spin, 3), "submerged",
            sw_json_number(body->flotation.submerged));
        if (body->detail && (body->detail->floodwater > 0.0 || body->detail->hole_count > 0)) {
            cli_json_add(line, &sw_flooding_schema, body->detail);
        }
        if (body->detail) {
            cli_json_add_gear(line, body->detail);
        }
        if (values) {
            json_object_set_new(line, "values", values);
        }
        if (lines->reconstructed) {
            json_object_set_new(line, "reconstructed", json_true());
        }
        cli_print_json(line);
        return;
    }
    if (!lines->started) {
        printf("%8s %9s %10s %9s %10s %7s %7s %7s %9s  %s\n", "tick", "id", "x", "y", "z", "vx",
               "vy", "vz", "submerged", "name");
        lines->started = true;
    }
    printf("%8" PRIu64 " %9" PRIu64 " %10.3f %9.3f %10.3f %7.2f %7.2f %7.2f %9.3f  %s%s", tick,
           body->id, state->position[0], state->position[1], state->position[2], state->velocity[0],
           state->velocity[1], state->velocity[2], body->flotation.submerged, body->name,
           values ? " " : "");
    cli_print_inline(values, false);
    puts(lines->reconstructed ? " (reconstructed)" : "");
}

void cli_progress_show(cli_progress *progress, uint64_t done, uint64_t total)
{
    const uint64_t now = sw_now_ns();
    if (now < progress->next_ns) {
        return;
    }
    if (progress->next_ns != 0 && total > 0 && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r%s: %.0f%%\033[K", progress->what, 100.0 * (double)done / (double)total);
        progress->shown = true;
    }
    progress->next_ns = now + 250000000;
}

void cli_progress_clear(cli_progress *progress)
{
    if (progress->shown) {
        fputs("\r\033[K", stderr);
        progress->shown = false;
    }
}
