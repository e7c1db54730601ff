#include <stdio.h>

#include "kernel/bounds.h"
#include "kernel/sized.h"
#include "kernel/text.h"
#include "net/game_codec.h"

static sw_status check_word(const char *key, const char *word, sw_error *error)
{
    if (!word || !word[0]) {
        return sw_fail(error, SW_INVALID, "%s: the message needs one", key);
    }
    return sw_locate(sw_name_check(word, error), error, "%s", key);
}

static sw_status check(const sw_game_message *message, sw_error *error)
{
    if ((unsigned)message->to > SW_TO_ALL) {
        return sw_fail(error, SW_INVALID, "to: %d is no kind of recipient", (int)message->to);
    }
    if (message->player > SW_MAX_ID || (message->to == SW_TO_PLAYER && message->player == 0)) {
        return sw_fail(error, SW_INVALID, "player: a player's ID runs from 1 to below 2^53");
    }
    if (message->to == SW_TO_TEAM) {
        SW_TRY(check_word("team", message->team, error));
    }
    SW_TRY(check_word("name", message->name, error));
    if (message->data_size > SW_MAX_MESSAGE_DATA) {
        return sw_fail(error, SW_LIMIT, "a message of %zu bytes is over the limit of %d",
                       message->data_size, SW_MAX_MESSAGE_DATA);
    }
    return message->data || message->data_size == 0
               ? SW_OK
               : sw_fail(error, SW_INVALID, "data: the message has a size but no bytes");
}

void sw_game_message_init(sw_game_message *message, uint32_t size)
{
    sw_sized_give(message, size, &(sw_game_message){0}, sizeof *message);
}

sw_status sw_game_message_take(const sw_game_message *given, sw_game_message *message,
                               sw_error *error)
{
    *message = (sw_game_message){.size = sizeof *message};
    SW_TRY(sw_sized_take(message, sizeof *message, given, error));
    return check(message, error);
}

static sw_pb_GameMessage to_wire(const sw_game_message *message, sw_time time, sw_span *data)
{
    *data = (sw_span){message->data, message->data_size};
    sw_pb_GameMessage wire = {.data = sw_span_encoder(data),
                              .to = (sw_pb_GameMessage_To)message->to,
                              .player = message->player,
                              .unreliable = message->unreliable,
                              .tick = time.tick,
                              .fraction = time.fraction};
    snprintf(wire.name, sizeof wire.name, "%s", message->name);
    snprintf(wire.team, sizeof wire.team, "%s", message->to == SW_TO_TEAM ? message->team : "");
    return wire;
}

sw_status sw_game_message_write_unreliable(sw_writer *writer, const sw_game_message *message,
                                           sw_time time, sw_error *error)
{
    sw_span data;
    const sw_pb_GameMessage wire = to_wire(message, time, &data);
    writer->size = 0;
    writer->failed = false;
    sw_write_bytes(writer, SW_MESSAGE_PREFIX, SW_MESSAGE_PREFIX_SIZE);
    return sw_message_encode(writer, sw_pb_GameMessage_fields, &wire, error);
}

sw_status sw_game_message_write(sw_writer *writer, uint64_t id, uint32_t tag,
                                const sw_game_message *message, sw_time time, sw_error *error)
{
    sw_span data;
    const sw_pb_GameMessage wire = to_wire(message, time, &data);
    return sw_message_write(writer, id, tag, sw_pb_GameMessage_fields, &wire, error);
}

sw_status sw_game_message_read(sw_span bytes, sw_read_message *read, sw_error *error)
{
    *read = (sw_read_message){0};
    const sw_pb_GameMessage *wire = &read->wire;
    SW_TRY(sw_message_decode(bytes, sw_pb_GameMessage_fields, &read->wire, error));
    const sw_span data = sw_message_field(bytes, sw_pb_GameMessage_data_tag);
    read->message = (sw_game_message){.size = sizeof read->message,
                                      .to = (sw_recipient)wire->to,
                                      .player = wire->player,
                                      .team = wire->team,
                                      .name = wire->name,
                                      .data = data.bytes,
                                      .data_size = data.size,
                                      .unreliable = wire->unreliable};
    read->time = (sw_time){wire->tick, (uint16_t)wire->fraction};
    return check(&read->message, error);
}

bool sw_take_message_prefix(sw_span *packet)
{
    if (packet->size < SW_MESSAGE_PREFIX_SIZE ||
        memcmp(packet->bytes, SW_MESSAGE_PREFIX, SW_MESSAGE_PREFIX_SIZE) != 0) {
        return false;
    }
    *packet =
        (sw_span){packet->bytes + SW_MESSAGE_PREFIX_SIZE, packet->size - SW_MESSAGE_PREFIX_SIZE};
    return true;
}
