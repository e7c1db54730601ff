/* The game's queries take the way of a client's, in parts of one message each. */
#include "kernel/sized.h"
#include "kernel/text.h"
#include "server/core/state.h"

static sw_status check_query(const sw_query *query, const sw_query_type *type, sw_error *error)
{
    if (type->numbers > 0 && query->count > 0 && !query->numbers) {
        return sw_fail(error, SW_INVALID, "numbers: the query has a count but no items");
    }
    if (type->numbers > 0 && query->count > UINT32_MAX) {
        return sw_fail(error, SW_LIMIT, "the query is over the limit of 2^32 items");
    }
    if ((query->when == SW_WHEN_SEEN || query->when == SW_WHEN_CLAIMED) && query->player == 0) {
        return sw_fail(error, SW_INVALID, "player: a time that was seen or claimed needs one");
    }
    return sw_name_check(query->name, error);
}

/* Adds a part's answers to those of the reply. */
static sw_status keep(sw_game *game, const sw_answer *answer, sw_reply *reply, sw_error *error)
{
    const size_t size = sw_query_type_of(answer->kind)->answer->size;
    if (!SW_LIST_RESERVE(game->answers, (reply->count + answer->count) * size + 1)) {
        return sw_fail_memory(error);
    }
    memcpy(game->answers.at + reply->count * size, answer->items, answer->count * size);
    reply->count += answer->count;
    reply->time = answer->time;
    reply->provisional |= answer->provisional;
    return SW_OK;
}

static sw_status answer_in_parts(sw_server *server, const sw_query *query, sw_reply *reply,
                                 sw_error *error)
{
    const sw_query_type *type = sw_query_type_of(query->kind);
    const size_t items = type->numbers > 0 ? query->count : 0;
    const bool details = sw_query_wants_details(query);
    const sw_session asker = {.all = &server->sessions, .role = SW_ROLE_ADMIN};
    uint64_t cursor = 0;
    do {
        if (details && !SW_LIST_RESERVE(server->game.details, reply->count + type->most)) {
            return sw_fail_memory(error);
        }
        sw_query part = *query;
        if (items > 0) {
            part.numbers += reply->count * type->numbers;
            part.count = items - reply->count < type->most ? items - reply->count : type->most;
        }
        sw_answer answer = {.kind = query->kind,
                            .items = server->queries.answers,
                            .details = details ? server->game.details.at + reply->count : NULL};
        SW_TRY(sw_queries_answer(&server->queries, &asker, &part, cursor, &answer, error));
        SW_TRY(keep(&server->game, &answer, reply, error));
        cursor = answer.next;
    } while (cursor != 0 || reply->count < items);
    for (size_t i = 0; details && i < reply->count; i++) { /* the list may have moved as it grew */
        ((sw_hit *)(void *)server->game.answers.at)[i].detail = &server->game.details.at[i];
    }
    return SW_OK;
}

static sw_status answer(sw_server *server, const sw_query *given, sw_reply *reply, sw_error *error)
{
    sw_query query = sw_query_default(given->kind);
    const sw_query_type *type;
    SW_TRY(sw_sized_take(&query, sizeof query, given, error));
    SW_TRY(sw_query_type_need(query.kind, &type, error));
    SW_TRY(check_query(&query, type, error));
    SW_TRY(answer_in_parts(server, &query, reply, error));
    reply->answers = reply->count > 0 ? server->game.answers.at : NULL;
    if (query.kind == SW_QUERY_BODY) {
        sw_inspection_answer *bodies = (void *)server->game.answers.at;
        for (size_t i = 0; i < reply->count; i++) {
            sw_inspection_attach_detail(&bodies[i]);
        }
    }
    return SW_OK;
}

sw_status sw_server_query(sw_server *server, const sw_query *query, sw_reply *reply,
                          sw_error *error)
{
    *reply = (sw_reply){0};
    if (answer(server, query, reply, &reply->error) == SW_OK) {
        return SW_OK;
    }
    reply->count = 0;
    return sw_fail(error, reply->error.status, "%s", reply->error.message);
}
