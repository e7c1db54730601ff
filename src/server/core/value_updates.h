/* Sends each client that wants them the values that have changed for it. */
#ifndef SW_SERVER_CORE_VALUE_UPDATES_H
#define SW_SERVER_CORE_VALUE_UPDATES_H

#include "server/core/session.h"

/* For a client that wants the values of just one holder. */
sw_status sw_value_updates_follow(sw_session *session, sw_span body, sw_error *error);

/* Call after each step, once the session's snapshot is written; several threads may. Then send, if
 * the session `has_values_to_send`. */
void sw_value_updates_write(const sw_audiences *audiences, const sw_sim *sim, sw_session *session);
void sw_value_updates_send(sw_session *session);

#endif
