/* Commands as protobuf `Command` messages: one encoding for the wire and for recordings. */
#ifndef SW_NET_COMMAND_CODEC_H
#define SW_NET_COMMAND_CODEC_H

#include <seaway/command.h>

#include "kernel/bytes.h"

/* Appends the message, with no length before it. */
sw_status sw_command_encode(const sw_command *command, sw_writer *writer, sw_error *error);

/* Every number keeps its bits, and an absent field gets its default. Defined content and a value's
 * text point into `bytes`. Values are checked by the simulation, not here. */
sw_status sw_command_decode(const uint8_t *bytes, size_t size, sw_command *command,
                            sw_error *error);

#endif
