/* The bodies of a recording at any tick, whichever build made it. They are simulated while that
 * gives the recorded hashes, and otherwise are what the file holds. */
#ifndef SW_REPLAY_MOTION_H
#define SW_REPLAY_MOTION_H

#include <seaway/record.h>

#include "replay/file/cursor.h"
#include "sim/access.h"

typedef struct sw_motion_reader sw_motion_reader;

/* Borrows the recording. `def` may be NULL. There are no bodies until the first seek. */
sw_status sw_motion_reader_create(const sw_recording *recording, const sw_sim_def *def,
                                  sw_motion_reader **reader, sw_error *error);
void sw_motion_reader_destroy(sw_motion_reader *reader);

/* From now on it gives what the file holds, which is quicker than simulating. */
void sw_motion_reader_prefer_stored(sw_motion_reader *reader);

/* Goes to `tick`; going forwards a little is cheap. Where the recording allows, it also passes
 * through the `history` ticks before, so that rewind queries see them. The tick's events need a
 * history of at least 1. Fails with SW_OUT_OF_WINDOW outside the recording and SW_MALFORMED within
 * its damage. */
sw_status sw_motion_reader_seek(sw_motion_reader *reader, uint64_t tick, uint64_t history,
                                sw_error *error);

/* The world, bodies and events at that tick, to be queried and never stepped. It lasts until the
 * next seek, and is NULL after one that failed. */
const sw_sim *sw_motion_reader_sim(const sw_motion_reader *reader);

sw_pose_source sw_motion_reader_source(const sw_motion_reader *reader);

/* Whether the tick's events are those of other physics. */
bool sw_motion_reader_events_are_reconstructed(const sw_motion_reader *reader);

/* Where simulating first failed to give the recorded hash, or NULL. */
const char *sw_motion_reader_divergence(const sw_motion_reader *reader);

/* Of the saved state that a cursor is at: SW_POSES_STORED, unless it is a clip's estimate. */
sw_pose_source sw_saved_state_source(const sw_cursor *cursor);

#endif
