/* Which bodies each player may steer or see. Grants outlast a connection, but not the process. */
#ifndef SW_SERVER_CORE_GRANTS_H
#define SW_SERVER_CORE_GRANTS_H

#include "server/core/session.h"

typedef struct sw_grants {
    const sw_sim *sim;
    sw_sessions *sessions;
    struct sw_player_grants *players; /* a map by ID */
} sw_grants;

/* Takes a Grant. */
sw_status sw_grants_request(sw_grants *grants, sw_session *session, const sw_message *message,
                            sw_error *error);
void sw_grants_add_from_token(sw_grants *grants, const sw_session *session);

/* Tells the client and its view what the player has. */
void sw_grants_announce(sw_grants *grants, sw_session *session);

bool sw_grants_allow_steering(const sw_grants *grants, sw_player_id player, sw_body_id body);
sw_status sw_grants_check_steering(const sw_grants *grants, const sw_session *session,
                                   sw_body_id body, sw_error *error);

/* Drops the grants of bodies that are gone, and of guests who have been away for an hour. */
void sw_grants_prune(sw_grants *grants, const sw_identities *identities);
void sw_grants_free(sw_grants *grants);

#endif
