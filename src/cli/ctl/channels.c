/* The verb that sets a body's channels by their names. */
#include <stdio.h>
#include <string.h>

#include "cli/ctl/ctl.h"
#include "content/names.h"
#include "kernel/body/gear/channels.h"
#include "kernel/error.h"
#include "kernel/text.h"
#include "program/options.h"

static void read_item(ctl_job *job, const char *option, char *item, bool press)
{
    char *number = press ? NULL : strchr(item, '=');
    if ((!press && !number) || item[0] == '\0' || item == number) {
        ctl_complain(job, "%s: \"%s\" is not %s", option, item, press ? "a name" : "NAME=N");
    }
    if (job->channel_count == SW_MAX_CHANNELS) {
        ctl_complain(job, "%s: a body has at most %d channels", option, SW_MAX_CHANNELS);
    }
    ctl_named_channel *channel = &job->channels[job->channel_count++];
    channel->press = press;
    if (number) {
        *number = '\0';
        channel->number = sw_flag_number(job->state, option, number + 1, -360.0, 360.0);
    }
    sw_flag_name(job->state, option, item, channel->name);
}

static void read_list(ctl_job *job, const char *option, const char *rest, bool press)
{
    while (rest) {
        const size_t length = strcspn(rest, ",");
        char item[4 * SW_NAME_SIZE];
        snprintf(item, sizeof item, "%.*s", (int)length, rest);
        read_item(job, option, item, press);
        rest = rest[length] == ',' ? rest + length + 1 : NULL;
    }
}

static void read_channels(ctl_job *job)
{
    read_list(job, "--set", job->to_set, false);
    read_list(job, "--press", job->to_press, true);
    if (job->channel_count == 0) {
        ctl_complain(job, "channels needs --set or --press");
    }
}

static sw_status find_channel(const sw_body_detail *detail, const char *name, uint32_t *index,
                              sw_error *error)
{
    const int32_t found = SW_NAME_FIND(detail->channels, detail->channel_count, name);
    if (found >= 0) {
        *index = (uint32_t)found;
        return SW_OK;
    }
    sw_suggestion suggestion = {.word = name};
    for (uint32_t i = 0; i < detail->channel_count; i++) {
        sw_suggestion_offer(&suggestion, detail->channels[i].name);
    }
    return sw_fail_near(&suggestion, error, SW_NOT_FOUND, "the body has no such channel");
}

/* A button goes on from the count that it has, or that an earlier item gave it. */
static sw_status add_channel(const sw_body_detail *detail, const ctl_named_channel *wanted,
                             sw_channel_values *values, sw_error *error)
{
    uint32_t index;
    SW_TRY(find_channel(detail, wanted->name, &index, error));
    const sw_channel *channel = &detail->channels[index];
    if (wanted->press && channel->kind != SW_CHANNEL_BUTTON) {
        return sw_fail(error, SW_INVALID, "it is not a button; use --set");
    }
    int32_t value = 0;
    SW_TRY(sw_channel_from_number(channel->kind, wanted->number, &value, error));
    while (values->count <= index) {
        values->values[values->count++] = SW_CHANNEL_KEEP;
    }
    if (channel->kind == SW_CHANNEL_BUTTON) {
        const int32_t earlier = values->values[index];
        const uint16_t count = (uint16_t)(earlier == SW_CHANNEL_KEEP ? channel->value : earlier);
        const bool down = value != 0;
        value = sw_count_after_presses(count, wanted->press || (down && count % 2 == 0), down);
    }
    values->values[index] = value;
    return SW_OK;
}

static sw_status run_channels(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    static const sw_body_detail bare;
    sw_query query = sw_query_default(SW_QUERY_BODY);
    sw_reply reply;
    query.body = job->command.body;
    SW_TRY(cli_remote_ask(client, &query, &reply, error));
    const sw_body_detail *detail = ((const sw_inspection *)reply.answers)->detail;
    for (size_t i = 0; i < job->channel_count; i++) {
        const ctl_named_channel *wanted = &job->channels[i];
        const sw_status status =
            add_channel(detail ? detail : &bare, wanted, &job->command.as.channels, error);
        if (status != SW_OK) {
            sw_error_locate(error, "%s", wanted->name);
            return status;
        }
    }
    return ctl_run_command(job, client, result, error);
}

static const sw_field rows[] = {
    {SW_MEMBER(ctl_job, command.body, BODY), .flag = "BODY"},
    {SW_MEMBER(ctl_job, to_set, PATH), .flag = "[--set NAME=N,...]",
     .help = "An axis from -1 to 1, an angle in degrees, or a button 1 or 0"},
    {SW_MEMBER(ctl_job, to_press, PATH), .flag = "[--press NAME,...]",
     .help = "Press and release a button"},
};

const ctl_verb ctl_channels_verb = {
    {"channels", "Set the channels that its model names; the others stay as they are"},
    SW_COMMAND_CHANNELS,
    .parts = {CTL_ROWS(rows)},
    .prepare = read_channels,
    .run = run_channels};
