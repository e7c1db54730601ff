/* Which bodies each player may steer or see. What an admin has set, no token changes. */
#ifndef SW_SERVER_CORE_GRANTS_H
#define SW_SERVER_CORE_GRANTS_H

#include "server/core/session.h"

typedef struct sw_grants {
    const sw_sim *sim;
    sw_sessions *sessions;
    sw_rights *rights;
} sw_grants;

/* Sets what a player has of a body, as SW_MAY_ bits, and tells its clients. */
sw_status sw_grants_set(sw_grants *grants, sw_player_id admin, sw_player_id player, sw_body_id body,
                        uint32_t allowed, sw_error *error);
void sw_grants_add_from_token(sw_grants *grants, const sw_session *session);

/* Tells the client and its view what the player has. */
void sw_grants_announce(sw_grants *grants, sw_session *session);

/* Tells all of a player's clients of a change that another node has made. */
void sw_grants_announce_change(sw_grants *grants, uint64_t holder, sw_body_id body);

bool sw_grants_allow_steering(const sw_grants *grants, sw_player_id player, sw_body_id body);
sw_status sw_grants_check_steering(const sw_grants *grants, const sw_session *session,
                                   sw_body_id body, sw_error *error);

/* Call before pruning, for each player who is connected to another node. */
void sw_grants_note_present(sw_grants *grants, sw_player_id player);

/* Drops the grants of bodies that are gone, and of guests who have been away for an hour. */
void sw_grants_prune(sw_grants *grants);

#endif
