#include "net/command_codec.h"

#include "kernel/tables/commands.h"
#include "net/message.h"
#include "net/schema_codec.h"
#include "net/value_codec.h"

sw_status sw_command_encode(const sw_command *command, sw_writer *writer, sw_error *error)
{
    const sw_command_type *type;
    SW_TRY(sw_command_type_need(command->kind, &type, error));
    const sw_schema schema = sw_command_schema(type);
    sw_pb_Command message = sw_pb_Command_init_zero;
    SW_TRY(sw_schema_to_message(&sw_envelope_schema, command, &sw_pb_Command_msg, &message, error));
    SW_TRY(sw_schema_to_message(&schema, command, &sw_pb_Command_msg, &message, error));
    sw_span content = {0};
    if (sw_command_has_content(command)) {
        content = (sw_span){command->as.content.bytes, command->as.content.size};
        message.content = sw_span_encoder(&content);
    } else if (command->kind == SW_COMMAND_SET_VALUE) {
        sw_value_put_text(&command->as.set_value, &content, &message.set_value);
    }
    return sw_message_encode(writer, &sw_pb_Command_msg, &message, error);
}

sw_status sw_command_decode(const uint8_t *bytes, size_t size, sw_command *command, sw_error *error)
{
    const sw_span encoded = {bytes, size};
    sw_pb_Command message = sw_pb_Command_init_zero;
    SW_TRY(sw_message_decode(encoded, &sw_pb_Command_msg, &message, error));
    sw_command_init(command, sizeof *command, (sw_command_kind)message.kind);
    const sw_command_type *type;
    SW_TRY(sw_command_type_need(command->kind, &type, error));
    if (sw_command_has_content(command)) {
        const sw_span content = sw_message_field(encoded, sw_pb_Command_content_tag);
        command->as.content.bytes = content.bytes;
        command->as.content.size = content.size;
    } else if (command->kind == SW_COMMAND_SET_VALUE) {
        sw_value_take_text(sw_message_field(encoded, sw_pb_Command_set_value_tag),
                           &command->as.set_value);
    }
    const sw_schema schema = sw_command_schema(type);
    SW_TRY(sw_schema_from_message(&sw_envelope_schema, command, &sw_pb_Command_msg, &message, false,
                                  error));
    return sw_schema_from_message(&schema, command, &sw_pb_Command_msg, &message, false, error);
}
