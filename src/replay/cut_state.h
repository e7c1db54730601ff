/* A clip's checkpoints, at ticks where the recording may have none. */
#ifndef SW_REPLAY_CUT_STATE_H
#define SW_REPLAY_CUT_STATE_H

#include "replay/file/cursor.h"
#include "replay/motion.h"

/* Starts zeroed; free the payload's bytes when done. It is `failed` if memory ran out. */
typedef struct sw_cut_state {
    sw_writer payload; /* of its chunk */
    uint32_t item_count;
    sw_pose_source source;
} sw_cut_state;

/* From the saved state that the cursor is at. */
void sw_cut_state_copy(sw_cut_state *state, const sw_cursor *cursor);

/* The recording's own saved state, or else a simulated one. Where this build cannot repeat the
 * steps, it is an estimate from the stored motion, and says so. The track goes on from it
 * unchanged. */
sw_status sw_cut_state_make(sw_cut_state *state, const sw_recording *recording, uint64_t tick,
                            const sw_sim_def *def, sw_error *error);

#endif
