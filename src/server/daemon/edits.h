/* Telling an operator that a resumed session is not what its world file now says. */
#ifndef SW_SERVER_DAEMON_EDITS_H
#define SW_SERVER_DAEMON_EDITS_H

#include <seaway/sim.h>

/* Logs each difference, or why the file cannot be compared. */
void sw_log_world_edits(const sw_sim *session, const char *path);

#endif
