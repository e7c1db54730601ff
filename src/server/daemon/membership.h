/* The daemon as a node of a cluster: joining it, and leaving it. */
#ifndef SW_SERVER_DAEMON_MEMBERSHIP_H
#define SW_SERVER_DAEMON_MEMBERSHIP_H

#include "server/daemon/daemon.h"

/* Connects, and waits until the node has a simulation. A stop signal ends the wait without one. */
sw_status sw_membership_join(sw_daemon *daemon, sw_error *error);

/* In place of joining: waits until the territory of --remove-territory is no more. */
sw_status sw_membership_remove_territory(sw_daemon *daemon, sw_error *error);

/* Stores the last tick and gives up the territory, unless the broker is away for a whole lease. */
void sw_membership_leave(sw_daemon *daemon);

#endif
