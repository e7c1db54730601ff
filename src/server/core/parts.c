/* Assembles a command that is too large for one packet, such as a model with many triangles. */
#include <inttypes.h>

#include "server/core/commands.h"

static sw_status keep_part(sw_session *session, const sw_message *message, sw_error *error)
{
    SW_TRY(sw_session_need_admin(session, "send a command in parts", error));
    sw_pb_Part part = sw_pb_Part_init_zero;
    SW_TRY(sw_message_decode(message->body, sw_pb_Part_fields, &part, error));
    const sw_span data = sw_message_field(message->body, sw_pb_Part_data_tag);
    if (part.size > SW_MAX_PARTED_BYTES) {
        return sw_fail(error, SW_LIMIT,
                       "a command of %" PRIu64 " bytes is over the limit of %u MiB", part.size,
                       SW_MAX_PARTED_BYTES >> 20);
    }
    sw_writer *whole = &session->parts;
    if (part.offset == 0) {
        whole->size = 0;
    }
    if (part.offset != whole->size) {
        return sw_fail(error, SW_MALFORMED,
                       "the parts before byte %" PRIu64
                       " were missing, out of order or over the client's rate",
                       part.offset);
    }
    const size_t end = whole->size + data.size;
    if (data.size == 0 || end > part.size || (end == part.size) != (message->id != 0)) {
        return sw_fail(error, SW_MALFORMED,
                       "parts must add up to their size, and only the last has an id");
    }
    sw_write_bytes(whole, data.bytes, data.size);
    return whole->failed ? sw_fail_memory(error) : SW_OK;
}

static sw_status take_whole(sw_commands *commands, sw_session *session, uint64_t id,
                            sw_error *error)
{
    sw_message whole;
    SW_TRY(sw_message_open((sw_span){session->parts.bytes, session->parts.size}, &whole, error));
    if (whole.id != id || !sw_is_command_tag(whole.tag)) {
        return sw_fail(error, SW_MALFORMED, "parts must make a command with the last one's id");
    }
    return sw_commands_request(commands, session, &whole, error);
}

sw_status sw_commands_take_part(sw_commands *commands, sw_session *session,
                                const sw_message *message, sw_error *error)
{
    sw_status status = keep_part(session, message, error);
    if (status == SW_OK && message->id == 0) {
        return SW_OK;
    }
    if (status == SW_OK) {
        status = take_whole(commands, session, message->id, error);
    }
    free(session->parts.bytes);
    session->parts = (sw_writer){0};
    return status;
}
