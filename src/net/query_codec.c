#include "net/query_codec.h"

#include <string.h>

#include "kernel/error.h"
#include "kernel/text.h"

_Static_assert((int)SW_QUERY_CLIENTS == (int)sw_pb_Query_Kind_CLIENTS &&
                   (int)SW_WHEN_CLAIMED == (int)sw_pb_Query_When_CLAIMED &&
                   (int)SW_ROLE_ADMIN == (int)sw_pb_Role_ADMIN,
               "the schema's enumerations are those of query.h");

sw_query_shape sw_query_shape_of(sw_query_kind kind)
{
    static const sw_query_shape shapes[] = {
        [SW_QUERY_HEIGHTS] = {2, sizeof(double), SW_MAX_QUERY_POINTS},
        [SW_QUERY_COLUMNS] = {2, sizeof(sw_sample), SW_MAX_QUERY_POINTS},
        [SW_QUERY_POINTS] = {3, sizeof(sw_sample), SW_MAX_QUERY_POINTS},
        [SW_QUERY_DISPLACE] = {2, sizeof(double[3]), SW_MAX_QUERY_POINTS},
        [SW_QUERY_IMMERSIONS] = {3, sizeof(float), SW_MAX_QUERY_POINTS},
        [SW_QUERY_WATER_RAYS] = {6, sizeof(sw_hit), SW_MAX_QUERY_RAYS},
        [SW_QUERY_WAVE_BOUNDS] = {2, sizeof(float), SW_MAX_QUERY_POINTS},
        [SW_QUERY_WIND] = {0, sizeof(float[3]), 1},
        [SW_QUERY_RAYS] = {6, sizeof(sw_hit), SW_MAX_QUERY_RAYS},
        [SW_QUERY_POINT_TESTS] = {3, sizeof(sw_hit), SW_MAX_QUERY_RAYS},
        [SW_QUERY_BODY] = {0, sizeof(sw_inspection_answer), 1},
        [SW_QUERY_JOINTS] = {0, sizeof(sw_joint), 256},
        [SW_QUERY_STATUS] = {0, sizeof(sw_server_status), 1},
        [SW_QUERY_CLIENTS] = {0, sizeof(sw_client_info), SW_MAX_CLIENTS},
    };
    return (size_t)kind < SW_COUNT(shapes) ? shapes[kind] : shapes[0];
}

static void cross_query(sw_crossing *crossing, sw_query *query, sw_pb_Query *message)
{
    SW_CROSS(crossing, query->kind, message->kind);
    SW_CROSS(crossing, query->when, message->when);
    SW_CROSS(crossing, query->time.tick, message->tick);
    SW_CROSS(crossing, query->time.fraction, message->fraction);
    SW_CROSS(crossing, query->ago, message->ago);
    SW_CROSS(crossing, query->player, message->player);
    SW_CROSS_TEXT(crossing, query->name, message->name);
    SW_CROSS(crossing, query->body, message->body);
    SW_CROSS(crossing, query->radius, message->radius);
    SW_CROSS(crossing, query->height, message->height);
    SW_CROSS(crossing, query->details, message->details);
}

sw_status sw_query_write(sw_writer *writer, uint64_t id, const sw_query *query, uint64_t cursor,
                         sw_error *error)
{
    sw_packed numbers = sw_packed_of(query->numbers, sizeof(double),
                                     query->count * sw_query_shape_of(query->kind).numbers);
    sw_pb_Query message = {.numbers = sw_packed_encoder(&numbers), .cursor = cursor};
    sw_query copy = *query;
    cross_query(&(sw_crossing){.encoding = true}, &copy, &message);
    return sw_message_write(writer, id, sw_pb_ClientMessage_query_tag, sw_pb_Query_fields, &message,
                            error);
}

static sw_status count_items(sw_query *query, size_t numbers, sw_error *error)
{
    const sw_query_shape shape = sw_query_shape_of(query->kind);
    if (shape.most == 0) {
        return sw_fail(error, SW_INVALID, "%d is not a kind of query", (int)query->kind);
    }
    query->count = shape.numbers ? numbers / shape.numbers : 0;
    if (query->count * shape.numbers != numbers) {
        return sw_fail(error, SW_INVALID,
                       "numbers: this kind of query takes %zu for each item, and %zu were given",
                       shape.numbers, numbers);
    }
    if (query->count > shape.most) {
        return sw_fail(error, SW_LIMIT, "%zu items are over the limit of %zu in one such query",
                       query->count, shape.most);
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
    if (message.fraction > UINT16_MAX) {
        return sw_fail(error, SW_INVALID, "fraction: %u is over 65535", message.fraction);
    }
    *query = (sw_query){.size = sizeof *query, .kind = (sw_query_kind)message.kind};
    cross_query(&(sw_crossing){.encoding = false}, query, &message);
    query->numbers = numbers;
    *cursor = message.cursor;
    SW_TRY(sw_name_check(query->name, error));
    return count_items(query, column.numbers, error);
}
