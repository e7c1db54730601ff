/* seaway ctl send: a message to the game, or from it. */
#include <string.h>

#include "cli/ctl/ctl.h"
#include "cli/output.h"

static const sw_field send_rows[] = {
    {SW_MEMBER(ctl_job, message.name, PATH), .flag = "NAME"},
    {SW_MEMBER(ctl_job, text, PATH), .flag = "[TEXT]"},
    {SW_MEMBER(ctl_job, command.source, ID), .flag = "[--as PLAYER]",
     .help = "The game gets it as from this player"},
    {SW_MEMBER(ctl_job, message.player, ID), .flag = "[--player PLAYER]",
     .help = "Send it to a player, and not to the game"},
    {SW_MEMBER(ctl_job, message.team, PATH), .flag = "[--team TEAM]", .help = "Or to a team"},
    {SW_MEMBER(ctl_job, to_all, BOOL), .flag = "[--all]", .help = "Or to every client"},
};

static void address(ctl_job *job)
{
    sw_game_message *message = &job->message;
    if ((job->command.source != 0) + (message->player != 0) + (message->team != NULL) +
            job->to_all >
        1) {
        ctl_complain(job, "give at most one of --as, --player, --team and --all");
    }
    message->size = sizeof *message;
    message->to = message->player ? SW_TO_PLAYER
                  : message->team ? SW_TO_TEAM
                  : job->to_all   ? SW_TO_ALL
                                  : SW_TO_GAME;
    message->player += job->command.source;
    message->data = job->text;
    message->data_size = job->text ? strlen(job->text) : 0;
}

static sw_status run_send(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    uint64_t ticket;
    sw_reply reply;
    SW_TRY(sw_client_send(client, &job->message, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result = json_pack("{sI}", "tick", (json_int_t)reply.time.tick);
    return SW_OK;
}

const ctl_verb ctl_send_verb = {{"send", "Send a message to the game, or to players"},
                                .parts = {CTL_ROWS(send_rows)},
                                .prepare = address,
                                .run = run_send};
