/* Protobuf messages in their envelopes, and the helpers that the codecs share. */
#ifndef SW_NET_MESSAGE_H
#define SW_NET_MESSAGE_H

#include <seaway/body.h>

#include "kernel/bytes.h"
#include "net/seaway.pb.h"

#define SW_PROTOCOL_VERSION 1
/* Rises with each release whose server takes something new. The tables say `since` which. */
#define SW_PROTOCOL_MINOR 1

typedef struct sw_span {
    const uint8_t *bytes;
    size_t size;
} sw_span;

/* A ClientMessage or a ServerMessage whose body is still encoded. */
typedef struct sw_message {
    uint64_t id;
    uint32_t tag; /* which body it has, or 0 */
    sw_span body;
} sw_message;

sw_status sw_message_open(sw_span packet, sw_message *message, sw_error *error);

/* Empties `writer` and writes an envelope around a nanopb struct, or around an encoded body. */
sw_status sw_message_write(sw_writer *writer, uint64_t id, uint32_t tag, const pb_msgdesc_t *fields,
                           const void *body, sw_error *error);
sw_status sw_message_wrap(sw_writer *writer, uint64_t id, uint32_t tag, sw_span body,
                          sw_error *error);

/* A bare message. `body` must start zeroed, but for its callbacks. */
sw_status sw_message_encode(sw_writer *writer, const pb_msgdesc_t *fields, const void *body,
                            sw_error *error);
sw_status sw_message_decode(sw_span bytes, const pb_msgdesc_t *fields, void *body, sw_error *error);

/* Writing a `bytes` field of any size, and finding one in a message without copying it. */
pb_callback_t sw_span_encoder(sw_span *span);
sw_span sw_message_field(sw_span bytes, uint32_t wanted);

/* Finds the next of a repeated field, and takes all up to its end off `bytes`. */
bool sw_message_next_field(sw_span *bytes, uint32_t wanted, sw_span *field);

/* A repeated field of 4- or 8-byte numbers that lies across an array of structs. */
typedef struct sw_packed {
    void *first;     /* the first item's first number */
    size_t stride;   /* bytes from one item to the next */
    size_t width;    /* bytes in a number */
    size_t group;    /* numbers in an item, side by side */
    size_t most;     /* numbers to encode, or that decoding has room for */
    size_t numbers;  /* decoded so far */
    bool overflowed; /* decoding met more */
} sw_packed;

/* A plain array as a column. */
sw_packed sw_packed_of(const void *numbers, size_t width, size_t count);

pb_callback_t sw_packed_encoder(sw_packed *column);
pb_callback_t sw_packed_decoder(sw_packed *column);

#endif
