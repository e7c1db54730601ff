/* The verbs that change what a player may see. */
#include "cli/ctl/ctl.h"
#include "cli/output.h"
#include "kernel/bounds.h"
#include "kernel/settings.h"
#include "program/json.h"

static const sw_field sight_rows[] = {
    {SW_MEMBER(ctl_job, query.player, ID), .flag = "PLAYER"},
    {SW_MEMBER(ctl_job, point, F64), SW_WITHIN(SW_MAX_DISTANCE),
     .if_set = {offsetof(ctl_job, has_point), 1}, .flag = "[--at X,Y,Z]",
     .help = "A point that it sees around, as well as its bodies"},
    {SW_MEMBER(ctl_job, range, F64), .max = SW_MAX_SIGHT, .flag = "[--range M]",
     .help = "How far it sees; without this, the world's `sight`"},
};

static sw_status run_sight(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    uint64_t ticket;
    sw_reply reply;
    const double *at = job->has_point ? job->point : NULL;
    SW_TRY(sw_client_set_sight(client, job->query.player, at, job->range, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result = json_pack("{sI sI so? so?}", "tick", (json_int_t)reply.time.tick, "player",
                        (json_int_t)job->query.player, "at", at ? sw_json_doubles(at, 3) : NULL,
                        "range", job->range > 0.0 ? json_real(job->range) : NULL);
    return SW_OK;
}

static const sw_field hide_rows[] = {
    {SW_MEMBER(ctl_job, query.player, ID), .flag = "PLAYER"},
    {SW_MEMBER(ctl_job, other, BODY), .flag = "BODY"},
};

static sw_status run_hide(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    uint64_t ticket;
    sw_reply reply;
    const bool hidden = strcmp(job->verb->about.name, ctl_hide_verb.about.name) == 0;
    SW_TRY(sw_client_hide(client, job->query.player, job->other, hidden, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result =
        json_pack("{sI sI so sb}", "tick", (json_int_t)reply.time.tick, "player",
                  (json_int_t)job->query.player, "id", cli_json_id(job->other), "hidden", hidden);
    return SW_OK;
}

const ctl_verb ctl_sight_verb = {{"sight", "Set where and how far a player may see"},
                                 .parts = {CTL_ROWS(sight_rows)},
                                 .run = run_sight};
const ctl_verb ctl_hide_verb = {
    {"hide", "Hide a body from a player"}, .parts = {CTL_ROWS(hide_rows)}, .run = run_hide};
const ctl_verb ctl_reveal_verb = {
    {"reveal", "Stop hiding it"}, .parts = {CTL_ROWS(hide_rows)}, .run = run_hide};
