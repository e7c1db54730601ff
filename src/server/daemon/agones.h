/* The REST form of the Agones SDK, which its sidecar serves on loopback. */
#ifndef SW_SERVER_DAEMON_AGONES_H
#define SW_SERVER_DAEMON_AGONES_H

#include <seaway/base.h>

/* The sidecar's port from the environment, or 0 outside Agones. */
sw_status sw_agones_port(uint16_t *port, sw_error *error);

/* Posts an empty message to "/ready", "/health" or "/shutdown". Blocks a few seconds at most. */
sw_status sw_agones_post(uint16_t port, const char *path, sw_error *error);

#endif
