#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/rows.h"
#include "cli/source.h"
#include "kernel/error.h"

typedef struct request {
    cli_source source;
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

enum { AT = 0x100, POINTS, CAPSULE, BOUND, DISPLACE, WIND, TEST, JSON };

static const struct argp_option options[] = {
    {"at", AT, "X,Z|X,Y,Z", 0, "A column or a point; may be repeated", 0},
    {"points", POINTS, "FILE", 0, "A file, or - for standard input, with one point a line", 0},
    {"capsule", CAPSULE, "RADIUS,HEIGHT", 0,
     "Add the immersion, 0 to 1, of an upright capsule centred on each point", 0},
    {"bound", BOUND, NULL, 0, "Add how far a wave can rise or sink there", 0},
    {"displace", DISPLACE, NULL, 0, "Add where the waves carry the surface point that rests there",
     0},
    {"wind", WIND, NULL, 0, "Add the wind's velocity", 0},
    {"test", TEST, NULL, 0, "Add what held each point: a body, its interior, terrain or water", 0},
    {"json", JSON, NULL, 0, "Print one JSON object a line", 0},
    {0},
};

static void check_request(const request *r, struct argp_state *state)
{
    if (r->points.count == 0) {
        argp_error(state, "give a place with --at or --points");
    }
    for (size_t i = 0; i < r->points.count && (r->test || r->capsule[0] > 0); i++) {
        if (r->points.at[i].count == 2) {
            argp_error(state, "--capsule and --test need X,Y,Z, and point %zu has no Y", i + 1);
        }
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *r = state->input;
    sw_error error = {0};
    sw_row row;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &r->source;
        break;
    case AT:
        row.count = sw_flag_vector(state, "--at", text, 2, 3, row.numbers);
        sw_rows_add(&r->points, &row, &error);
        break;
    case POINTS:
        cli_read_rows(&r->points, SW_ROWS_POINTS, text, &error);
        break;
    case CAPSULE:
        sw_flag_vector(state, "--capsule", text, 2, 2, r->capsule);
        if (r->capsule[0] <= 0 || r->capsule[1] < 2 * r->capsule[0]) {
            argp_error(state,
                       "--capsule: the radius must be above 0, and the height at least twice it");
        }
        break;
    case BOUND:
    case DISPLACE:
    case WIND:
    case TEST:
    case JSON:
        *(bool *[]){&r->bound, &r->displace, &r->wind, &r->test, &r->json}[key - BOUND] = true;
        break;
    case ARGP_KEY_END:
        check_request(r, state);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    if (error.status != SW_OK) {
        exit(cli_fail(&error));
    }
    return 0;
}

/* One kind of question, and the member of `answer` that it fills. */
typedef struct question {
    sw_query_kind kind;
    size_t width; /* numbers sent for each point: x, z or x, y, z */
    size_t only;  /* ask only of points given with this many numbers; 0 means all */
    size_t offset, size;
} question;

#define INTO(member) offsetof(answer, member), sizeof(((answer *)0)->member)

static bool applies(const question *q, const sw_row *point)
{
    return q->only == 0 || point->count == q->only;
}

static sw_status ask(request *r, question q, answer *answers, sw_error *error)
{
    double *numbers = calloc(r->points.count, q.width * sizeof *numbers);
    char *results = calloc(r->points.count, q.size);
    if (!numbers || !results) {
        free(numbers);
        free(results);
        return sw_fail_memory(error);
    }
    sw_query query = sw_query_default(q.kind);
    query.numbers = numbers;
    query.radius = (float)r->capsule[0];
    query.height = (float)r->capsule[1];
    for (size_t i = 0; i < r->points.count; i++) {
        const sw_row *point = &r->points.at[i];
        if (applies(&q, point)) {
            double *to = memcpy(numbers + q.width * query.count++, point->numbers, 2 * sizeof *to);
            to[q.width - 1] = point->numbers[point->count - 1];
        }
    }
    const sw_status status =
        query.count > 0 ? cli_source_ask(&r->source, query, results, q.size, error) : SW_OK;
    for (size_t i = 0, next = 0; status == SW_OK && i < r->points.count; i++) {
        if (applies(&q, &r->points.at[i])) {
            memcpy((char *)&answers[i] + q.offset, results + q.size * next++, q.size);
        }
    }
    free(numbers);
    free(results);
    return status;
}

static sw_status ask_all(request *r, answer *answers, float wind[3], sw_error *error)
{
    const struct {
        bool wanted;
        question question;
    } questions[] = {
        {r->test, {SW_QUERY_POINT_TESTS, 3, 3, INTO(hit)}}, /* first, as its window moves on */
        {true, {SW_QUERY_COLUMNS, 2, 2, INTO(sample)}},
        {true, {SW_QUERY_POINTS, 3, 3, INTO(sample)}},
        {r->capsule[0] > 0, {SW_QUERY_IMMERSIONS, 3, 3, INTO(immersion)}},
        {r->bound, {SW_QUERY_WAVE_BOUNDS, 2, 0, INTO(bound)}},
        {r->displace, {SW_QUERY_DISPLACE, 2, 0, INTO(displaced)}},
    };
    SW_TRY(cli_source_open(&r->source, error));
    for (size_t i = 0; i < SW_COUNT(questions); i++) {
        if (questions[i].wanted) {
            SW_TRY(ask(r, questions[i].question, answers, error));
        }
    }
    return r->wind ? cli_source_ask(&r->source, sw_query_default(SW_QUERY_WIND), wind,
                                    3 * sizeof *wind, error)
                   : SW_OK;
}

/* The fields that were asked for beyond the sample. */
static json_t *extras(const request *r, const answer *a, const float wind[3])
{
    json_t *fields = json_object();
    if (r->capsule[0] > 0) {
        json_object_set_new(fields, "immersion", cli_json_number(a->immersion));
    }
    if (r->bound) {
        json_object_set_new(fields, "bound", cli_json_number(a->bound));
    }
    if (r->displace) {
        json_object_set_new(fields, "position",
                            isnan(a->displaced[1]) ? json_null()
                                                   : cli_json_doubles(a->displaced, 3));
    }
    if (r->wind) {
        json_object_set_new(fields, "wind", cli_json_floats(wind, 3));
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
        cli_source_water_name(&r->source, sample->water), "height", cli_json_number(sample->height),
        "normal", sample->water ? cli_json_floats(sample->normal, 3) : json_null(), "velocity",
        sample->water ? cli_json_floats(sample->velocity, 3) : json_null(), "bed",
        cli_json_number(sample->bed));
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
    static const struct argp_child children[] = {{.argp = &cli_source_argp}, {0}};
    static const struct argp argp = {
        .options = options,
        .parser = parse_option,
        .children = children,
        .doc =
            "The water at a place and tick: the topmost over X,Z, or that which holds X,Y,Z or "
            "lies nearest below it.\vExample: seaway query --world examples/demo.yaml --tick 600 "
            "--at 0,0"};
    request r = {0};
    sw_flags_parse(&argp, argc, argv, &r);

    sw_error error;
    float wind[3] = {0};
    answer *answers = calloc(r.points.count + 1, sizeof *answers);
    const sw_status status = answers ? ask_all(&r, answers, wind, &error) : sw_fail_memory(&error);
    if (status == SW_OK && !r.json) {
        printf("%8s %10s %10s %10s %10s %10s %10s %10s %10s  water\n", "tick", "x", "y", "z",
               "height", "bed", "vx", "vy", "vz");
    }
    for (size_t i = 0; status == SW_OK && i < r.points.count; i++) {
        (r.json ? print_json : print_row)(&r, &r.points.at[i], &answers[i].sample,
                                          extras(&r, &answers[i], wind));
    }
    free(answers);
    free(r.points.at);
    return cli_source_finish(&r.source, status, &error);
}
