/* The rules' text in a recording. No replay runs it: it is there for a resume. */
#ifndef SW_REPLAY_SCRIPT_SECTION_H
#define SW_REPLAY_SCRIPT_SECTION_H

#include <seaway/sim.h>

#include "content/script.h"
#include "replay/file/cursor.h"

/* A sw_section_source, whose `user` is a uint32_t: the edition that was last written. */
void sw_script_record_tick(void *user, const sw_sim *sim, sw_writer *writer);
void sw_script_record_checkpoint(void *user, const sw_sim *sim, sw_writer *writer);

/* The script that ran at `tick`. Without one, `script` stays as it is. */
sw_status sw_script_load(sw_script *script, const sw_recording *recording, uint64_t tick,
                         sw_error *error);

#endif
