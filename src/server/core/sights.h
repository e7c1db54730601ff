/* Works out what each player may see, from its rights and from where its bodies are. */
#ifndef SW_SERVER_CORE_SIGHTS_H
#define SW_SERVER_CORE_SIGHTS_H

#include "server/core/session.h"

/* Starts zeroed but for the first three. Free `attachments` when done. */
typedef struct sw_sights {
    const sw_sim *sim;
    sw_rights *rights;
    sw_replicator *replicator;
    sw_attachments attachments;
    uint64_t attachments_due_tick;
    sw_sight spare; /* for a player who asks without a session */
} sw_sights;

/* Brings the session's sight up to date, and returns it. NULL if it sees all. */
const sw_sight *sw_sights_renew(sw_sights *sights, const sw_session *session);

/* Call after the replicator's update. Different sessions' sights may then be renewed at once, until
 * a player's rights change. */
void sw_sights_prepare(sw_sights *sights);

/* It lasts until the next call. Player 0 is one who has no rights. */
const sw_sight *sw_sights_of_player(sw_sights *sights, sw_player_id player);

/* These change a player's rights. `admin` is 0 for the server's own game. */
sw_status sw_sights_set(sw_sights *sights, sw_player_id admin, const sw_pb_Sight *request,
                        sw_error *error);
sw_status sw_sights_hide(sw_sights *sights, sw_player_id admin, const sw_pb_Hide *request,
                         sw_error *error);

/* Forgets each hidden body that was gone at the last call and has left the rewind window. */
void sw_sights_prune(sw_sights *sights);

#endif
