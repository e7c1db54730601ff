/* Clips: some ticks of a recording, as a recording that stands alone. */
#ifndef SW_REPLAY_CUT_H
#define SW_REPLAY_CUT_H

#include "replay/motion.h"

/* Copies the ticks' hashes, commands and motion, but not the players' rights, into a new session
 * that starts and ends with a checkpoint. `start` gets the source of the first one's poses. A file
 * at `path` is SW_EXISTS, and a failure leaves nothing there. `def` may be NULL. */
sw_status sw_cut(const sw_recording *recording, uint64_t from, uint64_t to, const sw_sim_def *def,
                 const char *path, sw_pose_source *start, sw_error *error);

#endif
