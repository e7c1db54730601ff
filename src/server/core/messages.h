/* Players' messages on their way into the journal, and the game's on their way to players. */
#ifndef SW_SERVER_CORE_MESSAGES_H
#define SW_SERVER_CORE_MESSAGES_H

#include "server/routing/routing.h"

/* Takes a GameMessage. `request` is 0 for one that wants no reply. */
sw_status sw_messages_take(sw_server *server, sw_session *session, uint64_t request, sw_span body,
                           sw_error *error);

/* Sends a message to those of this server's clients that it is for, or unless that is NULL to
 * `only`.
 */
sw_status sw_messages_deliver(sw_server *server, const sw_game_message *message, sw_stamp stamp,
                              const sw_session *only, sw_error *error);

/* Call when the game has had a tick's events: tells their senders that the messages have come. */
void sw_messages_reply(sw_sessions *sessions, uint64_t tick);

#endif
