/* Moves each client that can to the node that holds its boat, and tells it of other nodes to fail
 * over to. proto/README.md has the exchange. */
#ifndef SW_SERVER_CORE_MOVES_H
#define SW_SERVER_CORE_MOVES_H

#include "server/core/session.h"

/* On the new node, once the client is welcomed: starts its view. */
sw_status sw_moves_expect(sw_server *server, sw_session *session, const sw_pb_Hello *hello,
                          sw_error *error);

/* Takes a Depart or an Arrive. After a failure the session must be kicked. */
sw_status sw_moves_take(sw_server *server, sw_session *session, const sw_message *message,
                        sw_error *error);

/* The client's input has steered that body. */
void sw_moves_note_steering(sw_session *session, sw_body_id body, uint64_t tick);

/* Call at the end of each tick. */
void sw_moves_tick(sw_server *server);

#endif
