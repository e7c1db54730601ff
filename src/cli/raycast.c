#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/source.h"
#include "import/points/points.h"
#include "kernel/tables/queries.h"

typedef struct request {
    cli_source source; /* first, for cli_source_options */
    sw_rows rays;
    sw_row started; /* by --from, until its --to */
    sw_body_id ignore;
    double radius;
    bool no_bodies, json;
} request;

/* Takes either end of a ray; `count` holds a bit for each end seen. */
static void take_end(struct argp_state *state, const char *flag, const char *text, void *values)
{
    request *r = values;
    const size_t end = strcmp(flag, "--to") == 0;
    if (r->started.count & (1U << end)) {
        argp_error(state, "each --from needs one --to");
    }
    sw_flag_vector(state, flag, text, 3, 3, r->started.numbers + 3 * end);
    r->started.count |= 1U << end;
    if (r->started.count == 3) {
        sw_error error;
        cli_exit_on_failure(sw_rows_add(&r->rays, &r->started, &error), &error);
        r->started.count = 0;
    }
}

#define IN(member) SW_OPTION_IN(request, member)

static const sw_option options[] = {
    {"from", "X,Y,Z", "Where a ray starts", .parse = take_end},
    {"to", "X,Y,Z", "Where it ends; the pair may be repeated", .parse = take_end},
    {"rays", "FILE", "A file, or - for standard input, with six numbers a line", IN(rays),
     .parse = cli_parse_rows},
    {"radius", "R", "Sweep a sphere of R metres along each ray", IN(radius), 0, SW_MAX_DISTANCE},
    {"ignore", "ID", "Leave out this body, such as the shooter's", IN(ignore), 1, SW_MAX_ID},
    {"no-bodies", NULL,
     "Test only water and terrain, which can be answered for any tick; implied by --water",
     IN(no_bodies)},
    {"json", NULL, "Print one JSON object a line", IN(json)},
    {0},
};

static void check_request(struct argp_state *state, void *values)
{
    const request *r = values;
    if (r->started.count != 0 || r->rays.count == 0) {
        argp_error(state, "give a ray with --from and --to, or --rays");
    }
    if (r->radius > 0.0 && (r->no_bodies || r->source.water[0])) {
        argp_error(state, "--radius does not go with --no-bodies or --water");
    }
}

static sw_status cast(request *r, double *segments, sw_error *error)
{
    const bool water_only = r->no_bodies || r->source.water[0];
    sw_query query = sw_query_default(water_only        ? SW_QUERY_WATER_RAYS
                                      : r->radius > 0.0 ? SW_QUERY_SWEEPS
                                                        : SW_QUERY_RAYS);
    const size_t width = sw_query_type_of(query.kind)->numbers;
    for (size_t i = 0; i < r->rays.count; i++) {
        memcpy(segments + width * i, r->rays.at[i].numbers, width * sizeof *segments);
    }
    query.numbers = segments;
    query.count = r->rays.count;
    query.body = r->ignore;
    query.radius = (float)r->radius;
    query.details = r->json;
    SW_TRY(cli_source_open(&r->source, error));
    const sw_status status = cli_source_ask(&r->source, query, error);
    if (status == SW_OUT_OF_WINDOW && query.kind == SW_QUERY_RAYS) {
        return sw_fail(error, status, "%s; --no-bodies answers for any tick", error->message);
    }
    return status;
}

static void print_json(const cli_source *source, const sw_hit *hit)
{
    const bool found = hit->kind != SW_HIT_NOTHING;
    json_t *line = json_pack(
        "{sI ss? so ss? so so so so sb}", "tick", (json_int_t)source->time.tick, "hit",
        cli_hit_name(hit->kind), "id", cli_json_id(hit->body), "water",
        cli_source_water_name(source, hit->water), "position",
        found ? sw_json_doubles(hit->position, 3) : json_null(), "normal",
        found ? sw_json_floats(hit->normal, 3) : json_null(), "distance",
        found ? sw_json_number(hit->distance) : json_null(), "local_point",
        hit->body && hit->detail ? sw_json_doubles(hit->detail->local_point, 3) : json_null(),
        "provisional", (hit->flags & SW_SAMPLE_PROVISIONAL) != 0);
    if (source->reconstructed) {
        json_object_set_new(line, "reconstructed", json_true());
    }
    cli_print_json(line);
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
    fputs(source->reconstructed ? " (reconstructed)" : "", stdout);
    puts(hit->flags & SW_SAMPLE_PROVISIONAL ? " (provisional)" : "");
}

void cli_print_hits(const cli_source *source, bool json)
{
    const sw_hit *hits = source->answers;
    if (!json) {
        printf("%8s %10s %10s %10s %10s  hit\n", "tick", "distance", "x", "y", "z");
    }
    for (size_t i = 0; i < source->answer_count; i++) {
        (json ? print_json : print_row)(source, &hits[i]);
    }
}

int cli_raycast(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = options,
        .base = &cli_source_options,
        .check = check_request,
        .doc = "The first of water, terrain and bodies along a ray, as they were at a tick.\v"
               "Example: seaway raycast --ago 6 --from 0,5,0 --to 40,-5,0"};
    request r = {0};
    sw_options_parse(&line, argc, argv, &r);

    sw_error error;
    double *segments = calloc(r.rays.count + 1, sizeof r.rays.at->numbers);
    const sw_status status = segments ? cast(&r, segments, &error) : sw_fail_memory(&error);
    if (status == SW_OK) {
        cli_print_hits(&r.source, r.json);
    }
    free(segments);
    free(r.rays.at);
    return cli_source_finish(&r.source, status, &error);
}
