/* Rights in a recording: their changes with each tick, and all of them with each checkpoint. */
#ifndef SW_REPLAY_RIGHTS_SECTION_H
#define SW_REPLAY_RIGHTS_SECTION_H

#include "replay/file/recording.h"
#include "replay/rights/rights.h"

/* Writes the changes that are not yet recorded, and drops them. */
void sw_rights_write_changes(sw_rights *rights, sw_writer *writer);

void sw_rights_write_state(const sw_rights *rights, uint64_t tick, sw_writer *writer);

/* Fills empty rights for a session that goes on from `tick`. The streams are that tick's. The rest
 * is all that can be read to the end, also past damage, so that going back undoes no revocation. */
sw_status sw_rights_load(sw_rights *rights, const sw_recording *recording, uint64_t tick,
                         sw_error *error);

#endif
