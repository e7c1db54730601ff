#include "net/value_codec.h"

#include <pb_decode.h>
#include <pb_encode.h>

#include "content/values.h"
#include "kernel/tables/commands.h"
#include "net/schema_codec.h"

void sw_value_put_text(const sw_value *value, sw_span *room, sw_pb_Value *message)
{
    *room = (sw_span){(const uint8_t *)value->text, sw_value_text_size(value)};
    message->text = sw_span_encoder(room);
}

void sw_value_take_text(sw_span encoded, sw_value *value)
{
    const sw_span text = sw_message_field(encoded, sw_pb_Value_text_tag);
    value->text = text.size > 0 ? (const char *)text.bytes : "";
    value->text_size = (uint32_t)text.size;
}

static bool encode_one(pb_ostream_t *stream, const pb_field_t *field, void *const *message)
{
    return pb_encode_tag_for_field(stream, field) &&
           pb_encode_submessage(stream, sw_pb_Value_fields, *message);
}

sw_status sw_value_encode(const sw_value *value, sw_writer *writer, sw_error *error)
{
    sw_pb_Value message = {.tick = value->tick};
    sw_span text;
    SW_TRY(sw_schema_to_message(&sw_value_schema, value, sw_pb_Value_fields, &message, error));
    sw_value_put_text(value, &text, &message);
    const sw_pb_Values list = {.values = {.funcs.encode = encode_one, .arg = &message}};
    return sw_message_encode(writer, sw_pb_Values_fields, &list, error);
}

sw_status sw_value_decode(sw_span encoded, sw_value *value, sw_error *error)
{
    sw_pb_Value message = sw_pb_Value_init_zero;
    SW_TRY(sw_message_decode(encoded, sw_pb_Value_fields, &message, error));
    *value = (sw_value){.tick = message.tick};
    sw_value_take_text(encoded, value);
    return sw_schema_from_message(&sw_value_schema, value, sw_pb_Value_fields, &message, false,
                                  error);
}

typedef struct visiting {
    sw_value_visitor *visit;
    void *user;
    sw_error error;
} visiting;

static bool decode_one(pb_istream_t *stream, const pb_field_t *field, void **argument)
{
    (void)field;
    visiting *job = *argument;
    sw_value value;
    const sw_span encoded = {stream->state, stream->bytes_left};
    return sw_value_decode(encoded, &value, &job->error) == SW_OK &&
           job->visit(job->user, &value, &job->error) == SW_OK &&
           pb_read(stream, NULL, stream->bytes_left);
}

sw_status sw_values_decode(sw_span encoded, sw_value_visitor *visit, void *user,
                           sw_pb_Values *message, sw_error *error)
{
    visiting job = {.visit = visit, .user = user};
    *message = (sw_pb_Values){.values = {.funcs.decode = decode_one, .arg = &job}};
    const sw_status status = sw_message_decode(encoded, sw_pb_Values_fields, message, error);
    message->values = (pb_callback_t){0};
    return job.error.status == SW_OK ? status
                                     : sw_fail(error, job.error.status, "%s", job.error.message);
}
