/* Messages between players and the game, and places in the game's feed of events. Players cannot
 * reach each other but through the game. */
#ifndef SEAWAY_MESSAGE_H
#define SEAWAY_MESSAGE_H

#include <seaway/token.h>

/* The most bytes in a message's data. */
#define SW_MAX_MESSAGE_DATA 16384

/* Who gets a message. */
typedef enum sw_recipient {
    SW_TO_GAME,   /* which gets an SW_EVENT_MESSAGE; only the game may send to the others */
    SW_TO_PLAYER, /* every connection of `player` */
    SW_TO_TEAM,   /* every player whose value "team" is `team` */
    SW_TO_ALL
} sw_recipient;

/* A message for sw_client_send or sw_server_send. It arrives as an SW_EVENT_MESSAGE. */
typedef struct sw_game_message {
    uint32_t size;
    sw_recipient to;
    sw_player_id player; /* who gets it; for SW_TO_GAME, an admin may name the sender here */
    const char *team;    /* for SW_TO_TEAM; a team that is a number is written out, as "2" */
    const char *name;    /* not empty, and as any other name */
    const void *data;    /* any bytes, copied when the message is given */
    size_t data_size;
    /* It may be lost or overtaken, but never comes twice. One that does not fit a datagram goes
     * reliably instead; 256 bytes of data always fit. */
    bool unreliable;
    uint8_t reserved[7];
} sw_game_message;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_game_message_init(sw_game_message *message, uint32_t size);

/* A reliable message to the game, with no name and no data yet. Start from this. */
static inline sw_game_message sw_game_message_default(void)
{
    sw_game_message message;
    sw_game_message_init(&message, sizeof message);
    return message;
}

/* A place between two events of the feed, for sw_client_subscribe. It may be stored, and outlasts
 * both the client and the server. */
typedef struct sw_feed_cursor {
    uint64_t epoch; /* 0 to start at `tick`, in whatever history the server has */
    uint64_t tick;
    uint32_t index; /* how many of that tick's events lie before it */
    uint32_t reserved;
} sw_feed_cursor;

#endif
