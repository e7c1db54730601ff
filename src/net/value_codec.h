/* A game's value as a protobuf `Value` message. */
#ifndef SW_NET_VALUE_CODEC_H
#define SW_NET_VALUE_CODEC_H

#include <seaway/value.h>

#include "net/message.h"

/* The table carries all else. The message borrows `room`, and that the value's text. */
void sw_value_put_text(const sw_value *value, sw_span *room, sw_pb_Value *message);

/* The text points into the encoded `Value`, and is not terminated. */
void sw_value_take_text(sw_span encoded, sw_value *value);

/* Appends one of the `values` of a `Values` message. */
sw_status sw_value_encode(const sw_value *value, sw_writer *writer, sw_error *error);

/* Its content is not checked. */
sw_status sw_value_decode(sw_span encoded, sw_value *value, sw_error *error);

/* Decodes a `Values` message, and calls `visit` with each value until that fails. Its error is
 * never NULL. */
typedef sw_status sw_value_visitor(void *user, const sw_value *value, sw_error *error);
sw_status sw_values_decode(sw_span encoded, sw_value_visitor *visit, void *user,
                           sw_pb_Values *message, sw_error *error);

#endif
