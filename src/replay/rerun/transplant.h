/* Moving a session that is under way into an edited world. */
#ifndef SW_REPLAY_RERUN_TRANSPLANT_H
#define SW_REPLAY_RERUN_TRANSPLANT_H

#include <seaway/sim.h>

#include "content/changes.h"

/* A new simulation with the bodies and joints of `session`, the content of `file` and what the
 * session's commands had added. Bodies of an edited model take it at the next step, by commands.
 * What no longer fits is left out, with a warning in `notes`. */
sw_status sw_sim_transplant(const sw_sim *session, const sw_world *file,
                            const sw_differences *differences, const sw_sim_def *def,
                            sw_notes *notes, sw_sim **sim, sw_error *error);

#endif
