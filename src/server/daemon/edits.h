/* Telling an operator that a resumed session is not what its world file now says. */
#ifndef SW_SERVER_DAEMON_EDITS_H
#define SW_SERVER_DAEMON_EDITS_H

#include <seaway/world.h>

/* Logs each difference, or why the file cannot be compared. */
void sw_log_world_edits(const sw_world *session, const char *path);

#endif
