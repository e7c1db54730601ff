/* Simulating a recording again, from any tick. */
#ifndef SW_REPLAY_PLAYBACK_H
#define SW_REPLAY_PLAYBACK_H

#include "replay/file/cursor.h"
#include "sim/access.h"

/* A new simulation from the saved state that a cursor is at. `def` may be NULL. */
sw_status sw_sim_restore_at(const sw_cursor *cursor, const sw_sim_def *def, sw_sim **sim,
                            sw_error *error);

/* Gives `sim` the commands of the tick that a cursor is at, and steps it there. A command that it
 * now refuses is no failure: that shows in the hash, like one with another effect. */
sw_status sw_sim_repeat_tick(const sw_cursor *cursor, sw_sim *sim, sw_error *error);

typedef struct sw_playback sw_playback;

/* Borrows the recording. `def` may be NULL. There is no simulation until the first seek. */
sw_status sw_playback_create(const sw_recording *recording, const sw_sim_def *def,
                             sw_playback **playback, sw_error *error);
void sw_playback_destroy(sw_playback *playback);

/* Goes to `tick` from a checkpoint, or from where it is if that is nearer. Where the recording
 * allows, the `history` ticks before it are simulated too, so that rewind queries can see them.
 * Fails with SW_OUT_OF_WINDOW outside the recording and SW_MALFORMED within its damage. */
sw_status sw_playback_seek(sw_playback *playback, uint64_t tick, uint64_t history, sw_error *error);

/* Goes to a checkpoint of the recording by restoring it. */
sw_status sw_playback_restore(sw_playback *playback, const sw_checkpoint *checkpoint,
                              sw_error *error);

/* Goes on by one tick, and fails as a seek would. */
sw_status sw_playback_step(sw_playback *playback, sw_error *error);

/* The playback's simulation. A seek may replace it, and its world with it. */
sw_sim *sw_playback_sim(const sw_playback *playback);

/* Seeks and steps go on whether or not they repeat the recording. This says whether they have,
 * since the last checkpoint was restored: SW_OK, SW_DIVERGED, or SW_REVISION if it cannot be told.
 */
sw_status sw_playback_check(const sw_playback *playback, sw_error *error);

/* What was recorded for the tick last stepped to. It lasts until the next seek or step. */
const sw_tick_record *sw_playback_record(const sw_playback *playback);

/* Gives the simulation to the caller. */
sw_sim *sw_playback_release(sw_playback *playback);

#endif
