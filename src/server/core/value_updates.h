/* Sends each client that wants them the values that have changed for it. */
#ifndef SW_SERVER_CORE_VALUE_UPDATES_H
#define SW_SERVER_CORE_VALUE_UPDATES_H

#include "server/core/session.h"

/* For a client that wants the values of just one holder. */
sw_status sw_value_updates_follow(sw_session *session, sw_span body, sw_error *error);

/* Call after each step, once the snapshots are written. */
void sw_value_updates_send(sw_audiences *audiences, sw_sim *sim, sw_sessions *sessions);

#endif
