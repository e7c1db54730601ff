/* Telling an operator that a resumed session is not what its world file now says. */
#ifndef SW_SERVER_HOST_EDITS_H
#define SW_SERVER_HOST_EDITS_H

#include <seaway/sim.h>

#include "program/log_sink.h"

/* Logs each difference, or why the file cannot be compared. `with_rules`, it also points a later
 * reload at the file's rules. */
void sw_log_world_edits(const sw_log_sink *sink, const sw_sim *sim, const char *path,
                        bool with_rules);

#endif
