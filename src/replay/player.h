/* Simulating a recording again, from any tick. */
#ifndef SW_REPLAY_PLAYER_H
#define SW_REPLAY_PLAYER_H

#include <seaway/sim.h>

#include "replay/tape.h"

typedef struct sw_player sw_player;

/* Borrows the recording. `def` may be NULL. There is no simulation until the first seek. */
sw_status sw_player_create(const sw_recording *recording, const sw_sim_def *def, sw_player **player,
                           sw_error *error);
void sw_player_destroy(sw_player *player);

/* Goes to `tick` from a checkpoint, or from where it is if that is nearer. Where the recording
 * allows, the `history` ticks before it are simulated too, so that rewind queries can see them.
 * Fails with SW_OUT_OF_WINDOW outside the recording and SW_MALFORMED within its damage. */
sw_status sw_player_seek(sw_player *player, uint64_t tick, uint64_t history, sw_error *error);

/* Goes to a checkpoint of the recording by restoring it. */
sw_status sw_player_restore(sw_player *player, const sw_checkpoint *checkpoint, sw_error *error);

/* Goes on by one tick, and fails as a seek would. */
sw_status sw_player_step(sw_player *player, sw_error *error);

/* The player's simulation. A seek may replace it, and its world with it. */
sw_sim *sw_player_sim(const sw_player *player);

/* Seeks and steps go on whether or not they repeat the recording. This says whether they have,
 * since the last checkpoint was restored: SW_OK, SW_DIVERGED, or SW_REVISION if it cannot be told.
 */
sw_status sw_player_check(const sw_player *player, sw_error *error);

/* What was recorded for the tick last stepped to. It lasts until the next seek or step. */
const sw_tick_record *sw_player_record(const sw_player *player);

/* Gives the simulation to the caller. */
sw_sim *sw_player_release(sw_player *player);

#endif
