/* Messages, queries, commands and their replies. Each export that gives a request leaves its ticket
 * for `ticket`. */
#include "engines/web/glue/glue.h"
#include "kernel/tables/commands.h"

static uint64_t last_ticket;

SW_EXPORT(ticket) double js_ticket(void)
{
    return (double)last_ticket;
}

/* A `player` of 0 is the game, unless it is `to_all`. */
SW_EXPORT(sendMessage)
sw_status js_send_message(const char *name, const void *data, size_t size, bool unreliable,
                          double player, bool to_all)
{
    const sw_recipient to = to_all ? SW_TO_ALL : player > 0 ? SW_TO_PLAYER : SW_TO_GAME;
    const sw_game_message message = {
        sizeof message, .to = to,          .player = (sw_player_id)player, .name = name,
        .data = data,   .data_size = size, .unreliable = unreliable};
    return sw_client_send(sw_web_client, &message, &last_ticket, &sw_web_error);
}

SW_EXPORT(newQuery) sw_query *js_new_query(sw_query_kind kind)
{
    static sw_query query;
    query = sw_query_default(kind);
    return &query;
}

SW_EXPORT(query)
sw_status js_give_query(sw_query *query, bool seen, double tick, const double *numbers,
                        size_t count)
{
    sw_engine_set_time(query, seen, tick);
    query->numbers = numbers;
    query->count = count;
    return sw_client_query(sw_web_client, query, &last_ticket, &sw_web_error);
}

static sw_command command;

SW_EXPORT(newCommand) sw_command *js_new_command(sw_command_kind kind)
{
    command = sw_command_default(kind);
    return &command;
}

/* For SW_COMMAND_SET_VALUE, whose value is no field of its table. */
SW_EXPORT(commandValue) void js_command_value(sw_value_type type, double number, const char *text)
{
    sw_value *value = &command.as.set_value;
    value->type = type;
    value->number = type == SW_VALUE_NUMBER ? number : 0.0;
    value->boolean = type == SW_VALUE_BOOLEAN && number != 0.0;
    value->text = text;
}

SW_EXPORT(command) sw_status js_give_command(bool durable)
{
    return sw_client_command(sw_web_client, &command, durable ? SW_DURABLE : 0, &last_ticket,
                             &sw_web_error);
}

SW_EXPORT(grant) sw_status js_grant(double player, double body, bool steer, bool see)
{
    const uint32_t rights = (steer ? SW_GRANT_STEER : 0U) | (see ? SW_GRANT_SEE : 0U);
    return sw_client_grant(sw_web_client, (sw_player_id)player, (sw_body_id)body, rights,
                           &last_ticket, &sw_web_error);
}

typedef struct reply {
    sw_reply reply;
    double tick;
    const char *why;
} reply;

#define REPLY(member, kind) SW_FIELD(reply, reply.member, #member, kind)

static const sw_field reply_fields[] = {
    {REPLY(ticket, U64)},          {REPLY(id, ID)},
    {REPLY(answers, U32)},         {REPLY(count, U32)},
    {REPLY(provisional, BOOL)},    {SW_FIELD(reply, reply.error.status, "status", U32)},
    {SW_MEMBER(reply, tick, F64)}, {SW_TEXT(reply, why)},
};
const sw_schema sw_web_reply_schema = {SW_SCHEMA(reply, reply_fields)};

SW_EXPORT(nextReply) const reply *js_next_reply(void)
{
    static reply next;
    if (!sw_client_next_reply(sw_web_client, &next.reply)) {
        return NULL;
    }
    next.tick = sw_engine_ticks(next.reply.time);
    next.why = next.reply.error.message;
    return &next;
}
