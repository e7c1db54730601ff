/* Rewriting a recording in today's format. */
#ifndef SW_REPLAY_UPGRADE_H
#define SW_REPLAY_UPGRADE_H

#include "replay/exported_motion.h"

/* Copies one file's chunks to `path`, which must be free and appears only when it is whole. They
 * keep their revision and hashes. `poses`, which may be NULL, become the track. */
sw_status sw_recording_upgrade(const sw_recording *old, const char *path,
                               const sw_pose_lines *poses, sw_error *error);

#endif
