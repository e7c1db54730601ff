/* The game's messages, and the events of its feed, on the wire. */
#ifndef SW_NET_GAME_CODEC_H
#define SW_NET_GAME_CODEC_H

#include <seaway/message.h>

#include "net/message.h"

/* Starts an unreliable packet that holds a GameMessage. No input or mark starts so. */
#define SW_MESSAGE_PREFIX "\x80\0\0"
#define SW_MESSAGE_PREFIX_SIZE 3

/* A message as it was read. `message` points into this, and into the bytes. */
typedef struct sw_read_message {
    sw_game_message message;
    sw_time time;
    sw_pb_GameMessage wire;
} sw_read_message;

/* Copies a user's message, whatever its `size`, and checks it. */
sw_status sw_game_message_take(const sw_game_message *given, sw_game_message *message,
                               sw_error *error);

/* Each empties `writer`, and writes a checked message: as an unreliable packet, or in an envelope.
 */
sw_status sw_game_message_write_unreliable(sw_writer *writer, const sw_game_message *message,
                                           sw_time time, sw_error *error);
sw_status sw_game_message_write(sw_writer *writer, uint64_t id, uint32_t tag,
                                const sw_game_message *message, sw_time time, sw_error *error);

sw_status sw_game_message_read(sw_span bytes, sw_read_message *read, sw_error *error);

/* If an unreliable packet holds a message, takes the prefix off it. */
bool sw_take_message_prefix(sw_span *packet);

/* An event as it was read. `event` points into this, and into the bytes, where no 0 need follow a
 * message's data. Its kind may be a later server's. */
typedef struct sw_read_event {
    sw_event event;
    sw_event_detail detail;
    char name[SW_NAME_SIZE];
    uint32_t number; /* in its tick, from 1; 0 if it has no place in the feed */
} sw_read_event;

/* Appends an event as one of a Feed's `events`. */
void sw_event_write(sw_writer *writer, const sw_event *event, uint32_t number);

/* Reads the next of a Feed's `events`, and takes it off `feed`. SW_NOT_FOUND after the last. */
sw_status sw_event_read_next(sw_span *feed, sw_read_event *read, sw_error *error);

/* Whether `a` is an earlier place than `b` in one history. */
static inline bool sw_cursor_is_before(sw_feed_cursor a, sw_feed_cursor b)
{
    return a.tick < b.tick || (a.tick == b.tick && a.index < b.index);
}

#endif
