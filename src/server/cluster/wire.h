/* The pieces of what nodes send each other and store. */
#ifndef SW_SERVER_CLUSTER_WIRE_H
#define SW_SERVER_CLUSTER_WIRE_H

#include "net/message.h"

/* Rises whenever a message or an entry changes. Each entry of each log starts with it, and every
 * later release must read those of all earlier ones. Messages need only be told apart. */
#define SW_CLUSTER_FORMAT 1

static inline sw_span sw_span_of(const sw_writer *writer)
{
    return (sw_span){writer->bytes, writer->size};
}

static inline sw_reader sw_reader_of(sw_span span)
{
    return (sw_reader){.bytes = span.bytes, .size = span.size};
}

static inline sw_span sw_rest_of(const sw_reader *reader)
{
    return reader->failed || reader->at == reader->size
               ? (sw_span){0}
               : (sw_span){reader->bytes + reader->at, reader->size - reader->at};
}

/* A size, and so many bytes. */
static inline void sw_write_span(sw_writer *writer, sw_span span)
{
    sw_write_varint(writer, span.size);
    if (span.size > 0) {
        sw_write_bytes(writer, span.bytes, span.size);
    }
}

static inline sw_span sw_read_span(sw_reader *reader)
{
    const size_t size = sw_read_varint(reader);
    const uint8_t *bytes = size > 0 ? sw_read_bytes(reader, size) : NULL;
    return (sw_span){bytes, bytes ? size : 0};
}

static inline void sw_write_text(sw_writer *writer, const char *text)
{
    sw_write_span(writer, (sw_span){(const uint8_t *)text, strlen(text)});
}

/* Fails the reader on one that does not fit. */
static inline void sw_read_text(sw_reader *reader, char *text, size_t room)
{
    const sw_span span = sw_read_span(reader);
    reader->failed |= span.size >= room;
    const size_t size = reader->failed ? 0 : span.size;
    if (size > 0) {
        memcpy(text, span.bytes, size);
    }
    text[size] = '\0';
}

/* For a writer that is used as a queue. */
static inline void sw_drop_front(sw_writer *queue, size_t size)
{
    if (size > 0) {
        memmove(queue->bytes, queue->bytes + size, queue->size -= size);
    }
}

#endif
