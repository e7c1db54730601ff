#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/ctl/ctl.h"
#include "cli/result.h"
#include "kernel/error.h"
#include "kernel/text.h"

enum { OPTION_JSON = 0x100, FIRST_VERB_OPTION };

static const ctl_verb *const verb_lists[] = {ctl_report_verbs, ctl_body_verbs,  ctl_channel_verbs,
                                             ctl_hole_verbs,   ctl_joint_verbs, ctl_water_verbs};

typedef struct arguments {
    cli_remote remote;
    bool json;
    ctl_job job;
} arguments;

static const ctl_verb *find_verb(struct argp_state *state, const char *name)
{
    sw_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < SW_COUNT(verb_lists); i++) {
        for (const ctl_verb *verb = verb_lists[i]; verb->name; verb++) {
            if (strcmp(verb->name, name) == 0) {
                return verb;
            }
            sw_suggestion_offer(&suggestion, verb->name);
        }
    }
    if (suggestion.best) {
        argp_error(state, "unknown verb \"%s\"; did you mean \"%s\"?", name, suggestion.best);
    }
    argp_error(state, "unknown verb \"%s\"", name);
    return NULL;
}

static void take_word(struct argp_state *state, ctl_job *job, const char *word)
{
    if (!job->verb) {
        job->verb = find_verb(state, word);
    } else if (job->word_count < CTL_MOST_WORDS) { /* no verb reads so many, so this is reported */
        job->words[job->word_count++] = word;
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    arguments *given = state->input;
    ctl_job *job = &given->job;
    if (key >= FIRST_VERB_OPTION && key < FIRST_VERB_OPTION + CTL_MOST_OPTIONS) {
        job->options[key - FIRST_VERB_OPTION] = text ? text : "";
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
        take_word(state, job, text);
        return 0;
    case ARGP_KEY_END:
        if (!job->verb) {
            argp_error(state, "a verb is needed, such as status or spawn");
            return EINVAL;
        }
        job->state = state;
        job->verb->read(job);
        ctl_finish_reading(job);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static char *add_verbs_to_help(int key, const char *text, void *input)
{
    (void)input;
    char *help = NULL;
    size_t size;
    FILE *out = key == ARGP_KEY_HELP_PRE_DOC ? open_memstream(&help, &size) : NULL;
    if (!out) {
        return (char *)text;
    }
    fprintf(out, "%s\n", text);
    for (size_t i = 0; i < SW_COUNT(verb_lists); i++) {
        for (const ctl_verb *verb = verb_lists[i]; verb->name; verb++) {
            fprintf(out, "\n  %s%s%s\n      %s", verb->name, verb->usage[0] ? " " : "", verb->usage,
                    verb->summary);
        }
    }
    fclose(out);
    return help;
}

static void parse(int argc, char **argv, arguments *given)
{
    struct argp_option options[CTL_MOST_OPTIONS + 1] = {
        {"json", OPTION_JSON, .doc = "Print one JSON object a line"}};
    for (int i = 0; ctl_options[i].doc; i++) {
        options[i + 1] = ctl_options[i];
        options[i + 1].key = ctl_options[i].name ? FIRST_VERB_OPTION + i : 0;
    }
    const struct argp_child children[] = {{.argp = &cli_remote_argp}, {0}};
    const struct argp argp = {.options = options,
                              .parser = parse_option,
                              .args_doc = "VERB [WORD...]",
                              .doc = "Administer a running server. A BODY is an ID or a name.",
                              .children = children,
                              .help_filter = add_verbs_to_help};
    sw_flags_parse(&argp, argc, argv, given);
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
    arguments given = {.job.query = sw_query_default(SW_QUERY_STATUS)};
    parse(argc, argv, &given);
    ctl_job *job = &given.job;
    sw_client *client;
    json_t *result = NULL;
    sw_error error;
    const bool done =
        cli_remote_connect(&given.remote, SW_FOLLOW_NOTHING, &client, &error) == SW_OK &&
        find_named_bodies(job, client, &error) == SW_OK &&
        job->verb->run(job, client, &result, &error) == SW_OK;
    if (done) {
        cli_print_result(result, given.json);
    }
    json_decref(result);
    sw_client_destroy(client);
    if (job->source) {
        sw_world_destroy(job->source);
    }
    return done ? SW_EXIT_DONE : cli_fail_remote(&error);
}
