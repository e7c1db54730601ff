/* The times that players say they saw, as they send a message or press a button. Each is held to
 * what the player's latency accounts for, and is then good for the game's SW_WHEN_CLAIMED. */
#ifndef SW_SERVER_CORE_CLAIMS_H
#define SW_SERVER_CORE_CLAIMS_H

#include <seaway/sim.h>
#include <seaway/token.h>

#include "net/snapshot/limits.h"

#define SW_KEPT_CLAIMS 256
#define SW_KEPT_PRESSES 16

struct sw_session;
struct sw_sessions;

/* One session's latest, in rings. Starts zeroed. */
typedef struct sw_claims {
    sw_time checked[SW_KEPT_CLAIMS];
    sw_control_change presses[SW_KEPT_PRESSES]; /* the changes that say what was seen */
    uint64_t checked_count, press_count;
} sw_claims;

/* The time that the game is told. A tick of 0 is a client that does not say. */
sw_time sw_claims_check(struct sw_session *session, const sw_sim *sim, sw_time claimed);

/* Whether the game was lately told that a player saw just this time. */
bool sw_claims_vouch(const struct sw_sessions *sessions, sw_player_id player, sw_time time);

/* Follows a change into the simulation. */
void sw_claims_note_change(sw_claims *claims, const sw_control_change *change);

/* Gives the buttons of the tick that the journal has closed the times that their players saw. */
void sw_claims_time_presses(struct sw_sessions *sessions, const sw_sim *sim);

#endif
