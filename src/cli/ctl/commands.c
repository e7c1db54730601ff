/* The verbs that change something: those of the table of commands, and a few of their own. */
#include "kernel/tables/commands.h"

#include <stdlib.h>

#include "cli/cli.h"
#include "cli/ctl/ctl.h"
#include "cli/output.h"
#include "client/client.h"
#include "kernel/bounds.h"

sw_status ctl_run_command(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    uint64_t ticket;
    sw_reply reply;
    const uint32_t flags =
        (job->durable ? SW_DURABLE : 0U) | (job->command.source ? SW_AS_PLAYER : 0U);
    SW_TRY(sw_client_command(client, &job->command, flags, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result = json_pack("{sI}", "tick", (json_int_t)reply.time.tick);
    if (job->command.kind == SW_COMMAND_DEFINE) {
        json_object_set_new(*result, "content", cli_json_hash(reply.id));
    } else if (reply.id != 0 || job->subject) {
        json_object_set_new(*result, "id", cli_json_id(reply.id ? reply.id : *job->subject));
    }
    return SW_OK;
}

static const char *const content_kinds[] = {"model", "sea", "water", NULL};

static const sw_field define_rows[] = {
    {SW_MEMBER(ctl_job, content_kind, ENUM), .choices = content_kinds, .flag = "KIND",
     .help = "Of content"},
    {SW_MEMBER(ctl_job, content_name, PATH), .flag = "NAME"},
    {SW_MEMBER(ctl_job, world_path, PATH), .flag = "--world FILE"},
};

static void load_content(ctl_job *job)
{
    sw_error error;
    if (cli_load_world(job->world_path, &job->source, &error) != SW_OK ||
        sw_world_export(job->source, SW_CONTENT_MODEL + job->content_kind, job->content_name,
                        &job->command.as.content.bytes, &job->command.as.content.size,
                        &error) != SW_OK) {
        exit(cli_fail(&error));
    }
}

static const sw_field revoke_rows[] = {
    {SW_MEMBER(ctl_job, query.player, ID), .flag = "PLAYER"},
    {SW_MEMBER(ctl_job, other, BODY), .flag = "BODY"},
};

static const sw_field rights_rows[] = {
    {SW_MEMBER(ctl_job, steer, BOOL), .flag = "[--steer]", .help = "It may steer it (the default)"},
    {SW_MEMBER(ctl_job, see, BOOL), .flag = "[--see]", .help = "It sees it at any distance"},
};

static void steer_by_default(ctl_job *job)
{
    job->steer |= !job->see;
}

static sw_status run_grant(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    uint64_t ticket;
    sw_reply reply;
    const uint32_t rights = (job->steer ? SW_GRANT_STEER : 0U) | (job->see ? SW_GRANT_SEE : 0U);
    SW_TRY(sw_client_grant(client, job->query.player, job->other, rights, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result = json_pack("{sI sI so sb sb}", "tick", (json_int_t)reply.time.tick, "player",
                        (json_int_t)job->query.player, "id", cli_json_id(job->other), "steer",
                        job->steer, "see", job->see);
    return SW_OK;
}

static const sw_field kick_rows[] = {{SW_MEMBER(ctl_job, query.player, ID), .flag = "PLAYER"}};

static sw_status run_kick(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    uint64_t ticket;
    sw_reply reply;
    SW_TRY(sw_client_kick(client, job->query.player, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result = json_pack("{sI sI}", "tick", (json_int_t)reply.time.tick, "player",
                        (json_int_t)job->query.player);
    return SW_OK;
}

static sw_status run_reload(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    (void)job;
    uint64_t ticket;
    sw_reply reply;
    SW_TRY(sw_client_reload_rules(client, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result = json_pack("{sI}", "tick", (json_int_t)reply.time.tick);
    return SW_OK;
}

static const ctl_verb reload = {{"reload", "Read the rules from their file again"},
                                .run = run_reload};
static const ctl_verb define = {{"define", "Add content from a world file"},
                                SW_COMMAND_DEFINE,
                                .parts = {CTL_ROWS(define_rows)},
                                .prepare = load_content,
                                .run = ctl_run_command};
static const ctl_verb grant = {{"grant", "Give a player a body"},
                               .parts = {CTL_ROWS(revoke_rows), CTL_ROWS(rights_rows)},
                               .prepare = steer_by_default,
                               .run = run_grant};
static const ctl_verb revoke = {
    {"revoke", "Take it back"}, .parts = {CTL_ROWS(revoke_rows)}, .run = run_grant};
static const ctl_verb kick = {{"kick", "Remove a player, its grants and its token"},
                              .parts = {CTL_ROWS(kick_rows)},
                              .run = run_kick};

/* The help describes these once. A change to the water takes --tick for itself first. */
static const sw_field timing_rows[] = {
    {SW_MEMBER(ctl_job, command.tick, U64), .max = (double)SW_MAX_TICK, .flag = "[--tick T]"},
    {SW_MEMBER(ctl_job, durable, BOOL), .flag = "[--durable]"},
    {SW_MEMBER(ctl_job, command.source, ID), .flag = "[--as PLAYER]"},
};

static bool add_command(ctl_verbs *verbs, ctl_verb verb)
{
    verb.parts[CTL_MOST_PARTS - 1] = (ctl_part)CTL_ROWS(timing_rows);
    return SW_LIST_PUSH(*verbs, verb);
}

bool ctl_add_commands(ctl_verbs *verbs)
{
    bool added = true;
    for (sw_command_kind kind = SW_COMMAND_SPAWN; kind < SW_COMMAND_KIND_END; kind++) {
        const sw_command_type *type = sw_command_type_of(kind);
        ctl_verb verb = {type->verb, kind, .of_kind = type->verbs_by_kind != NULL,
                         .parts = {{sw_command_schema(type), offsetof(ctl_job, command)}},
                         .run = ctl_run_command};
        for (; verb.of_kind && type->verbs_by_kind[verb.kind].name; verb.kind++) {
            verb.about = type->verbs_by_kind[verb.kind];
            added &= add_command(verbs, verb);
        }
        added &= !type->verb.name || add_command(verbs, verb);
    }
    added &= add_command(verbs, ctl_set_verb) && add_command(verbs, ctl_unset_verb) &&
             SW_LIST_PUSH(*verbs, ctl_values_verb);
    return added && add_command(verbs, ctl_channels_verb) && add_command(verbs, define) &&
           SW_LIST_PUSH(*verbs, ctl_apply_verb) && SW_LIST_PUSH(*verbs, reload) &&
           SW_LIST_PUSH(*verbs, grant) && SW_LIST_PUSH(*verbs, revoke) &&
           SW_LIST_PUSH(*verbs, ctl_sight_verb) && SW_LIST_PUSH(*verbs, ctl_hide_verb) &&
           SW_LIST_PUSH(*verbs, ctl_reveal_verb) && SW_LIST_PUSH(*verbs, kick) &&
           SW_LIST_PUSH(*verbs, ctl_send_verb);
}
