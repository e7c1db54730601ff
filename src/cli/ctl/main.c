#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/ctl/ctl.h"
#include "cli/output.h"
#include "kernel/assert.h"
#include "kernel/text.h"

typedef struct arguments {
    cli_remote remote;
    bool json;
    ctl_verbs verbs;
    const char *verb_name;
    sw_option rows[CTL_MOST_OPTIONS + 3];
    ctl_job job;
} arguments;

typedef struct tally {
    ctl_job *job;
    size_t given;
} tally;

static void count_if_given(const sw_field *field, void *user)
{
    tally *t = user;
    const ctl_option *option = ctl_find_option(t->job, ctl_flag_of(field).name);
    t->given += option && option->text;
}

/* Of several verbs with one name, the last that takes the most of the options given. */
static const ctl_verb *find_verb(arguments *given, struct argp_state *state)
{
    sw_suggestion suggestion = {.word = given->verb_name};
    const ctl_verb *best = NULL;
    size_t most = 0;
    for (const ctl_verb *verb = given->verbs.at; verb < given->verbs.at + given->verbs.count;
         verb++) {
        tally t = {&given->job, 0};
        ctl_each_flag(verb, count_if_given, &t);
        if (strcmp(verb->about.name, given->verb_name) == 0 && t.given >= most) {
            best = verb;
            most = t.given;
        }
        sw_suggestion_offer(&suggestion, verb->about.name);
    }
    if (!best) {
        sw_error error;
        (void)sw_fail_near(&suggestion, &error, SW_INVALID, "unknown verb \"%s\"",
                           given->verb_name);
        argp_error(state, "%s", error.message);
    }
    return best;
}

static void take_option(struct argp_state *state, const char *flag, const char *text, void *member)
{
    ctl_option *option = member;
    if (option->text && (strcmp(flag, "--set") == 0 || strcmp(flag, "--press") == 0)) {
        argp_error(state, "give %s once, with commas between its channels", flag);
    }
    option->text = text ? text : "";
}

static void add_option(const sw_field *field, void *user)
{
    arguments *given = user;
    ctl_job *job = &given->job;
    const ctl_option flag = ctl_flag_of(field);
    if (flag.name[0] == '-' && !ctl_find_option(job, flag.name)) {
        SW_ASSERT(job->option_count < CTL_MOST_OPTIONS);
        ctl_option *option = &job->options[job->option_count++];
        *option = flag;
        given->rows[1 + job->option_count] =
            (sw_option){option->name + strlen("--"), flag.has_value ? "VALUE" : NULL,
                        .offset = (size_t)((char *)option - (char *)given), .parse = take_option};
    }
}

static void read_verb(struct argp_state *state, void *values)
{
    arguments *given = values;
    given->verb_name = *given->job.words++;
    given->job.state = state;
    given->job.verb = find_verb(given, state);
    ctl_read_arguments(&given->job);
}

static void print_verbs(FILE *out, const void *values)
{
    const arguments *given = values;
    SW_LIST_EACH (const ctl_verb, verb, given->verbs) {
        if (!given->verb_name || strcmp(given->verb_name, verb->about.name) == 0) {
            ctl_print_usage(out, verb, true);
            fputc('\n', out);
        }
    }
}

static sw_status parse(int argc, char **argv, arguments *given, sw_error *error)
{
    if (!ctl_add_questions(&given->verbs) || !ctl_add_commands(&given->verbs)) {
        return sw_fail_memory(error);
    }
    given->rows[0] = (sw_option){.argument = "VERB",
                                 SW_OPTION_IN(arguments, job.words),
                                 .missing = "a verb is needed, such as status or spawn"};
    given->rows[1] =
        (sw_option){"json", NULL, "Print one JSON object a line", SW_OPTION_IN(arguments, json)};
    SW_LIST_EACH (const ctl_verb, verb, given->verbs) {
        ctl_each_flag(verb, add_option, given);
    }
    const sw_command_line line = {
        given->rows,
        "VERB [WORD...]",
        "Administer a running server.\vA BODY is an ID or a name. A verb that changes a body, a "
        "joint or the water also takes --tick T, for when it takes effect, --durable, to wait "
        "until it is safe in the server's recording, and --as PLAYER, to give it in that player's "
        "name. The verbs:",
        .base = &cli_remote_options,
        .check = read_verb,
        .print_more_help = print_verbs};
    given->verb_name = argc > 1 && argv[1][0] != '-' ? argv[1] : NULL; /* for --help */
    sw_options_parse(&line, argc, argv, given);
    return SW_OK;
}

static sw_status find_named_bodies(const ctl_job *job, sw_client *client, sw_error *error)
{
    for (size_t i = 0; i < job->named_count; i++) {
        sw_query query = sw_query_default(SW_QUERY_BODY);
        sw_reply reply;
        query.when = job->query.when; /* the body may since have gone */
        query.time = job->query.time;
        query.ago = job->query.ago;
        SW_TRY(sw_name_copy(query.name, job->named[i].name, error));
        SW_TRY(cli_remote_ask(client, &query, &reply, error));
        *job->named[i].id = ((const sw_inspection *)reply.answers)->id;
    }
    return SW_OK;
}

/* Destroy *client even on failure. */
static sw_status join(const arguments *given, sw_client **client, sw_error *error)
{
    sw_client_def def = cli_remote_def(&given->remote, given->job.verb->follow);
    def.values = given->job.values;
    return cli_remote_open(&def, client, error);
}

int cli_ctl(int argc, char **argv)
{
    arguments given = {0};
    ctl_job *job = &given.job;
    sw_client *client = NULL;
    json_t *result = NULL;
    sw_error error;
    const bool done = parse(argc, argv, &given, &error) == SW_OK &&
                      join(&given, &client, &error) == SW_OK &&
                      find_named_bodies(job, client, &error) == SW_OK &&
                      job->verb->run(job, client, &result, &error) == SW_OK;
    if (done) {
        cli_print_result(result, given.json);
    }
    json_decref(result);
    free(given.verbs.at);
    sw_client_destroy(client);
    if (job->source) {
        sw_world_destroy(job->source);
    }
    return done ? SW_EXIT_DONE : cli_fail_remote(&error);
}
