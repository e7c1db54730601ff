#include "net/message.h"

#include <pb_decode.h>
#include <pb_encode.h>
#include <string.h>

#include "kernel/assert.h"
#include "kernel/error.h"

#define ID_TAG 1
#define LAST_BODY_TAG 31
#define LONGEST_VARINT 10

static bool read_span(pb_istream_t *stream, sw_span *span)
{
    uint32_t size;
    if (!pb_decode_varint32(stream, &size) || size > stream->bytes_left) {
        return false;
    }
    *span = (sw_span){stream->state, size};
    return pb_read(stream, NULL, size);
}

static bool read_envelope_field(pb_istream_t *stream, sw_message *message)
{
    pb_wire_type_t type;
    uint32_t tag;
    bool ended;
    if (!pb_decode_tag(stream, &type, &tag, &ended) || tag == 0) {
        return false;
    }
    if (tag == ID_TAG) {
        return type == PB_WT_VARINT && pb_decode_varint(stream, &message->id);
    }
    if (type != PB_WT_STRING || tag > LAST_BODY_TAG) {
        return pb_skip_field(stream, type);
    }
    message->tag = tag;
    return read_span(stream, &message->body);
}

sw_status sw_message_open(sw_span packet, sw_message *message, sw_error *error)
{
    *message = (sw_message){0};
    pb_istream_t stream = pb_istream_from_buffer(packet.bytes, packet.size);
    while (stream.bytes_left > 0) {
        if (!read_envelope_field(&stream, message)) {
            return sw_fail(error, SW_MALFORMED, "a packet of %zu bytes is not a protobuf message",
                           packet.size);
        }
    }
    return SW_OK;
}

static bool append(pb_ostream_t *stream, const pb_byte_t *bytes, size_t size)
{
    sw_writer *writer = stream->state;
    sw_write_bytes(writer, bytes, size);
    return !writer->failed;
}

static pb_ostream_t stream_into(sw_writer *writer)
{
    return (pb_ostream_t){.callback = append, .state = writer, .max_size = SIZE_MAX};
}

static sw_status check_encoded(bool encoded, const pb_ostream_t *stream, sw_error *error)
{
    const sw_writer *writer = stream->state;
    if (writer->failed) {
        return sw_fail_memory(error);
    }
    return encoded
               ? SW_OK
               : sw_fail(error, SW_INVALID, "cannot encode a message: %s", PB_GET_ERROR(stream));
}

static pb_ostream_t start_envelope(sw_writer *writer, uint64_t id, uint32_t tag)
{
    writer->size = 0;
    writer->failed = false;
    if (id != 0) {
        sw_write_varint(writer, ID_TAG << 3 | PB_WT_VARINT);
        sw_write_varint(writer, id);
    }
    sw_write_varint(writer, tag << 3 | PB_WT_STRING);
    return stream_into(writer);
}

sw_status sw_message_write(sw_writer *writer, uint64_t id, uint32_t tag, const pb_msgdesc_t *fields,
                           const void *body, sw_error *error)
{
    /* nanopb would encode the body twice, the first time only to learn its length. */
    pb_ostream_t stream = start_envelope(writer, id, tag);
    const size_t start = writer->size;
    SW_TRY(check_encoded(pb_encode(&stream, fields, body), &stream, error));
    const size_t end = writer->size;
    sw_write_varint(writer, end - start);
    if (writer->failed) {
        return sw_fail_memory(error);
    }
    uint8_t length[LONGEST_VARINT];
    const size_t length_size = writer->size - end;
    memcpy(length, writer->bytes + end, length_size);
    memmove(writer->bytes + start + length_size, writer->bytes + start, end - start);
    memcpy(writer->bytes + start, length, length_size);
    return SW_OK;
}

sw_status sw_message_wrap(sw_writer *writer, uint64_t id, uint32_t tag, sw_span body,
                          sw_error *error)
{
    pb_ostream_t stream = start_envelope(writer, id, tag);
    return check_encoded(pb_encode_string(&stream, body.bytes, body.size), &stream, error);
}

sw_status sw_message_encode(sw_writer *writer, const pb_msgdesc_t *fields, const void *body,
                            sw_error *error)
{
    pb_ostream_t stream = stream_into(writer);
    return check_encoded(pb_encode(&stream, fields, body), &stream, error);
}

sw_status sw_message_decode(sw_span bytes, const pb_msgdesc_t *fields, void *body, sw_error *error)
{
    pb_istream_t stream = pb_istream_from_buffer(bytes.bytes, bytes.size);
    if (!pb_decode_ex(&stream, fields, body, PB_DECODE_NOINIT)) {
        return sw_fail(error, SW_MALFORMED, "a message does not fit the schema: %s",
                       PB_GET_ERROR(&stream));
    }
    return SW_OK;
}

static bool encode_span(pb_ostream_t *stream, const pb_field_t *field, void *const *argument)
{
    const sw_span *span = *argument;
    return span->size == 0 || (pb_encode_tag_for_field(stream, field) &&
                               pb_encode_string(stream, span->bytes, span->size));
}

pb_callback_t sw_span_encoder(sw_span *span)
{
    return (pb_callback_t){.funcs.encode = encode_span, .arg = span};
}

bool sw_message_next_field(sw_span *bytes, uint32_t wanted, sw_span *field)
{
    pb_istream_t stream = pb_istream_from_buffer(bytes->bytes, bytes->size);
    pb_wire_type_t type;
    uint32_t tag;
    bool ended;
    while (pb_decode_tag(&stream, &type, &tag, &ended)) {
        if (tag == wanted && type == PB_WT_STRING) {
            const bool whole = read_span(&stream, field);
            *bytes = (sw_span){stream.state, stream.bytes_left};
            return whole;
        }
        if (!pb_skip_field(&stream, type)) {
            break;
        }
    }
    return false;
}

sw_span sw_message_field(sw_span bytes, uint32_t wanted)
{
    sw_span found = {0};
    for (sw_span next; sw_message_next_field(&bytes, wanted, &next);) {
        found = next;
    }
    return found;
}

sw_packed sw_packed_of(const void *numbers, size_t width, size_t count)
{
    return (sw_packed){
        .first = (void *)numbers, .stride = width, .width = width, .group = 1, .most = count};
}

/* Copies the column's next `count` numbers to or from the wire, where they lie side by side. */
static void transfer(sw_packed *column, uint8_t *wire, size_t count, bool encoding)
{
    const size_t width = column->width;
    uint8_t *item = (uint8_t *)column->first + column->numbers / column->group * column->stride;
    size_t part = column->numbers % column->group;
    column->numbers += count;
    if (column->stride == column->group * width && count > 0) {
        item += part * width;
        memcpy(encoding ? wire : item, encoding ? item : wire, count * width);
        return;
    }
    for (size_t i = 0; i < count; i++, wire += width) {
        uint8_t *to = encoding ? wire : item + part * width;
        const uint8_t *from = encoding ? item + part * width : wire;
        if (width == sizeof(uint64_t)) { /* a constant size makes it one move */
            memcpy(to, from, sizeof(uint64_t));
        } else {
            memcpy(to, from, sizeof(uint32_t));
        }
        if (++part == column->group) {
            part = 0;
            item += column->stride;
        }
    }
}

/* nanopb's cost is per call, so these two go straight to the stream's writer or buffer. */
static bool encode_column(pb_ostream_t *stream, const pb_field_t *field, void *const *argument)
{
    sw_packed column = *(const sw_packed *)*argument;
    const size_t size = column.most * column.width;
    if (size == 0) {
        return true;
    }
    if (!pb_encode_tag(stream, PB_WT_STRING, field->tag) || !pb_encode_varint(stream, size)) {
        return false;
    }
    stream->bytes_written += size;
    if (!stream->callback) { /* nanopb is only measuring */
        return true;
    }
    SW_ASSERT(stream->callback == append);
    uint8_t *wire = sw_write_space(stream->state, size);
    if (wire) {
        transfer(&column, wire, column.most, true);
    }
    return wire != NULL;
}

static bool decode_column(pb_istream_t *stream, const pb_field_t *field, void **argument)
{
    sw_packed *column = *argument;
    (void)field;
    if (stream->bytes_left % column->width != 0) {
        PB_RETURN_ERROR(stream, "a number is cut short");
    }
    if (stream->bytes_left / column->width > column->most - column->numbers) {
        column->overflowed = true;
        PB_RETURN_ERROR(stream, "too many numbers");
    }
    transfer(column, stream->state, stream->bytes_left / column->width, false);
    return pb_read(stream, NULL, stream->bytes_left);
}

pb_callback_t sw_packed_encoder(sw_packed *column)
{
    return (pb_callback_t){.funcs.encode = encode_column, .arg = column};
}

pb_callback_t sw_packed_decoder(sw_packed *column)
{
    return (pb_callback_t){.funcs.decode = decode_column, .arg = column};
}
