#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/rows.h"
#include "cli/source.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

typedef struct request {
    cli_source source;
    sw_rows rays;
    sw_row started; /* by --from, until its --to */
    sw_body_id ignore;
    bool no_bodies, json;
} request;

enum { FROM = 0x100, TO, RAYS, IGNORE, NO_BODIES, JSON };

static const struct argp_option options[] = {
    {"from", FROM, "X,Y,Z", 0, "Where a ray starts", 0},
    {"to", TO, "X,Y,Z", 0, "Where it ends; the pair may be repeated", 0},
    {"rays", RAYS, "FILE", 0, "A file, or - for standard input, with six numbers a line", 0},
    {"ignore", IGNORE, "ID", 0, "Leave out this body, such as the shooter's", 0},
    {"no-bodies", NO_BODIES, NULL, 0,
     "Test only water and terrain, which can be answered for any tick; implied by --water", 0},
    {"json", JSON, NULL, 0, "Print one JSON object a line", 0},
    {0},
};

/* Takes either end of a ray; `count` holds a bit for each end seen. */
static void take_end(request *r, size_t end, const char *text, struct argp_state *state,
                     sw_error *error)
{
    if (r->started.count & (1U << end)) {
        argp_error(state, "each --from needs one --to");
    }
    sw_flag_vector(state, end ? "--to" : "--from", text, 3, 3, r->started.numbers + 3 * end);
    r->started.count |= 1U << end;
    if (r->started.count == 3) {
        sw_rows_add(&r->rays, &r->started, error);
        r->started.count = 0;
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *r = state->input;
    sw_error error = {0};
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &r->source;
        break;
    case FROM:
    case TO:
        take_end(r, key == TO, text, state, &error);
        break;
    case RAYS:
        cli_read_rows(&r->rays, SW_ROWS_RAYS, text, &error);
        break;
    case IGNORE:
        r->ignore = sw_flag_integer(state, "--ignore", text, 1, SW_MAX_ID);
        break;
    case NO_BODIES:
        r->no_bodies = true;
        break;
    case JSON:
        r->json = true;
        break;
    case ARGP_KEY_END:
        if (r->started.count != 0 || r->rays.count == 0) {
            argp_error(state, "give a ray with --from and --to, or --rays");
        }
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    if (error.status != SW_OK) {
        exit(cli_fail(&error));
    }
    return 0;
}

static sw_status cast(request *r, double *segments, sw_hit *hits, sw_error *error)
{
    for (size_t i = 0; i < r->rays.count; i++) {
        memcpy(segments + 6 * i, r->rays.at[i].numbers, 6 * sizeof *segments);
    }
    const bool water_only = r->no_bodies || r->source.water[0];
    sw_query query = sw_query_default(water_only ? SW_QUERY_WATER_RAYS : SW_QUERY_RAYS);
    query.numbers = segments;
    query.count = r->rays.count;
    query.body = r->ignore;
    query.details = r->json;
    SW_TRY(cli_source_open(&r->source, error));
    const sw_status status = cli_source_ask(&r->source, query, hits, sizeof *hits, error);
    if (status == SW_OUT_OF_WINDOW) {
        return sw_fail(error, status, "%s; --no-bodies answers for any tick", error->message);
    }
    return status;
}

static void print_json(const cli_source *source, const sw_hit *hit)
{
    const bool found = hit->kind != SW_HIT_NOTHING;
    cli_print_json(json_pack(
        "{sI ss? so ss? so so so so sb}", "tick", (json_int_t)source->time.tick, "hit",
        cli_hit_name(hit->kind), "id", cli_json_id(hit->body), "water",
        cli_source_water_name(source, hit->water), "position",
        found ? cli_json_doubles(hit->position, 3) : json_null(), "normal",
        found ? cli_json_floats(hit->normal, 3) : json_null(), "distance",
        found ? cli_json_number(hit->distance) : json_null(), "local_point",
        hit->body && hit->detail ? cli_json_doubles(hit->detail->local_point, 3) : json_null(),
        "provisional", (hit->flags & SW_SAMPLE_PROVISIONAL) != 0));
}

static void print_row(const cli_source *source, const sw_hit *hit)
{
    const char *water = cli_source_water_name(source, hit->water);
    printf("%8" PRIu64 " ", source->time.tick);
    if (hit->kind == SW_HIT_NOTHING) {
        printf("%10s %10s %10s %10s  nothing", "-", "-", "-", "-");
    } else {
        printf("%10.4f %10.4f %10.4f %10.4f  %s", hit->distance, hit->position[0], hit->position[1],
               hit->position[2], cli_hit_name(hit->kind));
    }
    if (hit->body) {
        printf(" %" PRIu64, hit->body);
    } else if (water) {
        printf(" %s", water);
    }
    puts(hit->flags & SW_SAMPLE_PROVISIONAL ? " (provisional)" : "");
}

int cli_raycast(int argc, char **argv)
{
    static const struct argp_child children[] = {{.argp = &cli_source_argp}, {0}};
    static const struct argp argp = {
        .options = options,
        .parser = parse_option,
        .children = children,
        .doc = "The first of water, terrain and bodies along a ray, as they were at a tick.\v"
               "Example: seaway raycast --ago 6 --from 0,5,0 --to 40,-5,0"};
    request r = {0};
    sw_flags_parse(&argp, argc, argv, &r);

    sw_error error;
    double *segments = calloc(r.rays.count + 1, 6 * sizeof *segments);
    sw_hit *hits = calloc(r.rays.count + 1, sizeof *hits);
    const sw_status status =
        segments && hits ? cast(&r, segments, hits, &error) : sw_fail_memory(&error);
    if (status == SW_OK && !r.json) {
        printf("%8s %10s %10s %10s %10s  hit\n", "tick", "distance", "x", "y", "z");
    }
    for (size_t i = 0; status == SW_OK && i < r.rays.count; i++) {
        (r.json ? print_json : print_row)(&r.source, &hits[i]);
    }
    free(segments);
    free(hits);
    free(r.rays.at);
    return cli_source_finish(&r.source, status, &error);
}
