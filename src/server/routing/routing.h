/* A server's traffic with the other servers of its cluster: commands go to the node that holds
 * their body, queries to all that may know, and messages to their player's. */
#ifndef SW_SERVER_ROUTING_ROUTING_H
#define SW_SERVER_ROUTING_ROUTING_H

#include "server/core/session.h"

typedef struct sw_routing sw_routing;

sw_status sw_routing_create(sw_server *server, sw_routing **routing, sw_error *error);

/* Each of these three accepts NULL. */
void sw_routing_destroy(sw_routing *routing);

/* Sends what waits. Call it at the end of a service and of a tick. */
void sw_routing_flush(sw_routing *routing);

/* Call before a session closes. What it has asked for is still carried out. */
void sw_routing_forget(sw_routing *routing, const sw_session *session);

/* Call each right after the node's function of that name. */
void sw_routing_before_step(sw_routing *routing);
void sw_routing_after_step(sw_routing *routing);

#endif
