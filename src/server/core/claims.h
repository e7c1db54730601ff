/* The times that players say they saw, as they shoot, send a message or press a button. Each is
 * held to what the player's link accounts for. */
#ifndef SW_SERVER_CORE_CLAIMS_H
#define SW_SERVER_CORE_CLAIMS_H

#include <seaway/query.h>
#include <seaway/sim.h>

#include "net/snapshot/limits.h"

#define SW_KEPT_CLAIMS 256
#define SW_KEPT_PRESSES 16

struct sw_session;
struct sw_sessions;

/* A time that the game was told. */
typedef struct sw_told_time {
    sw_time time;
    bool altered; /* it is not what the player claimed, which no honest link explains */
} sw_told_time;

/* One session's latest, in rings. Starts zeroed. */
typedef struct sw_claims {
    sw_told_time checked[SW_KEPT_CLAIMS];
    sw_control_change presses[SW_KEPT_PRESSES]; /* the changes that say what was seen */
    uint64_t checked_count, press_count;
} sw_claims;

/* What players on other nodes saw, as those have checked it: a ring. Starts zeroed. */
typedef struct sw_relayed_claims {
    struct sw_relayed_claim {
        sw_player_id player;
        sw_body_id body; /* whose button it pressed, or 0 */
        uint64_t tick;   /* in which the game hears of it */
        sw_told_time told;
    } at[4 * SW_KEPT_CLAIMS];
    uint64_t count;
} sw_relayed_claims;

/* The time that the game is told. A tick of 0 is a client that does not say. */
sw_time sw_claims_check(struct sw_session *session, const sw_sim *sim, sw_time claimed);

/* The time of a query whose `when` is SW_WHEN_SEEN or SW_WHEN_CLAIMED. */
sw_status sw_claims_judge(const struct sw_session *asker, const sw_sim *sim, const sw_query *query,
                          sw_time *time, sw_error *error);

/* Follows a change into the simulation. */
void sw_claims_note_change(sw_claims *claims, const sw_control_change *change);

/* Gives the buttons of the tick that the journal has closed the times that their players saw. */
void sw_claims_time_presses(struct sw_sessions *sessions, const sw_sim *sim);

/* These two give what goes with a message or a command to another node: the last check, and the
 * check of a command's press. That has a tick of 0 if its player is not here. */
sw_told_time sw_claims_last_told(const sw_claims *claims);
sw_told_time sw_claims_time_command(struct sw_sessions *sessions, const sw_sim *sim,
                                    const sw_command *command);

/* Takes such a time for the coming step, and gives what the game is told. */
sw_time sw_claims_note_relayed(struct sw_sessions *sessions, const sw_sim *sim, sw_player_id player,
                               sw_body_id body, sw_told_time told);

#endif
