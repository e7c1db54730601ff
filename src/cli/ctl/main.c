#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/ctl/ctl.h"
#include "cli/output.h"
#include "kernel/text.h"

enum { OPTION_JSON = 0x100, FIRST_VERB_OPTION };

typedef struct arguments {
    cli_remote remote;
    bool json;
    ctl_verbs verbs;
    const char *verb_name;
    bool failed; /* memory ran out */
    ctl_job job;
} arguments;

typedef struct tally {
    const ctl_job *job;
    size_t given;
} tally;

static void count_if_given(const sw_field *field, void *user)
{
    tally *t = user;
    const ctl_option *option = ctl_find_option(t->job, ctl_flag_of(field).name);
    t->given += option && option->text;
}

/* Of several verbs with one name, the last that takes the most of the options given. */
static const ctl_verb *find_verb(const arguments *given, struct argp_state *state)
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
    if (!best && suggestion.best) {
        argp_error(state, "unknown verb \"%s\"; did you mean \"%s\"?", given->verb_name,
                   suggestion.best);
    } else if (!best) {
        argp_error(state, "unknown verb \"%s\"", given->verb_name);
    }
    return best;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    arguments *given = state->input;
    ctl_job *job = &given->job;
    if (key >= FIRST_VERB_OPTION && key < FIRST_VERB_OPTION + (int)job->options.count) {
        job->options.at[key - FIRST_VERB_OPTION].text = text ? text : "";
        return 0;
    }
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &given->remote;
        return 0;
    case OPTION_JSON:
        given->json = true;
        return 0;
    case ARGP_KEY_ARG:
        if (!given->verb_name) {
            given->verb_name = text;
        } else if (job->word_count < CTL_MOST_WORDS) { /* no verb reads so many */
            job->words[job->word_count++] = text;
        }
        return 0;
    case ARGP_KEY_END:
        if (!given->verb_name) {
            argp_error(state, "a verb is needed, such as status or spawn");
            return EINVAL;
        }
        job->state = state;
        job->verb = find_verb(given, state);
        ctl_read_arguments(job);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static char *add_verbs_to_help(int key, const char *text, void *input)
{
    const arguments *given = input;
    char *help = NULL;
    size_t size;
    FILE *out = given && key == ARGP_KEY_HELP_POST_DOC ? open_memstream(&help, &size) : NULL;
    if (!out) {
        return (char *)text;
    }
    fprintf(out, "%s\n", text);
    for (size_t i = 0; i < given->verbs.count; i++) {
        fputc('\n', out);
        ctl_print_usage(out, &given->verbs.at[i], true);
    }
    fclose(out);
    return help;
}

static void add_option(const sw_field *field, void *user)
{
    arguments *given = user;
    const ctl_option option = ctl_flag_of(field);
    if (option.name[0] == '-' && !ctl_find_option(&given->job, option.name)) {
        given->failed |= !SW_LIST_PUSH(given->job.options, option);
    }
}

static sw_status parse(int argc, char **argv, arguments *given, sw_error *error)
{
    given->failed = !ctl_add_questions(&given->verbs) || !ctl_add_commands(&given->verbs);
    for (size_t i = 0; i < given->verbs.count; i++) {
        ctl_each_flag(&given->verbs.at[i], add_option, given);
    }
    const size_t count = given->job.options.count;
    struct argp_option *options = given->failed ? NULL : calloc(count + 2, sizeof *options);
    if (!options) {
        return sw_fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        const ctl_option *option = &given->job.options.at[i];
        options[i] =
            (struct argp_option){option->name + strlen("--"), FIRST_VERB_OPTION + (int)i,
                                 option->has_value ? "VALUE" : NULL, .flags = OPTION_HIDDEN};
    }
    options[count] =
        (struct argp_option){"json", OPTION_JSON, .doc = "Print one JSON object a line"};
    const struct argp_child children[] = {{.argp = &cli_remote_argp}, {0}};
    const struct argp argp = {
        .options = options,
        .parser = parse_option,
        .args_doc = "VERB [WORD...]",
        .doc = "Administer a running server.\vA BODY is an ID or a name. A verb that changes the "
               "world also takes --tick T, for when it takes effect, and --durable, to wait until "
               "it is safe in the server's recording. The verbs:",
        .children = children,
        .help_filter = add_verbs_to_help};
    sw_flags_parse(&argp, argc, argv, given);
    free(options);
    return SW_OK;
}

static sw_status find_named_bodies(const ctl_job *job, sw_client *client, sw_error *error)
{
    for (size_t i = 0; i < job->named_count; i++) {
        sw_query query = sw_query_default(SW_QUERY_BODY);
        sw_reply reply;
        SW_TRY(sw_name_copy(query.name, job->named[i].name, error));
        SW_TRY(cli_remote_ask(client, &query, &reply, error));
        *job->named[i].id = ((const sw_inspection *)reply.answers)->id;
    }
    return SW_OK;
}

int cli_ctl(int argc, char **argv)
{
    arguments given = {0};
    ctl_job *job = &given.job;
    sw_client *client = NULL;
    json_t *result = NULL;
    sw_error error;
    const bool done =
        parse(argc, argv, &given, &error) == SW_OK &&
        cli_remote_connect(&given.remote, job->verb->follow, &client, &error) == SW_OK &&
        find_named_bodies(job, client, &error) == SW_OK &&
        job->verb->run(job, client, &result, &error) == SW_OK;
    if (done) {
        cli_print_result(result, given.json);
    }
    json_decref(result);
    free(given.verbs.at);
    free(job->options.at);
    sw_client_destroy(client);
    if (job->source) {
        sw_world_destroy(job->source);
    }
    return done ? SW_EXIT_DONE : cli_fail_remote(&error);
}
