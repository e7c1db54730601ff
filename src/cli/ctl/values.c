/* The verbs that set and list a game's values. */
#include "cli/values.h"

#include <string.h>

#include "cli/ctl/ctl.h"
#include "client/client.h"
#include "kernel/bounds.h"
#include "kernel/tables/commands.h"
#include "program/options.h"

#define HOLDER_HELP "world, player:ID or a body; body:NAME for a body with such a name"

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void read_holder(ctl_job *job)
{
    sw_value *value = &job->command.as.set_value;
    if (!job->holder || strcmp(job->holder, "world") == 0) {
        return;
    }
    const char *player = after_prefix(job->holder, "player:");
    const char *body = after_prefix(job->holder, "body:");
    body = body ? body : job->holder;
    value->holder = player ? SW_HOLDER_PLAYER : SW_HOLDER_BODY;
    job->subject = &value->id;
    if (player || body[strspn(body, "0123456789")] == '\0') {
        value->id = sw_flag_integer(job->state, "HOLDER", player ? player : body, 1, SW_MAX_ID);
        return;
    }
    char checked[SW_NAME_SIZE];
    sw_flag_name(job->state, "HOLDER", body, checked);
    job->named[job->named_count++] = (ctl_named_body){body, &value->id};
}

/* It is a number or a boolean if JSON would take it for one. */
static void read_assignment(ctl_job *job)
{
    sw_value *value = &job->command.as.set_value;
    const char *equals = strchr(job->to_set, '=');
    if (!equals || equals == job->to_set) {
        ctl_complain(job, "\"%s\" is not NAME=VALUE", job->to_set);
    }
    char name[4 * SW_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(equals - job->to_set), job->to_set);
    sw_flag_name(job->state, "NAME", name, value->name);
    json_t *json = job->as_text
                       ? NULL
                       : json_loads(equals + 1, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    value->type = json_is_number(json)    ? SW_VALUE_NUMBER
                  : json_is_boolean(json) ? SW_VALUE_BOOLEAN
                                          : SW_VALUE_TEXT;
    value->number = json_number_value(json);
    value->boolean = json_is_true(json);
    value->text = equals + 1;
    json_decref(json);
    read_holder(job);
}

static void read_removal(ctl_job *job)
{
    if (job->all_values == (job->command.as.set_value.name[0] != '\0')) {
        ctl_complain(job, "unset needs either NAME or --all");
    }
    read_holder(job);
}

static sw_status wait_for_values(sw_client *client, sw_error *error)
{
    for (int wait_ms = 0; !sw_client_values_ready(client); wait_ms = 10) {
        SW_TRY(cli_remote_pump(client, wait_ms, error));
    }
    return SW_OK;
}

sw_status ctl_add_body_values(sw_client *client, json_t *inspection, sw_error *error)
{
    if (client->requests.minor == 0) {
        return SW_OK;
    }
    const sw_body_id id = (sw_body_id)json_integer_value(json_object_get(inspection, "id"));
    SW_TRY(sw_client_follow_holder(client, SW_HOLDER_BODY, id, error));
    SW_TRY(wait_for_values(client, error));
    json_t *values = cli_json_body_values(&client->values.copy, id);
    if (values) {
        json_object_set_new(inspection, "values", values);
    }
    return SW_OK;
}

static void read_listing(ctl_job *job)
{
    job->values = job->holder ? SW_VALUES_NONE : SW_VALUES_ALL;
    read_holder(job);
}

static sw_status run_values(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    const sw_value *of = &job->command.as.set_value;
    if (of->holder == SW_HOLDER_BODY) {
        sw_reply reply;
        job->query.body = of->id;
        SW_TRY(cli_remote_ask(client, &job->query, &reply, error));
    }
    SW_TRY(job->holder ? sw_client_follow_holder(client, of->holder, of->id, error) : SW_OK);
    SW_TRY(wait_for_values(client, error));
    const sw_holder_key key = sw_holder_key_of(of->holder, of->id);
    *result =
        cli_json_value_rows(&client->values.copy, job->holder ? &key : NULL, client->values.tick);
    return SW_OK;
}

static const sw_field set_rows[] = {
    {SW_MEMBER(ctl_job, holder, PATH), .flag = "HOLDER", .help = HOLDER_HELP},
    {SW_MEMBER(ctl_job, to_set, PATH), .flag = "NAME=VALUE",
     .help = "A number, true, false or text"},
    {SW_MEMBER(ctl_job, as_text, BOOL), .flag = "[--text]", .help = "It is text, however it looks"},
    {SW_MEMBER(ctl_job, command.as.set_value.increment, BOOL), .flag = "[--increment]",
     .help = "Add the number to it"},
    {SW_MEMBER(ctl_job, command.as.set_value.audience, ENUM), .choices = sw_audience_names,
     .flag = "[--audience WHO]", .help = "Who is sent it"},
};
static const sw_field unset_rows[] = {
    {SW_MEMBER(ctl_job, holder, PATH), .flag = "HOLDER"},
    {SW_MEMBER(ctl_job, command.as.set_value.name, NAME), .flag = "[NAME]"},
    {SW_MEMBER(ctl_job, all_values, BOOL), .flag = "[--all]", .help = "All of the holder's"},
};
static const sw_field values_rows[] = {{SW_MEMBER(ctl_job, holder, PATH), .flag = "[HOLDER]"}};

const ctl_verb ctl_set_verb = {{"set", "Set one of the game's values"},
                               SW_COMMAND_SET_VALUE,
                               .parts = {CTL_ROWS(set_rows)},
                               .prepare = read_assignment,
                               .run = ctl_run_command};
const ctl_verb ctl_unset_verb = {{"unset", "Remove a value"},
                                 SW_COMMAND_SET_VALUE,
                                 .parts = {CTL_ROWS(unset_rows)},
                                 .prepare = read_removal,
                                 .run = ctl_run_command};
const ctl_verb ctl_values_verb = {{"values", "List the values of one holder, or of all"},
                                  SW_COMMAND_SET_VALUE,
                                  SW_QUERY_BODY,
                                  .parts = {CTL_ROWS(values_rows)},
                                  .prepare = read_listing,
                                  .run = run_values};
