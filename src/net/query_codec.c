#include "net/query_codec.h"

#include "kernel/sized.h"
#include "kernel/text.h"
#include "net/schema_codec.h"

void sw_query_init(sw_query *query, uint32_t size, sw_query_kind kind)
{
    const sw_query full = {.size = size, .kind = kind};
    sw_sized_give(query, size, &full, sizeof full);
}

sw_status sw_query_write(sw_writer *writer, uint64_t id, const sw_query *query, uint64_t cursor,
                         sw_error *error)
{
    sw_packed numbers = sw_packed_of(query->numbers, sizeof(double),
                                     query->count * sw_query_type_of(query->kind)->numbers);
    sw_pb_Query message = {.numbers = sw_packed_encoder(&numbers), .cursor = cursor};
    SW_TRY(sw_schema_to_message(&sw_query_schema, query, sw_pb_Query_fields, &message, error));
    return sw_message_write(writer, id, sw_pb_ClientMessage_query_tag, sw_pb_Query_fields, &message,
                            error);
}

static sw_status count_items(sw_query *query, size_t numbers, sw_error *error)
{
    const sw_query_type *type;
    SW_TRY(sw_query_type_need(query->kind, &type, error));
    query->count = type->numbers ? numbers / type->numbers : 0;
    if (query->count * type->numbers != numbers) {
        return sw_fail(error, SW_INVALID,
                       "numbers: a query of %s takes %zu for each item, and %zu were given",
                       type->name, type->numbers, numbers);
    }
    if (query->count > type->most) {
        return sw_fail(error, SW_LIMIT, "%zu items are over the limit of %zu in one such query",
                       query->count, type->most);
    }
    return SW_OK;
}

sw_status sw_query_read(sw_span body, sw_query *query, double *numbers, uint64_t *cursor,
                        sw_error *error)
{
    sw_packed column = sw_packed_of(numbers, sizeof(double), SW_MAX_QUERY_NUMBERS);
    sw_pb_Query message = {.numbers = sw_packed_decoder(&column)};
    const sw_status status = sw_message_decode(body, sw_pb_Query_fields, &message, error);
    if (column.overflowed) {
        return sw_fail(error, SW_LIMIT, "the query is over the limit of %d points in one message",
                       SW_MAX_QUERY_POINTS);
    }
    SW_TRY(status);
    *query = (sw_query){.size = sizeof *query};
    SW_TRY(sw_schema_from_message(&sw_query_schema, query, sw_pb_Query_fields, &message, false,
                                  error));
    query->numbers = numbers;
    *cursor = message.cursor;
    SW_TRY(sw_name_check(query->name, error));
    return count_items(query, column.numbers, error);
}
