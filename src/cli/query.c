#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/source.h"
#include "import/points/points.h"
#include "kernel/tables/queries.h"

typedef struct request {
    cli_source source; /* first, for cli_source_options */
    sw_rows points;
    double capsule[2]; /* radius and height; zeros if not asked for */
    bool bound, displace, wind, test, json;
} request;

typedef struct answer {
    sw_sample sample;
    float immersion, bound;
    double displaced[3];
    sw_hit hit;
} answer;

static void add_point(struct argp_state *state, const char *flag, const char *text, void *points)
{
    sw_error error;
    sw_row row;
    row.count = sw_flag_vector(state, flag, text, 2, 3, row.numbers);
    cli_exit_on_failure(sw_rows_add(points, &row, &error), &error);
}

static void parse_capsule(struct argp_state *state, const char *flag, const char *text,
                          void *member)
{
    double *capsule = member;
    sw_flag_vector(state, flag, text, 2, 2, capsule);
    if (capsule[0] <= 0 || capsule[1] < 2 * capsule[0]) {
        argp_error(state, "%s: the radius must be above 0, and the height at least twice it", flag);
    }
}

#define IN(member) SW_OPTION_IN(request, member)

static const sw_option options[] = {
    {"at", "X,Z|X,Y,Z", "A column or a point; may be repeated", IN(points), .parse = add_point},
    {"points", "FILE", "A file, or - for standard input, with one point a line", IN(points),
     .parse = cli_parse_rows},
    {"capsule", "RADIUS,HEIGHT",
     "Add the immersion, 0 to 1, of an upright capsule centred on each point", IN(capsule),
     .parse = parse_capsule},
    {"bound", NULL, "Add how far a wave can rise or sink there", IN(bound)},
    {"displace", NULL, "Add where the waves carry the surface point that rests there",
     IN(displace)},
    {"wind", NULL, "Add the wind's velocity", IN(wind)},
    {"test", NULL, "Add what held each point: a body, its interior, terrain or water", IN(test)},
    {"json", NULL, "Print one JSON object a line", IN(json)},
    {0},
};

static void check_request(struct argp_state *state, void *values)
{
    const request *r = values;
    if (r->points.count == 0) {
        argp_error(state, "give a place with --at or --points");
    }
    for (size_t i = 0; i < r->points.count && (r->test || r->capsule[0] > 0); i++) {
        if (r->points.at[i].count == 2) {
            argp_error(state, "--capsule and --test need X,Y,Z, and point %zu has no Y", i + 1);
        }
    }
}

/* A point that was given with a Y is sampled there, and not as a column. */
static bool applies(sw_query_kind kind, const sw_row *point)
{
    return kind == SW_QUERY_COLUMNS ? point->count == 2
                                    : point->count >= sw_query_type_of(kind)->numbers;
}

/* Fills the member at `offset` in the answer of each point that the kind applies to. */
static sw_status ask(request *r, sw_query_kind kind, answer *answers, size_t offset,
                     sw_error *error)
{
    const size_t width = sw_query_type_of(kind)->numbers,
                 size = sw_query_type_of(kind)->answer->size;
    double *numbers = calloc(r->points.count, width * sizeof *numbers);
    if (!numbers) {
        return sw_fail_memory(error);
    }
    sw_query query = sw_query_default(kind);
    query.numbers = numbers;
    query.radius = (float)r->capsule[0];
    query.height = (float)r->capsule[1];
    for (size_t i = 0; i < r->points.count; i++) {
        const sw_row *point = &r->points.at[i];
        if (applies(kind, point)) {
            double *to = memcpy(numbers + width * query.count++, point->numbers, 2 * sizeof *to);
            to[width - 1] = point->numbers[point->count - 1];
        }
    }
    const sw_status status = query.count > 0 ? cli_source_ask(&r->source, query, error) : SW_OK;
    for (size_t i = 0, next = 0; status == SW_OK && i < r->points.count; i++) {
        if (applies(kind, &r->points.at[i])) {
            memcpy((char *)&answers[i] + offset, (const char *)r->source.answers + size * next++,
                   size);
        }
    }
    free(numbers);
    return status;
}

static sw_status ask_all(request *r, answer *answers, sw_error *error)
{
    const struct {
        bool wanted;
        sw_query_kind kind;
        size_t offset;
    } questions[] = {
        {r->test, SW_QUERY_POINT_TESTS, offsetof(answer, hit)}, /* first, as its window moves on */
        {true, SW_QUERY_COLUMNS, offsetof(answer, sample)},
        {true, SW_QUERY_POINTS, offsetof(answer, sample)},
        {r->capsule[0] > 0, SW_QUERY_IMMERSIONS, offsetof(answer, immersion)},
        {r->bound, SW_QUERY_WAVE_BOUNDS, offsetof(answer, bound)},
        {r->displace, SW_QUERY_DISPLACE, offsetof(answer, displaced)},
    };
    SW_TRY(cli_source_open(&r->source, error));
    for (size_t i = 0; i < SW_COUNT(questions); i++) {
        if (questions[i].wanted) {
            SW_TRY(ask(r, questions[i].kind, answers, questions[i].offset, error));
        }
    }
    /* Last, so that it stays in the source's answers. */
    return r->wind ? cli_source_ask(&r->source, sw_query_default(SW_QUERY_WIND), error) : SW_OK;
}

/* The fields that were asked for beyond the sample. */
static json_t *extras(const request *r, const answer *a)
{
    json_t *fields = json_object();
    if (r->capsule[0] > 0) {
        json_object_set_new(fields, "immersion", sw_json_number(a->immersion));
    }
    if (r->bound) {
        json_object_set_new(fields, "bound", sw_json_number(a->bound));
    }
    if (r->displace) {
        json_object_set_new(fields, "position",
                            isnan(a->displaced[1]) ? json_null()
                                                   : sw_json_doubles(a->displaced, 3));
    }
    if (r->wind) {
        json_object_set_new(fields, "wind", sw_json_floats(r->source.answers, 3));
    }
    if (r->test) {
        json_object_update_new(fields, json_pack("{ss? so}", "hit", cli_hit_name(a->hit.kind), "id",
                                                 cli_json_id(a->hit.body)));
        if (a->hit.kind == SW_HIT_INTERIOR) {
            json_object_set_new(fields, "flooded", json_boolean(a->hit.flags & SW_SAMPLE_WET));
        }
    }
    return fields;
}

static void print_json(const request *r, const sw_row *point, const sw_sample *sample, json_t *more)
{
    json_t *line = json_pack(
        "{sI ss? so so so so}", "tick", (json_int_t)r->source.time.tick, "water",
        cli_source_water_name(&r->source, sample->water), "height", sw_json_number(sample->height),
        "normal", sample->water ? sw_json_floats(sample->normal, 3) : json_null(), "velocity",
        sample->water ? sw_json_floats(sample->velocity, 3) : json_null(), "bed",
        sw_json_number(sample->bed));
    if (point->count == 3) {
        json_object_set_new(line, "wet", json_boolean(sample->flags & SW_SAMPLE_WET));
    }
    json_object_set_new(line, "provisional", json_boolean(sample->flags & SW_SAMPLE_PROVISIONAL));
    json_object_update_new(line, more);
    cli_print_json(line);
}

static void print_cell(bool present, double value)
{
    if (present && isfinite(value)) {
        printf(" %10.4f", value);
    } else {
        printf(" %10s", "-");
    }
}

static void print_row(const request *r, const sw_row *point, const sw_sample *sample, json_t *more)
{
    const char *name = cli_source_water_name(&r->source, sample->water);
    printf("%8" PRIu64, r->source.time.tick);
    print_cell(true, point->numbers[0]);
    print_cell(point->count == 3, point->numbers[1]);
    print_cell(true, point->numbers[point->count - 1]);
    print_cell(true, sample->height);
    print_cell(true, sample->bed);
    for (int axis = 0; axis < 3; axis++) {
        print_cell(name, sample->velocity[axis]);
    }
    printf("  %s", name ? name : "no water");
    if (name && point->count == 3) {
        fputs(sample->flags & SW_SAMPLE_WET ? " (wet)" : " (above it)", stdout);
    }
    if (sample->flags & SW_SAMPLE_PROVISIONAL) {
        fputs(" (provisional)", stdout);
    }
    for (void *at = json_object_iter(more); at; at = json_object_iter_next(more, at)) {
        printf("  %s ", json_object_iter_key(at));
        json_dumpf(json_object_iter_value(at), stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    }
    putchar('\n');
    json_decref(more);
}

int cli_query(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = options,
        .base = &cli_source_options,
        .check = check_request,
        .doc =
            "The water at a place and tick: the topmost over X,Z, or that which holds X,Y,Z or "
            "lies nearest below it.\vExample: seaway query --world examples/demo.yaml --tick 600 "
            "--at 0,0"};
    request r = {0};
    sw_options_parse(&line, argc, argv, &r);

    sw_error error;
    answer *answers = calloc(r.points.count + 1, sizeof *answers);
    const sw_status status = answers ? ask_all(&r, answers, &error) : sw_fail_memory(&error);
    if (status == SW_OK && !r.json) {
        printf("%8s %10s %10s %10s %10s %10s %10s %10s %10s  water\n", "tick", "x", "y", "z",
               "height", "bed", "vx", "vy", "vz");
    }
    for (size_t i = 0; status == SW_OK && i < r.points.count; i++) {
        (r.json ? print_json : print_row)(&r, &r.points.at[i], &answers[i].sample,
                                          extras(&r, &answers[i]));
    }
    free(answers);
    free(r.points.at);
    return cli_source_finish(&r.source, status, &error);
}
