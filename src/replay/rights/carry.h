/* Carrying rights through a recorder: from the recording that is resumed, into every later
 * checkpoint, and to the server. */
#ifndef SW_REPLAY_RIGHTS_CARRY_H
#define SW_REPLAY_RIGHTS_CARRY_H

#include "replay/recorder.h"
#include "replay/rights/rights.h"

/* Gives a recorder that has not begun a recording's rights, to go on from `tick`. */
sw_status sw_recorder_inherit_rights(sw_recorder *recorder, const sw_recording *recording,
                                     uint64_t tick, sw_error *error);

/* Call last in a resume. If clients may have seen ticks that `sim` lacks, its next tick skips the
 * IDs that those can have given out. */
sw_status sw_recorder_skip_lost_ids(sw_recorder *recorder, sw_sim *sim, sw_error *error);

/* Moves the recorder's rights into `rights`, which are empty, and records those from now on. They
 * must outlast the recorder. */
void sw_recorder_share_rights(sw_recorder *recorder, sw_rights *rights);

#endif
